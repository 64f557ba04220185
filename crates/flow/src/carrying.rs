//! One of Flow's steps while it is carried over.

use reprise_template::Template;

use crate::draft::{Draft, Remarks, Surroundings};
use crate::export::Task;
use crate::prelude::*;
use crate::variables::{Held, Names, Patches, Rewriting, Rewritten};

pub(crate) struct Carrying<'a> {
    pub task: &'a Task,
    /// That of the step which it becomes.
    pub id: &'a str,
    pub patches: &'a Patches,
    pub around: &'a Surroundings,
    pub draft: &'a mut Draft,
    /// The names that a rule over a list has given to its entries, the innermost last.
    pub entries: Vec<(String, Held)>,
    /// Whether it reads a record as that was before a Wait.
    pub has_read_what_is_stale: bool,
    names: &'a Names,
    remarks: Remarks,
}

/// What has come of it.
pub(crate) struct Made {
    pub steps: Vec<Value>,
    /// For the report.
    pub in_words: String,
    /// Where later steps read its result, and what that holds.
    pub result: Option<(String, Held)>,
}

impl Made {
    pub fn giving(self, liquid: String, held: Held) -> Self {
        Self { result: Some((liquid, held)), ..self }
    }

    /// The reader of workflow files has the last word on a step.
    pub fn checked(self) -> Carried<Self> {
        let mut steps = self.steps.clone();
        for step in steps.iter_mut().filter(|step| step["kind"] == "send_email") {
            step["connection"] = "any".into();
        }
        check(json!({ "kind": "manual" }), steps).map(|_| self)
    }
}

pub(crate) fn check(trigger: Value, steps: Vec<Value>) -> Carried<reprise_workflow::Workflow> {
    let file = json!({ "format": reprise_workflow::FORMAT, "name": "Part", "trigger": trigger, "steps": steps });
    let read = reprise_workflow::read(file.to_string().as_bytes());
    read.map(|checked| checked.workflow)
        .map_err(|error| format!("Reprise cannot take it as it is: {}", words::shorten(&error.message, 300)))
}

impl<'a> Carrying<'a> {
    pub fn new(
        task: &'a Task,
        id: &'a str,
        names: &'a Names,
        patches: &'a Patches,
        around: &'a Surroundings,
        draft: &'a mut Draft,
    ) -> Self {
        let (entries, has_read_what_is_stale, remarks) = Default::default();
        Self { task, id, patches, around, draft, entries, has_read_what_is_stale, names, remarks }
    }

    /// The one step that it becomes, with these fields.
    pub fn step(&self, in_words: &str, kind: &str, fields: Value) -> Made {
        let mut step = json!({ "id": self.id, "title": self.task.title(), "kind": kind });
        for (name, value) in fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            step[name] = value.clone();
        }
        Made { steps: vec![step], in_words: in_words.to_owned(), result: None }
    }

    pub fn differs(&mut self, how: impl Into<String>) {
        self.remarks.different.insert(how.into());
    }

    pub fn needs_a_person(&mut self, what: String) {
        self.remarks.needs_a_person.insert(what);
    }

    pub fn into_remarks(mut self) -> Remarks {
        if self.has_read_what_is_stale {
            self.differs("It reads records as they were found before a Wait. Flow may read them again.");
        }
        self.remarks
    }

    /// For a step that decides something. "Wait two days, and cancel if unpaid" must not go by the old order.
    pub fn refuse_what_is_stale(&self) -> Carried<()> {
        let why = "It goes by records that were found before a Wait, and may have changed since. Flow may read them \
                   again. Add a Find records step after the Wait, and go by that.";
        if self.has_read_what_is_stale { Err(why.to_owned()) } else { Ok(()) }
    }

    /// Flow's Liquid, in Reprise's names.
    pub fn liquid(&mut self, source: &str) -> Carried<String> {
        Ok(self.rewrite(source, false)?.source)
    }

    /// The same for Liquid that comes to JSON.
    pub fn json_text(&mut self, source: &str) -> Carried<String> {
        let Rewritten { source, may_escape_twice, .. } = self.rewrite(source, true)?;
        if may_escape_twice {
            self.differs(
                "Reprise escapes quotation marks and line breaks in a value for JSON. Where this step's Liquid does \
                 that too, take it out, or they are escaped twice.",
            );
        }
        Ok(source)
    }

    /// The same for a field that Reprise would not trim, as Flow does.
    pub fn trimmed(&mut self, source: &str) -> Carried<String> {
        let source = self.liquid(source.trim())?;
        Ok(match source.contains("{%") {
            true => format!("{{% capture untrimmed %}}{source}{{% endcapture %}}{{{{ untrimmed | strip }}}}"),
            false => source,
        })
    }

    /// A bare path, such as `order.id`, as one value.
    pub fn path(&mut self, path: &str) -> Carried<Rewritten> {
        if !is_a_path(path.trim()) {
            return Err(format!("{} is not the name of a value.", quoted(path)));
        }
        self.rewrite(&format!("{{{{ {} }}}}", path.trim()), false)
    }

    /// What a rule's entry is called, if Flow calls it this.
    pub fn name_for_entry(&self, name: &str) -> String {
        self.names.name_for_own(name)
    }

    fn rewrite(&mut self, source: &str, is_json: bool) -> Carried<Rewritten> {
        let rewritten = Rewriting::new(self.names, self.patches, &self.entries).rewrite(source, is_json)?;
        Template::parse(&rewritten.source).map_err(|error| format!("Its Liquid cannot be carried over. {error}"))?;
        self.has_read_what_is_stale |= rewritten.is_stale;
        rewritten.different.iter().for_each(|how| self.differs(how));
        for name in
            rewritten.secrets.iter().filter(|name| self.around.connections.get(*name).is_none_or(Option::is_none))
        {
            self.needs_a_person(format!(
                "Flow does not export its secrets. Add the secret {} under Connections.",
                quoted(name)
            ));
        }
        Ok(rewritten)
    }
}

pub(crate) fn is_a_path(text: &str) -> bool {
    text.split('.').all(|name| {
        name.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    })
}

/// Liquid that prints exactly this.
pub(crate) fn as_text(text: &str) -> String {
    if text.contains("{{") || text.contains("{%") { text.replace('{', "{{ \"{\" }}") } else { text.to_owned() }
}
