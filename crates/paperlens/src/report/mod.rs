//! Ratings written out for people and for spreadsheets.

mod csv;
mod quality;

pub use self::csv::CsvReport;
pub use quality::quality;
