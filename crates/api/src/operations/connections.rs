//! Connections and secrets.

use super::*;

/// Every connection, without its secrets.
#[operation(GET "/connections", role = Viewer, reads(Connections))]
async fn connections(engine: &Engine) -> Result<Page<Connection>> {
    Ok(Page::whole(engine.connections().list()))
}

/// The kinds of connection, each with the fields of its form.
#[operation(GET "/connection-kinds", role = Viewer, reads())]
async fn connection_kinds(engine: &Engine) -> Result<Page<ConnectionForm>> {
    Ok(Page::whole(engine.connections().kinds()))
}

/// Saves a connection or a secret.
#[operation(PUT "/connections/{name}", role = Admin)]
async fn save_connection(engine: &Engine, name: String, #[body] settings: ConnectionSettings) -> Result<Connection> {
    engine.connections().save_connection(&name, settings).await
}

/// Deletes a connection and its secrets.
#[operation(DELETE "/connections/{name}", role = Admin)]
async fn delete_connection(engine: &Engine, name: String) -> Result<()> {
    engine.connections().delete_connection(&name).await
}

/// Tries these settings without saving them. Secrets left null are taken from the saved connection.
#[operation(POST "/connections/{name}/test", role = Admin)]
async fn test_connection(
    engine: &Engine,
    name: String,
    #[body] settings: ConnectionSettings,
) -> Result<ConnectionTest> {
    engine.connections().test_connection(&name, settings).await
}

/// Gives the address at which a person signs in for a saved OAuth connection. The engine stores what comes of it.
#[operation(POST "/connections/{name}/sign-in", role = Admin)]
async fn begin_sign_in(engine: &Engine, name: String, #[body] begin: BeginSignIn) -> Result<SignIn> {
    engine.connections().begin_sign_in(&name, &begin).await
}

/// The workflows and alerts that need a connection.
#[operation(GET "/connections/{name}/uses", role = Viewer, reads(Connections, Workflows, Settings))]
async fn connection_uses(engine: &Engine, name: String) -> Result<ConnectionUses> {
    engine.connections().connection_uses(&name).await
}
