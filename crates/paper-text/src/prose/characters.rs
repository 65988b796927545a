//! Single spaces, and letters in place of the ligatures and loose accents of PDF text.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

use super::rewrite::{Rewrite, Rewritten, positions};

/// Accents that PDF text puts before their letter, with their combining forms.
#[rustfmt::skip]
const LOOSE_ACCENTS: [(char, char); 11] = [
    ('´', '\u{301}'), ('¨', '\u{308}'), ('ˆ', '\u{302}'), ('˜', '\u{303}'), ('ˇ', '\u{30c}'), ('¸', '\u{327}'),
    ('˘', '\u{306}'), ('˚', '\u{30a}'), ('˝', '\u{30b}'), ('˛', '\u{328}'), ('˙', '\u{307}'),
];

pub(super) fn clean(text: &str) -> Option<Rewritten> {
    let mut rewrite = Rewrite::new(text);
    rewrite.replace(0..text.len() - text.trim_start_matches(is_blank).len(), "");
    let unusual = |[byte, next, ..]: [u8; 4]| {
        (byte < b' ') | (byte == 0x7f) | (byte >= 0xc0) | ((byte == b' ') & ((next <= b' ') | (next >= 0x7f)))
    };
    for at in positions(text, unusual) {
        let mut following = text[at..].chars();
        let Some(c) = following.next().filter(|_| at >= rewrite.done()) else { continue };
        let end = at + c.len_utf8();
        if is_blank(c) {
            let rest = text[at..].trim_start_matches(is_blank);
            rewrite.replace(at..text.len() - rest.len(), if rest.is_empty() { "" } else { " " });
        } else if matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
        {
            rewrite.replace(at..end, "");
        } else if matches!(c, 'ﬀ'..='ﬆ') {
            rewrite.replace(at..end, &c.nfkc().collect::<String>());
        } else if let Some(&(_, mark)) = LOOSE_ACCENTS.iter().find(|(loose, _)| *loose == c)
            && let Some(letter) = following.next()
            && (text[..at].ends_with(char::is_alphabetic)
                || following.next().is_some_and(char::is_alphabetic))
            && let Some(accented) = compose(if letter == 'ı' { 'i' } else { letter }, mark)
        {
            rewrite.replace(at..end + letter.len_utf8(), accented.encode_utf8(&mut [0; 4]));
        }
    }
    rewrite.finish()
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}
