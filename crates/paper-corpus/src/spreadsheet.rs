//! Text that is safe to open in a spreadsheet.

/// Text for a CSV cell, on one line. A spreadsheet runs a cell that starts like a formula, so such a one gets
/// the apostrophe that marks it as text.
///
/// ```
/// assert_eq!(paper_corpus::spreadsheet_text("=1+2\nis three"), "'=1+2 is three");
/// ```
pub fn spreadsheet_text(cell: &str) -> String {
    let cell = cell.replace(char::is_control, " ");
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
