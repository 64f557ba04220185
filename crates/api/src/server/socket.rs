//! An engine behind a socket.

use reprise_engine::Config;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::connections;
use super::*;

const PATIENCE_WITH_REQUESTS: Duration = Duration::from_secs(5);

pub struct Server {
    engine: Engine,
    router: Router,
    address: SocketAddr,
    closing: CancellationToken,
    serving: JoinHandle<()>,
}

impl Server {
    pub async fn start(config: Config, address: SocketAddr, token: &str) -> Result<Self, StartError> {
        Self::start_with(config, address, token, None).await
    }

    /// Takes the address first, so that an engine that cannot be reached starts no run.
    pub async fn start_with(
        config: Config,
        address: SocketAddr,
        token: &str,
        certificate: Option<Certificate>,
    ) -> Result<Self, StartError> {
        let cannot_listen = |cause| StartError::Listen { address, cause };
        let listener = TcpListener::bind(address).await.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let engine = Engine::open(config).await?;
        let router = router(engine.clone(), token);
        let closing = CancellationToken::new();
        let tls = certificate.map(|Certificate(acceptor)| acceptor);
        let serving = tokio::spawn(connections::serve(listener, tls, router.clone(), closing.clone()));
        Ok(Self { engine, router, address, closing, serving })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// For a client in the same process.
    pub fn router(&self) -> Router {
        self.router.clone()
    }

    pub async fn stop(self) {
        self.engine.begin_stopping();
        self.closing.cancel();
        tokio::time::timeout(PATIENCE_WITH_REQUESTS, self.serving).await.ok();
        self.engine.stop().await;
    }
}
