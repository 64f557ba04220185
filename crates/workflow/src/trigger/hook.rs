//! A webhook from any sender.

use reprise_model::form::{Control, FormField, choice, field};
use serde::Deserialize;

use crate::fields::{Fields, Result};
use crate::prelude::*;

const USUAL_HEADER: &str = "X-Signature";

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hook {
    /// The name of the saved secret by which the sender proves itself.
    pub secret: String,
    #[serde(default)]
    pub proof: HookProof,
    /// Where an HMAC stands. The default is `X-Signature`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    /// Reads `event` and `headers`. A second call with the same id starts nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Template>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HookProof {
    /// `Authorization: Bearer` and the secret.
    #[default]
    Bearer,
    /// The address ends in something that only the secret gives.
    Address,
    /// The body's HMAC-SHA256 under the secret, in hex or Base64.
    Hmac,
}

impl Hook {
    pub(super) fn form() -> Vec<FormField> {
        let proofs = [
            ("bearer", "A secret that it sends along"),
            ("address", "A secret address"),
            ("hmac", "A signature (HMAC)"),
        ];
        vec![
            choice("proof", "It proves itself by", &proofs).usual("bearer"),
            field("secret", "Secret", Control::Connection { kinds: vec!["secret".into()], noun: "a secret".into() }),
            field("header", "Header with the signature", Control::Text)
                .placeholder(USUAL_HEADER)
                .when("proof", &["hmac"]),
            field("address", "Address", Control::Hook),
            field("id", "What tells one call from another", Control::Liquid)
                .hint("A parcel's number, say. A second call with the same one starts nothing."),
        ]
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let header =
            fields.optional::<String>("header")?.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty());
        if let Some(name) =
            header.as_ref().filter(|name| !name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)))
        {
            return Err(fields.error("header", format!("“{name}” is not a header's name")));
        }
        let id = fields.optional::<Template>("id")?.filter(|id| !id.source().trim().is_empty());
        if id.as_ref().is_some_and(Template::is_literal) {
            return Err(fields.error(
                "id",
                "it is the same for every call, so only the first would start a run. Choose one of the call's values",
            ));
        }
        Ok(Self {
            secret: fields.text("secret", 64)?,
            proof: fields.optional("proof")?.unwrap_or_default(),
            header,
            id,
        })
    }

    /// A trigger that is still being written. Its address is wanted, and a first call, before it has an id.
    pub fn so_far(written: &Value) -> Option<Self> {
        let text = |name: &str| Some(text_of(&written[name]).trim().to_owned()).filter(|text| !text.is_empty());
        let proof = serde_json::from_value(written["proof"].clone()).unwrap_or_default();
        let hook = Self { secret: text("secret").unwrap_or_default(), proof, header: text("header"), id: None };
        (written["kind"] == "webhook").then_some(hook)
    }

    pub fn signature_header(&self) -> &str {
        self.header.as_deref().unwrap_or(USUAL_HEADER)
    }

    /// The topic under which a workflow's calls are listed.
    pub fn topic(workflow: &str) -> String {
        format!("hooks/{workflow}")
    }
}
