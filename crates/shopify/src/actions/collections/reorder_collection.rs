use indexmap::IndexSet;

use crate::actions::prelude::*;

const READ_PRODUCTS: &str = "query ReadCollectionOrder($id: ID!, $after: String) {
  collection(id: $id) { products(first: 250, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }
}";
const REORDER: &str = "mutation ReorderCollection($id: ID!, $moves: [MoveInput!]!) {
  collectionReorderProducts(id: $id, moves: $moves) { job { id done } userErrors { field message code } }
}";
const READ_JOB: &str = "query ReadJob($id: ID!) { job(id: $id) { done } }";
const MOVES_AT_ONCE: usize = 250;

register_action!(Action {
    name: "reorder_collection",
    label: "Reorder a collection",
    description: "Puts these products first in a collection that is sorted by hand. The others follow as they were.",
    listed: (Subject::Collections, 3),
    once_only: false,
    form: {
        let products =
            field("products", "Products", List, "A list of products or of their ids, in the order that is wanted.");
        vec![super::collection(), ActionField { resources: vec!["Product".into()], ..products }]
    },
    card: |it| format!("Sort the collection {} by {}", it.get("collection"), it.get("products")),
    graphql: [super::FIND, super::READ, READ_PRODUCTS, REORDER, READ_JOB],
    outputs: ["id", "moved", "left_out"],
    sets: &[],
    plan: |shop, fields, graphql| Box::pin(plan(shop, fields, graphql)),
});

async fn plan(
    shop: &mut Visit<'_>,
    fields: &Value,
    [find, read, read_products, reorder, read_job]: [Document; 5],
) -> Result<Plan<[Value; 3]>, Failure> {
    let collection = super::which_collection(shop, fields, [find, read]).await?;
    let (id, title) = (&collection["id"], text_of(&collection["title"]));
    if collection["sortOrder"] != "MANUAL" {
        return refuse(format!("Shopify sorts the collection {title} by itself. Set it to be sorted manually first."));
    }
    let members =
        shop.list(&read_products, json!({ "id": id }), "/products", &format!("The products of {title}")).await?;
    let mut order: IndexSet<_> = members.iter().map(|product| text_of(&product["id"])).collect();
    let listed: IndexSet<_> = entries(&fields["products"])?.iter().map(text_of).collect();
    let (wanted, left_out): (Vec<_>, Vec<_>) = listed.into_iter().partition(|product| order.contains(product));
    if wanted.is_empty() {
        return refuse(format!("None of these products is in the collection {title}."));
    }
    // Shopify makes the moves one after another.
    let mut moves = Vec::new();
    for (place, product) in wanted.iter().enumerate() {
        if let Some(present) = order.get_index_of(product).filter(|present| *present != place) {
            order.move_index(present, place);
            moves.push(json!({ "id": product, "newPosition": place.to_string() }));
        }
    }
    let write = |moves: &[Value]| {
        let says = format!("Move {} in {title}", words::count(moves.len(), "product", "products"));
        Write {
            job: Some(Job::until_done(&read_job)),
            ..Write::new(&reorder, &json!({ "id": id, "moves": moves }), says)
        }
    };
    Ok(moves.chunks(MOVES_AT_ONCE).map(write).fold(Plan::new([id, &json!(moves.len()), &json!(left_out)]), Plan::then))
}
