//! Numbers: whole ones keep every digit, and fractions are worked as decimals.

use std::cmp::Ordering;
use std::fmt;

use reprise_model::currency;
use reprise_model::spelling::{self, THOUSANDS_MARKS, Unclear, is_digits};
use rust_decimal::{Decimal, RoundingStrategy};
use serde_json::Value;

use crate::error::{Problem, Result, fail, problem, unclear};

#[derive(Clone, Copy)]
pub enum Number {
    /// Within what JSON holds exactly: `i64::MIN` to `u64::MAX`.
    Whole(i128),
    /// Finite. It stands for the decimal that it prints as, so 0.1 plus 0.2 is 0.3.
    Fraction(f64),
}

#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// In bytes. Longer text is not read at all, however often it is compared.
const LONGEST_NUMBER: usize = 400;

fn too_large() -> Problem {
    problem("A number is too large to work with exactly")
}

/// Such as "R 12,50", "$12 each" or a spreadsheet's "'1300", and unlike "batch-12".
fn holds_an_amount(text: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let is_marked = |word: &str| word.contains(currency::is_symbol) || word.starts_with('\'');
    let has_cents = |word: &str| {
        let (whole, cents) = word.rsplit_once(['.', ',']).unwrap_or_default();
        whole.ends_with(is_digit) && cents.len() == 2 && is_digits(cents)
    };
    text.len() <= LONGEST_NUMBER && text.contains(is_digit) && (is_marked(text) || text.split(' ').any(has_cents))
}

impl Number {
    fn whole(value: i128) -> Option<Self> {
        (i128::from(i64::MIN)..=i128::from(u64::MAX)).contains(&value).then_some(Self::Whole(value))
    }

    /// Reads "12" or "-404.95", and nothing else.
    pub fn parse(text: &str) -> Option<Self> {
        let text = Some(text).filter(|text| text.len() <= LONGEST_NUMBER)?.trim();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        match unsigned.split_once('.') {
            None => Self::whole(text.parse().ok()?),
            Some((whole, fraction)) if is_digits(whole) && is_digits(fraction) => {
                text.parse().ok().filter(|value: &f64| value.is_finite()).map(Self::Fraction)
            }
            Some(_) => None,
        }
    }

    /// Like `parse`, but also as people spell one: "$1,300.00".
    pub fn spelled(text: &str) -> Result<Option<Self>> {
        match Self::parse(text) {
            None => Ok(spelling::number(text).map_err(unclear)?.and_then(|plain| Self::parse(&plain))),
            plain => Ok(plain),
        }
    }

    /// Like `spelled`, but other text is the number that it starts with, or 0. None is cut short at a comma or a point,
    /// and no amount is taken for 0.
    pub fn leading(text: &str) -> Result<Self> {
        if let Some(number) = Self::spelled(text)? {
            return Ok(number);
        }
        let text = text.trim_start();
        let unreadable = || Err(unclear(Unclear::new(text, Unclear::NUMBER)));
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            return if holds_an_amount(text) { unreadable() } else { Ok(Self::Whole(0)) };
        }
        let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || THOUSANDS_MARKS.contains(&c));
        let start = text[..text.len() - rest.len()].trim_end_matches(|c: char| !c.is_ascii_digit());
        let after = &text[start.len()..];
        let is_exponent = after.strip_prefix(['e', 'E']).is_some_and(|it| is_digits(it.trim_start_matches(['-', '+'])));
        if is_exponent {
            return unreadable();
        }
        match (Self::spelled(start)?, start.split_once(' ')) {
            // "2 500ml" may be two bottles.
            (Some(_), Some(_)) if after.starts_with(char::is_alphabetic) => unreadable(),
            (Some(number), _) => Ok(number),
            (None, Some((first, _))) => Self::leading(first),
            (None, None) if is_digits(start.trim_start_matches(['-', '+'])) => Err(too_large()),
            (None, None) => unreadable(),
        }
    }

    pub fn decimal(self) -> Result<Decimal> {
        self.to_string().parse().map_err(|_| too_large())
    }

    fn from_decimal(decimal: Decimal, whole: bool) -> Result<Self> {
        let text = decimal.normalize().to_string();
        let number = if whole { Self::parse(&text) } else { text.parse().ok().map(Self::Fraction) };
        number.ok_or_else(too_large)
    }

    pub fn truncated(self) -> Result<i128> {
        match self {
            Self::Whole(value) => Ok(value),
            Self::Fraction(value) => Self::whole(value as i128).map(|_| value as i128).ok_or_else(too_large),
        }
    }

    /// Two whole numbers give a whole number. Division then rounds down, and a remainder has the
    /// sign of the divisor.
    pub fn apply(self, operation: Operation, other: Self) -> Result<Self> {
        let whole = matches!((self, other), (Self::Whole(_), Self::Whole(_)));
        let (left, right) = (self.decimal()?, other.decimal()?);
        let remainder = || {
            let rest = left.checked_rem(right)?;
            let wrong_sign = !rest.is_zero() && rest.is_sign_negative() != right.is_sign_negative();
            if wrong_sign { rest.checked_add(right) } else { Some(rest) }
        };
        let result = match operation {
            Operation::Divide | Operation::Remainder if right.is_zero() => {
                return fail("A number cannot be divided by zero");
            }
            Operation::Add => left.checked_add(right),
            Operation::Subtract => left.checked_sub(right),
            Operation::Multiply => left.checked_mul(right),
            Operation::Divide if whole => remainder().and_then(|rest| left.checked_sub(rest)?.checked_div(right)),
            Operation::Divide => left.checked_div(right),
            Operation::Remainder => remainder(),
        };
        Self::from_decimal(result.ok_or_else(too_large)?, whole)
    }

    /// `places` below zero round to tens, hundreds and so on.
    pub fn rounded(self, places: i128, strategy: RoundingStrategy) -> Result<Self> {
        let decimal = self.decimal()?;
        let digits = places.unsigned_abs().min(Decimal::MAX_SCALE.into()) as u32;
        if places >= 0 {
            let whole = places == 0 || matches!(self, Self::Whole(_));
            return Self::from_decimal(decimal.round_dp_with_strategy(digits, strategy), whole);
        }
        let unit = Decimal::from_i128_with_scale(10_i128.pow(digits), 0);
        let rounded =
            decimal.checked_div(unit).and_then(|units| units.round_dp_with_strategy(0, strategy).checked_mul(unit));
        Self::from_decimal(rounded.ok_or_else(too_large)?, true)
    }

    pub fn abs(self) -> Self {
        match self {
            Self::Whole(value) => Self::Whole(value.abs()),
            Self::Fraction(value) => Self::Fraction(value.abs()),
        }
    }

    pub fn compare(self, other: Self) -> Ordering {
        // Ids that differ can share their nearest float, so the whole part settles a tie.
        let key = |number| match number {
            Self::Whole(value) => (value as f64, value),
            Self::Fraction(value) => (value, value as i128),
        };
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }

    pub fn to_json(self) -> Value {
        match self {
            Self::Whole(value) => serde_json::Number::from_i128(value).map_or(Value::Null, Value::Number),
            Self::Fraction(value) => value.into(),
        }
    }
}

impl From<&serde_json::Number> for Number {
    fn from(number: &serde_json::Number) -> Self {
        number.as_i128().map_or_else(|| Self::Fraction(number.as_f64().unwrap_or_default()), Self::Whole)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(value) => write!(f, "{value}"),
            Self::Fraction(value) if value.fract() == 0.0 => write!(f, "{value}.0"),
            Self::Fraction(value) => write!(f, "{value}"),
        }
    }
}
