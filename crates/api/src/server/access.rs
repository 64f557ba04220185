//! Who may use which route.

use std::io;
use std::path::Path;

use axum::middleware::Next;
use reprise_model::Role;
use sha2::{Digest, Sha256};

use super::*;

pub fn token_file(data: &Path) -> PathBuf {
    data.join("admin.token")
}

/// `REPRISE_TOKEN`, or else the data folder's token, which the first call makes up.
pub fn admin_token(data: &Path) -> io::Result<String> {
    let kept = || reprise_engine::kept_secret(&token_file(data));
    defaults::setting("REPRISE_TOKEN").map_or_else(kept, |token| Ok(token.trim().to_owned()))
}

#[derive(Clone)]
pub(crate) struct Gate {
    engine: Engine,
    /// Tokens are compared by digest, so that the time that it takes gives nothing away.
    own_token: [u8; 32],
}

impl Gate {
    pub fn new(engine: Engine, own_token: &str) -> Self {
        Self { engine, own_token: Sha256::digest(own_token.trim()).into() }
    }
}

/// Hands the route an engine that acts for the caller, if the caller has the role that it needs.
pub(crate) async fn admit(
    State((gate, needed)): State<(Gate, Role)>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let header = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let given =
        header.and_then(|header| header.split_once(' ')).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let engine = match given.map(|(_, token)| token.trim()) {
        Some(token) if Sha256::digest(token)[..] == gate.own_token => gate.engine.for_owner(),
        Some(token) => gate.engine.for_token(token).await?,
        None => {
            let detail = "Send a token in the header “Authorization: Bearer TOKEN”.";
            return Err(Refusal::new(ProblemCode::Unauthorized, detail));
        }
    };
    let held = engine.identity().role;
    if held < needed {
        let [held, needed] = [held, needed].map(<&str>::from);
        let detail = format!("This takes the role {needed}, and your token has the role {held}. Ask an admin.");
        return Err(Refusal::new(ProblemCode::Forbidden, detail));
    }
    // A route that needs the journal reports its failure itself.
    engine.refresh_connections().await.ok();
    request.extensions_mut().insert(engine);
    Ok(next.run(request).await)
}
