//! The cited works in BibTeX files, with their fields still in TeX.

use biblatex::{Field, RawBibliography, RawChunk};
use rustc_hash::{FxHashMap, FxHashSet};

/// Abbreviations that are made of each other must not grow without bound.
const LONGEST_FIELD: usize = 1 << 16;

/// One work's fields, by their names in lower case.
pub(super) type Fields = FxHashMap<String, String>;

#[derive(Default)]
pub(super) struct Database {
    abbreviations: FxHashMap<String, String>,
    /// By their keys in lower case, as BibTeX matches them.
    pub works: FxHashMap<String, Fields>,
    /// The keys of the wanted works that could be parsed only in part, or not at all.
    pub malformed: Vec<String>,
}

impl Database {
    /// Adds the `wanted` works of a file. Each is parsed alone, so a fault in one costs no other, and a
    /// field's whole bibliography costs little more than a search through it.
    pub fn add(&mut self, text: &str, wanted: &FxHashSet<String>) {
        let opens = |&at: &usize| {
            let above =
                text[text.floor_char_boundary(at.saturating_sub(256))..at].trim_end_matches([' ', '\t', '@']);
            above.is_empty() || above.ends_with(['\n', '}']) && kind_and_key(&text[at..]).is_some()
        };
        let starts: Vec<_> =
            memchr::memchr_iter(b'@', text.as_bytes()).filter(opens).chain([text.len()]).collect();
        for source in starts.windows(2).map(|pair| &text[pair[0]..pair[1]]) {
            let Some((kind, key)) = kind_and_key(source) else { continue };
            let key = key.to_lowercase();
            if !kind.eq_ignore_ascii_case("string")
                && (!wanted.contains(&key) || self.works.contains_key(&key))
            {
                continue;
            }
            let mut mended = String::new();
            let parsed = RawBibliography::parse(source).or_else(|fault| {
                self.malformed.extend(wanted.contains(&key).then(|| key.clone()));
                // As BibTeX does, keep the fields before the fault.
                let sound = &source[..source.floor_char_boundary(fault.span.start)];
                mended.extend([&sound[..sound.rfind(['}', '"']).map_or(0, |end| end + 1)], "}"]);
                RawBibliography::parse(&mended)
            });
            let Ok(parsed) = parsed else { continue };
            for pair in &parsed.abbreviations {
                self.abbreviations.insert(pair.key.v.to_lowercase(), self.value(&pair.value.v));
            }
            if let Some(entry) = parsed.entries.first() {
                let fields =
                    entry.v.fields.iter().map(|pair| (pair.key.v.to_lowercase(), self.value(&pair.value.v)));
                self.works.insert(key, fields.collect());
            }
        }
    }

    fn value(&self, field: &Field) -> String {
        let mut value = String::new();
        for chunk in field {
            let text = match chunk.v {
                RawChunk::Normal(text) => text,
                RawChunk::Abbreviation(name) => {
                    self.abbreviations.get(&name.to_lowercase()).map_or(name, String::as_str)
                }
            };
            value.push_str(&text[..text.floor_char_boundary(LONGEST_FIELD - value.len())]);
        }
        value
    }
}

/// "article" and "key" of `@article{key, …`.
fn kind_and_key(source: &str) -> Option<(&str, &str)> {
    let (kind, rest) = source[..source.floor_char_boundary(256)].strip_prefix('@')?.split_once('{')?;
    let key = rest.split([',', '=', '}']).next()?.trim();
    kind.trim().bytes().all(|byte| byte.is_ascii_alphabetic()).then_some((kind.trim(), key))
}
