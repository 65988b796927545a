//! The features of a sentence that hold whatever the citance is.

use paper_corpus::Section;

use crate::linker::index::PaperIndex;
use crate::linker::text::Text;

/// Past this many words, a "sentence" is probably a table.
const LONG_WORDS: f64 = 45.0;

fn is_in(paper: &PaperIndex, section: Section) -> Vec<f64> {
    paper.searched.iter().map(|sentence| (sentence.section == Some(section)).into()).collect()
}

fn each(paper: &PaperIndex, value: impl Fn(&Text) -> f64) -> Vec<f64> {
    paper.sentences.iter().map(value).collect()
}

pub(super) fn in_title(paper: &PaperIndex) -> Vec<f64> {
    is_in(paper, Section::Title)
}

pub(super) fn in_abstract(paper: &PaperIndex) -> Vec<f64> {
    is_in(paper, Section::Abstract)
}

pub(super) fn in_conclusion(paper: &PaperIndex) -> Vec<f64> {
    is_in(paper, Section::Conclusion)
}

/// Acknowledgements and the like. An appendix counts as the body does, since no training paper has one.
pub(super) fn outside_sections(paper: &PaperIndex) -> Vec<f64> {
    paper
        .searched
        .iter()
        .map(|sentence| (sentence.section.is_none() && !sentence.in_appendix).into())
        .collect()
}

pub(super) fn place_in_paper(paper: &PaperIndex) -> Vec<f64> {
    let count = paper.sentences.len();
    (0..count).map(|at| at as f64 / count as f64).collect()
}

pub(super) fn place_in_section(paper: &PaperIndex) -> Vec<f64> {
    let sections = paper.searched.chunk_by(|a, b| a.section == b.section);
    sections.flat_map(|section| 0..section.len()).map(|at| (at as f64).ln_1p()).collect()
}

pub(super) fn length(paper: &PaperIndex) -> Vec<f64> {
    each(paper, |text| (text.words.len() as f64).ln_1p())
}

pub(super) fn excess_length(paper: &PaperIndex) -> Vec<f64> {
    each(paper, |text| (text.words.len() as f64 / LONG_WORDS).max(1.0).ln())
}

/// Low in formulas and tables. An accent counts the same whether or not it is a character of its own.
pub(super) fn share_of_letters(paper: &PaperIndex) -> Vec<f64> {
    let share = |text: &str| {
        let characters = || text.chars().filter(|mark| !('\u{300}'..='\u{36f}').contains(mark));
        let letters = characters().filter(|&letter| letter.is_alphabetic() || letter == ' ').count();
        letters as f64 / characters().count().max(1) as f64
    };
    paper.searched.iter().map(|sentence| share(&sentence.text)).collect()
}

pub(super) fn first_person(paper: &PaperIndex) -> Vec<f64> {
    each(paper, |text| text.has_any(&["we", "our"]).into())
}

pub(super) fn names_itself(paper: &PaperIndex) -> Vec<f64> {
    let is_own_name = |pair: &[String]| {
        ["this", "present"].contains(&&*pair[0]) && ["paper", "work", "article", "study"].contains(&&*pair[1])
    };
    each(paper, |text| text.words.windows(2).any(is_own_name).into())
}

pub(super) fn cross_reference(paper: &PaperIndex) -> Vec<f64> {
    each(paper, |text| text.has_any(&["figure", "fig", "table", "section"]).into())
}

pub(super) fn gives_example(paper: &PaperIndex) -> Vec<f64> {
    each(paper, |text| text.has_any(&["example", "instance"]).into())
}

/// Zero for the title itself.
pub(super) fn like_title(paper: &PaperIndex) -> Vec<f64> {
    let is_title = |at: usize| paper.searched[at].section == Some(Section::Title);
    let title = paper.sentences.iter().enumerate().filter(|&(at, _)| is_title(at));
    let cosines = paper.term_vectors.cosines(title.flat_map(|(_, text)| &text.terms));
    cosines.into_iter().enumerate().map(|(at, cosine)| if is_title(at) { 0.0 } else { cosine }).collect()
}

pub(super) fn centrality(paper: &PaperIndex) -> Vec<f64> {
    let centralities = paper.term_vectors.centralities();
    let mean = (centralities.iter().sum::<f64>() / centralities.len() as f64).max(1e-6);
    centralities.into_iter().map(|centrality| centrality / mean).collect()
}

/// How much of the paper's recurring vocabulary it introduces.
pub(super) fn introduces_terms(paper: &PaperIndex) -> Vec<f64> {
    let worth =
        |terms: Vec<&str>| terms.iter().map(|term| (paper.uses(term) as f64).ln()).sum::<f64>().ln_1p();
    paper.new_terms().into_iter().map(worth).collect()
}
