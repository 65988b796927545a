//! Marks the words that a citance and its evidence have in common.

use std::fmt::{self, Display, Formatter};

use paper_corpus::scisumm::terms;
use paper_corpus::tokens;
use rustc_hash::FxHashSet;

use super::CheckedCitation;
use crate::html::Prose;

/// The stems of the content words that both sides have.
pub(super) struct SharedWords(FxHashSet<String>);

impl SharedWords {
    pub fn of(checked: &CheckedCitation) -> Self {
        let cited = FxHashSet::from_iter(checked.sentences.iter().flat_map(|one| terms(&one.excerpt.text)));
        Self(terms(&checked.citance.text).into_iter().filter(|term| cited.contains(term)).collect())
    }

    pub fn marked<'a>(&'a self, text: &'a str) -> impl Display {
        Marked { text, shared: self }
    }
}

struct Marked<'a> {
    text: &'a str,
    shared: &'a SharedWords,
}

impl Display for Marked<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut done = 0;
        for span in tokens(self.text).map(|token| token.span) {
            let word = &self.text[span.clone()];
            if span.start >= done && terms(word).iter().any(|term| self.shared.0.contains(term)) {
                write!(f, "{}<mark>{}</mark>", Prose(&self.text[done..span.start]), Prose(word))?;
                done = span.end;
            }
        }
        Prose(&self.text[done..]).fmt(f)
    }
}
