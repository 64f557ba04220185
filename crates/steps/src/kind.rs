//! What every step kind provides.

use std::fmt::Debug;

use reprise_template::Scope;

use crate::prelude::*;
use crate::{Connections, Description, FieldError, Stores, World};

/// A step's fields as the workflow file holds them.
pub trait Kind: Registered + Debug + Send + Sync {
    fn description() -> Description
    where
        Self: Sized;

    /// One line on what this step does, from its fields as written.
    fn describe(&self) -> String;

    /// What doing this step twice would do.
    fn nature(&self) -> Nature;

    /// Whether it is written as several writes, of which the first can go through without the last.
    fn makes_several_changes(&self) -> bool {
        false
    }

    /// Whether it has a use for the connection that its form asks for.
    fn needs_connection(&self) -> bool {
        true
    }

    /// If the editor should warn that this write has no protection: what to call it, and how to protect it.
    fn protections(&self) -> Option<(&'static str, &'static [Remedy])> {
        None
    }

    /// Which failures of this very step are tried again.
    fn rules(&self) -> Rules;

    /// Finds fields that do not go together, when the workflow is read. Returns advice.
    fn check(&self) -> Result<Vec<String>, FieldError> {
        Ok(Vec::new())
    }

    /// The access scopes that it needs, in a workflow that this topic starts. None if it never calls a shop.
    fn shop_use(&self, _topic: Option<&str>) -> Option<ShopUse<'_>> {
        None
    }

    /// Fills in the templates, without I/O. Every try then makes this same call.
    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure>;
}

/// What `#[kind]` gives a kind.
#[diagnostic::on_unimplemented(note = "put `#[kind(\"its_name\")]` on `{Self}`")]
pub trait Registered {
    /// Its kind's description, which is made once.
    fn kind(&self) -> &'static Description;

    /// `http_request`.
    fn name(&self) -> &'static str;

    /// Its fields, as a workflow file holds them.
    fn written(&self) -> serde_json::Result<Value>;
}

impl dyn Kind + '_ {
    /// Whether Reprise itself keeps what it is sent, unencrypted.
    pub fn is_kept_here(&self) -> bool {
        matches!(self.kind().stores, Stores::Values(_)) && self.nature().writes()
    }
}

/// The two halves of a step's "If it fails" explanation.
pub struct Rules {
    pub tried_again: &'static str,
    pub never_tried_again: &'static str,
}

/// What a step asks of a shop.
pub struct ShopUse<'a> {
    /// With none, it may be any shop.
    pub connection: Option<&'a str>,
    pub needs: Vec<Need>,
}

pub struct Inputs<'a> {
    pub scope: &'a Scope,
    pub connections: &'a Connections,
    /// The shop that the event came from.
    pub shop: Option<&'a str>,
    /// A UUID that is the same for every try, resume and event retry of this step and item, until it is spent.
    pub key: &'a str,
}

/// Where a try leaves what came back, whether or not it works.
pub type Received = Option<Exhibit>;

/// A step with its templates filled in.
#[async_trait]
pub trait Call: Send + Sync {
    /// Everything that decides what the call does. Two calls that show the same count as the same request.
    fn sent(&self) -> Exhibit;

    /// The host or service on the other side.
    fn destination(&self) -> Option<String> {
        None
    }

    /// The one stored value or file that it is about. A preview does not read what it has held back a write to.
    fn place(&self) -> Option<String> {
        None
    }

    /// Makes one try, and returns the step's output. The engine may drop the future at any moment, and
    /// nothing may be sent after that.
    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure>;

    /// What a try that was dropped is known to have applied by then.
    fn applied_so_far(&self) -> Extent {
        Extent::Maybe
    }

    /// What a write would send, for a preview. It may read, and never writes.
    async fn rehearse(&self, _world: &World) -> Result<Exhibit, Failure> {
        Ok(self.sent())
    }
}
