//! Flow's actions. One is carried over only if its id and all of its settings are known.

mod admin_api;
mod code;
mod email;
mod find;
mod http;
mod lists;
mod store;

use heck::ToLowerCamelCase;
use serde::Deserialize;

pub(crate) use self::lists::{name_of_item, repeat};
use crate::carrying::{Carrying, Made};
use crate::export::{Task, Text};
use crate::prelude::*;
use crate::variables::{Held, Shape};

pub(crate) fn carry(carrying: &mut Carrying<'_>) -> Carried<Made> {
    let task = carrying.task;
    match task.own_name() {
        "admin::admin_api_operation" => admin_api::carry(carrying),
        "flow::count" | "flow::sum" => lists::total(carrying),
        "flow::run_code" => code::carry(carrying),
        "flow::send_email" => email::carry(carrying),
        "flow::send_http" => http::carry(carrying),
        "flow::wait" => wait(carrying),
        "flow::get_workflow_run_data" => {
            task.has_only(&[])?;
            Ok(no_step("The run's id is there without a step")
                .giving("run".to_owned(), Held::one(Shape::Parts(&[("id", None)]))))
        }
        "iris::send_shopify_alert_for_errors" => {
            task.has_only(&[])?;
            carrying.draft.alerts = true;
            carrying
                .differs("Reprise raises its own alert whenever a run of this workflow fails, and none in Shopify.");
            Ok(no_step("The workflow's alert is switched on"))
        }
        "email::execute_marketing_activity" => {
            Err("It sends a marketing email whose design is kept in Shopify.".to_owned())
        }
        "" => {
            Err("It belongs to an app, which only Flow can call. The app may take an HTTP request instead.".to_owned())
        }
        name => match (name.strip_prefix("flow::fetch::"), name.strip_prefix("admin::")) {
            (Some(records), _) => find::carry(carrying, records),
            (_, Some(action)) => store::carry(carrying, action),
            _ => Err(unknown()),
        },
    }
}

/// What Flow calls the result of the first step of this task, if it has one.
pub(crate) fn name_of_result(task: &Task) -> Option<String> {
    let name = task.own_name();
    let gives_nothing = ["flow::wait", "flow::send_email"].contains(&name)
        || (name.starts_with("admin::") && name != "admin::admin_api_operation");
    (!gives_nothing).then(|| task.label().to_lower_camel_case())
}

fn unknown() -> String {
    "Reprise does not know this step of Flow's. A ready-made action or “Any other change” may do the same.".to_owned()
}

fn no_step(in_words: &str) -> Made {
    Made { steps: Vec::new(), in_words: in_words.to_owned(), result: None }
}

fn wait(carrying: &mut Carrying<'_>) -> Carried<Made> {
    #[derive(Deserialize)]
    struct Length {
        amount: Text,
        unit: String,
    }
    carrying.task.has_only(&["wait_duration"])?;
    let Length { amount: Text(amount), unit } = carrying.task.json("wait_duration")?;
    let units = [("second", 1), ("minute", 60), ("hour", 3600), ("day", 86_400), ("week", 604_800)];
    let each = units.iter().find(|(name, _)| unit.trim_end_matches('s').eq_ignore_ascii_case(name));
    let seconds = each.zip(amount.trim().parse::<u32>().ok()).map(|((_, each), amount)| each * u64::from(amount));
    let seconds = seconds.ok_or_else(|| format!("Reprise cannot wait for {}.", quoted(&format!("{amount} {unit}"))))?;
    Ok(carrying.step("Wait. The store is read again afterwards", "wait", json!({ "seconds": seconds })))
}
