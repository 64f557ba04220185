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

/// The same body may have been packed in another way, by another version.
pub(crate) fn hold_the_same(one: &[u8], other: &[u8]) -> Result<bool> {
    Ok(one == other || (unpacked_size(one) == unpacked_size(other) && unpack(one)? == unpack(other)?))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bodies_are_compared_whichever_way_they_were_packed() {
        let order = br#"{"id":1,"admin_graphql_api_id":"gid://shopify/Order/1","financial_status":"paid"}"#;
        let (packed, in_format_1) = (pack(order).unwrap(), zstd::bulk::compress(order, 1).unwrap());
        assert_ne!(packed, in_format_1);
        assert!(hold_the_same(&packed, &packed).unwrap());
        assert!(hold_the_same(&packed, &in_format_1).unwrap());
        assert!(!hold_the_same(&packed, &pack(&order.to_ascii_uppercase()).unwrap()).unwrap());
        assert!(!hold_the_same(&packed, &pack(b"{}").unwrap()).unwrap());
    }
}
