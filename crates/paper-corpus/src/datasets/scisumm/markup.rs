//! The XML that annotation files quote, which is too broken for a parser.

use paper_text::prose::single_spaced;
use quick_xml::escape::unescape;

/// No entity is longer than this.
const ENTITY_BYTES: usize = 12;

/// Resolves the entities that XML predefines and character references. Any other `&` is text.
pub(super) fn unescaped(text: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find('&') {
        plain.push_str(&rest[..start]);
        rest = &rest[start..];
        let end = rest.bytes().take(ENTITY_BYTES).position(|byte| byte == b';');
        let resolved = end.and_then(|end| Some((unescape(&rest[..=end]).ok()?, end + 1)));
        let (text, length) = resolved.unwrap_or(("&".into(), 1));
        plain.push_str(&text);
        rest = &rest[length..];
    }
    plain + rest
}

/// The text of some `<S>` elements on one line. A `<` that starts no such tag is text.
pub(super) fn plain(markup: &str) -> String {
    // One tag in the corpus has lost its `<`.
    let markup = markup.replace("</S>S sid", "</S><S sid");
    let mut pieces = markup.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('>') {
            Some((tag, after)) if is_sentence_tag(tag) || tag.trim() == "/S" => text.extend([" ", after]),
            None if piece.trim() == "/S" => {}
            _ => text.extend(["<", piece]),
        }
    }
    single_spaced(&unescaped(&unescaped(&text)))
}

/// Whether this, between `<` and `>`, opens an `S` element.
fn is_sentence_tag(tag: &str) -> bool {
    tag.strip_prefix('S')
        .is_some_and(|rest| !rest.starts_with(|next: char| !next.is_whitespace() && next != '/'))
}

/// Whether there is an outermost `<S>` element and each starts with text, without which the official script
/// stores nothing of a row. Its parser recovers from errors, so an element need not be closed.
pub(super) fn has_sentences(markup: &str) -> bool {
    let (mut depth, mut found) = (0_usize, false);
    for piece in markup.split('<').skip(1) {
        let (tag, after) = piece.split_once('>').unwrap_or((piece, ""));
        if tag.starts_with('/') {
            // An end tag with nothing open closes the script's own root element.
            let Some(outer) = depth.checked_sub(1) else { break };
            depth = outer;
            continue;
        }
        let is_empty = tag.ends_with('/');
        if depth == 0 && is_sentence_tag(tag) {
            if is_empty || after.is_empty() {
                return false;
            }
            found = true;
        }
        depth += usize::from(piece.contains('>') && !is_empty && tag.starts_with(char::is_alphabetic));
    }
    found
}

/// The whole numbers in a list of offsets, however it is punctuated, once each and in order of appearance.
pub(super) fn numbers(list: &str) -> Vec<u32> {
    let mut seen = rustc_hash::FxHashSet::default();
    let all = list.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    all.filter(|&number| seen.insert(number)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_go_and_other_brackets_stay() {
        let markup = r#"<S sid ="1">If n < 4 &amp;quot;A&B&amp;quot; <Stop>.</S><S sid="2">Caf&#233;.</S "#;
        assert_eq!(plain(markup), "If n < 4 \"A&B\" <Stop>. Café.");
    }

    /// The verdicts are those of BeautifulSoup with lxml, which the official script uses.
    #[test]
    fn rows_are_stored_as_the_official_parser_stores_them() {
        let stored =
            ["<S>a</S>", "<S> </S>", "<S sid=5>a", "['<S sid=\"5\">a</S>']", "<S>a <unk> b</S><S></S>"];
        let lost = ["", "a", "<s>a</s>", "<S>a</S><S/>", "<S>< 4</S>", "<p><S>a</S></p>", "a</S><S>b</S>"];
        assert_eq!(stored.map(has_sentences), [true; 5]);
        assert_eq!(lost.map(has_sentences), [false; 7]);
    }
}
