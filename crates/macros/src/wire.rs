//! The derives and the spelling that every type of the API has.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Ident};

pub fn derive(options: impl IntoIterator<Item = Ident>, item: &DeriveInput) -> TokenStream {
    let extras = options.into_iter().map(|option| match option.to_string().as_str() {
        "strict" => quote!(#[serde(deny_unknown_fields)]),
        "query" => quote!(#[derive(utoipa::IntoParams)] #[into_params(parameter_in = Query)]),
        _ => quote!(#[derive(#option)]),
    });
    let spelling = match &item.data {
        Data::Enum(it) if it.variants.iter().all(|variant| variant.fields.is_empty()) => quote! {
            #[derive(Copy, Eq, strum::EnumString, strum::IntoStaticStr)]
            #[serde(rename_all = "snake_case")]
            #[strum(serialize_all = "snake_case")]
        },
        Data::Enum(_) => quote!(#[serde(rename_all = "snake_case")]),
        _ => quote!(),
    };
    quote! {
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, specta::Type, utoipa::ToSchema)]
        #spelling #(#extras)* #item
    }
}
