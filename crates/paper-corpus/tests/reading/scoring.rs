//! The scorer and ROUGE, against counts worked by hand and the shared task's own.

use paper_corpus::Section;
use paper_corpus::scisumm::{self, Answer, Citance, Counts, Facet, Mode, Reference, Sentence, Sheet, Topic};

use crate::Scratch;
use crate::citations::fetched;

pub const HEADER: &str =
    "Citance Number,Reference Article,Citing Article,Reference Offset,Reference Text,Discourse Facet\n";

fn sheet(name: &str, rows: &str) -> Sheet {
    let rows = rows.replace('S', "<S>a</S>").replace("; ", "\n");
    Sheet::read_bytes(name, format!("{HEADER}{rows}").as_bytes()).unwrap().value
}

fn triple(counts: Counts) -> [usize; 3] {
    [counts.true_positives, counts.false_positives, counts.false_negatives]
}

/// TP, FP and FN of 1A and of 1B.
fn counts(gold: &[Sheet], run: &[Sheet], mode: Mode) -> [[usize; 3]; 2] {
    let scores = scisumm::score(gold, run, mode);
    [scores.task1a, scores.task1b].map(|task| triple(task.total()))
}

#[test]
fn each_official_rule_holds() {
    #[rustfmt::skip]
    let cases = [
        ("spellings", "1,T,A,5',S,Method Citation", "1,T.xml,A.xml,\"['5' , 6]\",S,\"['method_citation', aim]\"", [[1, 1, 0], [1, 1, 0]]),
        ("strings", "1,T,A,5,S,m", "1,T,A,05,S,m", [[0, 1, 1], [0, 0, 1]]),
        ("plural", "1,T,A,5,S,Result_Citation", "1,T,A,5,S,Results_Citation", [[1, 0, 0], [0, 1, 1]]),
        ("last row", "1,T,A,5,S,m; 2,T,A,6,S,m", "1,T,A,6,S,m; 2,T,A,7,S,m", [[0, 1, 1], [0, 0, 1]]),
        ("NA", "1,T,A,5,S,m; 2,T,B,NA,NA,NA", "1,T,A,5,S,m; 2,T,B,6,S,m", [[1, 1, 0], [1, 1, 0]]),
        ("bare key", "1,T,A,5,text,m", "1,T,A,5,S,m", [[0, 1, 0], [0, 0, 0]]),
        ("bare later row", "1,T,A,5,S,m; 2,T,A,6,text,m", "1,T,A,5,S,m", [[1, 0, 0], [1, 0, 0]]),
        ("width", "1,T,A,5,S,m", "1,T,A,5,S,m,", [[0, 0, 1], [0, 0, 1]]),
        ("repeats", "1,T,A,\"5,5\",S,m", "1,T,A,\"5,6,6\",S,\"m,m\"", [[2, 2, 0], [1, 0, 0]]),
        ("empty cells", "1,T,A,5,S,m; 2,T,B,5,S,m", "1,T,A,\"5,\",S,; 2,T,B,5,S,[]", [[2, 1, 0], [0, 1, 2]]),
        ("open bracket", "1,T,A,5,S,m", "1,T,A,5,S,[mm", [[1, 0, 0], [1, 0, 0]]),
    ];
    for (rule, gold, run, expected) in cases {
        assert_eq!(
            counts(&[sheet("T_x.csv", gold)], &[sheet("T.csv", run)], Mode::Official),
            expected,
            "{rule}"
        );
    }
}

#[test]
fn without_a_facet_column_a_hit_officially_costs_nothing() {
    let run = HEADER.replace("Discourse Facet", "Reference Citation") + "1,T,A,5,<S>a</S>,Aim";
    let run = [Sheet::read_bytes("T.csv", run.as_bytes()).unwrap().value];
    let gold = [sheet("T_x.csv", "1,T,A,5,S,Aim; 2,T,B,5,S,Aim")];
    assert_eq!(counts(&gold, &run, Mode::Official)[1], [0, 0, 1]);
    assert_eq!(counts(&gold, &run, Mode::PerCitance)[1], [0, 0, 2]);
}

#[test]
fn per_citance_every_answered_citance_counts_once() {
    let gold = sheet("T_x.csv", "1,T,A,5',text,Result_Citation; 2,T,A,\"6,6\",S,Aim; 3,T,B,NA,NA,NA");
    let run = sheet("T.csv", "1,T,A,05,S,results citation; 2,T,A,7,S,Aim; 3,T,B,8,S,Aim");
    assert_eq!(counts(&[gold], &[run], Mode::PerCitance), [[1, 1, 1], [1, 0, 1]]);
}

#[test]
fn averages_are_over_gold_files_and_a_missing_topic_is_skipped() {
    let gold = [("T_x.csv", "1,T,A,5,S,m"), ("T_y.csv", "1,T,A,\"5,6,7,8\",S,m"), ("U_x.csv", "1,U,A,5,S,m")];
    let run = [sheet("T.annv3.csv", "1,T,A,\"5,6\",S,m")];
    let scores = scisumm::score(&gold.map(|(name, rows)| sheet(name, rows)), &run, Mode::Official);
    assert_eq!(scores.skipped, ["U"]);
    assert_eq!(triple(scores.task1a.by_topic()["T"]), [3, 1, 2]);
    // Precisions 1/2 and 1, recalls 1 and 1/2; pooled, 3/4 and 3/5.
    assert_eq!(scores.task1a.macro_f1(), 0.75);
    assert!((scores.task1a.total().f1() - 2.0 / 3.0).abs() < 1e-12);
}

#[test]
fn a_written_run_reads_back_the_same() {
    let sentences = [Sentence::new(1, "<b> & \"c\",\nd", Section::Abstract)];
    let topic = Topic::new(Reference::new("T", sentences), [Citance::new(1, "=1+1"), Citance::new(2, "b")]);
    let run = [Sheet::new(&topic, [Answer::new([1, 9], [Facet::Aim, Facet::Result]), Answer::default()])];
    let scratch = Scratch::new();
    run[0].write(scratch.path("Task1/T.csv")).unwrap();
    scratch.write("Task1/notes.csv", "a\nb");
    assert_eq!(scisumm::read_run(scratch.path(""), &run).unwrap().value, run);
    assert!(std::fs::read_to_string(scratch.path("Task1/T.csv")).unwrap().contains(",'=1+1,"));
    let gold = [sheet("T_x.csv", "1,T,citing-1,1,S,Result_Citation")];
    assert_eq!(counts(&gold, &run, Mode::Official), [[1, 1, 0], [1, 1, 0]]);
}

#[test]
fn a_header_without_the_columns_is_refused() {
    let message = Sheet::read_bytes("T.csv", b"a;b\n1;2").unwrap_err().to_string();
    assert!(message.starts_with("T.csv:1: the header has no column `Reference Article`"), "{message}");
}

#[test]
fn rouge_clips_repeats_and_pools_the_humans() {
    // The summary's pairs: high tide (twice), tide high. Shared: 1 of the first human's 2, 2 of the second's 2.
    let rouge = scisumm::rouge2("High tides, high tides.", &["The high tide falls.", "Tides of high tide"]);
    assert_eq!((rouge.precision, rouge.recall, rouge.f1), (0.5, 0.75, 0.6));
    assert_eq!(scisumm::rouge2("", &[""]).f1, 0.0);
}

#[test]
#[ignore = "needs PAPERLENS_DATA"]
fn the_real_run_gets_its_official_scores() {
    let folder = fetched("scisumm");
    let gold = scisumm::read_gold(&folder).unwrap().value;
    let run = folder.join("CLSciSumm_2020_Evaluation/49-uniHD/runs/intersection_2_field");
    let run = scisumm::read_run(run, &gold).unwrap().value;
    assert_eq!(gold.len(), 62);
    assert_eq!(counts(&gold, &run, Mode::Official), [[188, 1427, 536], [144, 165, 532]]);
    let scores = scisumm::score(&gold, &run, Mode::Official);
    assert!((scores.task1a.macro_f1() - 0.164365600417).abs() < 1e-11);
    assert!((scores.task1b.macro_f1() - 0.298688751901).abs() < 1e-11);
}
