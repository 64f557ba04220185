//! Connecting to a team's engine, and choosing which engine to show. A choice takes effect when the page next loads.

use super::Result;
use crate::engines::{KeptToken, KnownEngine, Saved};
use crate::host::{Host, problem};
use crate::keychain::SystemKeychain;
use crate::prelude::*;

#[derive(Deserialize, Type)]
pub struct NewEngine {
    name: String,
    address: String,
    token: String,
    certificate: Option<PathBuf>,
    allow_http: bool,
}

/// While this computer's engine is opening the history of an earlier version.
#[desktop_command]
pub async fn upgrade_progress() -> Result<Option<String>> {
    Ok(reprise_engine::upgrade_progress())
}

#[desktop_command]
pub async fn known_engines(host: State<'_, Host>) -> Result<Vec<KnownEngine>> {
    host.with_engines(|engines| Ok(engines.known())).await
}

/// Saves an engine only once it has answered to the token.
#[desktop_command]
pub async fn connect_engine(host: State<'_, Host>, engine: NewEngine) -> Result<()> {
    let NewEngine { name, address, token, certificate, allow_http } = engine;
    let read = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).with_context(|| format!("{} could not be read", file.display()));
        text.map_err(|error| problem("The certificate cannot be used", &error))
    };
    let address = address.trim().trim_end_matches('/').to_owned();
    let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(&address).to_owned();
    let certificate = certificate.map(read).transpose()?;
    let mut saved = Saved { name, address, certificate, allow_http, token: KeptToken::Here(token.clone()) };
    saved.client(&token)?.identity().await?;
    // What is saved in practice goes with its folder, and an entry in the keychain would stay behind.
    let lasts = !host.is_practice_only();
    host.with_engines(move |engines| {
        if lasts {
            saved.token = KeptToken::keep(token, &SystemKeychain);
        }
        engines.add(saved, &SystemKeychain)
    })
    .await
    .map(|()| host.choose_practice(false))
}

/// With no name, chooses this computer's engine.
#[desktop_command]
pub async fn choose_engine(host: State<'_, Host>, name: Option<String>) -> Result<()> {
    host.with_engines(|engines| engines.choose(name)).await.map(|()| host.choose_practice(false))
}

#[desktop_command]
pub async fn forget_engine(host: State<'_, Host>, name: String) -> Result<()> {
    host.with_engines(move |engines| engines.forget(&name, &SystemKeychain)).await
}
