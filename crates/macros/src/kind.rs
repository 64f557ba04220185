//! Enters a kind of step in the register. It is written with the names of `reprise_steps::kit`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemStruct, LitStr};

pub fn register(name: &LitStr, fields: &ItemStruct) -> TokenStream {
    let kind = &fields.ident;
    quote! {
        #[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        #fields

        static DESCRIPTION: std::sync::LazyLock<Description> = std::sync::LazyLock::new(<#kind as Kind>::description);

        impl Registered for #kind {
            fn kind(&self) -> &'static Description { &DESCRIPTION }
            fn name(&self) -> &'static str { #name }
            fn written(&self) -> serde_json::Result<Value> { serde_json::to_value(self) }
        }

        inventory::submit!(Registration::of::<#kind>(#name, &DESCRIPTION));
    }
}
