//! Glyphs that have no character. In a word, one is nearly always a ligature that an old font does not name.

use rustc_hash::FxHashSet;

use super::font::Fonts;
use super::line::{Page, text_of};

const UNKNOWN: char = char::REPLACEMENT_CHARACTER;
/// The commonest first.
const LIGATURES: [&str; 5] = ["fi", "fl", "ff", "ffi", "ffl"];
/// The parts of English words that have a ligature other than "fi". A space is a word's start or end.
#[rustfmt::skip]
const STEMS: &[&str] = &[
    "effect", "affect", "diffe", "diffu", "diffra", " offe", "suffer", "buffe", "effort", "off ", "offs ", "offset",
    "afford", "staff", "stiff", "coffee", "scaffol", "efficie", "efficac", "difficu", "suffic", "suffix", " affi",
    "traffic", " offic", "shuffl", "offline", "flow", "flex", "flect", "flict", "flu", "flat", "flo", "flag", "flip",
    "flaw", "flam", "flav", "flash", "flight", "fly", "flee",
];
/// Real words are shorter, and have fewer ligatures.
const LONGEST_WORD: usize = 40;

/// How much of the text outside formulas could be read.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Legibility {
    pub characters: usize,
    pub unknown: usize,
}

/// Spells out the ligatures, by the paper's other words where it has them.
pub(super) fn mend(pages: &mut [Page], fonts: &Fonts) -> Legibility {
    let is_in_word = |c: char| c.is_alphabetic() || c == UNKNOWN;
    let runs = || pages.iter().flat_map(|page| &page.lines).flat_map(|line| &line.runs);
    let prose = || runs().filter(|run| !fonts[run.font].is_maths);
    let mut legibility =
        Legibility { characters: prose().map(|run| run.text.chars().count()).sum(), unknown: 0 };
    if !prose().any(|run| run.text.contains(UNKNOWN)) {
        return legibility;
    }
    let words = prose().flat_map(|run| run.text.split(|c| !is_in_word(c))).filter(|word| word.contains('f'));
    let words: FxHashSet<String> = words.map(str::to_lowercase).collect();
    for line in pages.iter_mut().flat_map(|page| &mut page.lines).filter(|line| line.text.contains(UNKNOWN)) {
        for run in line.runs.iter_mut().filter(|run| !fonts[run.font].is_maths) {
            let pieces = run.text.split_inclusive(|c| !is_in_word(c)).map(|piece| {
                let word = piece.trim_end_matches(|c| !is_in_word(c));
                spelled(word, &words).map_or(piece.to_owned(), |mended| mended + &piece[word.len()..])
            });
            run.text = pieces.collect();
            legibility.unknown += run.text.matches(UNKNOWN).count();
        }
        line.text = text_of(&line.runs);
    }
    legibility
}

/// The word with a ligature in place of its one unknown glyph, if one fits.
fn spelled(word: &str, words: &FxHashSet<String>) -> Option<String> {
    let (head, tail) = word.split_once(UNKNOWN).filter(|_| word.len() <= LONGEST_WORD)?;
    if !head.bytes().chain(tail.bytes()).all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let with = |ligature: &&str| format!("{head}{ligature}{tail}");
    let is_known = |ligature: &&&str| words.contains(&with(ligature).to_lowercase());
    let has_stem = |ligature: &&&str| {
        let padded = format!(" {} ", with(ligature).to_lowercase());
        let covers = |stem: &&str| {
            padded.match_indices(stem).any(|(at, _)| at <= head.len() + 1 && head.len() + 1 < at + stem.len())
        };
        STEMS.iter().any(covers)
    };
    // An unknown glyph at a word's end, or before a capital, is a quotation mark or a dash.
    let is_inside =
        tail.starts_with(char::is_lowercase) || (tail.is_empty() && head.ends_with(['i', 'n', 'e']));
    let usual = (is_inside && head.len() + tail.len() > 0).then_some(&LIGATURES[0]);
    LIGATURES.iter().find(is_known).or_else(|| LIGATURES.iter().find(has_stem)).or(usual).map(with)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ligature_is_chosen_by_the_papers_words_then_by_english() {
        let words = FxHashSet::from_iter(["riffle".to_owned()]);
        for word in ["ri[ffl]e", "[fi]rst", "de[fi]ned", "e[ffi]cient", "Di[ff]erent", "in[fl]uence", "o[ff]"]
        {
            let (head, rest) = word.split_once('[').unwrap();
            let broken = format!("{head}{UNKNOWN}{}", rest.split_once(']').unwrap().1);
            assert_eq!(spelled(&broken, &words), Some(word.replace(['[', ']'], "")));
        }
        for word in ["\u{fffd}", "\u{fffd}Quoted", "words\u{fffd}", "\u{fffd}a\u{fffd}"] {
            assert_eq!(spelled(word, &words), None);
        }
    }
}
