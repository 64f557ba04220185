//! An engine, a destination, and the steps and gestures that most tests need.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use reprise_model::*;
use reprise_tests::{Destination, Finished, Reply, Rig, until};
use serde_json::{Value, json};
use uuid::Uuid;

pub const ORDER: u64 = 845_217_390_664_102_411;

pub fn order() -> Value {
    json!({ "id": ORDER, "name": "#1042", "lines": ["a", "b", "c"] })
}

/// The object with more fields, or other values for its own.
pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

pub fn log(id: &str, message: &str) -> Value {
    json!({ "id": id, "kind": "log", "message": message })
}

pub fn wait(id: &str, seconds: u32) -> Value {
    json!({ "id": id, "kind": "wait", "seconds": seconds })
}

pub fn each_line(steps: Value) -> Value {
    json!({ "id": "each", "kind": "repeat_for_each", "items": "{{ event.lines }}", "steps": steps })
}

pub fn failing(step: Value, if_it_fails: Value) -> Value {
    with(step, json!({ "if_it_fails": if_it_fails }))
}

/// The step, once for each order. `more` are further fields of its `once`.
pub fn once(step: Value, more: Value) -> Value {
    let once = json!({ "action": "create", "key": "{{ event.id }}", "evidence": "{{ output.body.id }}" });
    with(step, json!({ "once": with(once, more) }))
}

/// For `once`: asks the destination for the order's records.
pub fn lookup<R: Into<Reply>>(scene: &Scene, replies: impl IntoIterator<Item = R>) -> Value {
    let url = scene.crm.script("/find", replies) + "?order={{ event.id }}";
    json!({ "lookup": { "step": { "kind": "http_request", "url": url }, "found": "{{ output.body.first.id }}" } })
}

pub fn by_hand() -> Value {
    json!({ "trigger": { "kind": "manual" } })
}

/// Lets runs about one order go side by side.
pub fn at_once() -> Value {
    json!({ "one_at_a_time": false })
}

pub struct Scene {
    rig: Rig,
    pub crm: Destination,
}

impl Deref for Scene {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl DerefMut for Scene {
    fn deref_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

impl Scene {
    pub async fn start() -> Self {
        Self::on(Rig::start().await).await
    }

    pub async fn on(rig: Rig) -> Self {
        Self { rig, crm: Destination::start().await }
    }

    /// A step that posts the order to a path named after it, which gives these replies.
    pub fn post<R: Into<Reply>>(&self, id: &str, replies: impl IntoIterator<Item = R>) -> Value {
        json!({
            "id": id, "kind": "http_request", "method": "POST", "url": self.crm.script(&format!("/{id}"), replies),
            "json": { "to": id, "order": "{{ event.id }}", "line": "{{ item | default: '' }}" },
        })
    }

    /// Like `post`, with one try only.
    pub fn post_once_off<R: Into<Reply>>(&self, id: &str, replies: impl IntoIterator<Item = R>) -> Value {
        failing(self.post(id, replies), json!({ "retry": false }))
    }

    /// Each write that was applied, in order: "crm", or "crm b" for the line b.
    pub fn applied(&self) -> Vec<String> {
        let name = |record: &Value| ["to", "line"].map(|field| record[field].as_str().unwrap_or_default()).join(" ");
        self.crm.records().iter().map(|record| name(record).trim().to_owned()).collect()
    }

    pub async fn run_order(&self) -> Finished {
        self.finished(self.begin(order()).await).await
    }

    pub async fn resume(&self, run: &Finished, resume: Value) -> Result<Finished, Problem> {
        let resumed = self.client.resume(run.run.id, &serde_json::from_value(resume).unwrap(), None).await?;
        Ok(self.finished(resumed.id).await)
    }

    pub async fn again(&self, run: &Finished) -> Finished {
        self.finished(self.client.run_again(run.run.id, OnVersion::default(), None).await.unwrap().id).await
    }

    /// Resumes, with a value for the one thing that the plan asks.
    pub async fn supply(&self, run: &Finished, value: &str) -> Result<Finished, Problem> {
        let [Ask { place, name, .. }] = self.plan(run).await.asks.try_into().unwrap();
        let supply = Supply { values: vec![Supplied { place, name, value: value.to_owned() }], resume: None };
        Ok(self.finished(self.client.resume_with(run.run.id, &supply, None).await?.id).await)
    }

    pub async fn plan(&self, run: &Finished) -> ResumePlan {
        self.client.resume_plan(run.run.id, OnVersion::default()).await.unwrap()
    }

    pub async fn run_of(&self, workflow: &str, event: Value) -> Finished {
        self.finished(self.client.start_run(workflow, &Rig::event(event)).await.unwrap().id).await
    }

    pub async fn reviews(&self) -> Vec<Review> {
        self.client.reviews(&ReviewFilter::default(), &Paging::default()).await.unwrap().items
    }

    /// Answers the only open review.
    pub async fn review(&self, answer: Value) -> Reviewed {
        let [review] = self.reviews().await.try_into().unwrap();
        self.client.answer_review(review.id, &serde_json::from_value(answer).unwrap()).await.unwrap()
    }

    pub async fn operations(&self) -> Vec<Operation> {
        self.client.operations(&OperationFilter::default(), &Paging::default()).await.unwrap().items
    }

    pub async fn until_status(&self, run: Uuid, status: RunStatus) {
        until("a run's status", async || (self.client.run(run).await.unwrap().status == status).then_some(())).await;
    }

    pub async fn until_step(&self, run: Uuid, wanted: impl Fn(&StepRow) -> bool) {
        until("a step", async || self.client.steps(run).await.unwrap().into_iter().find(|step| wanted(&step.row)))
            .await;
    }

    pub async fn until_hits(&self, path: &str, hits: usize) {
        until("requests", async || (self.crm.hits(path) >= hits).then_some(())).await;
    }

    pub async fn start_job(&self, job: Value) -> Job {
        self.client.start_job(&serde_json::from_value(job).unwrap(), None).await.unwrap()
    }

    pub async fn finished_job(&self, job: &Job) -> JobCounts {
        let ended =
            async || Some(self.client.job(job.id).await.unwrap()).filter(|job| job.status == JobStatus::Finished);
        until("the job to end", ended).await.counts
    }

    pub fn skip(&self, seconds: u64) {
        self.clock.skip(Duration::from_secs(seconds));
    }
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, Problem>, status: u16, cause: &str) {
    let problem = result.unwrap_err();
    assert!(problem.status == status && problem.detail.contains(cause), "{problem:?}");
}

#[track_caller]
pub fn assert_says(text: &Option<String>, part: &str) {
    assert!(text.as_ref().is_some_and(|text| text.contains(part)), "no “{part}” in {text:?}");
}

#[track_caller]
pub fn assert_in_no_file(folder: &std::path::Path, text: &str) {
    for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        assert!(!String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains(text), "{file:?}");
    }
}
