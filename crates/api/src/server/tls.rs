//! The certificate with which the engine serves HTTPS.

use std::fmt::Display;
use std::path::Path;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, crypto};

use super::*;

pub struct Certificate(pub(crate) TlsAcceptor);

impl Certificate {
    /// From PEM files: the certificate followed by those that signed it, and its private key.
    pub fn read(chain_file: &Path, key_file: &Path) -> Result<Self, StartError> {
        let fault =
            |file: &Path, cause: &dyn Display| StartError::Tls { file: file.to_owned(), cause: cause.to_string() };
        let chain = CertificateDer::pem_file_iter(chain_file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let chain = chain.map_err(|error| fault(chain_file, &error))?;
        if chain.is_empty() {
            return Err(fault(chain_file, &"it holds no certificate in PEM form"));
        }
        let key = PrivateKeyDer::from_pem_file(key_file)
            .map_err(|error| fault(key_file, &format_args!("no private key could be read from it ({error})")))?;
        let config = ServerConfig::builder_with_provider(Arc::new(crypto::aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .and_then(|config| config.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|error| fault(key_file, &format_args!("it does not go with the certificate ({error})")))?;
        Ok(Self(Arc::new(config).into()))
    }
}
