//! Arithmetic filters.

use std::cmp::Ordering;

use rust_decimal::RoundingStrategy;

use super::*;
use crate::value::Operation;

pub(super) const FILTERS: &[Filter] = &[
    Filter("abs", 0..=0, |call| Ok(call.input.number()?.abs().into())),
    Filter("at_least", 1..=1, |call| bound(call, Ordering::Less)),
    Filter("at_most", 1..=1, |call| bound(call, Ordering::Greater)),
    Filter("ceil", 0..=0, |call| round(call, RoundingStrategy::ToPositiveInfinity)),
    Filter("divided_by", 1..=1, |call| calculate(call, Operation::Divide)),
    Filter("floor", 0..=0, |call| round(call, RoundingStrategy::ToNegativeInfinity)),
    Filter("minus", 1..=1, |call| calculate(call, Operation::Subtract)),
    Filter("modulo", 1..=1, |call| calculate(call, Operation::Remainder)),
    Filter("plus", 1..=1, |call| calculate(call, Operation::Add)),
    Filter("round", 0..=1, |call| round(call, RoundingStrategy::MidpointAwayFromZero)),
    Filter("times", 1..=1, |call| calculate(call, Operation::Multiply)),
];

fn calculate(call: &Call, operation: Operation) -> Made {
    Ok(call.input.number()?.apply(operation, call.argument(0).number()?)?.into())
}

fn round(call: &Call, strategy: RoundingStrategy) -> Made {
    let places = call.argument(0).number()?.truncated()?;
    Ok(call.input.number()?.rounded(places, strategy)?.into())
}

fn bound(call: &Call, beyond: Ordering) -> Made {
    let (value, limit) = (call.input.number()?, call.argument(0).number()?);
    Ok(if value.compare(limit) == beyond { limit } else { value }.into())
}
