//! A user's text as HTML.

use std::fmt::{self, Display, Formatter, Write};

use paper_corpus::{placeholder, tokens};

const CHIPS: [(&str, &str); 4] = [
    (placeholder::CITATION, "cite"),
    (placeholder::MATH, "math"),
    (placeholder::REFERENCE, "ref"),
    (placeholder::LINK, "link"),
];

/// Text that stays text, in an element or a quoted attribute.
pub(crate) struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            '\t' | '\n' | '\r' => f.write_char(' '),
            // Bidirectional overrides would turn the page's own words around.
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => f.write_char('\u{fffd}'),
            _ if character.is_control() => f.write_char('\u{fffd}'),
            _ => f.write_char(character),
        })
    }
}

/// A paper's [`Text`], with its placeholders as chips.
pub(crate) struct Prose<'a>(pub &'a str);

impl Display for Prose<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut done = 0;
        for token in tokens(self.0) {
            if let Some((_, label)) = CHIPS.iter().find(|(placeholder, _)| token.text == *placeholder) {
                write!(f, r#"{}<span class="chip">{label}</span>"#, Text(&self.0[done..token.span.start]))?;
                done = token.span.end;
            }
        }
        Text(&self.0[done..]).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_placeholders_become_markup() {
        assert_eq!(
            Prose("<b a=\"&'\">\0\u{202e} <cite>, <CITE>").to_string(),
            "&lt;b a=&quot;&amp;&#39;&quot;&gt;\u{fffd}\u{fffd} <span class=\"chip\">cite</span>, &lt;CITE&gt;"
        );
        assert_eq!(CHIPS.map(|(placeholder, _)| placeholder), placeholder::ALL);
    }
}
