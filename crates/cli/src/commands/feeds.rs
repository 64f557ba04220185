//! `reprise feeds`.

use crate::prelude::*;
use crate::view::time;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show how each shop's events arrive. Exits with 1 if a feed is failing
    List,
    /// Have a shop polled, or its subscriptions checked, without delay
    Check {
        /// Such as example.myshopify.com
        shop: String,
    },
}

impl Command {
    pub async fn execute(self, client: Client, output: Output) -> Result<ExitCode> {
        match self {
            Self::List => {
                let feeds = client.feeds().await?;
                output.show(&feeds, |feeds| list(&feeds.items))?;
                Ok(exit_code(feeds.items.iter().all(|feed| feed.problems.is_empty())))
            }
            Self::Check { shop } => output.show(&client.check_feed(&shop).await?, |feed| {
                Text::of(format_args!("Checking {}. “reprise feeds list” shows the outcome.", feed.shop))
            }),
        }
    }
}

fn list(feeds: &[ShopFeed]) -> Text {
    let mut blocks = feeds.iter().map(block);
    let mut text = blocks.next().unwrap_or_else(|| Text::of("No shop is connected."));
    blocks.for_each(|block| text.paragraph(block));
    text
}

fn block(feed: &ShopFeed) -> Text {
    let sign = match (feed.problems.is_empty(), feed.worked_at) {
        (false, _) => '✕',
        (true, Some(_)) => '✓',
        (true, None) => '·',
    };
    let mut text = Text::of(format_args!("{sign} {} · {}", feed.shop, feed.connection));
    text.line(format_args!("  {}", feed.summary));
    text.lines(feed.worked_at.map(|at| format!("  It last worked at {}.", time(at))));
    text.lines(feed.problems.iter().map(|problem| format!("  Since {}: {}", time(problem.since), problem.message)));
    text.lines(feed.warnings.iter().map(|warning| format!("  {warning}")));
    let uncovered = Some(words::list(&feed.uncovered)).filter(|topics| !topics.is_empty());
    text.lines(uncovered.map(|topics| format!("  Polling cannot bring {topics}, for which a workflow is waiting.")));
    text
}
