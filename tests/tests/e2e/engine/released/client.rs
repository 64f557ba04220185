//! A program that was written against the typed client still compiles. This file is that program: its lines stay as
//! they are, and it need not run.

use std::path::Path;

use bytes::Bytes;
use reprise_client::{Client, Result};
use reprise_model::*;
use uuid::Uuid;

macro_rules! calls {
    ($($method:ident($($name:ident: $given:ty),*) -> $answer:ty;)*) => {$(
        const _: () = {
            async fn _call(client: &Client, $($name: $given),*) -> Result<$answer> {
                client.$method($($name),*).await
            }
        };
    )*};
}

calls! {
    actions() -> Page<ReadyAction>;
    add_note(run: Uuid, note: &NewNote) -> Note;
    alert_settings() -> AlertSettings;
    alerts(paging: &Paging) -> Page<Alert>;
    answer_review(id: Uuid, answer: &AnswerReview) -> Reviewed;
    attention() -> Attention;
    audit_trail(paging: &Paging) -> Page<AuditEntry>;
    cancel_event_retry(id: Uuid) -> Run;
    cancel_job(id: Uuid) -> Job;
    cancel_run(id: Uuid) -> Run;
    changes(after: Option<u32>) -> Revision;
    chart(filter: &RunFilter) -> Chart;
    check(id: &str, file: String) -> Checkup;
    check_feed(shop: &str) -> ShopFeed;
    choices() -> Choices;
    close_privacy_request(request: Uuid) -> PrivacyRequest;
    compare(files: &FilePair) -> Page<Difference>;
    compare_runs(left: Uuid, right: Uuid) -> Comparison;
    confirm_restore(confirm: &ConfirmRestore) -> ();
    connection_uses(name: &str) -> ConnectionUses;
    connections() -> Page<Connection>;
    continue_job(id: Uuid) -> Job;
    correct_review(id: Uuid, answer: &AnswerReview) -> Reviewed;
    delete_connection(name: &str) -> ();
    deliveries(filter: &DeliveryFilter, paging: &Paging) -> Page<Delivery>;
    discard_draft(id: &str, seen: SeenDraft) -> ();
    dismiss(dismiss: &Dismiss) -> Dismissed;
    editing(id: &str) -> Editing;
    erase_customer(which: &WhichCustomer) -> PrivacyRequest;
    examples(id: &str, trigger: String) -> Page<Example>;
    export(export: &Export, file: &Path) -> ();
    export_file(file: String) -> Bytes;
    export_workflow(id: &str) -> Bytes;
    feeds() -> Page<ShopFeed>;
    finished_run(id: Uuid) -> Run;
    forecast(id: Uuid, version: OnVersion) -> Forecast;
    identity() -> Identity;
    issue_token(name: &str, role: Role) -> IssuedToken;
    job(id: Uuid) -> Job;
    job_items(id: Uuid, filter: &JobItemFilter, paging: &Paging) -> Page<JobItem>;
    jobs(paging: &Paging) -> Page<Job>;
    known_customer(which: &WhichCustomer) -> KnownCustomer;
    look_at_items(file: &Path, upload: &ItemsUpload) -> ItemsLook;
    look_at_search(search: &ItemsSearch) -> ItemsLook;
    missing_orders(search: &OrderSearch) -> Page<MissingOrder>;
    new_workflow(new: &NewWorkflow, key: Option<&str>) -> SavedDraft;
    operations(filter: &OperationFilter, paging: &Paging) -> Page<Operation>;
    outline(id: &str) -> Outline;
    pause_job(id: Uuid) -> Job;
    preview(workflow: &str, start: &StartRun) -> RunWithSteps;
    preview_file(id: &str, preview: &PreviewFile) -> FilePreview;
    privacy_requests(filter: &PrivacyFilter, paging: &Paging) -> Page<PrivacyRequest>;
    publish(id: &str, file: String) -> Published;
    publish_draft(id: &str, publish: &PublishDraft) -> PublishedDraft;
    publish_file(id: &str, file: &Path) -> Published;
    request_customer_data(which: &WhichCustomer) -> PrivacyRequest;
    resume(id: Uuid, resume: &Resume, key: Option<&str>) -> Run;
    resume_plan(id: Uuid, version: OnVersion) -> ResumePlan;
    resume_with(id: Uuid, supply: &Supply, key: Option<&str>) -> Run;
    retention() -> Retention;
    retry_failed(id: Uuid, retry: RetryFailed, key: Option<&str>) -> Job;
    retry_failed_plan(id: Uuid) -> RetryPlan;
    retry_plan(job: &RetryJob) -> RetryPlan;
    reviews(filter: &ReviewFilter, paging: &Paging) -> Page<Review>;
    revoke_token(name: &str) -> ();
    run(id: Uuid) -> Run;
    run_again(id: Uuid, version: OnVersion, key: Option<&str>) -> Run;
    run_edited(id: Uuid, edited: &EditedEvent, key: Option<&str>) -> Run;
    run_event(id: Uuid) -> Bytes;
    run_ids(filter: &RunFilter) -> RunIds;
    run_outputs(id: Uuid) -> Page<Fact>;
    run_overview(id: Uuid) -> RunOverview;
    run_path(id: Uuid) -> RunPath;
    runs(filter: &RunFilter, paging: &Paging) -> Page<Run>;
    save_alert_settings(settings: &AlertSettings) -> AlertSettings;
    save_connection(name: &str, settings: &ConnectionSettings) -> Connection;
    save_customer_data(request: Uuid, file: &Path) -> ();
    save_draft(id: &str, save: &SaveDraft) -> SavedDraft;
    save_retention(retention: Retention) -> Retention;
    set_workflow_state(id: &str, state: WorkflowState) -> WorkflowCard;
    shop_schema(connection: Option<&str>) -> Bytes;
    start_event_retry(id: Uuid) -> Run;
    start_job(job: &NewJob, key: Option<&str>) -> Job;
    start_job_from_file(file: &Path, upload: &ItemsUpload, key: Option<&str>) -> Job;
    start_job_from_search(search: &ItemsSearch, key: Option<&str>) -> Job;
    start_run(workflow: &str, start: &StartRun) -> Run;
    step_detail(run: Uuid, position: u32) -> StepDetail;
    step_health(id: &str) -> Page<StepHealth>;
    step_rows(run: Uuid, from: u32, limit: u32) -> Page<StepRow>;
    steps(run: Uuid) -> Vec<Step>;
    support_summary(run: Uuid) -> SupportSummary;
    switch_alert(workflow: &str, on: bool) -> Outline;
    test_alert(settings: &AlertSettings) -> AlertTest;
    test_connection(name: &str, settings: &ConnectionSettings) -> ConnectionTest;
    test_lookup(test: &TestLookup) -> LookupTest;
    tokens() -> Page<Token>;
    version_in_words(id: &str, version: u32) -> Page<Section>;
    workflow(id: &str, version: Option<u32>) -> Published;
    workflow_cards() -> Page<WorkflowCard>;
    workflow_versions(id: &str) -> Page<VersionEntry>;
    workflows() -> Page<WorkflowSummary>;
}
