//! `reprise demo`: the practice shop in the terminal. Everything shown is done by a real engine, there and then.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use reprise_api::Server;
use reprise_client::Client;
use reprise_practice::{CrmRecord, Mood, Practice, Service};

use super::run::{config_in, ended, temporary_folder};
use super::{attention, report};
use crate::output::print_json;
use crate::prelude::*;
use crate::shutdown::Shutdown;
use crate::view;

#[derive(clap::Args)]
pub struct Demo {
    /// Watch an outage heal instead, which takes about a minute
    #[arg(long)]
    outage: bool,
    #[command(flatten)]
    output: Output,
}

impl Demo {
    pub async fn execute(self) -> Result<ExitCode> {
        let mut shutdown = Shutdown::catch()?;
        let folder = temporary_folder()?;
        let config = config_in(folder.path(), vec![Ipv4Addr::LOCALHOST.to_string()]);
        let token = Uuid::new_v4().to_string();
        let listen = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
        let server = Server::start(config, listen, &token).await.map_err(Error::refused)?;
        let client = Client::in_process(server.router(), token);
        let practice = Practice::start(client.clone(), server.address()).await.map_err(Error::refused)?;

        let outcome = match self.outage {
            true => shutdown.or_finish(self.play_outage(&client, &practice)).await,
            false => shutdown.or_finish(self.play(&client, &practice)).await,
        };
        server.stop().await;
        practice.stop().await;
        outcome
    }

    async fn play(&self, client: &Client, practice: &Practice) -> Result<ExitCode> {
        self.tell(
            "The practice shop",
            Text::of("A store and a CRM on this machine are getting their first orders. The CRM is having a bad day."),
        )?;
        practice.play_opening().await.map_err(Error::refused)?;
        let runs = client.runs(&RunFilter::default(), &Paging::default()).await?.items;
        self.tell("The runs, newest first", view::runs::list(&runs))?;

        let newest = runs.first().ok_or_else(|| Error::refused("The practice orders started no run."))?.id;
        let (failed, overview) = (ended(client, newest).await?, client.run_overview(newest).await?);
        self.tell("The newest run, try by try", view::runs::page(&failed, Some(&overview)))?;

        practice.set_mood(Service::Crm, Mood::Normal);
        let forecast = client.forecast(newest, OnVersion::default()).await?;
        self.tell("The CRM is back on. What would Run again repeat?", view::runs::forecast(&forecast))?;

        let again = ended(client, client.run_again(newest, OnVersion::default(), None).await?.id).await?;
        self.tell("Run again", view::runs::page(&again, None))?;

        let records = practice.state().crm_records;
        self.tell("What reached the CRM", record_list(&records))?;
        if self.output.json {
            print_json(&json!({ "runs": runs, "failed": failed, "again": again, "crm_records": records }))?;
        }
        Ok(exit_code(again.run.status == RunStatus::Succeeded))
    }

    async fn play_outage(&self, client: &Client, practice: &Practice) -> Result<ExitCode> {
        let story = "The warehouse is down, and 60 orders come. Five are then canceled, and four get a new address.";
        self.tell("The practice shop", Text::of(story))?;
        practice.start_outage().await.map_err(Error::refused)?;
        self.tell("Needs attention", attention::list(&client.attention().await?))?;

        let mut seen = None;
        let left = loop {
            seen = Some(client.changes(seen).await?.revision);
            match client.attention().await? {
                left if left.outages.is_empty() => break left,
                _ => tokio::time::sleep(Duration::from_millis(250)).await,
            }
        };
        let mut changed = Vec::new();
        for cause in &left.causes {
            changed.extend(client.changed_runs(cause.id).await?.items);
        }
        let differences = changed
            .iter()
            .flat_map(|it| Some(format!("{}: {}", it.subject, it.changed_since.differences.first()?.words)));
        let shipped = practice.state().shipments.len();
        self.tell(
            &format!("It is back, and has shipped {shipped}. These were set aside"),
            Text::of_lines(differences),
        )?;

        let resume = Resume { event: Some(EventChoice::Current), ..Resume::default() };
        for moved in changed.iter().filter(|it| !it.changed_since.is_called_off) {
            client.finished_run(client.resume(moved.run, &resume, None).await?.id).await?;
        }
        let shipments = practice.state().shipments;
        let moved =
            shipments[..shipments.len() - shipped].iter().rev().map(|it| format!("{} to {}", it.order, it.address));
        self.tell("Sent as they are now", Text::of_lines(moved))?;
        let report =
            client.report(&ReportFilter { workflow: Some("warehouse".to_owned()), ..ReportFilter::default() }).await?;
        self.tell("The report", report::table(&report))?;
        if self.output.json {
            print_json(&json!({ "set_aside": changed, "shipments": shipments, "report": report }))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn tell(&self, heading: &str, body: Text) -> Result<()> {
        if self.output.json {
            return Ok(());
        }
        let mut chapter = Text::of("");
        chapter.line(format_args!("━━ {heading}"));
        chapter.paragraph(body);
        chapter.print()
    }
}

fn record_list(records: &[CrmRecord]) -> Text {
    let rows = records.iter().map(|record| [record.id.clone(), record.order.clone(), record.title.clone()]);
    Text::table(["RECORD", "ORDER", "TITLE"], rows, "Nothing.")
}
