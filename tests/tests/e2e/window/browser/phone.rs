//! Support's work on a phone.

use reprise_model::{Invite, Role};
use reprise_tests::{Reply, until};
use serde_json::json;

use super::Team;
use crate::window::rig::tab::Tab;

/// As a customer might have typed it.
const MARKUP: &str = "<img src=x onerror=document.title='ran'><b>Leave it at the door</b>";
const MOST_BYTES_AT_FIRST: u64 = 400_000;
const TRANSFERRED: &str = "return performance.getEntries().reduce((sum, it) => sum + (it.transferSize ?? 0), 0)";

async fn link_in_the_alert(team: &Team) -> String {
    let alert = until("the alert", async || team.chat.records().pop()).await;
    alert["text"].as_str().unwrap().lines().last().unwrap().to_owned()
}

#[tokio::test]
async fn support_follows_an_alert_resumes_its_run_and_is_locked_out_when_the_token_is_revoked() {
    let team = Team::start().await;
    let token = team.token("Help desk", Role::Support).await;
    let run = team.run_order(1042, Reply::from(422).body(json!({ "error": "The postcode is missing" }))).await;
    let link = link_in_the_alert(&team).await;
    assert_eq!(link, format!("{}/#/runs/{}", team.served.url, run.id));

    let phone = Tab::on_a_phone(&link).await;
    phone.sees_heading("Sign in to Reprise").await;
    assert_eq!(phone.command("run_overview", json!({ "id": run.id })).await.0, 401);
    phone.sign_in("mistyped").await;
    phone.sees("does not know this token").await;
    phone.check("phone-sign-in").await;
    phone.sign_in(&token).await;

    phone.sees_heading("Order #1042").await;
    phone.sees("The postcode is missing").await;
    phone.check("phone-run").await;
    let cookie = phone.browser.get_all_cookies().await.unwrap().pop().unwrap();
    let kept = (cookie.http_only(), cookie.secure(), cookie.same_site().map(|it| it.to_string()));
    assert_eq!(kept, (Some(true), Some(true), Some("Strict".to_owned())));

    team.crm.script("/orders", [201]);
    phone.press("Resume").await;
    phone.sees("Carried over, not done again").await;
    phone.check("phone-resume").await;
    phone.press("Resume").await;
    phone.sees_heading("Succeeded").await;
    phone.sees("Help desk").await;
    assert_eq!(team.orders_in_crm(), [1042]);

    team.served.admin.revoke_token("Help desk").await.unwrap();
    phone.sees("This token has been revoked").await;
    assert!(!phone.browser.source().await.unwrap().contains("1042"));
    assert_eq!(phone.command("run_again", json!({ "id": run.id, "version": {}, "key": "a" })).await.0, 401);
    phone.check("phone-locked-out").await;
}

#[tokio::test]
async fn a_viewer_cannot_resume_on_screen_or_by_request() {
    let team = Team::start().await;
    let run = team.run_order_with_note(1042, MARKUP, 422).await;
    let phone = Tab::on_a_phone(&link_in_the_alert(&team).await).await;
    phone.sign_in(&team.token("Accounts", Role::Viewer).await).await;
    phone.sees_heading("Order #1042").await;
    phone.sees("422").await;
    phone.sees(MARKUP).await;
    let buttons = "return [...document.querySelectorAll('button')].map((it) => it.textContent + it.ariaLabel).join()";
    let buttons = phone.browser.execute(buttons, Vec::new()).await.unwrap().to_string();
    assert!(buttons.contains("More") && !buttons.contains("Resume") && !buttons.contains("Run again"), "{buttons}");

    team.crm.script("/orders", [201]);
    let (status, answer) = phone.command("resume", json!({ "id": run.id, "resume": {}, "key": "a" })).await;
    assert!(status == 403 && answer.contains("takes the role support"), "{answer}");
    assert_eq!(team.crm.requests().len(), 1);
}

#[tokio::test]
async fn an_invited_person_reviews_a_write_finds_an_order_and_signs_out() {
    let team = Team::start().await;
    team.run_order(1041, 422).await;
    team.run_order(1042, Reply::lost_request()).await;
    let invite = Invite { role: Role::Support, engine_url: "http://localhost".to_owned() };
    let link = team.served.admin.invite("Help desk", &invite).await.unwrap().link;

    let phone = Tab::on_a_phone(&link).await;
    phone.sees_heading("You are invited to Reprise").await;
    let to_get_in = phone.browser.execute(TRANSFERRED, Vec::new()).await.unwrap().as_u64().unwrap();
    phone.check("phone-invitation").await;
    phone.press("Accept the invitation").await;
    phone.sees_heading("2 failed events, 2 causes").await;
    phone.browser.execute_async("document.fonts.ready.then(() => arguments[0]())", Vec::new()).await.unwrap();
    let bytes = to_get_in + phone.browser.execute(TRANSFERRED, Vec::new()).await.unwrap().as_u64().unwrap();
    println!("The first screen took {bytes} bytes.");
    assert!(bytes < MOST_BYTES_AT_FIRST);
    phone.check("phone-attention").await;

    team.crm.script("/orders", [201]);
    phone.browser.goto(&format!("{}/#/reviews", team.served.url)).await.unwrap();
    phone.sees("Order #1042").await;
    phone.check("phone-reviews").await;
    phone.open_row(&["Order #1042"]).await;
    phone.press("It did not happen").await;
    phone.check("phone-review").await;
    phone.press("Save and resume").await;
    until("the order", async || (team.orders_in_crm() == [1042]).then_some(())).await;
    phone.text_of("//body[not(.//*[@role='dialog'])]").await;

    phone.press("Search").await;
    phone.type_keys("1041").await;
    phone.sees("Order #1041").await;
    phone.check("phone-search").await;
    phone.click("//*[@role='option'][contains(., 'Order #1041')]").await;
    phone.sees("Open in Shopify").await;
    phone.check("phone-order").await;

    phone.press("Menu").await;
    phone.check("phone-menu").await;
    phone.press("Sign out").await;
    phone.sees_heading("Sign in to Reprise").await;
    phone.browser.goto(&link).await.unwrap();
    phone.press("Accept the invitation").await;
    phone.sees("it has been used").await;
}
