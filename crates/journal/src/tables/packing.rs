//! An event's body as it is stored: compressed with zstd.

use std::cell::RefCell;
use std::io;

use reprise_model::limits::EVENT_BYTES;
use zstd::bulk::{Compressor, Decompressor};

use crate::prelude::*;

/// Shopify's field names, in Shopify's order. They are much of an event, and need not be stored with each. Stored
/// bodies point into this text, so it must never change. Those of format 1 do not use it, and unpack all the same.
const DICTIONARY: &[u8] = include_bytes!("packing.dictionary");

// Setting one up takes longer than an order does.
thread_local! {
    static COMPRESSOR: RefCell<Option<Compressor<'static>>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Option<Decompressor<'static>>> = RefCell::default();
}

pub fn pack(body: &[u8]) -> Result<Vec<u8>> {
    let packed =
        COMPRESSOR.with_borrow_mut(|zstd| kept(zstd, || Compressor::with_dictionary(1, DICTIONARY))?.compress(body));
    packed.map_err(|error| Error::NotRecorded(error.to_string()))
}

pub fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    let size = unpacked_size(packed).ok_or_else(|| Error::damaged("an event does not say how long it is"))?;
    DECOMPRESSOR
        .with_borrow_mut(|zstd| kept(zstd, || Decompressor::with_dictionary(DICTIONARY))?.decompress(packed, size))
        .map_err(Error::damaged)
}

fn kept<T>(place: &mut Option<T>, make: impl FnOnce() -> io::Result<T>) -> io::Result<&mut T> {
    let it = place.take().map_or_else(make, Ok)?;
    Ok(place.insert(it))
}

/// The first 18 bytes are enough. A size that no event has is a sign of damage.
pub(crate) fn unpacked_size(packed: &[u8]) -> Option<usize> {
    let size = zstd::zstd_safe::get_frame_content_size(packed).ok()??;
    usize::try_from(size).ok().filter(|size| *size <= 4 * EVENT_BYTES)
}

pub(crate) fn is_whole(packed: &[u8]) -> bool {
    zstd::zstd_safe::find_frame_compressed_size(packed).is_ok()
}
