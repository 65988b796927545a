//! What a lone letter is, by the word before it: a name's initial, a label or a unit.

/// A letter beside one of these is a label: "vitamin D", "T cells".
#[rustfmt::skip]
const LABELLED: &[&str] = &[
    "allele", "antigen", "arm", "axes", "axis", "band", "cell", "cells", "chain", "channel",
    "chromosome", "chromosomes", "clade", "cohort", "complex", "compound", "condition", "cyclin", "cytochrome", "drug",
    "experiment", "factor", "grade", "group", "hepatitis", "influenza", "immunoglobulin", "kinase", "lineage",
    "lymphocytes", "option", "panel", "part", "phase", "plan", "plot", "protein", "proteins", "site", "solution",
    "species", "stage", "strain", "subtype", "test", "treatment", "troponin", "type", "vitamin", "vitamins", "zone",
];
/// A name may follow one of these.
#[rustfmt::skip]
const BEFORE_NAMES: &[&str] = &[
    "after", "also", "and", "as", "at", "between", "by", "colleague", "colleagues", "de", "for", "from", "like", "of",
    "on", "or", "see", "than", "thank", "thanks", "that", "the", "to", "van", "via", "von", "when", "where", "with",
];
/// So may a word that ends in one of these: "chemist", "author", "following".
const PERSON_ENDINGS: [&str; 6] = ["ist", "ian", "er", "or", "ing", "ed"];

/// Whether a letter beside this word is a label.
pub(crate) fn is_labelled(word: &str) -> bool {
    LABELLED.iter().any(|labelled| labelled.eq_ignore_ascii_case(word))
}

/// Whether a letter after `before` is a label or a unit, and so its full stop is the sentence's.
pub(super) fn is_no_initial(before: &str) -> bool {
    if before.ends_with(['°', 'º', '/', '˚']) {
        return true;
    }
    let Some(before) = before.strip_suffix(' ') else { return false };
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(24))..];
    let word = near.rsplit([' ', '(']).next().unwrap_or(near);
    let is_quantity =
        word.ends_with(|c: char| c.is_ascii_digit()) && !matches!(word.parse(), Ok(1800..=2099));
    let is_noun = word.bytes().all(|byte| byte.is_ascii_lowercase())
        && word.len() > 1
        && !BEFORE_NAMES.contains(&word)
        && !PERSON_ENDINGS.iter().any(|ending| word.ends_with(ending));
    is_quantity || is_noun || is_labelled(word) || word == "°"
}
