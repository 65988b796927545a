//! PDF, read from the size, weight and position of its text.

#![allow(dead_code)]

mod assemble;
mod extract;
mod font;
mod line;
mod page;

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use super::plain_text;
use crate::segment::outline::Outline;
use crate::{Error, Limits, Place, Result};
use extract::Extractor;

const SCAN: &str = "this PDF has no text: it is a scan, or its letters are drawn as shapes; \
    add a text layer by OCR (`ocrmypdf scan.pdf paper.pdf`) and pass that";

/// Reads a whole paper.
pub(crate) fn outline(path: &Path, bytes: Option<Cow<[u8]>>, limits: &Limits) -> Result<Outline> {
    let mut extractor = Extractor::open(path, bounded(path, bytes, limits)?, limits)?;
    let mut text = String::new();
    for index in 0..extractor.pages {
        let page = assemble::page(extractor.sheet(index)?, extractor.fonts());
        for line in page.lines.iter().filter(|line| !line.is_drawn) {
            text.push_str(&line.text);
            text.push('\n');
        }
    }
    if text.is_empty() {
        return Err(Error::invalid(Place::file(path), SCAN));
    }
    Ok(plain_text::outline(&text))
}

/// The file's bytes. Figures make a PDF large, so it may be as large as an archive.
fn bounded(path: &Path, bytes: Option<Cow<[u8]>>, limits: &Limits) -> Result<Vec<u8>> {
    let io = |cause| Error::io(path, cause);
    let length = match &bytes {
        Some(bytes) => bytes.len() as u64,
        None => fs::metadata(path).map_err(io)?.len(),
    };
    if length > limits.unpacked_bytes as u64 {
        return Err(Error::Limit {
            place: Place::file(path),
            name: "unpacked_bytes",
            value: limits.unpacked_bytes,
        });
    }
    bytes.map_or_else(|| fs::read(path).map_err(io), |bytes| Ok(bytes.into_owned()))
}
