mod reports;
mod runs;

use std::path::Path;

use super::*;
use crate::experiment::{Event, Shard, Tally};
use crate::{Corpus, DeviceChoice, Paper};

fn corpus() -> Corpus {
    synthetic_corpus(100, 0).unwrap()
}

fn edited(mut edit: impl FnMut(usize, &mut Paper)) -> Corpus {
    let mut papers = corpus().papers().to_vec();
    papers.iter_mut().enumerate().for_each(|(index, paper)| edit(index, paper));
    Corpus::new("edited", papers).unwrap()
}

/// Some rows of a table in round 0, with tiny networks.
fn design(table: Table, rows: &[&str]) -> Design {
    let mut design = Design::new(table);
    design.rows.retain(|row| rows.contains(&row.name.as_str()));
    assert_eq!(design.rows.len(), rows.len());
    design.rounds = vec![0];
    for Row { config, .. } in &mut design.rows {
        config.mhcnn.embedding = 4;
        config.mhcnn.filters = 4;
        config.flat.embedding = 4;
        config.flat.filters = 4;
        config.train.epochs = 1;
    }
    design
}

struct Trained {
    tally: Tally,
    /// The damaged and the failed runs.
    complaints: Vec<String>,
    report: Report,
}

fn train(corpus: &Corpus, design: &Design, shard: Shard, out: &Path) -> Trained {
    let experiment = Experiment::new(corpus, design.clone(), out).unwrap();
    let mut complaints = Vec::new();
    let tally = experiment.train(shard, &DeviceChoice::Auto.open().unwrap(), |event| match event {
        Event::Damaged(error) => complaints.push(error.to_string()),
        Event::Failed { run, error } => complaints.push(format!("{run}: {error}")),
        _ => {}
    });
    Trained { tally: tally.unwrap(), complaints, report: experiment.report().unwrap() }
}

#[test]
fn the_tables_hold_the_papers_rows_and_then_ours() {
    let rows = |table| {
        let cell =
            |row: &Row| format!("{} {}", row.name, row.published.map_or("-".into(), |p| p.to_string()));
        Design::new(table).rows.iter().map(cell).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        rows(Table::Models),
        "random 0.5, cart 0.586, mnb 0.583, svm 0.616, bagging 0.594, logistic 0.6, knn 0.603, gnb 0.585, \
         adaboost 0.589, cnn 0.613, lstm 0.605, c-lstm 0.608, mhcnn 0.677, mhcnn-tuned -, stacked -, stacked-blind -"
    );
    assert_eq!(rows(Table::Ablations), "mhcnn 0.677, no-attention 0.668, no-modules 0.613");
    assert_eq!(
        rows(Table::Sections),
        "full 0.677, no-title 0.666, no-authors 0.646, no-abstract 0.655, no-introduction 0.657, \
         no-related-work 0.66, no-methods 0.662, no-conclusion 0.65"
    );
}

#[test]
fn the_synthetic_corpus_is_seeded_and_has_every_section() {
    assert_eq!(corpus().hash(), corpus().hash());
    assert_ne!(corpus().hash(), synthetic_corpus(100, 1).unwrap().hash());
    for section in crate::Section::ALL {
        assert!(corpus().papers().iter().all(|paper| !paper.section(section).is_empty()));
    }
    assert!(is_synthetic(&corpus()));
    assert!(!is_synthetic(&edited(|index, paper| paper.id = index.to_string())));
}

#[test]
fn the_planted_signal_is_imperfect_and_differs_by_section() {
    use crate::Section::{Abstract, RelatedWork};

    let mut design = design(Table::Models, &["logistic"]);
    design.rows.push(design.rows[0].clone());
    design.rows[0].config.sections = vec![Abstract];
    design.rows[1].config.sections = vec![RelatedWork];
    let out = tempfile::tempdir().unwrap();
    let report = train(&synthetic_corpus(1000, 0).unwrap(), &design, Shard::WHOLE, out.path()).report;
    let auc = |row: usize| report.rows[row].measured().unwrap().test.auc.value;
    // Two cues that are each right three times in four allow an AUC of 0.844.
    assert!((auc(0) - 0.844).abs() < 0.1 && (auc(1) - 0.5).abs() < 0.1, "{} {}", auc(0), auc(1));
}
