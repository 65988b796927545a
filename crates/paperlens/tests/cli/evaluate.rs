//! `paperlens evaluate`

use crate::planted::{Desk, json_lines, papers, stderr, stdout};

const EVALUATE: &str = "evaluate --data corpus.jsonl --model model";

#[test]
fn scores_are_those_of_the_models_own_test_folds() {
    let desk = Desk::new();
    desk.train("logistic", "--round 1");
    let run = desk.run(&format!("{EVALUATE} --json")).success().stderr("");
    let scores = json_lines(&run).remove(0);

    let (rater, mut test) = (desk.load("model"), papers());
    test.retain(|paper| matches!(paper.fold(), 2 | 3));
    let labels: Vec<_> = test.iter().map(|paper| f64::from(u8::from(paper.accepted.unwrap()))).collect();
    let errors =
        test.iter().zip(&labels).map(|(paper, label)| rater.rate(paper).unwrap().probability - label);
    let brier = errors.map(|error| error * error).sum::<f64>() / test.len() as f64;
    let accepted = labels.iter().sum::<f64>() / test.len() as f64;

    assert_eq!(scores["papers"], test.len());
    let majority = accepted.max(1.0 - accepted);
    for (key, expected) in [
        ("accuracy", 1.0),
        ("majority", majority),
        ("balanced_accuracy", 1.0),
        ("auc", 1.0),
        ("brier", brier),
    ] {
        let [value, low, high] = [&scores[key], &scores["intervals"][key][0], &scores["intervals"][key][1]]
            .map(|number| number.as_f64().unwrap());
        assert!(
            (value - expected).abs() < 1e-9 && low <= value + 1e-9 && value <= high + 1e-9,
            "{key}: {scores}"
        );
    }
    assert!(stdout(&desk.run(EVALUATE).success()).starts_with(&format!("{} test papers", test.len())));
}

#[test]
fn scoring_papers_that_trained_the_model_is_warned_of() {
    let desk = Desk::new();
    desk.train("mnb", "");
    for more in ["--round 3", "--all"] {
        let warning = stderr(&desk.run(&format!("{EVALUATE} {more}")).success());
        assert!(warning.contains("has seen some of these papers"), "{warning}");
    }
    desk.refuses(&format!("{EVALUATE} --all --round 1"), 2, &["--all"]);
}

#[test]
fn a_whole_corpus_needs_labels_of_both_classes() {
    let (desk, mut papers) = (Desk::new(), papers());
    desk.train("mnb", "");
    papers.iter_mut().for_each(|paper| paper.accepted = Some(true));
    desk.write_papers("corpus.jsonl", &papers);
    desk.refuses(&format!("{EVALUATE} --all"), 1, &["corpus.jsonl: ", "only one class"]);
    papers.iter_mut().for_each(|paper| paper.accepted = None);
    desk.write_papers("corpus.jsonl", &papers);
    desk.refuses(&format!("{EVALUATE} --all"), 1, &["corpus.jsonl:1: ", "no label"]);
}

#[test]
fn a_bad_model_file_is_named_with_the_cause() {
    let desk = Desk::new();
    desk.train("mhcnn", "");
    let good = desk.read("model");
    let mut changed = good.clone();
    changed[good.len() - 3] ^= 1;
    let header = br#"{"x":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}}"#;
    let foreign = [&(header.len() as u64).to_le_bytes()[..], header, &[0]].concat();
    let cases: [(&[u8], &str); 6] = [
        (&good[..good.len() - 1], "cut short"),
        (&good[..100], "cut short"),
        (&[], "empty"),
        (&changed, "checksum"),
        (&foreign, "another program's"),
        (&desk.read("corpus.jsonl"), "not a Paperlens model"),
    ];
    for (content, cause) in cases {
        desk.write("model", content);
        desk.refuses(EVALUATE, 1, &["model: ", cause]);
        desk.refuses("rate corpus.jsonl --model model", 1, &["model: ", cause]);
    }
    desk.refuses("rate corpus.jsonl --model absent", 1, &["absent: "]);
}
