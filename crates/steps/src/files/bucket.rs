//! An S3-compatible bucket. The library signs and parses; requests leave through Reprise's own client, once each.

use std::error::Error;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::{self, StreamExt};
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService,
};
use object_store::list::{PaginatedListOptions, PaginatedListResult, PaginatedListStore};
use object_store::path::Path;
use object_store::{
    Attribute, Attributes, ClientOptions, MultipartUpload, ObjectStore, ObjectStoreExt, PutPayload, RetryConfig,
};
use reprise_model::{Class, ConnectionTest, Failure, S3Connection, Secret, limits};

use super::{Entry, FilePath, Listing, Place, Source};
use crate::net::socket::{self, TEST_TIMEOUT};
use crate::{FieldError, InField, World, net};

/// The smallest part that S3 takes. Some stores want all but the last to be of one size.
const PART_BYTES: usize = 5 * limits::MEGABYTE;
const LONGEST_REFUSAL: usize = 16 * 1024;

pub fn check(s3: &mut S3Connection) -> Result<(), FieldError> {
    socket::tidy(&mut s3.region);
    socket::tidy(&mut s3.endpoint);
    s3.bucket = s3.bucket.trim().trim_start_matches("s3://").trim_end_matches('/').to_owned();
    s3.access_key_id = s3.access_key_id.trim().to_owned();
    for (field, name) in [("bucket", Some(&s3.bucket)), ("region", s3.region.as_ref())] {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
        if name.is_some_and(|name| !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain)) {
            return Err(FieldError::new(field, "it must be a name of letters, digits, dots and hyphens"));
        }
    }
    if s3.access_key_id.is_empty() || !s3.access_key_id.chars().all(|letter| letter.is_ascii_graphic()) {
        return Err(FieldError::new("access_key_id", "it is empty, or holds a space or an unusual letter"));
    }
    if s3.secret_access_key.is_none() {
        return Err(FieldError::new("secret_access_key", "it is empty"));
    }
    if let Some(endpoint) = &mut s3.endpoint {
        let url = net::web_address(endpoint).map_err(|message| FieldError::new("endpoint", message))?;
        if url.query().or(url.fragment()).is_some()
            || !url.username().is_empty()
            || http::Uri::try_from(url.as_str()).is_err()
        {
            return Err(FieldError::new("endpoint", "it must be a plain address, such as https://storage.example.com"));
        }
        *endpoint = url.as_str().trim_end_matches('/').to_owned();
    }
    Ok(())
}

pub async fn test(world: &World, s3: &S3Connection) -> ConnectionTest {
    let one_name = PaginatedListOptions { max_keys: Some(1), ..PaginatedListOptions::default() };
    let listed = async { Bucket::new(world, s3, TEST_TIMEOUT)?.page(None, one_name).await }.await;
    socket::verdict(listed.map(|_| format!("Listed the bucket {}. Nothing was written", s3.bucket)))
}

/// The host that a connection's requests go to.
pub fn host(s3: &S3Connection) -> String {
    match s3.endpoint.as_deref().map(net::web_address) {
        Some(Ok(url)) => net::destination(&url),
        _ => format!("s3.{}.amazonaws.com", region(s3)),
    }
}

fn region(s3: &S3Connection) -> &str {
    s3.region.as_deref().unwrap_or("us-east-1")
}

pub struct Bucket {
    store: AmazonS3,
    line: Line,
}

impl Bucket {
    pub fn new(world: &World, s3: &S3Connection, timeout: Duration) -> Result<Self, Failure> {
        let line = Line { client: world.http.lend(timeout)?, host: host(s3), timeout };
        let mut builder = AmazonS3Builder::new()
            .with_bucket_name(&s3.bucket)
            .with_region(region(s3))
            // With both keys set, the library never looks for this machine's own credentials.
            .with_access_key_id(&s3.access_key_id)
            .with_secret_access_key(s3.secret_access_key.as_ref().map_or("", Secret::expose))
            .with_retry(RetryConfig { max_retries: 0, ..RetryConfig::default() })
            .with_disable_bulk_delete(true)
            .with_http_connector(line.clone());
        if let Some(endpoint) = &s3.endpoint {
            builder = builder.with_endpoint(endpoint).with_allow_http(true);
        }
        Ok(Self { store: builder.build().in_field("connection")?, line })
    }

    async fn page(&self, prefix: Option<&str>, options: PaginatedListOptions) -> Result<PaginatedListResult, Failure> {
        self.line.ask(self.store.list_paginated(prefix, options)).await
    }

    async fn send_parts(
        &self,
        upload: &mut dyn MultipartUpload,
        first: PutPayload,
        parts: &mut Parts,
    ) -> Result<(), Failure> {
        let mut part = first;
        while part.content_length() > 0 {
            self.line.ask(upload.put_part(part)).await.map_err(Failure::before_applying)?;
            part = parts.next().await?;
        }
        self.line.ask(upload.complete()).await.map(drop)
    }
}

#[async_trait]
impl Place for Bucket {
    async fn open(&self, path: &FilePath) -> Result<Source, Failure> {
        let object = self.line.ask(self.store.get(&key(path)?)).await?;
        let size = object.meta.size;
        let chunks = stream::try_unfold((object.into_stream(), self.line.clone()), |(mut chunks, line)| async {
            let chunk = line.ask(async { chunks.next().await.transpose() }).await?;
            Ok(chunk.map(|chunk| (chunk, (chunks, line))))
        });
        Source::new(Some(size), chunks)
    }

    async fn put(&self, path: &FilePath, source: Source) -> Result<u64, Failure> {
        let key = key(path)?;
        let attributes = Attributes::from_iter([(Attribute::ContentType, path.media_type())]);
        let mut parts = Parts { source, left_over: Bytes::new() };
        let first = parts.next().await?;
        if first.content_length() < PART_BYTES {
            self.line.ask(self.store.put_opts(&key, first, attributes.into())).await?;
        } else {
            let begun = self.line.ask(self.store.put_multipart_opts(&key, attributes.into())).await;
            let mut upload = begun.map_err(Failure::before_applying)?;
            if let Err(failure) = self.send_parts(&mut *upload, first, &mut parts).await {
                // Parts that are left behind are charged for.
                self.line.ask(upload.abort()).await.ok();
                return Err(failure);
            }
        }
        Ok(parts.source.taken())
    }

    async fn list(&self, folder: Option<&FilePath>) -> Result<Listing, Failure> {
        let prefix = folder.map(|folder| format!("{folder}/"));
        // The object that stands for the folder itself has no name in it.
        let name = |path: &Path| path.as_ref().strip_prefix(prefix.as_deref().unwrap_or("")).unwrap_or("").to_owned();
        let mut listing = Listing::default();
        let mut page_token = None;
        loop {
            let options = PaginatedListOptions { delimiter: Some("/".into()), page_token, ..Default::default() };
            let page = self.page(prefix.as_deref(), options).await?;
            for path in &page.result.common_prefixes {
                listing.add(Entry { name: name(path), is_folder: true, size: 0, modified_at: None })?;
            }
            for object in &page.result.objects {
                let modified_at = Some(object.last_modified);
                listing.add(Entry {
                    name: name(&object.location),
                    is_folder: false,
                    size: object.size,
                    modified_at,
                })?;
            }
            page_token = page.page_token.filter(|token| !token.is_empty());
            if page_token.is_none() {
                return Ok(listing);
            }
        }
    }

    async fn delete(&self, path: &FilePath) -> Result<(), Failure> {
        let key = key(path)?;
        let delete = async {
            match self.store.delete(&key).await {
                // Amazon reports success for a missing object. Some other stores do not.
                Err(error) if cause::<Refusal>(&error).is_some_and(|refusal| refusal.code == "NoSuchKey") => Ok(()),
                other => other,
            }
        };
        self.line.ask(delete).await
    }
}

fn key(path: &FilePath) -> Result<Path, Failure> {
    Path::parse(path.as_str()).in_field("path")
}

/// Cuts a file into parts of one size. The last is shorter, and then they are empty.
struct Parts {
    source: Source,
    left_over: Bytes,
}

impl Parts {
    async fn next(&mut self) -> Result<PutPayload, Failure> {
        let (mut chunks, mut missing) = (Vec::new(), PART_BYTES);
        while missing > 0 {
            if self.left_over.is_empty() {
                let Some(chunk) = self.source.chunk().await? else { break };
                self.left_over = chunk;
            }
            let chunk = self.left_over.split_to(missing.min(self.left_over.len()));
            missing -= chunk.len();
            chunks.push(chunk);
        }
        Ok(chunks.into_iter().collect())
    }
}

/// The way to the store. It reads refusals itself, as the library's errors hide their status and headers.
#[derive(Debug, Clone)]
struct Line {
    client: reqwest::Client,
    host: String,
    timeout: Duration,
}

impl Line {
    async fn ask<T>(&self, request: impl Future<Output = object_store::Result<T>>) -> Result<T, Failure> {
        let Self { host, timeout, .. } = self;
        let answer = tokio::time::timeout(*timeout, request).await.map_err(|_| net::silence(host, *timeout))?;
        answer.map_err(|error| match (cause::<Refusal>(&error), cause::<reqwest::Error>(&error)) {
            (Some(refusal), _) => {
                Failure::new(refusal.class(), format!("{host} answered {refusal}")).with_named_wait(refusal.named_wait)
            }
            (_, Some(error)) => net::transport_failure(error, host, *timeout),
            _ => Failure::unknown(format!("The answer of {host} is unclear: {}", net::root_cause(&error))),
        })
    }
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
        let answer = HttpService::call(&self.client, request).await?;
        if !answer.status().is_success() {
            return Err(HttpError::new(HttpErrorKind::Unknown, Refusal::read(answer).await));
        }
        if is_listing { checked_listing(answer).await } else { Ok(answer) }
    }
}

/// The library takes any XML for an empty list, and a page that names no next one for the last.
async fn checked_listing(answer: HttpResponse) -> Result<HttpResponse, HttpError> {
    let unclear = |why: &str| HttpError::new(HttpErrorKind::Unknown, std::io::Error::other(why));
    let (head, body) = answer.into_parts();
    let (mut chunks, mut body) = (body.bytes_stream(), Vec::new());
    while let Some(chunk) = chunks.next().await {
        body.extend_from_slice(&chunk?);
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

fn cause<'a, T: Error + 'static>(error: &'a (dyn Error + 'static)) -> Option<&'a T> {
    error.downcast_ref().or_else(|| cause(error.source()?))
}
