//! The figures, and the forms they are written in.

use paper_corpus::Split;
use paper_train::metrics;

use super::*;
use crate::experiment::harness::Store;
use crate::experiment::rating::runs::Predictions;
use crate::{Evaluation, Rater};

const LABELS: [bool; 4] = [true, true, false, false];
/// Accuracy 1, AUC 1, Brier 0.025.
const PERFECT: [f64; 4] = [0.9, 0.8, 0.2, 0.1];
/// Accuracy 0.75, AUC 1, Brier 0.1125.
const FAIR: [f64; 4] = [0.9, 0.8, 0.6, 0.2];
/// Accuracy 0.5, AUC 0.75, Brier 0.1925.
const POOR: [f64; 4] = [0.9, 0.4, 0.6, 0.2];

/// Table 3 on four test papers, where MHCNN is perfect and has these predictions without attention.
fn ablation(name: &str, seeds: &[[f64; 4]]) -> Report {
    let paper = |index: usize| {
        let mut paper = Paper::new(index.to_string());
        paper.title = "A title".into();
        paper.accepted = Some(LABELS[index % 4]);
        paper.split = Some([Split::Test, Split::Train, Split::Validation][index / 4]);
        paper
    };
    let corpus = Corpus::new(name, (0..12).map(paper).collect()).unwrap();
    let mut design = design(Table::Ablations, &["mhcnn", "no-attention"]);
    design.seeds = seeds.len() as u64;
    let out = tempfile::tempdir().unwrap();
    let experiment = Experiment::new(&corpus, design.clone(), out.path()).unwrap();
    for (row, runs) in design.rows.iter().zip([&vec![PERFECT; seeds.len()], seeds]) {
        for (planned, predictions) in experiment.runs_of(row).unwrap().into_iter().zip(runs) {
            let run = Predictions {
                corpus: name.into(),
                training_seconds: 0.0,
                best_step: None,
                validation: Evaluation::of(&PERFECT, &LABELS).unwrap(),
                ids: (0..4).map(|index| index.to_string()).collect(),
                labels: LABELS.into(),
                predictions: predictions.into(),
            };
            experiment.store.save(&planned.key, &run).unwrap();
        }
    }
    experiment.report().unwrap()
}

fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn figures_match_those_worked_by_hand() {
    let report = ablation("four", &[POOR, FAIR, PERFECT]);
    assert_eq!(report.rows[0].measured().unwrap().decline, None);
    let row = report.rows[1].measured().unwrap();
    let decline = row.decline.unwrap();
    assert_close(decline.bootstrap.accuracy.estimate.value, 0.25);
    assert_close(decline.bootstrap.auc.estimate.value, 1.0 / 12.0);
    // The gaps give t² = 3 and t = 1. With two degrees of freedom, p = 1 - t / √(2 + t²).
    assert_close(decline.accuracy_t_test.unwrap().p_value, 1.0 - 0.6_f64.sqrt());
    assert_close(decline.auc_t_test.unwrap().p_value, 1.0 - 3.0_f64.sqrt().recip());

    let markdown = report.to_markdown();
    let cells = |line: &str| -> Vec<String> {
        line.split('|').skip(2).filter_map(|cell| Some(cell.split_whitespace().next()?.to_owned())).collect()
    };
    let lines: Vec<_> =
        markdown.lines().filter(|line| line.starts_with("| Without attention")).map(cells).collect();
    assert_eq!(lines[0], ["75.0", "50.0", "75.0", "0.917", "0.110", "0.250", "66.8"]);
    assert_eq!([0, 1, 3, 4, 6].map(|cell| &lines[1][cell]), ["25.0", "0.225", "0.083", "0.423", "0.9"]);
    assert!(markdown.contains("changed from their presets to: 1."), "{markdown}");
}

#[test]
fn a_t_test_that_cannot_be_made_says_why() {
    for (seeds, cause) in [(&[POOR][..], "too few for a t-test"), (&[POOR, POOR], "all pairs differ alike")] {
        let report = ablation("four", seeds);
        assert_eq!(report.rows[1].measured().unwrap().decline.unwrap().accuracy_t_test, None);
        assert!(report.to_markdown().contains(cause), "{report}");
    }
}

#[test]
fn a_row_is_the_mean_of_its_raters_on_their_test_papers() {
    let corpus = corpus();
    let out = tempfile::tempdir().unwrap();
    let mut design = design(Table::Models, &["bagging"]);
    design.rounds = vec![1, 3];
    design.seeds = 2;
    let report = train(&corpus, &design, Shard::WHOLE, out.path()).report;

    let mut auc = 0.0;
    let mut brier = 0.0;
    for (round, seed) in [(1, 0), (1, 1), (3, 0), (3, 1)] {
        let mut config = design.rows[0].config.clone();
        config.round = round;
        config.seed = seed;
        let rater = Rater::train(&corpus, &config, &DeviceChoice::Auto.open().unwrap(), |_| {}).unwrap();
        let test = corpus.round(round).unwrap().test;
        let labels: Vec<_> = test.iter().map(|paper| paper.accepted.unwrap()).collect();
        let predictions = rater.probabilities(&test).unwrap();
        auc += metrics::auc(&predictions, &labels).unwrap() / 4.0;
        brier += metrics::brier(&predictions, &labels).unwrap() / 4.0;
    }
    let row = report.rows[0].measured().unwrap();
    assert_close(row.test.auc.value, auc);
    assert_close(row.test.brier.value, brier);
}

#[test]
fn every_form_says_when_the_corpus_is_synthetic() {
    let out = tempfile::tempdir().unwrap();
    let renamed = edited(|_, _| {});
    let report = train(&renamed, &design(Table::Models, &["random"]), Shard::WHOLE, out.path()).report;
    let files = report.write(out.path()).unwrap();
    let [json, markdown, svg] = [0, 1, 2].map(|index| std::fs::read_to_string(&files[index]).unwrap());
    for text in [markdown, svg, report.to_string()] {
        assert!(text.contains("Synthetic data"), "{text}");
    }
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&json["table"], &json["synthetic"]), (&2.into(), &true.into()));
    assert_eq!(json["rows"][0]["status"], "measured");
    assert!(!ablation("four", &[POOR]).to_string().contains("Synthetic"));
}

#[test]
fn a_corpus_name_stays_text() {
    let report = ablation("../<b>&[x](y)\u{1b}\n", &[POOR]);
    assert!(report.to_svg().contains("../&lt;b&gt;&amp;[x](y)\u{fffd}\u{fffd}:"));
    assert!(report.to_markdown().contains("../\\<b\\>\\&\\[x\\](y)\u{fffd}\u{fffd}:"));
    assert!(!report.to_string().contains('\u{1b}'));
    let out = tempfile::tempdir().unwrap();
    assert_eq!(report.write(out.path()).unwrap()[1], out.path().join("table3-..--b---x--y---.md"));
}
