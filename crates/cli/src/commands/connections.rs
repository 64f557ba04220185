//! `reprise connections`.

use crate::input;
use crate::prelude::*;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the saved connections, without their secrets
    List,
    /// Save a connection from a JSON file, so that no secret stands on the command line
    Set {
        name: String,
        /// The settings, or - for standard input
        file: PathBuf,
    },
    /// Try a saved connection
    Test { name: String },
    /// Name the workflows and alerts that need a connection
    Uses { name: String },
    /// Delete a connection and its secrets, and name what needed it
    Delete { name: String },
}

impl Command {
    pub async fn execute(self, client: Client, output: Output) -> Result<ExitCode> {
        match self {
            Self::List => output.show(&client.connections().await?, |connections| list(&connections.items)),
            Self::Set { name, file } => {
                let settings: ConnectionSettings = input::json(&file, "connection")?;
                let saved = client.save_connection(&name, &settings).await?;
                output.show(&saved, |saved| Text::of(format_args!("Saved {}.", saved.name)))
            }
            Self::Test { name } => {
                let saved = client.connections().await?.items.into_iter().find(|saved| saved.name == name);
                let saved = saved.ok_or_else(|| Error::bad_input(format_args!("No connection is named “{name}”.")))?;
                let test = client.test_connection(&name, &saved.settings).await?;
                output.show(&test, tested)?;
                Ok(exit_code(test.ok))
            }
            Self::Uses { name } => output.show(&client.connection_uses(&name).await?, |uses| match users(uses) {
                Some(users) => Text::of(format_args!("{name} is used by {users}.")),
                None => Text::of(format_args!("No published workflow and no alert uses {name}.")),
            }),
            Self::Delete { name } => {
                // An older engine cannot tell.
                let uses = client.connection_uses(&name).await.ok();
                client.delete_connection(&name).await?;
                output.show(&json!({ "deleted": name, "used_by": uses }), |_| match uses.as_ref().and_then(users) {
                    Some(users) => Text::of(format_args!("Deleted {name}. It was used by {users}.")),
                    None => Text::of(format_args!("Deleted {name}.")),
                })
            }
        }
    }
}

fn list(connections: &[Connection]) -> Text {
    let rows = connections.iter().map(|connection| {
        let kind = json!(connection.settings)["kind"].as_str().unwrap_or_default().to_owned();
        let secrets = connection.problem.clone().unwrap_or_else(|| connection.stored_secrets.join(", "));
        [connection.name.clone(), kind, connection.settings.address(), secrets]
    });
    Text::table(
        ["NAME", "KIND", "ADDRESS", "SECRETS"],
        rows,
        "No connections. Save one with “reprise connections set”.",
    )
}

fn users(uses: &ConnectionUses) -> Option<String> {
    let workflows = uses.workflows.iter().map(|workflow| format!("the workflow “{}” ({})", workflow.name, workflow.id));
    let users: Vec<_> = workflows.chain(uses.alerts.then(|| "failure alerts".to_owned())).collect();
    (!users.is_empty()).then(|| words::list(&users))
}

fn tested(test: &ConnectionTest) -> Text {
    let mut text = Text::of(format_args!("{} {}", if test.ok { '✓' } else { '✕' }, test.message));
    text.lines(test.host_key.iter().map(|key| format!("The server's host key is {key}.")));
    text
}
