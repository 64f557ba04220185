//! Which certificates a mail or FTP server may show.

use std::error::Error;
use std::io;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};

use super::socket::{Peer, tidy};
use crate::prelude::*;
use crate::{FieldError, InField};

/// Trusts a connection's own certificates, and those that they signed. A server that shows one of them is
/// accepted whatever name it holds, since self-signed certificates seldom hold the right one.
#[derive(Debug)]
pub struct Pinned {
    certificates: Vec<CertificateDer<'static>>,
    signed: Arc<WebPkiServerVerifier>,
}

impl Pinned {
    pub fn read(pem: &str) -> Result<Self, &'static str> {
        const UNREADABLE: &str = "it is not a certificate in PEM form, which starts with -----BEGIN CERTIFICATE-----";
        let certificates: Vec<_> =
            CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<_, _>>().map_err(|_| UNREADABLE)?;
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates.iter().cloned());
        let signed = WebPkiServerVerifier::builder_with_provider(roots.into(), provider()).build();
        Ok(Self { certificates, signed: signed.map_err(|_| UNREADABLE)? })
    }

    /// Judges the certificates of a handshake that has already been made.
    pub fn verify(&self, chain: Vec<Vec<u8>>, host: &str) -> Result<(), rustls::Error> {
        let chain: Vec<CertificateDer<'_>> = chain.into_iter().map(Into::into).collect();
        let (own, intermediates) = chain.split_first().ok_or(rustls::Error::NoCertificatesPresented)?;
        let name = ServerName::try_from(host).map_err(|_| rustls::Error::UnsupportedNameType)?;
        self.verify_server_cert(own, intermediates, &name, &[], UnixTime::now()).map(drop)
    }
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.certificates.iter().any(|pinned| pinned == own) {
            return Ok(ServerCertVerified::assertion());
        }
        self.signed.verify_server_cert(own, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.signed.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.signed.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.signed.supported_verify_schemes()
    }
}

fn provider() -> Arc<CryptoProvider> {
    Arc::new(aws_lc_rs::default_provider())
}

/// Trusts the connection's certificate if it has one, and otherwise what this machine trusts.
pub fn client_config(certificate: Option<&str>) -> Result<ClientConfig, Failure> {
    let unusable = |error| Failure::permanent(format!("Encryption could not be set up: {error}"));
    let verifier: Arc<dyn ServerCertVerifier> = match certificate {
        Some(pem) => Arc::new(Pinned::read(pem).in_field("certificate")?),
        None => Arc::new(rustls_platform_verifier::Verifier::new(provider()).map_err(unusable)?),
    };
    let builder = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
    Ok(builder.map_err(unusable)?.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth())
}

pub fn check_certificate(certificate: &mut Option<String>) -> Result<(), FieldError> {
    tidy(certificate);
    let read = certificate.as_deref().map(Pinned::read).transpose();
    read.map(drop).map_err(|message| FieldError::new("certificate", message))
}

/// The refusal of encryption that lies behind an error, if one does.
pub fn cause_in<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a rustls::Error> {
    match error.downcast_ref::<io::Error>() {
        Some(error) => cause_in(error.get_ref()?),
        None => error.downcast_ref().or_else(|| cause_in(error.source()?)),
    }
}

pub fn failure(peer: &Peer, error: &rustls::Error) -> Failure {
    Failure::permanent(match error {
        rustls::Error::InvalidCertificate(_) => format!(
            "The certificate of {peer} is not trusted ({error}). If it is the server's own, put it in the connection."
        ),
        _ => format!("Encryption could not be agreed with {peer} ({error}). Check the connection's port and security."),
    })
}
