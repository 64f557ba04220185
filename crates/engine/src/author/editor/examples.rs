//! Real material to write a workflow with: events, steps' outputs, and the shop's GraphQL schema.

use crate::base::subject;
use reprise_shopify::Sample;
use reprise_shopify::connection::introspect;
use reprise_workflow::{Hook, Trigger};

use super::Editor;
use crate::prelude::*;

const PAST_EVENTS: u32 = 10;
/// Of an event or an output that is offered as an example.
pub(super) const LONGEST_EXAMPLE: usize = limits::MEGABYTE;

impl Editor {
    /// The newest events that such a trigger would have started the workflow with, or else the shop's newest records. A
    /// sample comes last.
    pub async fn examples(&self, id: &str, trigger: Value) -> Result<Vec<Example>> {
        let own_calls = Hook::so_far(&trigger).map(|_| Hook::topic(id));
        let trigger = Trigger::of(trigger).unwrap_or(Trigger::BY_HAND);
        let topic = trigger.topic();
        let listed_under = own_calls.or_else(|| topic.clone());
        let mut examples = self.runs.past_events(id, listed_under.as_deref(), PAST_EVENTS).await?;
        examples.retain(|example| example.event.len() <= LONGEST_EXAMPLE);
        if examples.is_empty() {
            examples.extend(self.shops.recent_events(&trigger).await.into_iter().map(|(shop, event)| Example {
                subject: format!("{}, as it is in the shop", subject(topic.as_deref(), &event)),
                received_at: None,
                shop: Some(shop),
                run: None,
                event: format!("{event:#}"),
            }));
        }
        let sample = trigger.change().map(|change| Sample { subject: "A sample change", event: change.example() });
        let next = trigger.schedule().and_then(|schedule| Some((schedule, schedule.after(self.clock.now())?)));
        let (subject, event) = match (next, sample.or_else(|| topic.as_deref().and_then(Sample::of))) {
            (Some((schedule, time)), _) => ("Its next time", schedule.event(time, time).to_string()),
            (None, Some(Sample { subject, event })) => (subject, format!("{event:#}")),
            (None, None) => ("An empty event", "{}".to_owned()),
        };
        examples.push(Example { subject: subject.to_owned(), received_at: None, shop: None, run: None, event });
        Ok(examples)
    }

    pub async fn run_outputs(&self, run: Uuid) -> Result<Vec<Fact>> {
        self.history.run(run).await?;
        Ok(self.runs.first_outputs(run, LONGEST_EXAMPLE as u32).await?)
    }

    /// The shop's answer to GraphQL's introspection query. With no connection named, any shop will do.
    pub async fn shop_schema(&self, connection: Option<String>) -> Result<Value> {
        let vault = self.vault.unlocked();
        let schema = introspect(&self.world, &vault.connections, connection.as_deref()).await;
        schema.map_err(|failure| Error::Conflict(vault.mask.line(&failure.message)))
    }
}
