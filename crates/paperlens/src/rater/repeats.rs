//! Text that a paper has said before, which counts once.

use std::borrow::Cow;
use std::hash::BuildHasher;

use paper_corpus::{Paper, Section};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::RaterConfig;

/// Sentences are compared by their runs of this many words, so that a changed word hides no repeat.
const RUN: usize = 4;
/// A sentence is a repeat if more than this share of its words lie in runs that came before.
const REPEATED: f64 = 0.85;

/// The papers as a model with these settings reads them.
pub(super) fn said_once<'a>(papers: &[&'a Paper], config: &RaterConfig) -> Vec<Cow<'a, Paper>> {
    let read = |&paper: &&'a Paper| {
        if config.skip_repeats { blank_repeats(paper, config) } else { Cow::Borrowed(paper) }
    };
    papers.par_iter().map(read).collect()
}

/// Says so if a notable part of `paper` is not in `read`.
pub(super) fn warning(paper: &Paper, read: &Paper) -> Option<String> {
    let sentences = |paper: &Paper| {
        Section::BODY
            .iter()
            .flat_map(|&section| paper.section(section))
            .filter(|text| !text.is_empty())
            .count()
    };
    let all = sentences(paper);
    let repeats = all - sentences(read);
    (repeats > 1 && 10 * repeats > all)
        .then(|| format!("{repeats} of its {all} sentences repeat earlier ones, and count once"))
}

/// A repeat is left as an empty sentence, so that the others keep their places.
fn blank_repeats<'a>(paper: &'a Paper, config: &RaterConfig) -> Cow<'a, Paper> {
    let mut read = Cow::Borrowed(paper);
    let mut seen = FxHashSet::default();
    for section in Section::BODY.into_iter().filter(|section| config.sections.contains(section)) {
        let mut is_new = |sentence: &String| {
            let words = config.tokenizer.tokens(sentence).map(|token| FxBuildHasher.hash_one(&*token.text));
            !is_repeat(&Vec::from_iter(words), &mut seen)
        };
        let kept = Vec::from_iter(
            paper.section(section).iter().map(|text| if is_new(text) { text.as_str() } else { "" }),
        );
        if kept != paper.section(section) {
            read.to_mut().set_section(section, kept.into_iter().map(str::to_owned).collect());
        }
    }
    read
}

/// Adds the sentence's runs to `seen`. A short sentence is one run.
fn is_repeat(words: &[u64], seen: &mut FxHashSet<u64>) -> bool {
    let length = words.len().clamp(1, RUN);
    let runs = Vec::from_iter(words.windows(length).map(|run| FxBuildHasher.hash_one(run)));
    let mut covered = 0;
    let mut covered_to = 0;
    for (start, _) in runs.iter().enumerate().filter(|(_, run)| seen.contains(run)) {
        covered += start + length - start.max(covered_to);
        covered_to = start + length;
    }
    seen.extend(runs);
    covered as f64 > REPEATED * words.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_altered_and_joined_repeats_are_blanked_in_place() {
        let first = "Snails cross the garden path in under an hour when the stones are wet.";
        let second = "Slugs take far longer than that.";
        let mut paper = Paper::new("p");
        paper.r#abstract = vec![first.into(), second.into()];
        paper.methods = vec![
            first.to_uppercase(),
            "Snails cross the garden path only at night, as we found.".into(),
            first.replace("hour", "era"),
            format!("{second} {first}"),
            "See above.".into(),
            "See above.".into(),
        ];
        let read = blank_repeats(&paper, &RaterConfig::default());
        assert_eq!(read.r#abstract, paper.r#abstract);
        assert_eq!(read.methods, ["", &paper.methods[1], "", "", "See above.", ""]);
        assert_eq!(
            warning(&paper, &read).unwrap(),
            "4 of its 8 sentences repeat earlier ones, and count once"
        );
        let hidden = blank_repeats(&paper, &RaterConfig::default().without(Section::Abstract));
        assert_eq!(hidden.methods[0], paper.methods[0]);
    }
}
