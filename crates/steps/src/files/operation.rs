//! The fields that Storage, File transfer and Files have in common, as they are written.

use reprise_template::{Escape, Scope, Template};

use super::FilePath;
use super::task::{Content, Task};
use crate::fields::refuse_unused;
use crate::prelude::*;
use crate::{FieldError, InField};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "StorageOperation")]
pub enum Verb {
    Put,
    Get,
    List,
    Delete,
}

pub struct FileOperation<'a> {
    pub verb: Verb,
    /// What the kind calls the field that names the file.
    pub path_field: &'static str,
    pub path: Option<&'a Template>,
    pub content: Option<&'a Template>,
    pub file: Option<&'a Template>,
    pub save_as: Option<&'a Template>,
    pub folder: Option<&'a Template>,
    pub matching: Option<&'a Template>,
}

impl FileOperation<'_> {
    /// The first of the operations stores a file, and the second fetches one.
    pub fn form<const N: usize>(path: FormField, operations: [(&str, &str); N]) -> Vec<FormField> {
        let names = operations.map(|(name, _)| name);
        let on_one_file: Vec<_> = names.into_iter().filter(|name| *name != "list").collect();
        let (put, get) = (&names[..1], &names[1..2]);
        vec![
            choice("operation", "What to do", &operations).initial(names[0]),
            path.placeholder("orders/today.csv").when("operation", &on_one_file),
            field("content", "Content", Control::Source).lines(4).when("operation", put),
            field("file", "Or a file from Files", Control::Liquid).placeholder("Its name").when("operation", put),
            field("save_as", "Save in Files as", Control::Liquid)
                .hint("Left blank, its text is this step's result.")
                .when("operation", get),
            field("folder", "Folder", Control::Liquid).placeholder("The top folder").when("operation", &["list"]),
            field("matching", "Only names like", Control::Liquid).placeholder("*.csv").when("operation", &["list"]),
        ]
    }

    /// The file or folder that it is about.
    pub fn subject(&self) -> &str {
        self.path.or(self.folder).map_or("the top folder", Template::source)
    }

    /// Fetching a file into Files is a write there.
    pub fn nature(&self) -> Nature {
        match self.verb {
            Verb::Get | Verb::List if self.save_as.is_none() => Nature::Read,
            _ => Nature::Idempotent,
        }
    }

    pub fn check(&self) -> Result<(), FieldError> {
        let names = [(self.path_field, self.path), ("file", self.file), ("save_as", self.save_as)];
        let others = [("content", self.content), ("folder", self.folder), ("matching", self.matching)];
        let fields: Vec<_> = names.iter().chain(&others).map(|(name, field)| (*name, field.is_some())).collect();
        match self.verb {
            Verb::Put => refuse_unused(&fields, &[self.path_field, "content", "file"]),
            Verb::Get => refuse_unused(&fields, &[self.path_field, "save_as"]),
            Verb::List => refuse_unused(&fields, &["folder", "matching"]),
            Verb::Delete => refuse_unused(&fields, &[self.path_field]),
        }?;
        if self.verb != Verb::List && self.path.is_none() {
            return Err(FieldError::new(self.path_field, "it is needed, to say which file is meant"));
        }
        if self.verb == Verb::Put && self.content.is_some() == self.file.is_some() {
            return Err(FieldError::new("content", "give either “content” (text) or “file” (a name in Files)"));
        }
        names.into_iter().try_for_each(|(field, name)| name.map_or(Ok(()), |name| FilePath::check(field, name)))
    }

    pub fn path(&self, scope: &Scope) -> Result<FilePath, Failure> {
        FilePath::render(self.path_field, self.path.ok_or("it is missing").in_field(self.path_field)?, scope)
    }

    pub fn fill_in(&self, scope: &Scope) -> Result<Task, Failure> {
        Ok(match self.verb {
            Verb::Put => {
                let path = self.path(scope)?;
                Task::Put { content: self.content(&path, scope)?, path }
            }
            Verb::Get => Task::Get {
                path: self.path(scope)?,
                save_as: self.save_as.map(|name| FilePath::render("save_as", name, scope)).transpose()?,
            },
            Verb::List => Task::List {
                folder: self.folder.map_or(Ok(None), |folder| FilePath::render_folder("folder", folder, scope))?,
                matching: self.matching.map(|pattern| pattern.render(scope)).transpose().in_field("matching")?,
            },
            Verb::Delete => Task::Delete { path: self.path(scope)? },
        })
    }

    fn content(&self, path: &FilePath, scope: &Scope) -> Result<Content, Failure> {
        if let Some(name) = self.file {
            return FilePath::render("file", name, scope).map(Content::File);
        }
        let content = self.content.ok_or("it is missing").in_field("content")?;
        // Content that is one value is the whole file, and has no structure around it to protect.
        let text = match escape_for(path).filter(|_| !content.is_one_value()) {
            Some(escape) => content.render_as(escape, scope),
            None => content.render(scope),
        };
        text.map(Content::Text).in_field("content")
    }
}

/// How values go into a file of this type without changing its structure.
fn escape_for(path: &FilePath) -> Option<Escape> {
    match &*path.name().rsplit_once('.')?.1.to_ascii_lowercase() {
        "json" | "jsonl" => Some(Escape::Json),
        "csv" | "tsv" => Some(Escape::Csv),
        "xml" | "html" | "htm" => Some(Escape::Html),
        _ => None,
    }
}
