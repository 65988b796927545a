//! No command costs a file, reads its own output, or shares an output with another run.

use std::fs;

use paper_corpus::Claim;

use crate::planted::{Desk, json_lines, markdown, papers, stderr, stdout};

const TRAIN: &str = "train --data corpus.jsonl --kind mnb --out";

#[test]
fn no_command_replaces_a_file_of_another_kind() {
    let desk = Desk::new();
    desk.run(&format!("{TRAIN} rater")).success();
    desk.write("paper.md", markdown("Snails"));
    desk.write("saved.html", "<!DOCTYPE html><html><title>Snails</title><p>We count.</p></html>");
    desk.write("raw.jsonl", "{\"id\": \"a\", \"title\": \"Snails\", \"reviews\": [\"Mine.\"]}\n");
    let writers =
        [TRAIN, "data convert corpus.jsonl --out", "rate corpus.jsonl --html", "cite train --data . --out"];
    for (index, writer) in writers.iter().enumerate() {
        for file in &["rater", "paper.md", "saved.html", "raw.jsonl"][usize::from(index == 0)..] {
            let before = desk.read(file);
            let message = stderr(&desk.run(&format!("{writer} {file}")).failure());
            assert!(
                message.contains("delete it first") && desk.read(file) == before,
                "{writer} {file}: {message}"
            );
        }
    }
}

#[test]
fn an_earlier_output_is_replaced_and_is_no_input() {
    let desk = Desk::new();
    desk.write("papers/a.md", markdown("Snails"));
    desk.write("papers/b.md", markdown("Tides"));
    desk.write("papers/ratings.csv", stdout(&desk.run("rate papers --csv").success()));
    for _ in 0..2 {
        desk.run(&format!("{TRAIN} papers/model")).success();
        let run = desk.run("rate papers --json --html papers/page.html").success();
        assert!(json_lines(&run).len() == 2 && !stderr(&run).contains("a.md"));
    }
    for _ in 0..2 {
        let run = desk.run("data convert papers --out papers/all.jsonl --json").success();
        assert_eq!(json_lines(&run)[0]["papers"], 2);
    }
    fs::remove_file(desk.path("papers/b.md")).unwrap();
    let run = desk.run("data convert papers --out papers/all.jsonl").success();
    assert!(stderr(&run).contains("replaced corpus that this one lacks (1): b"));
}

#[test]
fn a_corpus_among_the_inputs_is_not_lost() {
    let desk = Desk::new();
    desk.write_papers("years/a.jsonl", &papers()[..80]);
    desk.write_papers("years/b.jsonl", &papers()[80..]);
    fs::hard_link(desk.path("years/a.jsonl"), desk.path("linked.jsonl")).unwrap();
    let before = desk.read("years/a.jsonl");
    for out in ["years/a.jsonl", "linked.jsonl"] {
        desk.refuses(&format!("data convert years --out {out}"), 1, &["also an input", "80 of its 80"]);
        desk.refuses(&format!("data convert years/a.jsonl --out {out}"), 1, &["also an input"]);
        desk.refuses(&format!("train --data years --out {out}"), 2, &["not a model"]);
    }
    assert_eq!(desk.read("years/a.jsonl"), before);
}

#[cfg(unix)]
#[test]
fn redirected_output_is_not_read() {
    let desk = Desk::new();
    (0..150)
        .for_each(|number| desk.write(&format!("papers/p{number}.md"), markdown(&format!("Study {number}"))));
    desk.run_after("cd papers", "segment . --json > z.jsonl 2> z.txt").success();
    assert_eq!(desk.read("papers/z.jsonl").iter().filter(|&&byte| byte == b'\n').count(), 150);

    let before = desk.read("corpus.jsonl");
    for call in [
        "segment corpus.jsonl --json",
        "rate - --csv < corpus.jsonl",
        "data convert - --out - < corpus.jsonl",
    ] {
        desk.run_after("true", &format!("{call} >> corpus.jsonl")).code(2);
    }
    desk.run_after("true", "data convert - --out corpus.jsonl < corpus.jsonl").code(1);
    assert_eq!(desk.read("corpus.jsonl"), before);
}

#[test]
fn an_output_that_another_run_holds_is_refused() {
    let desk = Desk::new();
    let claims = ["out", "data/msrp"].map(|name| Claim::of(desk.path(name)).unwrap());
    let calls = [
        "train --data corpus.jsonl --out ./out",
        "data convert corpus.jsonl --out out",
        "rate corpus.jsonl --html out",
        "cite train --data . --out out",
        "cite run --data . --out out",
        "data fetch msrp --mirror . --out data",
    ];
    calls.iter().for_each(|call| desk.refuses(call, 1, &["another run is writing this"]));
    drop(claims);
    desk.run(calls[1]).success();
}

#[test]
fn a_dash_is_a_standard_stream() {
    let desk = Desk::new();
    let pipe = |call: &str, input: Vec<u8>| desk.command(call).write_stdin(input).assert().success();
    let corpus = desk.read("corpus.jsonl");
    assert_eq!(pipe("data convert - --out -", corpus.clone()).get_output().stdout, corpus);
    let model = pipe("train --data - --kind mnb --out -", corpus).get_output().stdout.clone();
    assert_eq!(json_lines(&pipe("rate corpus.jsonl --model - --json", model)).len(), 160);
    let page = stdout(&pipe("rate - --html -", markdown("Snails").into()));
    assert!(page.starts_with("<!DOCTYPE html>") && page.ends_with("</html>\n"));
    let links = pipe("cite link - --citance Snails --json", markdown("Snails").into());
    assert_eq!(json_lines(&links).len(), 1);

    desk.refuses("rate - - --json", 2, &["only once"]);
    desk.refuses("rate corpus.jsonl --json --html -", 2, &["both"]);
    desk.refuses("data fetch msrp --mirror . --out -", 2, &["name a folder"]);
    assert_eq!(desk.files(), ["corpus.jsonl"]);
}

#[test]
fn a_corpus_named_gz_is_gzip() {
    let desk = Desk::new();
    for _ in 0..2 {
        desk.run("data convert corpus.jsonl --out packed.jsonl.gz").success();
    }
    let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(&desk.read("packed.jsonl.gz")[..]));
    assert_eq!(unpacked.unwrap().into_bytes(), desk.read("corpus.jsonl"));
}
