//! The files in `tests/saved`. They stand for what users have on their disks, so none is ever written again.

use std::fs;
use std::path::{Path, PathBuf};

use paperlens::{Corpus, Device, DeviceChoice, experiment};

pub fn cpu() -> Device {
    DeviceChoice::Cpu.open().unwrap()
}

pub fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved").join(name)
}

/// The path of a saved file. For a new kind or format version, `PAPERLENS_SAVE_MISSING=1` lets `make` write it.
pub fn saved(name: &str, make: impl FnOnce(&Path)) -> PathBuf {
    let path = path_of(name);
    if !path.exists() {
        assert!(std::env::var_os("PAPERLENS_SAVE_MISSING").is_some(), "{} is missing", path.display());
        make(&path);
    }
    path
}

pub fn corpus_file() -> PathBuf {
    saved("corpus.jsonl", |path| experiment::synthetic_corpus(100, 0).unwrap().write(path).unwrap())
}

pub fn corpus() -> Corpus {
    Corpus::read(corpus_file()).unwrap()
}

/// Compares `scores` with those that the model at `path` gave when it was saved.
#[track_caller]
pub fn assert_as_when_saved(path: &Path, scores: &[f64], slack: f64) {
    let name = path.with_extension("json");
    let record = saved(name.file_name().unwrap().to_str().unwrap(), |path| {
        fs::write(path, serde_json::to_string(scores).unwrap() + "\n").unwrap();
    });
    let expected: Vec<f64> = serde_json::from_slice(&fs::read(record).unwrap()).unwrap();
    let (least, most) = expected.iter().fold((f64::MAX, f64::MIN), |(a, b), &x| (a.min(x), b.max(x)));
    assert!(most - least > 20.0 * slack, "{}: a constant would pass for {expected:?}", path.display());
    let close =
        scores.len() == expected.len() && scores.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= slack);
    assert!(close, "{}: {scores:?} are not {expected:?}", path.display());
}
