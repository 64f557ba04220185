//! What arrives in a chat, on a phone and in Klaviyo.

use super::*;

#[tokio::test]
async fn only_the_author_can_call_people_in_a_chat() {
    let it = Partners::start().await;
    for connection in ["slack", "slack-webhook"] {
        assert_succeeds(
            &it.call(step(connection, "post_message", json!({ "text": "<!here> {{ event.note }}" }))).await,
        );
        let sent = it.services.faults.like("POST").pop().unwrap().json();
        assert_eq!(sent["text"], "<!here> =1+1 &lt;!channel&gt; @everyone &amp; co");
        assert!(sent["link_names"].is_null() && sent["parse"].is_null());
    }
    for connection in ["discord", "discord-webhook"] {
        it.publish(json!([step(connection, "send_message", json!({ "text": "<@&77> <@88> {{ event.note }}" }))])).await;
        assert_succeeds(&it.finished(it.begin(json!({ "note": "@everyone <@&99>" })).await).await);
        let sent = it.services.faults.like("POST").pop().unwrap().json();
        assert_eq!(sent["allowed_mentions"], json!({ "parse": [], "users": ["88"], "roles": ["77"] }));
    }
    assert!(it.services.discord.messages().iter().all(|message| message["pinged"] == false));
}

#[tokio::test]
async fn a_text_goes_to_the_number_as_twilio_spells_it_and_one_that_has_failed_is_no_success() {
    let (it, send) = (Partners::start().await, step("twilio", "send_sms", json!({ "to": "+44 (0)7700 900-123" })));
    assert_succeeds(&it.call(send.clone()).await);
    assert_eq!(it.services.twilio.messages()[0]["to"], "+447700900123");
    let failed = json!({ "sid": "SM1", "status": "failed", "error_code": 30_006, "error_message": "Landline or unreachable carrier" });
    it.services.faults.next("POST", Fault::Answer(201, failed));
    assert_fails(&it.call(send).await, Permanent, "Landline or unreachable carrier (code 30006)");
}

#[tokio::test]
async fn a_blank_value_clears_nothing_in_a_profile_and_two_orders_are_two_events() {
    let it = Partners::start().await;
    it.call(step("klaviyo", "save_profile", json!({ "first_name": "Ann" }))).await;
    it.call(step(
        "klaviyo",
        "save_profile",
        json!({ "first_name": "{{ event.none }}", "phone": "", "properties": { "vip": "{{ event.none }}" } }),
    ))
    .await;
    for _ in 0..2 {
        it.call(step("klaviyo", "track_event", json!({}))).await;
    }
    let account = it.services.klaviyo.account();
    let profile = json!({ "email": "ann@example.com", "phone_number": "+15550100123", "first_name": "Ann", "properties": { "vip": true } });
    assert_eq!(account.profiles, [profile]);
    assert_eq!(Vec::from_iter(account.events.iter().map(|event| event["value"].clone())), [12.5, 12.5]);
}
