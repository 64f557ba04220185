//! Credentials that were typed into a step instead of being saved as secrets.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use reprise_model::form::Control;
use reprise_model::{TypedCredential, credential};

use crate::prelude::*;
use crate::sketch::{each_step, pointer, text};
use crate::{Sketch, kinds};

/// The fields that any kind sends to a web address. Each is searched in every step, as a draft may have the kind wrong.
static SENT: LazyLock<BTreeMap<&str, &Control>> = LazyLock::new(|| {
    let fields = kinds::all().flat_map(|(_, kind)| &kind.form).map(|field| (field.name.as_str(), &field.control));
    fields
        .filter(|(_, control)| {
            matches!(control, Control::Pairs { .. } | Control::Body | Control::PartOfBody | Control::Url)
        })
        .collect()
});

pub(crate) struct Typed {
    pub field: String,
    /// Where in the field's text it stands.
    place: Range<usize>,
    pub credential: TypedCredential,
}

impl Sketch {
    /// Puts something else in the place of each. Returns their values.
    pub fn replace_credentials(&mut self, stand_in: &str) -> Vec<String> {
        let mut values = Vec::new();
        each_step(&mut self.0["steps"], &mut |step| {
            for Typed { field, place, credential } in typed_in(step).into_iter().rev() {
                if let Some(Value::String(text)) = step.pointer_mut(&pointer(&field)) {
                    text.replace_range(place, stand_in);
                    values.push(credential.value);
                }
            }
        });
        values
    }
}

pub(crate) fn typed_in(step: &Value) -> Vec<Typed> {
    let mut found = Vec::new();
    for (call, within) in [(step, ""), (&step["once"]["lookup"]["step"], "once.lookup.step.")] {
        for (&group, &control) in SENT.iter() {
            // In a body these two are ordinary words.
            let is_credential = |name: &str| {
                credential::is_named_so(name)
                    && !(matches!(control, Control::Body | Control::PartOfBody) && matches!(name, "key" | "signature"))
            };
            for (name, value) in call[group].as_object().into_iter().flatten().filter(|(name, _)| is_credential(name)) {
                let text = value.as_str().unwrap_or_default();
                found.extend(typed(format!("{within}{group}.{name}"), text, 0..text.len(), text.into()));
            }
            let address = if *control == Control::Url { text(call, group) } else { "" };
            for place in credential::in_addresses(address) {
                let value = percent_decode_str(&address[place.clone()]).decode_utf8_lossy().into();
                found.extend(typed(format!("{within}{group}"), address, place, value));
            }
        }
    }
    found
}

fn typed(field: String, text: &str, place: Range<usize>, value: String) -> Option<Typed> {
    let text = text[place.clone()].to_owned();
    let is_typed = !text.trim().is_empty() && !text.contains('{');
    is_typed.then_some(Typed { field, place, credential: TypedCredential { text, value } })
}
