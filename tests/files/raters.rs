//! A tiny rater of each kind, and a checkpoint, all of the synthetic corpus.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use paperlens::report::{CsvReport, HtmlReport, quality};
use paperlens::{Checkpoints, Corpus, Paper, Precision, Rater, RaterConfig, RaterKind};

use crate::damage::assert_survives_damage;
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
    for kind in RaterKind::all() {
        assert_survives_damage(&model_file(kind), |path| {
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
