//! OAuth 2, against a real authorisation server.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::join_all;
use parking_lot::Mutex;
use reprise_testbed::AuthServer;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use super::*;

fn order() -> Value {
    json!([{ "id": "call", "kind": "http_request", "connection": "crm", "method": "POST", "url": "/orders" }])
}

async fn begin_sign_in(rig: &Rig, name: &str) -> String {
    rig.client.begin_sign_in(name, &BeginSignIn { engine_url: format!("http://{}", rig.address) }).await.unwrap().url
}

async fn signed_in() -> (Scene, AuthServer) {
    let (scene, server) = (Scene::start().await, AuthServer::start().await);
    scene.connect("crm", server.person()).await;
    assert!(server.sign_in(&begin_sign_in(&scene, "crm").await).await.contains("“crm” is signed in"));
    (scene, server)
}

#[tokio::test]
async fn a_clients_token_is_shared_replaced_when_it_is_refused_and_never_stored() {
    let (scene, server) = (Scene::start().await, AuthServer::start().await);
    scene.connect("crm", server.machine()).await;
    scene.publish(order()).await;
    for run in join_all((0..8).map(|id| scene.begin(json!({ "id": id })))).await {
        assert_eq!(scene.finished(run).await.row("call").output["body"]["seen"], "••secret••");
    }
    assert_eq!(server.tally().await, [1, 0, 8]);
    server.end_tokens().await;
    assert_eq!(scene.run_order().await.classes("call"), [Some(NotExecuted), None]);
    assert_eq!(server.tally().await, [2, 0, 9]);
}

#[tokio::test]
async fn a_token_that_was_just_fetched_and_is_refused_is_permanent() {
    let (scene, server) = (Scene::start().await, AuthServer::start().await);
    scene.crm.script("/orders", [401]);
    scene.connect("crm", with(server.machine(), json!({ "url": scene.crm.url("") }))).await;
    let run = scene.run(order(), event()).await;
    assert_fails(&run, Permanent, "The login was refused");
    assert_eq!((run.classes("call").len(), scene.reviews().await.len()), (1, 0));
}

#[tokio::test]
async fn a_wrong_secret_gets_the_servers_reason_and_the_run_can_be_resumed() {
    let (scene, server) = (Scene::start().await, AuthServer::start().await);
    let wrong = with(server.machine(), json!({ "client_secret": "wrong" }));
    assert!(
        test_of(&scene, server.machine()).await.ok
            && test_of(&scene, wrong.clone()).await.message.contains("invalid_client")
    );
    scene.connect("crm", wrong).await;
    let run = scene.run(order(), event()).await;
    assert_fails(&run, Permanent, "invalid_client, client authentication failed");
    scene.connect("crm", server.machine()).await;
    assert_succeeds(&scene.resume(&run, json!({})).await.unwrap());
}

#[tokio::test]
async fn a_token_server_that_is_down_has_let_nothing_be_sent_and_one_that_is_sloppy_will_do() {
    let scene = Scene::start().await;
    let token = Reply::from(200).body(json!({ "access_token": "made/up+token", "expires_in": "3599" }));
    let token_url = scene.crm.script("/token", [Reply::lost_request(), 500.into(), token]);
    scene.crm.script("/orders", [Reply::from(201).body(r#"{ "seen": "made\/up\u002Btoken" }"#)]);
    let login = json!({ "kind": "oauth2", "url": scene.crm.url(""), "token_url": token_url, "client_id": "id", "client_secret": "made-up", "secret_in_form": true });
    scene.connect("crm", login).await;
    let run = scene.run(order(), event()).await;
    assert_eq!(run.classes("call"), [Some(NotExecuted), Some(NotExecuted), None]);
    assert_eq!(run.row("call").output["body"]["seen"], "••secret••");
    assert_eq!(scene.crm.requests()[0].body, "grant_type=client_credentials&client_id=id&client_secret=made-up");
}

/// The server ends the sign-in if it sees a refresh token twice.
#[tokio::test]
async fn a_sign_in_outlasts_crashes_tests_and_saves_as_each_refresh_token_is_stored_before_its_access_token_is_used() {
    let (mut scene, server) = signed_in().await;
    scene.publish(order()).await;
    for _ in 0..3 {
        assert_succeeds(&scene.run_order().await);
        scene.crash().await;
        scene.start_again().await;
    }
    let saved = scene.client.connections().await.unwrap().items.remove(0);
    assert_eq!(saved.stored_secrets, ["client_secret", "refresh_token"]);
    // Tests share no token, so each renews, as another engine would.
    let tests = join_all((0..4).map(|_| scene.client.test_connection("crm", &saved.settings))).await;
    assert!(tests.iter().all(|test| test.as_ref().unwrap().ok), "{tests:?}");
    scene.client.save_connection("crm", &saved.settings).await.unwrap();
    assert_succeeds(&scene.run_order().await);
    assert_eq!(server.tally().await, [9, 0, 4]);

    assert_eq!(scene.count_rows("sign_ins").await, 1);
    scene.client.delete_connection("crm").await.unwrap();
    assert_eq!(scene.count_rows("sign_ins").await, 0);
}

#[tokio::test]
async fn a_sign_in_that_has_ended_says_so_and_a_new_one_lets_the_run_go_on() {
    let (scene, server) = signed_in().await;
    assert_succeeds(&scene.run(order(), event()).await);
    server.end_sign_ins().await;
    let run = scene.run_order().await;
    assert_fails(&run, Permanent, "Sign in again under Connections");
    server.sign_in(&begin_sign_in(&scene, "crm").await).await;
    assert_succeeds(&scene.resume(&run, json!({})).await.unwrap());
    assert_eq!((server.tally().await[2], scene.count_rows("sign_ins").await), (2, 1));

    scene.connect("crm", server.machine()).await;
    assert_succeeds(&scene.run_order().await);
    assert_eq!(scene.count_rows("sign_ins").await, 0);
}

#[tokio::test]
async fn a_return_counts_once_in_time_and_for_the_settings_that_it_began_with() {
    let (scene, server) = (Scene::start().await, AuthServer::start().await);
    let page = async |address: &str| Rig::http().get(address).send().await.unwrap().text().await.unwrap();
    let back = async || server.consent(&begin_sign_in(&scene, "crm").await).await;
    scene.connect("crm", server.person()).await;

    let address = back().await;
    assert!(page(&address.replace("state=", "state=A")).await.contains("is over"));
    assert!(
        page(&address.replace("code=", "error=access_denied&was="))
            .await
            .contains("did not sign you in: access_denied")
    );
    scene.connect("crm", server.person()).await;
    assert!(page(&address).await.contains("is over"));
    let address = back().await;
    scene.skip(16 * 60);
    assert!(page(&address).await.contains("is over"));
    assert_fails(&scene.run(order(), event()).await, Permanent, "Nobody has signed in yet");

    let address = back().await;
    assert!(page(&address).await.contains("is signed in") && page(&address).await.contains("is over"));
    scene.connect("brief", with(server.person(), json!({ "scopes": "openid orders" }))).await;
    assert!(server.sign_in(&begin_sign_in(&scene, "brief").await).await.contains("No refresh token came"));
}

/// Takes only XOAUTH2, as Microsoft 365 does. Returns its port, and who has sent each message.
async fn mail_server(tokens: Arc<AuthServer>) -> (u16, Arc<Mutex<Vec<String>>>) {
    let (listener, senders) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Arc::<Mutex<Vec<String>>>::default());
    let answer = (listener.local_addr().unwrap().port(), senders.clone());
    tokio::spawn(async move {
        while let Ok((mut socket, _)) = listener.accept().await {
            let (reader, mut writer) = socket.split();
            let (mut lines, mut user, mut reply) = (BufReader::new(reader).lines(), None, "220 ready\r\n");
            while let (Ok(()), Ok(Some(line))) = (writer.write_all(reply.as_bytes()).await, lines.next_line().await) {
                let is_in_message = reply.is_empty() || reply.starts_with("354");
                reply = match (line.as_str(), &user) {
                    (".", Some(user)) => (senders.lock().push(String::clone(user)), "250 queued\r\n").1,
                    _ if is_in_message => "",
                    (line, _) if line.starts_with("EHLO") => "250-mail.example\r\n250 AUTH LOGIN XOAUTH2\r\n",
                    (line, _) if line.starts_with("AUTH XOAUTH2 ") => {
                        let login = String::from_utf8(BASE64_STANDARD.decode(&line[13..]).unwrap()).unwrap();
                        let (name, token) =
                            login.strip_suffix("\x01\x01").unwrap().split_once("\x01auth=Bearer ").unwrap();
                        user = tokens.accepts(token).await.then(|| name.to_owned());
                        if user.is_some() {
                            "235 2.7.0 welcome\r\n"
                        } else {
                            "535 5.7.3 Authentication unsuccessful\r\n"
                        }
                    }
                    ("QUIT", _) => "221 bye\r\n",
                    (_, None) => "530 5.7.57 Client not authenticated\r\n",
                    ("DATA", _) => "354 go on\r\n",
                    _ => "250 ok\r\n",
                };
            }
        }
    });
    answer
}

#[tokio::test]
async fn email_logs_in_with_a_token_and_gets_a_new_one_when_that_is_refused() {
    let (scene, server) = (Scene::start().await, Arc::new(AuthServer::start().await));
    let (port, senders) = mail_server(server.clone()).await;
    let mail = json!({ "kind": "smtp_oauth2", "host": "127.0.0.1", "port": port, "security": "none", "from": "shop@example.com", "username": "shop@example.com" });
    let mut mail = with(server.person(), mail);
    mail.as_object_mut().unwrap().remove("url");
    scene.connect("mail", mail).await;
    server.sign_in(&begin_sign_in(&scene, "mail").await).await;

    let send = json!([{ "id": "call", "kind": "send_email", "connection": "mail", "to": "ann@example.com", "subject": "Hello", "text": "Hello" }]);
    assert_succeeds(&scene.run(send, event()).await);
    server.end_tokens().await;
    assert_eq!(scene.run_order().await.classes("call"), [Some(NotExecuted), None]);
    assert_eq!(*senders.lock(), ["user=shop@example.com"; 2]);
    let email = Some(EmailAlerts { connection: "mail".into(), to: "owner@example.com".into() });
    scene.client.save_alert_settings(&AlertSettings { email, webhook_secret: None }).await.unwrap();
}
