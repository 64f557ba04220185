//! What an HTTP request sends: JSON, text, a form, or files.

use bytes::Bytes;
use futures::TryStreamExt;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue};
use reprise_template::Escape;
use reqwest::multipart::{Form, Part};

use super::HttpRequest;
use crate::files::{FilePath, Place};
use crate::kit::*;
use crate::net::Request;

const FORM: &str = "application/x-www-form-urlencoded";

/// A body that is read from Files when a try is made.
pub(super) enum Upload {
    File(FilePath),
    Form { fields: Vec<(String, String)>, files: Vec<(String, FilePath)> },
}

impl HttpRequest {
    /// Returns whether it has one.
    pub(super) fn check_body(&self) -> Result<bool, FieldError> {
        let ways = [
            ("json", self.json.is_some()),
            ("body", self.body.is_some()),
            (if self.form.is_empty() { "files" } else { "form" }, !self.form.is_empty() || !self.files.is_empty()),
            ("body_file", self.body_file.is_some()),
        ];
        let used: Vec<_> = ways.into_iter().filter_map(|(name, is_used)| is_used.then_some(name)).collect();
        if let [first, second, ..] = used[..] {
            return Err(FieldError::new(second, format!("a request has either “{first}” or “{second}”, not both")));
        }
        self.files.iter().try_for_each(|(name, file)| FilePath::check(&format!("files.{name}"), file))?;
        self.body_file.iter().try_for_each(|file| FilePath::check("body_file", file))?;
        Ok(!used.is_empty())
    }

    pub(super) fn render_body(
        &self,
        scope: &Scope,
        headers: &mut HeaderMap,
    ) -> Result<(Option<Bytes>, Option<Upload>), Failure> {
        let fields = self.form.iter().map(|(name, value)| Ok((name.clone(), value.render(scope).in_field("form")?)));
        let fields = fields.collect::<Result<Vec<_>, Failure>>()?;
        let (text, default_type) = match (&self.json, &self.body, &self.body_file) {
            (Some(json), ..) => (json.render(scope).in_field("json")?.to_string(), "application/json"),
            (_, Some(body), _) => render_text(body, scope, headers)?,
            (.., Some(file)) => return Ok((None, Some(Upload::File(FilePath::render("body_file", file, scope)?)))),
            _ if !self.files.is_empty() || content_type(headers).is_some_and(|it| it.starts_with("multipart/")) => {
                let files =
                    self.files.iter().map(|(name, file)| Ok((name.clone(), FilePath::render("files", file, scope)?)));
                return Ok((None, Some(Upload::Form { fields, files: files.collect::<Result<_, Failure>>()? })));
            }
            _ if fields.is_empty() => return Ok((None, None)),
            _ => (url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish(), FORM),
        };
        headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(default_type));
        Ok((Some(text.into()), None))
    }
}

fn content_type(headers: &HeaderMap) -> Option<String> {
    Some(headers.get(CONTENT_TYPE)?.to_str().ok()?.to_ascii_lowercase())
}

fn render_text(body: &Template, scope: &Scope, headers: &HeaderMap) -> Result<(String, &'static str), Failure> {
    let default_type = if is_written_as_json(body.source()) { "application/json" } else { "text/plain; charset=utf-8" };
    let text = match escape_for(content_type(headers).as_deref().unwrap_or(default_type)) {
        Some(escape) => body.render_as(escape, scope),
        None => body.render(scope),
    };
    Ok((text.in_field("body")?, default_type))
}

fn is_written_as_json(source: &str) -> bool {
    let source = source.trim_start();
    source.starts_with(['{', '[']) && !source.starts_with("{{") && !source.starts_with("{%")
}

/// How values go into a body of this type without changing its structure.
fn escape_for(content_type: &str) -> Option<Escape> {
    [("json", Escape::Json), ("x-www-form-urlencoded", Escape::Form), ("xml", Escape::Html), ("html", Escape::Html)]
        .into_iter()
        .find_map(|(name, escape)| content_type.contains(name).then_some(escape))
}

impl Upload {
    pub(super) fn describe(&self) -> String {
        match self {
            Self::File(file) => format!("The file {}", file.as_str()),
            Self::Form { fields, files } => {
                let files = files.iter().map(|(name, file)| format!("{name}: the file {}", file.as_str()));
                fields
                    .iter()
                    .map(|(name, value)| format!("{name}: {value}"))
                    .chain(files)
                    .collect::<Vec<_>>()
                    .join("\n")
            }
        }
    }

    pub(super) async fn load(&self, world: &World, request: &mut Request) -> Result<(), Failure> {
        let mut room = limits::ATTACHMENT_BYTES;
        match self {
            Self::File(file) => {
                request.headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(file.media_type()));
                request.body = Some(read(world, file, &mut room).await?.into());
            }
            Self::Form { fields, files } => {
                let mut form = fields.iter().cloned().fold(Form::new(), |form, (name, value)| form.text(name, value));
                for (name, file) in files {
                    let part = Part::bytes(read(world, file, &mut room).await?).file_name(file.name().to_owned());
                    form = form.part(name.clone(), part.mime_str(file.media_type()).in_field("files")?);
                }
                let content_type = format!("multipart/form-data; boundary={}", form.boundary());
                request.headers.insert(CONTENT_TYPE, content_type.try_into().in_field("files")?);
                let parts: Vec<Bytes> = form.into_stream().try_collect().await.in_field("files")?;
                request.body = Some(parts.concat().into());
            }
        }
        Ok(())
    }
}

async fn read(world: &World, name: &FilePath, room: &mut u64) -> Result<Vec<u8>, Failure> {
    let file = world.files.open(name).await?;
    *room = room.checked_sub(file.size().unwrap_or_default()).ok_or_else(|| {
        Failure::permanent(format!(
            "The files are larger than the limit of {} in all",
            words::size(limits::ATTACHMENT_BYTES)
        ))
    })?;
    file.whole(limits::ATTACHMENT_BYTES).await
}
