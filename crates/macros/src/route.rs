//! An operation's handler and its OpenAPI entry.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::declaration::{Answer, Operation, Parameter, Place};

pub fn route(operation: &Operation) -> TokenStream {
    let Operation { options, function, parameters, answer } = operation;
    let (name, docs, path, role) = (operation.name(), operation.docs(), &options.path, &options.role);
    let method = format_ident!("{}", options.method.to_string().to_lowercase());
    let id = options.id.as_ref().map_or_else(|| name.to_string(), |id| id.value());
    let only_reads = options.reads.is_some();
    let is_upload = parameters.iter().any(|it| matches!(it.place, Place::Upload));

    let names = parameters.iter().map(|it| &it.name);
    let (mut in_path, mut in_query, mut documented) = (Vec::new(), Vec::new(), Vec::new());
    let (mut types, mut body, mut request_body) = (Vec::new(), None, None);
    for Parameter { name, ty, place, .. } in parameters {
        match place {
            Place::Path => {
                let label = name.to_string();
                in_path.push((name, ty));
                documented.push(quote!((#label = #ty, Path)));
            }
            Place::OneOfQuery => {
                let holder = format_ident!("Query{}", types.len());
                types.push(quote! {
                    #[derive(serde::Deserialize, utoipa::IntoParams)]
                    #[into_params(parameter_in = Query)]
                    struct #holder { #name: #ty }
                });
                in_query.push(quote!(Query(#holder { #name }): Query<#holder>));
                documented.push(quote!(#holder));
            }
            Place::Query => {
                in_query.push(quote!(Query(#name): Query<#ty>));
                documented.push(quote!(#ty));
            }
            Place::Filter => {
                in_query.push(quote!(Filter(#name): Filter<#ty>));
                documented.push(quote!(#ty));
            }
            Place::Body => {
                body = Some(quote!(Given(#name): Given<#ty>));
                request_body = Some(quote!(request_body = #ty,));
            }
            Place::FieldOf(holder) => {
                body = Some(quote!(Given(#holder { #name }): Given<#holder>));
                request_body = Some(quote!(request_body = #holder,));
            }
            Place::Raw(_) => {
                body = Some(quote!(#name: #ty));
                request_body = Some(quote!(request_body = Object,));
            }
            Place::Upload => {
                body = Some(quote!(#name: #ty));
                request_body = Some(quote!(request_body(content = String, content_type = "application/octet-stream"),));
            }
        }
    }
    let (path_names, path_types): (Vec<_>, Vec<_>) = in_path.into_iter().unzip();
    let in_path = (!path_names.is_empty()).then(|| quote!(Path((#(#path_names,)*)): Path<(#(#path_types,)*)>,));
    let (response, reply) = match answer {
        Answer::Nothing => (quote!(status = NO_CONTENT), quote!(|()| axum::http::StatusCode::NO_CONTENT)),
        Answer::Json(ty) => (quote!(status = OK, body = #ty), quote!(axum::Json)),
        Answer::JsonText => (quote!(status = OK, body = Object), quote!(std::convert::identity)),
        Answer::Download(content) => (quote!(status = OK, content(#content)), quote!(std::convert::identity)),
    };

    quote! {
        #[cfg(feature = "server")]
        #function

        #[cfg(feature = "server")]
        const _: () = {
            use axum::response::{IntoResponse, Response};
            use crate::server::extract::*;
            use crate::server::{Refusal, Route};

            #(#types)*

            #(#docs)*
            #[utoipa::path(
                #method, path = #path, operation_id = #id,
                params(#(#documented),*), #request_body responses((#response))
            )]
            async fn handler(engine: axum::Extension<Engine>, #in_path #(#in_query,)* #body) -> Response {
                self::#name(&engine, #(#names),*).await.map(#reply).map_err(Refusal::from).into_response()
            }

            inventory::submit!(Route {
                role: reprise_model::Role::#role,
                only_reads: #only_reads,
                is_upload: #is_upload,
                handler: || utoipa_axum::routes!(handler),
            });
        };
    }
}
