//! A report as text: for a terminal, and as Markdown.

use std::fmt;

use paper_train::metrics::{Difference, TTest};

use super::{Decline, Outcome, Report, RowReport};
use crate::experiment::harness::page::{Page, listed_rounds, one_line, runs_missing};
use crate::table::Grid;
use crate::{Estimate, Evaluation};

impl Report {
    /// The table as Markdown, under a heading of the third level.
    pub fn to_markdown(&self) -> String {
        self.page().markdown()
    }

    fn page(&self) -> Page {
        let title = self.title();
        let method = self.method();
        let synthetic = self.synthetic;
        Page { title, method, synthetic, grids: self.grids().collect(), notes: self.footnotes() }
    }

    pub(super) fn title(&self) -> String {
        format!("Table {} on {}: {}", self.table.number(), one_line(&self.corpus), self.table.subject())
    }

    pub(super) fn method(&self) -> String {
        let rounds = match self.fixed_split {
            true => "one round (the corpus has a fixed split)".to_owned(),
            false => listed_rounds(&self.rounds),
        };
        let tested = self.rows.iter().find_map(RowReport::measured).map_or(0, |row| row.test.count);
        let seeds = if self.seeds == 1 { "seed" } else { "seeds" };
        format!("Tested on {tested} of {} papers; {rounds}; {} {seeds}.", self.papers, self.seeds)
    }

    fn grids(&self) -> impl Iterator<Item = Grid> {
        let heads =
            ["Model", "Accuracy", "Majority", "Balanced", "AUC [95%]", "Brier", "Base Brier", "Paper (AAPR)"];
        let scores = Grid::new(&heads, self.rows.iter().map(score_line));
        let heads = [
            "Decline",
            "Accuracy [95%]",
            "p, t-test",
            "p, boot.",
            "AUC [95%]",
            "p, t-test",
            "p, boot.",
            "Paper (AAPR)",
        ];
        let declines = self.declines().map(|(row, decline)| self.decline_line(row, decline));
        [scores, Grid::new(&heads, declines)].into_iter()
    }

    fn declines(&self) -> impl Iterator<Item = (&RowReport, &Decline)> {
        self.rows.iter().filter_map(|row| Some((row, row.measured()?.decline.as_ref()?)))
    }

    fn decline_line(&self, row: &RowReport, decline: &Decline) -> Vec<String> {
        let cells = |difference: Difference, t_test: Option<TTest>, scale: f64, decimals: usize| {
            let Estimate { value, low, high } = difference.estimate;
            let [value, low, high] = [value, low, high].map(|x| signed(scale * x, decimals));
            let t_test = t_test.map_or("none".into(), |test| p_value(test.p_value));
            [format!("{value} [{low}, {high}]"), t_test, p_value(difference.p_value)]
        };
        let whole = self.rows.iter().find(|row| Some(row.row.name.as_str()) == self.table.reference());
        let published = whole.and_then(|whole| Some(whole.row.published? - row.row.published?));
        let mut line = vec![label(row)];
        line.extend(cells(decline.bootstrap.accuracy, decline.accuracy_t_test, 100.0, 1));
        line.extend(cells(decline.bootstrap.auc, decline.auc_t_test, 1.0, 3));
        line.push(published.map_or("ours".into(), |gap| signed(100.0 * gap, 1)));
        line
    }

    fn footnotes(&self) -> Vec<String> {
        let mut notes = vec![
            "Means over runs; accuracies in per cent; intervals from a bootstrap over the test papers. Majority \
             and Base Brier are the scores of a constant answer. A lower Brier is better."
                .to_owned(),
        ];
        let ours = self.rows.iter().any(|row| row.row.published.is_none());
        notes.push(format!(
            "Paper (AAPR) is the accuracy that Yang et al. published for another corpus, their AAPR.{}",
            if ours { " Rows marked \"ours\" are not in their paper." } else { "" }
        ));
        if let Some(runs) = self.declines().find_map(|(row, _)| Some(row.measured()?.runs.len())) {
            notes.push(
                "A decline is the whole model's score minus the row's. Both tests are two-sided, and the bootstrap \
                 is paired over papers."
                    .to_owned(),
            );
            let untested = |(_, row): (_, &Decline)| row.accuracy_t_test.and(row.auc_t_test).is_none();
            notes.push(if runs < 2 {
                "One run a row is too few for a t-test, which needs at least two rounds or seeds.".to_owned()
            } else {
                format!(
                    "The t-test pairs {runs} runs by round and seed{}. Runs share training papers, so it \
                     overstates the evidence.{}",
                    if runs < 5 { ", too few to find any but a large decline" } else { "" },
                    if self.declines().any(untested) {
                        " There is none where all pairs differ alike."
                    } else {
                        ""
                    }
                )
            });
        }
        notes.extend(self.notes.iter().map(|note| one_line(note)));
        notes
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.page().fmt(f)
    }
}

fn score_line(row: &RowReport) -> Vec<String> {
    let percent = |share: f64| format!("{:.1}", 100.0 * share);
    let mut line = vec![label(row)];
    match &row.outcome {
        Outcome::Measured(measured) => {
            let Evaluation { accuracy, majority, balanced_accuracy, auc, brier, base_rate_brier, .. } =
                measured.test;
            line.extend([accuracy, majority, balanced_accuracy].map(|share| percent(share.value)));
            line.push(auc.to_string());
            line.extend([brier, base_rate_brier].map(|score| format!("{:.3}", score.value)));
        }
        Outcome::NotApplicable => line.push("n/a".into()),
        Outcome::Incomplete { missing } => line.push(runs_missing(*missing)),
    }
    line.resize(7, String::new());
    line.push(row.row.published.map_or("ours".into(), percent));
    line
}

pub(super) fn label(row: &RowReport) -> String {
    one_line(&row.row.label)
}

/// What rounds to zero has no sign.
fn signed(value: f64, decimals: usize) -> String {
    let size = format!("{:.decimals$}", value.abs());
    if value < 0.0 && size.contains(|c| !matches!(c, '0' | '.')) { format!("-{size}") } else { size }
}

fn p_value(p: f64) -> String {
    if p < 0.0005 { "< 0.001".into() } else { format!("{p:.3}") }
}
