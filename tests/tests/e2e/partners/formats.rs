//! JSON, XML and CSV in a text.

use super::*;

async fn read(rig: &Rig, more: Value, text: impl Into<Value>) -> Finished {
    let step = with(json!({ "id": "call", "kind": "read_data", "text": "{{ event.text }}" }), more);
    rig.run(json!([step]), json!({ "text": text.into() })).await
}

#[tokio::test]
async fn a_text_becomes_values() {
    let rig = Rig::start().await;
    for text in [json!("\u{feff} {\"id\": 9007199254740993}\n"), json!({ "id": 9_007_199_254_740_993_u64 })] {
        assert_eq!(
            read(&rig, json!({ "format": "json" }), text).await.row("call").output["value"]["id"],
            9_007_199_254_740_993_u64
        );
    }
    let xml = r#"<?xml version="1.0"?><s:stock xmlns:s="urn:stock" at="noon"><!-- hi -->
        <item sku="A"><count unit="box"> 007 </count><name>Tea &amp; <![CDATA[<more>]]></name></item><tag>a</tag><tag/></s:stock>"#;
    let item = json!({ "sku": "A", "count": { "unit": "box", "text": "007" }, "name": "Tea & <more>" });
    let run = read(&rig, json!({ "format": "XML", "lists": ["item"] }), xml).await;
    assert_eq!(run.row("call").output["value"], json!({ "stock": { "at": "noon", "item": [item], "tag": ["a", ""] } }));

    let csv = json!([{ "id": "call", "kind": "read_csv", "text": "{{ event.text }}" }, log("say", "{{ steps.call.items.first.count }}")]);
    assert_eq!(rig.run(csv, json!({ "text": "sku;count\nA;3\n" })).await.row("say").output["message"], "3");
}

#[tokio::test]
async fn a_text_that_cannot_be_read_says_where_and_why() {
    let rig = Rig::start().await;
    for (format, text, cause) in [
        ("json", "{\n\"a\": }".to_owned(), "line 2 column 6"),
        ("json", " ".to_owned(), "it is blank"),
        ("xml", "<a>\n<b></a>".to_owned(), "at 2:4"),
        ("xml", r#"<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>"#.to_owned(), "DTD"),
        ("xml", "<a>".repeat(100_000) + &"</a>".repeat(100_000), "deeper than the limit"),
    ] {
        assert_fails(&read(&rig, json!({ "format": format }), text).await, Permanent, cause);
    }
}

#[tokio::test]
async fn the_deepest_that_is_read_can_be_stored_and_carried_over() {
    let scene = Scene::start().await;
    for (format, text) in [("xml", "<a>".repeat(50) + &"</a>".repeat(50)), ("json", "[".repeat(100) + &"]".repeat(100))]
    {
        let step =
            json!({ "id": "call", "kind": "read_data", "format": format, "text": "{{ event.text }}", "lists": ["a"] });
        let run = scene
            .run(
                json!([step, scene.post(format, [422, 200]), log("say", "{{ steps.call.value | size }}")]),
                json!({ "id": 1, "text": text }),
            )
            .await;
        assert_eq!(scene.resume(&run, json!({})).await.unwrap().row("say").output["message"], "1");
    }
    assert_fails(
        &read(&scene, json!({ "format": "json" }), "[".repeat(101) + &"]".repeat(101)).await,
        Permanent,
        "deeper than the limit",
    );
}
