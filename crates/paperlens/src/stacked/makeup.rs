//! The make-up member: logistic regression on a few counts of what a paper is made of.
//!
//! Lengths and rates count prose words only, so a PDF's tables and broken formulas barely move them. Links,
//! acknowledgements and mentions of code are not counted, since authors add them after acceptance.

use std::borrow::Cow;

use paper_corpus::placeholder::{CITATION, MATH, REFERENCE};
use paper_corpus::{Paper, Section, tokens};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use text_baselines::{Arrays, DenseLogistic, DenseSettings, Error, Result, Stored};

use super::folds::held_out;
use super::ngrams::{is_prose, sentences};

/// The weight of the data against the penalty.
const C: f64 = 0.004;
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
    fn of(paper: &'a Paper, sections: &'a [Section]) -> Self {
        let mut census = Self::default();
        for (section, _, sentence) in sentences(paper, sections) {
            let found: Vec<_> = tokens(sentence).map(|token| token.text).collect();
            let words = found.iter().filter(|token| is_prose(token));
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

/// What one named measure of a paper adds to the log-odds, against the training papers' mean.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct MeasureShare {
    pub name: &'static str,
    pub value: f64,
    pub share: f64,
}

/// A fitted model of make-up.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Makeup {
    sections: Vec<Section>,
    measures: Vec<(&'static str, Measure)>,
    model: DenseLogistic,
}

impl Makeup {
    /// Learns from the text of `sections`; authors are never read.
    pub fn fit(papers: &[&Paper], labels: &[bool], sections: &[Section]) -> Result<Self> {
        let model = settings().fit(&rows(papers, sections), labels)?;
        Ok(Self { sections: sections.to_vec(), measures: MEASURES.to_vec(), model })
    }

    /// Each paper's score from a model of the other folds.
    pub fn held_out_scores(
        papers: &[&Paper],
        labels: &[bool],
        sections: &[Section],
        folds: &[usize],
    ) -> Result<Vec<f64>> {
        held_out(&rows(papers, sections), labels, folds, |train, labels, held| {
            let model = settings().fit(train, labels)?;
            Ok(held.iter().map(|row| model.score(row)).collect())
        })
    }

    /// The log-odds of acceptance.
    pub fn score(&self, paper: &Paper) -> f64 {
        self.intercept() + self.explain(paper).iter().map(|measure| measure.share).sum::<f64>()
    }

    /// The score of a paper whose every measure is the training papers' mean.
    pub fn intercept(&self) -> f64 {
        self.model.intercept()
    }

    /// Each measure's value and share. With the [`intercept`](Self::intercept) the shares add up to the score.
    pub fn explain(&self, paper: &Paper) -> Vec<MeasureShare> {
        let census = Census::of(paper, &self.sections);
        let values: Vec<f64> = self.measures.iter().map(|&(_, measure)| census.take(measure)).collect();
        let row: Vec<f64> =
            self.measures.iter().zip(&values).map(|((_, of), &value)| of.compress(value)).collect();
        let shares = self.measures.iter().zip(values).zip(self.model.shares(&row));
        shares.map(|((&(name, _), value), share)| MeasureShare { name, value, share }).collect()
    }
}

fn settings() -> DenseSettings {
    DenseSettings::new(C).with_clip(CLIP)
}

fn rows(papers: &[&Paper], sections: &[Section]) -> Vec<Vec<f64>> {
    let row = |paper: &&Paper| {
        let census = Census::of(paper, sections);
        MEASURES.iter().map(|&(_, measure)| measure.compress(census.take(measure))).collect()
    };
    papers.par_iter().map(row).collect()
}

/// All of a stored [`Makeup`], which has no arrays.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct MakeupHeader {
    sections: Vec<Section>,
    measures: Vec<String>,
    model: DenseLogistic,
}

impl Stored for Makeup {
    type Header = MakeupHeader;

    fn to_parts(&self) -> (MakeupHeader, Arrays) {
        let measures = self.measures.iter().map(|&(name, _)| name.to_owned()).collect();
        (
            MakeupHeader { sections: self.sections.clone(), measures, model: self.model.clone() },
            Arrays::default(),
        )
    }

    fn from_parts(MakeupHeader { sections, measures, model }: MakeupHeader, _: Arrays) -> Result<Self> {
        if measures.len() != model.width()
            || measures.iter().collect::<FxHashSet<_>>().len() != measures.len()
        {
            return Err(Error::damaged("measures", "they are not one for each weight"));
        }
        let look_up = |name: &String| {
            let known = MEASURES.iter().copied().find(|(known, _)| known == name);
            known.ok_or_else(|| {
                Error::damaged("measures", format_args!("this version does not know {name:?}"))
            })
        };
        Ok(Self { sections, measures: measures.iter().map(look_up).collect::<Result<_>>()?, model })
    }
}

#[cfg(test)]
mod tests {
    use super::super::examples::{assert_held_out, papers, stored};
    use super::*;

    fn fitted(sections: &[Section]) -> (Makeup, Vec<Paper>) {
        let (papers, labels) = papers();
        (Makeup::fit(&papers.iter().collect::<Vec<_>>(), &labels, sections).unwrap(), papers)
    }

    #[test]
    fn measures_worked_by_hand() {
        let mut paper = Paper::new("p");
        paper.title = "Snails: A Study".to_owned();
        paper.methods =
            ["We see, in Figure <ref>, <math> or <math>.", "Table 1 x 0.5, 0.7", "We do see it now."]
                .map(str::to_owned)
                .into();
        let shares = fitted(&Section::ALL).0.explain(&paper);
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
    fn an_empty_or_a_wild_paper_gets_a_moderate_score() {
        let (model, papers) = fitted(&Section::ALL);
        assert!(model.score(&papers[0]) > model.score(&papers[3]));
        let mut wild = papers[0].clone();
        wild.methods = vec!["See the Theorem <ref>, we prove <math>,,,,".repeat(20); 200];
        for paper in [wild, Paper::new("empty")] {
            assert!((model.score(&paper) - model.intercept()).abs() < 3.0);
        }
    }

    #[test]
    fn only_the_chosen_sections_are_read() {
        let (model, papers) = fitted(&[Section::Title, Section::Abstract]);
        assert_eq!(model.explain(&papers[0]), model.explain(&papers[3]));
    }

    #[test]
    fn held_out_scores_are_held_out() {
        assert_held_out(|papers, labels, folds| {
            Makeup::held_out_scores(papers, labels, &Section::ALL, folds)
        });
    }

    #[test]
    fn storage_keeps_the_model_and_refuses_unknown_measures() {
        let (model, _) = fitted(&Section::ALL);
        assert_eq!(stored(&model), model);
        let (mut header, arrays) = model.to_parts();
        header.measures[0] = "pages".to_owned();
        assert!(
            Makeup::from_parts(header, arrays).unwrap_err().to_string().contains("does not know \"pages\"")
        );
    }
}
