//! Real servers on loopback, each behind a proxy that makes trouble on request.

mod bucket;
mod file_server;
mod ftp;
mod mail;
mod postfix;
mod proxy;
mod pure_ftpd;
mod ssh;

use std::net::Ipv4Addr;
use std::os::fd::OwnedFd;
use std::process::Command;
use std::sync::Arc;

use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::rustls::{ServerConfig, crypto};

pub use file_server::FileServer;
pub use mail::MailServer;
pub use postfix::Postfix;
pub use proxy::{Moment, Proxy, Trouble};
pub use ssh::{new_key, password_server};

pub const USER: &str = "ada";
pub const PASSWORD: &str = "made-up-password";

/// Listens on a free port until the test ends, and returns the port.
pub async fn serve<F: Future + Send + 'static>(mut handle: impl FnMut(TcpStream) -> F + Send + 'static) -> u16 {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            socket.set_nodelay(true).ok();
            let conversation = handle(socket);
            tokio::spawn(async { drop(conversation.await) });
        }
    });
    port
}

/// Starts a server that serves one connection on its standard input and output.
fn started_on(socket: TcpStream, server: &mut tokio::process::Command) -> tokio::process::Child {
    let socket = socket.into_std().unwrap();
    socket.set_nonblocking(false).unwrap();
    let socket = OwnedFd::from(socket);
    server.stdin(socket.try_clone().unwrap()).stdout(socket).spawn().unwrap()
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// A self-signed certificate, as the servers of small suppliers have.
pub struct Certificate {
    pub pem: String,
    key_pem: String,
    pub acceptor: TlsAcceptor,
}

impl Certificate {
    pub fn generate() -> Self {
        Self::for_name("supplier.example")
    }

    pub fn for_name(name: &str) -> Self {
        let made = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        let config = ServerConfig::builder_with_provider(Arc::new(crypto::aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![made.cert.der().clone()], key.into())
            .unwrap();
        Self { pem: made.cert.pem(), key_pem: made.signing_key.serialize_pem(), acceptor: Arc::new(config).into() }
    }
}
