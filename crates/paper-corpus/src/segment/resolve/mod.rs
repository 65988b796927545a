//! Finds the entries that printed citations mean, where no markup says so.

mod names;
mod numbers;

use rustc_hash::FxHashSet;

use super::bibliography::Entry;
use super::full_text::Sentence;
use names::Names;
pub(crate) use names::{count_years, spelling};
use numbers::Labels;

/// Fills in each sentence's `cites`, and the entries of its citations. `is_labelled` says that the list itself
/// gave the entries their keys.
pub(super) fn resolve(sentences: &mut [Sentence], entries: &[Entry], is_labelled: bool) {
    let names = Names::new(entries);
    let labels = Labels::new(entries);
    let count = |find: &dyn Fn(&Sentence) -> Vec<usize>| {
        sentences.iter().flat_map(find).collect::<FxHashSet<_>>().len()
    };
    let in_square = |sentence: &Sentence| {
        let raised = sentence.citations.iter().flat_map(|citation| labels.in_citation(&citation.printed));
        raised.chain(labels.in_square_brackets(&sentence.printed)).collect()
    };
    // A paper cites in one way, and what looks like another is an interval, an equation or an item of a list.
    let marked =
        count(&|sentence| sentence.citations.iter().flat_map(|cited| cited.entries.clone()).collect());
    let named = count(&|sentence| names.cited(&sentence.printed));
    let square = count(&in_square);
    let round = count(&|sentence| labels.in_round_brackets(&sentence.printed));
    let uses_square = marked == 0 && (is_labelled || square > named);
    let uses_round = marked == 0 && is_labelled && round > square.max(named);

    for sentence in sentences {
        let mut cites = Vec::new();
        let mut is_marked = !sentence.citations.is_empty();
        for citation in &mut sentence.citations {
            if citation.entries.is_empty() {
                is_marked = false;
                citation.entries = names.cited(&citation.printed);
                citation
                    .entries
                    .extend(uses_square.then(|| labels.in_citation(&citation.printed)).into_iter().flatten());
                keep_first(&mut citation.entries);
            }
            cites.extend(&citation.entries);
        }
        // With the list at hand, more citations can be told than their looks alone gave away.
        if !is_marked {
            cites.extend(names.cited(&sentence.printed));
        }
        if uses_square {
            cites.extend(labels.in_square_brackets(&sentence.printed));
        }
        if uses_round {
            cites.extend(labels.in_round_brackets(&sentence.printed));
        }
        keep_first(&mut cites);
        sentence.cites = cites;
    }
}

/// Removes repeats, and keeps the order.
pub(super) fn keep_first(entries: &mut Vec<usize>) {
    let mut seen = FxHashSet::default();
    entries.retain(|&entry| seen.insert(entry));
}
