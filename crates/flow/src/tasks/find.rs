//! Get order data, and the like.

use reprise_shopify::data::Findable;
use reprise_template::{Mention, Template};
use serde::Deserialize;

use crate::carrying::{Carrying, Made};
use crate::prelude::*;
use crate::variables::{Held, Shape};

#[derive(Deserialize)]
struct Sorting {
    #[serde(rename = "sortKey")]
    key: String,
    order: String,
}

pub(super) fn carry(carrying: &mut Carrying<'_>, records: &str) -> Carried<Made> {
    let task = carrying.task;
    let records = Findable::named(records)
        .map_err(|_| "Find records cannot search for these. A Shopify Admin API step can read them.".to_owned())?;
    task.has_only(&["query", "sort_by", "max_root_records"])?;
    let most = task.required("max_root_records")?;
    let limit: u32 = most.parse().map_err(|_| format!("{} is not a number of records.", quoted(most)))?;
    let search = task.get("query").map(|query| search(carrying, query)).transpose()?;
    let mut fields = json!({ "records": records.name, "search": search, "limit": limit, "take_first": true });
    if task.get("sort_by").is_some() {
        let Sorting { key, order } = task.json("sort_by")?;
        let is_reversed = [("ASCENDING", false), ("DESCENDING", true)].iter().find(|it| it.0 == order).map(|it| it.1);
        match records.orders.iter().find(|it| it.2 == key && Some(it.3) == is_reversed) {
            Some((sort, ..)) => fields["sort"] = (*sort).into(),
            None if key == "ID" && is_reversed == Some(false) => {}
            // In another order, the first ones would be other records.
            None => {
                return Err(format!(
                    "Find records cannot sort {} by {}.",
                    records.many,
                    quoted(&format!("{key} {order}").to_lowercase())
                ));
            }
        }
    }
    if records.name == "products"
        && !task.get("query").is_some_and(|query| query.split([' ', '(', '-']).any(|it| it.starts_with("status:")))
    {
        carrying
            .differs("It finds products of every status, drafts and archived ones too, unless its search names one.");
    }
    let found = Held { shape: Shape::Store(Some(records.kind)), is_list: true };
    Ok(carrying.step("Find records", "find", fields).giving(format!("steps.{}.items", carrying.id), found))
}

/// In Reprise a value is one word of a search. Were it meant as whole terms, the search would quietly find nothing.
fn search(carrying: &mut Carrying<'_>, query: &str) -> Carried<String> {
    let search = carrying.liquid(query)?;
    let (mut printed, mut is_in_a_value) = (String::new(), true);
    for mention in Template::parse(query).unwrap_or_default().mentions() {
        match mention {
            Mention::Text(text) => printed.push_str(text),
            Mention::Output { filters, .. } => is_in_a_value &= ends_in_a_value(&printed) && !filters.contains(&"join"),
            _ => {}
        }
    }
    let joins_terms = |text: &str| text.matches("OR ").count() + text.matches("AND ").count();
    if !is_in_a_value || joins_terms(query) > joins_terms(&printed) {
        return Err(
            "Its Liquid makes whole terms of the search. In Reprise a value is always one word, as in sku:‹value›."
                .to_owned(),
        );
    }
    if query.contains("{{") {
        carrying.differs("If a value in its search is blank, the step fails, so that it cannot find too much.");
    }
    Ok(search)
}

fn ends_in_a_value(search: &str) -> bool {
    let is_in_quotes = ['"', '\''].iter().any(|quote| search.matches(*quote).count() % 2 == 1);
    is_in_quotes
        || search
            .rsplit(|letter: char| letter.is_whitespace() || letter == '(')
            .next()
            .is_some_and(|word| word.contains(':'))
}
