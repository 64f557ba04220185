//! Registers a function as a command of the window, with its specta description.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{FnArg, ItemFn};

use crate::declaration::Areas;

pub fn register(function: &ItemFn, areas: &Areas) -> TokenStream {
    let (name, areas) = (&function.sig.ident, areas.iter());
    let label = name.to_string();
    let parameters: Vec<_> = function.sig.inputs.iter().skip(1).collect();
    let names = parameters.iter().filter_map(|parameter| match parameter {
        FnArg::Typed(parameter) => Some(&parameter.pat),
        FnArg::Receiver(_) => None,
    });
    quote! {
        #[specta::specta]
        #function

        const _: () = {
            #[derive(serde::Deserialize)]
            #[serde(rename_all = "camelCase")]
            struct Arguments { #(#parameters),* }

            inventory::submit!(crate::commands::Command {
                name: #label,
                reads: &[#(reprise_model::Area::#areas),*],
                describe: specta::function::fn_datatype!(#name),
                call: |client, arguments| Box::pin(async move {
                    let _given: Arguments = crate::commands::read(&arguments)?;
                    crate::commands::write(&#name(client, #(_given.#names),*).await?)
                }),
            });
        };
    }
}
