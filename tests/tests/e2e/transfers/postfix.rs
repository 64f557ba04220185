//! Email and alerts, through Postfix.

use mail_parser::{MessageParser, MimeHeaders};
use reprise_model::Paging;
use reprise_tests::until;

use crate::transfers::email::email;
use crate::transfers::servers::Postfix;
use crate::transfers::*;

async fn start(security: &str) -> (Rig, Postfix) {
    let (rig, server) = (Rig::start().await, Postfix::start(security).await);
    rig.connect("mail", server.connection.clone()).await;
    (rig, server)
}

#[tokio::test(flavor = "multi_thread")]
async fn an_email_is_delivered_whole_after_encryption_and_a_login() {
    for security in ["starttls", "tls"] {
        let (rig, server) = start(security).await;
        write(&files_of(&rig).join("1.pdf"), noise(200_000));
        let fields = json!({ "subject": "Grüße", "text": "One\n.\nTwo", "attachments": ["1.pdf"] });
        let step = run(&rig, email(fields)).await;
        step.went("ok: done");

        let [delivered] = &server.mail_for("buyer", 1).await[..] else { panic!("not one email") };
        assert!(String::from_utf8_lossy(delivered).contains("with ESMTPSA"), "encrypted, and after a login");
        let message = MessageParser::new().parse(delivered).unwrap();
        assert_eq!(step.output["message_id"], format!("<{}>", message.message_id().unwrap()));
        assert_eq!((message.subject().unwrap(), &*message.body_text(0).unwrap()), ("Grüße", "One\n.\nTwo"));
        let attachment = message.attachment(0).unwrap();
        assert!(attachment.attachment_name() == Some("1.pdf") && attachment.contents() == noise(200_000));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_domain_with_accents_needs_nothing_of_the_server() {
    let (rig, server) = start("starttls").await;
    rig.connect("mail", with(&server.connection, json!({ "from": "Café <shop@café.example>" }))).await;
    run(&rig, email(json!({ "to": "Jürgen <leser@Bücher.example>" }))).await.went("ok: done");
    let delivered = server.mail_for("leser", 1).await.remove(0);
    assert!(delivered.is_ascii());
    let message = MessageParser::new().parse(&delivered).unwrap();
    let to = message.to().unwrap().first().unwrap();
    assert_eq!((to.name(), to.address()), (Some("Jürgen"), Some("leser@xn--bcher-kva.example")));
    assert!(message.message_id().unwrap().ends_with("@xn--caf-dma.example"));
}

#[tokio::test(flavor = "multi_thread")]
async fn its_refusals_get_one_try() {
    let (rig, server) = start("starttls").await;
    let refused = async |fields, words| {
        run(&rig, email(fields)).await.went("permanent: not_done").saying(words);
    };
    refused(json!({ "cc": "nobody@example.com" }), "the address nobody@example.com: 550").await;
    write(&files_of(&rig).join("large.bin"), noise(MEGABYTE));
    refused(json!({ "attachments": ["large.bin"] }), "the message: 552").await;
    for (change, words) in [
        (json!({ "password": "another-password" }), "the login: 535"),
        (json!({ "username": null, "password": "" }), "554"),
        (json!({ "security": "none" }), "offers no login"),
        (json!({ "certificate": null }), "is not trusted"),
    ] {
        rig.connect("mail", with(&server.connection, change)).await;
        refused(json!({}), words).await;
    }
    rig.connect("mail", server.connection.clone()).await;
    run(&rig, email(json!({}))).await.went("ok: done");
    assert_eq!(server.mail_for("buyer", 1).await.len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn alerts_wait_for_a_refused_login_to_be_mended_and_each_has_its_own_id() {
    let (rig, server) = start("starttls").await;
    let settings = json!({ "email": { "connection": "mail", "to": "owner@example.com" } });
    let settings = rig.client.save_alert_settings(&serde_json::from_value(settings).unwrap()).await.unwrap();
    rig.connect("mail", with(&server.connection, json!({ "password": "another-password" }))).await;
    let test = rig.client.test_alert(&settings).await.unwrap().outcomes.remove(0);
    assert!(!test.ok && test.message.contains("refused the login: 535"), "{test:?}");
    for workflow in ["one", "two"] {
        let steps = json!([{ "id": "stop", "kind": "fail_run", "message": "Out of stock" }]);
        rig.publish_as(workflow, steps, json!({ "alert": true })).await;
        rig.client.start_run(workflow, &Rig::event(event())).await.unwrap();
    }
    let both_are_refused = async || {
        let alerts = rig.client.alerts(&Paging::default()).await.unwrap().items;
        Some(alerts).filter(|alerts| alerts.iter().filter(|alert| alert.undelivered.is_some()).count() == 2)
    };
    let alerts = until("two refusals", both_are_refused).await;

    rig.connect("mail", server.connection.clone()).await;
    let id_of = |message: &Vec<u8>| MessageParser::new().parse(message).unwrap().message_id().unwrap().to_owned();
    let mut ids: Vec<_> = server.mail_for("owner", 2).await.iter().map(id_of).collect();
    ids.sort();
    assert_eq!(ids, [1, 0].map(|index| format!("{}@example.com", alerts[index].id)));
    assert!(rig.client.test_alert(&settings).await.unwrap().outcomes[0].ok);
    assert_eq!(server.mail_for("owner", 3).await.len(), 3);
}
