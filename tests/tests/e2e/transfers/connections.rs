//! "Test connection", and settings that are refused.

use std::collections::BTreeSet;

use reprise_model::form::Control;
use reprise_model::{ConnectionSettings, ConnectionTest};
use russh::MethodKind;

use crate::transfers::servers::{Certificate, FileServer, MailServer, new_key, password_server};
use crate::transfers::*;

async fn test(rig: &Rig, connection: &Value, change: Value) -> Result<ConnectionTest, String> {
    let settings = serde_json::from_value(with(connection, change)).unwrap();
    rig.client.test_connection("tested", &settings).await.map_err(|error| error.to_string())
}

async fn works(rig: &Rig, connection: &Value, change: Value) {
    let result = test(rig, connection, change).await.unwrap();
    assert!(result.ok, "{}", result.message);
}

async fn fails(rig: &Rig, connection: &Value, change: Value, words: &str) {
    let message = test(rig, connection, change).await.map_or_else(
        |refusal| refusal,
        |result| {
            assert!(!result.ok, "{}", result.message);
            result.message
        },
    );
    assert!(message.contains(words), "{message}");
}

#[tokio::test(flavor = "multi_thread")]
async fn mail_and_ftp_servers_are_trusted_only_with_their_certificate() {
    let rig = Rig::start().await;
    for security in ["starttls", "tls"] {
        let (mail, ftp) = (MailServer::start(security).await, FileServer::ftp(security).await);
        for connection in [&mail.connection, &ftp.connection] {
            works(&rig, connection, json!({ "host": " 127.0.0.1 " })).await;
            fails(&rig, connection, json!({ "password": "another-password" }), "refused the login").await;
            fails(&rig, connection, json!({ "certificate": null }), "is not trusted").await;
            fails(&rig, connection, json!({ "certificate": Certificate::generate().pem }), "is not trusted").await;
            fails(&rig, connection, json!({ "certificate": "text" }), "PEM").await;
            fails(&rig, connection, json!({ "host": "127.0.0.1:25" }), "without port").await;
        }
        fails(&rig, &ftp.connection, json!({ "folder": "missing" }), "folder “missing”").await;
        fails(&rig, &mail.connection, json!({ "from": "shop" }), "not one email address").await;
        assert_eq!((mail.take().len(), ftp.names().len()), (0, 0));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_sftp_server_shows_its_key_and_takes_every_kind_of_ours() {
    let (rig, server) = (Rig::start().await, FileServer::sftp("").await);
    let first = test(&rig, &server.connection, json!({ "host_key": null })).await.unwrap();
    assert_eq!((first.ok, first.host_key.as_deref()), (false, server.connection["host_key"].as_str()));
    fails(&rig, &server.connection, json!({ "folder": server.path("missing") }), "No such file").await;
    fails(&rig, &server.connection, json!({ "host_key": "aa:bb" }), "SHA256:").await;
    for algorithm in ["rsa", "ecdsa"] {
        let key = new_key(algorithm, "");
        server.authorize(&key);
        works(&rig, &server.connection, json!({ "private_key": key.private })).await;
    }
    let locked = new_key("ed25519", "made-up-passphrase");
    server.authorize(&locked);
    let connection = with(&server.connection, json!({ "private_key": locked.private }));
    works(&rig, &connection, json!({ "passphrase": "made-up-passphrase" })).await;
    fails(&rig, &connection, json!({}), "needs its passphrase").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_sftp_password_is_given_in_the_way_that_the_server_asks() {
    let rig = Rig::start().await;
    for method in [MethodKind::Password, MethodKind::KeyboardInteractive] {
        let connection = password_server(method).await;
        works(&rig, &connection, json!({})).await;
        fails(&rig, &connection, json!({ "password": "another-password" }), "refused the login").await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bucket_or_a_folder_is_only_looked_at() {
    let (rig, server) = (Rig::start().await, FileServer::bucket().await);
    works(&rig, &server.connection, json!({})).await;
    fails(&rig, &server.connection, json!({ "secret_access_key": "another-secret" }), "403").await;
    fails(&rig, &server.connection, json!({ "bucket": "missing" }), "NoSuchBucket").await;
    fails(&rig, &server.connection, json!({ "bucket": "a/b" }), "letters, digits").await;
    let folder = json!({ "kind": "folder", "path": server.path("") });
    works(&rig, &folder, json!({})).await;
    fails(&rig, &folder, json!({ "path": server.path("missing") }), "could not be reached").await;
    fails(&rig, &folder, json!({ "path": "files" }), "full path").await;
    assert!(server.names().is_empty());
}

#[tokio::test]
async fn a_kinds_form_has_all_its_settings_and_hides_all_its_secrets() {
    let kinds = Rig::start().await.client.connection_kinds().await.unwrap().items;
    assert!(!kinds.is_empty());
    for form in kinds {
        let filled = form.fields.iter().map(|field| match &field.control {
            Control::Port => (&field.name, json!(1)),
            Control::Flag => (&field.name, json!(true)),
            Control::Choice { options } => (&field.name, json!(options[0].value)),
            _ => (&field.name, json!("text")),
        });
        let filled = with(&filled.collect(), json!({ "kind": form.kind }));
        let mut settings: ConnectionSettings = serde_json::from_value(filled.clone()).unwrap();
        assert_eq!(json!(settings), filled);

        let hidden = form.fields.iter().filter(|field| field.secret).map(|field| field.name.as_str());
        let sealed = settings.secrets_mut().into_iter().map(|(name, _)| name);
        assert_eq!(BTreeSet::from_iter(hidden), BTreeSet::from_iter(sealed), "{}", form.kind);
    }
}
