//! The names that a workflow in Flow gives to fields with arguments, such as a metafield.

use crate::export::Export;
use crate::prelude::*;

/// By their names.
pub(crate) struct Patches(HashMap<String, Vec<Patch>>);

struct Patch {
    /// The type that has it, in small letters.
    owner: String,
    /// The field and its arguments, as a path has them. `None` if no path can.
    keys: Option<Vec<String>>,
}

impl Patches {
    pub fn of(export: &Export) -> Self {
        let mut all = HashMap::<_, Vec<_>>::new();
        for patch in export.patched_fields.iter().flatten() {
            let text = |name: &str| patch[name].as_str().unwrap_or_default();
            let arguments = serde_json::from_str(text("arguments")).unwrap_or_else(|_| patch["arguments"].clone());
            let own = Patch { owner: plain(text("patched_type")), keys: keys_of(text("field"), &arguments) };
            all.entry(text("handle").to_owned()).or_default().push(own);
        }
        Self(all)
    }

    /// The keys that this name stands for on a record of this type.
    pub(super) fn find(&self, owner: Option<&str>, name: &str) -> Carried<Option<Vec<String>>> {
        let owner = owner.map(plain);
        // A metaobject's type is named with its id in one store.
        let fits = |patch: &&Patch| match owner.as_deref() {
            Some("metaobject") => patch.owner.starts_with("metaobject"),
            Some(owner) => patch.owner == owner,
            None => true,
        };
        let mut fitting = self.0.get(name).into_iter().flatten().filter(fits);
        let Some(Patch { keys, .. }) = fitting.next() else { return Ok(None) };
        if fitting.any(|other| other.keys != *keys) {
            return Err(format!("Several fields are called {}, and it is not clear which it reads.", quoted(name)));
        }
        let unnamable =
            || format!("It reads {}, a field with settings that Reprise cannot give by a name.", quoted(name));
        keys.clone().ok_or_else(unnamable).map(Some)
    }
}

/// Files have both `ProductVariant` and `PRODUCT_VARIANT`.
fn plain(kind: &str) -> String {
    kind.replace('_', "").to_lowercase()
}

fn keys_of(field: &str, arguments: &Value) -> Option<Vec<String>> {
    let text = |name: &str| arguments[name].as_str().filter(|text| !text.is_empty());
    let given = arguments.as_object()?.values().filter(|value| !value.is_null()).count();
    let keys = match (field, given) {
        ("metafield", 2) => vec![field, text("namespace")?, text("key")?],
        ("metafield", 1) => text("key")?.split_once('.').map(|(namespace, key)| vec![field, namespace, key])?,
        ("inCollection", 1) => vec![field, text("id")?],
        ("publishedOnPublication", 1) => vec![field, text("publicationId")?],
        ("translations", 1) => vec![field, text("locale")?],
        ("field", 1) => vec![field, text("key")?],
        _ => return None,
    };
    // Liquid has no escapes, so any other letter could end the name.
    let is_plain = |key: &&str| !key.is_empty() && key.chars().all(|it| it.is_alphanumeric() || "_-$:/. ".contains(it));
    keys.iter().all(is_plain).then(|| keys.into_iter().map(str::to_owned).collect())
}
