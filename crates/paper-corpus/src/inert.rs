//! A user's text in forms that steer neither a terminal nor a spreadsheet.

use std::borrow::Cow;
use std::fmt::Write;

/// Control codes, line breaks, and the marks that turn the direction of what follows.
fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text for one line of a terminal: a line break or a tab becomes a space, and any other control code or
/// direction mark U+FFFD.
///
/// ```
/// assert_eq!(paper_corpus::terminal_text("Tides\n\u{202e}\x1b[1m"), "Tides \u{fffd}\u{fffd}[1m");
/// ```
pub fn terminal_text(text: &str) -> String {
    let shown = |character: char| match character {
        _ if !is_active(character) => character,
        _ if character.is_whitespace() => ' ',
        _ => '\u{fffd}',
    };
    text.chars().map(shown).collect()
}

/// A line of JSON with the same value, in which what [`terminal_text`] replaces is escaped.
///
/// ```
/// assert_eq!(paper_corpus::terminal_json("\"a\u{9b}\u{202e}é\""), r#""a\u009b\u202eé""#);
/// ```
pub fn terminal_json(line: &str) -> Cow<'_, str> {
    if !line.contains(is_active) {
        return line.into();
    }
    let mut escaped = String::with_capacity(line.len());
    for character in line.chars() {
        if is_active(character) {
            write!(escaped, "\\u{:04x}", u32::from(character)).expect("writing to memory cannot fail");
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Text for a CSV cell, on one line. A spreadsheet runs a cell that starts like a formula, so such a one gets
/// the apostrophe that marks it as text.
///
/// ```
/// assert_eq!(paper_corpus::spreadsheet_text("=1+2\nis three"), "'=1+2 is three");
/// ```
pub fn spreadsheet_text(cell: &str) -> String {
    let cell = cell.replace(is_active, " ");
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
