//! One unit of text.

use std::borrow::Cow;
use std::ops::Range;

/// A word, a number, a [placeholder](crate::placeholder) or, from [`Tokenizer::General`](crate::Tokenizer), a symbol.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'a> {
    /// The spelling that vocabularies use: NFKC, lower case.
    pub text: Cow<'a, str>,
    /// The bytes of the source that it was read from.
    pub span: Range<usize>,
}

/// The tokens that `next_token` finds, each time from the end of the one before.
#[inline]
pub(super) fn successive<'a>(
    text: &'a str,
    next_token: impl Fn(&'a str, usize) -> Option<Token<'a>>,
) -> impl Iterator<Item = Token<'a>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let token = next_token(text, at);
        at = token.as_ref().map_or(text.len(), |token| token.span.end);
        token
    })
}
