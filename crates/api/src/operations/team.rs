//! Tokens and the audit trail.

use super::*;

/// The caller's name and role, and the engine's version.
#[operation(GET "/me", role = Viewer, reads(Settings), wrapped)]
async fn identity(engine: &Engine) -> Result<Identity> {
    Ok(Identity { restored: engine.health().restored().await?, ..engine.identity() })
}

/// The named tokens, without their secrets.
#[operation(GET "/tokens", role = Admin, reads(Team))]
async fn tokens(engine: &Engine) -> Result<Page<Token>> {
    engine.team().tokens().await.map(Page::whole)
}

/// Makes a token. Its secret is in this answer only.
// Not a POST, whose answer an Idempotency-Key would put on disk.
#[operation(PUT "/tokens/{name}", role = Admin)]
async fn issue_token(engine: &Engine, name: String, #[field_of(NewToken)] role: Role) -> Result<IssuedToken> {
    engine.team().issue_token(&name, role).await
}

/// Revokes a token at once.
#[operation(DELETE "/tokens/{name}", role = Admin)]
async fn revoke_token(engine: &Engine, name: String) -> Result<()> {
    engine.team().revoke_token(&name).await
}

/// Who did what, newest first.
#[operation(GET "/audit", role = Admin, reads(Team))]
async fn audit_trail(engine: &Engine, #[query] paging: Paging) -> Result<Page<AuditEntry>> {
    engine.team().audit_trail(&paging).await
}
