//! Inline maths as PDF text has it: runs of symbols, Greek letters and lone variables.

use std::ops::Range;

use super::rewrite::{Rewrite, Rewritten, is_listed, positions, trailing, within};
use super::terms::{is_micro_unit, is_named_with_greek, is_tag};
use crate::placeholder::{self, MATH};
use crate::tokenizer::papers::letters::is_labelled;
use crate::tokenizer::papers::sentences::is_surname_first;

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "arg", "argmax", "argmin", "cos", "det", "diag", "exp", "inf", "lim", "ln", "log", "max", "min", "mod",
    "poly", "relu", "sigmoid", "sign", "sin", "softmax", "sup", "tanh", "tr",
];
#[rustfmt::skip]
const SHORT_WORDS: &[&str] = &[
    "al", "am", "an", "as", "at", "be", "by", "do", "et", "go", "he", "if", "in", "is", "it", "me", "my", "no",
    "of", "on", "or", "pt", "so", "to", "up", "us", "vs", "we",
];
/// A lone letter beside one of these is a name, in either case: "T cells", "x axis".
#[rustfmt::skip]
const NAMED_BY_LETTER: &[&str] = &[
    "axis", "axes", "cell", "cells", "chromosome", "chromosomes", "group", "junction", "lymphocytes", "option", "package", "panel",
    "part", "phase", "plan", "protein", "proteins", "software", "test", "type", "vitamin",
];
const FIRST_NAMED_BY_LETTER: &[&str] =
    &["axis", "axes", "cell", "cells", "group", "option", "panel", "part", "plan", "test", "type", "vitamin"];
const FIRST_NOT_VARIABLES: &[&str] = &["v1", "v2"];
/// Versions and numerals that look like a variable with its index.
const NOT_VARIABLES: &[&str] = &["v1", "v2", "v3", "ii"];
/// Units that do so, after a number.
const UNITS: &[&str] = &["ft", "wt", "mt", "kt", "m2", "m3", "nt"];
/// A run of this many letters is a word, whatever symbols cling to it.
const SHORTEST_WORD: usize = 5;

/// What a piece of text between spaces is to a formula.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    /// Ends a formula.
    Word,
    /// A number or a short name: part of a formula only if an operator ties it in.
    Operand,
    /// "+" or "/": ties its neighbours together, and alone makes no formula.
    Operator,
    /// Makes a formula.
    Symbol,
}

/// A piece, less the punctuation and the "-word" after it.
struct Piece<'a> {
    core: &'a str,
    start: usize,
    /// Where the next piece starts, if a formula can go on there.
    next: Option<usize>,
    kind: Kind,
}

/// With `FIRST`, by the rules of [`normalise_as_first_release`](super::normalise_as_first_release).
pub(super) fn replace<const FIRST: bool>(text: &str) -> Option<Rewritten> {
    let mut rewrite = Rewrite::new(text);
    let mut seen = 0;
    for at in std::iter::once(0).chain(positions(text, may_be_maths)) {
        let at = at + usize::from(text.as_bytes().get(at) == Some(&b' '));
        if at < seen {
            continue;
        }
        let start = text.as_bytes()[seen..at]
            .iter()
            .rposition(|&byte| byte == b' ')
            .map_or(seen, |space| seen + space + 1);
        let (formula, end) = run::<FIRST>(text, start);
        seen = end;
        if let Some(formula) = formula.filter(|formula| &text[formula.clone()] != MATH) {
            rewrite.replace(without_stray_brackets(text, formula), MATH);
        }
    }
    rewrite.finish()
}

/// Whether these bytes start a sign, or a space and a piece that is plainly no word.
#[inline(always)]
fn may_be_maths([byte, first, second, third]: [u8; 4]) -> bool {
    let is_letter = |byte: u8| within(byte | 0x20, b'a', b'z');
    let is_vowel = |byte: u8| (byte == b'a') | (byte == b'e') | (byte == b'o') | (byte == b'y');
    let opens_maths = |byte: u8, next: u8| (byte == b'<') & (next != b'c') & (next != b'r');
    let is_sign =
        (byte >= 0xc0) | (byte == b'=') | (byte == b'^') | (byte == b'_') | opens_maths(byte, first);
    let is_bracket = (byte == b'(') | (byte == b'[');
    let is_short = !(is_letter(first) & is_letter(second) & is_letter(third)) & (first != b'<');
    let is_english = (third == b' ')
        & is_letter(first)
        & (is_vowel(second) | (first == b'a') | (first == b'i') | (first == b'o'));
    let is_article = (first == b'a') & (second == b' ') & is_letter(third);
    is_sign | is_bracket | ((byte == b' ') & is_short & !is_english & !is_article)
}

/// The formula that starts with the piece at `start`, if any, and where the pieces looked at end.
fn run<const FIRST: bool>(text: &str, start: usize) -> (Option<Range<usize>>, usize) {
    let mut last = piece::<FIRST>(text, start);
    let (mut has_symbol, mut end) = (last.kind == Kind::Symbol, last.end());
    while let Some(next) = last.next.filter(|_| last.kind != Kind::Word) {
        let next = piece::<FIRST>(text, next);
        if !next.joins(&last, next.start == last.end() + 1) {
            break;
        }
        has_symbol |= next.kind == Kind::Symbol;
        if next.kind != Kind::Operator {
            end = next.end();
        }
        last = next;
    }
    let seen = text.len().min(end_of_piece(text, last.end()) + 1);
    (has_symbol.then_some(start..end), seen)
}

impl Piece<'_> {
    fn end(&self) -> usize {
        self.start + self.core.len()
    }

    fn joins(&self, last: &Self, is_adjacent: bool) -> bool {
        let is_tied = last.core.ends_with(|c| is_operator(c) || matches!(c, '(' | '[' | '{'))
            && !last.core.ends_with(MATH)
            || self.core.starts_with(is_operator) && !self.core.starts_with(MATH)
            || is_listed(FUNCTIONS, last.core);
        // The "1]" of "[0, 1]" and the "2," of "{1, 2, 3}".
        let is_listed_item =
            !is_adjacent && (self.core.ends_with([']', '}', ')']) || self.next > Some(self.end() + 1));
        match (last.kind, self.kind) {
            (_, Kind::Word) => false,
            (Kind::Operand, Kind::Symbol) => is_tied || self.core.ends_with([']', '}']),
            (_, Kind::Operand) => is_tied || is_listed_item || is_listed(FUNCTIONS, self.core),
            _ => true,
        }
    }
}

/// Pieces are too short for `str::find` to pay off.
fn end_of_piece(text: &str, from: usize) -> usize {
    from + text.as_bytes()[from..].iter().take_while(|&&byte| byte != b' ').count()
}

fn piece<const FIRST: bool>(text: &str, start: usize) -> Piece<'_> {
    let whole = &text[start..end_of_piece(text, start)];
    let is_dots = !whole.is_empty() && whole.trim_end_matches(',').bytes().all(|b| b == b'.') && whole != ",";
    let mut core =
        if is_dots { whole } else { whole.trim_end_matches(['.', ',', ';', ':', '?', '!', '”', '"']) };
    let is_suffix = |three: &[u8]| three[0] == b'-' && three[1..].iter().all(u8::is_ascii_alphabetic);
    let hyphen = core.as_bytes().windows(3).position(is_suffix).filter(|&at| at > 0);
    core = &core[..hyphen.unwrap_or(core.len())];
    let end = start + whole.len();
    let next = (matches!(&whole[core.len()..], "" | "," | ";") && end < text.len()).then_some(end + 1);
    let kind = if is_dots || whole == ":" || whole == "," {
        Kind::Operator
    } else if hyphen.is_some() && core.is_ascii() && !core.contains(MATH) {
        Kind::Word
    } else {
        classify::<FIRST>(core, &text[..start], &text[start + core.len()..])
    };
    Piece { core, start, next, kind }
}

fn classify<const FIRST: bool>(core: &str, before: &str, after: &str) -> Kind {
    let bare = core.trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    if bare == MATH {
        return Kind::Symbol;
    }
    if bare.len() > 2 && bare.bytes().all(|b| b.is_ascii_alphabetic()) {
        return if is_listed(FUNCTIONS, bare) { Kind::Operand } else { Kind::Word };
    }
    if !FIRST && (is_tag(bare) || is_named_with_greek(bare) || is_micro_unit(bare, before)) {
        return Kind::Word;
    }
    let is_word = |run: &str| {
        run.len() >= SHORTEST_WORD
            && run.chars().nth(SHORTEST_WORD - 1).is_some()
            && !is_listed(FUNCTIONS, run)
    };
    let has_placeholder =
        || core.contains('<') && placeholder::ALL.iter().any(|&p| p != MATH && core.contains(p));
    let mut runs = core.split(|c: char| !c.is_lowercase() || (c > '\u{4ff}' && is_symbol(c)));
    if core.is_empty() || has_placeholder() || runs.any(is_word) {
        return Kind::Word;
    }
    if core.chars().all(|c| matches!(c, '+' | '-' | '*' | '/' | '|' | '<' | '>')) {
        return if core.starts_with('-') { Kind::Word } else { Kind::Operator };
    }
    let head = bare.split(['(', '[', '_']).next().unwrap_or("");
    let is_applied = head.len() < bare.len()
        && head.starts_with(char::is_alphabetic)
        && (head.len() <= 2 || is_listed(FUNCTIONS, head));
    let is_interval =
        core.starts_with("[0,") || core.starts_with("[-") || (core == "[0" && after.starts_with(','));
    if is_applied || is_interval || core.contains(is_symbol) {
        return Kind::Symbol;
    }
    let not_variables = if FIRST { FIRST_NOT_VARIABLES } else { NOT_VARIABLES };
    match *bare.as_bytes() {
        // "(b)" and "b)" count the items of a list.
        [letter] if letter.is_ascii_alphabetic() && core.ends_with(')') => Kind::Operand,
        [letter] if letter.is_ascii_alphabetic() && is_variable::<FIRST>(letter, before, after) => {
            Kind::Symbol
        }
        [_, _] if is_listed(SHORT_WORDS, bare) => Kind::Word,
        [b'v' | b'x', b'i']
            if !FIRST && core.ends_with(')') && (core.starts_with('(') || !after.starts_with(['.', ','])) =>
        {
            Kind::Word
        }
        [_, _]
            if !FIRST
                && UNITS.contains(&bare)
                && before.trim_end().ends_with(|c: char| c.is_ascii_digit()) =>
        {
            Kind::Word
        }
        [b'b'..=b'z', b'0'..=b'9' | b'i' | b'j' | b'k' | b't'] if !not_variables.contains(&bare) => {
            Kind::Symbol
        }
        [_] | [_, _] | [] => Kind::Operand,
        _ if !bare.contains(char::is_alphabetic) || is_listed(FUNCTIONS, bare) => Kind::Operand,
        _ => Kind::Word,
    }
}

/// Whether a lone letter is no article, initial, unit or label.
fn is_variable<const FIRST: bool>(letter: u8, before: &str, after: &str) -> bool {
    let previous = trailing(before.trim_end(), char::is_alphanumeric);
    let following = super::rewrite::leading(after.trim_start(), char::is_alphabetic);
    let names = if FIRST { FIRST_NAMED_BY_LETTER } else { NAMED_BY_LETTER };
    let is_named = !FIRST && is_labelled(previous) && letter.is_ascii_uppercase()
        || is_listed(names, previous)
        || is_listed(names, following);
    let is_unit = previous.starts_with(|c: char| c.is_ascii_digit());
    let is_in_name = letter.is_ascii_uppercase()
        && (previous.starts_with(char::is_uppercase)
            && !["Let", "If", "For", "When", "The", "Here", "Given"].contains(&previous)
            || after.strip_prefix(". ").is_some_and(is_surname_first));
    // "H. pratensis", "p. 42" and "c. 1900".
    let is_shortened = after.strip_prefix(". ").is_some_and(|rest| match letter {
        b'A'..=b'Z' => rest.bytes().take(4).filter(u8::is_ascii_lowercase).count() == 4,
        b'p' | b'c' | b'v' if rest.starts_with(|c: char| c.is_ascii_digit()) => true,
        _ => letter == b'v' && is_surname_first(rest) && previous.starts_with(char::is_uppercase),
    });
    !(b"aAIC".contains(&letter) || (!FIRST && is_shortened) || is_named || is_unit || is_in_name)
}

fn is_operator(c: char) -> bool {
    matches!(c, '=' | '+' | '<' | '>' | '/' | '*' | '|' | '×' | '±' | '·' | '÷' | '←'..='⇿' | '∈'..='∍' | '−'..='√' | '∝' | '∧'..='∪' | '∼'..='⊣' | '⋅')
}

/// Whether only maths uses this character.
fn is_symbol(c: char) -> bool {
    matches!(c,
        '=' | '^' | '<' | '>' | '¬' | '±' | '×' | '÷' | '·' | 'µ' | 'ˆ' | '˜' | '¯' | '‖' | '′'
        | '\u{370}'..='\u{3ff}' // Greek
        | '\u{2070}'..='\u{209f}' // superscripts and subscripts
        | 'ℂ' | 'ℋ'..='ℕ' | 'ℙ'..='ℝ' | 'ℤ' | '\u{2126}' | 'ℬ'..='ℳ'
        | '\u{2190}'..='\u{230b}' // arrows and operators
        | '\u{27c0}'..='\u{27ff}'
        | '\u{2a00}'..='\u{2aff}'
        | '\u{1d400}'..='\u{1d7ff}' // mathematical alphabets
    )
}

/// Leaves out the brackets at a formula's ends that belong to the sentence.
fn without_stray_brackets(text: &str, mut formula: Range<usize>) -> Range<usize> {
    let count = |brackets: [char; 2]| text[formula.clone()].matches(brackets).count();
    let (opened, closed) = (count(['(', '[']), count([')', ']']));
    let inner = text[formula.clone()].strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let is_aside = opened == 1 && closed == 1 && inner.is_some();
    if (opened > closed || is_aside) && text[formula.clone()].starts_with('(') {
        formula.start += 1;
    }
    if (closed > opened || is_aside) && text[formula.clone()].ends_with(')') {
        formula.end -= 1;
    }
    formula
}
