//! The kinds of step that need no shop. Each registers itself.

mod download_file;
mod file_transfer;
mod files;
mod function;
mod http_request;
mod key_value;
mod read_csv;
mod read_data;
mod send_email;
mod storage;

pub use http_request::read_curl;
