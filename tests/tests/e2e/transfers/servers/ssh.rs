//! OpenSSH's sshd, started for each connection, and a small server for logins by password.

use std::borrow::Cow;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use russh::keys::{HashAlg, decode_secret_key};
use russh::server::{Auth, ChannelOpenHandle, Config, Msg, Response, Session};
use russh::{Channel, MethodKind};
use russh_sftp::protocol::StatusCode;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{FileServer, PASSWORD, Proxy, USER, output, serve, started_on};

const SSHD: &str = "/usr/sbin/sshd";

pub struct Key {
    pub private: String,
    pub public: String,
    pub fingerprint: String,
}

pub fn new_key(algorithm: &str, passphrase: &str) -> Key {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("key");
    output(Command::new("ssh-keygen").args(["-q", "-a", "1", "-t", algorithm, "-N", passphrase, "-f"]).arg(&file));
    let described = output(Command::new("ssh-keygen").arg("-lf").arg(file.with_extension("pub")));
    Key {
        private: std::fs::read_to_string(&file).unwrap(),
        public: std::fs::read_to_string(file.with_extension("pub")).unwrap(),
        fingerprint: described.split(' ').nth(1).unwrap().to_owned(),
    }
}

impl FileServer {
    /// `options` are those of OpenSSH's sftp-server.
    pub async fn sftp(options: &str) -> Self {
        Self::sshd(&format!("internal-sftp {options}")).await
    }

    /// It refuses with the code of a later version of the protocol, as Apache MINA does, and here without any words.
    pub async fn sftp_with_later_codes() -> Self {
        let server = Self::sshd("/usr/lib/openssh/sftp-server | perl HOME/filter").await;
        let filter = r#"$| = 1;
            while (read(STDIN, $length, 4) && read(STDIN, $packet, unpack("N", $length))) {
                $packet =~ s/^(e....\0\0\0)\x04.*/$1\x0b/s;
                print pack("N/a*", $packet);
            }"#;
        std::fs::write(server.home.path().join("filter"), filter).unwrap();
        server
    }

    /// In `subsystem`, `HOME` stands for the server's own folder.
    async fn sshd(subsystem: &str) -> Self {
        assert!(Path::new(SSHD).exists(), "These tests need OpenSSH's sshd, which `cargo xtask test` installs.");
        // As root, sshd needs this folder, which only its service creates.
        std::fs::create_dir_all("/run/sshd").ok();
        let (home, host, user) = (Self::new_home(), new_key("ed25519", ""), new_key("ed25519", ""));
        let at = home.path().display().to_string();
        let subsystem = subsystem.replace("HOME", &at);
        let settings = format!(
            "HostKey {at}/host\nAuthorizedKeysFile {at}/authorized\nStrictModes no\nUsePAM no\n\
             AuthenticationMethods publickey\nDisableForwarding yes\nSubsystem sftp {subsystem}\n"
        );
        for (name, content) in [("settings", &settings), ("host", &host.private), ("authorized", &user.public)] {
            std::fs::write(home.path().join(name), content).unwrap();
        }
        output(Command::new("chmod").arg("600").arg(home.path().join("host")));
        let settings = home.path().join("settings");
        let port = serve(move |socket| {
            let mut sshd = tokio::process::Command::new(SSHD);
            let mut sshd =
                started_on(socket, sshd.args(["-i", "-E", "/dev/null", "-f"]).arg(&settings).kill_on_drop(true));
            async move { sshd.wait().await }
        });
        let proxy = Proxy::before(port.await).await;
        let connection = json!({
            "kind": "sftp", "host": "127.0.0.1", "port": proxy.port, "username": output(Command::new("id").arg("-un")),
            "private_key": user.private, "host_key": host.fingerprint, "folder": home.path().join("files"),
        });
        Self { proxy, connection, home }
    }

    pub fn authorize(&self, key: &Key) {
        std::fs::write(self.home.path().join("authorized"), &key.public).unwrap();
    }
}

/// sshd takes only the passwords of the machine's real users. Returns the connection to a server that takes `method`.
pub async fn password_server(method: MethodKind) -> Value {
    let key = decode_secret_key(&new_key("ed25519", "").private, None).unwrap();
    let host_key = key.fingerprint(HashAlg::Sha256).to_string();
    let mut config = Config::default();
    config.keys.push(key);
    config.methods = [method][..].into();
    config.auth_rejection_time = std::time::Duration::ZERO;
    let config = Arc::new(config);
    let port = serve(move |socket| {
        let session = russh::server::run_stream(config.clone(), socket, Login(None));
        async { session.await?.await }
    });
    json!({ "kind": "sftp", "host": "127.0.0.1", "port": port.await, "username": USER, "password": PASSWORD, "host_key": host_key })
}

struct Login(Option<Channel<Msg>>);

fn judge(password: &[u8], method: MethodKind) -> Auth {
    let refusal = Auth::Reject { proceed_with_methods: Some([method][..].into()), partial_success: false };
    if password == PASSWORD.as_bytes() { Auth::Accept } else { refusal }
}

impl russh::server::Handler for Login {
    type Error = russh::Error;

    async fn auth_password(&mut self, _: &str, password: &str) -> Result<Auth, Self::Error> {
        Ok(judge(password.as_bytes(), MethodKind::Password))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        _: &str,
        _: &str,
        answers: Option<Response<'a>>,
    ) -> Result<Auth, Self::Error> {
        Ok(match answers.and_then(|mut answers| answers.next()) {
            Some(answer) => judge(&answer, MethodKind::KeyboardInteractive),
            None => Auth::Partial {
                name: "".into(),
                instructions: "".into(),
                prompts: Cow::Owned(vec![("Password:".into(), false)]),
            },
        })
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Self::Error> {
        self.0 = Some(channel);
        reply.accept().await;
        Ok(())
    }

    async fn subsystem_request(
        &mut self,
        id: russh::ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        russh_sftp::server::run(self.0.take().unwrap().into_stream(), NoFiles).await;
        session.channel_success(id)
    }
}

struct NoFiles;

impl russh_sftp::server::Handler for NoFiles {
    type Error = StatusCode;

    fn unimplemented(&self) -> StatusCode {
        StatusCode::OpUnsupported
    }
}
