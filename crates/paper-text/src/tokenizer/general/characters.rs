//! The kinds of character that the general rules tell apart.

use unicode_normalization::char::is_combining_mark;

/// The apostrophe, and what people type for it.
pub(super) const APOSTROPHES: [char; 6] = ['\'', '’', '‘', 'ʼ', '´', '＇'];

/// Whether `c` is in a script that puts no spaces between words.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' // Thai, Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{1950}'..='\u{1aaf}' // the Tai scripts, Buginese
        | '\u{1b00}'..='\u{1b7f}' // Balinese
        | '\u{2e80}'..='\u{312f}' // radicals, kana, Bopomofo
        | '\u{3190}'..='\u{a4cf}' // Han, Yi
        | '\u{a980}'..='\u{a9ff}' // Javanese
        | '\u{f900}'..='\u{faff}' // Han for compatibility
        | '\u{ff66}'..='\u{ff9f}' // half-width kana
        | '\u{20000}'..='\u{3ffff}' // rare Han
    )
}

/// Whether `c` is a letter or a digit that forms a word with its neighbours.
pub(super) fn starts_word(c: char) -> bool {
    // Unicode counts emoji such as 🅰 as letters.
    let is_pictograph = ('\u{1f000}'..='\u{1faff}').contains(&c);
    c.is_alphanumeric() && !is_unspaced(c) && !is_pictograph && !APOSTROPHES.contains(&c)
}

pub(super) fn continues_word(c: char) -> bool {
    starts_word(c) || is_combining_mark(c) || matches!(c, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}')
}

/// White space, controls, joiners, marks of direction, and the selectors of a character's style.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}'
        )
}
