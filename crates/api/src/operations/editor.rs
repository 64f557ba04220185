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

/// The actions of Slack and the other services, each with the fields of its form.
#[operation(GET "/editor/services", role = Viewer, reads())]
async fn service_actions(engine: &Engine) -> Result<Page<ServiceAction>> {
    Ok(Page::whole(engine.editor().service_actions()))
}

/// What a field of a service's action can be chosen from, such as channels or columns.
#[operation(POST "/editor/service-options", role = Editor, reads(Connections))]
async fn service_options(engine: &Engine, #[body] search: OptionSearch) -> Result<Page<Fact>> {
    engine.editor().service_options(&search).await.map(Page::whole)
}

/// An HTTP step's fields, from a curl command. Nothing is sent.
#[operation(POST "/editor/curl", role = Editor, reads())]
async fn read_curl(engine: &Engine, #[body] pasted: CurlCommand) -> Result<CurlRequest> {
    engine.editor().read_curl(&pasted.command)
}

/// Where another system calls this workflow, and how it proves itself.
#[operation(POST "/workflows/{id}/hook-address", role = Editor, reads(Connections))]
async fn hook_address(engine: &Engine, id: String, #[body] question: HookQuestion) -> Result<HookAddress> {
    engine.hooks().address(&id, &question)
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

/// The store's values that a step's field can read, found by plain words.
#[operation(POST "/editor/values", role = Editor, reads(Connections))]
async fn offered_values(engine: &Engine, #[body] search: ValueSearch) -> Result<OfferedValues> {
    engine.editor().offered_values(search).await
}

/// What such values are in the shop just now. Each label is a value's Liquid.
#[operation(POST "/editor/value-examples", role = Editor, reads())]
async fn value_examples(engine: &Engine, #[body] search: ExampleSearch) -> Result<Page<Fact>> {
    engine.editor().value_examples(search).await.map(Page::whole)
}

/// The mutations of a connected shop's Admin API that have all the words of `search`.
#[operation(GET "/editor/mutations", role = Editor, reads(Connections))]
async fn mutations(engine: &Engine, #[query] search: Option<String>) -> Result<Page<Mutation>> {
    engine.editor().mutations(search).await.map(Page::whole)
}

/// What the mutation or the input type with this name takes.
#[operation(GET "/editor/inputs/{of}", role = Editor, reads(Connections))]
async fn input_fields(engine: &Engine, of: String) -> Result<Page<InputField>> {
    engine.editor().input_fields(&of).await.map(Page::whole)
}
