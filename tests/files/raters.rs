//! A tiny rater of each kind, and a checkpoint, all of the synthetic corpus.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use paperlens::report::{CsvReport, HtmlReport, quality};
use paperlens::{Checkpoints, Corpus, Paper, Precision, Rater, RaterConfig, RaterKind, Section, Tokenizer};
use serde_json::json;

use crate::damage::{assert_survives_damage, edited};
use crate::layout::Layout;
use crate::saved::{assert_as_when_saved, corpus, cpu, saved};

/// Each of the stack's three networks makes six updates, so this is within the second.
const INTERRUPTED_AFTER: usize = 9;

fn tiny(kind: RaterKind) -> RaterConfig {
    let mut config = RaterConfig::new(kind);
    let mhcnn = &mut config.mhcnn;
    let flat = &mut config.flat;
    let train = &mut config.train;
    mhcnn.embedding = 4;
    mhcnn.filters = 4;
    mhcnn.embedding_deviation = 1.0;
    flat.embedding = 4;
    flat.filters = 3;
    flat.hidden = 4;
    flat.embedding_deviation = 1.0;
    train.epochs = 3;
    train.batch_size = 30;
    train.learning_rate = 0.1;
    train.validate_every = 2;
    if kind == RaterKind::MhcnnTuned {
        config.precision = Precision::F16;
    }
    config.tfidf = config.tfidf.with_max_features(40);
    config
}

fn model_file(kind: RaterKind) -> PathBuf {
    saved(&format!("{kind}.safetensors"), |path| {
        Rater::train(&corpus(), &tiny(kind), &cpu(), drop).unwrap().save(path).unwrap();
    })
}

/// A stack of three members, in another order than the first release's.
fn other_members_file() -> PathBuf {
    saved("stacked-members.safetensors", |path| {
        let config = tiny(RaterKind::Stacked).with_members(["authors", "make-up", "n-grams"]);
        Rater::train(&corpus(), &config, &cpu(), drop).unwrap().save(path).unwrap();
    })
}

/// The paper with a mark after each sentence of its abstract. The papers' own tokeniser reads none.
fn marked(paper: &Paper, mark: char) -> Paper {
    let mut paper = paper.clone();
    paper.r#abstract.iter_mut().for_each(|sentence| sentence.push(mark));
    paper
}

/// Accepted papers exclaim, and rejected ones end in a full stop.
fn exclaiming_corpus() -> Corpus {
    let mark = |paper: &Paper| marked(paper, if paper.accepted == Some(true) { '!' } else { '.' });
    Corpus::new("synthetic", corpus().papers().iter().map(mark).collect()).unwrap()
}

fn other_tokenizer_file() -> PathBuf {
    saved("stacked-general.safetensors", |path| {
        let config = tiny(RaterKind::Stacked).with_tokenizer(Tokenizer::General);
        Rater::train(&exclaiming_corpus(), &config, &cpu(), drop).unwrap().save(path).unwrap();
    })
}

fn checkpoint_file() -> PathBuf {
    saved("stacked.checkpoint", |path| {
        let folder = tempfile::tempdir().unwrap();
        let checkpoints = Checkpoints::at(folder.path().join("checkpoint")).every(Duration::ZERO);
        let run = Rater::train_with_checkpoints(
            &corpus(),
            &tiny(RaterKind::Stacked),
            &cpu(),
            &checkpoints,
            |progress| {
                if progress.step == INTERRUPTED_AFTER + 1 {
                    fs::copy(checkpoints.path(), path).unwrap();
                }
            },
        );
        run.unwrap();
    })
}

/// Goes on with the run that made the saved stack, and also gives its steps.
fn resume(corpus: &Corpus, config: &RaterConfig, path: &Path) -> paperlens::Result<(Rater, Vec<usize>)> {
    let checkpoints = Checkpoints::at(path).resuming();
    let mut steps = Vec::new();
    let rater =
        Rater::train_with_checkpoints(corpus, config, &cpu(), &checkpoints, |now| steps.push(now.step))?;
    Ok((rater, steps))
}

fn stack() -> Rater {
    Rater::load(model_file(RaterKind::Stacked), &cpu()).unwrap()
}

#[test]
fn each_saved_rater_gives_the_probabilities_that_it_gave() {
    let corpus = corpus();
    for kind in RaterKind::all() {
        let rater = Rater::load(model_file(kind), &cpu()).unwrap();
        assert_eq!((rater.config().kind(), &rater.record().data.hash), (kind, &corpus.hash()));
        assert_as_when_saved(&model_file(kind), &rater.probabilities(&corpus.papers()[..8]).unwrap(), 1e-5);
    }
}

#[test]
fn an_old_stack_works_beside_stacks_of_other_members_and_another_tokeniser() {
    let files = [model_file(RaterKind::Stacked), other_members_file(), other_tokenizer_file()];
    let raters = files.each_ref().map(|file| Rater::load(file, &cpu()).unwrap());
    let corpus = exclaiming_corpus();
    for (file, rater) in files.iter().zip(&raters) {
        assert_as_when_saved(file, &rater.probabilities(&corpus.papers()[..8]).unwrap(), 1e-5);
    }

    let paper = &corpus.papers()[0];
    let [old, fewer, general] = raters.each_ref().map(|rater| rater.rate(paper).unwrap().explanation);
    let members =
        [&old, &fewer].map(|reasons| Vec::from_iter(reasons.members.iter().map(|share| share.name)));
    assert_eq!(
        members,
        [&["mhcnn", "n-grams", "authors", "make-up"][..], &["authors", "make-up", "n-grams"]]
    );
    // Only the general tokeniser gives the mark a share.
    let shares = [&old, &general].map(|reasons| reasons.sections[&Section::Abstract].words[0].len());
    let words = paper.r#abstract[0].split(' ').count();
    assert_eq!(shares, [words, words + 1]);
}

#[test]
fn every_kind_of_model_reads_with_its_own_tokeniser() {
    let corpus = exclaiming_corpus();
    let paper = Paper::new("draft").with_text(Section::Abstract, "baba deba fiba");
    let papers = ['!', '.'].map(|mark| marked(&paper, mark));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    for kind in ["logistic", "cnn", "mhcnn", "stacked"].map(|name| name.parse().unwrap()) {
        let old = Rater::load(model_file(kind), &cpu()).unwrap().probabilities(&papers).unwrap();
        assert!((old[0] - old[1]).abs() < 1e-6, "{kind}: {old:?}");

        let config = tiny(kind).with_tokenizer(Tokenizer::General).with_sections([Section::Abstract]);
        Rater::train(&corpus, &config, &cpu(), drop).unwrap().save(&path).unwrap();
        let general = Rater::load(&path, &cpu()).unwrap().probabilities(&papers).unwrap();
        assert!((general[0] - general[1]).abs() > 1e-4, "{kind}: {general:?}");
    }
}

#[test]
fn the_page_shades_the_tokens_of_its_raters_tokeniser() {
    let rater = Rater::load(other_tokenizer_file(), &cpu()).unwrap();
    let paper = Paper::new("draft").with_text(Section::Abstract, "baba, deba fiba goba!");
    let mut rating = rater.rate(&paper).unwrap();
    rating.explanation.sections.get_mut(&Section::Abstract).unwrap().words =
        vec![vec![0.1, 0.2, 0.9, 0.3, 0.1, 0.2]];
    let mut page = HtmlReport::new(Vec::new(), &rater).unwrap();
    page.add(&paper, &rating).unwrap();
    // The comma is the second token, so the third is "deba".
    assert!(String::from_utf8(page.finish().unwrap()).unwrap().contains(r#"title="+0.90">deba</mark>"#));
}

/// The first release's stack with only these members, by their places in it, and none of the others' parts.
fn stack_of(places: &[usize]) -> Rater {
    let bytes = edited(&model_file(RaterKind::Stacked), |Layout { fields, tensors, .. }| {
        let names = ["mhcnn", "n-grams", "authors", "make-up"];
        fields["members"] = places.iter().map(|&at| names[at]).collect();
        fields["combiner"]["features"] =
            places.iter().map(|&at| fields["combiner"]["features"][at].clone()).collect();
        for (part, users) in [("mhcnn", &[0][..]), ("text", &[1, 3]), ("authors", &[2])] {
            if !users.iter().any(|user| places.contains(user)) {
                fields.as_object_mut().unwrap().retain(|name, _| !name.starts_with(part));
                tensors.retain(|tensor| !tensor.name.starts_with(part));
            }
        }
    });
    Rater::from_bytes("edited", &bytes, &cpu()).unwrap()
}

#[test]
fn a_stack_adds_up_the_members_that_its_file_names() {
    let papers = &corpus().into_papers()[..1];
    let whole = stack().rate(&papers[0]).unwrap().explanation;
    for places in [&[3, 2, 1, 0][..], &[1, 2], &[3, 0], &[0], &[1], &[2], &[3]] {
        let log_odds = whole.baseline + places.iter().map(|&at| whole.members[at].log_odds).sum::<f64>();
        let rater = stack_of(places);
        let rating = rater.rate(&papers[0]).unwrap();
        for probability in [rating.probability, rater.probabilities(papers).unwrap()[0]] {
            assert!((probability - 1.0 / (1.0 + (-log_odds).exp())).abs() < 1e-6, "{places:?}");
        }
        assert_eq!(rating.explanation.counts.is_empty(), !places.contains(&3));
        use_fully(&rater, papers);
    }
}

#[test]
fn what_a_later_release_added_is_named() {
    let changes: [(fn(&mut Layout), _); 3] = [
        (|file| file.fields["members"][1] = json!("reviews"), "needs the stack member `reviews`"),
        (|file| file.fields["text"]["makeup"][0][0] = json!("footnotes"), "footnotes"),
        (|file| file.fields["config"]["tokenizer"] = json!("papers-9"), "papers-9"),
    ];
    for (change, cause) in changes {
        let bytes = edited(&other_members_file(), change);
        let refusal = Rater::from_bytes("later", &bytes, &cpu()).unwrap_err().to_string();
        assert!(refusal.contains(cause) && refusal.contains("upgrade Paperlens"), "{refusal}");
    }
}

#[test]
fn a_checkpoint_is_not_resumed_with_other_members_or_another_tokeniser() {
    let config = stack().config().clone();
    for (config, cause) in [
        (config.clone().with_members(["mhcnn"]), "`members`"),
        (config.with_tokenizer(Tokenizer::General), "`tokenizer`"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let copy = folder.path().join("checkpoint");
        fs::copy(checkpoint_file(), &copy).unwrap();
        let refusal = resume(&corpus(), &config, &copy).unwrap_err().to_string();
        assert!(refusal.contains("cannot be resumed") && refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn the_saved_checkpoint_still_ends_in_the_saved_model() {
    let corpus = corpus();
    let unbroken = stack();
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("checkpoint");
    fs::copy(checkpoint_file(), &copy).unwrap();
    let (rater, steps) = resume(&corpus, unbroken.config(), &copy).unwrap();
    assert_eq!(steps, Vec::from_iter(INTERRUPTED_AFTER + 1..=18));
    // Another processor rounds otherwise, so the bits may differ.
    assert_as_when_saved(
        &model_file(RaterKind::Stacked),
        &rater.probabilities(&corpus.papers()[..8]).unwrap(),
        1e-3,
    );
    let losses = |rater: &Rater| {
        let validations = rater.record().histories.iter().flat_map(|history| &history.validations);
        Vec::from_iter(validations.map(|validation| validation.train_loss))
    };
    let (losses, expected) = (losses(&rater), losses(&unbroken));
    assert!(
        losses.len() == 9 && losses.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-3),
        "{losses:?}"
    );
}

#[test]
fn a_newer_format_is_refused_by_its_number() {
    let folder = tempfile::tempdir().unwrap();
    let newer = |path: PathBuf| {
        let layout = Layout { version: 2.into(), ..Layout::of(&fs::read(path).unwrap()) };
        fs::write(folder.path().join("newer"), layout.to_bytes()).unwrap();
        folder.path().join("newer")
    };
    let of_model = Rater::load(newer(model_file(RaterKind::Mhcnn)), &cpu()).unwrap_err();
    let of_checkpoint = resume(&corpus(), stack().config(), &newer(checkpoint_file())).unwrap_err();
    for refusal in [of_model, of_checkpoint].map(|refusal| refusal.to_string()) {
        assert!(
            refusal.contains("newer: ")
                && refusal.contains("format version 2, and this release reads up to 1")
        );
    }
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused_by_its_first_bytes() {
    let refusal = Rater::load("/dev/zero", &cpu()).unwrap_err().to_string();
    assert_eq!(refusal, "/dev/zero: not a Paperlens model: it is not a safetensors file");
}

/// All that `paperlens rate` and `evaluate` do with a model. It may fail, but must not panic.
fn use_fully(rater: &Rater, papers: &[Paper]) {
    let mut page = HtmlReport::new(Vec::new(), rater).unwrap();
    let mut table = CsvReport::new(Vec::new()).unwrap();
    for (paper, rating) in papers.iter().zip(rater.rate_all(papers)) {
        let Ok(rating) = rating else { continue };
        assert!((0.0..=1.0).contains(&rating.probability), "{}", rating.probability);
        page.add(paper, &rating).unwrap();
        table.add(paper, &rating).unwrap();
    }
    assert!(
        rater.probabilities(papers).iter().flatten().all(|probability| (0.0..=1.0).contains(probability))
    );
    drop((rater.evaluate(papers), quality(rater), page.finish()));
}

#[test]
fn a_damaged_rater_is_refused_or_rates_in_bounded_memory() {
    let mut papers = corpus().into_papers();
    papers.truncate(2);
    papers.push(Paper::new("empty").with_decision(!papers[0].accepted.unwrap()));
    for file in RaterKind::all().map(model_file).chain([other_members_file(), other_tokenizer_file()]) {
        assert_survives_damage(&file, |path| {
            Rater::load(path, &cpu()).inspect(|rater| use_fully(rater, &papers)).is_ok()
        });
    }
}

#[test]
fn a_damaged_checkpoint_is_refused_or_resumes_in_bounded_memory() {
    let corpus = corpus();
    let unbroken = stack();
    assert_survives_damage(&checkpoint_file(), |path| resume(&corpus, unbroken.config(), path).is_ok());
}

/// A program that trained with the presets is run again after an upgrade, which has changed them.
#[test]
fn the_saved_checkpoint_is_resumed_by_the_call_that_began_it() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("checkpoint");
    fs::copy(checkpoint_file(), &copy).unwrap();
    let scored = corpus().into_papers().into_iter().map(|paper| paper.with_score(5.0));
    let corpus = Corpus::new("corpus", scored.collect()).unwrap();
    let (rater, steps) = resume(&corpus, &tiny(RaterKind::Stacked), &copy).unwrap();
    assert_eq!(steps[0], INTERRUPTED_AFTER + 1);
    // A file keeps only the settings that its kind reads.
    let file = folder.path().join("model");
    rater.save(&file).unwrap();
    assert_eq!(Rater::load(&file, &cpu()).unwrap().config(), stack().config());
    let probabilities = rater.probabilities(&corpus.papers()[..8]).unwrap();
    assert_as_when_saved(&model_file(RaterKind::Stacked), &probabilities, 1e-3);
}

#[test]
fn a_saved_stack_that_learned_from_scores_keeps_its_percentiles_and_scores() {
    let score = |(at, paper): (usize, Paper)| {
        let score = if paper.accepted == Some(true) { 6.0 } else { 3.0 };
        paper.with_score(score + (at % 3) as f64)
    };
    let corpus =
        Corpus::new("scored", corpus().into_papers().into_iter().enumerate().map(score).collect()).unwrap();
    let file = saved("stacked-scores.safetensors", |path| {
        Rater::train(&corpus, &tiny(RaterKind::Stacked), &cpu(), drop).unwrap().save(path).unwrap();
    });
    let rater = Rater::load(&file, &cpu()).unwrap();
    let ratings = Vec::from_iter(rater.rate_all(&corpus.papers()[..8]).into_iter().map(Result::unwrap));
    let figures = ratings.iter().flat_map(|rating| [rating.probability, rating.score.unwrap()]);
    assert_as_when_saved(&file, &Vec::from_iter(figures), 1e-4);
    for (paper, rating) in corpus.papers().iter().zip(&ratings) {
        assert!((3.0..=8.0).contains(&rating.score.unwrap()) && rating.percentile.is_some());
        assert!(rating.explanation.members.iter().all(|member| member.log_odds != 0.0), "{}", paper.id);
    }
}

#[test]
fn the_built_in_rater_keeps_both_of_its_models_when_it_is_saved() {
    let full = corpus().papers()[0].clone();
    let mut short = Paper::new("short");
    short.r#abstract.clone_from(&full.r#abstract);
    let papers = [short.clone(), full, short];
    let built_in = Rater::built_in(&cpu()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("both.safetensors");
    built_in.save(&path).unwrap();
    let loaded = Rater::load(&path, &cpu()).unwrap();

    let ratings = Vec::from_iter(loaded.rate_all(&papers).into_iter().map(Result::unwrap));
    let names = Vec::from_iter(ratings.iter().map(|rating| rating.model.as_str()));
    assert_eq!(names, ["built-in-abstracts", "built-in-full-texts", "built-in-abstracts"]);
    for (paper, rating) in papers.iter().zip(&ratings) {
        assert_eq!(&built_in.rate(paper).unwrap(), rating);
        assert!(!built_in.for_paper(paper).config().sections.contains(&Section::Authors));
    }
}
