//! The bounds that keep any template, on any data, from exhausting time, memory or the stack.

use std::time::{Duration, Instant};

use crate::error::{Result, fail};

pub const MB: usize = 1024 * 1024;

pub const SOURCE_BYTES: usize = MB;
/// Of the output, and of every value on the way to it.
pub const VALUE_BYTES: usize = 10 * MB;
/// Of everything assigned or captured, together.
pub const VARIABLE_BYTES: usize = 256 * MB;
pub const LIST_ITEMS: usize = 1_000_000;
/// Of all the loops in one rendering, together.
pub const LOOP_TURNS: usize = 1_000_000;
/// Of tags within tags, and of brackets within brackets.
pub const NESTING: usize = 30;
/// Above the depth that JSON is read to, as a step's output wraps what it read.
pub const DATA_DEPTH: usize = 200;
/// Not counting the time that a script waits for its host.
pub const TIME: Duration = Duration::from_secs(10);

pub fn check_time(deadline: Instant) -> Result<()> {
    if Instant::now() > deadline {
        return fail(format!("The Liquid took longer than the limit of {} seconds", TIME.as_secs()));
    }
    Ok(())
}

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > VALUE_BYTES {
        return fail(format!("The template makes a value larger than the limit of {} MB", VALUE_BYTES / MB));
    }
    Ok(())
}

pub fn check_items(count: usize) -> Result<()> {
    if count > LIST_ITEMS {
        return fail("The template makes a list longer than the limit of 1,000,000 items");
    }
    Ok(())
}

pub fn check_data_depth(depth: usize) -> Result<()> {
    if depth > DATA_DEPTH {
        return fail(format!("The data is nested deeper than the limit of {DATA_DEPTH} levels"));
    }
    Ok(())
}

pub fn check_nesting(depth: usize) -> Result<()> {
    if depth > NESTING {
        return fail(format!("The Liquid is nested deeper than the limit of {NESTING} levels"));
    }
    Ok(())
}
