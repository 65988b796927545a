//! PDF, read from the size, weight and position of its text.

mod assemble;
mod body;
mod clutter;
mod columns;
mod extract;
mod faults;
mod font;
mod front;
mod glyphs;
mod layout;
mod line;
mod measure;
mod page;
mod run_in;
mod tracking;

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use crate::segment::outline::Outline;
use crate::{Error, Limits, Place, Result};
use extract::Extractor;
use faults::Faults;

/// Reads a whole paper, from `bytes` or else from the disk.
pub(crate) fn outline(path: &Path, bytes: Option<Cow<[u8]>>, limits: &Limits) -> Result<Outline> {
    let mut extractor = Extractor::open(path, bounded(path, bytes, limits)?, limits)?;
    let mut pages = Vec::with_capacity(extractor.pages);
    for index in 0..extractor.pages {
        pages.push(assemble::page(extractor.sheet(index)?, extractor.fonts()));
    }
    let lengths = pages.iter().map(|page| page.lines.iter().map(|line| line.text.len()).sum()).collect();
    clutter::floats::remove_drawings(&mut pages);
    let faults = Faults {
        pages: extractor.pages,
        declared_pages: extractor.declared_pages,
        damaged: std::mem::take(&mut extractor.damaged_pages),
        lengths,
        legibility: glyphs::mend(&mut pages, extractor.fonts()),
    };
    let warnings = faults.verdict().map_err(|cause| Error::invalid(Place::file(path), cause))?;
    let stated_title = std::mem::take(&mut extractor.stated_title);
    let masthead = std::mem::take(&mut extractor.first_page);
    let mut outline = Outline { masthead, ..layout::outline(pages, extractor.into_fonts(), &stated_title) };
    outline.warnings.splice(..0, warnings);
    Ok(outline)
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
