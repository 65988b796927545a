//! From text to sentences and tokens.

mod general;
pub(crate) mod papers;
mod rules;
mod token;

pub use papers::sentences::sentences;
pub use papers::tokens::tokens;
pub use rules::Tokenizer;
pub use token::Token;
