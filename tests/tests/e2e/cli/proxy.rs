//! An engine whose only way out is a proxy. The proxy answers for an address that is set aside for examples.

use std::sync::Arc;

use parking_lot::Mutex;
use reprise_tests::Destination;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::cli::program::Program;
use crate::transfers::servers::{Certificate, serve};

const OUTSIDE: &str = "203.0.113.7";
const LOGIN: &str = "proxy-authorization: basic ywrhonbhc3m=";

/// The first line of each request that the proxy has passed on.
type Passed = Arc<Mutex<Vec<String>>>;

/// Passes everything that comes with its login on to `behind`.
async fn behind_a_proxy(behind: &Destination, login: &str) -> (Program, Passed) {
    let (Certificate { pem, acceptor, .. }, passed) = (Certificate::for_name(OUTSIDE), Passed::default());
    let (address, log) = (behind.url("").replace("http://", ""), passed.clone());
    let port = serve(move |socket| {
        let (address, log, acceptor) = (address.clone(), log.clone(), acceptor.clone());
        async move {
            let (mut client, mut head) = (BufReader::new(socket), String::new());
            while !head.ends_with("\r\n\r\n") && client.read_line(&mut head).await? > 0 {}
            if !head.to_lowercase().contains(LOGIN) {
                return client.write_all(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n").await;
            }
            log.lock().extend(head.split(" HTTP/").next().map(str::to_owned));
            let mut server = TcpStream::connect(address).await?;
            if head.starts_with("CONNECT") {
                client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                return tokio::io::copy_bidirectional(&mut acceptor.accept(client).await?, &mut server).await.map(drop);
            }
            server.write_all(head.replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n").as_bytes()).await?;
            tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
        }
    });
    let (mut program, proxy) = (Program::new(), format!("http://{login}@127.0.0.1:{}", port.await));
    program.write("trusted.pem", pem);
    // These come before the same names in lower case.
    program.environment = vec![
        ("HTTPS_PROXY", proxy.clone()),
        ("HTTP_PROXY", proxy),
        ("NO_PROXY", String::new()),
        ("SSL_CERT_FILE", program.path("trusted.pem").display().to_string()),
    ];
    program.serve().await;
    (program, passed)
}

/// The step's row.
async fn run(program: &Program, mut step: Value) -> Value {
    (step["id"], step["if_it_fails"]) = (json!("it"), json!({ "retry": false }));
    program.publish("flow", &[step]).await;
    let shown = program.ask("workflows run flow --event event.json --json").await;
    serde_json::from_str::<Value>(&shown.out).unwrap()["steps"][0].take()
}

fn post(url: String) -> Value {
    json!({ "kind": "http_request", "method": "POST", "url": url, "json": { "order": 1 } })
}

#[tokio::test]
async fn steps_and_the_command_line_go_out_through_it() {
    let crm = Destination::start().await;
    let (program, passed) = behind_a_proxy(&crm, "ada:pass").await;
    for scheme in ["http", "https"] {
        assert_eq!(run(&program, post(format!("{scheme}://{OUTSIDE}/orders"))).await["status"], "succeeded");
    }
    assert_eq!(crm.records(), [json!({ "order": 1 }), json!({ "order": 1 })]);
    assert!(!crm.requests()[1].headers.contains_key("proxy-authorization"));

    let endpoint = format!("http://{OUTSIDE}");
    let bucket = json!({ "kind": "s3", "bucket": "b", "endpoint": endpoint, "access_key_id": "a", "secret_access_key": "made-up" });
    program.write("bucket.json", bucket);
    program.ask("connections set bucket bucket.json").await.expect(0, &["Saved"]);
    run(&program, json!({ "kind": "storage", "connection": "bucket", "operation": "delete", "path": "a" })).await;
    program.run(&format!("connections delete mail --url https://{OUTSIDE} --data data")).await.expect(0, &["Deleted"]);

    passed.lock().dedup();
    let tunnel = format!("CONNECT {OUTSIDE}:443");
    assert_eq!(
        *passed.lock(),
        [&format!("POST {endpoint}/orders"), &tunnel, &format!("DELETE {endpoint}/b/a"), &tunnel].map(String::clone)
    );
}

#[tokio::test]
async fn the_guard_holds_and_an_allowed_inside_host_is_reached_directly() {
    let crm = Destination::start().await;
    let (program, passed) = behind_a_proxy(&crm, "ada:pass").await;
    let refused = crm.url("/inside").replace("127.0.0.1", "127.0.0.2");
    crm.script("/moved", [reprise_tests::Reply::from(302).header("location", &refused)]);
    for url in [refused, format!("http://{OUTSIDE}/moved")] {
        let row = run(&program, json!({ "kind": "http_request", "url": url })).await;
        assert!(row["error"].as_str().unwrap().contains("--allow-host 127.0.0.2"), "{row}");
    }
    for host in ["127.0.0.1", "localhost"] {
        assert_eq!(run(&program, post(crm.url("/allowed").replace("127.0.0.1", host))).await["status"], "succeeded");
    }
    assert_eq!(*passed.lock(), [format!("GET http://{OUTSIDE}/moved")]);
    assert_eq!((crm.hits("/inside"), crm.hits("/allowed")), (0, 2));
}

#[tokio::test]
async fn a_proxy_that_refuses_is_named_and_nothing_counts_as_sent() {
    let crm = Destination::start().await;
    let (program, _) = behind_a_proxy(&crm, "ada:mistyped").await;
    let row = run(&program, post(format!("https://{OUTSIDE}/orders"))).await;
    let error = row["error"].as_str().unwrap();
    assert!(error.contains("through the proxy 127.0.0.1:") && error.contains("authorization required"), "{error}");
    assert!(!error.contains("mistyped"));
    assert_eq!((&row["applied"], crm.requests().len()), (&json!("not_done"), 0));
}
