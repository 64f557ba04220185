//! The chart of outcomes over time.

use reprise_journal::MOST_CHARTED_MATCHES;

use super::Reports;
use crate::prelude::*;

const MOST_BARS: i64 = 90;
const FEWEST_BARS: i64 = 30;
const DAY: i64 = 86_400;
/// Lengths that read well on an axis, in seconds.
const BAR_LENGTHS: [i64; 12] = [1, 5, 15, 60, 300, 900, 1_800, 3_600, 10_800, 21_600, 43_200, DAY];

impl Reports {
    /// Without a range, it reaches from the first run that matches until now.
    pub async fn chart(&self, filter: &RunFilter) -> Result<Chart> {
        self.search.prepare_search(filter).await?;
        // A search is costly, so it is made once, by the second, and the bars are put together from that.
        let (first_run, seconds) = if filter.search().is_some() {
            let seconds = self.runs.bars(filter, TimeDelta::seconds(1)).await?;
            (seconds.first().map(|second| second.start), Some(seconds))
        } else {
            (self.runs.first_run_at(filter).await?, None)
        };
        let Some(first_run) = first_run else { return Ok(Chart::default()) };
        let end = filter.until.map_or(self.clock.now(), |until| until - TimeDelta::microseconds(1)).timestamp();
        let start = filter.since.map_or(first_run.timestamp().min(end - FEWEST_BARS * 60), |since| since.timestamp());
        let shortest = (end - start) / MOST_BARS + 1;
        let length = BAR_LENGTHS.into_iter().find(|length| *length >= shortest).unwrap_or((shortest / DAY + 1) * DAY);

        let filled = match seconds {
            Some(seconds) => seconds,
            None => self.runs.bars(filter, TimeDelta::seconds(length)).await?,
        };
        let bar = |number: i64| {
            let empty = Bar { start: DateTime::from_timestamp(number * length, 0)?, ..Bar::default() };
            Some(filled.iter().filter(|part| part.start.timestamp().div_euclid(length) == number).fold(empty, add))
        };
        let total = filled.iter().map(|bar| bar.succeeded + bar.failed + bar.other).sum();
        Ok(Chart {
            total,
            newest_only: filter.search().is_some() && total == MOST_CHARTED_MATCHES,
            bar_seconds: u32::try_from(length).unwrap_or(u32::MAX),
            bars: (start.div_euclid(length)..=end.div_euclid(length)).filter_map(bar).collect(),
        })
    }
}

fn add(bar: Bar, part: &Bar) -> Bar {
    Bar {
        succeeded: bar.succeeded + part.succeeded,
        failed: bar.failed + part.failed,
        other: bar.other + part.other,
        ..bar
    }
}
