//! Ratings and checked citations, written out for people and for spreadsheets.

mod csv;
mod html;
mod quality;

pub use self::csv::CsvReport;
pub use crate::checking::write_citation_check;
pub use html::HtmlReport;
pub use quality::quality;
