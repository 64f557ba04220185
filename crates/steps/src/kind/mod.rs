//! What every step kind provides.

mod effect;

use std::fmt::Debug;

use reprise_template::{Escape, Scope, Template};

pub use self::effect::{Effect, ReadError, Registration};
use crate::net;
use crate::prelude::*;
use crate::{Connections, Description, FieldError, Stores, World};

/// A step's fields as the workflow file holds them.
pub trait Kind: Registered + Debug + Send + Sync {
    fn description() -> Description
    where
        Self: Sized;

    fn label(&self) -> &'static str {
        self.kind().label
    }

    /// One line on what this step does, from its fields as written.
    fn describe(&self) -> String;

    /// The same for a merchant, on the step's card.
    fn sentence(&self) -> String {
        self.describe()
    }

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

    /// Whether all that it does is to tell someone.
    fn only_tells(&self) -> bool {
        self.kind().only_tells
    }

    /// For a write whose call can look itself up: how long a slow request may still land.
    fn settles_within(&self) -> Option<Duration> {
        None
    }

    /// What an answer has to be like, if its author has said.
    fn success_rule(&self) -> Option<SuccessRule<'_>> {
        None
    }

    /// Finds fields that do not go with the connection that it names, whose secrets are not known here.
    fn check_against(&self, _connection: &Connection) -> Result<(), FieldError> {
        Ok(())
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

    /// Where it sends to. `None` if that is nowhere outside, or cannot be told from these inputs.
    fn target(&self, _inputs: &Inputs<'_>) -> Option<Target> {
        None
    }

    /// What it has changed in a shop, by this output. That is null if no answer came.
    fn own_changes(&self, _output: &Value) -> Vec<OwnChange> {
        Vec::new()
    }

    /// For a kind that fetches only what is read of its output: the same step, set to fetch this.
    fn giving(&self, _wanted: &[reprise_template::Use]) -> Option<Effect> {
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

pub struct SuccessRule<'a> {
    /// As the file has it. It reads the step's `output`.
    pub written: &'a Value,
    /// What a write has applied if the rule does not hold.
    pub otherwise: Extent,
}

/// What a step asks of a shop.
pub struct ShopUse<'a> {
    /// With none, it may be any shop.
    pub connection: Option<&'a str>,
    pub needs: Vec<Need>,
}

/// The destination at which a step takes its turn.
#[derive(Debug, Clone)]
pub struct Target {
    /// A connection's name, a shop's domain, or a host with its port. Only the last two have dots or a colon.
    pub name: String,
    /// For a host: an address at which a HEAD tells whether it is up.
    pub address: Option<String>,
    /// The record that the step reads and then writes, so that no other may come between.
    pub record: Option<String>,
}

impl Target {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), address: None, record: None }
    }

    /// The address is as much of the path as is written out, which therefore holds nothing of an event.
    pub fn on_the_web(url: &Template, scope: &Scope) -> Option<Self> {
        let whole = net::web_address(&url.render_as(Escape::Url, scope).ok()?).ok()?;
        let written =
            url.source().split_once('{').map_or(url.source(), |(start, _)| start.trim_end_matches(|it| it != '/'));
        let written = net::web_address(written).ok().filter(|written| written.origin() == whole.origin());
        let address = whole.origin().ascii_serialization() + written.as_ref().map_or("/", |written| written.path());
        let name = format!("{}:{}", whole.host_str()?, whole.port_or_known_default()?);
        Some(Self { address: Some(address), ..Self::named(&name) })
    }
}

/// A field that a step has changed in a shop.
#[derive(Debug, Clone)]
pub struct OwnChange {
    /// The plain id of what it changed, if that is known.
    pub id: Option<String>,
    /// As a webhook names it.
    pub field: &'static str,
    /// The tags that it added or removed, or the value that it set. Null if that is not known.
    pub value: Value,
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

    /// Asks the other side for the id of what this very call made, if it was first sent so long ago. `None` is a
    /// certain no. A failure decides nothing, and one that is not permanent may pass.
    async fn look_up(&self, _world: &World, _age: Duration) -> Result<Option<String>, Failure> {
        Err(Failure::permanent("this step has no way to check"))
    }

    /// Whether that lookup goes by the key, and so is right whatever the body of what was sent.
    fn is_found_by_its_key(&self) -> bool {
        false
    }

    /// What a try that was dropped is known to have applied by then.
    fn applied_so_far(&self) -> Extent {
        Extent::Maybe
    }

    /// Whether a try that worked found things as they were wanted, and wrote nothing.
    fn changed_nothing(&self) -> bool {
        false
    }

    /// Whether a read may be answered differently on another day.
    fn reads_the_outside(&self) -> bool {
        self.destination().or_else(|| self.place()).is_some()
    }

    /// False if [`Self::sent`] only describes what it goes by, as a script's source does. It then takes a rehearsal to
    /// know its writes, and one with no body has none.
    fn shows_its_input(&self) -> bool {
        true
    }

    /// What a write does to the things that it is about, if that can be said in a few words: "get the tag vip".
    fn in_short(&self) -> Option<String> {
        None
    }

    /// What a write would send, for a preview. It may read, and never writes.
    async fn rehearse(&self, _world: &World) -> Result<Exhibit, Failure> {
        Ok(self.sent())
    }
}
