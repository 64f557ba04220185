//! Files: Reprise's own store.

use strum::IntoStaticStr;

use crate::files::{FileOperation, OWN_STORE, Place, Site, Verb};
use crate::kit::*;

#[kind("files")]
pub struct Files {
    operation: FilesOperation,
    name: Option<Template>,
    /// The text to save.
    content: Option<Template>,
    /// Another file to save a copy of.
    file: Option<Template>,
    /// The folder to list.
    folder: Option<Template>,
    /// Which names to list, such as `*.csv`.
    matching: Option<Template>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
enum FilesOperation {
    Save,
    Read,
    List,
    Delete,
}

impl Files {
    fn file_operation(&self) -> FileOperation<'_> {
        FileOperation {
            verb: match self.operation {
                FilesOperation::Save => Verb::Put,
                FilesOperation::Read => Verb::Get,
                FilesOperation::List => Verb::List,
                FilesOperation::Delete => Verb::Delete,
            },
            path_field: OwnStore.path_field(),
            path: self.name.as_ref(),
            content: self.content.as_ref(),
            file: self.file.as_ref(),
            save_as: None,
            folder: self.folder.as_ref(),
            matching: self.matching.as_ref(),
        }
    }
}

impl Kind for Files {
    fn description() -> Description {
        let operations =
            [("save", "Save a file"), ("read", "Read a file"), ("list", "List files"), ("delete", "Delete a file")];
        let mut form = FileOperation::form(field("name", "File name", Control::Liquid), operations);
        form.retain(|field| field.name != "save_as");
        Description {
            label: "Files",
            about: "Save or read a file that Reprise keeps",
            icon: icons::LuFolder.data,
            place: (Group::Keep, 20),
            form,
            outputs: &["name", "size", "text", "files"],
            only_tells: false,
            lookup: LookedUp::ByItself { rank: 60, fields: json!({ "operation": "list" }) },
            stores: Stores::Files,
        }
    }

    fn describe(&self) -> String {
        format!("{} {}", <&str>::from(self.operation), self.file_operation().subject())
    }

    fn nature(&self) -> Nature {
        self.file_operation().nature()
    }

    fn rules(&self) -> Rules {
        Rules {
            tried_again: "The file store could not be reached.",
            never_tried_again: "The store is full, or the file is too large or missing: the same answer would come again.",
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        self.file_operation().check().map(|()| Vec::new())
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        Ok(self.file_operation().fill_in(inputs.scope)?.at(OwnStore, self.operation.into()))
    }
}

struct OwnStore;

#[async_trait]
impl Site for OwnStore {
    fn address(&self) -> String {
        OWN_STORE.to_owned()
    }

    fn path_field(&self) -> &'static str {
        "name"
    }

    async fn reach(&self, world: &World) -> Result<Box<dyn Place>, Failure> {
        Ok(Box::new(world.files.clone()))
    }
}
