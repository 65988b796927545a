//! Tasks 1A and 1B: counts of the sentences and facets that a run shares with the gold files.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::Add;

use super::markup::{has_sentences, numbers};
use super::sheet::Row;
use super::{Facet, Sheet};

/// How rows are matched and read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// As the shared task's script: of each citing paper only the last citance counts, cells compare as
    /// strings, and an answer that the annotator did not give is wrong.
    Official,
    /// Every citance that the annotator answered counts, by its number. Offsets and facets may be spelled in
    /// any way, and repeats count once.
    PerCitance,
}

/// Hits and the two kinds of error.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    /// In both the gold and the run.
    pub true_positives: usize,
    /// In the run alone.
    pub false_positives: usize,
    /// In the gold alone.
    pub false_negatives: usize,
}

impl Counts {
    /// The share of the run that is right; 0 if it is empty.
    pub fn precision(self) -> f64 {
        self.true_positives as f64 / (self.true_positives + self.false_positives).max(1) as f64
    }

    /// The share of the gold that was found; 0 if it is empty.
    pub fn recall(self) -> f64 {
        self.true_positives as f64 / (self.true_positives + self.false_negatives).max(1) as f64
    }

    /// The harmonic mean of the two.
    pub fn f1(self) -> f64 {
        harmonic_mean(self.precision(), self.recall())
    }

    /// Lists, not sets: the official script counts a repeated item each time.
    fn of(gold: &[String], run: &[String]) -> Self {
        let count_in = |items: &[String], others: &[String]| {
            let others: rustc_hash::FxHashSet<_> = others.iter().collect();
            items.iter().filter(|item| others.contains(item)).count()
        };
        let true_positives = count_in(gold, run);
        let false_positives = run.len() - count_in(run, gold);
        Self { true_positives, false_positives, false_negatives: gold.len() - true_positives }
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            true_positives: self.true_positives + other.true_positives,
            false_positives: self.false_positives + other.false_positives,
            false_negatives: self.false_negatives + other.false_negatives,
        }
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Self::add)
    }
}

pub(super) fn harmonic_mean(a: f64, b: f64) -> f64 {
    if a + b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 }
}

/// One task's counts for each gold sheet that was scored.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TaskScores {
    sheets: Vec<(String, Counts)>,
}

impl TaskScores {
    /// The sum over all sheets, whose measures are the micro averages.
    pub fn total(&self) -> Counts {
        self.sheets.iter().map(|sheet| sheet.1).sum()
    }

    /// The sum over each topic's annotators. Topics are independent, so resample these for an interval.
    pub fn by_topic(&self) -> BTreeMap<&str, Counts> {
        let mut topics = BTreeMap::<&str, Counts>::new();
        for (topic, counts) in &self.sheets {
            let sum = topics.entry(topic).or_default();
            *sum = *sum + *counts;
        }
        topics
    }

    /// The mean precision over the gold sheets.
    pub fn macro_precision(&self) -> f64 {
        self.mean(Counts::precision)
    }

    /// The mean recall over the gold sheets.
    pub fn macro_recall(&self) -> f64 {
        self.mean(Counts::recall)
    }

    /// The harmonic mean of those two means.
    pub fn macro_f1(&self) -> f64 {
        harmonic_mean(self.macro_precision(), self.macro_recall())
    }

    fn mean(&self, measure: fn(Counts) -> f64) -> f64 {
        self.sheets.iter().fold(0.0, |sum, sheet| sum + measure(sheet.1)) / self.sheets.len().max(1) as f64
    }
}

/// A run's scores.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scores {
    /// The cited sentences.
    pub task1a: TaskScores,
    /// The facets, which can be right only where a sentence is.
    pub task1b: TaskScores,
    /// The gold's topics that the run lacks. They are not scored.
    pub skipped: Vec<String>,
}

/// Scores each gold sheet alone against the run's first sheet for its topic.
pub fn score(gold: &[Sheet], run: &[Sheet], mode: Mode) -> Scores {
    let mut scores = Scores::default();
    for sheet in gold {
        let topic = sheet.topic().to_owned();
        let Some(answers) = run.iter().find(|answers| answers.topic() == topic) else {
            scores.skipped.extend((!scores.skipped.contains(&topic)).then_some(topic));
            continue;
        };
        let [gold, run] = match mode {
            Mode::Official => [sheet, answers].map(by_citing_paper),
            Mode::PerCitance => {
                let [gold, mut run] = [sheet, answers].map(by_citance);
                run.retain(|key, _| gold.contains_key(key));
                [gold, run]
            }
        };
        let (sentences, facets) = compare(&gold, &run);
        scores.task1a.sheets.push((topic.clone(), sentences));
        scores.task1b.sheets.push((topic, facets));
    }
    scores
}

#[derive(Default)]
struct Entry {
    offsets: Vec<String>,
    /// `None` if the sheet has no such column.
    facets: Option<Vec<String>>,
}

type Entries = BTreeMap<[String; 2], Entry>;

fn compare(gold: &Entries, run: &Entries) -> (Counts, Counts) {
    let (mut sentences, mut facets) = (Counts::default(), Counts::default());
    let nothing = Entry::default();
    for (key, gold) in gold {
        let run = run.get(key).unwrap_or(&nothing);
        let found = Counts::of(&gold.offsets, &run.offsets);
        sentences = sentences + found;
        let gold_facets = gold.facets.as_deref().unwrap_or_default();
        facets = facets
            + match &run.facets {
                _ if found.true_positives == 0 => Counts::of(gold_facets, &[]),
                Some(run_facets) => Counts::of(gold_facets, run_facets),
                // The official script swallows an exception here, and so counts no miss.
                None => Counts::default(),
            };
    }
    for (_, run) in run.iter().filter(|(key, _)| !gold.contains_key(*key)) {
        sentences.false_positives += run.offsets.len();
        facets.false_positives += run.facets.as_ref().map_or(0, Vec::len);
    }
    (sentences, facets)
}

fn by_citance(sheet: &Sheet) -> Entries {
    let entry = |(position, row): (usize, &Row)| {
        let offsets: Vec<String> = numbers(&row.offsets).iter().map(u32::to_string).collect();
        let facets = Facet::named_in(row.facets.as_deref().unwrap_or_default());
        let facets = Some(facets.iter().map(Facet::to_string).collect());
        let number = numbers(&row.number).first().map_or_else(|| format!("row {position}"), u32::to_string);
        (!offsets.is_empty()).then(|| ([number, String::new()], Entry { offsets, facets }))
    };
    sheet.rows.iter().enumerate().filter_map(entry).collect()
}

fn by_citing_paper(sheet: &Sheet) -> Entries {
    let mut entries = Entries::new();
    for row in sheet.rows.iter().filter(|row| row.cited_text != "NA") {
        let entry =
            entries.entry([&row.reference, &row.citing].map(|id| id.replace(".xml", ""))).or_default();
        if has_sentences(&row.cited_text) {
            let offsets = row.offsets.strip_prefix('[').unwrap_or(&row.offsets);
            let offsets = official_items(offsets.strip_suffix(']').unwrap_or(offsets));
            *entry = Entry { offsets, facets: row.facets.as_deref().map(official_facets) };
        }
    }
    entries
}

fn official_facets(cell: &str) -> Vec<String> {
    if cell.is_empty() {
        return Vec::new();
    }
    // After an opening bracket the last character is cut, whatever it is.
    let list = cell.strip_prefix('[').map_or(cell, |rest| rest.strip_suffix(|_| true).unwrap_or(rest));
    official_items(list).iter().map(|facet| facet.to_ascii_lowercase().replace(' ', "_")).collect()
}

/// Each item between commas, trimmed and less one quote at each end.
fn official_items(list: &str) -> Vec<String> {
    let bare = |item: &str| {
        let item = item.trim_ascii();
        let item = item.strip_prefix(['\'', '"']).unwrap_or(item);
        item.strip_suffix(['\'', '"']).unwrap_or(item).to_owned()
    };
    list.split(',').map(bare).collect()
}
