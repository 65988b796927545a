//! Numbers and labels as HTML.

use paper_corpus::Section;

pub(super) use crate::html::{Prose, Text};

/// A share with its sign and this many decimals. What rounds to zero has no sign.
pub(super) fn signed(share: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", share.abs());
    match digits.bytes().any(|digit| digit > b'0') {
        true if share > 0.0 => format!("+{digits}"),
        true => format!("−{digits}"),
        false => digits,
    }
}

/// The decimals that show two digits of `largest`.
pub(super) fn decimals_for(largest: f64) -> usize {
    (1.0 - largest.log10().floor()).clamp(2.0, 6.0) as usize
}

/// A probability in whole per cent, which never claims certainty.
pub(super) fn percent(probability: f64) -> String {
    match (100.0 * probability).round() {
        ..1.0 => "&lt;1%".into(),
        100.0.. => "&gt;99%".into(),
        rounded => format!("{rounded}%"),
    }
}

/// The class that colours a share.
pub(super) fn side(share: f64) -> &'static str {
    if share < 0.0 { "against" } else { "for" }
}

/// A key such as `related_work` as a label: "Related work".
pub(super) fn label(key: &str) -> String {
    let mut letters = key.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(super) fn section_label(section: Section) -> String {
    if section == Section::Methods { "Methods and results".into() } else { label(section.name()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_claims_neither_a_side_nor_certainty() {
        assert_eq!([0.256, -0.256, -0.004].map(|share| signed(share, 2)), ["+0.26", "−0.26", "0.00"]);
        assert_eq!([0.004, 0.426, 0.996].map(percent), ["&lt;1%", "43%", "&gt;99%"]);
        assert_eq!([12.0, 0.5, 0.05, 0.0].map(decimals_for), [2, 2, 3, 6]);
    }
}
