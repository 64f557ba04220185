//! Send HTTP request.

use heck::ToSnakeCase;
use percent_encoding::percent_decode_str;
use reprise_model::credential;
use reprise_template::Template;

use crate::carrying::{Carrying, Made};
use crate::draft::{has_a_typed_key, is_a_key_itself};
use crate::prelude::*;
use crate::variables::{Held, Part, Shape};

/// Flow gives the body as text, and Reprise reads one that is JSON.
const ANSWER: &[Part] = &[("status", None), ("body", Some("json_text"))];
/// A secret is hidden wherever it occurs, so a short one would be found in ordinary data.
const SHORTEST_SECRET: usize = 8;
const MOST_HEADERS: usize = 100;

pub(super) fn carry(carrying: &mut Carrying<'_>) -> Carried<Made> {
    let task = carrying.task;
    task.has_only(&["method", "url", "headers", "body", "on_client_error", "on_server_error"])?;
    let (method, url) = (task.required("method")?.to_uppercase(), task.required("url")?);
    let (address, headers) = (address(carrying, url)?, headers(carrying, url)?);
    let content_type =
        headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type")).map(|(_, it)| it.to_lowercase());
    let body = task.get("body").map(|text| body(carrying, text, content_type.as_deref())).transpose()?;
    let goes_on = goes_on_after_an_error(carrying, &method)?;
    let fields = json!({
        "method": method, "url": address, "headers": Some(headers).filter(|it| !it.is_empty()), "body": body,
        "if_it_fails": goes_on.then(|| json!({ "then": "continue" })),
    });
    // A step that has failed has no answer for later ones to go by.
    let answer =
        if goes_on { Shape::Missing(format!("{}, even after an error", task.title())) } else { Shape::Parts(ANSWER) };
    Ok(carrying
        .step("HTTP request", "http_request", fields)
        .giving(format!("steps.{}", carrying.id), Held::one(answer)))
}

fn address(carrying: &mut Carrying<'_>, url: &str) -> Carried<String> {
    if let Some(secret) = is_a_key_itself(url).then(|| as_secret(carrying, url, "address", url.trim())).flatten() {
        return Ok(secret);
    }
    let mut address = carrying.liquid(url)?;
    if url.get(1..).is_some_and(|rest| rest.contains("{{")) {
        carrying.differs(
            "A value in its address is encoded, so a / or & in that value is no longer part of the path or the query.",
        );
    }
    for place in credential::in_addresses(&address).into_iter().take(MOST_HEADERS).rev() {
        let typed = percent_decode_str(&address[place.clone()]).decode_utf8_lossy().into_owned();
        if let Some(secret) = as_secret(carrying, url, "key", &typed) {
            address.replace_range(place, &secret);
        }
    }
    Ok(address)
}

fn headers(carrying: &mut Carrying<'_>, url: &str) -> Carried<IndexMap<String, String>> {
    let task = carrying.task;
    let pairs: Vec<(String, String)> = task.get("headers").map_or(Ok(Vec::new()), |_| task.json("headers"))?;
    if pairs.len() > MOST_HEADERS {
        return Err(format!("It has more headers than the limit of {MOST_HEADERS}."));
    }
    let mut headers = IndexMap::<String, _>::new();
    for (name, value) in pairs.iter().map(|(name, value)| (name.trim(), value.trim())) {
        if name.is_empty() || name.eq_ignore_ascii_case("content-length") {
            continue;
        }
        if headers.keys().any(|other| other.eq_ignore_ascii_case(name)) {
            return Err(format!("It has the header {} twice.", quoted(name)));
        }
        if value.contains('{') && has_a_typed_key(name, value) {
            return Err(format!(
                "A key may be typed into the Liquid of its header {}, so that is left out. Keep the key under \
                 Connections, as a secret.",
                quoted(name)
            ));
        }
        let scheme = ["Bearer ", "Basic "].into_iter().find(|scheme| value.starts_with(scheme)).unwrap_or_default();
        let secret =
            credential::is_named_so(name).then(|| as_secret(carrying, url, name, &value[scheme.len()..])).flatten();
        let value = secret.map_or_else(|| carrying.trimmed(value), |secret| Ok(format!("{scheme}{secret}")))?;
        headers.insert(name.to_owned(), value);
    }
    Ok(headers)
}

/// The Liquid that reads a key which was typed into the step, once that is a secret.
fn as_secret(carrying: &mut Carrying<'_>, url: &str, what: &str, typed: &str) -> Option<String> {
    if typed.len() < SHORTEST_SECRET || typed.contains('{') {
        return None;
    }
    let host =
        url.split("://").nth(1).and_then(|rest| rest.split(['/', '?']).next()?.rsplit('@').next()).unwrap_or_default();
    let stem = format!("{host} {what}").replace(|letter: char| !letter.is_ascii_alphanumeric(), " ").to_snake_case();
    let stem = format!("flow_{stem:.50}");
    let (saved, new) = (&carrying.around.connections, &mut carrying.draft.secrets);
    let is_free_or_the_same = |name: &String| {
        saved.get(name).is_none_or(|value| value.as_deref() == Some(typed))
            && new.get(name).is_none_or(|value| value == typed)
    };
    let name =
        [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}"))).find(is_free_or_the_same)?;
    let is_saved = saved.contains_key(&name);
    new.extend((!is_saved).then(|| (name.clone(), typed.to_owned())));
    if is_saved || carrying.around.saves_secrets {
        carrying.differs(format!("The key that was typed into it is kept as the secret “{name}”, under Connections."));
    } else {
        carrying.needs_a_person(format!(
            "The key that was typed into it is left out. An admin has to add it under Connections, as the secret “{name}”."
        ));
    }
    Some(format!("{{{{ secrets.{name} }}}}"))
}

fn body(carrying: &mut Carrying<'_>, text: &str, content_type: Option<&str>) -> Carried<String> {
    let looks_like_json = text.starts_with(['{', '[']) && !text.starts_with("{{") && !text.starts_with("{%");
    if content_type.map_or(looks_like_json, |kind| kind.contains("json")) {
        return carrying.json_text(text);
    }
    let is_escaped =
        content_type.is_some_and(|kind| ["form-urlencoded", "xml", "html"].iter().any(|it| kind.contains(it)));
    if is_escaped && (text.contains("endcapture") || Template::parse(text).is_ok_and(|it| it.is_one_value())) {
        return Err("A value makes whole parts of its body, and Reprise would escape those as text.".to_owned());
    }
    if is_escaped && text.contains("{{") {
        carrying.differs("A value in its body is escaped, so signs such as < and & in that value arrive as text.");
    }
    carrying.liquid(text)
}

/// Flow's `retry` switches nothing on here. Reprise tries again whenever that cannot apply something twice, and never else.
fn goes_on_after_an_error(carrying: &mut Carrying<'_>, method: &str) -> Carried<bool> {
    let choices =
        ["on_client_error", "on_server_error"].map(|name| carrying.task.get(name).unwrap_or("fail").to_lowercase());
    if let Some(other) = choices.iter().find(|choice| !["retry", "fail", "ignore"].contains(&choice.as_str())) {
        return Err(format!("Reprise does not know {} as what to do after an error.", quoted(other)));
    }
    if ["POST", "PATCH"].contains(&method) {
        carrying.differs(format!(
            "Flow can send this {method} again after an error or a lost answer. Reprise does so only if it cannot have \
             arrived, and otherwise asks you."
        ));
    } else if choices.iter().any(|choice| choice == "retry") {
        carrying.differs(
            "Flow tries again for up to a day. Reprise tries three more times, and not after an answer such as 404.",
        );
    }
    let ignored = choices.iter().filter(|choice| *choice == "ignore").count();
    match ignored {
        1 => carrying
            .differs("Flow ignores one kind of error here. Reprise stops at both kinds, and marks the run as failed."),
        2 => carrying.differs("After an error the run goes on, as in Flow, but is marked as failed at its end."),
        _ => {}
    }
    Ok(ignored == 2)
}
