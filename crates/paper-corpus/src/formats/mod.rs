//! The formats that papers come in.

pub(crate) mod plain_text;
pub(crate) mod science_parse;
