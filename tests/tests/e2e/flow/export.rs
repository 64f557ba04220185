//! Writes `.flow` files.

use serde_json::{Value, json};

pub const TAG_PREORDERS: &str = include_str!("../../../flow/tag-trade-preorders.flow");
pub const CHARGE_WHEN_DUE: &str = include_str!("../../../flow/charge-when-due.flow");
/// It has an app's step.
pub const REWARD: &str = include_str!("../../../flow/reward-big-orders.flow");

#[derive(Clone)]
pub struct Export {
    root: Value,
    /// The step and the port that the next step is linked from.
    from: Option<(String, String)>,
}

impl Export {
    pub fn on_orders() -> Self {
        Self::on("admin::order_created", json!({}))
    }

    pub fn on(trigger: &str, settings: Value) -> Self {
        let root = json!({ "workflow_name": "Main", "steps": [], "links": [], "patched_fields": [] });
        Self { root, from: None }.step("start", "TRIGGER", trigger, settings)
    }

    pub fn called(mut self, name: &str) -> Self {
        self.root["workflow_name"] = name.into();
        self
    }

    pub fn then(self, id: &str, task: &str, settings: Value) -> Self {
        self.step(id, "ACTION", task, settings)
    }

    /// What follows is on its true side.
    pub fn when(self, id: &str, condition: impl Into<Value>) -> Self {
        self.step(id, "CONDITION", "flow::condition", json!({ "condition": condition.into() })).from(id, "true")
    }

    /// What follows is in its body.
    pub fn each(self, id: &str, list: &str) -> Self {
        self.step(id, "FOREACH", "flow::foreach", json!({ "listpath": list })).from(id, "loop_body")
    }

    pub fn wait(self, id: &str, hours: u32) -> Self {
        self.step(id, "WAIT", "flow::wait", json!({ "wait_duration": { "amount": hours, "unit": "hours" } }))
    }

    pub fn tag(self, id: &str, tag: &str) -> Self {
        self.then(id, "admin::add_order_tags", json!({ "order_id": "order.id", "tags": [tag] }))
    }

    pub fn post(self, id: &str, url: &str, body: &str) -> Self {
        let headers = [["Content-Type", "application/json"]];
        self.then(id, "flow::send_http", json!({ "method": "POST", "url": url, "headers": headers, "body": body }))
    }

    /// Gives the last step a name.
    pub fn named(mut self, name: &str) -> Self {
        self.root["steps"].as_array_mut().unwrap().last_mut().unwrap()["name"] = name.into();
        self
    }

    pub fn patched(mut self, owner: &str, handle: &str, field: &str, arguments: Value) -> Self {
        let patch = json!({ "patched_type": owner, "handle": handle, "field": field, "arguments": arguments });
        self.root["patched_fields"].as_array_mut().unwrap().push(patch);
        self
    }

    pub fn from(self, id: &str, port: &str) -> Self {
        Self { from: Some((id.to_owned(), port.to_owned())), ..self }
    }

    /// Nothing leads to the next step.
    pub fn apart(self) -> Self {
        Self { from: None, ..self }
    }

    pub fn to(mut self, id: &str) -> Self {
        let link = |(from, port)| json!({ "from_step_id": from, "from_port_id": port, "to_step_id": id, "to_port_id": "input" });
        self.root["links"].as_array_mut().unwrap().extend(self.from.take().map(link));
        self.from(id, "output")
    }

    fn step(mut self, id: &str, sort: &str, task: &str, settings: Value) -> Self {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let setting = |(name, value)| json!({ "config_field_id": name, "value": text(value) });
        let settings: Vec<_> = settings.as_object().unwrap().iter().map(setting).collect();
        let step = json!({ "step_id": id, "task_type": sort, "task_id": format!("shopify::{task}"), "config_field_values": settings });
        self.root["steps"].as_array_mut().unwrap().push(step);
        self.to(id)
    }
}

impl std::fmt::Display for Export {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", "0f".repeat(32), json!({ "__metadata": { "version": 0.1 }, "root": self.root }))
    }
}
