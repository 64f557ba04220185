//! File transfer: SFTP, FTP and FTPS.

use strum::IntoStaticStr;

use crate::fields::refuse_unused;
use crate::files::{FileOperation, FilePath, Site, Verb};
use crate::kit::*;
use crate::transfer::{Account, Visit};

#[kind("file_transfer")]
pub struct FileTransfer {
    connection: String,
    operation: TransferOperation,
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
    /// The path to move the file to.
    to: Option<Template>,
    /// Whether a move may replace a file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    replace: bool,
    /// Uploads straight to the path, for a server that allows no renaming.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    in_place: bool,
    /// How long the server may stay silent.
    #[serde(default)]
    timeout_seconds: Timeout,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
enum TransferOperation {
    Upload,
    Download,
    List,
    Move,
    Delete,
}

impl FileTransfer {
    fn file_operation(&self) -> FileOperation<'_> {
        FileOperation {
            verb: match self.operation {
                TransferOperation::Upload => Verb::Put,
                TransferOperation::Download => Verb::Get,
                TransferOperation::List => Verb::List,
                // Of the common fields, both take a path and nothing else.
                TransferOperation::Move | TransferOperation::Delete => Verb::Delete,
            },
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

impl Kind for FileTransfer {
    fn description() -> Description {
        let operations = [
            ("upload", "Upload a file"),
            ("download", "Download a file"),
            ("list", "List files"),
            ("move", "Move a file"),
            ("delete", "Delete a file"),
        ];
        let mut form = vec![connection("Server", &["sftp", "ftp"], "an SFTP or FTP server")];
        form.extend(FileOperation::form(field("path", "Path", Control::Liquid), operations));
        form.extend([
            field("to", "New path", Control::Liquid).when("operation", &["move"]),
            field("replace", "Replace a file that is there", Control::Flag).when("operation", &["move"]),
            field("in_place", "Upload without a temporary name", Control::Flag).when("operation", &["upload"]).rare(),
            Timeout::field(),
        ]);
        Description {
            label: "File transfer",
            about: "Files on an SFTP or FTP server",
            icon: icons::LuArrowRightLeft.data,
            place: (Group::Keep, 50),
            form,
            outputs: &["path", "size", "text", "files"],
            only_tells: false,
            lookup: LookedUp::ByItself { rank: 80, fields: json!({ "operation": "list" }) },
            stores: Stores::Files,
        }
    }

    fn describe(&self) -> String {
        let to = self.to.as_ref().map(|to| format!(" to {}", to.source())).unwrap_or_default();
        format!("{} {}{to} on “{}”", <&str>::from(self.operation), self.file_operation().subject(), self.connection)
    }

    fn nature(&self) -> Nature {
        match self.operation {
            // By the second time, the name may belong to a new file.
            TransferOperation::Move | TransferOperation::Delete => Nature::Write,
            _ => self.file_operation().nature(),
        }
    }

    fn rules(&self) -> Rules {
        match self.nature() {
            Nature::Write => Rules {
                tried_again: "The server was never reached: nothing ran.",
                never_tried_again: "A timeout or a broken connection after the login: it may have gone through, and \
                                    another try could hit a new file of the same name. A wrong login, a changed host \
                                    key or a missing file: the same answer would come again.",
            },
            _ => Rules {
                tried_again: "The server was unreachable or busy, timed out or broke off. Another try starts afresh, \
                              and ends with the same file.",
                never_tried_again: "A wrong login, a changed host key or a missing file: the same answer would come \
                                    again.",
            },
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        self.file_operation().check()?;
        let own = [("to", self.to.is_some()), ("replace", self.replace), ("in_place", self.in_place)];
        match (self.operation, &self.to) {
            (TransferOperation::Move, None) => Err(FieldError::new("to", "a move needs the file's new path")),
            (TransferOperation::Move, Some(to)) => {
                refuse_unused(&own, &["to", "replace"]).and(FilePath::check("to", to))
            }
            (TransferOperation::Upload, _) => refuse_unused(&own, &["in_place"]),
            _ => refuse_unused(&own, &[]),
        }?;
        Ok(Vec::new())
    }

    fn target(&self, _: &Inputs<'_>) -> Option<Target> {
        Some(Target::named(&self.connection))
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let account = match inputs.connections.get(&self.connection)? {
            ConnectionSettings::Sftp(sftp) => Account::Sftp(sftp.clone()),
            ConnectionSettings::Ftp(ftp) => Account::Ftp(ftp.clone()),
            _ => return Err(format!("“{}” is not an SFTP or FTP connection", self.connection)).in_field("connection"),
        };
        let timeout = self.timeout_seconds.duration();
        let visit = Visit { account, timeout, mark: inputs.key.to_owned(), in_place: self.in_place };
        if self.operation != TransferOperation::Move {
            return Ok(self.file_operation().fill_in(inputs.scope)?.at(visit, self.operation.into()));
        }
        let from = self.file_operation().path(inputs.scope)?;
        let to = FilePath::render("to", self.to.as_ref().ok_or("it is missing").in_field("to")?, inputs.scope)?;
        if from == to {
            return Err(format!("“{to}” is the path that the file has now")).in_field("to");
        }
        Ok(Box::new(Move { visit, from, to, replace: self.replace }))
    }
}

struct Move {
    visit: Visit,
    from: FilePath,
    to: FilePath,
    replace: bool,
}

#[async_trait]
impl Call for Move {
    fn sent(&self) -> Exhibit {
        Exhibit::new(format!("Move {} to {}", self.from, self.to))
            .fact("Where", self.visit.address())
            .fact("If that name is taken", if self.replace { "Replace the file" } else { "Fail" })
    }

    fn destination(&self) -> Option<String> {
        self.visit.host()
    }

    async fn perform(&self, _: &World, received: &mut Received) -> Result<Value, Failure> {
        self.visit.log_in().await?.relocate(&self.from, &self.to, self.replace).await?;
        *received = Some(Exhibit::new("Moved"));
        Ok(json!({ "path": self.to.as_str() }))
    }
}
