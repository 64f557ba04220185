//! Why a server could not start.

use super::*;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("Reprise cannot listen on {address}: {cause}. Stop whatever uses that address, or choose another.")]
    Listen { address: SocketAddr, cause: std::io::Error },
    #[error("{} cannot be used for TLS: {cause}.", file.display())]
    Tls { file: PathBuf, cause: String },
    #[error(transparent)]
    Engine(#[from] reprise_engine::Error),
}
