//! The n-gram member's features: which common phrases a paper uses at all.
//!
//! A phrase counts once, however often it is used. Maths, numbers and stray letters end a phrase and count for
//! nothing, because they are what differs between a paper's LaTeX and the text of its PDF.

use std::borrow::Cow;

use paper_corpus::{Paper, Section, placeholder};
use text_baselines::{Error, Result, SparseMatrix, TfIdf, TfIdfSettings};

use super::reading::Reading;

const LONGEST_PHRASE: usize = 3;
const MIN_PAPERS: usize = 3;
const MAX_PHRASES: usize = 30_000;
const MAX_PHRASES_WITH_RARE: usize = 100_000;

/// Opens every sentence, so that "However" differs from "however".
pub(super) const START: &str = "^";
/// Ends a phrase.
const BREAK: &str = "";
/// The punctuation that takes part in phrases.
const MARKS: [&str; 6] = [",", ";", ":", "?", "(", ")"];

/// What one token adds to the log-odds.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct TokenShare {
    pub section: Section,
    /// The sentence's index in [`Paper::section`].
    pub sentence: usize,
    /// The token's index in the sentence's [`Reading::tokens`].
    pub token: usize,
    pub share: f64,
}

/// Every token's share under these weights, in reading order.
///
/// A phrase's share is divided evenly among its occurrences and their tokens. Punctuation's part goes to the
/// token beside it.
pub(super) fn explain(
    phrases: Option<&TfIdf>,
    weights: &[f32],
    paper: &Paper,
    reading: &Reading,
) -> Vec<TokenShare> {
    let mut shares = Vec::new();
    let mut texts = Vec::new();
    let mut owners = Vec::new();
    for (section, sentence, text) in reading.sentences(paper) {
        for (piece, token) in pieces(text, reading) {
            texts.push(piece);
            owners.push(shares.len() + token);
        }
        shares.extend((0..reading.tokens(text).count()).map(|token| TokenShare {
            section,
            sentence,
            token,
            share: 0.0,
        }));
    }
    let Some(phrases) = phrases else { return shares };
    let mut occurrences = phrases.occurrences(&texts);
    occurrences.sort_by_key(|occurrence| occurrence.column);
    for (places, (column, value)) in
        occurrences.chunk_by(|a, b| a.column == b.column).zip(phrases.row(&texts))
    {
        let whole = f64::from(weights[column as usize]) * f64::from(value);
        let parts = places.len() * places[0].tokens.len();
        for piece in places.iter().flat_map(|place| place.tokens.clone()) {
            shares[owners[piece]].share += whole / parts as f64;
        }
    }
    shares
}

/// The phrases, unless the papers share none, and each paper's row. Authors are never read.
pub(super) fn find_phrases(
    papers: &[&Paper],
    reading: &Reading,
    rare_phrases: bool,
) -> Result<(Option<TfIdf>, SparseMatrix)> {
    let most_phrases = if rare_phrases { MAX_PHRASES_WITH_RARE } else { MAX_PHRASES };
    let settings = TfIdfSettings::default()
        .with_max_ngram(LONGEST_PHRASE)
        .with_min_df(MIN_PAPERS)
        .with_max_features(most_phrases)
        .with_binary(true)
        .with_idf(rare_phrases);
    match settings.fit(papers.iter().map(|paper| document(paper, reading))) {
        Ok((phrases, rows)) => Ok((Some(phrases), rows)),
        Err(Error::NoTerms { .. }) => no_phrases(papers),
        Err(error) => Err(error),
    }
}

pub(super) fn no_phrases(papers: &[&Paper]) -> Result<(Option<TfIdf>, SparseMatrix)> {
    Ok((None, SparseMatrix::from_rows(0, papers.iter().map(|_| []))?))
}

pub(super) fn document<'a>(paper: &'a Paper, reading: &'a Reading) -> impl Iterator<Item = Cow<'a, str>> {
    reading.sentences(paper).flat_map(|(_, _, text)| pieces(text, reading)).map(|(piece, _)| piece)
}

/// What phrases are made of in one sentence, each with the index of the token that it belongs to.
fn pieces<'a>(sentence: &'a str, reading: &Reading) -> Vec<(Cow<'a, str>, usize)> {
    let mut pieces = vec![(Cow::Borrowed(START), 0)];
    let mut end = 0;
    let mut last = None;
    for (index, token) in reading.tokens(sentence).enumerate() {
        let gap = &sentence[end..token.span.start];
        // A hyphen counts only inside a compound, since formats spell dashes differently.
        let between = marks(gap).chain((gap == "-").then_some("-"));
        pieces.extend(between.map(|mark| (Cow::Borrowed(mark), last.unwrap_or(0))));
        let kept = reading.is_prose(&token.text)
            || MARKS.contains(&&*token.text)
            || [placeholder::CITATION, placeholder::REFERENCE].contains(&&*token.text);
        end = token.span.end;
        last = Some(index);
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

#[cfg(test)]
mod tests {
    use paper_text::Tokenizer;

    use super::*;

    fn reading(tokenizer: Tokenizer) -> Reading {
        Reading { sections: Vec::new(), tokenizer }
    }

    #[test]
    fn phrases_hold_words_and_punctuation_but_no_debris() {
        let (texts, owners): (Vec<_>, Vec<_>) =
            pieces("Yet, a well-known <math> - x 3 (<cite>)?", &reading(Tokenizer::Papers))
                .into_iter()
                .unzip();
        assert_eq!(texts.join("|"), "^|yet|,|a|well|-|known||||(|<cite>|)|?|");
        assert_eq!(owners, [0, 0, 0, 1, 2, 2, 3, 4, 5, 6, 6, 7, 7, 7, 7]);
        assert_eq!(pieces("(?)", &reading(Tokenizer::Papers)), []);
    }

    #[test]
    fn a_rare_phrase_outweighs_a_common_one_if_that_is_asked_for() {
        let titled = |title: &str| {
            let mut paper = Paper::new("p");
            paper.title = title.into();
            paper
        };
        let common = titled("common");
        let rare = titled("rare");
        let papers = Vec::from_iter((0..39).map(|at| if at < MIN_PAPERS { &rare } else { &common }));
        let reading = Reading { sections: vec![Section::Title], tokenizer: Tokenizer::Papers };
        let largest_over_least = |rare_phrases| {
            let phrases = find_phrases(&papers, &reading, rare_phrases).unwrap().0.unwrap();
            let row = phrases.row(document(&rare, &reading));
            let values = || row.iter().map(|&(_, value)| value);
            values().fold(0.0, f32::max) / values().fold(1.0, f32::min)
        };
        assert_eq!(largest_over_least(false), 1.0);
        // Every paper has the sentence's start, and three have "rare": 1 + ln(40 / 4).
        assert!((largest_over_least(true) - 3.3026).abs() < 1e-3);
    }

    #[test]
    fn the_general_tokeniser_gives_marks_citations_and_ideographs_their_place() {
        let found = pieces("潮汐, x <cite> rise?", &reading(Tokenizer::General));
        let (texts, owners): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        assert_eq!(texts.join("|"), "^|潮|汐|,|||<cite>||rise|?|");
        assert_eq!(owners, [0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 8]);
    }
}
