//! Saved connections as steps use them: finding one, checking its settings, and testing it.

use std::collections::BTreeMap;

use reprise_model::{ConnectionSettings, ConnectionTest, Failure, ShopifyConnection};

use crate::{FieldError, World, files, mail, transfer};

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

/// Tidies settings as people type them, and refuses those that cannot work.
pub fn check(settings: &mut ConnectionSettings) -> Result<(), FieldError> {
    match settings {
        ConnectionSettings::Secret(secret) if secret.value.is_none() => Err(FieldError::new("value", "it is empty")),
        ConnectionSettings::Secret(_) | ConnectionSettings::Shopify(_) => Ok(()),
        ConnectionSettings::Smtp(smtp) => mail::check(smtp),
        ConnectionSettings::Sftp(sftp) => transfer::sftp::check(sftp),
        ConnectionSettings::Ftp(ftp) => transfer::ftp::check(ftp),
        ConnectionSettings::S3(s3) => files::bucket::check(s3),
        ConnectionSettings::Folder(folder) => files::folder::check(folder),
    }
}

/// Reaches the other side with these settings, changing nothing there.
pub async fn test(world: &World, settings: &ConnectionSettings) -> ConnectionTest {
    match settings {
        ConnectionSettings::Smtp(smtp) => mail::test(smtp).await,
        ConnectionSettings::Sftp(sftp) => transfer::sftp::test(sftp).await,
        ConnectionSettings::Ftp(ftp) => transfer::ftp::test(ftp).await,
        ConnectionSettings::S3(s3) => files::bucket::test(world, s3).await,
        ConnectionSettings::Folder(folder) => files::folder::test(folder).await,
        ConnectionSettings::Secret(_) | ConnectionSettings::Shopify(_) => {
            ConnectionTest { message: "This kind of connection has no test.".to_owned(), ..ConnectionTest::default() }
        }
    }
}
