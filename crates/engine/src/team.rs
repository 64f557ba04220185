//! Named tokens, and the audit trail of what their holders did.

use reprise_model::{API_LEVEL, AuditEntry, Identity, IssuedToken, Page, Paging, Role, Run, Token, words};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::history::window;
use crate::{Engine, Error, Result};

const LONGEST_NAME: usize = 64;

/// Whom an engine's handle acts for.
#[derive(Debug, Clone)]
pub(crate) struct Caller {
    name: String,
    role: Role,
    /// The holder of the engine's own token. That has no name, and may say whom it acts for.
    is_owner: bool,
}

/// What an entry in the audit trail links to.
pub(crate) enum About<'a> {
    Run(&'a Run),
    Job(Uuid),
    Workflow(&'a str),
    Nothing,
}

impl Engine {
    /// The engine, acting for the holder of its own token.
    pub fn for_owner(&self) -> Self {
        self.acting_for(Caller { name: self.owner.clone(), role: Role::Admin, is_owner: true })
    }

    /// The engine, acting for the holder of a named token.
    pub async fn for_token(&self, secret: &str) -> Result<Self> {
        match self.journal.token(&Sha256::digest(secret)).await? {
            Some(Token { name, role, revoked_at: None, .. }) => {
                Ok(self.acting_for(Caller { name, role, is_owner: false }))
            }
            Some(_) => Err(Error::Unauthorized("This token has been revoked. Ask an admin for a new one.".to_owned())),
            None => Err(Error::Unauthorized(
                "This engine does not know this token. Check that it was copied whole, or ask an admin for one."
                    .to_owned(),
            )),
        }
    }

    pub fn identity(&self) -> Identity {
        Identity {
            name: self.caller_name(),
            role: self.caller().map_or(Role::Viewer, |caller| caller.role),
            engine_version: env!("CARGO_PKG_VERSION").to_owned(),
            api_level: API_LEVEL,
            restored: None,
        }
    }

    pub(crate) fn is_below(&self, role: Role) -> bool {
        self.caller().is_some_and(|caller| caller.role < role)
    }

    /// `None` for what the engine does by itself.
    pub(crate) fn actor(&self) -> Option<String> {
        self.caller().map(|caller| caller.name.clone())
    }

    pub(crate) fn caller_name(&self) -> String {
        self.actor().unwrap_or_else(|| self.owner.clone())
    }

    /// The name to put under something. The holder of a named token cannot sign as someone else.
    pub(crate) fn signature(&self, given: Option<String>) -> Option<String> {
        given.filter(|_| self.caller().is_none_or(|caller| caller.is_owner)).or_else(|| self.actor())
    }

    pub async fn tokens(&self) -> Result<Vec<Token>> {
        Ok(self.journal.tokens().await?)
    }

    pub async fn issue_token(&self, name: &str, role: Role) -> Result<IssuedToken> {
        let name = name.trim();
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) || name.contains(char::is_control) {
            return Err(Error::Invalid(format!("A token's name is 1 to {LONGEST_NAME} characters on one line.")));
        }
        let secret = format!("reprise_{}", hex::encode(rand::random::<[u8; 32]>()));
        let token = Token { name: name.to_owned(), role, created_at: self.clock.now(), revoked_at: None };
        if name.eq_ignore_ascii_case(&self.owner) || !self.journal.add_token(&token, &Sha256::digest(&secret)).await? {
            return Err(Error::Conflict(format!("The name “{name}” is in use. Choose another, or revoke its token.")));
        }
        self.audit(format!("Gave “{name}” a token with the role {}", <&str>::from(role)), About::Nothing).await;
        Ok(IssuedToken { token, secret })
    }

    pub async fn revoke_token(&self, name: &str) -> Result<()> {
        if !self.journal.revoke_token(name.trim(), self.clock.now()).await? {
            return Err(Error::no_such("token in use named", words::shorten(name, LONGEST_NAME)));
        }
        self.audit(format!("Revoked the token of “{name}”"), About::Nothing).await;
        Ok(())
    }

    pub async fn audit_trail(&self, paging: &Paging) -> Result<Page<AuditEntry>> {
        Ok(self.journal.audit(window(paging)?).await?)
    }

    /// The change has been made, so failing to note it must not make the caller try again.
    pub(crate) async fn audit(&self, what: impl Into<String>, about: About<'_>) {
        let (id, at, by, what) = (Uuid::now_v7(), self.clock.now(), self.caller_name(), what.into());
        let mut entry = AuditEntry { id, at, by, what, run: None, job: None, workflow: None };
        match about {
            About::Run(run) => {
                entry.what = format!("{} {} in “{}”", entry.what, run.subject, run.workflow_name);
                entry.run = Some(run.id);
            }
            About::Job(job) => entry.job = Some(job),
            About::Workflow(workflow) => entry.workflow = Some(workflow.to_owned()),
            About::Nothing => {}
        }
        if let Err(error) = self.journal.add_audit_entry(entry.clone()).await {
            tracing::error!(%error, by = entry.by, what = entry.what, "the audit trail misses this");
        }
    }

    /// `what` goes on with the run's subject: "Resumed" Order #1042.
    pub(crate) async fn audited(&self, what: &str, run: Run) -> Run {
        self.audit(what, About::Run(&run)).await;
        run
    }
}
