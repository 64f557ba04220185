//! Every kind of step: those in the register, and those that the walk itself carries out, which are described here.

use std::sync::LazyLock;

use reprise_model::form::{Control, FormField, choice, field, icons};
use reprise_steps::{Description, Effect, Group, LookedUp, Stores};
use strum::VariantArray;

use crate::FlowKind;
use crate::prelude::*;
use crate::rules::Operator;

/// Stands in a draft for what could not be imported. The reader refuses it, so it is never published or run.
pub const UNFINISHED: &str = "unfinished";

const ON_ITEM_FAILURE: [(&str, &str); 2] = [("stop", "Stop the run"), ("continue", "Carry on with the next item")];

/// Why a workflow cannot be published with this unfinished step.
pub(crate) fn why_unfinished(why: Option<&Value>) -> String {
    let why = why.and_then(Value::as_str).unwrap_or_default();
    format!("This could not be imported. {why} Rebuild it, then delete this step.").replace("  ", " ")
}

/// Each with its name.
pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static Description)> {
    Effect::kinds().chain(FlowKind::VARIANTS.iter().map(|&kind| (kind.into(), kind.description())))
}

/// Nothing, for a kind that is not in the register.
pub(crate) fn form_of(step: &Value) -> &'static [FormField] {
    step["kind"].as_str().and_then(Effect::kind_named).map_or(&[], |kind| &kind.form)
}

/// What a step needs in a field with this control, in words and as kinds of connection.
pub(crate) fn connections_for(step: &Value, control: &Control) -> Option<(String, Vec<String>)> {
    let service = step["action"].as_str().filter(|_| step["kind"] == "service").and_then(reprise_services::service_of);
    match (control, service) {
        (Control::Connection { .. }, Some(service)) => {
            Some((format!("a login for {}", service.label), vec![service.kind.clone()]))
        }
        (Control::Connection { kinds, noun }, None) => Some((noun.clone(), kinds.clone())),
        (Control::Shop, _) => Some(("a shop".to_owned(), vec!["shopify".to_owned()])),
        _ => None,
    }
}

/// The step that a lookup of this kind starts as, with its rank.
pub(crate) fn new_lookup(name: &str) -> Option<(u8, Value)> {
    let LookedUp::ByItself { rank, fields } = &Effect::kind_named(name)?.lookup else { return None };
    let mut step = json!({ "kind": name });
    step.as_object_mut()?.extend(fields.as_object()?.clone());
    Some((*rank, step))
}

impl FlowKind {
    pub(crate) fn description(self) -> &'static Description {
        static ALL: LazyLock<Vec<Description>> =
            LazyLock::new(|| FlowKind::VARIANTS.iter().map(FlowKind::describe).collect());
        &ALL[self as usize]
    }

    fn describe(&self) -> Description {
        let steps = |name, label| field(name, label, Control::Steps).initial(json!([]));
        match self {
            Self::Condition => Description {
                label: "Condition",
                about: "Go one way or another",
                icon: icons::LuGitBranch.data,
                place: (Group::Steer, 10),
                form: vec![
                    field("when", "Rules", Control::Rules { operators: Operator::choices() })
                        .initial(json!({ "all": [{ "op": "==" }] })),
                    steps("then", "Yes"),
                    steps("else", "No"),
                ],
                outputs: &["result"],
                only_tells: true,
                lookup: LookedUp::Never,
                stores: Stores::Nothing,
            },
            Self::RepeatForEach => Description {
                label: "Repeat for each",
                about: "Loop over a list, such as an order's items",
                icon: icons::LuRepeat.data,
                place: (Group::Steer, 20),
                form: vec![
                    field("items", "List", Control::Items).placeholder("Choose a list"),
                    choice("on_item_failure", "If an item fails", &ON_ITEM_FAILURE).usual("stop"),
                    steps("steps", "For each item"),
                ],
                outputs: &["count"],
                only_tells: false,
                lookup: LookedUp::Never,
                stores: Stores::Nothing,
            },
            Self::Wait => Description {
                label: "Wait",
                about: "Go on after minutes, hours or days",
                icon: icons::LuClock.data,
                place: (Group::Steer, 30),
                form: vec![
                    field("seconds", "Wait for", Control::Wait)
                        .hint("This does not count toward the run's time limit.")
                        .initial(3600),
                ],
                outputs: &[],
                only_tells: true,
                lookup: LookedUp::Never,
                stores: Stores::Nothing,
            },
            Self::List => Description {
                label: "Count, add up or sort",
                about: "Filter, group and total a list",
                icon: icons::LuSigma.data,
                place: (Group::Lists, 20),
                form: vec![
                    field("items", "List", Control::Items).placeholder("Choose a list"),
                    field("only", "Keep only those where", Control::Rules { operators: Operator::choices() }),
                    field("sum", "Add up", Control::Value),
                    field("group_by", "Group by", Control::Value)
                        .hint("The result is then a list of groups, each with its count and sum."),
                    field("sort_by", "Sort by", Control::Value),
                    field("descending", "Largest or latest first", Control::Flag),
                    field("first", "Take only the first", Control::Number).rare(),
                ],
                outputs: &["items", "count", "sum"],
                only_tells: true,
                lookup: LookedUp::Never,
                stores: Stores::Nothing,
            },
            Self::Table => Description {
                label: "Make a table",
                about: "Lay a list out for an email or a CSV file",
                icon: icons::LuTable.data,
                place: (Group::Lists, 30),
                form: vec![
                    field("items", "One row for each of", Control::Items).placeholder("Choose a list"),
                    field("columns", "Columns", Control::Columns).initial(json!([{}])),
                ],
                outputs: &["count", "text", "csv"],
                only_tells: true,
                lookup: LookedUp::Never,
                stores: Stores::Nothing,
            },
            Self::StartWorkflow => Description {
                label: "Start another workflow",
                about: "Hand over, without waiting for it",
                icon: icons::LuPlay.data,
                place: (Group::Advanced, 80),
                form: vec![
                    field("workflow", "Workflow", Control::Workflow),
                    field("event", "Event to give it", Control::Data { noun: None })
                        .hint("Until it is set, that is this run's event.")
                        .rare(),
                ],
                outputs: &["run"],
                only_tells: false,
                lookup: LookedUp::Never,
                stores: Stores::Nothing,
            },
            Self::Log => Description {
                label: "Log",
                about: "Leave a note in the run",
                icon: icons::LuScrollText.data,
                place: (Group::Send, 80),
                form: vec![field("message", "Message", Control::Liquid).lines(3)],
                outputs: &["message"],
                only_tells: true,
                lookup: LookedUp::Never,
                stores: Stores::Nothing,
            },
            Self::FailRun => Description {
                label: "Fail the run",
                about: "Stop, and mark the run as failed",
                icon: icons::LuOctagonX.data,
                place: (Group::Advanced, 90),
                form: vec![
                    field("message", "Reason", Control::Liquid).lines(3).hint("Shown on the run and in its alert."),
                ],
                outputs: &[],
                only_tells: true,
                lookup: LookedUp::Never,
                stores: Stores::Nothing,
            },
        }
    }
}
