//! Sorts an outline's text into the seven sections.

pub(crate) mod bibliography;
mod drop_reason;
mod full_text;
pub(crate) mod keywords;
pub(crate) mod marks;
pub(crate) mod outline;
mod placement;
mod resolve;
mod rules;
pub(crate) mod run_in;
mod segmented;
mod sorter;
mod statements;
mod tracing;

pub use bibliography::Entry;
pub use drop_reason::DropReason;
pub use full_text::{Citation, FullText, Sentence};
pub use placement::Placement;
pub(crate) use placement::place;
pub(crate) use resolve::{count_years, spelling};
pub use rules::HeadingRules;
pub(crate) use rules::{Role, names_methods};
pub use segmented::{PlacedHeading, Segmented};
pub(crate) use statements::is_thanks;

use outline::Outline;
use sorter::Sorter;

pub(crate) fn segment(id: String, mut outline: Outline, rules: &HeadingRules) -> Segmented {
    outline.body = run_in::promote(outline.body, rules);
    Sorter::sort(&outline, rules).finish(id)
}

/// As [`segment`], and keeps the [`FullText`].
pub(crate) fn segment_in_full(id: String, mut outline: Outline, rules: &HeadingRules) -> Segmented {
    outline.body = run_in::promote(outline.body, rules);
    let sorter = Sorter::sort(&outline, rules);
    let entries = match &outline.bibliography[..] {
        [] => sorter.references.iter().map(|text| Entry::printed(&marks::remove(text).text)).collect(),
        marked => marked.to_vec(),
    };
    let full_text = tracing::full_text(&sorter.passages, &outline, entries, rules);
    Segmented { full_text: Some(full_text), ..sorter.finish(id) }
}

#[cfg(test)]
mod tests;
