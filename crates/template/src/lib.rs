//! Liquid as Shopify users write it: undefined names are blank, ids and money stay exact, and a
//! value cannot change the structure of the text that it is put into.
//!
//! `syntax` reads a source once, into a tree. `render` walks that tree, with the values of `value`
//! and the filters of `filters`, and `escape` fits what it prints to the place where it lands.

mod dates;
mod error;
mod escape;
mod filters;
mod json_template;
mod lazy_json;
mod limits;
mod render;
mod scope;
mod script;
mod source;
mod syntax;
mod template;
mod value;
mod zone;

pub use dates::{Span, parse_date};
pub use error::TemplateError;
pub use escape::{Escape, escape_html, search_word};
pub use json_template::JsonTemplate;
pub use lazy_json::LazyJson;
pub use render::ScriptHost;
pub use scope::{Gap, Scope, step_in};
pub use script::Script;
pub use syntax::tree::ActionTag;
pub use syntax::{ANY_KEY, DataFlow, EACH, Meanings, Mention, MentionedKey, Use};
pub use syntax::{paths_read, rename_steps, resolved_paths_read, values_read, whole_paths_read};
pub use template::{Entries, Template};
pub use value::text_of;
pub use zone::Zone;
