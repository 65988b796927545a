//! From a PDF's bytes to its pages' text, within the limits. Nothing else names the `pdfboss` crates.

mod guard;
mod sheet;
mod source;
mod type3;

use std::path::Path;

use pdfboss_core::{Document, Immediate, OcState, block_on};
use pdfboss_text::{FontCache, ReadingOrder, extract_spans_and_rulings_reporting_cached_with};

use super::font::Fonts;
use super::page::Sheet;
use crate::{Error, Limits, Place, Result};
use guard::guarded;
use sheet::KnownFonts;
use source::Source;

const LOCKED: &str = "this PDF needs a password; save a copy without one \
    (`qpdf --password=PASSWORD --decrypt paper.pdf open.pdf`) and pass that";
const DAMAGED: &str = "this PDF is damaged or cut short; download or export it again";

/// An open PDF.
pub(super) struct Extractor<'a> {
    path: &'a Path,
    limits: &'a Limits,
    source: Source,
    layers: Option<OcState>,
    cache: FontCache,
    fonts: KnownFonts,
    spans: usize,
    text_bytes: usize,
    /// The pages that are there.
    pub pages: usize,
    /// The pages that the file says it has.
    pub declared_pages: usize,
    /// The title in the file's properties, which is more often wrong than right.
    pub stated_title: String,
    /// All the text of the first page, once it has been read.
    pub first_page: String,
    /// The numbers of the pages of which some content could not be read.
    pub damaged_pages: Vec<usize>,
}

impl<'a> Extractor<'a> {
    pub fn open(path: &'a Path, mut bytes: Vec<u8>, limits: &'a Limits) -> Result<Self> {
        // A file's offsets count from its signature, whatever a download has left before that.
        bytes.drain(..memchr::memmem::find(&bytes, b"%PDF-").unwrap_or(0));
        let invalid = |cause| Error::invalid(Place::file(path), cause);
        let open = || {
            let document = Document::load(bytes).map_err(|cause| match cause {
                pdfboss_core::Error::Encrypted => invalid(LOCKED),
                _ => invalid(DAMAGED),
            })?;
            let source = Source::new(document, limits.pdf_decoded_bytes);
            if source.is_over_limit() {
                return Err(over(path, "pdf_decoded_bytes", limits.pdf_decoded_bytes));
            }
            Ok(Self {
                path,
                limits,
                // Once the pages have been listed, the document forgets the count that it declared.
                declared_pages: source.document.page_count(),
                pages: source.document.flattened_page_count(),
                stated_title: source.document.metadata().title.unwrap_or_default(),
                layers: source.document.oc_state(),
                source,
                cache: FontCache::default(),
                fonts: KnownFonts::default(),
                first_page: String::new(),
                spans: 0,
                text_bytes: 0,
                damaged_pages: Vec::new(),
            })
        };
        let extractor = guarded(open).map_err(|message| crashed(path, &message))??;
        match extractor.pages {
            0 => Err(invalid(DAMAGED)),
            pages if pages > limits.pdf_pages => Err(over(path, "pdf_pages", limits.pdf_pages)),
            _ => Ok(extractor),
        }
    }

    /// The page at `index`, counted from 0. One that cannot be read is empty, and is listed as damaged.
    pub fn sheet(&mut self, index: usize) -> Result<Sheet> {
        self.source.start_page();
        let extract = || {
            let page = self.source.document.page(index).ok()?;
            let found = block_on(extract_spans_and_rulings_reporting_cached_with(
                Immediate(&self.source),
                &page,
                &self.cache,
                self.layers.as_ref(),
                None,
                ReadingOrder::Content,
            ));
            Some((page, found.ok()?))
        };
        let extracted = guarded(extract).map_err(|message| crashed(self.path, &message))?;
        if self.source.is_over_limit() {
            return Err(over(self.path, "pdf_decoded_bytes", self.limits.pdf_decoded_bytes));
        }
        let Some((page, (spans, rulings, report))) = extracted else {
            self.damaged_pages.push(index + 1);
            return Ok(Sheet { number: index + 1, ..Sheet::default() });
        };
        self.spans += spans.len();
        self.text_bytes += spans.iter().map(|span| span.text.len()).sum::<usize>();
        if self.spans > self.limits.pdf_spans {
            return Err(over(self.path, "pdf_spans", self.limits.pdf_spans));
        }
        if self.text_bytes > self.limits.text_bytes {
            return Err(over(self.path, "text_bytes", self.limits.text_bytes));
        }
        // The extractor passes over contents that the file has lost as if the page were blank.
        let is_lost = || {
            let contents = page.dict().get("Contents").map(|contents| self.source.document.resolve(contents));
            contents.is_some_and(|contents| !contents.is_ok_and(|contents| !contents.is_null()))
        };
        // A plot with thousands of markers is past the extractor's count of forms, and loses no prose by it.
        let is_skipped =
            report.skipped.iter().any(|skip| skip.cause != pdfboss_text::SkipCause::LimitExceeded);
        if is_skipped || (spans.is_empty() && guarded(is_lost).unwrap_or(true)) {
            self.damaged_pages.push(index + 1);
        }
        if index == 0 {
            self.first_page = sheet::all_text(&spans);
        }
        Ok(sheet::sheet(&page, spans, &rulings, &mut self.fonts))
    }

    /// The fonts of the pages read so far.
    pub fn fonts(&self) -> &Fonts {
        &self.fonts.fonts
    }

    pub fn into_fonts(self) -> Fonts {
        self.fonts.fonts
    }
}

fn over(path: &Path, name: &'static str, value: usize) -> Error {
    Error::Limit { place: Place::file(path), name, value }
}

fn crashed(path: &Path, message: &str) -> Error {
    let advice = "print or export it as a new PDF";
    Error::invalid(Place::file(path), format!("the PDF parser failed on this file ({message}); {advice}"))
}
