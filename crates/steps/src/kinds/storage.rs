//! Storage: a bucket, or a folder on the engine's machine.

use crate::files::bucket::{self, Bucket};
use crate::files::folder::Folder;
use crate::files::{FileOperation, Place, Site, Verb};
use crate::kit::*;

#[kind("storage")]
pub struct Storage {
    connection: String,
    operation: Verb,
    path: Option<Template>,
    /// The text to send.
    content: Option<Template>,
    /// The name in Files of the file to send.
    file: Option<Template>,
    /// A name in Files for what is fetched. Without one, its text is the output.
    save_as: Option<Template>,
    /// The folder to list.
    folder: Option<Template>,
    /// Which names to list, such as `*.csv`.
    matching: Option<Template>,
    /// How long a bucket may take to answer, or to take 5 MB.
    #[serde(default)]
    timeout_seconds: Timeout,
}

impl Storage {
    fn file_operation(&self) -> FileOperation<'_> {
        FileOperation {
            verb: self.operation,
            path_field: "path",
            path: self.path.as_ref(),
            content: self.content.as_ref(),
            file: self.file.as_ref(),
            save_as: self.save_as.as_ref(),
            folder: self.folder.as_ref(),
            matching: self.matching.as_ref(),
        }
    }
}

impl Kind for Storage {
    fn description() -> Description {
        let operations =
            [("put", "Store a file"), ("get", "Fetch a file"), ("list", "List files"), ("delete", "Delete a file")];
        let mut form = vec![connection("Bucket or folder", &["s3", "folder"], "a bucket or a folder")];
        form.extend(FileOperation::form(field("path", "Path", Control::Liquid), operations));
        form.push(Timeout::field());
        Description {
            label: "Storage",
            about: "Files in a bucket or a folder",
            icon: icons::LuHardDrive.data,
            place: (Group::Keep, 40),
            form,
            outputs: &["path", "size", "text", "files"],
            only_tells: false,
            lookup: LookedUp::ByItself { rank: 70, fields: json!({ "operation": "list" }) },
            stores: Stores::Files,
        }
    }

    fn describe(&self) -> String {
        format!("{} {} in “{}”", <&str>::from(self.operation), self.file_operation().subject(), self.connection)
    }

    fn nature(&self) -> Nature {
        self.file_operation().nature()
    }

    fn rules(&self) -> Rules {
        Rules {
            tried_again: "The store was busy or unreachable, timed out or broke off. Doing this twice changes nothing \
                          more than doing it once.",
            never_tried_again: "A wrong login or a missing object: the same answer would come again.",
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        self.file_operation().check().map(|()| Vec::new())
    }

    fn target(&self, inputs: &Inputs<'_>) -> Option<Target> {
        let is_a_bucket = matches!(inputs.connections.get(&self.connection), Ok(ConnectionSettings::S3(_)));
        is_a_bucket.then(|| Target::named(&self.connection))
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let store = match inputs.connections.get(&self.connection)? {
            ConnectionSettings::S3(s3) => Store::Bucket(s3.clone(), self.timeout_seconds.duration()),
            ConnectionSettings::Folder(folder) => Store::Folder(folder.clone()),
            _ => return Err(format!("“{}” is not a bucket or a folder", self.connection)).in_field("connection"),
        };
        Ok(self.file_operation().fill_in(inputs.scope)?.at(store, self.operation.into()))
    }
}

enum Store {
    Bucket(S3Connection, Duration),
    Folder(FolderConnection),
}

#[async_trait]
impl Site for Store {
    fn address(&self) -> String {
        match self {
            Self::Bucket(s3, _) => format!("The bucket {} at {}", s3.bucket, bucket::host(s3)),
            Self::Folder(folder) => folder.path.clone(),
        }
    }

    fn host(&self) -> Option<String> {
        match self {
            Self::Bucket(s3, _) => Some(bucket::host(s3)),
            Self::Folder(_) => None,
        }
    }

    async fn reach(&self, world: &World) -> Result<Box<dyn Place>, Failure> {
        Ok(match self {
            Self::Bucket(s3, timeout) => Box::new(Bucket::new(world, s3, *timeout).await?),
            Self::Folder(folder) => Box::new(Folder::connected(folder)),
        })
    }
}
