//! A recurrence rule, as a cron pattern that gives the very same times.

use chrono::{DateTime, Datelike, NaiveDateTime, Timelike, Utc};

use crate::prelude::*;

const WEEKDAYS: [&str; 7] = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
const KNOWN_PARTS: [&str; 7] = ["FREQ", "INTERVAL", "WKST", "BYDAY", "BYHOUR", "BYMINUTE", "BYMONTHDAY"];
const UNKNOWN_FORM: &str = "Its schedule is in an unknown form.";

struct Rule<'a> {
    parts: HashMap<&'a str, &'a str>,
    start: NaiveDateTime,
}

pub(super) fn carry(recurrence: &str) -> Carried<Value> {
    let (zone, start) = start_in(recurrence).ok_or(UNKNOWN_FORM)?;
    let [_, rule] = Vec::from_iter(recurrence.split_whitespace())[..] else { return Err(UNKNOWN_FORM.to_owned()) };
    let parts = rule.strip_prefix("RRULE:").ok_or(UNKNOWN_FORM)?.split_terminator(';').map(|part| part.split_once('='));
    let parts: HashMap<_, _> = parts.collect::<Option<_>>().ok_or(UNKNOWN_FORM)?;
    if let Some(name) = parts.keys().filter(|name| !KNOWN_PARTS.contains(name)).min() {
        return Err(match *name {
            "COUNT" | "UNTIL" => "Its schedule has an end, and Reprise's go on until they are switched off.".to_owned(),
            _ => format!("Reprise does not know {} in its schedule.", quoted(name)),
        });
    }
    Ok(json!({ "kind": "schedule", "cron": Rule { parts, start }.cron()?, "time_zone": zone }))
}

/// A cron pattern has no first day. `next` is the time at which it would start a run.
pub(super) fn refuse_a_later_start(recurrence: &str, next: DateTime<Utc>) -> Carried<()> {
    let (zone, start) = start_in(recurrence).ok_or(UNKNOWN_FORM)?;
    let next = next.with_timezone(&reprise_template::Zone::named(zone).ok_or(UNKNOWN_FORM)?).naive_local();
    // Cron has no seconds.
    if (start - next).num_minutes() > 0 {
        let day = start.format("%-d %b %Y");
        return Err(format!("Its schedule begins on {day}, and Reprise's begin at once. Import it again by then."));
    }
    Ok(())
}

pub(super) fn time_zone_in(recurrence: &str) -> Option<String> {
    start_in(recurrence).map(|(zone, _)| zone.to_owned())
}

fn start_in(recurrence: &str) -> Option<(&str, NaiveDateTime)> {
    let line = recurrence.split_whitespace().next()?;
    let in_utc = || Some(("UTC", line.strip_prefix("DTSTART:")?.strip_suffix('Z')?));
    let (zone, time) = line.strip_prefix("DTSTART;TZID=").and_then(|rest| rest.split_once(':')).or_else(in_utc)?;
    Some((zone, NaiveDateTime::parse_from_str(time, "%Y%m%dT%H%M%S").ok()?))
}

impl Rule<'_> {
    fn cron(&self) -> Carried<String> {
        let interval = self.parts.get("INTERVAL").map_or(Ok(1), |it| it.parse::<u32>()).ok().filter(|it| *it > 0);
        let (frequency, interval) = (*self.parts.get("FREQ").ok_or(UNKNOWN_FORM)?, interval.ok_or(UNKNOWN_FORM)?);
        let unit = match frequency {
            "MINUTELY" => "minute",
            "HOURLY" => "hour",
            "DAILY" => "day",
            "WEEKLY" => "week",
            "MONTHLY" => "month",
            "YEARLY" => "year",
            _ => return Err(UNKNOWN_FORM.to_owned()),
        };
        self.fields(unit, interval).map(|fields| fields.join(" ")).ok_or_else(|| {
            let every = words::count(interval, unit, &format!("{unit}s"));
            format!(
                "Reprise's schedules cannot say this one, which repeats every {every}. Choose the nearest that will do."
            )
        })
    }

    fn fields(&self, unit: &str, interval: u32) -> Option<[String; 5]> {
        let (start, any) = (self.start, || "*".to_owned());
        let [minutes, hours, days, weekdays] =
            ["BYMINUTE", "BYHOUR", "BYMONTHDAY", "BYDAY"].map(|it| self.parts.get(it));
        let names_none = [minutes, hours, days, weekdays].iter().all(Option::is_none);
        let minute = minutes.map_or(Some(start.minute().to_string()), |list| numbers(list, 59))?;
        let hour_or = |otherwise: String| hours.map_or(Some(otherwise), |list| numbers(list, 23));
        let weekday_or =
            |otherwise: String| weekdays.map_or(Some(otherwise), |list| weekdays_in(list, unit == "month"));
        let hour = || hour_or(start.hour().to_string());
        Some(match (unit, interval) {
            ("minute", _) if names_none && interval.is_multiple_of(60) => return self.fields("hour", interval / 60),
            ("hour", _) if names_none && interval.is_multiple_of(24) => return self.fields("day", interval / 24),
            ("day", 7) if names_none => return self.fields("week", 1),
            _ if days.is_some() && (unit != "month" || weekdays.is_some()) => return None,
            ("minute", _) if minutes.is_none() => {
                [every(interval, start.minute(), 60)?, hour_or(any())?, any(), any(), weekday_or(any())?]
            }
            ("hour", _) if hours.is_none() || interval == 1 => {
                [minute, hour_or(every(interval, start.hour(), 24)?)?, any(), any(), weekday_or(any())?]
            }
            ("day", 1) => [minute, hour()?, any(), any(), weekday_or(any())?],
            ("week", 1) => {
                [minute, hour()?, any(), any(), weekday_or(start.weekday().num_days_from_sunday().to_string())?]
            }
            ("month", _) if 12 % interval == 0 => {
                let day = match days.copied() {
                    Some("-1") => "L".to_owned(),
                    Some(list) => numbers(list, 31)?,
                    None if weekdays.is_some() => any(),
                    None => start.day().to_string(),
                };
                let months = (1..=12).filter(|month| month % interval == start.month() % interval);
                [minute, hour()?, day, if interval == 1 { any() } else { listed(months) }, weekday_or(any())?]
            }
            ("year", 1) if weekdays.is_none() => {
                [minute, hour()?, start.day().to_string(), start.month().to_string(), any()]
            }
            _ => return None,
        })
    }
}

/// Cron starts again each hour or day, so the interval has to fit into that.
fn every(interval: u32, first: u32, whole: u32) -> Option<String> {
    whole.is_multiple_of(interval).then(|| match (interval, first % interval) {
        (1, _) => "*".to_owned(),
        (_, 0) => format!("*/{interval}"),
        (_, first) => format!("{first}-{}/{interval}", whole - 1),
    })
}

fn numbers(list: &str, most: u32) -> Option<String> {
    list.split(',').map(|it| it.parse().ok().filter(|it| *it <= most)).collect::<Option<Vec<u32>>>().map(listed)
}

fn listed(numbers: impl IntoIterator<Item = u32>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}

/// Within a month, `2TU` is the second Tuesday.
fn weekdays_in(list: &str, is_monthly: bool) -> Option<String> {
    let one = |day: &str| {
        let number = WEEKDAYS.iter().position(|name| day.ends_with(name))?;
        match day[..day.len() - 2].trim_start_matches('+') {
            "" => Some(number.to_string()),
            nth @ ("1" | "2" | "3" | "4" | "5") if is_monthly && !list.contains(',') => Some(format!("{number}#{nth}")),
            _ => None,
        }
    };
    Some(list.split(',').map(one).collect::<Option<Vec<_>>>()?.join(","))
}
