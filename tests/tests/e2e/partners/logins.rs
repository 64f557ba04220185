//! Keys and passwords for HTTP steps, and where they never go.

use reprise_tests::Destination;

use super::*;

const KEY: &str = "made-up-key-of-the-crm";

fn request(method: &str, url: &str) -> Value {
    json!([{ "id": "call", "kind": "http_request", "connection": "crm", "method": method, "url": url }])
}

#[tokio::test]
async fn each_kind_of_login_arrives_as_its_header_and_is_in_no_row() {
    let scene = Scene::start().await;
    scene.crm.script("/v1/orders", [Reply::from(200).body(format!("You sent {KEY}"))]);
    for (login, header, value) in [
        (json!({ "kind": "api_key", "key": format!(" {KEY}\n") }), "authorization", format!("Bearer {KEY}")),
        (json!({ "kind": "api_key", "key": KEY, "header": "X-API-Key" }), "x-api-key", KEY.to_owned()),
        (json!({ "kind": "api_key", "key": KEY, "prefix": "Token" }), "authorization", format!("Token {KEY}")),
        (
            json!({ "kind": "basic", "username": "shop", "password": KEY }),
            "authorization",
            "Basic c2hvcDptYWRlLXVwLWtleS1vZi10aGUtY3Jt".to_owned(),
        ),
        (
            json!({ "kind": "basic", "password": KEY }),
            "authorization",
            "Basic bWFkZS11cC1rZXktb2YtdGhlLWNybTo=".to_owned(),
        ),
    ] {
        scene.connect("crm", with(login, json!({ "url": scene.crm.url("/v1/") }))).await;
        for url in ["/orders", &scene.crm.url("/v1/orders")] {
            assert_succeeds(&scene.run(request("POST", url), event()).await);
            assert_eq!(scene.crm.requests().pop().unwrap().headers[header], value);
        }
    }
    assert_in_no_file(scene.data(), KEY);
}

#[tokio::test]
async fn a_login_goes_only_to_its_own_address() {
    let (scene, other) = (Scene::start().await, Destination::start().await);
    scene
        .connect("crm", json!({ "kind": "api_key", "key": KEY, "header": "X-Key", "url": scene.crm.url("/v1") }))
        .await;
    for url in [other.url("/v1/orders"), scene.crm.url("/v10"), "/../admin".to_owned(), "/%2e%2e/admin".to_owned()] {
        assert_fails(&scene.run(request("POST", &url), event()).await, Permanent, "goes only to");
        assert!(
            findings(&scene, request("GET", &url)[0].clone()).await[0]
                .starts_with("url: Its connection's login goes only to")
        );
    }
    assert_eq!(scene.crm.requests().len() + other.requests().len(), 0);

    let to = |address: String| [Reply::from(302).header("location", address)];
    scene.crm.script("/v1/first", to(scene.crm.url("/v1/second")));
    scene.crm.script("/v1/second", to(scene.crm.url("/public")));
    scene.crm.script("/public", to(other.script("/v1/last", [200])));
    assert_succeeds(&scene.run(request("GET", "/first"), event()).await);
    let hops = scene.crm.requests().into_iter().chain(other.requests());
    assert_eq!(Vec::from_iter(hops.map(|hop| hop.headers.contains_key("x-key"))), [true, true, false, false]);

    let moved = serde_json::from_value(json!({ "kind": "api_key", "url": other.url("/v1") })).unwrap();
    assert_refused(scene.client.save_connection("crm", &moved).await, 422, "key: it is empty");
}

#[tokio::test]
async fn a_test_says_no_more_than_the_answer_shows() {
    let scene = Scene::start().await;
    for (status, ok, said) in [
        (200, true, "answered 200 OK"),
        (404, true, "does not show whether"),
        (401, false, "refused the login"),
        (503, false, "503"),
    ] {
        let test =
            test_of(&scene, json!({ "kind": "api_key", "key": KEY, "url": scene.crm.script("/v1", [status]) })).await;
        assert!(test.ok == ok && test.message.contains(said), "{test:?}");
    }
    assert!(scene.crm.requests().iter().all(|request| request.method == "HEAD"));
}
