//! The formats that papers come in.

pub(crate) mod aapr;
mod converted;
pub(crate) mod markdown;
pub(crate) mod peerread;
pub(crate) mod plain_text;
pub(crate) mod science_parse;
pub(crate) mod tei;
