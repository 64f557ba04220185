//! Transitions that share a commit. One that fails is undone by a savepoint, and the others are committed.

use std::io;
use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use futures::future::{self, BoxFuture};
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::db::sql::{self, Connection as Tx};
use crate::{Error, Result};

pub(super) const MOST_IN_ONE_COMMIT: usize = 256;

pub(super) struct Transition {
    /// Takes the transaction or, if none could be begun, the reason.
    work: Box<Work>,
    /// Its caller can hand it in again. So it shares a savepoint with others like it, and at the start of a commit has
    /// none, which spares SQLite a copy of every page that it touches. If one of them fails, the others are undone too,
    /// and get no answer.
    pub is_hasty: bool,
}

type Work = dyn for<'t> FnOnce(std::result::Result<&'t mut Tx, &str>) -> BoxFuture<'t, Applied> + Send;

/// A transition that has run and waits for the commit.
struct Applied {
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
    let work: Box<Work> = Box::new(move |tx| match tx {
        // A fault in one transition undoes that one, and leaves the writer to the others.
        Ok(tx) => AssertUnwindSafe(work(tx)).catch_unwind().map(|it| applied(it.unwrap_or(Err(Error::Fault)))).boxed(),
        Err(cause) => future::ready(applied(Err(Error::Unavailable(cause.to_owned())))).boxed(),
    });
    (Transition { work, is_hasty: false }, answered)
}

/// A careful transition has the savepoint `transition` to itself.
#[derive(Default)]
pub(super) struct Group {
    has_savepoint: bool,
    replies: Vec<Reply>,
    /// The first of the hasty ones that have the present savepoint.
    hasty_from: Option<usize>,
}

impl Group {
    /// For a transaction that was begun with the savepoint.
    pub fn with_savepoint() -> Self {
        Self { has_savepoint: true, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.replies.len()
    }

    pub fn is_full(&self) -> bool {
        self.replies.len() >= MOST_IN_ONE_COMMIT
    }

    pub async fn apply(&mut self, tx: &mut Tx, transition: Transition) -> sqlx::Result<()> {
        if !transition.is_hasty || self.hasty_from.is_none() {
            if self.has_savepoint && !self.replies.is_empty() {
                tx.script("RELEASE transition; SAVEPOINT transition").await?;
            } else if !self.has_savepoint && !transition.is_hasty {
                tx.script("SAVEPOINT transition").await?;
                self.has_savepoint = true;
            }
            self.hasty_from = transition.is_hasty.then_some(self.replies.len());
        }
        let Applied { error, reply } = (transition.work)(Ok(tx)).await;
        if let Some(first) = self.hasty_from.take_if(|_| error.is_some()) {
            self.replies.truncate(first);
        }
        self.replies.push(reply);
        let Some(error) = error else { return Ok(()) };
        let undo = if self.has_savepoint { "ROLLBACK TO transition" } else { "ROLLBACK; BEGIN IMMEDIATE" };
        // On a full disk SQLite undoes the whole transaction, and the savepoint with it.
        Ok(tx.script(undo).await.map_err(|_| io::Error::other(error))?)
    }

    /// For when no transaction could be begun.
    pub async fn refuse(&mut self, transition: Transition, cause: &str) {
        self.replies.push((transition.work)(Err(cause)).await.reply);
    }

    pub fn reply(self, failure: Option<&str>) {
        self.replies.into_iter().for_each(|reply| reply(failure));
    }
}

/// A small commit can fit on a full disk, and must not pass for a recovery. This adds 256 kB to one.
pub(super) async fn prove_recovery(tx: &mut Tx) -> sqlx::Result<()> {
    let filler = format!("\"{}\"", Uuid::now_v7().simple().to_string().repeat(8 * 1024));
    let query =
        "INSERT INTO settings (name, value) VALUES ('recovery', $1) ON CONFLICT (name) DO UPDATE SET value = $1";
    sql::query(query).bind(filler).execute(tx).await.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::sql::Direct;

    #[test]
    fn a_hasty_transition_that_fails_takes_only_its_hasty_neighbours_with_it() {
        futures::executor::block_on(async {
            let mut tx = Tx::Sqlite(Direct::open(":memory:".as_ref(), &[]).unwrap());
            tx.script("CREATE TABLE made (name); BEGIN").await.unwrap();
            let (mut group, mut answers) = (Group::default(), Vec::new());
            for name in [
                "hasty 0",
                "hasty 0 fails",
                "hasty 1",
                "careful 2",
                "hasty 3",
                "hasty 4 fails",
                "hasty 5",
                "careful 6 fails",
                "hasty 7",
            ] {
                let making = async move |tx: &mut Tx| {
                    sql::query("INSERT INTO made VALUES ($1)").bind(name).execute(tx).await?;
                    if name.ends_with("fails") { Err(Error::Fault) } else { Ok(()) }
                };
                let (made, answer) = transition(move |tx| async move { making(tx).await }.boxed());
                group.apply(&mut tx, Transition { is_hasty: name.starts_with("hasty"), ..made }).await.unwrap();
                answers.push(answer);
            }
            group.reply(None);
            let answers: Vec<_> = answers.iter_mut().map(|it| it.try_recv().ok().map(|it| it.is_ok())).collect();
            assert_eq!(
                answers,
                [None, Some(false), Some(true), Some(true), None, Some(false), Some(true), Some(false), Some(true)]
            );
            let made = sql::query_scalar::<String>("SELECT name FROM made").fetch_all(&mut tx).await.unwrap();
            assert_eq!(made, ["hasty 1", "careful 2", "hasty 5", "hasty 7"]);
        });
    }
}
