//! Retry jobs and manual executions.

use reprise_model::{JobCounts, JobStatus, RetryFailed, RetryJob, RunStatus};
use reprise_tests::Reply;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::engine::scene::*;

fn over_orders(count: u64, batch_size: u32) -> Value {
    let events: Vec<_> = (0..count).map(|number| json!({ "id": ORDER + number })).collect();
    json!({ "kind": "manual_execution", "workflow": "main", "events": events, "batch_size": batch_size })
}

#[track_caller]
fn assert_each_order_once(scene: &Scene, count: u64) {
    let mut orders: Vec<_> = scene.crm.records().iter().map(|record| record["order"].as_u64().unwrap()).collect();
    orders.sort_unstable();
    assert_eq!(orders, (ORDER..ORDER + count).collect::<Vec<_>>());
}

#[tokio::test]
async fn two_retry_jobs_at_once_clear_an_outage_once_and_leave_the_uncertain_alone() {
    for mode in ["resume", "again"] {
        let scene = Scene::start().await;
        scene.publish(json!([scene.post_once_off("crm", [Reply::lost_answer(), 503.into()])])).await;
        scene.finished_job(&scene.start_job(over_orders(20, 20)).await).await;
        scene.crm.script("/crm", [200]);

        let retry = json!({ "mode": mode, "filter": { "status": "failed" }, "batch_size": 6 });
        let plan = scene.client.retry_plan(&serde_json::from_value::<RetryJob>(retry.clone()).unwrap()).await.unwrap();
        assert_eq!((plan.total, plan.safe, plan.needs_review, plan.failed_steps[0].count), (20, 19, 1, 20));
        let retry = with(retry, json!({ "kind": "retry" }));
        let (one, other) = tokio::join!(scene.start_job(retry.clone()), scene.start_job(retry));
        assert_eq!(scene.finished_job(&one).await.succeeded + scene.finished_job(&other).await.succeeded, 19);
        assert_each_order_once(&scene, 20);
    }
}

#[tokio::test]
async fn retry_failed_batches_takes_just_the_failed_items() {
    let scene = Scene::start().await;
    scene.publish(json!([scene.post_once_off("crm", [200, 503, 200, 503, 503, 200])])).await;
    let job = scene.start_job(over_orders(7, 2)).await;
    assert_eq!(scene.finished_job(&job).await, JobCounts { total: 7, succeeded: 4, failed: 3, skipped: 0 });

    let retry = scene.client.retry_failed(job.id, RetryFailed { batch_size: Some(1) }, None).await.unwrap();
    assert_eq!((job.batches, retry.batches, scene.finished_job(&retry).await.succeeded), (4, 3, 3));
    assert_refused(scene.client.retry_failed(retry.id, RetryFailed::default(), None).await, 409, "No item");
    assert_each_order_once(&scene, 7);
}

#[tokio::test]
async fn a_paused_job_starts_no_batch_and_goes_on_after_a_restart() {
    let (mut scene, released) = (Scene::start().await, CancellationToken::new());
    scene.publish(json!([scene.post("crm", [Reply::from(200).held_until(&released)])])).await;
    let job = scene.start_job(over_orders(5, 2)).await;
    scene.until_hits("/crm", 2).await;
    scene.client.pause_job(job.id).await.unwrap();
    released.cancel();
    scene.stop().await;
    scene.start_again().await;
    assert_eq!((scene.client.job(job.id).await.unwrap().status, scene.runs().await.len()), (JobStatus::Paused, 2));

    scene.client.continue_job(job.id).await.unwrap();
    assert_eq!(scene.finished_job(&job).await.succeeded, 5);
    assert_each_order_once(&scene, 5);
}

#[tokio::test]
async fn a_job_shows_which_of_its_failed_items_were_put_right_later() {
    let scene = Scene::start().await;
    scene.publish(json!([scene.post_once_off("crm", [503, 503, 503, 200, 503, 200])])).await;
    let job = scene.start_job(over_orders(3, 1)).await;
    scene.finished_job(&job).await;
    let retry = async || {
        let retry = scene.client.retry_failed(job.id, RetryFailed::default(), None).await.unwrap();
        scene.finished_job(&retry).await;
        scene.client.job(job.id).await.unwrap()
    };
    let after = retry().await;
    let plan = scene.client.retry_failed_plan(job.id).await.unwrap();
    assert_eq!((after.counts.failed, after.put_right, plan.safe, plan.already_done), (3, 2, 1, 2));

    assert_eq!(retry().await.put_right, 3);
    for item in scene.client.job_items(job.id, &Default::default(), &Default::default()).await.unwrap().items {
        let later = scene.client.run(item.put_right_by.unwrap()).await.unwrap();
        assert_eq!((later.status, later.subject), (RunStatus::Succeeded, item.subject));
    }
    assert_each_order_once(&scene, 3);
}
