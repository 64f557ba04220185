//! Send email.

use mail_parser::{MessageParser, MimeHeaders};

use crate::transfers::servers::MailServer;
use crate::transfers::servers::Moment::{After, AnswerTo, Before, Start};
use crate::transfers::servers::Trouble::{Answer, Cut, Stall};
use crate::transfers::*;

const END: &str = "\r\n.\r\n";

async fn start(security: &'static str) -> (Rig, MailServer) {
    let (rig, server) = (Rig::start().await, MailServer::start(security).await);
    rig.connect("mail", server.connection.clone()).await;
    (rig, server)
}

pub fn email(fields: Value) -> Value {
    let plain = json!({ "kind": "send_email", "connection": "mail", "to": "buyer@example.com", "subject": "Hello", "text": "Hi" });
    with(&plain, fields)
}

#[tokio::test(flavor = "multi_thread")]
async fn arrives_whole_under_every_security() {
    for security in ["none", "starttls", "tls"] {
        let (rig, server) = start(security).await;
        write(&files_of(&rig).join("invoices/1.pdf"), noise(200_000));
        let fields = json!({
            "to": "{{ event.name }} <buyer@example.com>", "cc": "cc@example.com, buyer@example.com", "bcc": "blind@example.com",
            "subject": "Grüße {{ event.note }}", "text": "One\n.\nOrder {{ event.id }}", "html": "<p>{{ event.note }}</p>",
            "attachments": ["invoices/1.pdf"],
        });
        let step = run(&rig, email(fields)).await;
        step.went("ok: done");

        let [delivered] = &server.take()[..] else { panic!("not one email") };
        assert_eq!(delivered.to, ["buyer@example.com", "cc@example.com", "blind@example.com"]);
        let message = MessageParser::new().parse(&delivered.message).unwrap();
        assert_eq!(step.output["message_id"], format!("<{}>", message.message_id().unwrap()));
        assert_eq!(message.subject().unwrap(), "Grüße ../<b>x</b>  Bcc: eve@example.com");
        assert!(message.bcc().is_none());
        assert_eq!(message.body_text(0).unwrap(), "One\r\n.\r\nOrder 820982911946154508");
        assert!(message.body_html(0).unwrap().starts_with("<p>../&lt;b&gt;x"));
        let attachment = message.attachment(0).unwrap();
        assert_eq!(attachment.attachment_name(), Some("1.pdf"));
        assert!(attachment.contents() == noise(200_000));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn is_tried_again_while_nothing_can_have_been_sent() {
    let (rig, server) = start("none").await;
    let troubles = [
        (Start, Cut),
        (Start, Answer("421 4.7.0 Try again later\r\n")),
        (Before("AUTH"), Answer("454 4.7.0 Temporary authentication failure\r\n")),
        (AnswerTo("MAIL FROM"), Cut),
        (Before("RCPT TO"), Answer("451 4.7.1 Greylisted\r\n")),
        (AnswerTo("DATA"), Stall),
    ];
    for (moment, trouble) in troubles {
        server.proxy.plan(moment, trouble);
        run(&rig, email(json!({ "timeout_seconds": PATIENCE_SECONDS }))).await.went("not_executed ok: done");
        assert_eq!((server.take().len(), server.proxy.take_connections()), (1, 2));
    }

    run(&rig, email(json!({ "to": "rate@example.com" }))).await.went(NEVER_REACHED).saying("454");
    let closed = ReservedPort::take();
    rig.connect("mail", with(&server.connection, json!({ "port": closed.number() }))).await;
    run(&rig, email(json!({}))).await.went(NEVER_REACHED).saying("No connection");
    assert_eq!(server.take().len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn is_tried_again_after_a_break_in_the_middle_of_the_message() {
    let (rig, server) = start("none").await;
    // More than the system buffers, so that the break is noticed before the end is written.
    write(&files_of(&rig).join("large.bin"), noise(10 * MEGABYTE));
    server.proxy.plan(After(10_000), Cut);
    run(&rig, email(json!({ "attachments": ["large.bin"] }))).await.went("not_executed ok: done");
    assert_eq!(server.take().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn is_not_sent_twice_when_the_answer_to_its_end_is_lost() {
    let (rig, server) = start("none").await;
    for trouble in [Cut, Stall] {
        server.proxy.plan(AnswerTo(END), trouble);
        let step = run(&rig, email(json!({ "timeout_seconds": PATIENCE_SECONDS }))).await;
        step.went("unknown: uncertain").saying("may have been sent");
        assert_eq!((server.take().len(), server.proxy.take_connections()), (1, 1));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn lasting_refusals_get_one_try() {
    let (rig, server) = start("none").await;
    let refused = async |fields, words| {
        run(&rig, email(fields)).await.went("permanent: not_done").saying(words);
    };
    refused(json!({ "cc": "nobody@example.com" }), "the address nobody@example.com: 550").await;
    refused(json!({ "to": "quota@example.com" }), "454 Throttling failure: Daily").await;
    refused(json!({ "attachments": ["missing.pdf"] }), "no file “missing.pdf”").await;
    server.proxy.plan(Before("RCPT TO"), Answer("450 4.1.1 User unknown\r\n"));
    refused(json!({}), "450").await;
    server.proxy.plan(Before("AUTH"), Answer("454 4.7.8 Invalid credentials\r\n"));
    refused(json!({}), "the login: 454").await;
    rig.connect("mail", with(&server.connection, json!({ "password": "another-password" }))).await;
    refused(json!({}), "the login: 535").await;
    rig.connect("mail", with(&server.connection, json!({ "security": "starttls" }))).await;
    refused(json!({}), "does not offer STARTTLS").await;
    assert_eq!(server.take().len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_value_adds_no_recipient_and_a_preview_sends_nothing() {
    let (rig, server) = start("none").await;
    let two = email(json!({ "to": "{{ 'a@example.com, eve@example.com' }}" }));
    run(&rig, two).await.saying("is not one email address");
    let shown = preview(&rig, email(json!({ "text": "Order {{ event.id }}" }))).await.sent.unwrap();
    assert_eq!((&*shown.headline, shown.body.as_deref()), ("Email “Hello”", Some("Order 820982911946154508")));
    assert_eq!(server.proxy.take_connections(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_practice_mailbox_shows_what_it_is_sent() {
    let rig = Rig::start().await;
    let practice = reprise_practice::Practice::start(rig.client.clone(), rig.address).await.unwrap();
    write(&files_of(&rig).join("note.txt"), "A note");
    run(&rig, email(json!({ "subject": "Grüße", "attachments": ["note.txt"] }))).await.went("ok: done");
    let [mail] = &practice.state().mails[..] else { panic!("not one email") };
    assert_eq!((&*mail.to[0], &*mail.subject, &*mail.text), ("buyer@example.com", "Grüße", "Hi"));
    assert_eq!(mail.attachments, ["note.txt"]);
    practice.stop().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failure_alert_arrives_with_its_cause_and_a_link() {
    let (rig, server) = start("starttls").await;
    let settings = json!({ "email": { "connection": "mail", "to": "owner@example.com" } });
    rig.client.save_alert_settings(&serde_json::from_value(settings).unwrap()).await.unwrap();
    let steps = json!([{ "id": "stop", "kind": "fail_run", "message": "Out of stock" }]);
    rig.publish_as("main", steps, json!({ "alert": true })).await;
    let run = rig.begin(json!({ "name": "#1042" })).await;

    let delivered = reprise_tests::until("the alert", async || server.take().pop()).await;
    let message = MessageParser::new().parse(&delivered.message).unwrap();
    assert_eq!(
        (delivered.to[0].as_str(), message.subject()),
        ("owner@example.com", Some("“main” failed for Order #1042"))
    );
    assert_eq!(message.body_text(0).unwrap().trim(), format!("stop: Out of stock\r\n\r\nreprise://runs/{run}"));
}
