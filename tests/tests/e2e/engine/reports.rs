//! The chart, comparisons, exports and "Copy for support".

use reprise_model::{Run, RunFilter};
use reprise_tests::Reply;
use serde_json::{Value, json};

use crate::engine::scene::*;

#[tokio::test]
async fn the_chart_counts_what_the_filter_matches_and_a_bar_narrows_it() {
    let scene = Scene::start().await;
    assert_eq!(scene.client.chart(&RunFilter::default()).await.unwrap().total, 0);
    scene.run(json!([scene.post("crm", [200, 422])]), order()).await;
    scene.skip(3 * 86_400);
    scene.run_order().await;
    scene.run_order().await;

    let chart = scene.client.chart(&RunFilter::default()).await.unwrap();
    assert_eq!((chart.total, chart.bar_seconds, chart.bars[0].succeeded), (3, 3_600, 1));
    assert_eq!((chart.bars.iter().map(|bar| bar.failed).sum::<u32>(), chart.bars.len() >= 73), (2, true));
    let first_bar =
        RunFilter { since: Some(chart.bars[0].start), until: Some(chart.bars[1].start), ..Default::default() };
    let narrowed = scene.client.chart(&first_bar).await.unwrap();
    assert_eq!((narrowed.total, narrowed.bar_seconds, narrowed.bars.len()), (1, 60, 60));
}

#[tokio::test]
async fn two_runs_compare_by_event_version_steps_and_tries() {
    let scene = Scene::start().await;
    let crm = |tries: u32| failing(scene.post("crm", [503, 503, 200]), json!({ "extra_tries": tries }));
    let left = scene.run(json!([log("same", "Hi"), crm(1)]), order()).await.run.id;
    let event = with(order(), json!({ "id": ORDER + 1, "lines": ["a", "b"] }));
    let right = scene.run(json!([log("same", "Hi"), crm(2), log("new", "Hi")]), event).await.run.id;

    let comparison = scene.client.compare_runs(left, right).await.unwrap();
    let wanted = json!([{ "path": "id", "left": ORDER.to_string(), "right": (ORDER + 1).to_string() },
                        { "path": "lines[2]", "left": "\"c\"", "right": null }]);
    assert_eq!(json!(comparison.event), wanted);
    assert!(format!("{:?}", comparison.version).contains("Extra tries: 1 → 2"));
    let tries = |row: &Option<reprise_model::StepRow>| row.as_ref().map(|row| row.tries.len());
    let steps: Vec<_> =
        comparison.steps.iter().map(|pair| (pair.differs, tries(&pair.left), tries(&pair.right))).collect();
    assert_eq!(steps, [(false, Some(0), Some(0)), (true, Some(2), Some(3)), (true, None, Some(0))]);
}

async fn export(scene: &Scene, export: Value) -> String {
    let folder = tempfile::tempdir().unwrap();
    scene.client.export(&serde_json::from_value(export).unwrap(), &folder.path().join("runs")).await.unwrap();
    std::fs::read_to_string(folder.path().join("runs")).unwrap()
}

#[tokio::test]
async fn an_export_has_every_run_across_pages() {
    let scene = Scene::start().await;
    scene.publish(json!([])).await;
    let job =
        json!({ "kind": "manual_execution", "workflow": "main", "events": vec![order(); 520], "batch_size": 520 });
    scene.finished_job(&scene.start_job(job).await).await;
    let lines = export(&scene, json!({ "format": "jsonl" })).await;
    let exported: Vec<Run> = lines.lines().rev().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(exported.len() == 520 && exported == scene.runs().await);
    assert_eq!(export(&scene, json!({ "format": "csv", "filter": { "status": "failed" } })).await.lines().count(), 1);
}

#[tokio::test]
async fn no_cell_of_a_csv_export_is_a_formula_or_a_number_that_a_spreadsheet_would_round() {
    let scene = Scene::start().await;
    scene.publish(json!([{ "id": "stop", "kind": "fail_run", "message": "{{ event.note }}" }])).await;
    for (note, cell) in [
        ("=1+1", r#""'=1+1""#),
        ("@SUM(A1)", r#""'@SUM(A1)""#),
        ("-2+3", r#""'-2+3""#),
        ("845217390664102411", r#""'845217390664102411""#),
        (r#"a";=1+1;"b"#, r#""a"";=1+1;""b""#),
    ] {
        let run = scene.finished(scene.begin(json!({ "note": note })).await).await.run.id;
        let table = export(&scene, json!({ "format": "csv", "runs": [run] })).await;
        assert!(table.ends_with(&format!("\"permanent\",{cell},\"\"\r\n")) && table.lines().count() == 2, "{table}");
    }
}

#[tokio::test]
async fn the_summary_for_support_has_each_try_and_nothing_private() {
    let scene = Scene::start().await;
    let refusal = Reply::from(422).body(json!({ "error": "Unknown customer zoe.k+1@example.com" }));
    let run =
        scene.run(json!([log("note", "12 Example Street"), scene.post("crm", [503.into(), refusal])]), order()).await;
    let text = scene.client.support_summary(run.run.id).await.unwrap().text;
    for part in
        ["Order #1042", "Not executed: 503", "Permanent: 422", "customer …@example.com", &run.run.id.to_string()]
    {
        assert!(text.contains(part), "no “{part}” in {text}");
    }
    assert!(!text.contains("zoe") && !text.contains("Street"), "{text}");
}

#[tokio::test]
async fn long_values_are_compared_where_they_differ() {
    let scene = Scene::start().await;
    let with_note =
        async |ending: &str| scene.run(json!([]), json!({ "note": "é ".repeat(300) + ending })).await.run.id;
    let comparison = scene.client.compare_runs(with_note("front door").await, with_note("back door").await).await;
    let [pair] = comparison.unwrap().event.try_into().unwrap();
    assert_says(&pair.left, "é front door");
    assert_says(&pair.right, "é back door");
}
