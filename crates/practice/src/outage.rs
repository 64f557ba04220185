//! The outage: the warehouse goes down while orders keep coming, and some of them change before it is back.

use std::time::Duration;

use anyhow::{Context, ensure};

use crate::order::{OrderChange, Topic};
use crate::{Mood, Practice, Service};

const WORKFLOW: &str = include_str!("../workflows/warehouse.json");
const WAREHOUSE_IN_EXAMPLE: &str = "https://warehouse.example";
const ORDERS: usize = 60;
/// These make all their tries and fail, which is how Reprise learns of the outage.
const FIRST_ORDERS: usize = 3;
/// Places among the sixty.
const CANCELED: [usize; 5] = [1, 11, 23, 37, 52];
const MOVED: [usize; 4] = [2, 17, 30, 58];
const STAYS_DOWN_FOR: Duration = Duration::from_secs(10);

impl Practice {
    /// Returns once the orders have come and changed. The warehouse comes back by itself a little later.
    pub async fn start_outage(&self) -> anyhow::Result<()> {
        ensure!(self.state().warehouse == Mood::Normal, "The warehouse has to be working before it can go down.");
        self.set_mood(Service::Warehouse, Mood::Down);
        self.set_mood(Service::Crm, Mood::Normal);
        if self.client.workflow("warehouse", None).await.is_err() {
            let file = WORKFLOW.replace(WAREHOUSE_IN_EXAMPLE, &self.warehouse_url);
            self.client.publish("warehouse", file).await.context("The warehouse's workflow was not published")?;
        }

        let orders: Vec<_> = (0..ORDERS).map(|_| self.new_big_order()).collect();
        let webhooks: Vec<_> = orders.iter().map(|order| self.webhook(order, Topic::Paid)).collect();
        let (first, rest) = webhooks.split_at(FIRST_ORDERS);
        self.deliver_and_wait(first).await?;
        for webhook in rest {
            self.sender.send(webhook).await?;
        }
        for (places, change) in [(&CANCELED[..], OrderChange::Cancel), (&MOVED, OrderChange::Move)] {
            for place in places {
                self.change_order(&orders[*place].name(), change)?;
            }
        }

        let practice = self.clone();
        self.servers.spawn(self.stopping.clone().run_until_cancelled_owned(async move {
            tokio::time::sleep(STAYS_DOWN_FOR).await;
            if practice.state().warehouse == Mood::Down {
                practice.set_mood(Service::Warehouse, Mood::Normal);
            }
        }));
        Ok(())
    }

    /// As the shop's staff would. `name` is "#1042".
    pub fn change_order(&self, name: &str, change: OrderChange) -> anyhow::Result<()> {
        self.store().change_order(name, change)
    }
}
