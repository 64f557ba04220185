//! Who may do what, and who did what.

use crate::prelude::*;

/// Grows whenever the window or the command line comes to need something new of an engine.
pub const API_LEVEL: u32 = 10;

/// Each role may do all that those before it may.
#[wire(PartialOrd, Ord)]
#[strum(ascii_case_insensitive)]
pub enum Role {
    /// Reads runs and workflows.
    Viewer,
    /// Also starts, resumes and cancels runs and jobs, answers reviews and writes notes.
    Support,
    /// Also changes workflows.
    Editor,
    /// Also manages connections, alerts and tokens, and reads the audit trail.
    Admin,
}

/// Whom the engine takes the caller for, and which engine it is.
#[wire]
pub struct Identity {
    pub name: String,
    pub role: Role,
    pub engine_version: String,
    pub api_level: u32,
    /// Set while the engine starts nothing, because it was restored from a backup.
    pub restored: Option<crate::Restored>,
    /// Where people reach this engine, if it knows.
    pub public_url: Option<String>,
}

#[wire]
pub struct Token {
    /// The person or program that uses it.
    pub name: String,
    pub role: Role,
    pub created_at: DateTime<Utc>,
    pub revoked_at: Option<DateTime<Utc>>,
    /// Set while its holder has an invitation that they have not used.
    pub invited_until: Option<DateTime<Utc>>,
}

#[wire(strict, Copy)]
pub struct NewToken {
    pub role: Role,
}

#[wire]
pub struct IssuedToken {
    pub token: Token,
    /// Shown this once. The engine keeps only its hash.
    pub secret: String,
}

#[wire(strict)]
pub struct Invite {
    pub role: Role,
    /// Where the caller reaches this engine. The link goes by that, unless the engine knows a better address.
    pub engine_url: String,
}

#[wire(strict)]
pub struct InviteAgain {
    /// As in an invitation.
    pub engine_url: String,
}

#[wire]
pub struct Invitation {
    pub token: Token,
    /// Signs one browser in, until the token's `invited_until`. Shown this once.
    pub link: String,
    /// Why the link may not open on another device.
    pub warning: Option<String>,
}

#[wire]
pub struct AuditEntry {
    pub id: Uuid,
    pub at: DateTime<Utc>,
    pub by: String,
    /// "Resumed a run of “Orders”".
    pub what: String,
    pub run: Option<Uuid>,
    pub job: Option<Uuid>,
    pub workflow: Option<String>,
}
