//! "Needs attention": the failures that nobody has put right, grouped by cause.

use crate::prelude::*;
use crate::{Outage, SetAside, WorkflowState};
use crate::{Recovered, Run, RunFailure};

#[wire]
pub struct Attention {
    /// Failed events in all. Linked runs count once.
    pub total: u32,
    pub open_reviews: u32,
    /// Those that wait for a person.
    pub privacy_requests: u32,
    /// The 100 causes with the latest failures, latest first.
    pub causes: Vec<Cause>,
    #[serde(default)]
    pub outages: Vec<Outage>,
    /// The workflows that are paused or off, and have runs that wait for them.
    #[serde(default)]
    pub stopped: Vec<StoppedWorkflow>,
    /// All that is listed, with a failed event and its review counted once.
    #[serde(default)]
    pub count: u32,
}

#[wire]
pub struct StoppedWorkflow {
    pub id: String,
    pub name: String,
    pub state: WorkflowState,
    pub queued: u32,
    pub waiting: u32,
}

/// Failures of one step of one workflow, whose errors differ only in their ids and numbers.
#[wire]
pub struct Cause {
    /// Finds these runs as a filter's `cause`.
    pub id: Uuid,
    /// The run that failed last, whose failure stands for them all.
    pub latest: Run,
    pub step_title: Option<String>,
    /// What is wrong. It is the message of that failure, unless the run is listed for a corrected answer.
    #[serde(default)]
    pub message: String,
    pub first_at: DateTime<Utc>,
    pub last_at: DateTime<Utc>,
    pub counts: CauseCounts,
    /// How many failed in each of 24 equal stretches, from the first failure until now.
    pub sparkline: Vec<u32>,
    /// Set when the other side has answered normally since the last failure.
    pub recovered: Option<Recovered>,
    /// The outage that its latest failure belongs to, while that is listed.
    pub outage: Option<Uuid>,
}

#[wire(Copy, Default)]
pub struct CauseCounts {
    /// The sum of the counts from `safe` to `in_progress`.
    pub total: u32,
    pub safe: u32,
    /// The latest version could do something twice, and the one that they ran on could not.
    #[serde(default)]
    pub safe_on_original: u32,
    pub needs_review: u32,
    /// Their resume has to be given a value.
    #[serde(default)]
    pub needs_answer: u32,
    /// A linked run or a fallback has done work that a resume would do again, or that cannot be ruled out.
    #[serde(default)]
    pub would_repeat: u32,
    /// Their record has changed, as far as that has been checked.
    #[serde(default)]
    pub changed_since: u32,
    /// Their workflow's own writes kept starting it.
    #[serde(default)]
    pub in_a_loop: u32,
    /// Their run, or a linked one, has not ended.
    pub in_progress: u32,
    pub event_retry_pending: u32,
    /// Their fallback steps have not run, and no event retry will run them.
    pub fallback_owed: u32,
}

/// Takes one cause, or chosen runs, off Needs attention. Their event retries are canceled, and their reviews stay open.
#[wire(strict, Default)]
pub struct Dismiss {
    pub cause: Option<Uuid>,
    pub runs: Option<Vec<Uuid>>,
    /// Later failures stay. Give the `last_at` that was on screen, so that none is dismissed unseen.
    pub until: Option<DateTime<Utc>>,
    pub note: Option<String>,
}

#[wire(Copy)]
pub struct Dismissed {
    pub runs: u32,
}

#[wire(strict)]
pub struct NewNote {
    pub text: String,
}

impl RunFailure {
    /// The same for failures that differ only in ids, numbers and email addresses, and for all of a workflow's
    /// runs that were set aside for one reason.
    pub fn cause(&self, workflow: &str, set_aside: Option<SetAside>) -> Uuid {
        if let Some(reason) = set_aside {
            return Uuid::new_v5(&Uuid::NAMESPACE_OID, [workflow, reason.into()].join("\n").as_bytes());
        }
        let is_particular = |word: &&str| word.contains(|letter: char| letter.is_numeric() || letter == '@');
        let words: Vec<_> = self.message.split_whitespace().filter(|word| !is_particular(word)).collect();
        let (step, class) = (self.step.as_deref().unwrap_or_default(), self.class.map_or("", <&str>::from));
        Uuid::new_v5(&Uuid::NAMESPACE_OID, [workflow, step, class, &words.join(" ")].join("\n").as_bytes())
    }
}
