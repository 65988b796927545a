//! What converters write for a glyph or a page that they could not read.

use super::piece::Piece;
use crate::segment::outline::Outline;

/// Glyphs' names, as Docling leaves them, and the letters that they stand for.
#[rustfmt::skip]
const LIGATURES: &[(&str, &str)] = &[
    ("/uniFB00", "ff"), ("/uniFB01", "fi"), ("/uniFB02", "fl"), ("/uniFB03", "ffi"), ("/uniFB04", "ffl"),
    ("/f_f_i", "ffi"), ("/f_f_l", "ffl"), ("/f_f", "ff"), ("/f_i", "fi"), ("/f_l", "fl"), ("/T_h", "Th"),
];
/// The same, where they stand between spaces.
#[rustfmt::skip]
const LOOSE: &[(&str, &str)] = &[
    ("ﬀ", "ff"), ("ﬁ", "fi"), ("ﬂ", "fl"), ("ﬃ", "ffi"), ("ﬄ", "ffl"),
    ("ff", "ff"), ("fi", "fi"), ("fl", "fl"), ("ffi", "ffi"), ("ffl", "ffl"),
];
/// How the words start that start with "fi" or "fl".
#[rustfmt::skip]
const STEMS: &[&str] = &[
    "fib", "fict", "fid", "field", "fierc", "fif", "fig", "fil", "fin", "fir", "fis", "fit", "fiv", "fix",
    "fla", "fle", "fli", "flo", "flu", "fly",
];
/// What stands before such a stem inside a word.
#[rustfmt::skip]
const PREFIXES: &[&str] = &[
    "de", "re", "con", "pro", "un", "unde", "rede", "prede", "recon", "nonpro", "bene", "out", "mis", "sel", "ri",
    "brie", "chie", "air", "bio", "nano", "micro", "immuno", "auto", "super", "butter", "zebra", "inde",
];
const JOINED: &[&str] =
    &["influ", "infla", "infle", "infli", "infinit", "infilt", "overfit", "underfit", "overflow", "workflow"];
/// What is written for a glyph with no known letters, and what ends it.
const UNREADABLE: [(&str, char); 3] = [("GLYPH<", '>'), ("glyph<", '>'), ("(cid:", ')')];
const MISSING_PAGE: &str = "[MISSING_PAGE";
/// Fewer unreadable glyphs than this are a formula's brackets, and earn no warning.
const FEW_GLYPHS: usize = 20;
const LONGEST_WORD: usize = 40;

/// Spells out ligatures, and warns of the glyphs and pages that are lost.
pub(super) fn mend(pieces: &mut Vec<Piece>, known: &mut Outline) {
    let mut missing = Vec::new();
    let mut unreadable = 0;
    let texts = pieces.iter_mut().map(|piece| &mut piece.text);
    for text in texts.chain(&mut known.abstract_paragraphs).chain([&mut known.title]) {
        missing.extend(cut(text, MISSING_PAGE, ']'));
        unreadable += UNREADABLE.iter().map(|&(open, close)| cut(text, open, close).len()).sum::<usize>();
        let is_broken = ["/uni", "/f_", "/T_h", " ﬁ ", " ﬂ ", " ﬀ ", " ﬃ ", " fi ", " fl ", " ff ", " ffi "];
        if is_broken.iter().any(|sign| text.contains(sign)) {
            *text = with_ligatures(text);
        }
    }
    pieces.retain(|piece| !piece.is_text() || !piece.text.trim().is_empty());
    if !missing.is_empty() {
        let pages: Vec<_> =
            missing.iter().filter_map(|mark| mark.split_once(':')).map(|(_, page)| page).collect();
        let which = if pages.is_empty() {
            String::new()
        } else {
            format!(" ({})", pages[..pages.len().min(20)].join(", "))
        };
        known.warnings.push(format!("the converter could not read {} of the pages{which}", missing.len()));
    }
    if unreadable >= FEW_GLYPHS {
        known.warnings.push(format!("the converter could not read {unreadable} glyphs, which were left out"));
    }
}

/// Removes each short stretch from `open` to `close`, and returns what stood between them.
fn cut(text: &mut String, open: &str, close: char) -> Vec<String> {
    let mut found = Vec::new();
    let mut kept = String::new();
    let mut done = 0;
    for (at, _) in text.match_indices(open) {
        let rest = &text[at + open.len()..];
        let Some(length) =
            rest[..rest.floor_char_boundary(2 * LONGEST_WORD)].find(close).filter(|_| at >= done)
        else {
            continue;
        };
        kept.push_str(&text[done..at]);
        found.push(rest[..length].to_owned());
        done = at + open.len() + length + 1;
    }
    if done > 0 {
        *text = kept + &text[done..];
    }
    found
}

/// The converter puts spaces around each ligature, whether it is inside a word or at its edge.
fn with_ligatures(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    let mut words = text.split(' ').peekable();
    let mut is_glued = true;
    while let Some(word) = words.next() {
        let next = words.peek().copied().unwrap_or("");
        let tail = next.split(|c: char| !c.is_alphabetic()).next().unwrap_or("");
        let named = LIGATURES.iter().find(|(name, _)| *name == word);
        let loose = LOOSE.iter().find(|(name, _)| *name == word && is_broken_word(word, tail));
        let Some((_, letters)) = named.or(loose) else {
            mended.extend((!std::mem::take(&mut is_glued)).then_some(' '));
            let spelled = |word: String, (name, letters): &(&str, &str)| word.replace(name, letters);
            match word.contains('/') {
                true => mended.push_str(&LIGATURES.iter().fold(word.to_owned(), spelled)),
                false => mended.push_str(word),
            }
            continue;
        };
        if !is_glued
            && !continues_word(last_word(&mended), letters, tail)
            && !mended.ends_with(['(', '-', '“'])
        {
            mended.push(' ');
        }
        mended.push_str(letters);
        let is_last = *letters == "ff" && ends_word(last_word(&mended), tail);
        is_glued = !is_last && !next.starts_with(char::is_uppercase);
    }
    mended
}

fn last_word(text: &str) -> &str {
    let near = &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_WORD))..];
    near.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or("")
}

/// Plain letters may as well be a formula's "fi", so only what goes on like a word counts.
fn is_broken_word(ligature: &str, tail: &str) -> bool {
    #[rustfmt::skip]
    const RESTS: &[&str] = &[
        "fication", "ficant", "ficien", "ficial", "fficien", "fficult", "ffinit", "ffiliat", "ffect", "ffer", "ffort",
        "ffus", "fied", "fier", "fies", "final", "find", "fine", "fini", "field", "figur", "file", "filt", "first", "firm",
        "five", "fixed", "flect", "flex", "flict", "flow", "flu",
    ];
    let rest = format!("{ligature}{tail}");
    !ligature.is_ascii() || rest == "fic" || RESTS.iter().any(|start| rest.starts_with(start))
}

fn has_stem(word: &str) -> bool {
    STEMS.iter().any(|stem| word.starts_with(stem))
}

fn continues_word(head: &str, letters: &str, tail: &str) -> bool {
    let head = head.to_lowercase();
    let whole = format!("{head}{letters}{tail}");
    let starts_word = letters == "Th" || has_stem(&whole[head.len()..]);
    !head.is_empty()
        && (!starts_word
            || PREFIXES.contains(&head.as_str())
            || JOINED.iter().any(|start| whole.starts_with(start)))
}

/// "cutoff values", but not "offer" or "different".
fn ends_word(word: &str, tail: &str) -> bool {
    const ENDINGS: [&str; 8] = ["s", "er", "ers", "ered", "ering", "set", "sets", "ness"];
    let is_whole =
        ["off", "staff", "stuff", "stiff", "cliff", "tariff"].iter().any(|end| word.ends_with(end));
    is_whole && !ENDINGS.contains(&tail) && !["coff", "Coff"].contains(&word) && !tail.starts_with("spring")
}
