//! Files: Reprise's own store.

use async_trait::async_trait;
use reprise_model::{Failure, Nature};
use reprise_template::Template;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::files::{FileOperation, OWN_STORE, Place, Site, Verb};
use crate::{Call, FieldError, Inputs, Kind, Rules, World, register_kind};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Files {
    operation: FilesOperation,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Template>,
    /// The text to save.
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<Template>,
    /// Another file to save a copy of.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Template>,
    /// The folder to list.
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<Template>,
    /// Which names to list, such as `*.csv`.
    #[serde(skip_serializing_if = "Option::is_none")]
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

register_kind!(Files, "files");

impl Kind for Files {
    fn label(&self) -> &'static str {
        "Files"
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
