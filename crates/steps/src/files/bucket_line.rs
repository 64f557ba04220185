//! Carries the storage library's requests through Reprise's own client, once each, and classes what goes wrong.

use futures::{StreamExt, TryStreamExt};
use http::header::CONTENT_LENGTH;
use http_body_util::BodyExt;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpResponseBody, HttpService,
};
use object_store::{ClientOptions, path};

use crate::net::progress::Progress;
use crate::net::{self, Way, find_cause};
use crate::prelude::*;

const LONGEST_REFUSAL: usize = 16 * 1024;

/// The way to the store. It reads refusals itself, as the library's errors hide their status and headers.
#[derive(Debug, Clone)]
pub struct Line {
    way: Way,
    timeout: Duration,
    progress: Progress,
}

impl Line {
    pub fn new(way: Way, timeout: Duration) -> Self {
        Self { way, timeout, progress: Progress::default() }
    }

    pub async fn ask<T>(&self, request: impl Future<Output = object_store::Result<T>>) -> Result<T, Failure> {
        let answer = self.progress.watch(self.timeout, request).await;
        answer.map_err(|waited| net::silence(&self.way.destination, waited))?.map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &object_store::Error) -> Failure {
        use path::Error::{BadSegment, EmptySegment};
        let host = &self.way.destination;
        if let Some(refusal) = find_cause::<Refusal>(error) {
            Failure::new(refusal.class(), format!("{host} answered {refusal}")).with_named_wait(refusal.named_wait)
        } else if let Some(error) = find_cause(error) {
            net::transport_failure(error, host, self.timeout)
        } else if let Some(EmptySegment { path } | BadSegment { path, .. }) = find_cause(error) {
            Failure::permanent(format!(
                "The bucket holds “{path}”, which is no usable path: it has two slashes in a row, a part that is only \
                 dots, or a control character. Rename it in the bucket."
            ))
        } else {
            Failure::unknown(format!("The answer of {host} is unclear: {}", net::root_cause(error)))
        }
    }

    /// As the library would send it, but counting the bytes as they leave.
    async fn send(&self, request: HttpRequest) -> reqwest::Result<HttpResponse> {
        let (mut head, body) = request.into_parts();
        let (length, progress) = (body.content_length(), self.progress.clone());
        if !head.method.is_safe() {
            head.headers.insert(CONTENT_LENGTH, length.into());
        }
        let mut request = self.way.client.request(head.method, head.uri.to_string()).headers(head.headers);
        if length > 0 {
            let chunks = body.into_data_stream().inspect_ok(move |chunk| progress.add(chunk.len()));
            request = request.body(reqwest::Body::wrap_stream(chunks));
        }
        Ok(http::Response::from(request.send().await?).map(|body| HttpResponseBody::new(body.map_err(for_library))))
    }
}

fn for_library(error: impl std::error::Error + Send + Sync + 'static) -> HttpError {
    HttpError::new(HttpErrorKind::Unknown, error)
}

/// Amazon reports success for deleting a missing object. Some other stores do not.
pub fn is_missing_object(error: &object_store::Error) -> bool {
    find_cause::<Refusal>(error).is_some_and(|refusal| refusal.code == "NoSuchKey")
}

impl HttpConnector for Line {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(self.clone()))
    }
}

#[async_trait]
impl HttpService for Line {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let is_listing = request.uri().query().is_some_and(|query| query.contains("list-type="));
        let answer = self.send(request).await.map_err(for_library)?;
        if !answer.status().is_success() {
            return Err(for_library(Refusal::read(answer).await));
        }
        if is_listing { checked_listing(answer, &self.progress).await } else { Ok(answer) }
    }
}

/// The library takes any XML for an empty list, and a page that names no next one for the last.
async fn checked_listing(answer: HttpResponse, progress: &Progress) -> Result<HttpResponse, HttpError> {
    let unclear = |why: &str| for_library(std::io::Error::other(why));
    let (head, body) = answer.into_parts();
    let (mut chunks, mut body) = (body.bytes_stream(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk?;
        progress.add(chunk.len());
        body.extend_from_slice(&chunk);
        if body.len() > limits::RESPONSE_BYTES {
            return Err(unclear("a page of its list is larger than the limit of 10 MB"));
        }
    }
    let text = String::from_utf8_lossy(&body);
    let names_next = element(&text, "NextContinuationToken").is_some_and(|token| !token.is_empty());
    if !text.contains("<ListBucket") {
        return Err(unclear("it is not a list of objects"));
    }
    if element(&text, "IsTruncated") == Some("true") && !names_next {
        return Err(unclear("its list stops short, with no way to the rest"));
    }
    Ok(HttpResponse::from_parts(head, body.into()))
}

fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    Some(xml.split_once(&format!("<{name}>"))?.1.split_once('<')?.0)
}

#[derive(Debug, thiserror::Error)]
#[error("{}", format!("{} {code}: {message}", status.as_u16()).trim_end_matches([':', ' ']))]
struct Refusal {
    status: http::StatusCode,
    /// `NoSuchKey`, `SlowDown`.
    code: String,
    message: String,
    named_wait: Option<Duration>,
}

impl Refusal {
    async fn read(answer: HttpResponse) -> Self {
        let (head, body) = answer.into_parts();
        let (mut chunks, mut body) = (body.bytes_stream(), Vec::new());
        while let Some(Ok(chunk)) = chunks.next().await.filter(|_| body.len() < LONGEST_REFUSAL) {
            body.extend_from_slice(&chunk);
        }
        let body = String::from_utf8_lossy(&body);
        let element = |name| element(&body, name);
        let region = head.headers.get("x-amz-bucket-region").filter(|_| head.status.is_redirection());
        Self {
            status: head.status,
            code: element("Code").or(head.status.canonical_reason()).unwrap_or_default().to_owned(),
            message: match region {
                Some(region) => format!("the bucket's region is {}", net::header_text(region)),
                None => element("Message").unwrap_or_default().to_owned(),
            },
            named_wait: net::retry_after(&head.headers),
        }
    }

    fn class(&self) -> Class {
        match (self.status.as_u16(), &*self.code) {
            (429 | 503, _) | (409, "OperationAborted") => Class::NotExecuted,
            (501 | 507, _) => Class::Permanent,
            (408 | 500..=599, _) | (400, "RequestTimeout") => Class::Unknown,
            _ => Class::Permanent,
        }
    }
}
