use std::hash::{DefaultHasher, Hash, Hasher};

use paper_corpus::{Check, Corpus, ModelLimits, Paper, Section, Sign};

use crate::labelled;

fn check(papers: Vec<Paper>) -> Check {
    Corpus::new("c", papers).unwrap().check(ModelLimits::default())
}

/// Papers whose words have nothing to do with their labels.
fn clean(count: usize, seed: usize) -> Vec<Paper> {
    let mut papers = labelled(count);
    for (index, paper) in papers.iter_mut().enumerate() {
        let word = |position: usize| {
            let mut hasher = DefaultHasher::new();
            (seed, index, position).hash(&mut hasher);
            format!("w{}", hasher.finish() % 150)
        };
        paper.r#abstract = vec![(0..60).map(word).collect::<Vec<_>>().join(" ")];
    }
    papers
}

#[test]
fn lengths_and_cuts_are_counted() {
    let mut papers = labelled(4);
    papers[0].methods = vec!["a b c d e".into(), "a b".into(), "a".into()];
    papers[1].methods = vec!["a b".into()];
    papers[2].authors = vec!["Ada Example".into(), "Bob Sample".into()];
    papers[3].accepted = None;
    let mut limits = ModelLimits::default();
    (limits.words, limits.sentences, limits.authors) = (3, 2, 1);
    let check = Corpus::new("c", papers).unwrap().check(limits);
    assert_eq!([check.papers, check.accepted, check.rejected, check.unlabelled], [4, 2, 1, 1]);
    let (authors, methods) = (&check.sections[1], &check.sections[5]);
    assert_eq!(
        (methods.share, methods.median_sentences, methods.median_words, methods.max_words),
        (0.5, 2, 5, 8)
    );
    assert_eq!(
        [methods.words, methods.words_cut, methods.long_sentences, methods.long_papers],
        [10, 3, 1, 1]
    );
    assert_eq!([authors.words_cut, authors.long_papers], [1, 1]);
    assert!(check.problems[0].starts_with("c: the validation part of round 0 has no papers"));
}

#[test]
fn duplicates_count_only_across_folds() {
    let mut papers = labelled(40);
    let twin =
        |same: bool| (1..40).find(|&other| (papers[other].fold() == papers[0].fold()) == same).unwrap();
    let (near, far) = (twin(true), twin(false));
    papers[0].title = "Counting Gulls on Piers".into();
    papers[near].title = papers[0].title.clone();
    assert!(check(papers.clone()).duplicates.is_empty());
    papers[far].title = "COUNTING GULLS, ON PIERS!".into();
    let found = check(papers).duplicates;
    assert_eq!((found.len(), found[0].ids.len(), found[0].same), (1, 3, Section::Title));
}

#[test]
fn a_stock_phrase_is_flagged_once_and_whole() {
    let mut papers = clean(100, 0);
    for paper in papers.iter_mut().filter(|paper| paper.accepted == Some(false)).skip(1) {
        paper.introduction = vec!["Anonymous authors Paper under double-blind review".into()];
    }
    papers.iter_mut().for_each(|paper| paper.introduction.push("Other authors review it.".into()));
    let check = check(papers);
    let line = "\"Anonymous authors Paper under double-blind review\" (introduction): 0 of 50 accepted, 49 of 50 rejected";
    assert!(check.giveaways.len() == 1 && check.to_string().contains(line), "{check}");
}

#[test]
fn a_leak_in_part_of_a_class_is_flagged() {
    let mut papers = clean(400, 0);
    for paper in papers.iter_mut().step_by(8) {
        paper.r#abstract.push("We thank the reviewers".into());
        paper.year = Some(2022);
    }
    papers.iter_mut().step_by(2).for_each(|paper| paper.authors = vec![paper.id.clone()]);
    let found: Vec<_> = check(papers)
        .giveaways
        .into_iter()
        .map(|found| (found.sign, found.accepted, found.rejected))
        .collect();
    let phrase = Sign::Phrase { text: "We thank the reviewers".into(), section: Section::Abstract };
    let missing = Sign::Missing { section: Section::Authors };
    assert_eq!(found, [(missing, 0, 200), (Sign::Year { year: Some(2022) }, 50, 0), (phrase, 50, 0)]);
}

#[test]
fn clean_corpora_raise_no_alarm() {
    for (seed, count) in [6, 12, 20, 30, 60, 200].into_iter().enumerate() {
        let check = check(clean(count, seed));
        assert!(check.giveaways.is_empty() && check.duplicates.is_empty(), "{check}");
    }
}

#[test]
#[ignore = "needs PAPERLENS_DOCLING"]
fn real_docling_papers_keep_their_sections_and_lose_their_checklists() {
    let folder = std::env::var_os("PAPERLENS_DOCLING").expect("PAPERLENS_DOCLING is not set");
    let corpus = Corpus::read(folder).unwrap();
    // Counted in the files.
    assert_eq!(corpus.papers().iter().map(|paper| paper.authors.len()).collect::<Vec<_>>(), [3, 3, 6, 18]);
    assert!(corpus.check(ModelLimits::default()).sections.iter().all(|section| section.share == 1.0));
    let text = serde_json::to_string(corpus.papers()).unwrap();
    for dropped in
        ["Justification:", "latexi", "<!--", "Work done during", "while not converged", "Overview of USPL"]
    {
        assert!(!text.contains(dropped), "{dropped}");
    }
}
