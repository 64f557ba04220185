//! An SSH connection to a server whose key is pinned.

use std::net::Shutdown;
use std::sync::{Arc, OnceLock};

use reprise_model::{Failure, Secret, SftpConnection};
use russh::client::{self, Handle, KeyboardInteractiveAuthResponse as Interview, Msg};
use russh::kex;
use russh::keys::{self, HashAlg, PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{ChannelMsg, ChannelStream, Error};

use super::*;
use crate::InField;

/// Servers that ask for the password as a question often follow it with an empty one.
const MOST_QUESTIONS: usize = 3;

pub struct Ssh {
    peer: Peer,
    handle: Handle<HostKey>,
    _hang_up: HangUp,
}

/// The library sends from a task of its own, which must fall silent when a try is cut off.
struct HangUp(std::net::TcpStream);

impl Drop for HangUp {
    fn drop(&mut self) {
        self.0.shutdown(Shutdown::Both).ok();
    }
}

struct HostKey {
    pinned: Option<String>,
    refused: Arc<OnceLock<String>>,
}

impl client::Handler for HostKey {
    type Error = Error;

    async fn check_server_key(&mut self, shown: &PublicKeyOrCertificate) -> Result<bool, Error> {
        let fingerprint = match shown {
            PublicKeyOrCertificate::PublicKey { key, .. } => key.fingerprint(HashAlg::Sha256),
            PublicKeyOrCertificate::Certificate(certificate) => certificate.public_key().fingerprint(HashAlg::Sha256),
        };
        let is_pinned = self.pinned == Some(fingerprint.to_string());
        if !is_pinned {
            self.refused.set(fingerprint.to_string()).ok();
        }
        Ok(is_pinned)
    }
}

pub fn private_key(key: &Secret, passphrase: Option<&Secret>) -> Result<PrivateKey, &'static str> {
    keys::decode_secret_key(key.expose().trim(), passphrase.map(Secret::expose)).map_err(|error| match error {
        keys::Error::KeyIsEncrypted => "it needs its passphrase",
        _ if passphrase.is_some() => "the passphrase is wrong, or it is not a private key",
        _ => "it is not a private key in OpenSSH, PEM or PuTTY form",
    })
}

/// Servers that keep to FIPS offer none of the library's usual key exchanges, or only with a smaller group.
fn config() -> client::Config {
    let mut config = client::Config::default();
    config.preferred.kex.to_mut().extend([kex::ECDH_SHA2_NISTP256, kex::ECDH_SHA2_NISTP384, kex::ECDH_SHA2_NISTP521]);
    config.gex = client::GexParams::new(2_048, 8_192, 8_192).unwrap_or_default();
    config
}

impl Ssh {
    /// A server that shows another key than the pinned one is told nothing, and its key is left in `unpinned`.
    pub async fn connect(peer: &Peer, pinned: Option<&str>, unpinned: &mut Option<String>) -> Result<Self, Failure> {
        let socket = peer.connect().await?.into_std().map_err(|_| peer.broke())?;
        let hang_up = HangUp(socket.try_clone().map_err(|_| peer.broke())?);
        let socket = tokio::net::TcpStream::from_std(socket).map_err(|_| peer.broke())?;
        let refused = Arc::new(OnceLock::new());
        let host_key = HostKey { pinned: pinned.map(str::to_owned), refused: refused.clone() };
        let connected = peer.wait(client::connect_stream(Arc::new(config()), socket, host_key)).await?;
        *unpinned = refused.get().cloned();
        match (connected, refused.get()) {
            (_, Some(shown)) if pinned.is_some() => Err(Failure::permanent(format!(
                "The host key of {peer} has changed to {shown}, so nothing was sent to it. Ask the server's owner \
                 whether that is right before you trust the new key in the connection."
            ))),
            (_, Some(shown)) => Err(Failure::permanent(format!(
                "The host key of {peer} is not trusted yet. If {shown} is the right one, save it in the connection."
            ))),
            (Ok(handle), None) => Ok(Self { peer: peer.clone(), handle, _hang_up: hang_up }),
            (Err(Error::NoCommonAlgo { .. }), None) => {
                Err(Failure::permanent(format!("{peer} offers no encryption that Reprise accepts")))
            }
            (Err(Error::Version), None) => Err(Failure::permanent(format!("{peer} is not an SFTP server"))),
            (Err(_), None) => Err(peer.broke()),
        }
    }

    pub async fn log_in(&mut self, sftp: &SftpConnection) -> Result<(), Failure> {
        let peer = self.peer.clone();
        let key = match sftp.private_key.clone() {
            Some(key) => {
                // A passphrase is slow to apply, by design.
                let passphrase = sftp.passphrase.clone();
                let decoded = tokio::task::spawn_blocking(move || private_key(&key, passphrase.as_ref())).await;
                Some(decoded.map_err(|_| peer.broke())?.in_field("private_key")?)
            }
            None => None,
        };
        let password = sftp.password.as_ref().map(Secret::expose);
        match peer.wait(self.prove(&sftp.username, key, password)).await? {
            Ok(true) => Ok(()),
            Ok(false) => Err(Failure::permanent(format!("{peer} refused the login of {}", sftp.username))),
            Err(_) => Err(peer.broke()),
        }
    }

    async fn prove(&mut self, username: &str, key: Option<PrivateKey>, password: Option<&str>) -> Result<bool, Error> {
        let mut methods = match self.handle.authenticate_none(username).await? {
            client::AuthResult::Success => return Ok(true),
            client::AuthResult::Failure { remaining_methods, .. } => remaining_methods,
        };
        if let Some(key) = key {
            let hash = if key.algorithm().is_rsa() { self.handle.best_supported_rsa_hash().await? } else { None };
            let key = PrivateKeyWithHashAlg::new(Arc::new(key), hash.unwrap_or(Some(HashAlg::Sha256)));
            methods = match self.handle.authenticate_publickey(username, key).await? {
                client::AuthResult::Success => return Ok(true),
                client::AuthResult::Failure { remaining_methods, .. } => remaining_methods,
            };
        }
        let Some(password) = password else { return refusal(&methods) };
        if methods.contains(&russh::MethodKind::Password) {
            return match self.handle.authenticate_password(username, password).await? {
                client::AuthResult::Success => Ok(true),
                client::AuthResult::Failure { remaining_methods, .. } => refusal(&remaining_methods),
            };
        }
        let mut interview = self.handle.authenticate_keyboard_interactive_start(username, None).await?;
        for _ in 0..MOST_QUESTIONS {
            let Interview::InfoRequest { prompts, .. } = interview else { break };
            let answers = vec![password.to_owned(); prompts.len()];
            interview = self.handle.authenticate_keyboard_interactive_respond(answers).await?;
        }
        Ok(matches!(interview, Interview::Success))
    }

    pub async fn start_sftp(&self) -> Result<ChannelStream<Msg>, Failure> {
        let start = async {
            let mut channel = self.handle.channel_open_session().await?;
            channel.request_subsystem(true, "sftp").await?;
            loop {
                match channel.wait().await.ok_or(Error::Disconnect)? {
                    ChannelMsg::Success => return Ok::<_, Error>(Some(channel.into_stream())),
                    ChannelMsg::Failure => return Ok(None),
                    _ => {}
                }
            }
        };
        let stream = self.peer.wait(start).await?.map_err(|_| self.peer.broke())?;
        stream.ok_or_else(|| Failure::permanent(format!("{} does not offer SFTP to this user", self.peer)))
    }
}

/// The library reports a connection that ends during the login as a refusal that names no other way in.
fn refusal(methods_left: &russh::MethodSet) -> Result<bool, Error> {
    if methods_left.is_empty() { Err(Error::Disconnect) } else { Ok(false) }
}
