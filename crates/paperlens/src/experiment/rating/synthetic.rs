//! A generated corpus with a planted signal, for trying things out.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::experiment::nonsense::word;
use crate::{Corpus, Paper, Result, Section};

const ID_PREFIX: &str = "synthetic-";
const ACCEPTED_SHARE: f64 = 0.45;
const FILLER_WORDS: usize = 60;
const CUES_PER_SENTENCE: usize = 2;

/// Each section's number of items, and the chance that an item's cue sides with the paper's label.
const SECTIONS: [(Section, usize, f64); 7] = [
    (Section::Title, 1, 0.55),
    (Section::Authors, 2, 0.72),
    (Section::Abstract, 2, 0.75),
    (Section::Introduction, 2, 0.62),
    (Section::RelatedWork, 2, 0.50),
    (Section::Methods, 3, 0.57),
    (Section::Conclusion, 1, 0.70),
];

/// A labelled corpus of nonsense papers with all seven sections, the same for the same seed.
///
/// Each sentence and author hints at the label, and is often wrong. The abstract tells most, then the authors,
/// conclusion, introduction, methods and title; related work tells nothing. A report on it says that it is
/// synthetic, even after the corpus was written and read back.
///
/// # Errors
/// If `papers` is 0. With fewer than about 100, a round may lack one of the classes.
pub fn synthetic_corpus(papers: usize, seed: u64) -> Result<Corpus> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Ok(Corpus::new("synthetic", (0..papers).map(|number| paper(number, &mut rng)).collect())?)
}

/// Whether every paper came from [`synthetic_corpus`], to judge by its id.
pub fn is_synthetic(corpus: &Corpus) -> bool {
    corpus.papers().iter().all(|paper| paper.id.starts_with(ID_PREFIX))
}

fn paper(number: usize, rng: &mut ChaCha8Rng) -> Paper {
    let mut paper = Paper::new(format!("{ID_PREFIX}{number}"));
    let accepted = rng.random_bool(ACCEPTED_SHARE);
    paper.accepted = Some(accepted);
    for (position, (section, items, agreement)) in SECTIONS.into_iter().enumerate() {
        let item = |_| {
            // Each section has cues of its own: two that speak for the paper and two against.
            let side = usize::from(rng.random_bool(agreement) == accepted);
            let cue = word(FILLER_WORDS + 4 * position + 2 * side + rng.random_range(0..2));
            if section == Section::Authors { format!("Author {cue}") } else { sentence(&cue, rng) }
        };
        paper.set_section(section, (0..items).map(item).collect());
    }
    paper
}

fn sentence(cue: &str, rng: &mut ChaCha8Rng) -> String {
    let length = rng.random_range(3..6);
    let mut words: Vec<String> = (0..length).map(|_| word(rng.random_range(0..FILLER_WORDS))).collect();
    for _ in 0..CUES_PER_SENTENCE {
        words.insert(rng.random_range(0..=words.len()), cue.to_owned());
    }
    words.join(" ")
}
