//! A port for a program that has to be told its address before it starts.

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
}
