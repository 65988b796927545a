//! What is counted in a paper, and how.

use std::borrow::Cow;

use paper_corpus::placeholder::{CITATION, MATH, REFERENCE};
use paper_corpus::{Paper, Section};
use rustc_hash::FxHashMap;

use super::reading::Reading;

/// Variety is measured in stretches of this many words, since it falls with length.
const STRETCH: usize = 100;
/// A sentence with fewer prose words is a heading, a table's row or a scrap of a formula.
const SHORTEST_SENTENCE: usize = 4;

/// How a measure is taken. All but those of the title are over the body's sentences.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Measure {
    WordsIn(Section),
    /// How often these tokens occur.
    Mentions(&'static [&'static str]),
    /// The same, for every 1,000 words.
    Rate(&'static [&'static str]),
    /// How often this character occurs, for every 1,000 words.
    MarkRate(char),
    /// The number of sentences with maths. Formats agree on that better than on where each formula ends.
    MathSentences,
    SentenceLength,
    WordLength,
    Variety,
    TitleColon,
}

/// Every measure by name. Model files hold the names, so a changed measure needs a new one.
pub(super) const MEASURES: &[(&str, Measure)] = &[
    ("words in the title", Measure::WordsIn(Section::Title)),
    ("colon in the title", Measure::TitleColon),
    ("words in the methods", Measure::WordsIn(Section::Methods)),
    ("words in the conclusion", Measure::WordsIn(Section::Conclusion)),
    ("words a sentence", Measure::SentenceLength),
    ("letters a word", Measure::WordLength),
    ("share of distinct words", Measure::Variety),
    ("sentences with maths", Measure::MathSentences),
    ("citations", Measure::Mentions(&[CITATION])),
    ("cross-references", Measure::Mentions(&[REFERENCE])),
    ("mentions of figures", Measure::Mentions(&["figure", "figures", "fig", "figs"])),
    ("mentions of tables", Measure::Mentions(&["table", "tables", "tab"])),
    (
        "mentions of theorems",
        Measure::Mentions(&["theorem", "theorems", "lemma", "lemmas", "proposition", "corollary"]),
    ),
    (
        "mentions of an appendix",
        Measure::Mentions(&["appendix", "appendices", "supplement", "supplementary"]),
    ),
    ("\"we\" per 1,000 words", Measure::Rate(&["we"])),
    ("\"our\" per 1,000 words", Measure::Rate(&["our"])),
    ("\"the\" per 1,000 words", Measure::Rate(&["the"])),
    ("\"that\" per 1,000 words", Measure::Rate(&["that"])),
    ("\"paper\" per 1,000 words", Measure::Rate(&["paper"])),
    ("proposals per 1,000 words", Measure::Rate(&["propose", "proposed", "proposes"])),
    (
        "findings per 1,000 words",
        Measure::Rate(&["find", "found", "observe", "show", "shows", "demonstrate"]),
    ),
    (
        "emphatic adverbs per 1,000 words",
        Measure::Rate(&[
            "crucially",
            "importantly",
            "interestingly",
            "notably",
            "remarkably",
            "surprisingly",
        ]),
    ),
    ("commas per 1,000 words", Measure::MarkRate(',')),
    ("semicolons per 1,000 words", Measure::MarkRate(';')),
    ("hyphens per 1,000 words", Measure::MarkRate('-')),
    ("questions per 1,000 words", Measure::MarkRate('?')),
];

impl Measure {
    /// Evens out a value's spread, so that the first few mentions count for more than the next few.
    pub fn compress(self, value: f64) -> f64 {
        match self {
            Self::WordsIn(_) | Self::Rate(_) | Self::MarkRate(_) | Self::MathSentences => value.sqrt(),
            Self::Mentions(_) => value.ln_1p(),
            Self::SentenceLength | Self::WordLength | Self::Variety | Self::TitleColon => value,
        }
    }
}

/// How the measure of this name is taken, in plain words.
pub(crate) fn meaning(name: &str) -> Option<String> {
    let &(_, measure) = MEASURES.iter().find(|(known, _)| *known == name)?;
    let quoted = |words: &[&str]| Vec::from_iter(words.iter().map(|word| format!("“{word}”"))).join(", ");
    Some(match measure {
        Measure::WordsIn(_) => "Words of prose there, without maths or numbers".into(),
        Measure::Mentions([CITATION]) => "Places where the text cites; a group counts once".into(),
        Measure::Mentions([REFERENCE]) => {
            "Pointers to its own figures, tables, equations and sections".into()
        }
        Measure::Mentions(words) => format!("Uses of {}", quoted(words)),
        Measure::Rate(words) => format!("Uses of {} in each 1,000 words of prose", quoted(words)),
        Measure::MarkRate(mark) => format!("Uses of “{mark}” in each 1,000 words of prose"),
        Measure::MathSentences => "Sentences that hold at least one formula".into(),
        Measure::SentenceLength => "The mean length of a sentence, in words of prose".into(),
        Measure::WordLength => "The mean length of a word, in letters".into(),
        Measure::Variety => format!("The part of any {STRETCH} words in a row that are different words"),
        Measure::TitleColon => "1 if the title has a colon, and 0 if not".into(),
    })
}

/// What one pass over a paper collects, from which each measure follows.
#[derive(Default)]
pub(super) struct Census<'a> {
    section_words: FxHashMap<Section, usize>,
    title_colon: bool,
    sentences: Vec<&'a str>,
    math_sentences: usize,
    words: Vec<Cow<'a, str>>,
    counts: FxHashMap<Cow<'a, str>, usize>,
}

impl<'a> Census<'a> {
    pub fn of(paper: &'a Paper, reading: &Reading) -> Self {
        let mut census = Self::default();
        for (section, _, sentence) in reading.sentences(paper) {
            let found: Vec<_> = reading.tokens(sentence).map(|token| token.text).collect();
            let words = found.iter().filter(|token| reading.is_prose(token));
            let length = words.clone().count();
            if section == Section::Title {
                census.title_colon = sentence.contains(':');
            } else if length < SHORTEST_SENTENCE {
                continue;
            } else {
                census.sentences.push(sentence);
                census.math_sentences += usize::from(sentence.contains(MATH));
                census.words.extend(words.cloned());
                found.into_iter().for_each(|token| *census.counts.entry(token).or_default() += 1);
            }
            *census.section_words.entry(section).or_default() += length;
        }
        census
    }

    pub fn take(&self, measure: Measure) -> f64 {
        let mentions =
            |tokens: &[&str]| tokens.iter().filter_map(|&token| self.counts.get(token)).sum::<usize>();
        let per_word = |count: usize| count as f64 / self.words.len().max(1) as f64;
        match measure {
            Measure::WordsIn(section) => self.section_words.get(&section).map_or(0.0, |&words| words as f64),
            Measure::Mentions(tokens) => mentions(tokens) as f64,
            Measure::Rate(tokens) => 1000.0 * per_word(mentions(tokens)),
            Measure::MarkRate(mark) => {
                1000.0 * per_word(self.sentences.iter().flat_map(|s| s.matches(mark)).count())
            }
            Measure::MathSentences => self.math_sentences as f64,
            Measure::SentenceLength => self.words.len() as f64 / self.sentences.len().max(1) as f64,
            Measure::WordLength => per_word(self.words.iter().map(|word| word.chars().count()).sum()),
            Measure::Variety => self.variety(),
            Measure::TitleColon => f64::from(u8::from(self.title_colon)),
        }
    }

    /// The mean share of distinct words over every stretch. Overlapping stretches keep one lost word from
    /// shifting all the rest.
    fn variety(&self) -> f64 {
        let width = self.words.len().clamp(1, STRETCH);
        let stretches = (self.words.len() + 1 - width).max(1);
        let mut last_seen = FxHashMap::default();
        // A word is the first of its kind in the stretches that hold it and start after its last use.
        let firsts = self.words.iter().enumerate().map(|(at, word)| {
            let after_last = last_seen.insert(word, at + 1).unwrap_or(0);
            (at + 1).min(stretches).saturating_sub(after_last.max((at + 1).saturating_sub(width)))
        });
        firsts.sum::<usize>() as f64 / (stretches * width) as f64
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn variety_is_the_mean_over_every_stretch() {
        let words: Vec<_> = (0..350_usize).map(|at| (at * at % 173).to_string().into()).collect();
        let distinct: usize =
            words.windows(STRETCH).map(|words| words.iter().collect::<FxHashSet<_>>().len()).sum();
        assert_eq!(Census { words, ..Census::default() }.variety(), distinct as f64 / (251 * STRETCH) as f64);
    }
}
