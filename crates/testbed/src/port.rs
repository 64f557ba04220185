//! A port that refuses connections until a server is started on it, and again once that server is gone.

use std::net::SocketAddr;

use tokio::net::TcpSocket;

/// It is bound and does not listen, so the system gives it to nobody else, and a server that names it can still have it.
pub struct ReservedPort(TcpSocket);

impl ReservedPort {
    pub fn take() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_reuseaddr(true).unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        Self(socket)
    }

    pub fn address(&self) -> SocketAddr {
        self.0.local_addr().unwrap()
    }

    pub fn number(&self) -> u16 {
        self.address().port()
    }
}
