//! A file's name, which cannot leave the folder that it is used in.

use std::fmt;

use reprise_model::{Failure, words};
use reprise_template::{Escape, Scope, Template};

use crate::{FieldError, InField};

const TEMPORARY_PREFIX: &str = ".reprise-";
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 1_000;

/// Names parted by `/`, none of them empty, `.` or `..`.
#[derive(Debug, Clone, PartialEq)]
pub struct FilePath(String);

impl FilePath {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let any_name = |test: fn(&str) -> bool| text.split('/').any(test);
        let problem = if text.is_empty() {
            return Err("the name is blank".to_owned());
        } else if text.len() > LONGEST_PATH || any_name(|name| name.len() > LONGEST_NAME) {
            &format!("is longer than the limit of {LONGEST_NAME} bytes a name and {LONGEST_PATH} in all")
        } else if text.contains(|letter: char| letter.is_control() || letter == '\\') {
            "holds a backslash, a line break or another control character"
        } else if text.starts_with('/') || any_name(|name| name.trim() == "..") {
            "would leave its folder"
        } else if any_name(|name| matches!(name.trim(), "" | ".")) {
            "has a blank part"
        } else if any_name(is_temporary) {
            &format!("has a part that starts with {TEMPORARY_PREFIX}, which marks unfinished files")
        } else {
            return Ok(Self(text.to_owned()));
        };
        Err(format!("the name “{}” {problem}", words::shorten(text, LONGEST_PATH).replace(char::is_control, " ")))
    }

    /// A value inside a longer name adds no folder. A field that is one value is a whole path, as lists give them.
    pub fn render(field: &str, template: &Template, scope: &Scope) -> Result<Self, Failure> {
        Self::parse(&fill_in(template, scope).in_field(field)?).in_field(field)
    }

    /// A blank one is the top folder.
    pub fn render_folder(field: &str, template: &Template, scope: &Scope) -> Result<Option<Self>, Failure> {
        match fill_in(template, scope).in_field(field)?.trim().trim_end_matches('/') {
            "" | "." => Ok(None),
            folder => Self::parse(folder).map(Some).in_field(field),
        }
    }

    pub fn check(field: &str, template: &Template) -> Result<(), FieldError> {
        let parsed = template.is_literal().then(|| Self::parse(template.source())).transpose();
        parsed.map(drop).map_err(|message| FieldError::new(field, message))
    }

    /// A name in the same folder for a file that is still being written, which no step can name and no list shows.
    pub fn temporary(&self, mark: &str) -> Self {
        Self(within(self.folder(), &format!("{TEMPORARY_PREFIX}{mark}.part")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The last part.
    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or(&self.0)
    }

    /// Everything before the last part.
    pub fn folder(&self) -> Option<&str> {
        self.0.rsplit_once('/').map(|(folder, _)| folder)
    }

    /// Every folder on the way, outermost first: `a`, `a/b`.
    pub fn folders(&self) -> Vec<Self> {
        self.0.match_indices('/').map(|(end, _)| Self(self.0[..end].to_owned())).collect()
    }

    /// The name as a server is told it. Some would read a leading `~` or `C:` as another place.
    pub fn anchored(&self) -> String {
        if self.0.starts_with('~') || self.0.contains(':') { format!("./{self}") } else { self.0.clone() }
    }

    pub fn media_type(&self) -> &'static str {
        mime_guess::from_path(&self.0).first_raw().unwrap_or("application/octet-stream")
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn fill_in(template: &Template, scope: &Scope) -> Result<String, reprise_template::TemplateError> {
    if template.is_one_value() { template.render(scope) } else { template.render_as(Escape::FileName, scope) }
}

pub fn is_temporary(name: &str) -> bool {
    name.starts_with(TEMPORARY_PREFIX)
}

pub fn within(folder: Option<&str>, name: &str) -> String {
    folder.map_or_else(|| name.to_owned(), |folder| format!("{}/{name}", folder.trim_end_matches('/')))
}
