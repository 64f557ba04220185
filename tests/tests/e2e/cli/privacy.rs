//! Exporting and erasing a customer from the command line.

use reprise_model::RunStatus;
use reprise_tests::{CLIENT_SECRET, Rig, until};
use serde_json::json;

use crate::cli::served::Served;
use crate::engine::customers::ANN;

#[tokio::test]
async fn a_customer_is_exported_and_erased_only_with_a_yes() {
    let served = Served::start(None).await;
    served.set_up(json!([]), json!({})).await;
    let address = served.url.trim_start_matches("http://").parse().unwrap();
    Rig::delivery(address, CLIENT_SECRET, "ann", ANN.order()).send().await.unwrap();
    served.all_are(1, RunStatus::Succeeded).await;

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ann.json");
    served.ask(&format!("privacy export {} --to {}", ANN.id, file.display())).await.expect(0, &["privacy close"]);
    assert!(std::fs::read_to_string(file).unwrap().contains(ANN.address));
    served.ask("privacy list").await.expect(0, &[&format!("Data request of {}", ANN.email)]);

    let erase = format!("privacy erase {}", ANN.email);
    served.ask(&erase).await.expect(1, &["knows of 1 order", "Nothing was erased"]);
    assert!(!served.runs().await[0].redacted);
    served.ask(&format!("{erase} --yes")).await.expect(0, &["has begun"]);
    until("the erasure", async || served.runs().await[0].redacted.then_some(())).await;
}
