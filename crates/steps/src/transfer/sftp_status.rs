//! Makes every refusal of an SFTP server readable. The library hangs up on one whose code comes from a later version of
//! the protocol, such as Apache MINA's "file already exists", or that lacks its words.

use bytes::{BufMut, BytesMut};
use futures::TryStreamExt;
use russh_sftp::protocol::StatusCode;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::codec::LengthDelimitedCodec;
use tokio_util::io::StreamReader;

const STATUS: u8 = 101;
/// In a packet, after its length, its type and its request's id.
const CODE: std::ops::Range<usize> = 9..13;
/// An empty message, and an empty name of its language.
const NO_WORDS: [u8; 8] = [0; 8];

pub fn made_readable(stream: impl AsyncRead + AsyncWrite + Send) -> impl AsyncRead + AsyncWrite + Send + Unpin {
    let (reader, writer) = tokio::io::split(stream);
    let packets = LengthDelimitedCodec::builder().length_adjustment(4).num_skip(0).new_read(reader);
    tokio::io::join(StreamReader::new(packets.map_ok(readable)), writer)
}

fn readable(mut packet: BytesMut) -> BytesMut {
    let Some(code) = packet.get(CODE).filter(|_| packet[4] == STATUS) else { return packet };
    if code > &(StatusCode::OpUnsupported as u32).to_be_bytes()[..] {
        packet[CODE].copy_from_slice(&(StatusCode::Failure as u32).to_be_bytes());
    }
    // The library ignores what it does not need of these.
    packet.put_slice(&NO_WORDS);
    let length = packet.len() as u32 - 4;
    packet[..4].copy_from_slice(&length.to_be_bytes());
    packet
}
