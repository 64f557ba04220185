//! Debian's Pure-FTPd, started for each connection. fakeroot lets it believe that it is root.

use std::process::Command;

use reprise_testbed::unpacked;
use serde_json::json;

use super::{Certificate, FileServer, PASSWORD, Proxy, USER, output, serve, started_on};

/// Of [`PASSWORD`]. The server's own tool makes one that takes a second to check.
const HASH: &str = "$6$tests$gCggg7ql8mGnQrgakva1NsNes21augg8h7pCa/E0NxyIx0JJQcdq/PkkxkLOwZGTnVtZ.5xCUDJ.FlCQ6qAWH1";

impl FileServer {
    /// `options` are those of Pure-FTPd.
    pub async fn pure_ftpd(security: &'static str, options: &'static [&str]) -> Self {
        let (home, Certificate { pem, key_pem, .. }) = (Self::new_home(), Certificate::generate());
        let root = home.path().to_owned();
        std::fs::write(root.join("certificate"), key_pem + &pem).unwrap();
        let user = format!("{USER}:{HASH}:65534:65534::{}/files/./::::::::::::\n", root.display());
        std::fs::write(root.join("users"), user).unwrap();
        output(Command::new(unpacked("usr/bin/pure-pw")).args(["mkdb", "users.pdb", "-f", "users"]).current_dir(&root));
        let port = serve(move |socket| {
            let mut server = tokio::process::Command::new("fakeroot");
            server.arg(unpacked("usr/sbin/pure-ftpd-virtualchroot")).args(options);
            server.args(["--noanonymous", "--dontresolve", "--syslogfacility=none"]);
            server.arg(format!("--login=puredb:{}", root.join("users.pdb").display()));
            server.arg(format!("--certfile={}", root.join("certificate").display()));
            server.arg(if security == "none" { "--tls=0" } else { "--tls=3" });
            let mut server = started_on(socket, &mut server);
            async move { server.wait().await }
        });
        let proxy = Proxy::before(port.await).await;
        let connection = json!({
            "kind": "ftp", "host": "127.0.0.1", "port": proxy.port, "security": security, "certificate": pem,
            "username": USER, "password": PASSWORD,
        });
        Self { proxy, connection, home }
    }
}
