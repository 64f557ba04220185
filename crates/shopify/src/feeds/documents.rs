//! The operations of this folder's GraphQL files, each as a document of its own.

use std::collections::HashMap;
use std::sync::LazyLock;

use apollo_compiler::ast::{self, Definition, Selection};
use reprise_model::Failure;

use crate::client::Document;

static FILES: LazyLock<ast::Document> = LazyLock::new(|| {
    let source = concat!(include_str!("records.graphql"), include_str!("subscriptions.graphql"));
    ast::Document::parse(source, "feeds").unwrap_or_else(|invalid| invalid.partial)
});

pub(super) fn named(name: &str) -> Result<Document, Failure> {
    static DOCUMENTS: LazyLock<HashMap<String, Document>> = LazyLock::new(|| {
        let whole = |operation: &ast::OperationDefinition| {
            let mut parts = vec![operation.to_string()];
            add_fragments(&operation.selection_set, &mut parts);
            Some((operation.name.as_ref()?.to_string(), Document::parse(&parts.join("\n")).ok()?))
        };
        FILES.definitions.iter().filter_map(|it| whole(it.as_operation_definition()?)).collect()
    });
    let missing = || Failure::permanent(format!("The query “{name}” is missing from this version of Reprise."));
    DOCUMENTS.get(name).cloned().ok_or_else(missing)
}

fn fragment(name: &str) -> Option<&'static ast::FragmentDefinition> {
    FILES.definitions.iter().filter_map(Definition::as_fragment_definition).find(|it| it.name == name).map(|it| &**it)
}

/// Shopify refuses a document with a fragment that it does not use.
fn add_fragments(selections: &[Selection], parts: &mut Vec<String>) {
    for selection in selections {
        match selection {
            Selection::Field(field) => add_fragments(&field.selection_set, parts),
            Selection::InlineFragment(inline) => add_fragments(&inline.selection_set, parts),
            Selection::FragmentSpread(spread) => {
                if let Some(used) = fragment(&spread.fragment_name).filter(|it| !parts.contains(&it.to_string())) {
                    parts.push(used.to_string());
                    add_fragments(&used.selection_set, parts);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An object costs a point, and a paged list two and the full price of every entry that it may have.
    fn cost(selections: &[Selection]) -> i32 {
        let of_one = |selection: &Selection| match selection {
            Selection::InlineFragment(inline) => cost(&inline.selection_set),
            Selection::FragmentSpread(spread) => {
                fragment(&spread.fragment_name).map_or(0, |it| cost(&it.selection_set))
            }
            Selection::Field(field) if field.selection_set.is_empty() || field.name == "pageInfo" => 0,
            Selection::Field(field) => match field.arguments.iter().find(|argument| argument.name == "first") {
                Some(first) => 2 + first.value.to_i32().expect("a written size") * cost(&field.selection_set),
                None => 1 + cost(&field.selection_set),
            },
        };
        selections.iter().map(of_one).sum()
    }

    #[test]
    fn no_query_costs_more_than_shopify_allows() {
        let operations = FILES.definitions.iter().filter_map(Definition::as_operation_definition);
        let costs: Vec<_> = operations.map(|it| (it.name.clone().expect("a name"), cost(&it.selection_set))).collect();
        assert!(costs.iter().any(|(_, cost)| *cost > 500), "{costs:?}");
        for (name, cost) in costs {
            assert!(cost <= 1000, "{name} costs {cost}");
            named(&name).expect("a document that can be sent");
        }
    }
}
