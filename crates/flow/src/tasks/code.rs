//! Run code. Its script stays as it is. Its input is a GraphQL query over Flow's variables, which becomes Liquid that
//! writes the same JSON, in a step of its own.

use apollo_compiler::ast::{Definition, Document, Field, Selection};
use apollo_compiler::parser::Parser;

use crate::carrying::{Carrying, Made};
use crate::prelude::*;
use crate::variables::{Held, Outputs, Shape};

/// Each level takes two tags, and Liquid allows thirty within each other.
const DEEPEST: usize = 12;
const LONGEST_GRAPHQL: usize = 50_000;

pub(super) fn carry(carrying: &mut Carrying<'_>) -> Carried<Made> {
    let task = carrying.task;
    task.has_only(&["input", "script", "output_schema"])?;
    let result = Held::one(Shape::Code(outputs(task.required("output_schema")?)?.into(), "Output".to_owned()));
    let mut made = carrying.step("Run function", "function", json!({ "code": task.required("script")?, "input": {} }));
    if let Some(query) = task.get("input") {
        let liquid = input(carrying, query)?;
        let text = carrying.liquid(&liquid)?;
        carrying.refuse_what_is_stale()?;
        let (id, title) =
            (carrying.draft.new_id(&format!("{}_input", carrying.id)), format!("Input of {}", task.title()));
        made.steps[0]["input"] = format!("{{{{ steps.{id}.value }}}}").into();
        made.steps.insert(0, json!({ "id": id, "title": title, "kind": "read_data", "format": "json", "text": text }));
        carrying.differs(
            "The code gets each “amount” as a number, and other values as the Admin API gives them: a price or a \
             customer's number of orders is text. Preview a run to check its result.",
        );
    }
    Ok(made.giving(format!("steps.{}", carrying.id), result))
}

fn parse(graphql: &str, what: &str) -> Carried<Document> {
    if graphql.len() > LONGEST_GRAPHQL {
        return Err(format!("Its {what} is longer than the limit of {LONGEST_GRAPHQL} characters."));
    }
    Parser::new()
        .recursion_limit(DEEPEST)
        .parse_ast(graphql, what)
        .map_err(|_| format!("Its {what} is not valid GraphQL, or is nested deeper than the limit of {DEEPEST}."))
}

fn outputs(schema: &str) -> Carried<Outputs> {
    let types = parse(schema, "output")?.definitions.into_iter().filter_map(|definition| {
        let Definition::ObjectTypeDefinition(kind) = definition else { return None };
        let fields =
            kind.fields.iter().map(|it| (it.name.to_string(), (it.ty.inner_named_type().to_string(), it.ty.is_list())));
        Some((kind.name.to_string(), fields.collect()))
    });
    Ok(types.collect())
}

/// In Flow's own Liquid.
fn input(carrying: &mut Carrying<'_>, query: &str) -> Carried<String> {
    let document = parse(query, "input")?;
    let [Definition::OperationDefinition(query)] = &document.definitions[..] else {
        return Err("Its input is more than one query.".to_owned());
    };
    let mut parts = Vec::new();
    for selection in &query.selection_set {
        let field = plain_field(selection)?;
        let held = carrying.path(&field.name)?.held.unwrap_or(Held::one(Shape::UNKNOWN));
        parts.push(entry(carrying, field, &field.name, &held, 1)?);
    }
    Ok(format!("{{\n{}\n}}", parts.join(",\n")))
}

fn plain_field(selection: &Selection) -> Carried<&Field> {
    let field = selection.as_field().filter(|field| field.arguments.is_empty() && field.directives.is_empty());
    field.map(|field| &**field).ok_or_else(|| "Its input has arguments, directives or named fragments.".to_owned())
}

/// A field's name and its value.
fn entry(carrying: &Carrying<'_>, field: &Field, path: &str, held: &Held, depth: usize) -> Carried<String> {
    let object = |path: &str| object(carrying, &field.selection_set, path, &held.shape, depth);
    let value = match (field.selection_set.is_empty(), held.is_list) {
        (true, _) if field.name == "amount" && matches!(held.shape, Shape::Store(_)) => {
            format!("{{{{ {path} | parse_json | json }}}}")
        }
        (true, _) => format!("{{{{ {path} | json }}}}"),
        (false, true) => {
            let (name, comma) = (format!("entry{depth}"), "{% unless forloop.last %},{% endunless %}");
            format!("[{{% for {name} in {path} %}}{}{comma}{{% endfor %}}]", object(&name)?)
        }
        // These have no value as a whole that Liquid could test.
        (false, false) if matches!(held.shape, Shape::Parts(_)) => object(path)?,
        (false, false) => format!("{{% if {path} %}}{}{{% else %}}null{{% endif %}}", object(path)?),
    };
    Ok(format!("{}\"{}\": {value}", "  ".repeat(depth), field.alias.as_ref().unwrap_or(&field.name)))
}

fn object(
    carrying: &Carrying<'_>,
    selections: &[Selection],
    path: &str,
    shape: &Shape,
    depth: usize,
) -> Carried<String> {
    let entry_of = |selection: &Selection, path: &str, shape: &Shape| {
        let field = plain_field(selection)?;
        let held = shape.member(&field.name, carrying.patches)?.held;
        entry(carrying, field, &format!("{path}.{}", field.name), &held, depth + 1)
    };
    let (mut always, mut by_type) = (Vec::new(), String::new());
    for selection in selections {
        let fragment = selection.as_inline_fragment().filter(|fragment| fragment.directives.is_empty());
        let Some((fragment, kind)) = fragment.and_then(|it| Some((it, it.type_condition.as_ref()?))) else {
            always.push(entry_of(selection, path, shape)?);
            continue;
        };
        let (member, shape) = (format!("{path}.{kind}"), shape.member(kind, carrying.patches)?.held.shape);
        let entries =
            fragment.selection_set.iter().map(|it| entry_of(it, &member, &shape)).collect::<Carried<Vec<_>>>()?;
        by_type += &format!("{{% if {member} %}},\n{}{{% endif %}}", entries.join(",\n"));
    }
    if always.is_empty() {
        always.push(format!("{}\"__typename\": {{{{ {path}.__typename | json }}}}", "  ".repeat(depth + 1)));
    }
    Ok(format!("{{\n{}{by_type}\n{}}}", always.join(",\n"), "  ".repeat(depth)))
}
