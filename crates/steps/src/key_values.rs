//! The store of values that the engine lends to steps.

use crate::prelude::*;

/// Where the values are kept. One that has expired counts as missing.
#[async_trait]
pub trait KeyValues: Send + Sync {
    async fn get(&self, key: &str) -> Result<Option<Value>, Failure>;

    async fn set(&self, key: &str, value: &Value, life: Option<Duration>) -> Result<(), Failure>;

    async fn delete(&self, key: &str) -> Result<(), Failure>;

    /// Adds atomically. A missing value starts at 0, and only then does `life` apply. None, and no change, if the
    /// value is no whole number or the sum would not fit.
    async fn count_up(&self, key: &str, by: i64, life: Option<Duration>) -> Result<Option<i64>, Failure>;
}
