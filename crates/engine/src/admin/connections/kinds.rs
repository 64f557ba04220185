//! Hands a connection's settings to the code of their kind. Settings without a kind here do not compile.

use reprise_model::*;
use reprise_services::{Discord, Klaviyo, Sheets, Slack, Twilio};
use reprise_shopify::connection::ShopifyStore;
use reprise_steps::{ConnectionKind, FieldError, World};

use super::SavedConnections;

macro_rules! kinds {
    ($($settings:ident => $kind:ty,)*) => {
        impl SavedConnections {
            pub fn kinds(&self) -> Vec<ConnectionForm> {
                vec![$(<$kind>::described()),*]
            }
        }

        pub(crate) fn check(settings: &mut ConnectionSettings) -> Result<(), FieldError> {
            match settings {
                $(ConnectionSettings::$settings(settings) => <$kind>::check(settings),)*
            }
        }

        pub(crate) async fn test(world: &World, settings: &ConnectionSettings) -> ConnectionTest {
            match settings {
                $(ConnectionSettings::$settings(settings) => <$kind>::test(world, settings).await,)*
            }
        }
    };
}

kinds! {
    Shopify => ShopifyStore,
    Slack => Slack,
    GoogleSheets => Sheets,
    Klaviyo => Klaviyo,
    Discord => Discord,
    Twilio => Twilio,
    Smtp => SmtpConnection,
    SmtpOauth2 => OauthSmtpConnection,
    ApiKey => ApiKeyConnection,
    Basic => BasicConnection,
    Oauth2 => OauthConnection,
    Secret => PlainSecret,
    Sftp => SftpConnection,
    Ftp => FtpConnection,
    S3 => S3Connection,
    Folder => FolderConnection,
}
