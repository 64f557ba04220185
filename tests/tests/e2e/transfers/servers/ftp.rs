//! An FTP server, with or without encryption.

use std::net::Ipv4Addr;
use std::sync::Arc;

use async_trait::async_trait;
use libunftp::ServerBuilder;
use serde_json::json;
use tokio::net::TcpStream;
use unftp_core::auth::{AuthenticationError, Authenticator, Credentials, Principal};
use unftp_sbe_fs::Filesystem;

use super::{Certificate, FileServer, PASSWORD, Proxy, USER, serve};

impl FileServer {
    pub async fn ftp(security: &'static str) -> Self {
        let (home, Certificate { pem, key_pem, acceptor }) = (Self::new_home(), Certificate::generate());
        let root = home.path().to_owned();
        std::fs::write(root.join("certificate"), &pem).unwrap();
        std::fs::write(root.join("key"), key_pem).unwrap();
        let mut port = serve(move |socket| {
            let files = root.clone();
            let server = ServerBuilder::new(Box::new(move || Filesystem::new(&files).unwrap()))
                .authenticator(Arc::new(OneUser))
                .ftps(root.join("certificate"), root.join("key"))
                .ftps_required(security == "starttls", security != "none");
            server.build().unwrap().service(socket)
        })
        .await;
        if security == "tls" {
            // The library cannot encrypt from the first byte, so that is put in front of it.
            let behind = port;
            let front = serve(move |socket| {
                let handshake = acceptor.accept(socket);
                async move {
                    let mut server = TcpStream::connect((Ipv4Addr::LOCALHOST, behind)).await?;
                    tokio::io::copy_bidirectional(&mut handshake.await?, &mut server).await
                }
            });
            port = front.await;
        }
        let proxy = Proxy::before(port).await;
        let connection = json!({
            "kind": "ftp", "host": "127.0.0.1", "port": proxy.port, "security": security, "certificate": pem,
            "username": USER, "password": PASSWORD, "folder": "files",
        });
        Self { proxy, connection, home }
    }
}

#[derive(Debug)]
struct OneUser;

#[async_trait]
impl Authenticator for OneUser {
    async fn authenticate(&self, username: &str, credentials: &Credentials) -> Result<Principal, AuthenticationError> {
        match (username, credentials.password.as_deref()) {
            (USER, Some(PASSWORD)) => Ok(Principal { username: username.to_owned() }),
            _ => Err(AuthenticationError::BadPassword),
        }
    }
}
