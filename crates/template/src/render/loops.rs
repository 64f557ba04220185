//! `for` and `tablerow`.

use std::ops::Range;

use serde_json::json;

use super::*;
use crate::limits::LOOP_TURNS;
use crate::syntax::tree::{Loop, LoopOption};
use crate::value::List;

/// The loops of one rendering.
#[derive(Default)]
pub struct Loops<'a> {
    /// Outermost first.
    turns: Vec<Turn<'a>>,
    turns_taken: usize,
    /// Where `offset: continue` goes on, by loop name.
    stopped_at: HashMap<&'a str, usize>,
}

struct Turn<'a> {
    loop_name: &'a str,
    variable: &'a str,
    item: Datum<'a>,
    index: usize,
    length: usize,
    /// Present in a `tablerow`.
    columns: Option<usize>,
}

/// A collection, and which of its items a loop takes.
struct Selection<'a> {
    items: List<'a>,
    taken: Range<usize>,
}

impl<'a> Loops<'a> {
    pub fn get(&self, name: &str) -> Option<Datum<'a>> {
        match name {
            "forloop" => self.for_loop(),
            "tablerowloop" => self.turns.iter().rev().find_map(Turn::table_row_loop),
            _ => self.turns.iter().rfind(|turn| turn.variable == name).map(|turn| turn.item.clone()),
        }
    }

    fn for_loop(&self) -> Option<Datum<'a>> {
        let turns = self.turns.iter().filter(|turn| turn.columns.is_none());
        let innermost = turns.fold(None, |parent: Option<Value>, turn| {
            let mut facts = turn.position();
            facts["name"] = turn.loop_name.into();
            facts["parentloop"] = parent.unwrap_or_default();
            Some(facts)
        });
        innermost.map(Datum::owned)
    }
}

impl<'a> Turn<'a> {
    fn position(&self) -> Value {
        let Self { index, length, .. } = *self;
        json!({
            "length": length, "first": index == 0, "last": index + 1 == length,
            "index": index + 1, "index0": index, "rindex": length - index, "rindex0": length - index - 1,
        })
    }

    fn table_row_loop(&self) -> Option<Datum<'a>> {
        let columns = self.columns?;
        let column = self.index % columns;
        let mut facts = self.position();
        facts["row"] = (self.index / columns + 1).into();
        facts["col"] = (column + 1).into();
        facts["col0"] = column.into();
        facts["col_first"] = (column == 0).into();
        facts["col_last"] = (column + 1 == columns).into();
        Some(Datum::owned(facts))
    }
}

impl<'a> Rendering<'a> {
    pub(super) fn for_loop(&mut self, each: &'a Loop, otherwise: Option<&'a [Node]>) -> Result<Flow> {
        let selection = self.select(each)?;
        if selection.taken.is_empty() {
            return self.run(otherwise.unwrap_or_default());
        }
        for index in 0..selection.taken.len() {
            if self.take_turn(each, &selection, index, None)? == Flow::Break {
                break;
            }
        }
        Ok(Flow::Next)
    }

    pub(super) fn table_row(&mut self, each: &'a Loop) -> Result<()> {
        let selection = self.select(each)?;
        let columns = self.option(each, LoopOption::Columns, "cols")?.filter(|columns| *columns > 0);
        let columns = columns.unwrap_or(selection.taken.len().max(1));
        self.output.literal("<tr class=\"row1\">\n")?;
        for index in 0..selection.taken.len() {
            let (row, column) = (index / columns + 1, index % columns + 1);
            if column == 1 && row > 1 {
                self.output.literal(&format!("</tr>\n<tr class=\"row{row}\">"))?;
            }
            self.output.literal(&format!("<td class=\"col{column}\">"))?;
            let flow = self.take_turn(each, &selection, index, Some(columns))?;
            self.output.literal("</td>")?;
            if flow == Flow::Break {
                break;
            }
        }
        self.output.literal("</tr>\n")
    }

    fn select(&mut self, each: &'a Loop) -> Result<Selection<'a>> {
        let items = match self.evaluate(&each.collection)? {
            Datum::List(list) => list,
            Datum::Object(object) => List::collect(object.pairs())?,
            text @ Datum::Text(_) if !text.is_empty() => List::collect([text])?,
            _ => List::collect([])?,
        };
        let offset = if each.continues {
            self.loops.stopped_at.get(&*each.name).copied()
        } else {
            self.option(each, LoopOption::Offset, "offset")?
        };
        let start = offset.unwrap_or(0).min(items.len());
        let limit = self.option(each, LoopOption::Limit, "limit")?.unwrap_or(usize::MAX);
        let end = start.saturating_add(limit).min(items.len());
        self.loops.stopped_at.insert(&each.name, end);
        Ok(Selection { items, taken: start..end })
    }

    /// Of an option that is given twice, the last counts.
    fn option(&mut self, each: &'a Loop, wanted: LoopOption, name: &str) -> Result<Option<usize>> {
        let Some((_, value)) = each.options.iter().rfind(|(option, _)| *option == wanted) else { return Ok(None) };
        let value = self.evaluate(value)?;
        match value.exact_number() {
            Some(number) => Ok(Some(number.truncated()?.max(0).try_into().unwrap_or(usize::MAX))),
            None if value.is_nil() => Ok(None),
            None => fail(format!("A loop's \"{name}\" must be a number, but is {}", value.kind())),
        }
    }

    fn take_turn(
        &mut self,
        each: &'a Loop,
        Selection { items, taken }: &Selection<'a>,
        index: usize,
        columns: Option<usize>,
    ) -> Result<Flow> {
        self.loops.turns_taken += 1;
        if self.loops.turns_taken > LOOP_TURNS {
            return fail("The template's loops go past the limit of 1,000,000 turns");
        }
        let at = if each.is_reversed { taken.end - 1 - index } else { taken.start + index };
        let (variable, item) = (each.variable.text(self.source), items.get(at).unwrap_or_default());
        self.loops.turns.push(Turn { loop_name: &each.name, variable, item, index, length: taken.len(), columns });
        let flow = self.run(&each.body)?;
        self.loops.turns.pop();
        Ok(flow)
    }
}
