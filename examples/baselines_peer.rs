//! Our half of the comparison of tf-idf and the linear classifiers with scikit-learn:
//!
//! ```sh
//! cargo run --release --example baselines_peer -- CORPUS.jsonl | python peers/baselines_sklearn.py
//! ```
//!
//! It prints a JSON line for each round: the tokens and labels, and our scores and fitting times on one thread.

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

use paper_corpus::{Corpus, Paper, Parts, ROUNDS, Section, tokens};
use serde_json::{Value, json};
use text_baselines::{Settings, TfIdfSettings};

const CLASSIFIERS: [Settings; 3] =
    [Settings::Logistic { c: 1.0 }, Settings::Svm { c: 0.1 }, Settings::MultinomialNb { alpha: 0.1 }];

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1) else {
        eprintln!("usage: baselines_peer CORPUS | python peers/baselines_sklearn.py");
        return ExitCode::from(2);
    };
    let run = || -> Result<(), Box<dyn Error>> {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
        let corpus = Corpus::read(path)?;
        for round in 0..ROUNDS {
            let line = measure(&corpus.round(round)?)?.to_string();
            writeln!(std::io::stdout(), "{line}")?;
        }
        Ok(())
    };
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn measure(parts: &Parts<'_>) -> Result<Value, Box<dyn Error>> {
    let (train, train_labels) = texts_and_labels(&parts.train);
    let (validation, validation_labels) = texts_and_labels(&parts.validation);
    let mut cases = Vec::new();
    for max_ngram in [1, 2] {
        let weighting =
            TfIdfSettings::default().with_max_ngram(max_ngram).with_min_df(2).with_sublinear(true);
        let (fitted, seconds) = timed(|| weighting.fit(train.iter().map(|text| text.split_whitespace())));
        let (tfidf, rows) = fitted?;
        let unseen = tfidf.transform(validation.iter().map(|text| text.split_whitespace()))?;
        let mut models = Vec::new();
        for settings in CLASSIFIERS {
            let (model, seconds) = timed(|| settings.fit(&rows, &train_labels));
            models.push(json!({"settings": settings, "seconds": seconds, "scores": model?.scores(&unseen)?}));
        }
        cases.push(
            json!({"settings": weighting, "seconds": seconds, "width": tfidf.width(), "models": models}),
        );
    }
    Ok(json!({
        "train": train,
        "train_labels": train_labels,
        "validation": validation,
        "validation_labels": validation_labels,
        "cases": cases,
    }))
}

/// Each paper's tokens, joined with spaces, and its label.
fn texts_and_labels(papers: &[&Paper]) -> (Vec<String>, Vec<bool>) {
    let text = |paper: &Paper| {
        let sections = Section::ALL.into_iter().filter(|&section| section != Section::Authors);
        let words = sections.flat_map(|section| paper.section(section)).flat_map(|sentence| tokens(sentence));
        words.map(|token| token.text).collect::<Vec<_>>().join(" ")
    };
    papers.iter().map(|paper| (text(paper), paper.accepted == Some(true))).unzip()
}

/// Repeats the work for a tenth of a second, and gives its result and the seconds that it takes once: processor
/// time on Linux, so that other programs do not count, and elsewhere time by the clock.
fn timed<T>(work: impl Fn() -> T) -> (T, f64) {
    let clock = Instant::now();
    let now = || processor_seconds().unwrap_or_else(|| clock.elapsed().as_secs_f64());
    let start = now();
    let mut repeats = 0.0;
    loop {
        let result = work();
        repeats += 1.0;
        let spent = now() - start;
        if spent >= 0.1 {
            return (result, spent / repeats);
        }
    }
}

fn processor_seconds() -> Option<f64> {
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    let nanoseconds: f64 = statistics.split(' ').next()?.parse().ok()?;
    (nanoseconds > 0.0).then_some(nanoseconds / 1e9)
}
