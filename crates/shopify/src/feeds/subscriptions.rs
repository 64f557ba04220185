//! The webhook subscriptions of the app that Reprise calls a shop as.

use std::collections::BTreeSet;

use uuid::Uuid;

use super::Admin;
use crate::prelude::*;
use crate::values::entries;

const LONGEST_NAME: usize = 50;

pub struct Subscription {
    id: String,
    name: String,
    topic: String,
    pub address: String,
    filter: String,
    /// Whether it sends every event with every field, as JSON.
    pub is_complete: bool,
}

impl Subscription {
    pub fn is_for(&self, topic: &str) -> bool {
        self.topic == in_graphql(topic)
    }

    /// Whether a Reprise at one of these addresses made it. The first release named them by their topic alone.
    pub fn was_made_for(&self, addresses: &BTreeSet<String>) -> bool {
        addresses.iter().any(|address| self.name == name_for(&self.topic, address))
            || (self.name == stem_of(&self.topic, LONGEST_NAME) && addresses.contains(&self.address))
    }

    fn read(node: &Value) -> Self {
        let text = |name: &str| node[name].as_str().unwrap_or_default().to_owned();
        let (topic, filter) = (text("topic"), text("filter"));
        let is_unfiltered = filter.is_empty() != needs_types(&topic);
        let is_complete = text("format") == "JSON" && is_unfiltered && entries(&node["includeFields"]).is_empty();
        Self { id: text("id"), name: text("name"), topic, address: text("uri"), filter, is_complete }
    }
}

impl Admin<'_> {
    pub async fn subscriptions(&self) -> Result<Vec<Subscription>, Failure> {
        Ok(self.all("Subscriptions").await?.iter().map(Subscription::read).collect())
    }

    /// Sees to it that the topic is sent to the address once. The subscription that does so is no longer `spare`.
    pub async fn cover(
        &self,
        topic: &str,
        address: &str,
        spare: &mut Vec<&Subscription>,
        others: &[&Subscription],
    ) -> Result<(), Failure> {
        if let Some(other) = others.iter().find(|it| it.is_for(topic) && it.address == address) {
            let partial =
                "Someone else's subscription to this address leaves out events or fields. Remove it in Shopify";
            return if other.is_complete { Ok(()) } else { Err(Failure::permanent(partial)) };
        }
        spare.sort_by_key(|it| it.address != address);
        let own = spare.iter().position(|it| it.is_for(topic)).map(|index| spare.remove(index));
        let filter = self.filter_for(topic).await?;
        match own {
            Some(own) if own.address == address && own.is_complete && own.filter == filter => Ok(()),
            Some(own) => self.repair(own, address, &filter).await,
            None => self.subscribe(topic, address, &filter).await,
        }
    }

    /// The filter that lets every event of the topic through.
    async fn filter_for(&self, topic: &str) -> Result<String, Failure> {
        if !needs_types(topic) {
            return Ok(String::new());
        }
        let definitions = self.all("MetaobjectTypes").await?;
        let types: BTreeSet<_> =
            definitions.iter().filter_map(|it| Some(format!("type:{}", it["type"].as_str()?))).collect();
        if types.is_empty() {
            return Err(Failure::permanent("The shop has no metaobject definition yet"));
        }
        Ok(Vec::from_iter(types).join(" OR "))
    }

    async fn all(&self, operation: &str) -> Result<Vec<Value>, Failure> {
        let (mut all, mut after) = (Vec::new(), None);
        loop {
            let page = self.found(operation, json!({ "after": after })).await?;
            all.extend(page.entries);
            after = page.next;
            if after.is_none() {
                return Ok(all);
            }
        }
    }

    async fn subscribe(&self, topic: &str, address: &str, filter: &str) -> Result<(), Failure> {
        let topic = in_graphql(topic);
        let filter = Some(filter).filter(|filter| !filter.is_empty());
        let settings = json!({ "name": name_for(&topic, address), "uri": address, "format": "JSON", "filter": filter });
        self.ask("Subscribe", json!({ "topic": topic, "settings": settings })).await.map(drop)
    }

    async fn repair(&self, subscription: &Subscription, address: &str, filter: &str) -> Result<(), Failure> {
        let name = name_for(&subscription.topic, address);
        let settings = json!({ "name": name, "uri": address, "format": "JSON", "filter": filter, "includeFields": [] });
        self.ask("RepairSubscription", json!({ "id": subscription.id, "settings": settings })).await.map(drop)
    }

    pub async fn unsubscribe(&self, subscription: &Subscription) -> Result<(), Failure> {
        self.ask("Unsubscribe", json!({ "id": subscription.id })).await.map(drop)
    }
}

/// `orders/create` is `ORDERS_CREATE`.
pub fn in_graphql(topic: &str) -> String {
    topic.replace(['/', '.'], "_").to_uppercase()
}

/// Shopify sends the topics of metaobjects only for the types that a filter names.
pub fn needs_types(topic: &str) -> bool {
    in_graphql(topic).starts_with("METAOBJECTS_")
}

/// A name is unique in its shop, so it ends in a digest of all that tells two subscriptions apart.
fn name_for(topic: &str, address: &str) -> String {
    let digest = Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("{topic} {address}").as_bytes()).as_fields().0;
    format!("{}-{digest:08x}", stem_of(topic, LONGEST_NAME - 9))
}

fn stem_of(topic: &str, length: usize) -> String {
    format!("reprise-{}", topic.to_lowercase()).chars().take(length).collect()
}
