use std::fs;

use serde_json::json;

use super::*;

fn folder() -> tempfile::TempDir {
    let record = |id: &str, title: &str, status: &str, text: Option<&str>| json!({"id": id, "title": title, "author": "Ada Example;Bo Sample", "status": status, "abstract": text, "rating": "4;7"});
    let submission = |id: &str, decision: &str| json!({"id": id, "title": "Old", "authors": ["Ada Example"], "decision": decision});
    let parse = json!({"metadata": {"title": "WRONG", "sections": [{"heading": "1 INTRODUCTION", "text": "Slugs roam."}]}});
    let text = "# WRONG\n\n**Ada Example**\n\nABSTRACT\n\nWe count. Code is at https://example.org/x.\n\n\
                1 INTRODUCTION\n\nSnails roam. We will release our code.\n\nACKNOWLEDGMENTS\n\nA fund paid.";
    let files = [
        (
            "a/iclr2017.json",
            json!([record("a", "A", "Oral", Some("One.")), record("w", "W", "Workshop", Some("No."))])
                .to_string(),
        ),
        (
            "a/iclr2018.json",
            json!([record("b", "B", "Reject", Some("Two.")), record("e", "E", "Reject", Some(""))])
                .to_string(),
        ),
        (
            "a/iclr2019.json",
            json!([record("c", "Net: 2 Go", "Poster", None), record("m", "Missing", "Poster", None)])
                .to_string(),
        ),
        ("a/iclr2020.json", json!([record("d", "Net 2 go", "Talk", None)]).to_string()),
        (
            "a/iclr2021.json",
            json!([record("f", "F", "Spotlight", None), record("x", "X", "Desk Reject", None)]).to_string(),
        ),
        ("a/iclr2022.json", json!([record("new", "New", "Poster", None)]).to_string()),
        ("b/output_with_metadata_2019.tsv", "title\tabstract\nNET-2-GO\t\"Three\nlines.\"\n".into()),
        ("b/output_with_metadata_2020.tsv", "title\tabstract\nnet2go\tFour.\n".into()),
        ("b/paperlist.tsv", "paper_id\ttitle\tabstract\nf\tRenamed\tFive.\nx\tX\tNo.\n".into()),
        ("ICLR_2017_paper/ICLR_2017_1_paper.json", submission("ICLR_2017_1", "Reject").to_string()),
        (
            "ICLR_2017_paper/ICLR_2017_2_paper.json",
            submission("ICLR_2017_2", "Invite to Workshop Track").to_string(),
        ),
        ("ICLR_2017_content/ICLR_2017_1_content.json", parse.to_string()),
        ("ICLR_2017_content/ICLR_2017_2_content.json", parse.to_string()),
        ("iclr_parsed/new.txt", text.into()),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn summary(corpus: &Corpus) -> Vec<String> {
    let line = |p: &Paper| {
        let text = [&p.r#abstract[..], &p.introduction, &p.methods].concat().join(" ");
        format!(
            "{} {} {} {} {}: {text}",
            p.id,
            p.year.unwrap(),
            p.accepted.unwrap(),
            p.authors.len(),
            p.title
        )
    };
    corpus.papers().iter().map(line).collect()
}

#[test]
fn abstracts_are_joined_by_year_and_title_or_by_id() {
    assert_eq!(
        summary(&abstracts(folder()).unwrap()),
        [
            "a 2017 true 2 A: One.",
            "b 2018 false 2 B: Two.",
            "c 2019 true 2 Net: 2 Go: Three lines.",
            "d 2020 true 2 Net 2 go: Four.",
            "f 2021 true 2 F: Five."
        ]
    );
}

#[test]
fn full_texts_lose_what_gives_away_the_label() {
    assert_eq!(
        summary(&fulltext(folder()).unwrap()),
        ["ICLR_2017_1 2017 false 1 Old: Slugs roam.", "new 2022 true 0 New: We count. Snails roam."]
    );
}

#[test]
fn later_years_join_their_decisions_and_count_each_rating_once() {
    let folder = folder();
    let long = "Snails roam far. ".repeat(10);
    let review = |id: &str, rating: u8| json!({"id": id, "content": {"rating": {"value": rating}}});
    let replies = [review("r1", 2), review("r1", 2), review("r2", 8), json!({"id": "c", "content": {}})];
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    serde_json::to_writer(&mut gzip, &json!({"openreview_id": "p24", "title": "T", "abstract": long}))
        .unwrap();
    let address = "https://openreview.net/forum?id=";
    let note = json!({"id": "p26", "content": {"title": "T", "abstract": long}, "replies": replies});
    let files = [
        ("ICLR2022.csv", format!("id,title,abstract\nnew,New,{long}\n").into_bytes()),
        ("papers.jsonl.gz", gzip.finish().unwrap()),
        ("topics/a.md", format!("# ICLR 2025: a\n1\n## T\nOpenReview: {address}p25\n{long}").into_bytes()),
        ("docs/data/papers/p26.json", note.to_string().into_bytes()),
        ("iclr-2024-accepted.txt", format!("{address}p24\n").into_bytes()),
        ("iclr-2025-accepted.txt", format!("{address}other\n").into_bytes()),
        ("iclr-2026-accepted.txt", format!("{address}p26\r\n").into_bytes()),
    ];
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let corpus = large(&folder).unwrap();
    let facts = corpus.papers().iter().map(|p| (&*p.id, p.accepted.unwrap(), p.score.map(Score::value)));
    assert_eq!(
        Vec::from_iter(facts),
        [("new", true, Some(5.5)), ("p24", true, None), ("p25", false, None), ("p26", true, Some(5.0))]
    );
}

#[test]
fn a_missing_or_malformed_source_is_named() {
    let folder = folder();
    fs::remove_file(folder.path().join("b/paperlist.tsv")).unwrap();
    assert!(
        abstracts(&folder).unwrap_err().to_string().ends_with("the source file paperlist.tsv is missing")
    );
    fs::write(folder.path().join("a/iclr2022.json"), "[\n{").unwrap();
    assert!(fulltext(&folder).unwrap_err().to_string().contains("iclr2022.json:2: EOF"));
}
