//! Files from earlier releases still open, and damaged ones are refused. `docs/files.md` gives the formats.

mod built_in;
mod corpus;
mod damage;
mod documents;
mod layout;
mod linker;
mod pyramids;
mod raters;
mod released;
mod saved;
mod text_rules;
