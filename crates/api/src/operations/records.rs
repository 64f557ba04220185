//! Orders, customers and products, with all that was done about each.

use super::*;

/// The orders, customers and products that this text names.
#[operation(GET "/records", role = Viewer, reads(Runs))]
async fn find_records(engine: &Engine, #[query] search: RecordSearch) -> Result<Page<RecordHeading>> {
    engine.stories().find(&search.q).await.map(Page::whole)
}

/// A record's events, and what each workflow did about them.
#[operation(GET "/records/{key}", role = Viewer, reads(Runs, Workflows, Destinations))]
async fn record_story(engine: &Engine, key: String) -> Result<RecordStory> {
    engine.stories().story(&key).await
}

/// Asks Shopify how a record stands now.
#[operation(GET "/records/{key}/standing", role = Viewer, reads(Connections, Time))]
async fn record_standing(engine: &Engine, key: String) -> Result<RecordStanding> {
    engine.stories().standing(&key).await
}
