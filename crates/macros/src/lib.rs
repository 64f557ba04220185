//! The two attributes of `reprise-api`. `declaration` reads an operation, and each other module writes one of the
//! things that follow from it.

mod client;
mod command;
mod declaration;
mod route;

use proc_macro::TokenStream;
use quote::quote;
use syn::parse_macro_input;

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
