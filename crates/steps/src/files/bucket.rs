//! An S3-compatible bucket. The library signs its requests and parses their answers.

use bytes::Bytes;
use futures::stream::{self, StreamExt};
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::list::{PaginatedListOptions, PaginatedListResult, PaginatedListStore};
use object_store::path::Path;
use object_store::{Attribute, Attributes, MultipartUpload, ObjectStore, ObjectStoreExt, PutPayload, RetryConfig};
use url::Url;

use super::bucket_line::{Line, is_missing_object};
use crate::disk::{Entry, FilePath, Listing, Place, Source};
use crate::net::socket::{self, TEST_TIMEOUT};
use crate::prelude::*;
use crate::{ConnectionGroup, ConnectionKind, FieldError, InField, World, net};

/// The smallest part that S3 takes. Some stores want all but the last to be of one size.
const PART_BYTES: usize = 5 * limits::MEGABYTE;

impl ConnectionKind for S3Connection {
    type Settings = Self;
    const NAME: &str = "s3";
    const LABEL: &str = "S3 bucket";
    const ICON: &str = icons::LuDatabase.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Files;

    fn form() -> Vec<FormField> {
        vec![
            field("bucket", "Bucket", Control::Text).required().address(),
            field("region", "Region", Control::Text).placeholder("us-east-1"),
            field("access_key_id", "Access key id", Control::Text).required(),
            field("secret_access_key", "Secret access key", Control::Text).secret(),
            field("endpoint", "Address", Control::Text).address().hint("Only for a store other than Amazon's."),
        ]
    }

    fn check(s3: &mut Self) -> Result<(), FieldError> {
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
                return Err(FieldError::new(
                    "endpoint",
                    "it must be a plain address, such as https://storage.example.com",
                ));
            }
            *endpoint = url.as_str().trim_end_matches('/').to_owned();
        }
        Ok(())
    }

    async fn test(world: &World, s3: &Self) -> ConnectionTest {
        let one_name = PaginatedListOptions { max_keys: Some(1), ..PaginatedListOptions::default() };
        let listed = async { Bucket::new(world, s3, TEST_TIMEOUT).await?.page(None, one_name).await }.await;
        socket::verdict(listed.map(|_| format!("Listed the bucket {}. Nothing was written", s3.bucket)))
    }
}

/// The host that a connection's requests go to.
pub fn host(s3: &S3Connection) -> String {
    address(s3).map(|url| net::destination(&url)).unwrap_or_default()
}

fn address(s3: &S3Connection) -> Result<Url, String> {
    net::web_address(&s3.endpoint.clone().unwrap_or_else(|| format!("https://s3.{}.amazonaws.com", region(s3))))
}

fn region(s3: &S3Connection) -> &str {
    s3.region.as_deref().unwrap_or("us-east-1")
}

pub struct Bucket {
    store: AmazonS3,
    line: Line,
}

impl Bucket {
    pub async fn new(world: &World, s3: &S3Connection, timeout: Duration) -> Result<Self, Failure> {
        let line = Line::new(world.http.lend(&address(s3).in_field("connection")?, timeout).await?, timeout);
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
                Err(error) if is_missing_object(&error) => Ok(()),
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
