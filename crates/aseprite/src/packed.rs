//! Pixels and tile entries stay compressed until they are drawn.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use zlib_rs::{Inflate, InflateFlush, Status};

use crate::error::Cause;

/// Deflate's longest match, 258 bytes, takes at least two bits.
const MAX_RATIO: usize = 1032;
const WINDOW_BITS: u8 = 15;

pub(crate) enum Packed {
    Raw(Box<[u8]>),
    Zlib {
        stream: Box<[u8]>,
        length: usize,
        /// Present for data that is worth inflating only once.
        kept: Option<OnceLock<Result<Vec<u8>, Cause>>>,
    },
}

impl Packed {
    pub(crate) fn zlib(stream: &[u8], length: usize) -> Result<Self, Cause> {
        if length / MAX_RATIO > stream.len() {
            return Err(Cause::damaged(format!("{} compressed bytes cannot hold {length}", stream.len())));
        }
        Ok(Self::Zlib { stream: stream.into(), length, kept: None })
    }

    /// Has the data kept once it is inflated, if `spare_bytes` can pay for that.
    pub(crate) fn keep(&mut self, spare_bytes: &mut usize) {
        if let Self::Zlib { length, kept: kept @ None, .. } = self
            && let Some(left) = spare_bytes.checked_sub(*length)
        {
            *spare_bytes = left;
            *kept = Some(OnceLock::new());
        }
    }

    /// Roughly how many pixels could be drawn in the time that each unpacking takes.
    pub(crate) fn work(&self) -> usize {
        match self {
            // A stream may be padded with any number of empty blocks.
            Self::Zlib { stream, length, kept: None } => stream.len().max(length / 4),
            _ => 0,
        }
    }

    pub(crate) fn unpack(&self) -> Result<Cow<'_, [u8]>, Cause> {
        match self {
            Self::Raw(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Zlib { stream, length, kept: None } => inflate(stream, *length).map(Cow::Owned),
            Self::Zlib { stream, length, kept: Some(kept) } => {
                kept.get_or_init(|| inflate(stream, *length)).as_deref().map(Cow::Borrowed).map_err(Cause::clone)
            }
        }
    }
}

fn inflate(stream: &[u8], length: usize) -> Result<Vec<u8>, Cause> {
    let mut bytes = vec![0; length];
    let mut inflater = Inflate::new(true, WINDOW_BITS);
    match inflater.decompress(stream, &mut bytes, InflateFlush::Finish) {
        Ok(Status::StreamEnd) if inflater.total_out() == length as u64 => Ok(bytes),
        Ok(_) => Err(Cause::damaged(format!("the compressed data does not hold the {length} bytes it should"))),
        Err(error) => {
            let detail = inflater.error_message().unwrap_or(error.as_str());
            Err(Cause::damaged(format!("the compressed data is damaged ({detail})")))
        }
    }
}

impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Raw(stored) | Self::Zlib { stream: stored, .. }) = self;
        write!(f, "Packed({} bytes)", stored.len())
    }
}
