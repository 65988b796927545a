//! Support, profiles and the encoder.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};

use serde_json::json;

use super::cite::{cite, corpus, lines_of_json};
use super::paperlens;

const PAPER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/paper.tex");
const TINY_BERT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/tiny-bert");
const FIRST_LINKER: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/saved/built-in-linker-1.safetensors");
const CITANCE: &str = "As Doe (2024) notes, half the margin costs four times the papers.";

#[test]
fn a_citance_about_something_else_has_low_support_and_a_warning() {
    let link = |citance| lines_of_json(Path::new("."), &["link", PAPER, "--citance", citance]).remove(0);
    let own = link(CITANCE);
    assert!(own["support"].as_f64() > Some(0.4) && own["warnings"] == json!([]), "{own}");
    let other = link("Emperor penguins huddle to survive the Antarctic winter (Doe, 2024).");
    assert!(other["support"].as_f64().unwrap() < 0.05, "{other}");
    assert!(other["warnings"][0].as_str().unwrap().contains("support is low"));
}

#[test]
fn each_corpus_becomes_a_profile_and_the_encoder_is_learned_too() {
    let folder = corpus();
    let other = corpus();
    fs::rename(other.path().join("corpus"), folder.path().join("law")).unwrap();
    let folder = folder.path();
    let training = ["--data", "corpus", "--data", "law", "--without-matchpyramid", "--encoder", TINY_BERT];
    let (status, out, err) = cite(folder, &[&["train", "--out", "m"], &training[..]].concat());
    assert!(
        status == 0 && out.contains("10 topics") && err.contains("encoding T0: 38 sentences"),
        "{out}{err}"
    );

    let call = [
        "evaluate",
        "--data",
        "law",
        "--model",
        "m",
        "--against",
        "m",
        "--profile",
        "law",
        "--encoder",
        TINY_BERT,
    ];
    let scores = lines_of_json(folder, &call).remove(0);
    let rows = scores["best_two"].as_array().unwrap().iter();
    // Of two sentences one is right. Of the first two, one is right for one citance in eight.
    let expected = [
        ("Linker", 2.0 / 3.0),
        ("with the encoder", 2.0 / 3.0),
        ("m", 2.0 / 3.0),
        ("BM25", 2.0 / 3.0),
        ("the first two sentences", 1.0 / 12.0),
    ];
    assert_eq!(rows.len(), expected.len());
    for (row, (system, f1)) in rows.zip(expected) {
        assert!(row["system"] == system && (row["f1"]["value"].as_f64().unwrap() - f1).abs() < 1e-9, "{row}");
    }
    assert_eq!(scores["support"]["auc"]["value"], 1.0);

    let results = lines_of_json(folder, &[&["validate"], &training[..]].concat());
    assert_eq!([&results[0]["corpus"], &results[1]["corpus"]], ["corpus", "law"]);
    assert!(
        results[1]["links"]
            .as_array()
            .unwrap()
            .iter()
            .any(|row| row["system"] == "neutral, with the encoder")
    );

    let cases: [(&[&str], &str); 3] = [
        (&["link", PAPER, "--citance", "a", "--model", "m", "--profile", "art"], "only neutral, corpus, law"),
        (
            &["link", PAPER, "--citance", "a", "--encoder", "../nowhere"],
            "neither a folder nor a model's name",
        ),
        (&["train", "--out", "n", "--data", "law", "--data", "./law"], "`law` twice"),
    ];
    for (arguments, expected) in cases {
        let (status, _, err) = cite(folder, arguments);
        assert!(status == 2 && err.contains(expected), "{err}");
    }
}

/// Serves the tiny model as `us/tiny`, and a web page for each file of `us/page`. It reports each path asked for.
fn hub() -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let (asked, paths) = channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let head = Vec::from_iter(
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
            );
            let path = head[0].split(' ').nth(1).unwrap();
            let (status, body) = match path.split_once("/resolve/main/") {
                Some(("/us/tiny", file)) => (200, fs::read(Path::new(TINY_BERT).join(file)).unwrap()),
                Some(("/us/page", _)) => (200, "<html>".into()),
                _ => (404, Vec::new()),
            };
            asked.send(path.to_owned()).unwrap();
            let head =
                format!("HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
            stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
        }
    });
    (address, paths)
}

#[test]
fn an_encoder_is_downloaded_only_when_asked_for_and_only_once() {
    let (address, paths) = hub();
    let cache = tempfile::tempdir().unwrap();
    let link = |more: &[&str]| {
        let mut command = paperlens();
        command.env("HF_ENDPOINT", &address).env("PAPERLENS_CACHE", cache.path());
        let output = command
            .args(["cite", "link", PAPER, "--json", "--citance", CITANCE])
            .args(more)
            .output()
            .unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (out, err, paths.try_iter().count())
    };
    let (plain, _, asked) = link(&[]);
    assert_eq!(asked, 0);
    let (first, err, asked) = link(&["--encoder", "us/tiny"]);
    assert!(
        first.contains("sentences") && first != plain && asked == 3 && err.contains("downloading"),
        "{err}"
    );
    for model in ["us/tiny", TINY_BERT] {
        let (again, _, asked) = link(&["--encoder", model]);
        assert_eq!((&again, asked), (&first, 0));
    }

    assert!(
        link(&["--encoder"])
            .1
            .contains("intfloat/e5-small-v2/resolve/main/config.json: the server answered 404")
    );
    assert!(link(&["--encoder", "us/page"]).1.contains("us/page: config.json: "));
    assert_eq!(fs::read_dir(cache.path().join("encoders/us")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs PAPERLENS_DATA"]
fn the_real_biomedical_papers_are_linked_better_than_by_the_first_linker() {
    let data = std::env::var("PAPERLENS_DATA").expect("PAPERLENS_DATA is not set");
    let scores = lines_of_json(
        Path::new(&data),
        &["evaluate", "--data", "citation-integrity", "--against", FIRST_LINKER],
    )
    .remove(0);
    let first = &scores["best_two"][1];
    assert!(first["difference"]["high"].as_f64().unwrap() < 0.0, "{first}");
    assert!(scores["support"]["auc"]["value"].as_f64() > Some(0.88), "{scores}");
}

/// Version 0.1.0 published 0.177 and 0.412. Its reader put 11 sentences of P08-1043 in another section.
#[test]
#[ignore = "needs PAPERLENS_DATA"]
fn the_real_shared_task_gets_the_published_scores_from_the_first_linker_and_today_s() {
    let data =
        Path::new(&std::env::var_os("PAPERLENS_DATA").expect("PAPERLENS_DATA is not set")).join("scisumm");
    let data = data.to_str().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let scores = |model: &[&str]| {
        assert_eq!(cite(folder.path(), &[&["run", "--data", data, "--out", "run"], model].concat()).0, 0);
        let scores = lines_of_json(folder.path(), &["score", "--gold", data, "--run", "run"]).remove(0);
        ["task1a", "task1b"].map(|task| scores[task]["f1"].as_f64().unwrap())
    };
    assert_eq!(scores(&["--model", FIRST_LINKER]).map(|f1| format!("{f1:.3}")), ["0.176", "0.412"]);
    let [task1a, task1b] = scores(&[]);
    assert!(task1a >= 0.175 && task1b >= 0.39, "{task1a} and {task1b}");
}
