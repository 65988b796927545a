use paper_corpus::{Corpus, Paper, ROUNDS, Split};

use crate::{Scratch, labelled};

fn refusal(lines: &str) -> String {
    let scratch = Scratch::new();
    let read = Corpus::read(scratch.write("c.jsonl", lines));
    scratch.short(read.and_then(|corpus| corpus.round(0).map(drop)).unwrap_err())
}

#[test]
fn folds_and_hash_follow_sha256() {
    // From Python's hashlib, and from sha256sum of the line.
    assert_eq!(
        labelled(12).iter().map(Paper::fold).collect::<Vec<_>>(),
        [8, 8, 4, 2, 2, 0, 6, 8, 0, 5, 9, 1]
    );
    let hash = Corpus::new("c", labelled(1)).unwrap().hash();
    assert_eq!(hash, "d641d76d0313d2a7ecd46c5bf42249400fe7a6edf77a1b56b793fe70ce196062");
}

#[test]
fn each_round_takes_its_folds() {
    let corpus = Corpus::new("c", labelled(200)).unwrap();
    let expected = [([0, 1], 2), ([2, 3], 4), ([4, 5], 6), ([6, 7], 8), ([8, 9], 0)];
    let mut tested = 0;
    for (round, (test, validation)) in expected.into_iter().enumerate() {
        let parts = corpus.round(round).unwrap();
        assert!(parts.test.iter().all(|paper| test.contains(&paper.fold())));
        assert!(parts.validation.iter().all(|paper| paper.fold() == validation));
        assert!(parts.train.iter().all(|paper| !test.contains(&paper.fold()) && paper.fold() != validation));
        assert_eq!(parts.train.len() + parts.validation.len() + parts.test.len(), 200);
        tested += parts.test.len();
    }
    assert_eq!((tested, corpus.has_fixed_split()), (200, false));
    assert_eq!(corpus.round(ROUNDS).unwrap_err().to_string(), "c: there is no round 5; rounds are 0 to 4");
}

#[test]
fn a_fixed_split_makes_every_round_the_same() {
    let mut papers = labelled(6);
    for (index, paper) in papers.iter_mut().enumerate() {
        paper.split = Some([Split::Train, Split::Validation, Split::Test][index / 2]);
    }
    let corpus = Corpus::new("c", papers.clone()).unwrap();
    assert!(corpus.has_fixed_split());
    assert!((0..ROUNDS).all(|round| corpus.round(round).unwrap().test == [&papers[4], &papers[5]]));
    papers[3].accepted = Some(true);
    let message = Corpus::new("c", papers).unwrap().round(0).unwrap_err().to_string();
    assert!(message.contains("`validation` has only one class (2 accepted, none rejected)"), "{message}");
}

#[test]
fn what_is_written_is_read_back() {
    let scratch = Scratch::new();
    let mut papers = labelled(300);
    papers[1].title = "Zoë’s \"tides\" cost $5".into();
    papers[1].methods = vec!["Two. In one [3].".into()];
    papers[2].year = Some(2021);
    papers[3].accepted = None;
    Corpus::new("c", papers.clone()).unwrap().write(scratch.path("tides.jsonl")).unwrap();
    let read = Corpus::read(scratch.path("tides.jsonl")).unwrap();
    assert_eq!((read.name(), read.papers()), ("tides", &papers[..]));
}

#[test]
fn a_section_is_a_list_a_string_or_absent() {
    let line =
        r#"{"id": 7, "abstract": "One is here. Two [3] too.", "methods": ["As is"], "conclusion": null}"#;
    let paper: Paper = serde_json::from_str(line).unwrap();
    assert_eq!(paper.r#abstract, ["One is here.", "Two <cite> too."]);
    assert_eq!(paper.methods, ["As is"]);
    assert_eq!((paper.id.as_str(), paper.accepted, paper.introduction.len()), ("7", None, 0));
}

#[test]
fn faults_are_named_by_file_line_and_cause() {
    let cases = [
        (r#"{"id": "b", "title": }"#, "c.jsonl:3: malformed JSON at column 22: expected value"),
        (r#"["b"]"#, "c.jsonl:3: expected a JSON object, found a list"),
        (r#"{"title": "T"}"#, "c.jsonl:3: the paper has no `id`"),
        (r#"{"id": "a"}"#, "c.jsonl:3: duplicate id `a`, first used at c.jsonl:1"),
        (r#"{"id": "b", "methods": [1]}"#, "c.jsonl:3: `methods` must be a string or a list of strings"),
        (r#"{"id": "b", "accepted": "maybe"}"#, "c.jsonl:3: `accepted`: unknown decision `maybe`"),
        (r#"{"id": "b", "year": "soon"}"#, "c.jsonl:3: `year` must be a year such as 2021, not `soon`"),
        (r#"{"id": "b", "split": "x"}"#, "c.jsonl:3: `split` must be train, validation or test, not `x`"),
        (r#"{"id": "b", "split": "test"}"#, "c.jsonl:3: paper `b` has a `split` and paper `a` has none"),
        (r#"{"id": "b"}"#, "c.jsonl:3: paper `b` has no label"),
        (r#"{"id": "b", "accepted": true}"#, "c.jsonl: the corpus has only one class"),
        (r#"{"id": "b", "accepted": false}"#, "c.jsonl: the train part of round 0 has"),
    ];
    for (line, expected) in cases {
        let message = refusal(&format!("{{\"id\": \"a\", \"accepted\": true}}\n\n{line}\n"));
        assert!(message.starts_with(expected), "{message}");
    }
    assert_eq!(refusal(""), "c.jsonl: the file is empty");
}
