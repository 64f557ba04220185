//! Lists and tables in the smallest window, with long names and every mark that a row can have.

use reprise_client::Client;
use reprise_model::{Resume, Role};
use reprise_tests::{Reply, Rig, until};
use serde_json::json;

use crate::window::rig::driver::Window;
use crate::window::rig::shop::{Shop, WEBHOOK_SECRET, order, order_ids};

pub const LONG_NAME: &str = "WAREHOUSE_MANAGEMENT_NORTHWOOD_HOMEWARE_WHOLESALE_WEEKEND_WORKER";

/// Text that is cut to a stump, and whatever sticks out of its cell.
const FIND_UNREADABLE: &str = r#"
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility?.() ?? it.offsetParent);
  const stumps = shown(".clip").filter((it) => it.scrollWidth > it.clientWidth && it.clientWidth < 70);
  const spilling = shown(".list-row > *, td, th, .line, .byline, .sidebar, .dialog header")
    .filter((it) => it.scrollWidth > it.clientWidth + 1 && !it.matches(".clip"));
  const wrapped = shown(".place").filter((it) => it.scrollHeight > it.clientHeight);
  return [...stumps, ...spilling, ...wrapped].map((it) => it.textContent);
"#;

impl Window {
    pub async fn is_readable_when_small(&self, name: &str) {
        self.inspect(name).await;
        self.browser.set_window_size(900, 600).await.unwrap();
        let is_small = async || self.browser.execute("return innerWidth <= 900", Vec::new()).await.unwrap() == true;
        until("the window to shrink", async || is_small().await.then_some(())).await;
        assert_eq!(self.browser.execute(FIND_UNREADABLE, Vec::new()).await.unwrap(), json!([]), "{name}");
    }
}

#[tokio::test]
async fn lists_are_readable_in_the_smallest_window() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    let second = json!({ "kind": "shopify", "shop": "lantern-outlet.myshopify.com", "client_secret": WEBHOOK_SECRET });
    engine.save_connection("outlet", &serde_json::from_value(second).unwrap()).await.unwrap();
    let mut workflow = shop.workflow();
    workflow["steps"][1]["once"] = json!({ "action": "create-order", "key": "{{ event.id }}" });
    engine.publish("orders", workflow.to_string()).await.unwrap();
    for (id, name) in
        [("mail", "Email the warehouse about every order"), ("tag", "Tag the orders of regular customers")]
    {
        let file = json!({ "format": 1, "name": name, "trigger": workflow["trigger"], "steps": [] });
        engine.publish(id, file.to_string()).await.unwrap();
    }
    let token = engine.issue_token(LONG_NAME, Role::Admin).await.unwrap().secret;
    let holder = Client::remote(&format!("http://{}", shop.address), token).unwrap();

    shop.crm_answers([503.into(), 422.into(), 422.into(), Reply::lost_answer()]);
    let ids = order_ids(2);
    shop.deliver(&order(ids[0])).await;
    let failed = serde_json::from_value(json!({ "status": "failed" })).unwrap();
    let first = until("a failure", async || engine.runs(&failed, &Default::default()).await.unwrap().items.pop()).await;
    let resumed = holder.resume(first.id, &Resume::default(), None).await.unwrap();
    engine.finished_run(resumed.id).await.unwrap();
    shop.deliver(&order(ids[1])).await;
    Rig::delivery(shop.address, "another-secret", "refused", order(ids[1])).send().await.unwrap();

    window.sees("3 failed").await;
    window.is_readable_when_small("small-runs").await;
    window.tick("Choose Order #1001").await;
    window.tick("Choose Order #1002").await;
    window.is_readable_when_small("small-runs-chosen").await;
    window.open_row(&["Order #1001", "Failed after 2 tries"]).await;
    window.press("Resumed").await;
    window.sees(&format!("by {LONG_NAME}")).await;
    window.is_readable_when_small("small-run").await;
    window.press("More").await;
    window.press("Compare with another run").await;
    window.sees("Differs").await;
    window.is_readable_when_small("small-compare").await;
    for (screen, words) in [
        ("Events received", "Refused"),
        ("Done only once", "Uncertain"),
        ("Needs attention", "2 causes"),
        ("Reviews", "Order #1002"),
        ("Team", LONG_NAME),
    ] {
        window.press(screen).await;
        window.sees(words).await;
        window.is_readable_when_small(&format!("small-{}", screen.to_lowercase().replace(' ', "-"))).await;
    }
    window.press(&format!("Revoke {LONG_NAME}")).await;
    window.is_readable_when_small("small-revoke").await;
    window.press("Close").await;
    window.press("Audit trail").await;
    window.sees("Resumed").await;
    window.is_readable_when_small("small-audit").await;
}
