//! Authors' names, out of the ways in which people list them.

mod front_matter;
mod list;
mod words;

pub use front_matter::in_front_matter;
pub use list::in_list;
pub use words::{is_affiliation, is_stand_in};
