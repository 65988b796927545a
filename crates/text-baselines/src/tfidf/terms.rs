//! The known terms as a trie: a longer term is a shorter one followed by a word.
//!
//! A term is never more frequent than its parts, so neither `min_df` nor `max_features` keeps it without them.
//! That lets it be two columns instead of a string.

use rustc_hash::FxHashMap;

use crate::storage::check_each;
use crate::{Arrays, Error, Result};

/// Stands for a token that is no term: an unknown word or a break.
pub(super) const NONE: u32 = u32::MAX;

/// The column of all but a term's last word, and the column of that word.
pub(super) type Link = (u32, u32);

/// Words take the first columns, and longer terms the rest.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Terms {
    words: Vec<String>,
    links: Vec<Link>,
    word_columns: FxHashMap<String, u32>,
    link_columns: FxHashMap<Link, u32>,
}

impl Terms {
    pub fn new(words: Vec<String>, links: Vec<Link>) -> Self {
        let word_columns = words.iter().cloned().zip(0..).collect();
        let link_columns = links.iter().copied().zip(words.len() as u32..).collect();
        Self { words, links, word_columns, link_columns }
    }

    pub fn len(&self) -> usize {
        self.words.len() + self.links.len()
    }

    /// Each token's column, or [`NONE`].
    pub fn encode(&self, tokens: impl IntoIterator<Item: AsRef<str>>) -> Vec<u32> {
        tokens
            .into_iter()
            .map(|token| self.word_columns.get(token.as_ref()).copied().unwrap_or(NONE))
            .collect()
    }

    /// The columns of the terms that `words` begins with, shortest first.
    pub fn prefixes(&self, words: &[u32]) -> impl Iterator<Item = u32> {
        words.iter().take_while(|&&word| word != NONE).scan(None, |column, &word| {
            *column = match *column {
                None => Some(word),
                Some(prefix) => self.link_columns.get(&(prefix, word)).copied(),
            };
            *column
        })
    }

    pub fn spell(&self, mut column: u32) -> Option<Vec<&str>> {
        let mut tokens = Vec::new();
        while let Some(link) = (column as usize).checked_sub(self.words.len()) {
            let &(prefix, word) = self.links.get(link)?;
            tokens.push(self.words[word as usize].as_str());
            column = prefix;
        }
        tokens.push(&self.words[column as usize]);
        tokens.reverse();
        Some(tokens)
    }

    pub fn to_parts(&self) -> (Vec<String>, Arrays) {
        let (prefixes, last_words): (Vec<u32>, Vec<u32>) = self.links.iter().copied().unzip();
        (self.words.clone(), Arrays::default().with("prefixes", prefixes).with("last_words", last_words))
    }

    pub fn from_parts(words: Vec<String>, arrays: &mut Arrays) -> Result<Self> {
        let prefixes = arrays.take_u32("prefixes", None)?;
        let last_words = arrays.take_u32("last_words", Some(prefixes.len()))?;
        check_each("words", &words, |word| !word.is_empty(), "a word")?;
        check_each("last_words", &last_words, |&word| (word as usize) < words.len(), "a word's column")?;
        if prefixes.iter().zip(words.len()..).any(|(&prefix, column)| prefix as usize >= column) {
            return Err(Error::damaged("prefixes", "a term does not come after its prefix"));
        }
        let terms = Self::new(words, prefixes.into_iter().zip(last_words).collect());
        if terms.word_columns.len() + terms.link_columns.len() != terms.len() {
            return Err(Error::damaged("words", "a term is listed twice"));
        }
        Ok(terms)
    }
}
