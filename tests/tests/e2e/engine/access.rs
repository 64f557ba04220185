//! Tokens, roles and the audit trail.

use std::collections::BTreeMap;

use reprise_client::Client;
use reprise_model::{OnVersion, Paging, Role};
use reprise_tests::{Reply, Rig};
use serde_json::json;

use crate::engine::scene::*;

const ROLES: [Role; 4] = [Role::Viewer, Role::Support, Role::Editor, Role::Admin];

/// Every route, under the least role that may use it. A new route fails the test until someone has put it here.
const ROUTES: [(Role, &str); 4] = [
    (
        Role::Viewer,
        "GET actions, GET alerts, GET alerts/settings, GET attention, GET changes, GET connections, GET deliveries,
         GET editor/choices, GET editor/workflows, POST editor/compare, GET jobs, GET jobs/{id}, GET jobs/{id}/items,
         POST jobs/plan, GET me, GET metrics, GET deliveries/missing,
         GET deliveries/quick, GET operations/quick, GET jobs/{id}/retry-failed, GET runs/ids,
         POST editor/export, GET workflows/{id}/versions/{version}/words, GET connections/{name}/uses,
         GET operations, GET reviews, GET runs, GET runs/chart, POST runs/export, GET runs/{id},
         GET runs/{id}/compare/{other}, GET runs/{id}/event, GET runs/{id}/forecast, GET runs/{id}/outputs,
         GET runs/{id}/overview, GET runs/{id}/path, GET runs/{id}/resume-plan, GET runs/{id}/steps,
         GET runs/{id}/steps/{position}, GET runs/{id}/summary, GET workflows, GET workflows/{id},
         GET workflows/{id}/drafts, POST workflows/{id}/drafts/check, GET workflows/{id}/export,
         GET workflows/{id}/health, GET workflows/{id}/outline, GET workflows/{id}/versions,
         GET feeds, GET privacy-requests, GET retention, GET editor/services, GET editor/kinds, GET connection-kinds,
         POST jobs/cancel-plan, GET attention/{cause}/changes, GET report, POST report/export, GET workflows/{id}/missed,
         GET destinations, GET records, GET records/{key}, GET records/{key}/standing, GET reviews/groups,
         POST reviews/match, POST reviews/export, GET workflows/{id}/versions/{version}/deeds,
         GET workflows/{id}/versions/{version}/deeds/list, POST workflows/{id}/versions/{version}/deeds/export",
    ),
    (
        Role::Support,
        "POST attention/dismiss, POST jobs, POST jobs/file, POST jobs/file/look, POST jobs/{id}/cancel,
         POST jobs/{id}/continue, POST jobs/{id}/pause, POST jobs/{id}/retry-failed, POST reviews/{id},
         POST runs/{id}/again, POST runs/{id}/cancel, POST runs/{id}/event-retry/cancel,
         POST runs/{id}/event-retry/start, POST runs/{id}/notes, POST runs/{id}/resume, POST workflows/{id}/runs,
         POST feeds/{shop}/check, POST jobs/search, POST jobs/search/look, POST reviews/{id}/correct,
         POST runs/{id}/edit, POST runs/{id}/supply, DELETE workflows/{id}/missed, POST outages/{id}/try, POST reviews,
         POST reviews/look-up",
    ),
    (
        Role::Editor,
        "POST workflows/{id}/backtest, POST workflows/{id}/backtest/sides, PUT workflows/{id}/watching,
         POST workflows/{id}/drafts/watch, POST workflows/{id}/go-back, POST editor/flow-imports,
         POST editor/lookup-test, GET editor/shop-schema, POST editor/workflows, PUT workflows/{id},
         PUT workflows/{id}/alert, POST workflows/{id}/drafts, POST workflows/{id}/drafts/discard,
         POST workflows/{id}/drafts/preview, POST workflows/{id}/drafts/publish, POST workflows/{id}/examples,
         POST workflows/{id}/preview, PUT workflows/{id}/state, POST editor/rewrite, POST editor/scope,
         PUT destinations/{name}/limits, POST editor/values, POST editor/value-examples, GET editor/mutations,
         GET editor/inputs/{of}, POST editor/service-options, POST editor/curl, POST workflows/{id}/hook-address",
    ),
    (
        Role::Admin,
        "PUT alerts/settings, POST alerts/test, GET audit, PUT connections/{name}, DELETE connections/{name},
         POST connections/{name}/test, POST restore/confirm, GET tokens, PUT tokens/{name}, DELETE tokens/{name},
         GET privacy-requests/{id}/data, POST privacy-requests/{id}/close, PUT retention,
         POST privacy-requests/preview, POST privacy-requests/export, POST privacy-requests/erase,
         POST connections/{name}/sign-in, PUT invitations/{name}, PUT tokens/{name}/invitation",
    ),
];

async fn secret_for(rig: &Rig, role: Role) -> String {
    rig.client.issue_token(&format!("the {}", <&str>::from(role)), role).await.unwrap().secret
}

pub async fn client_for(rig: &Rig, role: Role) -> Client {
    Client::remote(&format!("http://{}", rig.address), secret_for(rig, role).await).unwrap()
}

#[tokio::test]
async fn every_route_admits_just_the_roles_that_it_is_meant_for() {
    let (rig, http) = (Rig::start().await, Rig::http());
    let mut least: BTreeMap<_, _> =
        ROUTES.iter().flat_map(|(role, routes)| routes.split(',').map(|route| (route.trim(), *role))).collect();
    let mut callers = vec![(None, None), (None, Some("wrong".to_owned()))];
    for role in ROLES {
        callers.push((Some(role), Some(secret_for(&rig, role).await)));
    }

    let document = serde_json::to_value(reprise_api::openapi()).unwrap();
    for (path, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let route = format!("{} {}", method.to_uppercase(), path.trim_start_matches("/api/v1/"));
            let from = format!("192.0.2.{}", least.len());
            let least = least.remove(route.as_str()).unwrap_or_else(|| panic!("who may use {route}?"));
            assert_eq!(operation["security"], json!([{ "token": [least] }]), "{route}");
            for (role, secret) in &callers {
                let request =
                    http.request(method.to_uppercase().parse().unwrap(), format!("http://{}{path}", rig.address));
                let request = secret.iter().fold(request, |request, secret| request.bearer_auth(secret));
                // Each route's callers come from an address of their own, or their wrong tokens would be slowed.
                let request = request.header("X-Forwarded-For", &from);
                let status = request.send().await.unwrap().status().as_u16();
                let refusal = role.map_or(Some(401), |role| (role < least).then_some(403));
                assert_eq!(Some(status).filter(|status| [401, 403].contains(status)), refusal, "{route} as {role:?}");
            }
        }
    }
    assert!(least.is_empty(), "these routes are gone: {least:?}");
}

#[tokio::test]
async fn a_token_is_kept_as_a_hash_and_stops_working_when_it_is_revoked() {
    let rig = Rig::start().await;
    let secret = secret_for(&rig, Role::Viewer).await;
    let viewer = Client::remote(&format!("http://{}", rig.address), &secret).unwrap();
    let identity = viewer.identity().await.unwrap();
    assert_eq!((identity.name.as_str(), identity.role), ("the viewer", Role::Viewer));
    for taken in ["The Viewer", "admin"] {
        assert_refused(rig.client.issue_token(taken, Role::Admin).await, 409, "in use");
    }
    assert_in_no_file(rig.data(), &secret);

    rig.client.revoke_token("the viewer").await.unwrap();
    assert_refused(viewer.identity().await, 401, "revoked");
    client_for(&rig, Role::Viewer).await.identity().await.unwrap();
    assert_refused(viewer.identity().await, 401, "revoked");
}

#[tokio::test]
async fn what_people_do_is_put_down_to_their_token() {
    let scene = Scene::start().await;
    let (support, editor) = (client_for(&scene, Role::Support).await, client_for(&scene, Role::Editor).await);
    let run = scene.run(json!([scene.post("crm", [Reply::lost_request(), 200.into()])]), order()).await.run;
    let answer = json!({ "outcome": "did_not_happen", "by": "someone else", "resume": true });
    let reviewed =
        support.answer_review(scene.reviews().await[0].id, &serde_json::from_value(answer).unwrap()).await.unwrap();
    assert_says(&reviewed.review.answer.unwrap().by, "the support");
    assert_says(&scene.finished(reviewed.resumed.unwrap().id).await.run.started_by, "the support");
    for _ in 0..2 {
        support.run_again(run.id, OnVersion::default(), Some("press")).await.unwrap();
    }
    editor.switch_alert("main", true).await.unwrap();
    assert_refused(editor.delete_connection("shop").await, 403, "takes the role admin");

    let trail = scene.client.audit_trail(&Paging::default()).await.unwrap().items;
    let trail: Vec<_> = trail.iter().rev().skip(2).map(|entry| format!("{}: {}", entry.by, entry.what)).collect();
    let wanted = [
        "admin: Published version 1 of “main”",
        "admin: Started a run for Order #1042 in “main”",
        "the support: Answered that “crm” did not happen for Order #1042 in “main”",
        "the support: Resumed Order #1042 in “main”",
        "the support: Ran again Order #1042 in “main”",
        "the editor: Published version 2 of “main”",
    ];
    assert_eq!(trail, wanted);
}

#[tokio::test]
async fn an_older_engine_or_something_else_at_the_address_is_named_as_such() {
    let other = reprise_tests::Destination::start().await;
    let client = Client::remote(&other.url(""), "token").unwrap();
    let older = json!({ "name": "admin", "role": "admin", "engine_version": "0.0.1", "api_level": 0 });
    other.script("/api/v1/me", [Reply::from(200).body(older), Reply::from(404).body("<html>")]);
    assert_refused(client.identity().await, 426, "Reprise 0.0.1, which is too old");
    assert_refused(client.identity().await, 0, "not as Reprise does");
}

#[tokio::test]
async fn an_export_with_an_idempotency_key_is_not_kept() {
    let scene = Scene::start().await;
    scene.publish(json!([log("note", "Hello")])).await;
    let viewer = secret_for(&scene, Role::Viewer).await;
    for runs in 1..=2 {
        scene.run_order().await;
        let export = Rig::http().post(format!("http://{}/api/v1/runs/export", scene.address)).bearer_auth(&viewer);
        let answer = export
            .header("Idempotency-Key", "the-same")
            .json(&json!({ "format": "csv", "filter": {} }))
            .send()
            .await
            .unwrap();
        assert_eq!(answer.error_for_status().unwrap().text().await.unwrap().matches("Order #1042").count(), runs);
    }
}
