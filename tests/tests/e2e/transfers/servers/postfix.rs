//! Debian's Postfix, which asks for encryption and a login. It has no way to send mail on, and delivers into a folder.
//! fakeroot lets it believe that it is root.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::SystemTime;

use reprise_testbed::unpacked;
use reprise_tests::{ReservedPort, until};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Certificate, PASSWORD, USER};

const FOLDERS: &str =
    "data mail sasl queue queue/pid queue/public queue/private queue/incoming queue/active queue/deferred";
const SERVICES: &str = "\
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
tlsmgr unix - - n 1000? 1 tlsmgr
rewrite unix - - n - - trivial-rewrite
proxymap unix - - n - - proxymap
virtual unix - n n - - virtual
postlog unix-dgram n - n - 1 postlogd
";

pub struct Postfix {
    pub connection: Value,
    process: Child,
    home: TempDir,
    _port: ReservedPort,
}

impl Postfix {
    /// It has mailboxes for `buyer@example.com`, `owner@example.com` and `leser@bücher.example`.
    pub async fn start(security: &str) -> Self {
        let (home, port, Certificate { pem, key_pem, .. }) =
            (TempDir::new().unwrap(), ReservedPort::take(), Certificate::generate());
        let (at, libraries) = (home.path(), unpacked("usr/lib/postfix"));
        FOLDERS.split(' ').for_each(|folder| fs::create_dir(at.join(folder)).unwrap());
        let wraps = if security == "tls" { "yes" } else { "no" };
        let listener = format!("{} inet n - n - - smtpd -o smtpd_tls_wrappermode={wraps}", port.address());
        let logins = format!("pwcheck_method: auxprop\nmech_list: PLAIN LOGIN\nsasldb_path: {}/logins\n", at.display());
        for (name, content) in [
            ("main.cf", settings(at, &libraries)),
            ("master.cf", format!("{listener}\n{SERVICES}")),
            ("sasl/smtpd.conf", logins),
            ("certificate", key_pem + &pem),
        ] {
            let mut file = File::create(at.join(name)).unwrap();
            file.write_all(content.as_bytes()).unwrap();
            // Postfix waits for a file that has just been changed to settle.
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        // It ends by itself in the end, should the test be killed.
        let script = r#"echo "$1" | "$2" -p -c -f logins -u example.com "$0" && chown daemon data &&
                        exec "$3"/sbin/master -c "$PWD" -e 600"#;
        let mut command = Command::new("fakeroot");
        command.args(["sh", "-c", script, USER, PASSWORD]).args([&unpacked("usr/sbin/saslpasswd2"), &libraries]);
        let process = command.env("LD_LIBRARY_PATH", &libraries).current_dir(at).stdin(Stdio::null()).spawn().unwrap();
        let connection = json!({
            "kind": "smtp", "host": "127.0.0.1", "port": port.number(), "security": security, "certificate": pem,
            "from": "Shop <shop@example.com>", "username": USER, "password": PASSWORD,
        });
        let mut postfix = Self { connection, process, home, _port: port };
        let has_started = async || {
            assert_eq!(postfix.process.try_wait().unwrap(), None, "Postfix has ended");
            postfix.log().contains("daemon started").then_some(())
        };
        until("Postfix", has_started).await;
        postfix
    }

    /// The messages in a mailbox, once it has this many.
    pub async fn mail_for(&self, mailbox: &str, count: usize) -> Vec<Vec<u8>> {
        let folder = self.home.path().join("mail").join(mailbox).join("new");
        let messages = async || {
            let files = folder.read_dir().ok()?.flatten();
            Some(files.map(|file| fs::read(file.path()).unwrap()).collect::<Vec<_>>()).filter(|all| all.len() >= count)
        };
        until("the delivery", messages).await
    }

    fn log(&self) -> String {
        fs::read_to_string(self.home.path().join("log")).unwrap_or_default()
    }
}

impl Drop for Postfix {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
        let master = fs::read_to_string(self.home.path().join("queue/pid/master.pid")).unwrap_or_default();
        if let Some(master) = master.trim().parse().ok().and_then(Pid::from_raw) {
            kill_process(master, Signal::TERM).ok();
            self.process.wait().ok();
        }
    }
}

fn settings(home: &Path, libraries: &Path) -> String {
    let (home, libraries) = (home.display(), libraries.display());
    format!(
        "\
compatibility_level = 3.6
meta_directory = {home}
queue_directory = {home}/queue
data_directory = {home}/data
maillog_file = {home}/log
maillog_file_prefixes = {home}
shlib_directory = {libraries}
daemon_directory = {libraries}/sbin
import_environment = MAIL_CONFIG LD_LIBRARY_PATH LD_PRELOAD FAKEROOTKEY
mail_owner = daemon
setgid_group = mail
myhostname = mail.example.com
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mydestination =
alias_maps =
smtputf8_enable = no
virtual_mailbox_domains = static:all
virtual_mailbox_base = {home}/mail
virtual_mailbox_maps = inline:{{ buyer@example.com=buyer/, owner@example.com=owner/, leser@xn--bcher-kva.example=leser/ }}
virtual_uid_maps = static:65534
virtual_gid_maps = static:65534
smtpd_peername_lookup = no
smtpd_client_event_limit_exceptions = static:all
smtpd_tls_security_level = encrypt
smtpd_tls_chain_files = {home}/certificate
smtpd_sasl_auth_enable = yes
smtpd_sasl_local_domain = example.com
cyrus_sasl_config_path = {home}/sasl
smtpd_helo_restrictions = reject_invalid_helo_hostname
smtpd_relay_restrictions = permit_sasl_authenticated, reject
message_size_limit = 1000000
"
    )
}
