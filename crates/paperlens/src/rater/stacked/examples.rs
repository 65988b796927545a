//! Generated papers for the members' tests.

use paper_corpus::{Paper, Section};
use paper_text::Tokenizer;
use text_baselines::Stored;

use super::reading::Reading;

pub(super) fn reading(sections: &[Section]) -> Reading {
    Reading { sections: sections.to_vec(), tokenizer: Tokenizer::Papers }
}

/// Two in five are accepted, and differ from the rest in wording, make-up and one author.
pub(super) fn papers() -> (Vec<Paper>, Vec<bool>) {
    let paper = |index: usize| {
        let accepted = index % 5 < 2;
        let (author, sentence) = match accepted {
            true => ("Ada Example", "Notably, we prove Theorem <ref> for <math>."),
            false => ("Bob Sample", "In order to be good, the technique is applied."),
        };
        let mut paper = Paper::new(format!("p{index}"));
        paper.title = "Snails at Scale".to_owned();
        paper.authors = vec![format!("Placeholder {index}"), author.to_owned()];
        paper.r#abstract = vec!["Snails are slow.".to_owned(); 1 + index % 3];
        paper.methods = vec![sentence.to_owned()];
        (paper, accepted)
    };
    (0..40).map(paper).unzip()
}

/// The model as a file would give it back.
pub(super) fn stored<T: Stored>(model: &T) -> T {
    let (header, arrays) = model.to_parts();
    T::from_parts(serde_json::from_str(&serde_json::to_string(&header).unwrap()).unwrap(), arrays).unwrap()
}

/// Checks that held-out scores rank the papers rightly, and do not depend on their own fold's labels.
pub(super) fn assert_held_out(
    scores: impl Fn(&[&Paper], &[bool], &[usize]) -> text_baselines::Result<Vec<f64>>,
) {
    let (papers, mut labels) = papers();
    let papers: Vec<&Paper> = papers.iter().collect();
    let folds: Vec<usize> = (0..papers.len()).map(|index| index / 10).collect();
    let honest = scores(&papers, &labels, &folds).unwrap();
    assert_eq!(paper_train::metrics::auc(&honest, &labels), Ok(1.0));
    labels[..10].iter_mut().for_each(|label| *label = !*label);
    let flipped = scores(&papers, &labels, &folds).unwrap();
    assert_eq!(flipped[..10], honest[..10]);
    assert_ne!(flipped[10..], honest[10..]);
}
