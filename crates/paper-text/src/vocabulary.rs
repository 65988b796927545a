//! The words or authors that a model knows, numbered.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Paper, Section, Token, Tokenizer, author_key, tokens};

/// How the unknown entry is spelled. No token or author key can be.
const UNKNOWN_WORD: &str = "<unk>";

/// Numbers the most frequent words, from 1 up. Every other word is [`UNKNOWN`](Self::UNKNOWN).
///
/// The order is by falling count, then by spelling, so it depends on neither the order of the input nor
/// the number of threads. It serialises as the list of its entries, `<unk>` first.
///
/// ```
/// use paper_text::Vocabulary;
///
/// let vocabulary = Vocabulary::build(["b", "c", "a", "c"], 3, 1);
/// assert_eq!(["c", "a", "b"].map(|word| vocabulary.id(word)), [1, 2, Vocabulary::UNKNOWN]);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Vocabulary {
    words: Vec<String>,
    /// A short word is its own key, so that finding it reads no memory but the table.
    short_ids: FxHashMap<[u64; 2], u32>,
    long_ids: FxHashMap<String, u32>,
}

impl Vocabulary {
    /// The id of every word that is not listed.
    pub const UNKNOWN: u32 = 0;

    /// Lists the items that occur at least `min_count` times, as they are spelled.
    ///
    /// `max_size` counts the unknown entry, which is there even if `max_size` is 0.
    pub fn build(
        items: impl IntoIterator<Item = impl AsRef<str>>,
        max_size: usize,
        min_count: usize,
    ) -> Self {
        let mut counts = FxHashMap::<Cow<str>, usize>::default();
        for item in items {
            match counts.get_mut(item.as_ref()) {
                Some(count) => *count += 1,
                None => drop(counts.insert(Cow::Owned(item.as_ref().to_owned()), 1)),
            }
        }
        Self::from_counts(counts, max_size, min_count)
    }

    /// Lists the [`tokens`] of these sections, counted in parallel. Pass the training papers only.
    pub fn of_words(papers: &[&Paper], sections: &[Section], max_size: usize, min_count: usize) -> Self {
        let words = papers.par_iter().with_min_len(32).map(|paper| {
            sections.iter().flat_map(|&section| paper.section(section)).flat_map(|sentence| tokens(sentence))
        });
        Self::from_counts(count(words), max_size, min_count)
    }

    /// Lists the tokens of any sentences, counted in parallel. Pass the training text only.
    ///
    /// ```
    /// use paper_text::{Tokenizer, Vocabulary};
    ///
    /// let vocabulary = Vocabulary::of_sentences(&["Why?", "Why not?", "No?"], Tokenizer::General, 100, 2);
    /// assert_eq!(["?", "why", "not"].map(|word| vocabulary.id(word)), [1, 2, Vocabulary::UNKNOWN]);
    /// ```
    pub fn of_sentences(sentences: &[&str], tokenizer: Tokenizer, max_size: usize, min_count: usize) -> Self {
        let words = sentences.par_iter().with_min_len(1024).map(|sentence| tokenizer.tokens(sentence));
        Self::from_counts(count(words), max_size, min_count)
    }

    /// Lists the papers' authors, each by [`author_key`]. Pass the training papers only.
    pub fn of_authors(papers: &[&Paper], max_size: usize, min_count: usize) -> Self {
        let keys = papers.iter().flat_map(|paper| &paper.authors).map(|name| author_key(name));
        Self::build(keys.filter(|key| !key.is_empty()), max_size, min_count)
    }

    /// The id of a token's text or of an [`author_key`].
    #[inline]
    pub fn id(&self, word: &str) -> u32 {
        let found = match short_key(word) {
            Some(key) => self.short_ids.get(&key),
            None => self.long_ids.get(word),
        };
        found.copied().unwrap_or(Self::UNKNOWN)
    }

    /// The entry with this id; `<unk>` for [`UNKNOWN`](Self::UNKNOWN).
    pub fn word(&self, id: u32) -> Option<&str> {
        self.words.get(id as usize).map(String::as_str)
    }

    /// The number of ids, the unknown one included: the rows that an embedding table needs.
    #[expect(clippy::len_without_is_empty, reason = "the unknown entry is always there")]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    fn from_counts(counts: FxHashMap<Cow<str>, usize>, max_size: usize, min_count: usize) -> Self {
        let mut ranked: Vec<_> =
            counts.into_iter().filter(|(word, count)| *count >= min_count && word != UNKNOWN_WORD).collect();
        ranked.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        let known = ranked.into_iter().map(|(word, _)| word.into_owned());
        let size = max_size.clamp(1, u32::MAX as usize);
        Self::from_words(std::iter::once(UNKNOWN_WORD.to_owned()).chain(known).take(size).collect())
    }

    fn from_words(words: Vec<String>) -> Self {
        let mut short_ids = FxHashMap::with_capacity_and_hasher(words.len(), Default::default());
        let mut long_ids = FxHashMap::default();
        for (word, id) in words.iter().zip(0..) {
            match short_key(word) {
                Some(key) => short_ids.insert(key, id),
                None => long_ids.insert(word.clone(), id),
            };
        }
        Self { words, short_ids, long_ids }
    }
}

/// A word of 1 to 15 bytes as two numbers that no other word has: bytes that together cover it, and its length.
#[inline]
fn short_key(word: &str) -> Option<[u64; 2]> {
    let bytes = word.as_bytes();
    let length = bytes.len();
    let [front, back] = match length {
        1..4 => [u64::from(u16::from_le_bytes([bytes[0], bytes[length / 2]])), u64::from(bytes[length - 1])],
        4..8 => [bytes.first_chunk()?, bytes.last_chunk()?].map(|&four| u64::from(u32::from_le_bytes(four))),
        8..16 => [u64::from_le_bytes(*bytes.first_chunk()?), u64::from_le_bytes(*bytes.last_chunk()?) >> 8],
        _ => return None,
    };
    Some([front, back | (length as u64) << 56])
}

fn count<'a>(
    texts: impl ParallelIterator<Item: Iterator<Item = Token<'a>>>,
) -> FxHashMap<Cow<'a, str>, usize> {
    let parts = texts.fold(FxHashMap::default, |mut counts, tokens| {
        for token in tokens {
            *counts.entry(token.text).or_insert(0) += 1;
        }
        counts
    });
    let merged = parts.reduce_with(|mut counts, more| {
        for (word, count) in more {
            *counts.entry(word).or_insert(0) += count;
        }
        counts
    });
    merged.unwrap_or_default()
}

/// A vocabulary that knows no word.
impl Default for Vocabulary {
    fn default() -> Self {
        Self::from_words(vec![UNKNOWN_WORD.to_owned()])
    }
}

impl Serialize for Vocabulary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.words.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = Self::from_words(Vec::deserialize(deserializer)?);
        if read.word(Self::UNKNOWN) != Some(UNKNOWN_WORD) {
            return Err(de::Error::custom(format!("a vocabulary must start with `{UNKNOWN_WORD}`")));
        }
        match read.words.iter().zip(0..).find(|(word, id)| read.id(word) != *id) {
            Some((word, _)) => Err(de::Error::custom(format!("the vocabulary lists {word:?} twice"))),
            None => Ok(read),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paper(title: &str, authors: &[&str]) -> Paper {
        let authors = authors.iter().map(|&name| name.to_owned()).collect();
        Paper { title: title.into(), authors, methods: vec!["Elsewhere.".into()], ..Paper::new("p") }
    }

    #[test]
    fn words_rank_by_count_then_spelling() {
        let papers = [paper("Snails and slugs", &[]), paper("SLUGS and slugs, snails, <math>", &[])];
        let papers: Vec<_> = papers.iter().cycle().take(200).collect();
        let of = |size, count| Vocabulary::of_words(&papers, &[Section::Title], size, count).words;
        assert_eq!(of(9, 1), ["<unk>", "slugs", "and", "snails", "<math>"]);
        assert_eq!(of(3, 1), ["<unk>", "slugs", "and"]);
        assert_eq!(of(9, 201), ["<unk>", "slugs"]);
        assert_eq!(of(0, 0), ["<unk>"]);
    }

    #[test]
    fn words_that_differ_in_any_one_byte_or_in_length_have_their_own_ids() {
        let mut words = Vec::new();
        for length in 0..20 {
            words.push("\0".repeat(length));
            words.extend((0..length).map(|at| "\0".repeat(at) + "x" + &"\0".repeat(length - at - 1)));
        }
        let vocabulary = Vocabulary::build(&words, usize::MAX, 1);
        for word in &words {
            assert_eq!(vocabulary.word(vocabulary.id(word)), Some(word.as_str()));
        }
    }

    #[test]
    fn spellings_of_an_author_count_together() {
        let papers = [&paper("", &["Zoë Example", "Bo Sample", "*"]), &paper("", &["ZOE  EXAMPLE", "?"])];
        assert_eq!(Vocabulary::of_authors(&papers, 9, 2).words, ["<unk>", "zoe example"]);
    }

    #[test]
    fn reading_checks_what_writing_guarantees() {
        let vocabulary = Vocabulary::build(["a", "<unk>", "b"], 9, 1);
        let json = serde_json::to_string(&vocabulary).unwrap();
        assert_eq!(json, r#"["<unk>","a","b"]"#);
        assert_eq!(serde_json::from_str::<Vocabulary>(&json).unwrap(), vocabulary);
        for (json, cause) in
            [("[]", "must start"), (r#"["a"]"#, "must start"), (r#"["<unk>","a","a"]"#, "twice")]
        {
            assert!(serde_json::from_str::<Vocabulary>(json).unwrap_err().to_string().contains(cause));
        }
    }
}
