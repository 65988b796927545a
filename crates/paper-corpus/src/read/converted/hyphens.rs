//! Hyphens at the ends of lines. The paper's other words tell "net-work" from "well-known".

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

const HYPHENS: [char; 3] = ['-', '\u{ad}', '‐'];
/// After one of these words the hyphen is suspended, as in "pre- and post-test".
const CONJUNCTIONS: [&str; 7] = ["and", "or", "to", "vs", "versus", "nor", "but"];
/// These keep their hyphen, unless the paper has the word without.
const PREFIXES: [&str; 5] = ["self", "non", "cross", "well", "quasi"];
const LONGEST_WORD: usize = 40;

/// A paper's lines or paragraphs, whose words are gathered when the first hyphen asks for them.
pub(crate) struct Hyphens<'a> {
    texts: Vec<&'a str>,
    words: OnceCell<FxHashSet<String>>,
}

fn is_boundary(c: char) -> bool {
    !c.is_alphabetic()
}

impl<'a> Hyphens<'a> {
    pub fn new(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self { texts: texts.into_iter().collect(), words: OnceCell::new() }
    }

    /// Adds the next line to a paragraph.
    pub fn append(&self, paragraph: &mut String, line: &str) {
        self.prepare(paragraph, line);
        paragraph.push_str(line);
    }

    /// Gives a paragraph the space, or takes from it the hyphen, that belongs before the next line.
    pub fn prepare(&self, paragraph: &mut String, line: &str) {
        match paragraph.strip_suffix(HYPHENS).filter(|stem| stem.ends_with(char::is_alphanumeric)) {
            Some(stem) if self.is_one_word(stem, line) => paragraph.truncate(stem.len()),
            Some(_) if !CONJUNCTIONS.contains(&line.split(' ').next().unwrap_or(line)) => {}
            _ => paragraph.push(' '),
        }
    }

    /// A paragraph on one line, with the words mended that its lines, or its former lines, broke: "equip- ment".
    pub fn mend(&self, text: &str) -> String {
        let mut mended = String::with_capacity(text.len());
        let parts = text.lines().flat_map(|line| line.split_inclusive("- ").map(str::trim).enumerate());
        for (index, part) in parts.filter(|(_, part)| !part.is_empty()) {
            if index > 0 && !part.starts_with(char::is_lowercase) {
                mended.push(' ');
            } else if !mended.is_empty() {
                self.prepare(&mut mended, part);
            }
            mended.push_str(part);
        }
        mended
    }

    fn is_one_word(&self, before: &str, after: &str) -> bool {
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_WORD))..];
        let head = near.rsplit(is_boundary).next().unwrap_or("");
        let tail = after.split(is_boundary).next().unwrap_or("");
        if !tail.starts_with(char::is_lowercase) || !head.ends_with(char::is_lowercase) {
            return false;
        }
        let words = self.words.get_or_init(|| self.whole_words());
        let follows_hyphen = near[..near.len() - head.len()].ends_with('-');
        let head = head.to_lowercase();
        let is_in_chain = (after[tail.len()..].starts_with('-') && words.contains(tail))
            || (follows_hyphen && words.contains(&head));
        let is_compound = is_in_chain || (PREFIXES.contains(&head.as_str()) && tail.len() > 3);
        words.contains(&format!("{head}{tail}"))
            || !(is_compound || CONJUNCTIONS.contains(&tail) || words.contains(&head) && words.contains(tail))
    }

    /// A line's first and last words may be halves, so they are left out.
    fn whole_words(&self) -> FxHashSet<String> {
        let lines =
            self.texts.iter().flat_map(|text| text.lines()).flat_map(|line| line.split_inclusive("- "));
        let inner = lines.map(str::trim).filter_map(|line| {
            let text =
                if line.starts_with(char::is_lowercase) { line.split_once(is_boundary)?.1 } else { line };
            Some(text.strip_suffix('-').map_or(text, |text| text.trim_end_matches(char::is_alphabetic)))
        });
        let distinct: FxHashSet<&str> = inner.flat_map(|text| text.split(is_boundary)).collect();
        distinct.into_iter().map(str::to_lowercase).collect()
    }
}
