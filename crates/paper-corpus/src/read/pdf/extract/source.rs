//! Stands between a document and the text extractor, to count what is decoded and to mend what it misreads.

use std::cell::Cell;

use memchr::memmem;
use pdfboss_core::xref::XrefEntry;
use pdfboss_core::{Document, Error, ObjRef, Object, ObjectSource, Result, Stream};
use rustc_hash::FxHashSet;

use super::type3;

/// Spans do not say that they are in a form, but they do carry the language of the marked content around them.
pub(super) const DRAWN: &str = "x-drawn";

/// The extractor holds some hundred bytes for each string, path and saved state of a page before we see any.
/// A dense page of prose has 5,000 strings.
const MOST_STRINGS_ON_A_PAGE: usize = 400_000;
const MOST_STATES_AND_PATHS_ON_A_PAGE: usize = 4_000_000;

/// The PDF crate gives up on a stream once it has unpacked this much of it.
const LARGEST_STREAM: usize = 256 << 20;

pub(super) struct Source {
    pub document: Document,
    /// `None` once more has been asked for than the limit allows.
    bytes_left: Cell<Option<usize>>,
    strings: Cell<usize>,
    states_and_paths: Cell<usize>,
}

impl Source {
    pub fn new(document: Document, most_bytes: usize) -> Self {
        let source = Self {
            document,
            bytes_left: Cell::new(Some(most_bytes)),
            strings: Cell::new(0),
            states_and_paths: Cell::new(0),
        };
        source.count_object_streams();
        source
    }

    /// The document unpacks these by itself and keeps them, so they are measured before it needs any.
    fn count_object_streams(&self) {
        let containers = self.document.xref().iter().filter_map(|(_, entry)| match entry {
            XrefEntry::InStream { stream_num, .. } => Some(stream_num),
            _ => None,
        });
        for num in containers.collect::<FxHashSet<_>>() {
            if let Ok(Object::Stream(stream)) = self.document.get(ObjRef { num, r#gen: 0 }) {
                // One that is damaged shows as missing pages.
                self.decoded(&stream).ok();
            }
        }
    }

    pub fn is_over_limit(&self) -> bool {
        self.bytes_left.get().is_none()
    }

    pub fn start_page(&self) {
        self.strings.set(0);
        self.states_and_paths.set(0);
    }

    fn decoded(&self, stream: &Stream) -> Result<Vec<u8>> {
        let left = self.bytes_left.get().ok_or_else(too_much)?;
        let data = self.document.stream_data(stream);
        let cost = match &data {
            Ok(data) => data.len(),
            Err(Error::Decode(cause)) if cause.contains("size limit") => LARGEST_STREAM,
            Err(_) => stream.data.len(),
        };
        self.bytes_left.set(left.checked_sub(cost));
        if self.is_over_limit() { Err(too_much()) } else { data }
    }

    /// Counts the bytes that could open a string, a state or a path, which is enough for a bound.
    fn admit(&self, content: &[u8]) -> Result<()> {
        let strings = self.strings.get() + memchr::memchr2_iter(b'(', b'<', content).count();
        let others = self.states_and_paths.get() + memchr::memchr3_iter(b'q', b'm', b'r', content).count();
        if strings > MOST_STRINGS_ON_A_PAGE || others > MOST_STATES_AND_PATHS_ON_A_PAGE {
            return Err(too_much());
        }
        self.strings.set(strings);
        self.states_and_paths.set(others);
        Ok(())
    }

    fn is_form(&self, stream: &Stream) -> bool {
        let subtype = stream.dict.get("Subtype").and_then(|subtype| self.document.resolve(subtype).ok());
        subtype.as_ref().and_then(Object::as_name).is_some_and(|name| name.0 == "Form")
    }
}

fn too_much() -> Error {
    Error::Other("too much content".into())
}

impl ObjectSource for Source {
    fn get(&self, reference: ObjRef) -> Result<Object> {
        let mut object = self.document.get(reference)?;
        match &mut object {
            Object::Dict(font) => type3::mend(font, reference.num, &self.document),
            // The extractor copies an image several times over and never looks at it.
            Object::Stream(image) if image.dict.get_name("Subtype").is_some_and(|name| name.0 == "Image") => {
                image.data = Vec::new();
            }
            _ => {}
        }
        Ok(object)
    }

    fn stream_data(&self, stream: &Stream) -> Result<Vec<u8>> {
        let data = self.decoded(stream)?;
        if !self.is_form(stream) {
            return self.admit(&data).map(|()| data);
        }
        // A drawing that neither sets text nor includes another has nothing to read.
        if memmem::find(&data, b"BT").is_none() && memmem::find(&data, b"Do").is_none() {
            return Ok(Vec::new());
        }
        self.admit(&data)?;
        Ok([b"/Span <</Lang (", DRAWN.as_bytes(), b")>> BDC\n", &data].concat())
    }
}
