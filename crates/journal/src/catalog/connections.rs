//! Saved connections. Secrets arrive here already sealed.

use super::CatalogReader;
use crate::prelude::*;

#[derive(Clone)]
pub struct StoredConnection {
    pub name: String,
    /// With every secret taken out.
    pub settings: ConnectionSettings,
    pub sealed_secrets: Vec<u8>,
    pub updated_at: DateTime<Utc>,
}

/// Saves and deletes connections.
#[derive(Clone)]
pub struct ConnectionStore {
    pub(crate) db: Arc<Db>,
}

impl ConnectionStore {
    pub async fn save_connection(&self, connection: StoredConnection) -> Result<()> {
        let query = sql::query(
            "INSERT INTO connections (name, settings, secrets, updated_at) VALUES ($1, $2, $3, $4)
             ON CONFLICT (name) DO UPDATE SET settings = $2, secrets = $3, updated_at = $4",
        )
        .bind((connection.name, json(&connection.settings)?, connection.sealed_secrets, connection.updated_at));
        self.db.execute(query).await.map(drop)
    }

    /// Returns whether there was one.
    pub async fn delete_connection(&self, name: &str) -> Result<bool> {
        self.db.execute(sql::query("DELETE FROM connections WHERE name = $1").bind(name.to_owned())).await
    }
}

impl CatalogReader {
    pub async fn connections(&self) -> Result<Vec<StoredConnection>> {
        let read = |row: &DbRow| {
            Ok(read_row!(row => StoredConnection {
                name, settings as json, sealed_secrets from "secrets", updated_at as time
            }))
        };
        sql::query("SELECT * FROM connections ORDER BY name").fetch_all(&self.readers).await?.iter().map(read).collect()
    }
}
