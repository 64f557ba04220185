//! Backtests, watching and going back.

use serde_json::json;

use crate::cli::crm::Crm;
use crate::cli::program::Program;

#[tokio::test]
async fn a_backtest_has_an_exit_code_and_a_version_can_be_listed_taken_back_or_only_watched() {
    let (program, crm) = (Program::with_engine().await, Crm::start(201).await);
    let run = async || program.run_when(&program.start("flow").await, "/run/status", "succeeded").await;
    program.publish("flow", &[crm.step("crm")]).await;
    program.ask("workflows go-back flow").await.expect(1, &["only one version"]);
    run().await;
    program.ask("workflows backtest flow.json").await.expect(0, &["The last event would not go differently."]);

    program.write_workflow("flow", &[crm.step("crm"), crm.step("refund")]);
    program.ask("workflows backtest flow.json").await.expect(1, &["1 more runs “refund”", "WHAT DIFFERS"]);
    let found = program.ask("workflows backtest flow.json --allow 1 --from 1.1.2020 --json").await.json(0);
    assert_eq!([&found["total"], &found["different"]], [&json!(1); 2]);
    let show = format!("workflows backtest flow.json --show {}", found["events"][0]["id"].as_str().unwrap());
    program.ask(&show).await.expect(0, &["= crm", "≠ refund", "The draft: Would be sent"]);
    program.ask("workflows backtest flow.json --last 0").await.expect(2, &["from 1 to 10,000"]);

    program.ask("workflows publish flow.json --watch").await.expect(0, &["as version 2", "only watching"]);
    run().await;
    program
        .ask("workflows did flow --csv writes.csv")
        .await
        .expect(0, &["would have made 2 changes", "1 would have sent"]);
    assert_eq!(std::fs::read_to_string(program.path("writes.csv")).unwrap().matches("would_have_sent").count(), 2);
    program.ask("workflows go-back flow").await.expect(0, &["version 1 of flow again, as version 3"]);
    program.ask("workflows on flow").await.expect(0, &["is on"]);
    run().await;
    program.ask("workflows watch flow").await.expect(0, &["is watching"]);
    run().await;
    assert_eq!((crm.orders("crm").len(), crm.orders("refund").len()), (2, 0));
}
