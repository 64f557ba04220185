//! What Reprise holds about a customer, as a JSON list. It is put together when asked for, so no second copy is kept.

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use reprise_journal::{Event, Reading, Tie};
use tokio::sync::mpsc;

use super::find::{Chains, Search};
use super::{Privacy, files, stores};
use crate::base::{About, blocking, event_json};
use crate::prelude::*;

impl Privacy {
    pub async fn customer_data(&self, id: Uuid) -> Result<BoxStream<'static, Result<Vec<u8>>>> {
        let request = self.privacy_request(id).await?;
        if request.kind != PrivacyKind::DataRequest {
            return Err(Error::Conflict("This request is for erasing data, and not for a copy of it.".to_owned()));
        }
        let gone = || Error::Conflict("Whom this request was about has been erased or removed since.".to_owned());
        let mut search = Search::new(self, &request).await?.ok_or_else(gone)?;
        search.reach.before = self.clock.now();
        self.actor.audit(format!("Saved the data of a customer of {}", request.shop), About::Nothing).await;
        let (chunks, mut written) = mpsc::channel(1);
        // Not one of the engine's tasks, as a caller who stops reading must not keep the engine from stopping.
        tokio::spawn(async move {
            let mut export = Export { search, chunks, begun: false };
            let end = export.everything().await.map(|()| if export.begun { "\n]\n" } else { "[]\n" }.into());
            export.chunks.send(end).await.ok();
        });
        Ok(stream::poll_fn(move |context| written.poll_recv(context)).boxed())
    }
}

struct Export {
    search: Search,
    chunks: mpsc::Sender<Result<Vec<u8>>>,
    begun: bool,
}

impl Export {
    async fn add(&mut self, what: &str, content: Value) -> Result<()> {
        let lead = if std::mem::replace(&mut self.begun, true) { ',' } else { '[' };
        let entry = format!("{lead}\n{:#}", json!({ what: content }));
        self.chunks.send(Ok(entry.into())).await.map_err(|_| Error::Conflict("Nobody is reading.".to_owned()))
    }

    async fn everything(&mut self) -> Result<()> {
        let (search, mut chains) = (self.search.clone(), Chains::default());
        let Search { privacy, person, reach, .. } = &search;
        let mut events = BTreeSet::from_iter(search.events().await?.into_iter().map(|(event, _)| event));
        for event in &events {
            chains.add(privacy.store.chains_of_event(*event).await?, Tie::Theirs);
        }
        while let Some((chain, tie)) = chains.next_batch(1).pop() {
            events.extend(search.follow(chain, tie, &mut chains).await?);
        }
        for id in events {
            let Some(Event { topic, received_at, body, .. }) = privacy.store.unerased_event(id).await? else {
                continue;
            };
            self.add("event", json!({ "topic": topic, "received_at": received_at, "body": event_json::parse(&body)? }))
                .await?;
        }
        for chain in chains.ties.keys() {
            self.chain(*chain).await?;
        }
        for (run, position) in search.rows(&chains).await?.into_values().flatten() {
            let run = privacy.history.run(run).await?;
            for row in privacy.history.rows_of(&run, position.checked_sub(1), 1).await? {
                self.step("step_that_mentions_them", &run, row).await?;
            }
        }
        for key in privacy.store.operations_mentioning(&reach.shop, person).await? {
            let filter = OperationFilter { key: Some(key), q: None };
            for operation in privacy.history.operations(&filter, &Paging::default(), Reading::Quick).await?.items {
                self.add("operation", json!(operation)).await?;
            }
        }
        for stored in privacy.store.values_mentioning(person).await? {
            self.add("stored_value", json!({ "key": stored.key, "value": stores::parted(&stored, person).0 })).await?;
        }
        let own = search.own(&chains, &HashSet::new()).await?;
        for file in blocking(move || files::quote(&search, &own.files)).await? {
            self.add("file", file).await?;
        }
        Ok(())
    }

    async fn chain(&mut self, chain: Uuid) -> Result<()> {
        let privacy = self.search.privacy.clone();
        for run in privacy.runs.chain(chain).await? {
            self.add("run", json!(run)).await?;
            let mut after = None;
            loop {
                let rows = privacy.history.rows_of(&run, after, limits::PAGE_SIZE).await?;
                let Some(last) = rows.last() else { break };
                after = Some(last.position);
                for row in rows.into_iter().filter(|row| row.started_at.is_some()) {
                    self.step("step", &run, row).await?;
                }
            }
        }
        for note in privacy.runs.notes(chain).await? {
            self.add("note", json!({ "run": chain, "at": note.at, "text": note.text })).await?;
        }
        Ok(())
    }

    async fn step(&mut self, what: &str, run: &Run, row: StepRow) -> Result<()> {
        let StepDetail { sent, received, output } =
            self.search.privacy.history.step_detail(run.id, row.position).await?;
        let output = output.map(|output| event_json::parse(output.as_bytes())).transpose()?;
        let step = json!({
            "run": run.id, "workflow": run.workflow_name, "title": row.title, "at": row.started_at,
            "summary": row.summary, "error": row.error, "sent": sent, "received": received, "output": output,
        });
        self.add(what, step).await
    }
}
