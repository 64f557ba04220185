//! For each, Count and Sum.

use crate::carrying::{Carrying, Made};
use crate::export::Task;
use crate::prelude::*;
use crate::variables::{Held, Shape};

/// Its result is what its item holds.
pub(crate) fn repeat(carrying: &mut Carrying<'_>) -> Carried<Made> {
    if carrying.task.own_name() != "flow::foreach" {
        return Err("Reprise does not know this kind of loop.".to_owned());
    }
    carrying.task.has_only(&["listpath"])?;
    let list = carrying.path(carrying.task.required("listpath")?)?;
    let made = carrying.step("Repeat for each", "repeat_for_each", json!({ "items": list.source, "steps": [] }));
    Ok(Made { result: list.held.map(|held| (String::new(), held.entry())), ..made })
}

pub(crate) fn name_of_item(task: &Task) -> String {
    format!("{}Foreachitem", task.get("listpath").and_then(|path| path.rsplit('.').next()).unwrap_or_default())
}

/// What their setting is called is not known. But one that is alone, and names a list, can mean only that list.
pub(super) fn total(carrying: &mut Carrying<'_>) -> Carried<Made> {
    let [(_, path)] = Vec::from_iter(carrying.task.fields())[..] else { return Err(super::unknown()) };
    let list = carrying.path(path)?;
    if !list.held.is_some_and(|held| held.is_list) {
        return Err(format!("{} is not known to be a list.", quoted(path)));
    }
    carrying.refuse_what_is_stale()?;
    let (part, sum) =
        if carrying.task.own_name() == "flow::sum" { ("sum", Some("{{ item }}")) } else { ("count", None) };
    let made = carrying.step("Count, add up or sort", "list", json!({ "items": list.source, "sum": sum }));
    Ok(made.giving(format!("steps.{}.{part}", carrying.id), Held::one(Shape::Plain)))
}
