//! What Shopify and people do to an engine. Any of it may be refused, or be cut off by a crash.

use std::collections::HashSet;

use reprise_engine::{Error, Webhook};

use crate::destination::{Destination, Note, ORIGIN};
use crate::file::{self, FIRST_SHOP, MAIN};
use crate::plan::Plan;
use crate::prelude::*;
use crate::runs::{Runs, order_of};

const CARELESS: &str = "careless";
const CLIENT_SECRET: &str = "the-client-secret";
const SHOPS: [(&str, &str); 2] = [(FIRST_SHOP, "first.myshopify.com"), ("second", "second.myshopify.com")];

/// An order's hundreds say which shop it is of.
pub fn shop_of(order: u64) -> &'static str {
    SHOPS[order as usize / 100 - 1].1
}

#[derive(Debug, Clone)]
pub enum Gesture {
    Connect {
        shop: usize,
    },
    /// Shopify may send one order under several ids, and each id many times.
    Deliver {
        order: u64,
        copy: u32,
    },
    /// From a partner.
    Call {
        order: u64,
        copy: u32,
    },
    RunByHand {
        workflow: &'static str,
        order: u64,
        names_shop: bool,
    },
    Publish(Plan),
    Backtest(Plan),
    Resume(Uuid, VersionChoice),
    /// "Use the order as it is now".
    ResumeAsItIsNow(Uuid),
    RunAgain(Uuid),
    EditAndRun(Uuid),
    StartEventRetry(Uuid),
    Cancel(Uuid),
    RetryJob(RetryMode, EventChoice),
    CancelJob,
    CatchUp,
    /// "Try now" at every outage.
    TryNow,
    /// A careless person answers "It happened" to all.
    AnswerReviews {
        resume: bool,
        is_careless: bool,
    },
    /// Someone checks each "It happened", and corrects the wrong ones.
    CorrectAnswers,
}

/// What the people and Shopify were told, and have said.
#[derive(Default)]
pub struct Told {
    /// Ids of the webhooks that were acknowledged while the workflow listened for them.
    pub acknowledged: HashSet<String>,
    /// Each version of the main workflow.
    pub versions: HashMap<u32, Plan>,
    /// Runs that a person started after being told that nothing would happen twice.
    pub called_safe: HashSet<Uuid>,
    /// Writes for which a person answered "It happened", each with an id that is older than any later run's.
    pub happened: Vec<(Note, Uuid)>,
    /// The reviews that were answered so by mistake, and are not corrected yet.
    pub mistakes: Vec<Review>,
    pub has_erred: bool,
}

#[derive(Clone)]
pub struct Cast {
    pub destination: Arc<Mutex<Destination>>,
    pub told: Arc<Mutex<Told>>,
}

impl Cast {
    pub async fn make(self, gesture: Gesture, engine: Engine) -> Result<()> {
        match self.attempt(&gesture, &engine).await {
            Err(error) if is_refusal(&error, &gesture) => Ok(()),
            outcome => outcome.with_context(|| format!("{gesture:?}")),
        }
    }

    async fn attempt(&self, gesture: &Gesture, engine: &Engine) -> Result<()> {
        engine.refresh_connections().await?;
        match gesture {
            Gesture::Connect { shop } => {
                let (name, shop) = SHOPS[*shop];
                let settings = json!({
                    "kind": "shopify", "shop": shop, "client_secret": CLIENT_SECRET, "access_token": "the-access-token",
                    "api_url": ORIGIN,
                });
                engine.connections().save_connection(name, serde_json::from_value(settings)?).await?;
            }
            Gesture::Deliver { order, copy } => {
                let (id, body) = (format!("{order}-{copy}"), self.event(*order).to_string());
                let signature = reprise_practice::sign(CLIENT_SECRET, body.as_bytes());
                let (shop, topic) = (shop_of(*order).to_owned(), "orders/create".to_owned());
                engine
                    .webhooks()
                    .deliver(Webhook { shop, topic, id: id.clone(), signature, body: body.into() })
                    .await?;
                self.told.lock().acknowledged.insert(id);
            }
            Gesture::Call { order, copy } => {
                let (id, body) = (format!("call-{order}-{copy}"), self.event(*order).to_string().into());
                let headers = [
                    ("authorization".to_owned(), format!("Bearer {}", file::PARTNER)),
                    ("delivery".to_owned(), id.clone()),
                ]
                .into();
                engine
                    .hooks()
                    .deliver(reprise_engine::HookCall { workflow: MAIN.to_owned(), ending: None, headers, body })
                    .await?;
                self.told.lock().acknowledged.insert(id);
            }
            Gesture::RunByHand { workflow, order, names_shop } => {
                let event = serde_json::value::to_raw_value(&self.event(*order))?;
                let shop = names_shop.then(|| shop_of(*order).to_owned());
                engine.by_hand().start_run(workflow, StartRun { event, shop }).await?;
            }
            Gesture::Publish(plan) => {
                let version = engine.workflows().publish(MAIN, plan.file(MAIN).as_bytes()).await?.version;
                self.told.lock().versions.insert(version, plan.clone());
            }
            Gesture::Backtest(plan) => {
                engine
                    .backtests()
                    .backtest(MAIN, BacktestRequest { file: plan.file(MAIN), ..Default::default() })
                    .await?;
            }
            Gesture::Resume(run, version) => {
                let (newest, plan) =
                    (newest_if_ended(engine, *run).await?, engine.recover().resume_plan(*run, *version).await?);
                let value = shop_of(order_of(&engine.history().run(*run).await?).unwrap_or(file::NIGHTLY_ORDER));
                let supplied = |Ask { place, name, .. }| Supplied { place, name, value: value.to_owned() };
                let resume = Some(Resume { version: Some(*version), ..Resume::default() });
                let supply = Supply { values: plan.asks.into_iter().map(supplied).collect(), resume };
                let resumed = engine.recover().resume_with(*run, supply).await?;
                self.note_if_safe(plan.repeats.is_empty(), newest, plan.version, &resumed);
            }
            Gesture::ResumeAsItIsNow(run) => {
                let (newest, plan) = (
                    newest_if_ended(engine, *run).await?,
                    engine.recover().resume_plan(*run, VersionChoice::Latest).await?,
                );
                let resume = Some(Resume { event: Some(EventChoice::Current), ..Resume::default() });
                let resumed = engine.recover().resume_with(*run, Supply { values: Vec::new(), resume }).await?;
                self.note_if_safe(plan.repeats.is_empty(), newest, plan.version, &resumed);
            }
            Gesture::RunAgain(run) => {
                let newest = newest_if_ended(engine, *run).await?;
                let forecast = engine.recover().forecast(*run, VersionChoice::Latest).await?;
                let again = engine.recover().run_again(*run, VersionChoice::Latest).await?;
                self.note_if_safe(forecast.repeats.is_empty(), newest, forecast.version, &again);
            }
            Gesture::EditAndRun(run) => {
                let mut event: Value = serde_json::from_slice(&engine.history().event(*run).await?)?;
                event["is_edited"] = true.into();
                engine
                    .recover()
                    .run_edited(*run, EditedEvent { event: serde_json::value::to_raw_value(&event)? })
                    .await?;
            }
            Gesture::StartEventRetry(run) => drop(engine.recover().start_event_retry(*run).await?),
            Gesture::Cancel(run) => drop(engine.recover().cancel_run(*run).await?),
            Gesture::RetryJob(mode, event) => {
                let filter = Some(RunFilter { status: Some(RunStatus::Failed), ..RunFilter::default() });
                let job = RetryJob {
                    mode: Some(*mode),
                    event: Some(*event),
                    filter,
                    batch_size: Some(3),
                    ..RetryJob::default()
                };
                engine.jobs().start_job(NewJob::Retry(job)).await?;
            }
            Gesture::CancelJob => {
                let filter = Some(RunFilter { status: Some(RunStatus::Waiting), ..RunFilter::default() });
                engine.jobs().start_job(NewJob::Cancel(CancelJob { runs: None, filter })).await?;
            }
            Gesture::CatchUp => {
                let job = CatchUp { workflow: MAIN.to_owned(), since: None, batch_size: Some(2) };
                engine.jobs().start_job(NewJob::CatchUp(job)).await?;
            }
            Gesture::TryNow => {
                for outage in engine.history().attention().await?.outages {
                    engine.destinations().try_now(outage.id).await?;
                }
            }
            Gesture::AnswerReviews { resume, is_careless } => {
                for review in engine.history().reviews(&ReviewFilter::default(), &Paging::first(500)).await?.items {
                    self.answer(engine, review, *resume, *is_careless).await?;
                }
            }
            Gesture::CorrectAnswers => {
                let mistakes = std::mem::take(&mut self.told.lock().mistakes);
                for review in mistakes {
                    let answered =
                        ReviewFilter { answered: Some(true), run: Some(review.run), ..ReviewFilter::default() };
                    let answered = engine.history().reviews(&answered, &Paging::first(500)).await?.items;
                    let outcome = answered
                        .iter()
                        .find(|it| it.id == review.id && it.can_correct)
                        .and_then(|it| it.answer.as_ref());
                    // A crash may have kept the mistake from being recorded, and two people may have made the same.
                    if outcome
                        .is_some_and(|it| it.outcome == ReviewOutcome::Happened && it.by.as_deref() == Some(CARELESS))
                    {
                        let outcome = ReviewOutcome::DidNotHappen;
                        let answer = AnswerReview { outcome, evidence: None, by: None, resume: None };
                        self.told.lock().has_erred = true;
                        engine.recover().correct_review(review.id, answer).await?;
                    }
                }
            }
        }
        Ok(())
    }

    fn event(&self, order: u64) -> Value {
        self.destination.lock().shop.event(order)
    }

    /// What was said of a chain holds only if the chain had not moved on by the time of the press.
    fn note_if_safe(&self, is_safe: bool, newest: Option<Run>, version: u32, started: &Run) {
        if is_safe && started.version == version && started.origin.run == newest.map(|newest| newest.id) {
            self.told.lock().called_safe.insert(started.id);
        }
    }

    /// As a careful person would: by looking on the other side, and finishing by hand what is half done there.
    async fn answer(&self, engine: &Engine, review: Review, resume: bool, is_careless: bool) -> Result<()> {
        let note = Note { run: Some(review.run), ..note_in(&review)? };
        let chain = Runs::of(engine.history().overview(review.run).await?.chain);
        let happened = {
            let mut destination = self.destination.lock();
            destination.catch_up();
            let is_this_write = |other: &Note| {
                let is_of_pass = other.run.is_some_and(|run| chain.pass(run) == chain.pass(review.run));
                other.is_like(&note) && (review.operation.is_some() || is_of_pass)
            };
            destination.records.iter().any(|record| is_this_write(&record.note))
        };
        let (id, is_mistake) = (review.id, is_careless && !happened);
        self.told.lock().mistakes.extend(is_mistake.then_some(review));
        let outcome = if happened || is_mistake { ReviewOutcome::Happened } else { ReviewOutcome::DidNotHappen };
        let by = is_mistake.then(|| CARELESS.to_owned());
        let reviewed = engine
            .recover()
            .answer_review(id, AnswerReview { outcome, evidence: None, by, resume: Some(resume) })
            .await?;
        let mut told = self.told.lock();
        told.happened.extend(happened.then(|| (note, Uuid::now_v7())));
        told.called_safe.extend(reviewed.resumed.map(|run| run.id));
        Ok(())
    }
}

async fn newest_if_ended(engine: &Engine, run: Uuid) -> Result<Option<Run>> {
    Ok(engine.history().overview(run).await?.chain.pop().filter(|newest| newest.status.is_finished()))
}

fn note_in(review: &Review) -> Result<Note> {
    let body = review.sent.as_ref().and_then(|sent| sent.body.as_deref());
    // A message is just its note.
    let note =
        body.and_then(|body| body.split_once("\"note\":").map_or(Some(body), |(_, rest)| rest.split('"').nth(1)));
    note.and_then(Note::read).with_context(|| format!("there is nothing to go by in {review:#?}"))
}

fn is_refusal(error: &anyhow::Error, gesture: &Gesture) -> bool {
    match (error.downcast_ref(), gesture) {
        (Some(Error::Conflict(_) | Error::Journal(_)), _) => true,
        // The shop is not connected yet, or has to be named.
        (Some(Error::Unauthorized(_)), Gesture::Deliver { .. } | Gesture::Call { .. }) => true,
        // The chain has moved on since its plan was read.
        (Some(Error::Invalid(_)), Gesture::RunByHand { .. } | Gesture::Resume(..) | Gesture::ResumeAsItIsNow(_)) => {
            true
        }
        _ => false,
    }
}
