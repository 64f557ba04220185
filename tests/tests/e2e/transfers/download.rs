//! Download file.

use axum::Router;
use axum::body::Body;
use axum::extract::Path as Route;
use axum::http::StatusCode;
use axum::response::Redirect;
use axum::routing::get;
use tokio::net::TcpListener;

use crate::transfers::servers::Moment::{After, AnswerTo};
use crate::transfers::servers::Proxy;
use crate::transfers::servers::Trouble::{Cut, Stall};
use crate::transfers::*;

const SIZE: usize = 500_000;

async fn web_server() -> Proxy {
    let unannounced = || Body::from_stream(futures::stream::iter([Ok::<_, String>(noise(SIZE))]));
    let router = Router::new()
        .route("/file", get(async || noise(SIZE)))
        .route("/unannounced", get(move || async move { unannounced() }))
        .route("/moved", get(async || Redirect::temporary("/file")))
        .route("/status/{code}", get(async |Route(code): Route<u16>| StatusCode::from_u16(code).unwrap()))
        .layer(axum::middleware::map_response(async |answer: axum::response::Response| {
            ([("connection", "close")], answer)
        }));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let proxy = Proxy::before(listener.local_addr().unwrap().port()).await;
    tokio::spawn(axum::serve(listener, router).into_future());
    proxy
}

fn download(port: u16, path: &str) -> Value {
    json!({ "kind": "download_file", "url": format!("http://127.0.0.1:{port}/{path}"), "name": "in/{{ event.id }}.bin" })
}

#[tokio::test(flavor = "multi_thread")]
async fn is_kept_only_when_whole() {
    let (rig, server) = (Rig::start().await, web_server().await);
    let name = "in/820982911946154508.bin";
    let shown = preview(&rig, download(server.port, "file")).await.sent.unwrap();
    assert_eq!(shown.facts.last().unwrap().value, "488.3 kB");
    server.plan(After(100_000), Cut);
    let once = with(&download(server.port, "unannounced"), json!({ "if_it_fails": { "retry": false } }));
    run(&rig, once).await.went("unknown: not_done");
    assert!(names_in(&files_of(&rig)).is_empty());

    assert_eq!(
        run(&rig, download(server.port, "moved")).await.went("ok: done").output,
        json!({ "name": name, "size": SIZE })
    );
    server.take_connections();
    for (moment, trouble) in
        [(AnswerTo("GET"), Cut), (AnswerTo("GET"), Stall), (After(100_000), Cut), (After(100_000), Stall)]
    {
        server.plan(moment, trouble);
        let impatient = with(&download(server.port, "file"), json!({ "timeout_seconds": PATIENCE_SECONDS }));
        run(&rig, impatient).await.went("unknown ok: done");
        assert_eq!((names_in(&files_of(&rig)), server.take_connections()), (vec![name.to_owned()], 2));
        assert!(std::fs::read(files_of(&rig).join(name)).unwrap() == noise(SIZE));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_answer_decides_whether_it_is_tried_again() {
    let (rig, server, closed) = (Rig::start().await, web_server().await, ReservedPort::take());
    let table: [(&[u16], _, _); 3] = [
        (&[429, 503], NEVER_REACHED, 3),
        (&[408, 500, 502], "unknown unknown unknown: not_done", 3),
        (&[304, 403, 404, 425], "permanent: not_done", 1),
    ];
    for (codes, expected, requests) in table {
        for code in codes {
            run(&rig, download(server.port, &format!("status/{code}"))).await.went(expected).saying(&code.to_string());
            assert_eq!(server.take_connections(), requests);
        }
    }
    run(&rig, download(closed.number(), "file")).await.went(NEVER_REACHED);
    for path in ["file", "unannounced"] {
        let limited = with(&download(server.port, path), json!({ "max_bytes": SIZE - 1 }));
        run(&rig, limited).await.went("permanent: not_done").saying("larger than the limit");
    }
    assert!(names_in(&files_of(&rig)).is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_address_is_never_asked() {
    let (rig, server) = (Rig::start_with(|config| config.allowed_hosts.clear()).await, web_server().await);
    run(&rig, download(server.port, "file")).await.went("permanent: not_done").saying("--allow-host");
    assert_eq!(server.take_connections(), 0);
}
