//! What a line looks like: prose, a caption, a footnote, or debris.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::placeholder::REFERENCE;

/// Words that prose can hardly do without, and tables and axis labels mostly do.
#[rustfmt::skip]
const FUNCTION_WORDS: &[&str] = &[
    "all", "also", "an", "and", "any", "are", "as", "at", "be", "but", "by", "can", "each", "for", "from", "has",
    "have", "if", "in", "into", "is", "it", "its", "let", "not", "of", "on", "or", "our", "such", "than",
    "that", "the", "their", "then", "these", "this", "to", "was", "we", "were", "when", "where", "which", "with",
];
const FLOATS: &[&str] = &["Figure", "Fig.", "Fig", "Table", "Tab.", "Algorithm", "Listing", "Scheme"];
const FLOAT_KINDS: [&str; 2] = ["Supplementary ", "Extended Data "];
#[rustfmt::skip]
const PSEUDOCODE: &[&str] = &[
    "Input:", "Inputs:", "Output:", "Outputs:", "Require:", "Ensure:", "Initialize:", "Result:", "end for",
    "end if", "end while", "|",
];
/// Found in the footnotes of a first page, whose marks are often lost.
#[rustfmt::skip]
const AUTHOR_NOTES: &[&str] = &[
    "Equal contribution", "es equal contribution", "contributed equally", "Corresponding author", "Correspondence to",
    "ork done while", "ork done during", "ork was done while", "ork was done during", "ork performed while",
];
const BULLETS: [char; 7] = ['-', '*', '•', '–', '◦', '▪', '●'];

/// Counts of the pieces between a line's spaces.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Shape {
    pub pieces: usize,
    pub words: usize,
    pub lower_case_words: usize,
    pub function_words: usize,
    pub numbers: usize,
}

impl Shape {
    pub fn of(text: &str) -> Self {
        let mut shape = Self::default();
        for piece in text.split_ascii_whitespace() {
            shape.pieces += 1;
            let word =
                piece.trim_matches(|c: char| c.is_ascii_punctuation() || matches!(c, '“' | '”' | '‘' | '’'));
            let is_spelled =
                word.chars().all(|c| is_text_letter(c) || matches!(c, '-' | '\'' | '’' | '/' | '—' | '–'));
            if is_spelled && word.len() == 2 && !word.bytes().any(|b| b"aeiouyAEIOUY".contains(&b)) {
                continue;
            }
            if is_spelled && (word.len() > 1 || piece == "a") {
                shape.words += 1;
                shape.lower_case_words += usize::from(word.starts_with(char::is_lowercase));
                shape.function_words += usize::from(is_function_word(word));
            } else if word.starts_with(|c: char| c.is_ascii_digit()) {
                // The years of citations are part of prose.
                *(if has_year(word) { &mut shape.words } else { &mut shape.numbers }) += 1;
            }
        }
        shape
    }

    /// Whether at least this many tenths of the pieces are words.
    pub fn is_worded(self, tenths: usize) -> bool {
        self.words > 0 && self.words * 10 >= self.pieces * tenths
    }
}

pub(crate) fn is_function_word(word: &str) -> bool {
    /// Short words compare faster as numbers.
    fn packed(word: &str) -> u64 {
        word.bytes().fold(0, |packed, byte| packed << 8 | u64::from(byte.to_ascii_lowercase()))
    }
    static PACKED: LazyLock<FxHashSet<u64>> =
        LazyLock::new(|| FUNCTION_WORDS.iter().map(|word| packed(word)).collect());
    word.len() <= 5 && PACKED.contains(&packed(word))
}

/// A letter that is not Greek or mathematical.
fn is_text_letter(c: char) -> bool {
    c.is_alphabetic()
        && !matches!(c, '\u{370}'..='\u{3ff}' | '\u{2100}'..='\u{214f}' | '\u{1d400}'..='\u{1d7ff}')
}

pub(crate) fn has_year(text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    numbers.any(|number| number.len() == 4 && matches!(number.parse(), Ok(1900..=2039)))
}

pub(crate) fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches([')', '"', '”', '’']);
    text.ends_with(['.', '?', '!'])
        && !["et al.", "e.g.", "i.e.", "Fig.", "Eq.", "Sec."].iter().any(|end| text.ends_with(end))
}

/// Whether nearly all letters are capitals. A heading in capitals may still hold a formula or a name.
pub(crate) fn is_in_capitals(text: &str) -> bool {
    let count = |is: fn(&u8) -> bool| text.bytes().filter(is).count();
    let capitals = count(u8::is_ascii_uppercase);
    capitals >= 3 && capitals >= 3 * count(u8::is_ascii_lowercase)
}

/// A list item's text.
pub(crate) fn after_bullet(text: &str) -> Option<&str> {
    let after_number = || {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.strip_prefix('.').filter(|_| (1..=2).contains(&(text.len() - rest.len())))
    };
    let rest = text.strip_prefix(BULLETS).or_else(after_number)?;
    (rest.starts_with(' ') || text.starts_with('•')).then(|| rest.trim_start())
}

/// The mark after "Figure 2" if the line starts like a caption: `:`, `.` or a space.
pub(crate) fn caption_mark(text: &str) -> Option<char> {
    let text = FLOAT_KINDS.iter().find_map(|kind| text.strip_prefix(kind)).unwrap_or(text);
    let unspaced = text.strip_prefix("Fig.").filter(|rest| !rest.starts_with(' ')).map(|rest| ("Fig.", rest));
    let (name, rest) = unspaced.or_else(|| text.split_once(' '))?;
    let float = FLOATS
        .iter()
        .find(|float| name.starts_with(char::is_uppercase) && float.eq_ignore_ascii_case(name))?;
    let numbered = rest.strip_prefix(REFERENCE).unwrap_or(rest);
    let numbered = numbered.trim_start_matches(|c: char| c.is_ascii_digit() || "IVXSA".contains(c));
    let numbered = numbered
        .strip_prefix('.')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(numbered);
    let after = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    if after.len() == rest.len() {
        return None;
    }
    match after.trim_start().chars().next() {
        Some(':' | '|' | '—' | '–') => Some(':'),
        Some('.') => Some('.'),
        // The letter of the first panel: "Fig. 3 a Wet path".
        Some('a') if after.strip_prefix(" a ").is_some_and(|rest| rest.starts_with(char::is_uppercase)) => {
            Some(' ')
        }
        Some(c) if c.is_uppercase() && after.starts_with(' ') => {
            Some(if *float == "Algorithm" { ':' } else { ' ' })
        }
        _ => None,
    }
}

/// "1See also", "∗Equal contribution" or "2https://example.org".
pub(crate) fn is_footnote(text: &str) -> bool {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_sign = text.trim_start_matches(['*', '∗', '⋆', '†', '‡', '¶', '˚']);
    let is_marked = if after_number.len() < text.len() {
        let is_word = after_number.bytes().take_while(u8::is_ascii_lowercase).count() >= 5;
        let is_sentence = matches!(
            after_number.as_bytes(),
            [b'A'..=b'Z', b'a'..=b'z', ..]
                | [b'A', b' ', ..]
                | [b'E' | b'I', b'.', ..]
                | [b'A'..=b'Z', b'A'..=b'Z', b'A'..=b'Z', ..]
        );
        let is_link = ["http", " http", "www."].iter().any(|start| after_number.starts_with(start));
        text.len() - after_number.len() <= 2 && (is_word || is_sentence || is_link)
    } else {
        after_sign.len() < text.len() && !text.starts_with("* ") && Shape::of(after_sign).is_worded(6)
    };
    is_marked || (text.len() < 160 && AUTHOR_NOTES.iter().any(|note| text.contains(note)))
}

/// Pseudocode, a table's row, or the encoded source that some drawing programs hide in a figure.
pub(crate) fn is_code(text: &str) -> bool {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (after_number.len() < text.len() && after_number.starts_with(": "))
        || PSEUDOCODE.iter().any(|start| text.starts_with(start))
        || (text.ends_with(" do") && (text.starts_with("for ") || text.starts_with("while ")))
        || text.contains("latexit")
}

/// Whether the line ends in an equation's number.
pub(crate) fn is_numbered_equation(text: &str) -> bool {
    let number = text.strip_suffix(')').and_then(|text| text.rsplit_once('(')).map(|(_, number)| number);
    number.is_some_and(|number| number.len() <= 4 && number.replace('.', "").parse::<u8>().is_ok())
}

/// "7", "- 7 -" or "Page 7 of 9".
pub(crate) fn is_page_number(text: &str) -> bool {
    let number = text.strip_prefix("Page ").unwrap_or(text).trim_matches(['-', '–', ' ']);
    text.len() < 16 && number.split(" of ").all(|number| number.len() <= 3 && number.parse::<u16>().is_ok())
}
