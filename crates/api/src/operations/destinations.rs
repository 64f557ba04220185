//! The places that steps send to, their limits and their outages.

use super::*;

/// The saved connections and hosts that workflows send to, and any other that has limits.
#[operation(GET "/destinations", role = Viewer, reads(Destinations, Connections, Workflows))]
async fn destinations(engine: &Engine) -> Result<Page<Destination>> {
    engine.destinations().list().await.map(Page::whole)
}

/// Sets how many requests a destination gets at once, and in a second or a minute.
#[operation(PUT "/destinations/{name}/limits", role = Editor)]
async fn save_limits(engine: &Engine, name: String, #[body(by_value)] limits: Limits) -> Result<Destination> {
    engine.destinations().save_limits(&name, limits).await
}

/// Lets one run through as a trial now, without waiting for the next look.
#[operation(POST "/outages/{id}/try", role = Support)]
async fn try_outage_now(engine: &Engine, id: Uuid) -> Result<()> {
    engine.destinations().try_now(id).await
}
