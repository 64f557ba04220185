//! Saved connections as steps use them: finding one, checking its settings, and testing it.

use std::collections::BTreeMap;

use reprise_model::{ConnectionSettings, ConnectionTest, Failure, Secret, ShopifyConnection};

use crate::{FieldError, World, feeds, files, mail, net, shopify, transfer};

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
        ConnectionSettings::Shopify(shop) => check_shop(shop),
        ConnectionSettings::Secret(secret) if secret.value.is_none() => Err(FieldError::new("value", "it is empty")),
        ConnectionSettings::Secret(_) => Ok(()),
        ConnectionSettings::Smtp(smtp) => mail::check(smtp),
        ConnectionSettings::Sftp(sftp) => transfer::sftp::check(sftp),
        ConnectionSettings::Ftp(ftp) => transfer::ftp::check(ftp),
        ConnectionSettings::S3(s3) => files::bucket::check(s3),
        ConnectionSettings::Folder(folder) => files::folder::check(folder),
    }
}

fn check_shop(shop: &mut ShopifyConnection) -> Result<(), FieldError> {
    let typed = shop.shop.trim().to_lowercase();
    // People also paste the address of a page of their admin.
    let address = typed.trim_start_matches("https://").trim_start_matches("http://");
    let domain = address.trim_start_matches("admin.shopify.com/store/").split(['/', '?']).next().unwrap_or_default();
    let handle = domain.strip_suffix(".myshopify.com").unwrap_or(domain);
    if handle.is_empty() || !handle.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-') {
        return Err(FieldError::new(
            "shop",
            format!("“{typed}” is not a shop's address, such as example.myshopify.com"),
        ));
    }
    shop.shop = format!("{handle}.myshopify.com");
    for key in
        [&mut shop.client_secret, &mut shop.previous_client_secret, &mut shop.webhook_key, &mut shop.access_token]
    {
        *key = key.as_ref().map(|key| key.expose().trim()).filter(|key| !key.is_empty()).map(Secret::new);
    }
    if shop.client_secret.is_none() && shop.webhook_key.is_none() {
        return Err(FieldError::new("client_secret", "it is needed. Shopify shows it in the app's Settings"));
    }
    if let Some(address) = &shop.api_url {
        net::web_address(address).map_err(|message| FieldError::new("api_url", message))?;
    }
    feeds::check(shop)
}

/// Reaches the other side with these settings, changing nothing there.
pub async fn test(world: &World, settings: &ConnectionSettings) -> ConnectionTest {
    match settings {
        ConnectionSettings::Smtp(smtp) => mail::test(smtp).await,
        ConnectionSettings::Sftp(sftp) => transfer::sftp::test(sftp).await,
        ConnectionSettings::Ftp(ftp) => transfer::ftp::test(ftp).await,
        ConnectionSettings::S3(s3) => files::bucket::test(world, s3).await,
        ConnectionSettings::Folder(folder) => files::folder::test(folder).await,
        ConnectionSettings::Shopify(shop) => shopify::test(world, shop).await,
        ConnectionSettings::Secret(_) => {
            ConnectionTest { message: "This kind of connection has no test.".to_owned(), ..ConnectionTest::default() }
        }
    }
}
