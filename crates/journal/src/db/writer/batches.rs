//! Transitions that PostgreSQL makes in one statement, which commits by itself. That is one round trip, and no engine
//! can stand still in the middle of it. All that wait while one statement runs go together in the next.

use std::sync::Arc;

use reprise_model::{Area, Areas};
use sqlx::postgres::{PgDatabaseError, PgSeverity};
use tokio::sync::{mpsc, oneshot};

use super::server::Server;
use super::{answer_of, closed};
use crate::db::postgres;
use crate::db::sql::{Connection as Tx, in_time};
use crate::{Error, Result};

const MOST_IN_A_BATCH: usize = 64;

/// One kind of them.
pub(crate) trait Batch: Send + Sync + 'static {
    type Request: Send + Sync;
    type Outcome: Send;

    fn carry_out(&self, requests: &[Self::Request], tx: &mut Tx) -> impl Future<Output = Done<Self::Outcome>> + Send;
}

/// An outcome for each request that was carried out, and the transaction's number if it changed anything.
pub(crate) type Done<Outcome> = sqlx::Result<(Vec<Option<Outcome>>, Option<u32>)>;

/// The request comes back with no outcome if it was certainly not carried out.
type Answer<B> = (<B as Batch>::Request, Option<<B as Batch>::Outcome>);
type Waiting<B> = (<B as Batch>::Request, oneshot::Sender<Result<Answer<B>>>);

pub(crate) struct Batches<B: Batch>(mpsc::Sender<Waiting<B>>);

impl<B: Batch> Batches<B> {
    pub fn start(server: &Arc<Server>, kind: B) -> Self {
        let (queue, mut waiting) = mpsc::channel(4 * MOST_IN_A_BATCH);
        let shared = server.clone();
        server.tasks.spawn(async move {
            loop {
                let mut batch = Vec::new();
                tokio::select! {
                    biased;
                    1.. = waiting.recv_many(&mut batch, MOST_IN_A_BATCH) => {}
                    () = shared.closing.cancelled() => return,
                }
                carry_out(&shared, &kind, batch, &mut waiting).await;
            }
        });
        Self(queue)
    }

    pub async fn hand_in(&self, request: B::Request) -> Result<Answer<B>> {
        let (answer, answered) = oneshot::channel();
        self.0.send((request, answer)).await.map_err(|_| closed())?;
        answer_of(answered).await
    }
}

async fn carry_out<B: Batch>(server: &Server, kind: &B, batch: Vec<Waiting<B>>, rest: &mut mpsc::Receiver<Waiting<B>>) {
    let (_busy, (requests, answers)): (_, (Vec<_>, Vec<_>)) = (server.health.begin(), batch.into_iter().unzip());
    let mut tx = match server.connect().await {
        Ok(tx) => tx,
        Err(error) => {
            let rest = std::iter::from_fn(|| rest.try_recv().ok()).map(|(_, answer)| answer);
            return fail(server, answers.into_iter().chain(rest), Error::Unavailable, &error);
        }
    };
    let outcomes = match in_time(true, kind.carry_out(&requests, &mut tx)).await {
        Ok((outcomes, number)) => {
            number.into_iter().for_each(|number| server.tell_of((number, Areas::from_iter([Area::Runs]))));
            outcomes
        }
        Err(error) if was_rolled_back(&error) => {
            if !postgres::met_a_lock(&error) {
                tracing::warn!(%error, "a batch of transitions was refused");
            }
            Vec::new()
        }
        Err(error) => {
            server.commits.note_doubt();
            server.give_up(tx);
            return fail(server, answers, Error::NotRecorded, &error);
        }
    };
    server.put_back(tx);
    let mut outcomes = outcomes.into_iter();
    for (request, answer) in requests.into_iter().zip(answers) {
        answer.send(Ok((request, outcomes.next().flatten()))).ok();
    }
}

/// A fatal error can come after the commit.
fn was_rolled_back(error: &sqlx::Error) -> bool {
    let said = error.as_database_error().and_then(|error| error.try_downcast_ref::<PgDatabaseError>());
    said.is_some_and(|error| error.severity() == PgSeverity::Error)
}

fn fail<T>(
    server: &Server,
    answers: impl IntoIterator<Item = oneshot::Sender<Result<T>>>,
    kind: fn(String) -> Error,
    cause: &sqlx::Error,
) {
    server.health.note(Some(&cause.to_string()));
    answers.into_iter().for_each(|answer| drop(answer.send(Err(kind(cause.to_string())))));
}
