//! Words that a model may weigh, but that tell an author nothing when they are pointed out.

use paper_corpus::Tokenizer;
use paper_corpus::scisumm::terms_by;

/// Whether a token is neither a function word, such as "we" or "the", nor punctuation or a placeholder.
pub(super) fn says_something(token: &str) -> bool {
    !terms_by(token, Tokenizer::General).is_empty()
}
