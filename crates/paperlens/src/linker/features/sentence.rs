//! The features of a sentence that hold whatever the citance is.

use paper_corpus::Section;
use paper_corpus::scisumm::Reference;

use super::text::Text;
use super::vectors::Vectors;

pub(super) const COUNT: usize = 16;
/// Past this many words, a "sentence" is probably a table.
const LONG_WORDS: f64 = 45.0;

pub(super) struct Priors {
    pub values: [f64; COUNT],
    /// In the abstract, the introduction or the conclusion.
    pub is_overview: bool,
    /// It has a percentage or a decimal number.
    pub has_figure: bool,
}

/// `uses` says how often the paper has a term.
pub(super) fn of_sentences(
    reference: &Reference,
    texts: &[Text],
    vectors: &Vectors,
    new_terms: &[Vec<&str>],
    uses: impl Fn(&str) -> usize,
) -> Vec<Priors> {
    use Section::{Abstract, Conclusion, Introduction, Title};
    let title =
        texts.iter().zip(&reference.sentences).filter(|(_, sentence)| sentence.section == Some(Title));
    let like_title = vectors.cosines(title.flat_map(|(text, _)| &text.terms));
    let centralities = vectors.centralities();
    let mean_centrality = (centralities.iter().sum::<f64>() / texts.len() as f64).max(1e-6);
    let runs = reference.sentences.chunk_by(|a, b| a.section == b.section);
    let placed = runs.flat_map(|run| run.iter().enumerate()).zip(texts).enumerate();

    let priors = placed.map(|(at, ((within_section, sentence), text))| {
        let is_in = |section| sentence.section == Some(section);
        let words = text.words.len() as f64;
        let names_itself = text.words.windows(2).any(|pair| {
            ["this", "present"].contains(&&*pair[0])
                && ["paper", "work", "article", "study"].contains(&&*pair[1])
        });
        let values = [
            is_in(Title).into(),
            is_in(Abstract).into(),
            is_in(Conclusion).into(),
            sentence.section.is_none().into(),
            at as f64 / texts.len() as f64,
            (within_section as f64).ln_1p(),
            words.ln_1p(),
            (words / LONG_WORDS).max(1.0).ln(),
            share_of_letters(&sentence.text),
            text.has_any(&["we", "our"]).into(),
            names_itself.into(),
            text.has_any(&["figure", "fig", "table", "section"]).into(),
            text.has_any(&["example", "instance"]).into(),
            if is_in(Title) { 0.0 } else { like_title[at] },
            centralities[at] / mean_centrality,
            // How much of the paper's recurring vocabulary it introduces.
            new_terms[at].iter().map(|term| (uses(term) as f64).ln()).sum::<f64>().ln_1p(),
        ];
        Priors {
            values,
            is_overview: [Abstract, Introduction, Conclusion].into_iter().any(is_in),
            has_figure: text.has_percent || text.terms.iter().any(|term| term.contains('.')),
        }
    });
    priors.collect()
}

/// Low in formulas and tables. An accent counts the same whether or not it is a character of its own.
fn share_of_letters(text: &str) -> f64 {
    let characters = || text.chars().filter(|mark| !('\u{300}'..='\u{36f}').contains(mark));
    let letters = characters().filter(|&letter| letter.is_alphabetic() || letter == ' ').count();
    letters as f64 / characters().count().max(1) as f64
}
