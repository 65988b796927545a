//! The wording member: logistic regression on which common phrases a paper uses at all.
//!
//! A phrase counts once and rare ones get no extra weight. That makes the model one of style, which carries over
//! between papers better than their topics do. Maths, numbers and stray letters end a phrase and count for
//! nothing, because they are what differs between a paper's LaTeX and the text of its PDF.

use std::borrow::Cow;
use std::ops::Range;

use paper_corpus::{Paper, Section, placeholder, tokens};
use serde::{Deserialize, Serialize};
use text_baselines::{
    Arrays, Error, Linear, Result, Row, SparseMatrix, Stored, TfIdf, TfIdfHeader, TfIdfSettings,
};

use super::folds::held_out;

const LONGEST_PHRASE: usize = 3;
const MIN_PAPERS: usize = 3;
const MAX_PHRASES: usize = 30_000;
/// The weight of the data against the penalty.
const C: f64 = 1.0;

/// Opens every sentence, so that "However" differs from "however".
const START: &str = "^";
/// Ends a phrase.
const BREAK: &str = "";
/// The punctuation that takes part in phrases.
const MARKS: [&str; 6] = [",", ";", ":", "?", "(", ")"];

/// A fitted model of wording.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Ngrams {
    sections: Vec<Section>,
    /// `None` if the training papers shared no phrase, so that every paper scores the same.
    phrases: Option<TfIdf>,
    linear: Linear,
}

/// What one token adds to the log-odds.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TokenShare {
    pub section: Section,
    /// The sentence's index in [`Paper::section`].
    pub sentence: usize,
    /// The token's index in the sentence's [`tokens`].
    pub token: usize,
    /// The token's bytes in the sentence.
    pub span: Range<usize>,
    pub share: f64,
}

impl Ngrams {
    /// Learns from the text of `sections`; authors are never read.
    pub fn fit(papers: &[&Paper], labels: &[bool], sections: &[Section]) -> Result<Self> {
        let (phrases, rows) = find_phrases(papers, sections)?;
        Ok(Self { sections: sections.to_vec(), phrases, linear: Linear::logistic(&rows, labels, C)? })
    }

    /// Each paper's score from a model of the other folds. The phrases are chosen once, which needs no labels.
    pub fn held_out_scores(
        papers: &[&Paper],
        labels: &[bool],
        sections: &[Section],
        folds: &[usize],
    ) -> Result<Vec<f64>> {
        let (_, all) = find_phrases(papers, sections)?;
        held_out(&all.rows().collect::<Vec<Row<'_>>>(), labels, folds, |train, labels, held| {
            let train = SparseMatrix::from_rows(all.width(), train.iter().map(|row| row.iter()))?;
            let linear = Linear::logistic(&train, labels, C)?;
            Ok(held.iter().map(|row| linear.score(row.iter())).collect())
        })
    }

    /// The log-odds of acceptance.
    pub fn score(&self, paper: &Paper) -> f64 {
        self.linear
            .score(self.phrases.iter().flat_map(|phrases| phrases.row(document(paper, &self.sections))))
    }

    /// The score of a paper with no known phrase.
    pub fn intercept(&self) -> f64 {
        f64::from(self.linear.intercept())
    }

    /// Every token's share, in reading order. With the [`intercept`](Self::intercept) they add up to the score.
    ///
    /// A phrase's share is divided evenly among its occurrences and their tokens. Punctuation's part goes to the
    /// token beside it.
    pub fn explain(&self, paper: &Paper) -> Vec<TokenShare> {
        let (mut shares, mut texts, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for (section, sentence, text) in sentences(paper, &self.sections) {
            for (piece, token) in pieces(text) {
                texts.push(piece);
                owners.push(shares.len() + token);
            }
            let spans = tokens(text).map(|token| token.span).enumerate();
            shares.extend(spans.map(|(token, span)| TokenShare {
                section,
                sentence,
                token,
                span,
                share: 0.0,
            }));
        }
        let Some(phrases) = &self.phrases else { return shares };
        let mut occurrences = phrases.occurrences(&texts);
        occurrences.sort_by_key(|occurrence| occurrence.column);
        for (places, (column, value)) in
            occurrences.chunk_by(|a, b| a.column == b.column).zip(phrases.row(&texts))
        {
            let whole = f64::from(self.linear.weights()[column as usize]) * f64::from(value);
            let parts = places.len() * places[0].tokens.len();
            for piece in places.iter().flat_map(|place| place.tokens.clone()) {
                shares[owners[piece]].share += whole / parts as f64;
            }
        }
        shares
    }
}

fn find_phrases(papers: &[&Paper], sections: &[Section]) -> Result<(Option<TfIdf>, SparseMatrix)> {
    let settings = TfIdfSettings::default()
        .with_max_ngram(LONGEST_PHRASE)
        .with_min_df(MIN_PAPERS)
        .with_max_features(MAX_PHRASES)
        .with_binary(true)
        .with_idf(false);
    match settings.fit(papers.iter().map(|paper| document(paper, sections))) {
        Ok((phrases, rows)) => Ok((Some(phrases), rows)),
        Err(Error::NoTerms { .. }) => Ok((None, SparseMatrix::from_rows(0, papers.iter().map(|_| []))?)),
        Err(error) => Err(error),
    }
}

/// The sentences of `sections` in reading order, each with its section and its index there.
pub(super) fn sentences<'a>(
    paper: &'a Paper,
    sections: &'a [Section],
) -> impl Iterator<Item = (Section, usize, &'a str)> {
    let read =
        Section::ALL.into_iter().filter(|section| *section != Section::Authors && sections.contains(section));
    read.flat_map(|section| {
        paper.section(section).iter().enumerate().map(move |(index, text)| (section, index, &**text))
    })
}

/// Whether a token is a word of prose, which every format gives alike.
pub(super) fn is_prose(token: &str) -> bool {
    token == "a" || (token.chars().nth(1).is_some() && token.chars().all(char::is_alphabetic))
}

fn document<'a>(paper: &'a Paper, sections: &'a [Section]) -> impl Iterator<Item = Cow<'a, str>> {
    sentences(paper, sections).flat_map(|(_, _, text)| pieces(text)).map(|(piece, _)| piece)
}

/// What phrases are made of in one sentence, each with the index of the token that it belongs to.
fn pieces(sentence: &str) -> Vec<(Cow<'_, str>, usize)> {
    let (mut pieces, mut end, mut last) = (vec![(Cow::Borrowed(START), 0)], 0, None);
    for (index, token) in tokens(sentence).enumerate() {
        let gap = &sentence[end..token.span.start];
        // A hyphen counts only inside a compound, since formats spell dashes differently.
        let between = marks(gap).chain((gap == "-").then_some("-"));
        pieces.extend(between.map(|mark| (Cow::Borrowed(mark), last.unwrap_or(0))));
        let kept =
            is_prose(&token.text) || [placeholder::CITATION, placeholder::REFERENCE].contains(&&*token.text);
        (end, last) = (token.span.end, Some(index));
        pieces.push((if kept { token.text } else { Cow::Borrowed(BREAK) }, index));
    }
    let Some(last) = last else { return Vec::new() };
    pieces.extend(marks(&sentence[end..]).chain([BREAK]).map(|mark| (Cow::Borrowed(mark), last)));
    pieces
}

fn marks(gap: &str) -> impl Iterator<Item = &'static str> {
    let found = gap.bytes().filter(u8::is_ascii_punctuation);
    found.filter_map(|byte| MARKS.into_iter().find(|mark| mark.as_bytes() == [byte]))
}

/// All of a stored [`Ngrams`] but its arrays.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct NgramsHeader {
    sections: Vec<Section>,
    phrases: Option<TfIdfHeader>,
}

impl Stored for Ngrams {
    type Header = NgramsHeader;

    fn to_parts(&self) -> (NgramsHeader, Arrays) {
        let (phrases, arrays) = self.phrases.as_ref().map(TfIdf::to_parts).unzip();
        let arrays = self.linear.to_parts().1.with_nested("phrases", arrays.unwrap_or_default());
        (NgramsHeader { sections: self.sections.clone(), phrases }, arrays)
    }

    fn from_parts(NgramsHeader { sections, phrases }: NgramsHeader, mut arrays: Arrays) -> Result<Self> {
        let phrases =
            phrases.map(|header| TfIdf::from_parts(header, arrays.take_nested("phrases"))).transpose()?;
        let linear = Linear::from_parts(phrases.as_ref().map_or(0, TfIdf::width), arrays)?;
        Ok(Self { sections, phrases, linear })
    }
}

#[cfg(test)]
mod tests {
    use super::super::examples::{assert_held_out, papers, stored};
    use super::*;

    fn fitted(sections: &[Section]) -> (Ngrams, Vec<Paper>) {
        let (papers, labels) = papers();
        (Ngrams::fit(&papers.iter().collect::<Vec<_>>(), &labels, sections).unwrap(), papers)
    }

    #[test]
    fn phrases_hold_words_and_punctuation_but_no_debris() {
        let (texts, owners): (Vec<_>, Vec<_>) =
            pieces("Yet, a well-known <math> - x 3 (<cite>)?").into_iter().unzip();
        assert_eq!(texts.join("|"), "^|yet|,|a|well|-|known||||(|<cite>|)|?|");
        assert_eq!(owners, [0, 0, 0, 1, 2, 2, 3, 4, 5, 6, 6, 7, 7, 7, 7]);
        assert_eq!(pieces("(?)"), []);
    }

    #[test]
    fn maths_scores_the_same_as_the_debris_that_a_pdf_leaves() {
        let (model, papers) = fitted(&Section::ALL);
        let mut from_pdf = papers[0].clone();
        from_pdf.methods =
            vec!["Notably, we prove Theorem <ref> for x 2 n1.".to_owned(), "0.91 0.87".to_owned()];
        assert_eq!(model.score(&from_pdf), model.score(&papers[0]));
    }

    #[test]
    fn shares_add_up_to_the_score_and_point_at_their_tokens() {
        let (model, papers) = fitted(&Section::ALL);
        for (paper, word, sign) in [(&papers[1], "prove", 1.0), (&papers[2], "good", -1.0)] {
            let shares = model.explain(paper);
            let sum: f64 = shares.iter().map(|token| token.share).sum();
            assert!((model.intercept() + sum - model.score(paper)).abs() < 1e-12);
            let spelled =
                |token: &TokenShare| &paper.section(token.section)[token.sentence][token.span.clone()];
            let token = shares.iter().find(|token| spelled(token) == word).unwrap();
            assert_eq!((token.section, token.share.signum()), (Section::Methods, sign));
        }
    }

    #[test]
    fn only_the_chosen_sections_are_read_and_never_authors() {
        let (model, papers) = fitted(&[Section::Authors, Section::Title]);
        assert_eq!(model.score(&papers[0]), model.score(&papers[2]));
        let (textless, _) = fitted(&[Section::Authors]);
        assert!((textless.score(&papers[0]) - (2.0_f64 / 3.0).ln()).abs() < 1e-6);
        assert_eq!(stored(&textless), textless);
    }

    #[test]
    fn held_out_scores_are_held_out() {
        assert_held_out(|papers, labels, folds| {
            Ngrams::held_out_scores(papers, labels, &Section::ALL, folds)
        });
    }

    #[test]
    fn storage_keeps_the_model_and_refuses_a_mismatch() {
        let (model, _) = fitted(&Section::ALL);
        assert_eq!(stored(&model), model);
        let (header, arrays) = model.to_parts();
        assert!(Ngrams::from_parts(header, arrays.with("weights", vec![0.0])).is_err());
    }
}
