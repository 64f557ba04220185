//! Transitions that share a commit. Each has a savepoint of its own, so that one which fails undoes only itself.

use std::io;
use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use futures::future::{self, BoxFuture};
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::db::sql::{self, Connection as Tx};
use crate::{Error, Result};

pub(super) const MOST_IN_ONE_COMMIT: usize = 256;

/// Takes the transaction or, if none could be begun, the reason.
pub(super) type Transition =
    Box<dyn for<'t> FnOnce(std::result::Result<&'t mut Tx, &str>) -> BoxFuture<'t, Applied> + Send>;

/// A transition that has run and waits for the commit.
pub(super) struct Applied {
    /// Why it is to be undone.
    error: Option<String>,
    reply: Reply,
}

/// Takes the reason why the commit failed, if it did.
type Reply = Box<dyn FnOnce(Option<&str>) + Send>;

pub(super) fn transition<T, F>(work: F) -> (Transition, oneshot::Receiver<Result<T>>)
where
    T: Send + 'static,
    F: for<'t> FnOnce(&'t mut Tx) -> BoxFuture<'t, Result<T>> + Send + 'static,
{
    let (answer, answered) = oneshot::channel();
    let applied = move |result: Result<T>| Applied {
        error: result.as_ref().err().map(Error::to_string),
        reply: Box::new(move |failed| {
            let committed = |value| failed.map_or(Ok(value), |cause| Err(Error::NotRecorded(cause.into())));
            answer.send(result.and_then(committed)).ok();
        }),
    };
    let transition: Transition = Box::new(move |tx| match tx {
        // A fault in one transition undoes that one, and leaves the writer to the others.
        Ok(tx) => AssertUnwindSafe(work(tx)).catch_unwind().map(|it| applied(it.unwrap_or(Err(Error::Fault)))).boxed(),
        Err(cause) => future::ready(applied(Err(Error::Unavailable(cause.to_owned())))).boxed(),
    });
    (transition, answered)
}

/// Its transaction begins with the savepoint `transition`.
#[derive(Default)]
pub(super) struct Group(Vec<Reply>);

impl Group {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_IN_ONE_COMMIT
    }

    pub async fn apply(&mut self, tx: &mut Tx, transition: Transition) -> sqlx::Result<()> {
        if !self.0.is_empty() {
            tx.script("RELEASE transition; SAVEPOINT transition").await?;
        }
        let Applied { error, reply } = transition(Ok(tx)).await;
        self.0.push(reply);
        let Some(error) = error else { return Ok(()) };
        // On a full disk SQLite undoes the whole transaction, and the savepoint with it.
        Ok(tx.script("ROLLBACK TO transition").await.map_err(|_| io::Error::other(error))?)
    }

    /// For when no transaction could be begun.
    pub async fn refuse(&mut self, transition: Transition, cause: &str) {
        self.0.push(transition(Err(cause)).await.reply);
    }

    pub fn reply(self, failure: Option<&str>) {
        self.0.into_iter().for_each(|reply| reply(failure));
    }
}

/// A small commit can fit on a full disk, and must not pass for a recovery. This adds 256 kB to one.
pub(super) async fn prove_recovery(tx: &mut Tx) -> sqlx::Result<()> {
    let filler = format!("\"{}\"", Uuid::now_v7().simple().to_string().repeat(8 * 1024));
    let query =
        "INSERT INTO settings (name, value) VALUES ('recovery', $1) ON CONFLICT (name) DO UPDATE SET value = $1";
    sql::query(query).bind(filler).execute(tx).await.map(drop)
}
