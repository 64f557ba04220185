//! Saved connections as steps use them.

mod kind;

use std::collections::BTreeMap;

use reprise_model::{ConnectionSettings, Failure, ShopifyConnection};

pub use self::kind::{ConnectionGroup, ConnectionKind};

/// The saved connections by name, with their secrets.
#[derive(Debug, Default)]
pub struct Connections(BTreeMap<String, ConnectionSettings>);

impl FromIterator<(String, ConnectionSettings)> for Connections {
    fn from_iter<I: IntoIterator<Item = (String, ConnectionSettings)>>(connections: I) -> Self {
        Self(connections.into_iter().collect())
    }
}

impl Connections {
    pub fn get(&self, name: &str) -> Result<&ConnectionSettings, Failure> {
        self.0.get(name).ok_or_else(|| {
            Failure::permanent(format!("There is no usable connection named “{name}”. Add it under Connections."))
        })
    }

    pub fn shops(&self) -> impl Iterator<Item = &ShopifyConnection> {
        self.0.values().filter_map(|settings| match settings {
            ConnectionSettings::Shopify(shop) => Some(shop),
            _ => None,
        })
    }
}
