//! Raised citation numbers that came down to the line: "dry weather.4,5 Slugs" and "at noon.¹² Both".

use super::rewrite::{Rewrite, Rewritten, leading, positions, trailing, within};
use crate::placeholder::CITATION;
use crate::tokenizer::papers::sentences::{is_abbreviation, is_opener_first};

const RAISED_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const JOINTS: [char; 5] = [',', '-', '–', '⁻', '˒'];

pub(super) fn replace(text: &str) -> Option<Rewritten> {
    let mut rewrite = Rewrite::new(text);
    let precedes_number = |[byte, next, third, _]: [u8; 4]| {
        let is_digit = |byte: u8| within(byte, b'1', b'9');
        let is_stop = (byte == b'.') | (byte == b',');
        let may_be_raised = (next == 0xc2) | ((next == 0xe2) & (third == 0x81));
        ((is_stop | within(byte, b'a', b'z')) & (is_digit(next) | may_be_raised))
            | ((byte == b'.') & (next == b' ') & is_digit(third))
    };
    for at in positions(text, precedes_number) {
        let (before, rest) = text.split_at(at + 1);
        let unspaced = rest.strip_prefix(' ').unwrap_or(rest);
        let numbers =
            leading(unspaced, |c| c.is_ascii_digit() || RAISED_DIGITS.contains(c) || JOINTS.contains(&c));
        let numbers = numbers.trim_end_matches(JOINTS);
        let start = text.len() - unspaced.len();
        if is_citation(before, unspaced.len() < rest.len(), numbers, &unspaced[numbers.len()..]) {
            let is_glued = before.ends_with(char::is_alphabetic);
            rewrite.replace(
                start..start + numbers.len(),
                &format!("{}{CITATION}", if is_glued { " " } else { "" }),
            );
        }
    }
    rewrite.finish()
}

/// The same in round brackets, as in "dry weather.(4) Slugs", and as Docling spaces them: "dry weather 4,5 ."
pub(super) fn replace_set_off(text: &str) -> Option<Rewritten> {
    let mut rewrite = Rewrite::new(text);
    let marks = |[byte, next, third, _]: [u8; 4]| {
        ((byte == b'.') & (next == b'(') & within(third, b'1', b'9'))
            | (within(byte, b'0', b'9') & (next == b' ') & (third == b'.'))
    };
    let is_in_list = |c: char| c.is_ascii_digit() || JOINTS.contains(&c);
    for at in positions(text, marks) {
        let (before, after) = text.split_at(at + 1);
        if let Some(inside) = after.strip_prefix('(') {
            let numbers = leading(inside, is_in_list);
            let rest = inside[numbers.len()..].strip_prefix(')');
            if rest.is_some_and(|rest| is_citation(before, false, numbers, rest)) {
                rewrite.replace(at + 1..at + numbers.len() + 3, CITATION);
            }
        } else {
            let numbers = trailing(before, is_in_list);
            let word = before[..before.len() - numbers.len()]
                .strip_suffix(' ')
                .map(|text| trailing(text, char::is_lowercase));
            if numbers.contains(JOINTS)
                && rises(numbers)
                && word.is_some_and(|word| word.len() >= 4)
                && !after.starts_with(" . .")
            {
                rewrite.replace(at + 1 - numbers.len()..at + 2, CITATION);
            }
        }
    }
    rewrite.finish()
}

fn is_citation(before: &str, is_spaced: bool, numbers: &str, after: &str) -> bool {
    let stem = before.strip_suffix(['.', ',']).unwrap_or(before);
    let word = trailing(stem, char::is_alphabetic);
    let is_raised = numbers.starts_with(|c| RAISED_DIGITS.contains(c));
    let is_word = word.len() >= 3 && !is_abbreviation(word) || stem.ends_with([')', '%']) || word == "al";
    if !is_word || !is_raised && !rises(numbers) {
        return false;
    }
    let is_list = numbers.contains(JOINTS);
    let next = after.strip_prefix(' ').unwrap_or("");
    let opens_sentence = next.starts_with(char::is_uppercase);
    match before.as_bytes()[before.len() - 1] {
        // A quantity may open the next sentence: "10 GPUs", "20-30 Hz".
        b'.' if is_spaced => {
            is_opener_first(next)
                || is_list
                    && opens_sentence
                    && leading(next, char::is_alphabetic).bytes().filter(u8::is_ascii_lowercase).count() > 2
        }
        b'.' => opens_sentence || after.is_empty() || word == "al" && after.starts_with(' '),
        b',' => next.starts_with(char::is_alphabetic),
        _ => {
            let is_plain = word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_lowercase());
            is_plain
                && (is_list || is_raised)
                && (after.is_empty() || after.starts_with([' ', '.', ',', ';']))
        }
    }
}

/// Citations count upwards, which tells "4,5" from "10,000".
fn rises(numbers: &str) -> bool {
    let mut last = 0;
    numbers.split(JOINTS).all(|number| {
        let value = number.parse().ok().filter(|_| number.len() <= 3 && !number.starts_with('0'));
        value.is_some_and(|value: u16| std::mem::replace(&mut last, value) < value)
    })
}
