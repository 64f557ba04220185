//! Whether a call comes from someone who has the workflow's secret.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use reprise_workflow::{Hook, HookProof};
use sha2::{Digest, Sha256};

use super::HookCall;
use crate::prelude::*;

const ENDING_BYTES: usize = 20;

/// The error is the cause, for the list of events.
pub(super) fn check(hook: &Hook, secret: &Secret, call: &HookCall) -> Result<(), String> {
    let header = |name: &str| {
        call.headers
            .get(&name.to_lowercase())
            .map(|it| it.trim())
            .ok_or_else(|| format!("The call has no header {name}."))
    };
    let (holds, otherwise) = match hook.proof {
        HookProof::Bearer => {
            let given = header("Authorization")?;
            let bare = given
                .split_once(' ')
                .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
                .map_or(given, |(_, it)| it);
            (
                are_equal(bare.trim().as_bytes(), secret.expose().as_bytes()),
                "The call's Authorization is not the workflow's secret",
            )
        }
        HookProof::Address => {
            let given = call.ending.as_deref().unwrap_or_default();
            (
                are_equal(given.as_bytes(), ending(secret, &call.workflow).as_bytes()),
                "The call did not go to the workflow's secret address",
            )
        }
        HookProof::Hmac => {
            let given = header(hook.signature_header())?;
            let given = given.strip_prefix("sha256=").unwrap_or(given);
            let given = hex::decode(given).ok().or_else(|| STANDARD.decode(given).ok()).unwrap_or_default();
            (
                are_equal(&given, &signature(secret, &call.body)),
                "The call's signature is not its body's HMAC-SHA256 under the workflow's secret",
            )
        }
    };
    if holds { Ok(()) } else { Err(format!("{otherwise}.")) }
}

/// A secret address can be shown again at any time, and gives neither the secret nor another workflow's address away.
pub(super) fn ending(secret: &Secret, workflow: &str) -> String {
    hex::encode(&signature(secret, format!("the address of {workflow}").as_bytes())[..ENDING_BYTES])
}

fn signature(secret: &Secret, text: &[u8]) -> Vec<u8> {
    let mac = Hmac::<Sha256>::new_from_slice(secret.expose().as_bytes()).expect("an HMAC takes a key of any length");
    mac.chain_update(text).finalize().into_bytes().to_vec()
}

/// By digest, so that the time that it takes gives nothing away.
fn are_equal(one: &[u8], other: &[u8]) -> bool {
    Sha256::digest(one) == Sha256::digest(other)
}
