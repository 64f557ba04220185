//! Read JSON or XML.

use roxmltree::{Document, Node, ParsingOptions};

use crate::files::{FilePath, OWN_STORE, Place};
use crate::kit::*;

/// What is stored has to be read again, by a reader that stops at 128. An element in a list counts twice.
const DEEPEST_JSON: usize = 100;
const DEEPEST_XML: usize = DEEPEST_JSON / 2;
const MOST_NODES: u32 = 1_000_000;

#[kind("read_data")]
pub struct ReadData {
    format: Format,
    /// The text itself, such as the body of an answer.
    text: Option<Template>,
    /// A name in Files.
    file: Option<Template>,
    /// The XML elements that are lists, even when there is only one of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lists: Vec<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "UPPERCASE")]
enum Format {
    #[serde(alias = "JSON")]
    Json,
    #[serde(alias = "XML")]
    Xml,
}

impl Kind for ReadData {
    fn description() -> Description {
        Description {
            label: "Read JSON or XML",
            about: "Turn a text into values that later steps can use",
            icon: icons::LuBraces.data,
            place: (Group::Lists, 50),
            form: vec![
                choice("format", "Format", &[("json", "JSON"), ("xml", "XML")]).initial("json"),
                field("text", "Text", Control::Liquid).placeholder("Choose an answer's body, or another value"),
                field("lists", "Elements that can repeat", Control::List { noun: "an element's name".into() })
                    .when("format", &["xml"])
                    .hint("Each is then a list, even if there is only one."),
                field("file", "Or a file in Files", Control::Liquid).rare(),
            ],
            outputs: &["value"],
            only_tells: false,
            lookup: LookedUp::Never,
            stores: Stores::Nothing,
        }
    }

    fn describe(&self) -> String {
        format!("Read {} as {}", self.file.as_ref().or(self.text.as_ref()).map_or("", Template::source), self.format)
    }

    fn nature(&self) -> Nature {
        Nature::Read
    }

    fn rules(&self) -> Rules {
        Rules {
            tried_again: "The file store could not be reached.",
            never_tried_again: "The file is missing, or the text is not in this format: the same answer would come again.",
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        match (&self.file, &self.text) {
            (Some(file), None) => FilePath::check("file", file).map(|()| Vec::new()),
            (None, Some(_)) => Ok(Vec::new()),
            (None, None) => Err(FieldError::new("text", "it needs “text” or “file”")),
            (Some(_), Some(_)) => Err(FieldError::new("file", "give a text or a file, not both")),
        }
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let file = self.file.as_ref().map(|file| FilePath::render("file", file, inputs.scope)).transpose()?;
        // An answer that was JSON has been read already.
        let text = match self.text.as_ref().map(|text| text.value(inputs.scope)).transpose().in_field("text")? {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text,
            Some(read) => read.to_string(),
        };
        Ok(Box::new(Reading { format: self.format, lists: self.lists.clone(), file, text }))
    }
}

struct Reading {
    format: Format,
    lists: Vec<String>,
    file: Option<FilePath>,
    text: String,
}

#[async_trait]
impl Call for Reading {
    fn sent(&self) -> Exhibit {
        let text = || format!("{} of text", words::size(self.text.len() as u64));
        Exhibit::new(format!(
            "Read {} as {}",
            self.file.as_ref().map_or_else(text, |file| file.as_str().to_owned()),
            self.format
        ))
    }

    fn place(&self) -> Option<String> {
        self.file.as_ref().map(|name| format!("{OWN_STORE} {name}"))
    }

    fn shows_its_input(&self) -> bool {
        self.file.is_some()
    }

    async fn perform(&self, world: &World, _: &mut Received) -> Result<Value, Failure> {
        let text = match &self.file {
            Some(name) => String::from_utf8(world.files.open(name).await?.whole(limits::RESPONSE_BYTES as u64).await?)
                .map_err(|_| Failure::permanent(format!("{} is not UTF-8 text. Save it as UTF-8.", name.as_str())))?,
            None => self.text.clone(),
        };
        let (format, lists) = (self.format, self.lists.clone());
        let reading = tokio::task::spawn_blocking(move || match (format, text.trim_start_matches('\u{feff}').trim()) {
            (_, "") => Err("it is blank".to_owned()),
            (Format::Json, text) => read_json(text),
            (Format::Xml, text) => read_xml(text, &lists),
        });
        let value = reading.await.map_err(|_| Failure::permanent("Reading the text stopped unexpectedly"))?;
        let value = value.map_err(|why| Failure::permanent(format!("The text cannot be read as {format}: {why}")))?;
        Ok(Value::from_iter([("value", value)]))
    }
}

fn too_deep(limit: usize) -> String {
    format!("its nesting is deeper than the limit of {limit}")
}

fn read_json(text: &str) -> Result<Value, String> {
    fn depth_of(value: &Value) -> usize {
        match value {
            Value::Array(inner) => 1 + inner.iter().map(depth_of).max().unwrap_or_default(),
            Value::Object(inner) => 1 + inner.values().map(depth_of).max().unwrap_or_default(),
            _ => 0,
        }
    }
    let value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if depth_of(&value) > DEEPEST_JSON { Err(too_deep(DEEPEST_JSON)) } else { Ok(value) }
}

fn read_xml(text: &str, lists: &[String]) -> Result<Value, String> {
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| error.to_string())?;
    value_of(document.root(), lists, 0)
}

/// Attributes and elements go by their names, without a namespace. An element with neither is just its text.
fn value_of(node: Node<'_, '_>, lists: &[String], depth: usize) -> Result<Value, String> {
    if depth > DEEPEST_XML {
        return Err(too_deep(DEEPEST_XML));
    }
    let mut named = indexmap::IndexMap::<&str, Vec<Value>>::new();
    for attribute in node.attributes() {
        named.entry(attribute.name()).or_default().push(attribute.value().into());
    }
    for child in node.children().filter(Node::is_element) {
        named.entry(child.tag_name().name()).or_default().push(value_of(child, lists, depth + 1)?);
    }
    let text: String = node.children().filter(Node::is_text).filter_map(|child| child.text()).collect();
    if named.is_empty() {
        return Ok(text.trim().into());
    }
    if !text.trim().is_empty() {
        named.entry("text").or_default().push(text.trim().into());
    }
    let field = |(name, mut values): (&str, Vec<Value>)| {
        let is_a_list = values.len() > 1 || lists.iter().any(|list| list.trim() == name);
        (name.to_owned(), if is_a_list { values.into() } else { values.swap_remove(0) })
    };
    Ok(named.into_iter().map(field).collect())
}
