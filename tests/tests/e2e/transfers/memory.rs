//! Measures how much memory moving a large file takes. The servers, but for sshd, are in this process and count too.

use std::fs;

use axum::body::Body;
use tokio::net::TcpListener;

use crate::transfers::servers::FileServer;
use crate::transfers::*;

const MEGABYTES: usize = 500;

fn megabytes_of(field: &str) -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.trim().trim_end_matches(" kB").parse::<usize>().unwrap() / 1024
}

async fn measure(rig: &Rig, what: &str, step: Value) {
    rig.publish_as("main", lone(step), json!({ "time_limit_seconds": 3_600 })).await;
    // Sets the peak back to the present size.
    fs::write("/proc/self/clear_refs", "5").unwrap();
    let before = megabytes_of("VmRSS:");
    let run = rig.client.finished_run(rig.begin(event()).await).await.unwrap();
    let added = megabytes_of("VmHWM:") - before;
    println!("{what}: {added} MB more");
    assert_eq!(rig.finished(run.id).await.row("it").went("ok: done").output["size"], MEGABYTES * MEGABYTE);
    assert!(added < 50);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "a measurement, for Linux"]
async fn moving_500_megabytes() {
    let (rig, listener) = (Rig::start().await, TcpListener::bind("127.0.0.1:0").await.unwrap());
    let url = format!("http://{}", listener.local_addr().unwrap());
    let blocks = || futures::stream::iter((0..MEGABYTES).map(|_| Ok::<_, String>(noise(MEGABYTE))));
    let router = axum::Router::new().fallback(move || async move { Body::from_stream(blocks()) });
    tokio::spawn(axum::serve(listener, router).into_future());
    measure(&rig, "HTTP download", json!({ "kind": "download_file", "url": url, "name": "large" })).await;

    for (name, server, kind, [up, down]) in [
        ("SFTP", FileServer::sftp("").await, "file_transfer", ["upload", "download"]),
        ("FTP", FileServer::ftp("none").await, "file_transfer", ["upload", "download"]),
        ("S3", FileServer::bucket().await, "storage", ["put", "get"]),
    ] {
        rig.connect("server", server.connection.clone()).await;
        let step = json!({ "kind": kind, "connection": "server", "path": "large", "timeout_seconds": 300 });
        measure(&rig, &format!("{name} {up}"), with(&step, json!({ "operation": up, "file": "large" }))).await;
        measure(&rig, &format!("{name} {down}"), with(&step, json!({ "operation": down, "save_as": "large" }))).await;
    }
}
