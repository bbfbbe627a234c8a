//! Share links: the saved text, deflated, in the fragment of a URL.
//!
//! The text is compressed against a fixed dictionary of stock settings, the opening demo and common
//! CQL. That keeps a classroom's link short enough for a QR code that the back row can scan.

use std::fmt::Write;

use base64::prelude::*;
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use qrcodegen::{QrCode, QrCodeEcc};

use super::format::{self, Document, Log, Place};
use super::history::History;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::{Link, Qr};

const VERSION: u64 = 1;
/// Part of version 1: with one byte changed, no link made before would open.
const DICTIONARY: &[u8] = include_bytes!("dictionary-1.txt");

/// `base` is the address of the playground's page.
pub(super) fn write(history: &History, place: Place, base: &str) -> Link {
    let size: usize = history.entries().map(|entry| Log::size_of(&entry.input.action)).sum();
    let text = (size <= limits::LINK_TEXT.count()).then(|| history.shared_text(place));
    let payload =
        text.filter(|text| text.len() <= limits::LINK_TEXT.count()).map(|text| payload(text.as_bytes()));
    let payload = payload.filter(|payload| payload.len() <= limits::LINK.count());
    let url = payload.as_ref().map(|payload| format!("{base}#{payload}"));
    Link { qr: url.as_deref().and_then(qr), url, payload }
}

/// The fragment of a link that holds this text.
pub fn payload(text: &[u8]) -> String {
    let mut compressor = CompressorOxide::default();
    compressor.set_format_and_level(miniz_oxide::DataFormat::Raw, 9);
    // A flush ends the dictionary's part of the stream on a byte, and the reader has its own copy.
    compress_to_output(&mut compressor, DICTIONARY, TDEFLFlush::Sync, |_| true);
    let mut packed = Vec::new();
    compress_to_output(&mut compressor, text, TDEFLFlush::Finish, |bytes| {
        packed.extend_from_slice(bytes);
        true
    });
    format!("v{VERSION}-{}", BASE64_URL_SAFE_NO_PAD.encode(packed))
}

/// Reads a link's fragment, or a whole link.
pub fn read(link: &str) -> Result<Document> {
    let payload = link.rsplit('#').next().unwrap_or_default();
    // Mail wraps a long link, and the punctuation of a sentence clings to its end.
    let payload: String = payload.trim_end_matches(['.', ',', ')', '>']).split_ascii_whitespace().collect();
    let parts = payload.strip_prefix('v').and_then(|rest| rest.split_once('-'));
    let packed = match parts.and_then(|(version, packed)| Some((version.parse::<u64>().ok()?, packed))) {
        Some((VERSION, packed)) => packed,
        Some((version, _)) if version > VERSION => return Err(format::newer(version)),
        _ => return Err(Error::shell("This link holds no Ringlab playground.")),
    };
    limits::LINK.check(payload.len()).map_err(as_a_file)?;
    let cut = || {
        Error::shell("This link is cut short or altered.")
            .hint("Copy all of it, or ask for the playground as a file.")
    };
    // The dictionary goes first, as a stored block.
    let length = DICTIONARY.len() as u16;
    let mut stream = [&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), DICTIONARY].concat();
    BASE64_URL_SAFE_NO_PAD.decode_vec(packed, &mut stream).map_err(|_| cut())?;
    match decompress_to_vec_with_limit(&stream, DICTIONARY.len() + limits::LINK_TEXT.count() + 1) {
        Ok(text) => format::read(&text[DICTIONARY.len()..]).map_err(|_| cut()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(as_a_file(limits::LINK_TEXT.error())),
        Err(_) => Err(cut()),
    }
}

fn as_a_file(error: Error) -> Error {
    error.hint("A larger playground goes as a file.")
}

/// `None` past the 2,953 characters of the largest code.
fn qr(url: &str) -> Option<Qr> {
    let code = QrCode::encode_binary(url.as_bytes(), QrCodeEcc::Low).ok()?;
    let mut path = String::new();
    for y in 0..code.size() {
        let row: Vec<i32> = (0..code.size()).filter(|x| code.get_module(*x, y)).collect();
        for run in row.chunk_by(|left, right| left + 1 == *right) {
            write!(path, "M{} {y}h{1}v1h-{1}z", run[0], run.len()).ok()?;
        }
    }
    Some(Qr { size: code.size() as u32, path })
}
