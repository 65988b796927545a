//! A [`Check`] for a person to read.

use std::fmt;

use super::{Check, Sign};
use crate::{Section, terminal_text};

const SHOWN_DUPLICATES: usize = 10;
const SHOWN_IDS: usize = 5;

fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

impl fmt::Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Phrase { text, section } => write!(f, "{text:?} ({section})"),
            Self::Missing { section } => write!(f, "missing {section}"),
            Self::Year { year: Some(year) } => write!(f, "year {year}"),
            Self::Year { year: None } => write!(f, "missing year"),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { papers, accepted, rejected, unlabelled, .. } = *self;
        let [accepted_share, rejected_share] = [accepted, rejected].map(|count| percent(count, papers));
        write!(
            f,
            "Papers: {papers}; accepted {accepted} ({accepted_share}), rejected {rejected} ({rejected_share})"
        )?;
        writeln!(f, ", unlabelled {unlabelled}\n")?;
        self.write_sections(f)?;
        self.write_duplicates(f)?;
        write!(f, "\nLabel giveaways: {}", count_or_none(self.giveaways.len()))?;
        for found in &self.giveaways {
            let (sign, yes, no) = (&found.sign, found.accepted, found.rejected);
            write!(f, "\n  {sign}: {yes} of {accepted} accepted, {no} of {rejected} rejected")?;
        }
        if !self.problems.is_empty() {
            write!(f, "\n\nTraining would be refused:")?;
        }
        self.problems.iter().try_for_each(|problem| write!(f, "\n  {}", terminal_text(problem)))
    }
}

impl Check {
    fn write_sections(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Section       Present  Median sentences  Median words  Most words  Words cut")?;
        for row in &self.sections {
            let (present, cut) = (100.0 * row.share, percent(row.words_cut, row.words));
            let sentences =
                if row.section == Section::Authors { "-".into() } else { row.median_sentences.to_string() };
            writeln!(
                f,
                "{:<12}  {present:>6.1}%  {sentences:>16}  {:>12}  {:>10}  {cut:>9}",
                row.section, row.median_words, row.max_words
            )?;
        }
        let (authors, text): (Vec<_>, Vec<_>) =
            self.sections.iter().partition(|row| row.section == Section::Authors);
        let sentences: usize = text.iter().map(|row| row.long_sentences).sum();
        let [sections, papers] =
            [text, authors].map(|rows| rows.iter().map(|row| row.long_papers).sum::<usize>());
        writeln!(f, "\nCut by the model's limits:")?;
        writeln!(f, "  sentences over {} words: {sentences}", self.limits.words)?;
        writeln!(f, "  sections over {} sentences: {sections}", self.limits.sentences)?;
        writeln!(f, "  papers with over {} authors: {papers}", self.limits.authors)
    }

    fn write_duplicates(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nDuplicates across folds: {}", count_or_none(self.duplicates.len()))?;
        for group in self.duplicates.iter().take(SHOWN_DUPLICATES) {
            let ids: Vec<_> = group.ids.iter().take(SHOWN_IDS).map(|id| terminal_text(id)).collect();
            let more = and_more(group.ids.len(), SHOWN_IDS).map_or(String::new(), |more| format!(" {more}"));
            let labels = if group.labels_differ { " (labels differ)" } else { "" };
            writeln!(f, "  same {}: {}{more}{labels}", group.same, ids.join(", "))?;
        }
        and_more(self.duplicates.len(), SHOWN_DUPLICATES).map_or(Ok(()), |more| writeln!(f, "  {more}"))
    }
}

fn count_or_none(count: usize) -> String {
    if count == 0 { "none".into() } else { count.to_string() }
}

fn and_more(count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| format!("and {} more", count - shown))
}
