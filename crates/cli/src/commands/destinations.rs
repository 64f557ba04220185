//! `reprise destinations`.

use crate::prelude::*;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the connections and hosts that workflows send to, with their limits
    List,
    /// Set a destination's limits. Those that are left out are removed
    Limit {
        /// A connection's name, or a host
        name: String,
        /// The most requests that may be open at one time
        #[arg(long, value_name = "REQUESTS")]
        at_once: Option<u32>,
        #[arg(long, value_name = "REQUESTS", conflicts_with = "per_minute")]
        per_second: Option<u32>,
        #[arg(long, value_name = "REQUESTS")]
        per_minute: Option<u32>,
    },
    /// Let one run through to a destination that is down, without waiting for the next look
    Try { name: String },
}

impl Command {
    pub async fn execute(self, client: Client, output: Output) -> Result<ExitCode> {
        match self {
            Self::List => output.show(&client.destinations().await?, |all| list(&all.items)),
            Self::Limit { name, at_once, per_second, per_minute } => {
                let rate = |requests: Option<u32>, per| requests.map(|requests| Rate { requests, per });
                let rate = rate(per_second, RatePeriod::Second).or(rate(per_minute, RatePeriod::Minute));
                let saved = client.save_limits(&name, Limits { at_once, rate }).await?;
                output.show(&saved, |saved| list(std::slice::from_ref(saved)))
            }
            Self::Try { name } => {
                let outages = client.attention().await?.outages;
                let outage = outages.iter().find(|outage| outage.destination == name || outage.label == name);
                let outage = outage.ok_or_else(|| Error::refused(format_args!("No run is waiting for “{name}”.")))?;
                client.try_outage_now(outage.id).await?;
                output.show(outage, |_| Text::of("One run may go through. If that works, the rest follow."))
            }
        }
    }
}

fn list(destinations: &[Destination]) -> Text {
    let rows = destinations.iter().map(|it| {
        let found = it.found_pace.map(|pace| format!("Slowed to {pace} a second"));
        [
            it.label.clone(),
            it.limits.at_once.or(it.usual_at_once).map(|most| most.to_string()).unwrap_or_default(),
            it.limits
                .rate
                .or(it.usual_rate)
                .map(|rate| format!("{} a {}", rate.requests, <&str>::from(rate.per)))
                .unwrap_or_default(),
            if it.is_down { "Down".to_owned() } else { found.unwrap_or_default() },
        ]
    });
    Text::table(["DESTINATION", "AT ONCE", "AT MOST", "STATE"], rows, "No workflow sends anything.")
}
