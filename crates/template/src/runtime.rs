//! One rendering: its variables, its budget, and the answers to the library's look-ups.

use std::cell::{Cell, RefMut};
use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::sync::Arc;
use std::time::Instant;

use liquid_core::model::{KString, KStringCow, KStringRef, ScalarCow};
use liquid_core::runtime::{PartialStore, Registers, RuntimeCore};
use liquid_core::{Runtime, Value, ValueCow, ValueView};

use crate::error::{Result, fail};
use crate::escape::Output;
use crate::limits::{LOOP_TURNS, MB, TIME, VARIABLE_BYTES};
use crate::syntax::Outline;
use crate::syntax::respell::{NAMED, ONLY_FOR_RANGES, RANGE, WHOLE, is_name_character, original_name};
use crate::tags::Loops;
use crate::value::{Datum, List, Number};
use crate::{Escape, Scope, ScriptHost};

/// What the library carries in place of a `Datum`, which waits in `State::in_transit`. No literal
/// can be mistaken for it, as none can hold both kinds of quotation mark.
const TICKET: &str = "'\"";

/// A longer key can only have come from data, which a list of names should not repeat.
const LONGEST_KEY_REPORTED: usize = 100;

pub struct State {
    pub scope: Scope,
    pub host: Option<Arc<dyn ScriptHost>>,
    pub output: Output,
    pub loops: Loops,
    /// Of `increment` and `decrement`.
    pub counters: HashMap<String, i64>,
    /// Where in the source the rendering is.
    pub offset: usize,
    pub deadline: Instant,
    pub has_read_null: Cell<bool>,
    outline: Arc<Outline>,
    variables: HashMap<String, Datum>,
    variable_bytes: usize,
    loop_turns: usize,
    in_transit: Vec<Datum>,
}

/// Must be let go before anything else is evaluated.
pub fn state(runtime: &dyn Runtime) -> RefMut<'_, State> {
    RefMut::map(runtime.registers().get_mut::<Option<State>>(), |state| {
        state.as_mut().expect("tags and filters run only within a rendering")
    })
}

impl State {
    pub fn reach(&mut self, offset: usize) -> Result<()> {
        self.offset = offset;
        self.check_time()
    }

    pub fn check_time(&self) -> Result<()> {
        if Instant::now() > self.deadline {
            return fail(format!("The Liquid took longer than the limit of {} seconds", TIME.as_secs()));
        }
        Ok(())
    }

    pub fn count_loop_turn(&mut self) -> Result<()> {
        self.loop_turns += 1;
        if self.loop_turns > LOOP_TURNS {
            return fail("The template's loops go past the limit of 1,000,000 turns");
        }
        Ok(())
    }

    pub fn assign(&mut self, name: &str, value: Datum) -> Result<()> {
        self.variable_bytes += value.footprint();
        let replaced = self.variables.insert(name.to_owned(), value);
        self.variable_bytes -= replaced.map_or(0, |old| old.footprint());
        if self.variable_bytes > VARIABLE_BYTES {
            return fail(format!("The template's variables hold more than the limit of {} MB", VARIABLE_BYTES / MB));
        }
        Ok(())
    }

    /// Gives the library a value to pass on. Values must be received in the opposite order.
    pub fn send(&mut self, datum: Datum) -> Value {
        self.in_transit.push(datum);
        Value::scalar(TICKET)
    }

    /// Takes a value from the library: one that was sent, or a literal that it parsed.
    pub fn receive(&mut self, value: &dyn ValueView) -> Datum {
        let Some(scalar) = value.as_scalar() else {
            return match value.as_state() {
                Some(liquid_core::model::State::Blank) => Datum::Blank,
                Some(_) => Datum::Empty,
                None => Datum::Nil,
            };
        };
        if scalar.type_name() == "string" {
            return match scalar.to_kstr().as_str() {
                TICKET => self.in_transit.pop().unwrap_or_default(),
                text => text.into(),
            };
        }
        let whole = scalar.to_integer().map(|value| Number::Whole(value.into()));
        let number = whole.or_else(|| scalar.to_float().map(Number::Fraction));
        number.map_or_else(|| Datum::Bool(scalar.to_bool() == Some(true)), Datum::Number)
    }

    fn look_up(&mut self, path: &[ScalarCow<'_>]) -> Result<Datum> {
        let Some((root, keys)) = path.split_first() else { return Ok(Datum::Nil) };
        let mut keys: Vec<_> = keys.iter().rev().map(|key| self.receive(key)).collect();
        keys.reverse();
        match (root.to_kstr().as_str(), &keys[..]) {
            (RANGE, [first, last]) => Ok(Datum::List(List::range(first.number()?, last.number()?)?)),
            (RANGE, _) => fail(ONLY_FOR_RANGES),
            (WHOLE, [digits]) => Ok(digits.number()?.into()),
            (NAMED, [name, keys @ ..]) => self.follow(&name.text()?, keys),
            (name, keys) => self.follow(original_name(name), keys),
        }
    }

    fn follow(&self, name: &str, keys: &[Datum]) -> Result<Datum> {
        let is_own = self.outline.variables.contains(name);
        let counter = || self.counters.get(name).map(|count| Number::Whole((*count).into()).into());
        let root = self.loops.get(name).or_else(|| self.variables.get(name).cloned()).or_else(counter);
        let (mut found, rest) = if root.is_some() { (root, keys) } else { self.scope.enter(name, keys)? };
        // The template's own variables are never undefined, but a field that one lacks is.
        let mut is_worth_noting = !is_own;
        let mut is_in_nothing = false;
        for key in rest {
            let Some(parent) = found else { break };
            is_in_nothing = matches!(parent, Datum::Nil) || matches!(&parent, Datum::List(list) if list.len() == 0);
            is_worth_noting = !is_own || matches!(parent, Datum::Object(_));
            found = parent.member(key);
        }
        if found.is_none() && is_worth_noting {
            self.scope.note_undefined(written_path(name, keys), is_in_nothing);
        }
        if matches!(found, Some(Datum::Nil)) || is_in_nothing {
            self.has_read_null.set(true);
        }
        Ok(found.unwrap_or_default())
    }
}

pub fn written_path(name: &str, keys: &[Datum]) -> String {
    let mut path = if name.len() > LONGEST_KEY_REPORTED { "[…]" } else { name }.to_owned();
    for key in keys {
        // Writing to a string cannot fail.
        let _ = match key {
            Datum::Number(index) => write!(path, "[{index}]"),
            Datum::Text(key) if key.len() > LONGEST_KEY_REPORTED => write!(path, "[…]"),
            Datum::Text(key) if !key.is_empty() && key.chars().all(is_name_character) => write!(path, ".{}", &**key),
            Datum::Text(key) => write!(path, "[\"{}\"]", &**key),
            _ => write!(path, "[…]"),
        };
    }
    path
}

pub struct Rendering(RuntimeCore<'static>);

impl Rendering {
    pub fn new(
        scope: &Scope,
        outline: &Arc<Outline>,
        escape: Option<Escape>,
        host: Option<Arc<dyn ScriptHost>>,
    ) -> Self {
        let core = RuntimeCore::new();
        *core.registers().get_mut::<Option<State>>() = Some(State {
            scope: scope.clone(),
            host,
            output: Output::new(escape),
            loops: Loops::default(),
            counters: HashMap::new(),
            offset: 0,
            deadline: Instant::now() + TIME,
            has_read_null: Cell::default(),
            outline: outline.clone(),
            variables: HashMap::new(),
            variable_bytes: 0,
            loop_turns: 0,
            in_transit: Vec::new(),
        });
        Self(core)
    }
}

/// Tags keep their variables in `State`, so the library only ever reads.
impl Runtime for Rendering {
    fn get(&self, path: &[ScalarCow<'_>]) -> Result<ValueCow<'_>> {
        let mut state = state(self);
        let datum = state.look_up(path)?;
        Ok(ValueCow::Owned(state.send(datum)))
    }

    fn try_get(&self, path: &[ScalarCow<'_>]) -> Option<ValueCow<'_>> {
        self.get(path).ok()
    }

    fn registers(&self) -> &Registers {
        self.0.registers()
    }

    fn partials(&self) -> &dyn PartialStore {
        self.0.partials()
    }

    fn name(&self) -> Option<KStringRef<'_>> {
        None
    }

    fn roots(&self) -> BTreeSet<KStringCow<'_>> {
        BTreeSet::new()
    }

    fn set_global(&self, _: KString, _: Value) -> Option<Value> {
        None
    }

    fn set_index(&self, _: KString, _: Value) -> Option<Value> {
        None
    }

    fn get_index<'a>(&'a self, _: &str) -> Option<ValueCow<'a>> {
        None
    }
}
