//! Named tokens, and the audit trail of what their holders did.

use reprise_journal::TeamStore;
use sha2::{Digest, Sha256};

use crate::base::{About, Actor, Base, Caller, Clock, window};
use crate::prelude::*;

const LONGEST_NAME: usize = 64;

/// Issues and revokes tokens.
pub struct Team {
    store: TeamStore,
    clock: Clock,
    actor: Actor,
}

impl Team {
    pub(crate) fn new(base: &Base, actor: Actor) -> Self {
        let Base { journal, clock, .. } = base.clone();
        Self { store: journal.team, clock, actor }
    }

    pub(crate) async fn holder_of(&self, secret: &str) -> Result<Caller> {
        let refusal = match self.store.token(&Sha256::digest(secret)).await? {
            Some(Token { name, role, revoked_at: None, .. }) => return Ok(Caller { name, role, is_owner: false }),
            Some(_) => "This token has been revoked. Ask an admin for a new one.",
            None => "This engine does not know this token. Check that it was copied whole, or ask an admin for one.",
        };
        Err(Error::Unauthorized(refusal.to_owned()))
    }

    pub async fn tokens(&self) -> Result<Vec<Token>> {
        Ok(self.store.tokens().await?)
    }

    pub async fn issue_token(&self, name: &str, role: Role) -> Result<IssuedToken> {
        let name = name.trim();
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) || name.contains(char::is_control) {
            return Err(Error::Invalid(format!("A token's name is 1 to {LONGEST_NAME} characters on one line.")));
        }
        let secret = format!("reprise_{}", hex::encode(rand::random::<[u8; 32]>()));
        let token = Token { name: name.to_owned(), role, created_at: self.clock.now(), revoked_at: None };
        if name.eq_ignore_ascii_case(self.actor.owner())
            || !self.store.add_token(&token, &Sha256::digest(&secret)).await?
        {
            return Err(Error::Conflict(format!("The name “{name}” is in use. Choose another, or revoke its token.")));
        }
        self.actor.audit(format!("Gave “{name}” a token with the role {}", <&str>::from(role)), About::Nothing).await;
        Ok(IssuedToken { token, secret })
    }

    pub async fn revoke_token(&self, name: &str) -> Result<()> {
        if !self.store.revoke_token(name.trim(), self.clock.now()).await? {
            return Err(Error::no_such("token in use named", words::shorten(name, LONGEST_NAME)));
        }
        self.actor.audit(format!("Revoked the token of “{name}”"), About::Nothing).await;
        Ok(())
    }

    pub async fn audit_trail(&self, paging: &Paging) -> Result<Page<AuditEntry>> {
        Ok(self.store.audit(window(paging)?).await?)
    }
}
