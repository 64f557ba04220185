//! The answers that are not a value to be written as JSON.

use bytes::Bytes;

use super::*;

/// JSON that is passed on unparsed. The window gets it as text, because JavaScript would round its ids.
pub(crate) struct JsonText(pub Bytes);

/// What the client saves to a file as it arrives.
pub(crate) struct Download {
    pub content_type: &'static str,
    pub body: Body,
}

impl Download {
    pub const CSV: &str = "text/csv; charset=utf-8";

    pub fn csv(table: Vec<u8>) -> Self {
        Self { content_type: Self::CSV, body: table.into() }
    }
}

impl IntoResponse for JsonText {
    fn into_response(self) -> Response {
        Download { content_type: "application/json", body: self.0.into() }.into_response()
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, self.content_type)], self.body).into_response()
    }
}
