//! Many reviews at once.

use reprise_model::*;
use reprise_practice::OrderChange;
use reprise_tests::Reply;
use serde_json::json;

use super::depot::*;
use crate::engine::scene::*;

/// Four writes of unknown outcome, of which the warehouse has the first two.
async fn in_doubt() -> Depot {
    let depot = Depot::open().await;
    depot.publish(json!([depot.ship()])).await;
    for order in 0..4 {
        depot.warehouse_answers(Reply::from(502).applying(order < 2), 200);
        depot.place_and_finish(order).await;
    }
    depot.warehouse_answers(201, 200);
    depot
}

async fn matched(depot: &Depot, text: &str) -> Result<ListMatch, Problem> {
    depot.client.match_reviews(&PastedList { text: text.to_owned(), filter: None }).await
}

#[tokio::test]
async fn a_list_is_read_as_people_paste_it_or_is_refused() {
    let depot = in_doubt().await;
    let id = depot.run_for(1).await.record.unwrap().replace("tests.myshopify.com:order:", "");
    let lists = [
        "1038\n1039",
        "#1038, #1039, #977",
        "1038 1039",
        "\u{feff}Order #1038\r\n\r\norder #1039\r\n",
        "1038\r1039\r",
        "Shipped today\n\nOrder;Total;Parcel\n#1038;10,40;P-1\n#1039;99,00;P-2\n",
        "Date\tOrder\n2027-01-04\t1038.0\n2027-01-04\t1039.0",
        "name,order\n\"Lee, Ann\",\"#1038\"\nBob,=\"1039\"",
        "[\"1038\", \"1039\"]",
        &format!("1038\ngid://shopify/Order/{id}"),
    ];
    for list in lists {
        let ListMatch { listed, missing, .. } = matched(&depot, list).await.unwrap();
        let mut listed: Vec<_> = listed.iter().map(|it| it.subject.replace("Order ", "")).collect();
        listed.sort();
        assert_eq!((listed, missing.len()), (names(0..2), 2), "{list}");
    }
    assert_refused(matched(&depot, "Order,Total\n1038,1040\n1039,12").await, 422, "Several columns");
    for none in ["", "10380\n11039", "1,038\n1,039", "1.04E+03"] {
        assert_refused(matched(&depot, none).await, 422, "names none of these");
    }
}

#[tokio::test]
async fn many_are_answered_at_once_and_a_changed_order_is_not_sent() {
    let depot = in_doubt().await;
    depot.change(3, OrderChange::Cancel);
    let ListMatch { listed, missing, .. } = matched(&depot, &depot.shipped().join("\n")).await.unwrap();
    let answers =
        [(listed, ReviewOutcome::Happened), (missing, ReviewOutcome::DidNotHappen)].map(|(reviews, outcome)| {
            Vec::from_iter(reviews.iter().map(|it| ReviewAnswer { review: it.review, outcome, evidence: None }))
        });
    let answers = AnswerReviews { answers: answers.concat(), by: Some("Support".to_owned()), resume: Some(true) };

    let answered = depot.client.answer_reviews(&answers).await.unwrap();
    let again = depot.client.answer_reviews(&answers).await.unwrap();
    assert_eq!((answered.answered, again.answered, again.refused.len(), again.job), (4, 0, 4, None));
    assert_eq!(depot.finished_job(&answered.job.unwrap()).await.succeeded, 3);
    assert_eq!((depot.shipped(), depot.run_for(3).await.set_aside), (names(0..3), Some(SetAside::Changed)));
}

#[tokio::test]
async fn one_answer_that_resumes_does_not_send_a_changed_order_either() {
    let depot = in_doubt().await;
    depot.change(3, OrderChange::Move);
    let review = depot.reviews().await.into_iter().find(|it| it.subject.ends_with(&name(3))).unwrap();
    let answer = serde_json::from_value(json!({ "outcome": "did_not_happen", "resume": true })).unwrap();
    let resumed = depot.client.answer_review(review.id, &answer).await.unwrap().resumed.unwrap();
    assert_eq!(
        (depot.finished(resumed.id).await.run.set_aside, depot.shipped()),
        (Some(SetAside::Changed), names(0..2))
    );
}

#[tokio::test]
async fn the_queue_is_searched_and_exported() {
    let depot = in_doubt().await;
    let search = |q: &str| ReviewFilter { q: Some(q.to_owned()), ..ReviewFilter::default() };
    for (q, found) in [("#1040", 1), ("bad gateway", 4), ("SHIP", 4), ("%", 0)] {
        assert_eq!(depot.client.reviews(&search(q), &Paging::default()).await.unwrap().items.len(), found, "{q}");
    }
    let file = depot.data().join("reviews.csv");
    depot.client.export_reviews(&search("1040"), &file).await.unwrap();
    let table = std::fs::read_to_string(file).unwrap();
    assert!(table.matches("502 Bad Gateway").count() == 1 && table.contains("Order #1040"), "{table}");
    assert_refused(depot.client.look_up_reviews(&ReviewFilter::default(), None).await, 409, "has a lookup");
}
