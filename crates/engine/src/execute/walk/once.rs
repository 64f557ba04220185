//! Once-only operations: their key, the claim on them, and their evidence.

use reprise_journal::{Claim, OperationKey, Wanted};
use reprise_template::text_of;
use reprise_workflow::{EffectStep, Once};

use super::memory::{PastRows, skip};
use super::outcome::End;
use super::*;

/// The names under which a row asks which shop its run is for, and which shop a record without one is of.
pub(crate) const ASKS_FOR_SHOP: &str = "shop";
pub(crate) const ASKS_FOR_OWNER: &str = "owner";
const LONGEST_KEY: usize = 500;
const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(25);

impl Walk<'_> {
    /// The one place where a key gets its shop and its revision. A run that was parked keeps the key that it began with.
    pub(super) async fn wanted(
        &self,
        once: &Once,
        row: &mut Row,
        history: &PastRows,
        scope: &Scope,
    ) -> Result<Result<Wanted, Failure>> {
        let key = match (row.operation.clone(), self.key_of(once, row, scope)) {
            (Some(key), _) => key,
            (None, Err(failure)) => return Ok(Err(failure)),
            (None, Ok(key)) => {
                let revision = self.walker.catalog.revision_for(&self.event, &self.run.workflow, &once.action).await?;
                OperationKey { key: format!(":{key}:{}", once.action), revision: revision.unwrap_or(once.revision) }
            }
        };
        let is_shop = |name: &str| [ASKS_FOR_SHOP, ASKS_FOR_OWNER].contains(&name);
        let told =
            self.run.supplied.iter().find(|it| it.place == row.place && is_shop(&it.name)).map(|it| it.value.as_str());
        let earlier = history.rows.iter().filter_map(|past| past.row.operation.as_ref()).chain([&key]);
        let as_before = earlier.filter(|it| it.is_like(&key)).map(|it| it.parts().0).rfind(|shop| !shop.is_empty());
        let shops = self.vault.shops();
        let only = shops.first().filter(|_| shops.len() == 1).map(String::as_str);
        let own = key.under(self.event.shop.as_deref().or(told).or(as_before).or(only).unwrap_or_default());
        Ok(Ok(Wanted {
            believed: row.operation.clone().unwrap_or_else(|| own.clone()),
            own,
            has_several_shops: shops.len() > 1,
            owner_of_shopless: told.map(str::to_owned),
            about: once.key.has_blank_part(scope).then(|| self.record_digest(row)),
            inherited: Write::NotApplied,
        }))
    }

    /// A typo must not merge all orders into one.
    fn key_of(&self, once: &Once, row: &mut Row, scope: &Scope) -> Result<String, Failure> {
        let key = self.rendered(once.key.render(scope).in_field("once.key"), row, scope)?;
        let fault = match (key.trim(), row.undefined.first()) {
            (_, Some(name)) => format!("“{name}” has no value"),
            ("", _) => "it is blank".to_owned(),
            (key, _) if key.len() > LONGEST_KEY => format!("it is longer than {LONGEST_KEY} characters"),
            (key, _) if self.mask.text(key) != key => "it holds a secret".to_owned(),
            // A key by the day would still be that of the day's scheduled run.
            (key, _) if once.key_reads_the_scheduled_time() && self.heading()["by_hand"] == true => {
                return Ok(format!("{key} by hand"));
            }
            (key, _) => return Ok(key.to_owned()),
        };
        Err(unusable_key(&fault))
    }

    fn heading(&self) -> Value {
        event_json::heading(&self.event.body).unwrap_or_default()
    }

    /// The same for every event about one record, and different for each item.
    fn record_digest(&self, row: &Row) -> Uuid {
        let id = Some(text_of(&self.heading()["id"])).filter(|id| !id.is_empty());
        let record = Uuid::new_v5(&Uuid::NAMESPACE_OID, id.as_ref().map_or(&self.event.body[..], String::as_bytes));
        Uuid::new_v5(&record, format!("{:?}", row.place.item).as_bytes())
    }

    /// Returns `None` once the step is this run's to do. The row then has the operation's doubt.
    pub(super) async fn claim(&mut self, row: &mut Row, mut wanted: Wanted) -> Walked<Option<End>> {
        loop {
            let (asks, failure) = match self.try_to_claim(row, &wanted).await? {
                Claim::Held { doubt } => {
                    row.doubt = doubt;
                    return Ok(None);
                }
                Claim::Confirmed(proof) => return Ok(Some(End::Confirmed(proof))),
                Claim::Completed { run, output, evidence_only } => {
                    skip(row, SkipReason::AlreadyDone);
                    (row.output, row.evidence_only, row.linked_run) = (Some(output), evidence_only, Some(run));
                    row.doubt = None;
                    return Ok(Some(End::Skipped));
                }
                Claim::Elsewhere(key) => {
                    wanted.believed = key;
                    continue;
                }
                Claim::Busy { run } => {
                    row.linked_run = Some(run);
                    row.summary = "Waiting for another run that is doing this".to_owned();
                    self.recorder.put(row);
                    self.end_turn();
                    self.commit().await?;
                    match self.wait_for(&wanted.believed).await? {
                        Some(end) => return Ok(Some(end)),
                        None => continue,
                    }
                }
                Claim::WhichShop(shops) => (
                    Some(ASKS_FOR_SHOP),
                    Failure::permanent(format!(
                        "This run has no shop, and {} has a once-only record under the same key. Which shop is meant? \
                     Resume asks for it.",
                        words::list(&shops)
                    )),
                ),
                Claim::WhoseRecord => (
                    Some(ASKS_FOR_OWNER),
                    Failure::permanent(
                        "A run without a shop has left a once-only record under the same key, and several shops are \
                     connected. Whose is that record? Resume asks for it.",
                    ),
                ),
                Claim::AnotherRecords => (
                    None,
                    unusable_key(
                        "a part of it is blank or null, which makes it the same as the key of another event or item. Add \
                     something that is always there, such as the order's id",
                    ),
                ),
            };
            row.operation = None;
            row.asks.extend(asks.map(str::to_owned));
            return Ok(Some(End::refused(failure)));
        }
    }

    /// The row is committed with the claim, so that whoever closes it after a crash gives the operation up.
    async fn try_to_claim(&mut self, row: &mut Row, wanted: &Wanted) -> Result<Claim> {
        let store = &self.walker.store;
        (row.operation, row.linked_run) = (Some(wanted.believed.clone()), None);
        if self.sends_nothing() {
            return Ok(match store.peek_operation(wanted, self.run.chain).await? {
                // At the time of a replay, that was yet to come.
                Claim::Completed { run, .. } if self.replay.is_some() && run >= self.run.id => {
                    Claim::Held { doubt: None }
                }
                claim => claim,
            });
        }
        self.recorder.put(row);
        Ok(store.claim_operation(self.take_progress(self.now()), self.run.chain, wanted.clone()).await?)
    }

    /// Returns `None` when the run that held the operation is through with it.
    async fn wait_for(&mut self, operation: &OperationKey) -> Walked<Option<End>> {
        let walker = self.walker;
        let mut commits = walker.monitor.commits();
        while walker.store.is_held(operation).await? {
            tokio::select! {
                _ = commits.changed() => tokio::time::sleep(PAUSE_BETWEEN_LOOKS).await,
                () = self.cancel.cancelled() => return Ok(Some(End::CutOff)),
                () = walker.stopping.cancelled() => self.park_if_stopping(self.now())?,
                () = walker.clock.sleep_until(self.deadline()) => {
                    let message = format!("{} Another run was still doing this step.", self.out_of_time());
                    return Ok(Some(End::NoTimeLeft { failure: Failure::not_executed(message), repeatable: true }));
                }
            }
        }
        Ok(None)
    }

    /// The write has happened, so evidence that cannot be read is left out and fails nothing.
    pub(super) fn with_evidence(&self, step: &EffectStep, output: Value, scope: &Scope) -> (Value, Option<String>) {
        let Some(once) = &step.once else { return (output, None) };
        let evidence = once.evidence.as_ref().and_then(|evidence| {
            let mut scope = scope.clone();
            scope.set("output", output.clone());
            let evidence = evidence.render(&scope);
            scope.take_undefined();
            Some(self.mask.line(evidence.ok()?.trim())).filter(|evidence| !evidence.is_empty())
        });
        let mut output = if output.is_object() { output } else { json!({ "value": output }) };
        output["evidence"] = json!(evidence);
        (output, evidence)
    }
}

fn unusable_key(fault: &str) -> Failure {
    Failure::permanent(format!("The key that makes this step happen only once cannot be used: {fault}."))
}
