//! What goes into a query, and what comes out of a column.

use chrono::{DateTime, Utc};
use uuid::Uuid;

/// A parameter. A null has a type too, as PostgreSQL asks for one.
#[derive(Debug, Clone)]
pub(crate) enum Value {
    Bool(Option<bool>),
    Integer(Option<i64>),
    Float(Option<f64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
    Id(Option<Uuid>),
}

pub(crate) trait Bind {
    const NULL: Value;

    fn value(&self) -> Value;
}

macro_rules! bind {
    ($($type:ty => $variant:ident by $convert:expr,)*) => {$(
        impl Bind for $type {
            const NULL: Value = Value::$variant(None);

            fn value(&self) -> Value {
                Value::$variant(Some($convert(self.to_owned())))
            }
        }
    )*};
}

bind! {
    bool => Bool by bool::from,
    u16 => Integer by i64::from,
    u32 => Integer by i64::from,
    i64 => Integer by i64::from,
    DateTime<Utc> => Integer by micros,
    f64 => Float by f64::from,
    str => Text by storable,
    String => Text by storable,
    [u8] => Bytes by Vec::from,
    Vec<u8> => Bytes by Vec::from,
    Uuid => Id by Uuid::from,
}

pub(crate) fn micros(time: DateTime<Utc>) -> i64 {
    time.timestamp_micros()
}

/// PostgreSQL refuses a NUL in text. Payloads keep theirs, as they are stored as JSON or as bytes.
fn storable(text: String) -> String {
    if text.contains('\0') { text.replace('\0', "\u{FFFD}") } else { text }
}

impl<T: Bind + ?Sized> Bind for &T {
    const NULL: Value = T::NULL;

    fn value(&self) -> Value {
        T::value(self)
    }
}

impl<T: Bind> Bind for Option<T> {
    const NULL: Value = T::NULL;

    fn value(&self) -> Value {
        self.as_ref().map_or(T::NULL, T::value)
    }
}

impl Bind for Value {
    const NULL: Value = Value::Text(None);

    fn value(&self) -> Value {
        self.clone()
    }
}

pub(crate) trait Parameters {
    fn add_to(self, values: &mut Vec<Value>);
}

impl<T: Bind> Parameters for T {
    fn add_to(self, values: &mut Vec<Value>) {
        values.push(self.value());
    }
}

/// Parameters that are put together apart from their statement.
pub(crate) struct Values(pub(super) Vec<Value>);

pub(crate) fn values(first: impl Parameters) -> Values {
    Values(Vec::new()).and(first)
}

impl Values {
    pub fn and(mut self, next: impl Parameters) -> Self {
        next.add_to(&mut self.0);
        self
    }
}

impl Parameters for Values {
    fn add_to(mut self, values: &mut Vec<Value>) {
        values.append(&mut self.0);
    }
}

/// For a tuple of these, and each shorter one.
macro_rules! parameters {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        #[allow(non_snake_case)]
        impl<$first: Bind, $($rest: Bind),+> Parameters for ($first, $($rest),+) {
            fn add_to(self, values: &mut Vec<Value>) {
                let ($first, $($rest),+) = self;
                values.extend([$first.value(), $($rest.value()),+]);
            }
        }
        parameters!($($rest)+);
    };
}

parameters!(A B C D E F G H I J K L);

/// What a column holds, in SQLite's terms: a truth is an integer, and an id is bytes.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Cell<'r> {
    Null,
    Integer(i64),
    Float(f64),
    Text(&'r str),
    Bytes(&'r [u8]),
}

pub(crate) trait FromCell<'r>: Sized {
    fn from_cell(cell: Cell<'r>) -> Option<Self>;
}

macro_rules! from_cell {
    ($($type:ty: $variant:ident($held:ident) => $read:expr,)*) => {$(
        impl<'r> FromCell<'r> for $type {
            fn from_cell(cell: Cell<'r>) -> Option<Self> {
                if let Cell::$variant($held) = cell { $read } else { None }
            }
        }
    )*};
}

from_cell! {
    bool: Integer(number) => Some(number != 0),
    u16: Integer(number) => number.try_into().ok(),
    u32: Integer(number) => number.try_into().ok(),
    u64: Integer(number) => number.try_into().ok(),
    i64: Integer(number) => Some(number),
    f64: Float(number) => Some(number),
    &'r str: Text(text) => Some(text),
    String: Text(text) => Some(text.to_owned()),
    &'r [u8]: Bytes(bytes) => Some(bytes),
    Vec<u8>: Bytes(bytes) => Some(bytes.to_vec()),
    Uuid: Bytes(bytes) => Uuid::from_slice(bytes).ok(),
}

impl<'r, T: FromCell<'r>> FromCell<'r> for Option<T> {
    fn from_cell(cell: Cell<'r>) -> Option<Self> {
        match cell {
            Cell::Null => Some(None),
            held => T::from_cell(held).map(Some),
        }
    }
}
