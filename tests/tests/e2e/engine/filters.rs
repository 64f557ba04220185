//! Lists and the chart, which are answered from indexes and tallies, agree with a look at every run.

use chrono::TimeDelta;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use reprise_model::*;
use reprise_tests::{SHOP, until};
use serde_json::json;

use crate::engine::scene::*;

/// Two of the ids differ only in case, and `_` is a wildcard to SQL.
const WORKFLOWS: [(&str, u16); 4] = [("a_b", 200), ("A_b", 422), ("a-b", 503), ("waits", 0)];

async fn history(random: &mut StdRng) -> Scene {
    let scene = Scene::start().await;
    scene.connect_shop().await;
    for (id, status) in WORKFLOWS {
        let post =
            failing(scene.post(&format!("s{status}"), [status]), json!({ "extra_tries": 1, "first_wait_seconds": 0 }));
        let step = if status == 0 { wait("nap", 300 * 86_400) } else { post };
        let manual = json!({ "trigger": { "kind": "manual" } });
        scene.publish_as(id, json!([step]), if status == 422 { manual } else { json!({}) }).await;
    }
    for number in 0..30 {
        let (id, status) = *WORKFLOWS.choose(random).unwrap();
        let order = json!({ "id": number, "sku": if number % 2 == 0 { "red" } else { "rest" } });
        let run = scene.client.start_run(id, &reprise_tests::Rig::event(order)).await.unwrap().id;
        match status {
            0 => scene.until_status(run, RunStatus::Waiting).await,
            _ => drop(scene.finished(run).await),
        }
        scene.skip(*[0, 0, 1, 40, 2_000, 50_000].choose(random).unwrap());
    }
    scene
}

fn some_filter(runs: &[Run], random: &mut StdRng) -> RunFilter {
    let time = |random: &mut StdRng| {
        runs.choose(random).unwrap().created_at
            + TimeDelta::microseconds(*[0, 1, -700_000, 90_000_000].choose(random).unwrap())
    };
    let (statuses, sometimes) =
        ([RunStatus::Succeeded, RunStatus::Failed, RunStatus::Waiting], |random: &mut StdRng| {
            random.random_ratio(1, 4)
        });
    RunFilter {
        workflow: sometimes(random).then(|| WORKFLOWS.choose(random).unwrap().0.to_owned()),
        status: sometimes(random).then(|| *statuses.choose(random).unwrap()),
        class: random.random_ratio(1, 8).then_some(Class::Permanent),
        needed_retries: random.random_ratio(1, 8).then_some(true),
        shop: sometimes(random).then(|| SHOP.to_owned()),
        since: random.random_bool(0.5).then(|| time(random)),
        until: random.random_bool(0.5).then(|| time(random)),
        q: sometimes(random).then(|| "re".to_owned()),
        ..RunFilter::default()
    }
}

fn matches(filter: &RunFilter, run: &Run) -> bool {
    filter.workflow.as_ref().is_none_or(|id| *id == run.workflow)
        && filter.status.is_none_or(|status| status == run.status)
        && filter.class.is_none_or(|class| run.failure.as_ref().and_then(|failure| failure.class) == Some(class))
        && (filter.needed_retries.is_none() || run.workflow == "a-b")
        && (filter.shop.is_none() || filter.shop == run.shop)
        && filter.since.is_none_or(|since| run.created_at >= since)
        && filter.until.is_none_or(|until| run.created_at < until)
}

async fn assert_agree(scene: &Scene, random: &mut StdRng) {
    let all = scene.runs().await;
    for _ in 0..60 {
        let filter = some_filter(&all, random);
        let expected: Vec<_> = all.iter().rev().filter(|run| matches(&filter, run)).cloned().collect();
        let (mut listed, mut paging) = (Vec::new(), Paging::first(7));
        while listed.is_empty() || paging.cursor.is_some() {
            let page = scene.client.runs(&filter, &paging).await.unwrap();
            listed.push(page.items);
            paging.cursor = page.next;
        }
        assert_eq!(listed.concat(), expected, "{filter:?}");

        let chart = scene.client.chart(&filter).await.unwrap();
        assert_eq!(chart.total as usize, expected.len(), "{filter:?}");
        for bar in chart.bars {
            let within = bar.start..bar.start + TimeDelta::seconds(chart.bar_seconds.into());
            let count = |status| {
                expected.iter().filter(|run| run.status == status && within.contains(&run.created_at)).count() as u32
            };
            let counted = [RunStatus::Succeeded, RunStatus::Failed, RunStatus::Waiting].map(count);
            assert_eq!([bar.succeeded, bar.failed, bar.other], counted, "{filter:?}");
        }
    }
}

#[tokio::test]
async fn any_filter_lists_and_charts_exactly_its_runs_also_after_old_ones_have_gone() {
    let mut random = StdRng::seed_from_u64(8);
    let scene = history(&mut random).await;
    assert_agree(&scene, &mut random).await;

    scene.skip(2 * 86_400);
    scene.client.save_retention(Retention { days: 1 }).await.unwrap();
    let is_kept = |run: &Run| run.status != RunStatus::Succeeded;
    until("old runs to go", async || scene.runs().await.iter().all(is_kept).then_some(())).await;
    assert_agree(&scene, &mut random).await;
}

#[tokio::test]
async fn an_unfinished_word_finds_all_that_begin_so_however_many_they_are() {
    let scene = Scene::start().await;
    scene.publish(json!([])).await;
    let filter = RunFilter { q: Some("LAMP-oa".to_owned()), ..RunFilter::default() };
    for number in 1..=20 {
        scene.finished(scene.begin(json!({ "sku": format!("lamp-oak{number}") })).await).await;
        assert_eq!(scene.client.chart(&filter).await.unwrap().total, number);
    }
}
