//! The opening: a few orders and mishaps that leave one run of each kind to look at.

use reprise_model::{Paging, Run, RunStatus, WorkflowState};

use crate::Mood::{Down, LosesAnswers, Throttling};
use crate::order::{SMALL_BASKET_WITH_DISCONTINUED_TEA, Topic};
use crate::webhook::Webhook;
use crate::{Mood, Practice};

impl Practice {
    /// Sends the first orders and waits for their runs, which takes some seconds. The CRM is left down.
    pub async fn play_opening(&self) -> anyhow::Result<()> {
        // Two successes, one for each branch of the condition.
        let first = self.new_big_order();
        self.play(&self.webhook(&first, Topic::Created), &[]).await?;
        let small = self.new_order(SMALL_BASKET_WITH_DISCONTINUED_TEA);
        self.play(&self.webhook(&small, Topic::Created), &[]).await?;

        // A permanent failure: the store refuses one item of three.
        self.play(&self.webhook(&small, Topic::Cancelled), &[]).await?;

        // A lost answer that the lookup settles.
        self.play(&self.webhook(&first, Topic::Paid), &[LosesAnswers]).await?;

        // An unknown failure, whose duplicate delivery starts nothing.
        let unanswered = self.webhook(&self.new_big_order(), Topic::Created);
        self.play(&unanswered, &[LosesAnswers]).await?;
        self.play(&unanswered, &[]).await?;

        // "Succeeded on try 3".
        let throttled = self.new_big_order();
        self.play(&self.webhook(&throttled, Topic::Created), &[Throttling, Throttling]).await?;

        // A lost answer that the lookup cannot settle, so that a person must.
        self.play(&self.webhook(&throttled, Topic::Paid), &[LosesAnswers, Down, Down, Down, Down]).await?;

        // "Failed after 4 tries".
        self.crm_switch.set(Down);
        self.play(&self.webhook(&self.new_big_order(), Topic::Created), &[]).await
    }

    /// Delivers a webhook and waits for its runs, whose requests the CRM meets with these moods in turn.
    async fn play(&self, webhook: &Webhook, crm_moods: &[Mood]) -> anyhow::Result<()> {
        self.crm_switch.script(crm_moods);
        self.deliver_and_wait(std::slice::from_ref(webhook)).await?;
        self.crm_switch.script(&[]);
        Ok(())
    }

    /// Returns once none of their runs is under way. One that is held or paused is not waited for.
    pub(crate) async fn deliver_and_wait(&self, webhooks: &[Webhook]) -> anyhow::Result<()> {
        for webhook in webhooks {
            self.sender.send(webhook).await?;
        }
        let mut seen = None;
        loop {
            seen = Some(self.client.changes(seen).await?.revision);
            let (cards, deliveries) = (
                self.client.workflow_cards().await?.items,
                self.client.deliveries(&Default::default(), &Paging::default()).await?.items,
            );
            let own = deliveries.iter().filter(|delivery| webhooks.iter().any(|it| it.id == delivery.webhook_id));
            let is_paused =
                |run: &Run| cards.iter().any(|card| card.id == run.workflow && card.state == WorkflowState::Paused);
            if own
                .flat_map(|it| &it.runs)
                .all(|run| !matches!(run.status, RunStatus::Queued | RunStatus::Running) || is_paused(run))
            {
                return Ok(());
            }
        }
    }
}
