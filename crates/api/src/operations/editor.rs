//! What the editor offers and asks.

use super::*;

/// Every workflow, also those that are only a draft, with how its runs have gone.
#[operation(GET "/editor/workflows", role = Viewer, reads(Workflows, Drafts, Runs, Connections))]
async fn workflow_cards(engine: &Engine) -> Result<Page<WorkflowCard>> {
    engine.workflows().workflow_cards().await.map(Page::whole)
}

/// The topics, time zones and templates.
#[operation(GET "/editor/choices", role = Viewer, reads())]
async fn choices(engine: &Engine) -> Result<Choices> {
    Ok(engine.editor().choices())
}

/// The ready-made actions, each with the fields of its form.
#[operation(GET "/actions", role = Viewer, reads())]
async fn actions(engine: &Engine) -> Result<Page<ReadyAction>> {
    Ok(Page::whole(engine.editor().actions()))
}

/// The differences between two workflow files, in words.
#[operation(POST "/editor/compare", role = Viewer, reads())]
async fn compare(engine: &Engine, #[body] files: FilePair) -> Result<Page<Difference>> {
    engine.editor().compare(&files).map(Page::whole)
}

/// Past and sample events for the trigger in the body, which is a workflow file's.
#[operation(POST "/workflows/{id}/examples", role = Editor)]
async fn examples(
    engine: &Engine,
    id: String,
    #[raw(String)] trigger: Given<serde_json::Value>,
) -> Result<Page<Example>> {
    engine.editor().examples(&id, trigger.0).await.map(Page::whole)
}

/// Runs a step's lookup for its newest completed operation.
#[operation(POST "/editor/lookup-test", role = Editor)]
async fn test_lookup(engine: &Engine, #[body] test: TestLookup) -> Result<LookupTest> {
    engine.editor().test_lookup(test).await
}

/// A shop's answer to GraphQL's introspection query. The default `connection` is any connected shop.
#[operation(GET "/editor/shop-schema", role = Editor, reads())]
async fn shop_schema(engine: &Engine, #[query] connection: Option<String>) -> Result<JsonText> {
    Ok(JsonText(engine.editor().shop_schema(connection).await?.to_string().into()))
}
