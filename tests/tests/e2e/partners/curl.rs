//! Pasted `curl` commands.

use super::*;

/// Without the fields that it removes.
async fn fields(rig: &Rig, command: &str) -> Result<Value, Problem> {
    let read = rig.client.read_curl(&CurlCommand { command: command.to_owned() }).await?;
    let mut fields: serde_json::Map<_, _> = serde_json::from_str(&read.fields).unwrap();
    fields.retain(|_, value| !value.is_null());
    Ok(fields.into())
}

#[tokio::test]
async fn commands_as_manuals_and_browsers_give_them() {
    let (rig, url) = (Rig::start().await, "https://crm.example/orders");
    let json = json!({ "method": "POST", "url": url, "headers": { "Content-Type": "application/json" }, "json": { "id": 9_007_199_254_740_993_u64 } });
    for command in [
        r#"curl -X POST https://crm.example/orders -H 'Content-Type: application/json' -d '{"id": 9007199254740993}'"#,
        "$ curl --location --request post 'https://crm.example/orders' \\\r\n  --header 'Content-Type: application/json' \\\r\n  --data-raw '{\n \"id\": 9007199254740993\n}' | jq .",
        "curl.exe -sSXPOST \"https://crm.example/orders\" ^\n -H\"Content-Type:application/json\" ^\n --data=\"{\\\"id\\\":9007199254740993}\" --compressed -H \"Content-Length: 9\"",
    ] {
        assert_eq!(fields(&rig, command).await.unwrap(), json, "{command}");
    }
    for (command, expected) in [
        ("curl crm.example/orders", json!({ "method": "GET", "url": url })),
        (
            "curl -G “https://crm.example/orders” --data-urlencode “q=a b” -m 5",
            json!({ "method": "GET", "url": format!("{url}?q=a+b"), "timeout_seconds": 5.0 }),
        ),
        (
            "curl https://crm.example/orders -u a:b -d n=1 -d 'to=A%26B'",
            json!({ "method": "POST", "url": url, "headers": { "Authorization": "Basic YTpi" }, "form": { "n": "1", "to": "A&B" } }),
        ),
        (
            "curl https://crm.example/orders -d n=1 -d n=2",
            json!({ "method": "POST", "url": url, "headers": { "Content-Type": "application/x-www-form-urlencoded" }, "body": "n=1&n=2" }),
        ),
        (
            "curl https://crm.example/orders -F n=1 -F 'list=@/home/me/list.csv;type=text/csv'",
            json!({ "method": "POST", "url": url, "headers": { "Content-Type": "multipart/form-data" }, "form": { "n": "1" }, "files": { "list": "list.csv" } }),
        ),
        (
            "curl -T list.csv https://crm.example/orders",
            json!({ "method": "PUT", "url": url, "body_file": "list.csv" }),
        ),
    ] {
        let read = fields(&rig, command).await.unwrap();
        assert_eq!(read, expected, "{command}");
        rig.publish(json!([with(read, json!({ "id": "call", "kind": "http_request" }))])).await;
    }
}

#[tokio::test]
async fn what_cannot_be_carried_over_is_named() {
    let rig = Rig::start().await;
    for (command, cause) in [
        ("wget https://crm.example", "begins with the word curl"),
        ("curl -H 'a: b", "never closed"),
        ("curl -X POST", "no address"),
        ("curl https://crm.example -H", "-H has no value"),
        ("curl https://crm.example --digest", "--digest is not known"),
        ("curl https://crm.example -é", "-é is not known"),
        ("curl https://crm.example -H Accept: text/csv", "a second address"),
        ("curl ftp://crm.example", "must start with https://"),
        ("curl https://crm.example --data-raw $'a\\nb'", "way of quoting"),
    ] {
        assert_refused(fields(&rig, command).await, 422, cause);
    }
    let read = rig
        .client
        .read_curl(&CurlCommand { command: "curl -k https://crm.example -d @body.json".into() })
        .await
        .unwrap();
    assert_eq!(
        read.notes,
        [
            "-k was left out: a step has no such setting.",
            "“body.json” has to be in Files. An earlier step can put it there."
        ]
    );
}
