//! A report as text: for a terminal, and as Markdown.

use std::fmt;

use super::{FacetRow, OfficialRow, PairRow, Report};
use crate::Estimate;
use crate::experiment::harness::page::{Page, listed_rounds, runs_missing};
use crate::table::Grid;

impl Report {
    /// The tables as Markdown, under a heading of the third level.
    pub fn to_markdown(&self) -> String {
        self.page().markdown()
    }

    fn page(&self) -> Page {
        let pairs = |title, rows: &[PairRow]| {
            let heads =
                [title, "Accuracy [95%]", "Majority", "F1", "Always-yes F1", "AUC [95%]", "Published"];
            Grid::new(&heads, rows.iter().map(pair_line))
        };
        let heads =
            ["NBSVM", "Cases", "F1 [95%]", "Always-method F1", "Accuracy [95%]", "Always-method accuracy"];
        let facets = Grid::new(&heads, self.facets.iter().map(facet_line));
        let official =
            |row: &OfficialRow| vec![row.label.clone(), row.task1a.to_string(), row.task1b.to_string()];
        let official =
            Grid::new(&["Test set", "1A F1 [95%]", "1B F1 [95%]"], self.official.iter().map(official));
        let seeds = if self.seeds == 1 { "seed" } else { "seeds" };
        Page {
            title: "CL-SciSumm and MSRP".to_owned(),
            method: format!(
                "Cross-validated by {} in {}; {} {seeds}.",
                if self.by_topic { "topic" } else { "citance" },
                listed_rounds(&self.rounds),
                self.seeds
            ),
            synthetic: self.synthetic,
            grids: vec![pairs("Table 1", &self.table1), facets, pairs("MSRP", &self.msrp), official],
            notes: self.notes(),
        }
    }

    fn notes(&self) -> Vec<String> {
        let general = [
            (
                !self.table1.is_empty(),
                "Table 1 tests each round on a fifth of the training set. Its intervals resample pairs, which \
                 share citances, so they are too narrow. The paper names neither its split nor its metric.",
            ),
            (
                !self.facets.is_empty(),
                "NBSVM learns from four fifths of the training set, and is given the truly cited text. The paper \
                 reports an accuracy of 90.3. The intervals resample topics.",
            ),
            (
                !self.official.is_empty(),
                "The test set's scores are the official micro F1, with intervals that resample topics. The paper's \
                 runs and the baselines give two sentences, and the baselines always answer \"method\". In the shared \
                 task the paper's runs scored 0.005 to 0.023 on 1A.",
            ),
            (true, "Accuracies are in per cent."),
        ];
        let mut notes =
            Vec::from_iter(general.into_iter().filter(|note| note.0).map(|note| note.1.to_owned()));
        notes.extend(self.epochs.map(|epochs| format!("MatchPyramid's epochs were changed to {epochs}.")));
        notes.extend(
            self.missing.iter().map(|(row, &count)| format!("{row} is left out: {}.", runs_missing(count))),
        );
        notes
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.page().fmt(f)
    }
}

fn per_cent(Estimate { value, low, high }: Estimate) -> String {
    format!("{:.1}", Estimate { value: 100.0 * value, low: 100.0 * low, high: 100.0 * high })
}

fn pair_line(row: &PairRow) -> Vec<String> {
    vec![
        row.label.clone(),
        per_cent(row.test.accuracy),
        format!("{:.1}", 100.0 * row.test.majority.value),
        format!("{:.3}", row.f1),
        format!("{:.3}", row.always_yes_f1),
        row.test.auc.to_string(),
        row.published.map_or(String::new(), |accuracy| format!("{:.1}", 100.0 * accuracy)),
    ]
}

fn facet_line(row: &FacetRow) -> Vec<String> {
    vec![
        row.facet.map_or("all five", |facet| facet.name()).to_owned(),
        row.support.to_string(),
        row.f1.to_string(),
        format!("{:.3}", row.always_method_f1.value),
        per_cent(row.accuracy),
        format!("{:.1}", 100.0 * row.always_method_accuracy.value),
    ]
}
