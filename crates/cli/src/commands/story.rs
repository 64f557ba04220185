//! `reprise story`.

use crate::prelude::*;
use crate::view::time;

#[derive(clap::Args)]
pub struct Story {
    /// An order's number, a customer's email address, a product's title, or the id of any
    record: String,
    #[command(flatten)]
    remote: Remote,
}

impl Story {
    pub async fn execute(self) -> Result<ExitCode> {
        let (client, mut stories) = (self.remote.connect()?, Vec::new());
        for found in client.find_records(&RecordSearch { q: self.record.clone() }).await?.items {
            stories.push(client.record_story(&found.key).await?);
        }
        if stories.is_empty() {
            return Err(Error::refused(format_args!("Reprise has no event about “{}”.", self.record)));
        }
        self.remote.output.show(&Page::whole(stories), |stories| {
            let mut text = Text::default();
            stories.items.iter().for_each(|story| text.paragraph(page(story)));
            text
        })
    }
}

pub fn page(RecordStory { heading, summary, lines, .. }: &RecordStory) -> Text {
    let title: Vec<_> = [&heading.title].into_iter().chain(&heading.details).map(String::as_str).collect();
    let mut text = Text::of(title.join(" · "));
    text.lines(heading.admin_url.iter().chain([summary]));
    let rows = lines.iter().map(|line| {
        let (workflow, run) =
            line.run.as_ref().map(|run| (run.workflow_name.clone(), run.id.to_string())).unwrap_or_default();
        [time(line.at), line.happening.clone().unwrap_or_default(), workflow, run, line.outcome.clone()]
    });
    text.paragraph(Text::table(["WHEN", "EVENT", "WORKFLOW", "RUN", "OUTCOME"], rows, ""));
    text
}
