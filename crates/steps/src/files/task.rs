//! One thing to do with a file, wherever it lies.

use crate::disk::{FilePath, Place, Source};
use crate::prelude::*;
use crate::{Call, Received, World};

/// The address of Reprise's own Files.
pub const OWN_STORE: &str = "Files";

pub enum Task {
    Put { path: FilePath, content: Content },
    Get { path: FilePath, save_as: Option<FilePath> },
    List { folder: Option<FilePath>, matching: Option<String> },
    Delete { path: FilePath },
}

pub enum Content {
    Text(String),
    /// A name in Files.
    File(FilePath),
}

/// A place that has yet to be reached.
#[async_trait]
pub trait Site: Send + Sync + 'static {
    /// Tells it from every other place: `sftp://ada@files.example/in`.
    fn address(&self) -> String;

    fn host(&self) -> Option<String> {
        None
    }

    /// What the step's output calls the file.
    fn path_field(&self) -> &'static str {
        "path"
    }

    async fn reach(&self, world: &World) -> Result<Box<dyn Place>, Failure>;
}

impl Task {
    /// `verb` is the kind's own word for it: "Upload".
    pub fn at(self, site: impl Site, verb: &'static str) -> Box<dyn Call> {
        Box::new(Errand { task: self, site: Box::new(site), verb })
    }
}

struct Errand {
    task: Task,
    site: Box<dyn Site>,
    verb: &'static str,
}

#[async_trait]
impl Call for Errand {
    fn sent(&self) -> Exhibit {
        let about = |subject: &str| Exhibit::new(format!("{} {subject}", self.verb)).fact("Where", self.site.address());
        match &self.task {
            Task::Put { path, content: Content::Text(text) } => about(path.as_str()).body(text),
            Task::Put { path, content: Content::File(name) } => about(path.as_str()).fact("From Files", name.as_str()),
            Task::Get { path, save_as: Some(name) } => about(path.as_str()).fact("Into Files", name.as_str()),
            Task::Get { path, save_as: None } | Task::Delete { path } => about(path.as_str()),
            Task::List { folder, matching } => {
                let exhibit = about(folder.as_ref().map_or("the top folder", FilePath::as_str));
                matching.iter().fold(exhibit, |exhibit, pattern| exhibit.fact("Matching", pattern))
            }
        }
    }

    fn destination(&self) -> Option<String> {
        self.site.host()
    }

    fn place(&self) -> Option<String> {
        match &self.task {
            Task::Get { save_as: Some(name), .. } => Some(format!("{OWN_STORE} {name}")),
            Task::Put { path, .. } | Task::Get { path, .. } | Task::Delete { path } => {
                Some(format!("{} {path}", self.site.address()))
            }
            Task::List { .. } => None,
        }
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let field = self.site.path_field();
        let (output, exhibit) = match &self.task {
            Task::Put { path, content } => {
                let source = match content {
                    Content::Text(text) => Source::text(text)?,
                    Content::File(name) => world.files.open(name).await?,
                };
                let size = self.site.reach(world).await?.put(path, source).await?;
                (json!({ field: path.as_str(), "size": size }), Exhibit::new(format!("Stored {}", words::size(size))))
            }
            Task::Get { path, save_as } => {
                let place = self.site.reach(world).await?;
                let source = place.open(path).await.map_err(Failure::before_applying)?;
                let (mut output, exhibit) = match save_as {
                    Some(name) => world.files.receive(name, source).await?,
                    None => read(path, source).await?,
                };
                output[field] = path.as_str().into();
                (output, exhibit)
            }
            Task::List { folder, matching } => {
                let listing = self.site.reach(world).await?.list(folder.as_ref()).await;
                let folder = folder.as_ref().map(FilePath::as_str);
                listing.map_err(Failure::before_applying)?.report(folder, matching.as_deref())
            }
            Task::Delete { path } => {
                self.site.reach(world).await?.delete(path).await?;
                (json!({ field: path.as_str() }), Exhibit::new("Deleted"))
            }
        };
        *received = Some(exhibit);
        Ok(output)
    }

    async fn rehearse(&self, world: &World) -> Result<Exhibit, Failure> {
        let Task::Get { path, .. } = &self.task else { return Ok(self.sent()) };
        Ok(self.site.reach(world).await?.open(path).await.map_err(Failure::before_applying)?.measured(self.sent()))
    }
}

async fn read(path: &FilePath, source: Source) -> Result<(Value, Exhibit), Failure> {
    let bytes = source.whole(limits::RESPONSE_BYTES as u64).await?;
    let size = bytes.len() as u64;
    let text = std::str::from_utf8(&bytes)
        .map_err(|_| Failure::permanent(format!("“{path}” is not UTF-8 text, so it can be moved but not read")))?
        .trim_start_matches('\u{feff}');
    let mut output = json!({ "size": size, "text": text });
    if path.media_type() == "application/json" {
        output["json"] = serde_json::from_str(text).unwrap_or_default();
    }
    Ok((output, Exhibit::new(format!("Read {}", words::size(size))).body(text)))
}
