//! What PyMuPDF4LLM makes of figures, and of the pages that their margin numbers make it take for one.

use crate::read::converted::shape::{Shape, is_in_capitals};

const FLOAT: &str = "\n<!-- image -->\n\n";

/// Whether the text may hold any of this.
pub(super) fn are_in(text: &str) -> bool {
    ["Start of picture text", "intentionally omitted <==", "\n|**"].iter().any(|sign| text.contains(sign))
}

/// Drops the labels of figures, and frees the numbered lines of prose that were caught among them or in a table.
pub(super) fn unpack(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut in_picture = false;
    for line in text.split_inclusive('\n') {
        if line.contains("Start of picture text") || line.contains("intentionally omitted <==") {
            in_picture = line.contains("Start of picture text") && !line.contains("End of picture text");
            out.push_str(FLOAT);
        } else if in_picture && !line.starts_with('#') {
            let numbered = line.split("<br>").filter(|part| after_number(part).is_some_and(is_of_body));
            out.extend(numbered.flat_map(|part| [part.trim(), " "]));
            in_picture = !line.contains("End of picture text");
            out.extend((!in_picture).then_some("\n\n"));
        } else if let Some(cell) = numbered_cell(line) {
            out.extend(["\n", &cell.replace("<br>", "\n"), "\n\n"]);
        } else {
            in_picture = false;
            out.push_str(line);
        }
    }
    out
}

fn after_number(text: &str) -> Option<&str> {
    let (number, rest) = text.trim().split_once(' ')?;
    is_line_number(number).then_some(rest)
}

fn is_line_number(word: &str) -> bool {
    let digits = word.trim_matches('*');
    (3..=4).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Prose, the end of it, or a heading.
fn is_of_body(text: &str) -> bool {
    let shape = Shape::of(text);
    shape.is_worded(5) && (shape.function_words > 0 || text.ends_with('.') || is_in_capitals(text))
}

/// The one cell of a row whose other cell is the margin's numbers.
fn numbered_cell(row: &str) -> Option<&str> {
    let mut cells = row.strip_prefix("|**")?.trim_end().split('|').filter(|cell| !cell.is_empty());
    let is_margin = cells.next()?.split("<br>").filter(|number| !number.is_empty()).all(is_line_number);
    let cell = cells.next().filter(|_| is_margin && cells.next().is_none())?;
    is_of_body(&cell.replace("<br>", " ").replace('*', "")).then_some(cell)
}
