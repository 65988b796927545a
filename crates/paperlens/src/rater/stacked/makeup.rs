//! The make-up member's features: a few counts of what a paper is made of.
//!
//! Lengths and rates count prose words only, so a PDF's tables and broken formulas barely move them. Links,
//! acknowledgements and mentions of code are not counted, since authors add them after acceptance.

use std::borrow::Cow;

use paper_corpus::placeholder::{CITATION, MATH, REFERENCE};
use paper_corpus::{Paper, Section};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::reading::Reading;
use super::scale::Scale;

/// Measures are held within this many standard deviations.
const CLIP: f64 = 3.0;
/// Variety is measured in stretches of this many words, since it falls with length.
const STRETCH: usize = 100;
/// A sentence with fewer prose words is a heading, a table's row or a scrap of a formula.
const SHORTEST_SENTENCE: usize = 4;

/// How a measure is taken. All but those of the title are over the body's sentences.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Measure {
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
const MEASURES: &[(&str, Measure)] = &[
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
    fn compress(self, value: f64) -> f64 {
        match self {
            Self::WordsIn(_) | Self::Rate(_) | Self::MarkRate(_) | Self::MathSentences => value.sqrt(),
            Self::Mentions(_) => value.ln_1p(),
            Self::SentenceLength | Self::WordLength | Self::Variety | Self::TitleColon => value,
        }
    }
}

/// What one pass over a paper collects, from which each measure follows.
#[derive(Default)]
struct Census<'a> {
    section_words: FxHashMap<Section, usize>,
    title_colon: bool,
    sentences: Vec<&'a str>,
    math_sentences: usize,
    words: Vec<Cow<'a, str>>,
    counts: FxHashMap<Cow<'a, str>, usize>,
}

impl<'a> Census<'a> {
    fn of(paper: &'a Paper, reading: &Reading) -> Self {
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

    fn take(&self, measure: Measure) -> f64 {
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

/// A measure by its place in [`MEASURES`]. It is stored by name.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Known(usize);

impl TryFrom<String> for Known {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let place = MEASURES.iter().position(|(known, _)| *known == name);
        place
            .map(Self)
            .ok_or_else(|| format!("this release does not know the measure {name:?}; upgrade Paperlens"))
    }
}

impl From<Known> for String {
    fn from(known: Known) -> Self {
        MEASURES[known.0].0.to_owned()
    }
}

/// The measures, each with its spread among the training papers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Makeup(Vec<(Known, Scale)>);

/// One measure of one paper.
pub(super) struct Count {
    pub name: &'static str,
    pub value: f64,
    /// In standard deviations from the training papers' mean.
    pub standard: f64,
}

impl Makeup {
    /// Also returns each paper's [`Count::standard`]s. Authors are never read.
    pub fn of(papers: &[&Paper], reading: &Reading) -> (Self, Vec<Vec<f64>>) {
        let compressed = |paper: &&Paper| {
            let census = Census::of(paper, reading);
            MEASURES.iter().map(|&(_, measure)| measure.compress(census.take(measure))).collect()
        };
        let rows: Vec<Vec<f64>> = papers.par_iter().map(compressed).collect();
        let scale = |at: usize| (Known(at), Scale::of(&rows.iter().map(|row| row[at]).collect::<Vec<_>>()));
        let scales: Vec<_> = (0..MEASURES.len()).map(scale).collect();
        let standardise =
            |row: &Vec<f64>| row.iter().zip(&scales).map(|(&x, &(_, scale))| standard(x, scale)).collect();
        let rows = rows.iter().map(standardise).collect();
        (Self(scales), rows)
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }

    pub fn counts(&self, paper: &Paper, reading: &Reading) -> Vec<Count> {
        let census = Census::of(paper, reading);
        let count = |&(Known(at), scale): &(Known, Scale)| {
            let (name, measure) = MEASURES[at];
            let value = census.take(measure);
            Count { name, value, standard: standard(measure.compress(value), scale) }
        };
        self.0.iter().map(count).collect()
    }
}

fn standard(compressed: f64, scale: Scale) -> f64 {
    scale.standardise(compressed).clamp(-CLIP, CLIP)
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::super::examples::{papers, reading};
    use super::*;

    fn counts(paper: &Paper) -> Vec<Count> {
        Makeup::of(&papers().0.iter().collect::<Vec<_>>(), &reading(&Section::ALL))
            .0
            .counts(paper, &reading(&Section::ALL))
    }

    #[test]
    fn measures_worked_by_hand() {
        let mut paper = Paper::new("p");
        paper.title = "Snails: A Study".to_owned();
        paper.methods =
            ["We see, in Figure <ref>, <math> or <math>.", "Table 1 x 0.5, 0.7", "We do see it now."]
                .map(str::to_owned)
                .into();
        let shares = counts(&paper);
        for (name, expected) in [
            ("words in the title", 3.0),
            ("colon in the title", 1.0),
            ("words in the methods", 10.0),
            ("words in the conclusion", 0.0),
            ("words a sentence", 5.0),
            ("letters a word", 2.7),
            ("share of distinct words", 0.8),
            ("sentences with maths", 1.0),
            ("mentions of figures", 1.0),
            ("mentions of tables", 0.0),
            ("\"we\" per 1,000 words", 200.0),
            ("commas per 1,000 words", 200.0),
        ] {
            assert_eq!(shares.iter().find(|measure| measure.name == name).unwrap().value, expected, "{name}");
        }
    }

    #[test]
    fn variety_is_the_mean_over_every_stretch() {
        let words: Vec<_> = (0..350_usize).map(|at| (at * at % 173).to_string().into()).collect();
        let distinct: usize =
            words.windows(STRETCH).map(|words| words.iter().collect::<FxHashSet<_>>().len()).sum();
        assert_eq!(Census { words, ..Census::default() }.variety(), distinct as f64 / (251 * STRETCH) as f64);
    }

    #[test]
    fn an_empty_or_a_wild_paper_is_held_at_the_clip() {
        let mut wild = Paper::new("wild");
        wild.methods = vec!["See the Theorem <ref>, we prove <math>,,,,".repeat(20); 200];
        for paper in [wild, Paper::new("empty")] {
            assert_eq!(counts(&paper).iter().map(|count| count.standard.abs()).fold(0.0, f64::max), CLIP);
        }
    }
}
