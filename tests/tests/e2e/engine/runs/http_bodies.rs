//! The bodies of HTTP requests and answers: their lengths, charsets and compression.

use std::io::Write;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use reprise_model::Applied;
use reprise_model::Class::{Permanent, Unknown};
use reprise_tests::{Finished, Reply};
use serde_json::json;

use crate::engine::scene::*;

const CITY: &[u8] = br#"{"city":"Ghent"}"#;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn packed(encoding: &str, bytes: Vec<u8>) -> Reply {
    Reply::from(200).header("content-encoding", encoding).bytes(bytes)
}

fn in_charset(status: u16, content_type: &str, bytes: &[u8]) -> Reply {
    Reply::from(status).header("content-type", content_type).bytes(bytes.to_vec())
}

async fn post(scene: &Scene, reply: Reply) -> Finished {
    scene.run(json!([scene.post("crm", [reply])]), order()).await
}

#[tokio::test]
async fn an_answer_is_read_in_the_charset_that_it_names() {
    let scene = Scene::start().await;
    for (content_type, bytes, expected) in [
        ("application/json;charset=ISO-8859-15", &b"{\"price\":\"5 \xa4\"}"[..], json!({ "price": "5 €" })),
        ("text/plain; charset=Shift_JIS", b"\x8b\x9e\x93\x73", json!("京都")),
        ("application/json", "\u{feff}[\"Üçüncü\"]".as_bytes(), json!(["Üçüncü"])),
    ] {
        assert_eq!(post(&scene, in_charset(200, content_type, bytes)).await.row("crm").output["body"], expected);
    }
    let refusal = in_charset(422, "application/json; charset=latin1", b"{\"message\":\"K\xf6ln?\"}");
    assert_says(&post(&scene, refusal).await.row("crm").row.error, "Köln?");
}

#[tokio::test]
async fn a_compressed_answer_is_unpacked() {
    let scene = Scene::start().await;
    let mut deflated = ZlibEncoder::new(Vec::new(), Compression::fast());
    deflated.write_all(CITY).unwrap();
    // One block that is stored as it is, and then the end.
    let brotli = [&[0xf0, 0x00, 0x10], CITY, &[0x03]].concat();
    let zstd = zstd::encode_all(CITY, 1).unwrap();
    for (encoding, bytes) in
        [("gzip", gzip(CITY)), ("deflate", deflated.finish().unwrap()), ("br", brotli), ("zstd", zstd)]
    {
        let run = post(&scene, packed(encoding, bytes)).await;
        assert_eq!(run.row("crm").output["body"], json!({ "city": "Ghent" }), "{encoding}");
    }
}

#[tokio::test]
async fn a_download_and_a_shops_answer_are_unpacked_too() {
    let scene = Scene::start().await;
    let url = scene.crm.script("/file", [packed("gzip", gzip(CITY))]);
    let download = json!({ "id": "it", "kind": "download_file", "url": url, "name": "city.json" });
    let limited = with(download.clone(), json!({ "id": "limited", "max_bytes": CITY.len() - 1 }));
    let run = scene.run(json!([download, limited]), order()).await;
    assert_eq!(std::fs::read(scene.data().join("files/city.json")).unwrap(), CITY);
    assert_says(&run.row("limited").row.error, "larger than the limit");

    let answer = packed("gzip", gzip(b"{\"data\":{\"shop\":{\"name\":\"Caf\xe9\"}}}"));
    scene.crm.script("/admin/api/2026-10/graphql.json", [answer.header("content-type", "text/json; charset=latin1")]);
    let shop = json!({
        "kind": "shopify", "shop": "tea", "client_secret": "made-up-secret", "access_token": "made-up-token",
        "api_url": scene.crm.url(""), "api_version": "2026-10",
    });
    scene.connect("tea", shop).await;
    let query = json!({ "id": "it", "kind": "shopify_graphql", "connection": "tea", "document": "{ shop { name } }" });
    let output = scene.run(json!([query]), order()).await.row("it").output.to_string();
    assert!(output.contains(r#""name":"Café""#), "{output}");
}

#[tokio::test]
async fn a_write_whose_answer_cannot_be_decoded_or_grows_too_large_is_never_taken_for_unsent() {
    let mut half = gzip(CITY);
    half.truncate(20);
    for (reply, class, words) in [
        (packed("gzip", CITY.to_vec()), Unknown, "could not be unpacked"),
        (packed("gzip", half), Unknown, "could not be unpacked"),
        (packed("gzip", gzip(&vec![b'x'; (10 << 20) + 1])), Permanent, "limit of 10 MB"),
        (in_charset(200, "text/plain; charset=latin1", &vec![0xf6; 6 << 20]), Permanent, "limit of 10 MB"),
    ] {
        let scene = Scene::start().await;
        let run = post(&scene, reply).await;
        assert_says(&run.row("crm").row.error, words);
        assert_eq!((run.classes("crm"), run.row("crm").row.applied), (vec![Some(class)], Some(Applied::Uncertain)));
        assert_eq!((scene.crm.hits("/crm"), scene.reviews().await.len()), (1, 1));
    }
}

#[tokio::test]
async fn a_write_with_nothing_to_send_states_its_length() {
    let scene = Scene::start().await;
    for method in ["POST", "PUT", "PATCH", "DELETE"] {
        for body in [None, Some("")] {
            let step = with(scene.post("crm", [200]), json!({ "method": method, "json": null, "body": body }));
            scene.run(json!([step]), order()).await;
            let request = scene.crm.requests().pop().unwrap();
            assert_eq!((request.method.as_str(), request.headers["content-length"].as_bytes()), (method, &b"0"[..]));
        }
    }
    let client = reprise_client::Client::remote(&scene.crm.url(""), "made-up-token").unwrap();
    client.delete_connection("mail").await.unwrap();
    assert_eq!(scene.crm.requests().pop().unwrap().headers["content-length"], "0");
}

#[tokio::test]
async fn a_read_sends_the_body_that_its_file_gives_with_advice() {
    let scene = Scene::start().await;
    let search = with(scene.post("crm", [200]), json!({ "method": "GET", "json": { "paid": true } }));
    let published = scene.publish(json!([search])).await;
    assert!(format!("{published:?}").contains("This GET has a body"), "{published:?}");
    scene.run_order().await;
    assert_eq!(scene.crm.requests()[0].body, &br#"{"paid":true}"#[..]);
}
