//! The terms of other fields that hold a sign of maths, and are words all the same.

use crate::placeholder::MATH;

/// What "µ" stands before in a unit.
const MICRO_UNITS: &[&str] =
    &["m", "M", "l", "L", "g", "s", "mol", "A", "V", "W", "F", "S", "Ci", "m2", "m3"];

/// A word in angle brackets, such as `<none>`.
pub(super) fn is_tag(text: &str) -> bool {
    let name = text
        .strip_prefix('<')
        .and_then(|rest| rest.strip_suffix('>'))
        .map(|name| name.trim_start_matches('/'));
    name.is_some_and(|name| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// "µm" or "µg/ml" after its number.
pub(super) fn is_micro_unit(text: &str, before: &str) -> bool {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let has_number = unit.len() < text.len() || before.trim_end().ends_with(|c: char| c.is_ascii_digit());
    let name = unit.strip_prefix(['µ', 'μ']).and_then(|rest| rest.split('/').next());
    has_number && name.is_some_and(|name| MICRO_UNITS.contains(&name))
}

/// "TNF-α" and "NF-κB", also where markup has made maths of the letter.
pub(super) fn is_named_with_greek(text: &str) -> bool {
    text.split_once('-').is_some_and(|(name, rest)| {
        let after = rest.strip_prefix(MATH).or_else(|| rest.strip_prefix(|c| matches!(c, 'α'..='ω')));
        name.len() >= 2
            && name.bytes().all(|byte| byte.is_ascii_uppercase())
            && after.is_some_and(|after| after.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    })
}
