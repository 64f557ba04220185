//! Many rows as one parameter, which PostgreSQL reads with `json_to_recordset`.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::value::{Bind, Value, Values};

#[derive(Default)]
pub(crate) struct Records(Vec<Record>);

struct Record {
    /// Separated by commas.
    columns: &'static str,
    values: Values,
}

impl Records {
    pub fn push(&mut self, columns: &'static str, values: Values) {
        self.0.push(Record { columns, values });
    }
}

impl Bind for Records {
    const NULL: Value = Value::Text(None);

    fn value(&self) -> Value {
        // Only a map with keys that are not text can fail.
        Value::Text(serde_json::to_string(&self.0).ok())
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_map(None)?;
        for (column, value) in self.columns.split(',').map(str::trim).zip(&self.values.0) {
            match value {
                Value::Bool(Some(value)) => record.serialize_entry(column, value)?,
                Value::Integer(Some(value)) => record.serialize_entry(column, value)?,
                Value::Float(Some(value)) => record.serialize_entry(column, value)?,
                Value::Text(Some(value)) => record.serialize_entry(column, value)?,
                Value::Id(Some(value)) => record.serialize_entry(column, value)?,
                Value::Bytes(Some(value)) => record.serialize_entry(column, &format!("\\x{}", hex::encode(value)))?,
                _ => {}
            }
        }
        record.end()
    }
}
