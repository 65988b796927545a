//! A small corpus with a planted signal, and models small enough to learn it in a moment.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use paperlens::{Corpus, DeviceChoice, Paper, Rater, RaterConfig, RaterKind};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use tempfile::TempDir;

pub const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/paper.tex");
const FILLER: [&str; 10] =
    ["snails", "climb", "walls", "after", "rain", "we", "count", "them", "each", "day"];

/// Only the abstracts tell the classes apart: the accepted are "rigorous" and the rejected "sketchy".
pub fn papers() -> Vec<Paper> {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let mut words = |count| (0..count).map(|_| FILLER[rng.random_range(0..10)]).collect::<Vec<_>>().join(" ");
    let paper = |index: usize| {
        let mut paper = Paper::new(format!("p{index}"));
        let cue = if index.is_multiple_of(2) { "rigorous" } else { "sketchy" };
        paper.accepted = Some(index.is_multiple_of(2));
        paper.title = words(3);
        paper.authors = vec![["Ada Example", "Bo Placeholder", "Cy Specimen"][index / 2 % 3].into()];
        paper.r#abstract = vec![format!("A {cue} {}.", words(2)), format!("So {} {cue}.", words(2))];
        paper.conclusion = vec![format!("Thus {}.", words(3))];
        paper
    };
    (0..160).map(paper).collect()
}

pub fn markdown(title: &str) -> String {
    let sections = ["Abstract", "Introduction", "Method", "Conclusion"];
    format!("# {title}\n")
        + &sections.map(|heading| format!("\n## {heading}\n\nWe count the slow snails.\n")).concat()
}

pub fn tiny_settings(kind: RaterKind) -> String {
    let train = "[train]\nepochs = 6\nbatch_size = 16\nlearning_rate = 0.03\nvalidate_every = 14\n";
    match kind {
        RaterKind::Random | RaterKind::Sparse(_) => String::new(),
        RaterKind::Flat(_) => format!("{train}[flat]\nembedding = 8\nfilters = 8\nhidden = 8\ndropout = 0\n"),
        _ => format!("{train}[mhcnn]\nembedding = 8\nfilters = 8\ndropout = 0\n"),
    }
}

/// A folder that holds `corpus.jsonl`, and in which commands run.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write_papers("corpus.jsonl", &papers());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn write_papers(&self, name: &str, papers: &[Paper]) {
        self.write(name, papers.iter().map(|p| serde_json::to_string(p).unwrap() + "\n").collect::<String>());
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = crate::paperlens();
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// [`run`](Self::run) in a shell, after `setup` has set its limits.
    #[cfg(unix)]
    pub fn run_after(&self, setup: &str, arguments: &str) -> Assert {
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).args(["-c", &format!("{setup}; exec \"$0\" {arguments}")]);
        shell.arg(env!("CARGO_BIN_EXE_paperlens")).assert()
    }

    pub fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    /// Trains a tiny model of `kind` into the file `model`, and gives the JSON result.
    pub fn train(&self, kind: &str, more: &str) -> Value {
        self.write("tiny.toml", tiny_settings(kind.parse().unwrap()));
        let call =
            format!("train --data corpus.jsonl --out model --config tiny.toml --json --kind {kind} {more}");
        json_lines(&self.run(&call).success()).remove(0)
    }

    pub fn tiny_config(&self, kind: RaterKind) -> RaterConfig {
        self.write("tiny.toml", tiny_settings(kind));
        RaterConfig::read(self.path("tiny.toml"), Some(kind)).unwrap()
    }

    pub fn load(&self, name: &str) -> Rater {
        Rater::load(self.path(name), &DeviceChoice::Auto.open().unwrap()).unwrap()
    }

    /// Expects this exit status, no result, and an error that holds each of `parts`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, status: i32, parts: &[&str]) {
        let message = stderr(&self.run(arguments).code(status).stdout(""));
        assert!(message.contains("error: "), "{arguments}: {message}");
        assert!(parts.iter().all(|part| message.contains(part)), "{arguments}: no {parts:?} in {message}");
    }
}

pub fn trained(config: &RaterConfig) -> Rater {
    let corpus = Corpus::new("planted", papers()).unwrap();
    Rater::train(&corpus, config, &DeviceChoice::Auto.open().unwrap(), |_| {}).unwrap()
}

pub fn stdout(run: &Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

pub fn stderr(run: &Assert) -> String {
    String::from_utf8(run.get_output().stderr.clone()).unwrap()
}

pub fn json_lines(run: &Assert) -> Vec<Value> {
    stdout(run).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
