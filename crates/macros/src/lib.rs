//! Reprise's attributes. `declaration` reads an operation, and `route`, `client` and `command` each write one of the
//! things that follow from it.

mod client;
mod command;
mod declaration;
mod kind;
mod route;
mod transition;
mod wire;

use proc_macro::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Error, Ident, Token, parse_macro_input};

use declaration::{Operation, Options};

/// Declares an operation of the API. The function's body is what the engine does.
///
/// ```text
/// /// Runs everything again with the same event, as a new linked run.
/// #[operation(POST "/runs/{id}/again", role = Support, keyed)]
/// async fn run_again(engine: &Engine, id: Uuid, #[body] version: OnVersion) -> Result<Run> { … }
/// ```
///
/// That gives the route with its role, its OpenAPI entry, `Client::run_again`, and the window's `commands.runAgain`.
///
/// | Option | Meaning |
/// |---|---|
/// | `role = Support` | The least role that may call it |
/// | `reads(Runs, Jobs)` | It changes nothing, and the window asks again when these areas change. Every GET has this |
/// | `keyed` | The client's method ends with an idempotency key |
/// | `not_in_window` | The window gets no command |
/// | `wrapped` | The client's method is the private `bare_NAME`, for a method in `client/shorthands.rs` to call |
/// | `id = "overview"` | Its OpenAPI id, if that is not its name |
/// | `answer = Page<Step>` | The type that callers read the JSON as, if the function returns another |
/// | `content(…)` | What OpenAPI says of a `Download`, in utoipa's words |
///
/// | Parameter | Travels | The client takes |
/// |---|---|---|
/// | `id: T` | In the path, at `{id}` | `T`, or `&str` for a `String` |
/// | `#[query] x: Option<T>` | As one query parameter | Likewise |
/// | `#[query] x: T` | As a query parameter for each field | `&T` |
/// | `#[filter] x: T` | Likewise, and `T` is not shown the paging | `&T` |
/// | `#[body] x: T` | As JSON | `&T` |
/// | `#[query(by_value)]`, `#[body(by_value)]` | As above | `T` |
/// | `#[field_of(B)] x: T` | As the only field of the JSON body `B` | `T` |
/// | `#[raw(C)] x: E` | As JSON that is not parsed on the way. `E` is an extractor | `C` |
/// | `#[upload] x: Upload` | As a streamed file | `&Path` |
///
/// The answer is JSON, unless it is `()`, a `JsonText` or a `Download`.
#[proc_macro_attribute]
pub fn operation(options: TokenStream, function: TokenStream) -> TokenStream {
    let operation = match Operation::read(parse_macro_input!(options as Options), parse_macro_input!(function)) {
        Ok(operation) => operation,
        Err(error) => return error.into_compile_error().into(),
    };
    let (route, method, command) = (route::route(&operation), client::method(&operation), client::command(&operation));
    quote!(#route #method #command).into()
}

/// Offers a function to the window. It takes a `Client`, and then what the window passes.
///
/// `#[command(Runs)]` names the areas that it reads.
#[proc_macro_attribute]
pub fn command(areas: TokenStream, function: TokenStream) -> TokenStream {
    let areas = parse_macro_input!(areas with declaration::Areas::parse_terminated);
    command::register(&parse_macro_input!(function), &areas).into()
}

/// Offers the window a function that needs the desktop program itself, and not an engine.
#[proc_macro_attribute]
pub fn desktop_command(_: TokenStream, function: TokenStream) -> TokenStream {
    [quote!(#[tauri::command] #[specta::specta]).into(), function].into_iter().collect::<TokenStream>()
}

/// Declares a type that crosses the API. It is `Debug`, `Clone` and `PartialEq`, and serde, specta and utoipa know it.
/// An enum's variants are spelt in snake case. If none has fields, it is also `Copy`, and turns into its word and back.
///
/// `#[wire(strict)]` refuses unknown fields, and `query` makes each field a query parameter. Any other word is derived.
#[proc_macro_attribute]
pub fn wire(options: TokenStream, item: TokenStream) -> TokenStream {
    let options = parse_macro_input!(options with Punctuated::<Ident, Token![,]>::parse_terminated);
    wire::derive(options, &parse_macro_input!(item)).into()
}

/// Declares the fields of a kind of step, and registers it under its name in workflow files: `#[kind("send_email")]`.
#[proc_macro_attribute]
pub fn kind(name: TokenStream, fields: TokenStream) -> TokenStream {
    kind::register(&parse_macro_input!(name), &parse_macro_input!(fields)).into()
}

/// Makes a method of a journal's store one transition: all of it is committed, or none. The writer supplies its
/// `tx: &mut Tx`, so callers leave that parameter out. It runs alone, unless its locks are given: `#[transition(Lock::Job(job))]`.
#[proc_macro_attribute]
pub fn transition(locks: TokenStream, method: TokenStream) -> TokenStream {
    transition::wrap(&locks.into(), parse_macro_input!(method)).unwrap_or_else(Error::into_compile_error).into()
}
