//! Liquid as Shopify users write it: undefined names are blank, ids and money stay exact, and a
//! value cannot change the structure of the text that it is put into.
//!
//! The `liquid` library parses templates and evaluates their expressions. `syntax` respells what its
//! grammar lacks, `tags` and `filters` plug into it, and `runtime` answers its look-ups.

mod dates;
mod error;
mod escape;
mod filters;
mod json_template;
mod lazy_json;
mod limits;
mod program;
mod runtime;
mod scope;
mod script;
mod syntax;
mod tags;
mod template;
mod value;
mod zone;

pub use dates::parse_date;
pub use error::TemplateError;
pub use escape::Escape;
pub use json_template::JsonTemplate;
pub use lazy_json::LazyJson;
pub use scope::{Gap, Scope, step_in};
pub use script::{ActionTag, Script, ScriptHost};
pub use syntax::{paths_read, resolved_paths_read, whole_paths_read};
pub use template::Template;
pub use value::text_of;
pub use zone::Zone;
