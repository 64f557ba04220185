//! The one description of a form. Steps, triggers and connections each give a list of fields, and the window draws it.

/// Lucide's icons. A description holds the `data` of one, which is its shapes as SVG.
pub use icondata_lu as icons;

use crate::prelude::*;
use crate::{Fact, ValueKind};

#[wire(Default)]
pub struct FormField {
    /// What the file or the settings call it.
    pub name: String,
    /// A second field that its control edits.
    pub also: Option<String>,
    pub label: String,
    pub control: Control,
    pub hint: Option<String>,
    pub placeholder: Option<String>,
    /// How tall a text is. The default is one line.
    pub lines: Option<u8>,
    /// What a new form holds here, as JSON.
    pub initial: Option<String>,
    /// What applies, and is shown, while it is not set.
    pub usual: Option<String>,
    pub when: Option<ShownWhen>,
    /// Folded away, as few people need it.
    pub rare: bool,
    /// A connection, or a service's action, cannot do without it. What a step lacks is told by its findings.
    pub required: bool,
    /// A connection's field that is stored encrypted, and never shown again.
    pub secret: bool,
    /// It says where a connection leads. No stored secret is sent to a new address.
    pub is_address: bool,
}

/// A field is shown only while another has one of these values or, with none given, while that is set.
#[wire]
pub struct ShownWhen {
    pub field: String,
    pub values: Vec<String>,
}

/// What a field is edited with. A `noun` is what one entry is called: "a header".
#[wire(Default)]
#[serde(tag = "type")]
pub enum Control {
    /// Text in which Liquid is not filled in.
    #[default]
    Text,
    Number,
    Port,
    /// Seconds, in a unit of the person's choice.
    Duration,
    /// A length of time in words, such as "3 days", or Liquid.
    Span,
    Flag,
    Choice {
        options: Vec<Fact>,
    },
    /// Words with Liquid in them.
    Liquid,
    /// The same for what is laid out like code, such as HTML or CSV.
    Source,
    /// A web address with Liquid in it.
    Url,
    /// Liquid that comes to any value. A file may give it a list or a group instead.
    Value,
    /// The same for a list to go through.
    Items,
    /// Data of any shape.
    Data {
        noun: Option<String>,
    },
    /// Names, each with a text, that are sent with a request.
    Pairs {
        noun: String,
    },
    /// A list of texts.
    List {
        noun: String,
    },
    /// A saved connection of one of these kinds. With a placeholder, which says what that means, it may be left unset.
    Connection {
        kinds: Vec<String>,
        noun: String,
    },
    /// A shop's connection. Without one, it is the event's shop or the only one.
    Shop,
    Workflow,
    /// The whole output of an earlier step of this kind, as `{{ steps.<id> }}`.
    ResultOf {
        kind: String,
        noun: String,
    },
    /// Some of these fields, added one by one. They are kept together, under this field's name.
    Filters {
        #[schema(no_recursion)]
        options: Vec<FormField>,
    },
    /// A setting that the engine fills in.
    Shown,
    /// Liquid, or one of the things in this list of the step's service.
    Picked {
        list: String,
    },
    /// Liquid for some of the things in this list of the step's service.
    Cells {
        list: String,
    },
    /// The steps inside a step, which are on the canvas rather than in the form.
    Steps,
    // Each of the rest is an editor that was written for it in the window.
    Rules {
        operators: Vec<OperatorChoice>,
    },
    /// Data, a text in the second field, or the fields that are a `PartOfBody`.
    Body,
    PartOfBody,
    /// Fills in a request from a pasted command. It has no field of its own.
    Curl,
    /// Tells where a webhook is sent, and waits for one. It has no field of its own.
    Hook,
    /// A service's action, with its own fields in the second field.
    ServiceAction,
    Wait,
    /// A ready-made action, with its own fields in the second field.
    Action,
    /// The name of any mutation, with its arguments in the second field.
    Mutation,
    /// A table's columns, each with a `title` and a `value`.
    Columns,
    Graphql,
    Javascript,
    /// A cron pattern, with its time zone in the second field.
    Schedule,
    Topic,
}

#[wire]
pub struct OperatorChoice {
    pub value: String,
    pub label: String,
    /// What to type for the other side. Null if it has none.
    pub placeholder: Option<String>,
    /// The kinds of value that it is offered for.
    #[serde(default)]
    pub suits: Vec<ValueKind>,
    /// The other side is a length of time, such as "3 days".
    #[serde(default)]
    pub takes_a_span: bool,
    /// The other side is several values, with commas between them.
    #[serde(default)]
    pub takes_several: bool,
}

pub fn field(name: &str, label: &str, control: Control) -> FormField {
    FormField { name: name.into(), label: label.into(), control, ..FormField::default() }
}

/// Each option is its value and its label.
pub fn choice(name: &str, label: &str, options: &[(&str, &str)]) -> FormField {
    let options = options.iter().map(|&(value, label)| Fact { label: label.into(), value: value.into() }).collect();
    field(name, label, Control::Choice { options })
}

/// The `noun` is what the step needs: "a mail server".
pub fn connection(label: &str, kinds: &[&str], noun: &str) -> FormField {
    let kinds = kinds.iter().map(|&kind| kind.into()).collect();
    field("connection", label, Control::Connection { kinds, noun: noun.into() })
}

impl FormField {
    pub fn also(self, name: &str) -> Self {
        Self { also: Some(name.into()), ..self }
    }

    pub fn hint(self, hint: &str) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn placeholder(self, placeholder: &str) -> Self {
        Self { placeholder: Some(placeholder.into()), ..self }
    }

    pub fn lines(self, lines: u8) -> Self {
        Self { lines: Some(lines), ..self }
    }

    pub fn initial(self, value: impl Into<Value>) -> Self {
        Self { initial: Some(value.into().to_string()), ..self }
    }

    pub fn usual(self, value: impl ToString) -> Self {
        Self { usual: Some(value.to_string()), ..self }
    }

    pub fn when(self, field: &str, values: &[&str]) -> Self {
        let values = values.iter().map(|&value| value.into()).collect();
        Self { when: Some(ShownWhen { field: field.into(), values }), ..self }
    }

    pub fn rare(self) -> Self {
        Self { rare: true, ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub fn secret(self) -> Self {
        Self { secret: true, ..self }
    }

    pub fn address(self) -> Self {
        Self { is_address: true, ..self }
    }
}
