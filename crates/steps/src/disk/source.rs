//! A file's content, on its way from one place to another.

use bytes::Bytes;
use futures::stream::{self, BoxStream};
use futures::{Stream, StreamExt};
use reprise_model::{Exhibit, Failure, limits, words};

pub const CHUNK_BYTES: usize = 256 * 1024;

pub struct Source {
    chunks: BoxStream<'static, Result<Bytes, Failure>>,
    size: Option<u64>,
    limit: u64,
    taken: u64,
}

impl Source {
    /// `size` is what the other side announced.
    pub fn new(
        size: Option<u64>,
        chunks: impl Stream<Item = Result<Bytes, Failure>> + Send + 'static,
    ) -> Result<Self, Failure> {
        Self { chunks: chunks.fuse().boxed(), size, limit: u64::MAX, taken: 0 }.at_most(limits::FILE_BYTES)
    }

    pub fn text(text: &str) -> Result<Self, Failure> {
        let chunks: Vec<_> = text.as_bytes().chunks(CHUNK_BYTES).map(Bytes::copy_from_slice).map(Ok).collect();
        Self::new(Some(text.len() as u64), stream::iter(chunks))
    }

    /// Fails at once if the announced size is over the limit, and otherwise as soon as the content is.
    pub fn at_most(mut self, limit: u64) -> Result<Self, Failure> {
        self.limit = self.limit.min(limit);
        self.check_size(self.size.unwrap_or_default())?;
        Ok(self)
    }

    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The exhibit with the announced size, if there is one.
    pub fn measured(self, exhibit: Exhibit) -> Exhibit {
        self.size.into_iter().fold(exhibit, |exhibit, size| exhibit.fact("Size", words::size(size)))
    }

    /// How many bytes have been handed out.
    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// The next part. A file that ends before its announced size fails, so that half a file is never kept.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        let Some(chunk) = self.chunks.next().await.transpose().map_err(Failure::before_applying)? else {
            let Some(size) = self.size.filter(|size| self.taken < *size) else { return Ok(None) };
            return Err(
                Failure::unknown(format!("The file ended after {} of its {size} bytes", self.taken)).before_applying()
            );
        };
        self.taken += chunk.len() as u64;
        self.check_size(self.taken)?;
        Ok(Some(chunk))
    }

    pub async fn whole(self, limit: u64) -> Result<Vec<u8>, Failure> {
        let mut source = self.at_most(limit)?;
        let mut whole = Vec::new();
        while let Some(chunk) = source.chunk().await? {
            whole.extend_from_slice(&chunk);
        }
        Ok(whole)
    }

    fn check_size(&self, size: u64) -> Result<(), Failure> {
        if size > self.limit {
            return Err(Failure::permanent(format!(
                "The file is larger than the limit of {}",
                words::size(self.limit)
            )));
        }
        Ok(())
    }
}
