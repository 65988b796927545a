//! Sentences that tell a camera-ready paper from an anonymous submission.
//!
//! Authors add the link to their code once the paper is accepted, and until then promise it or attach it.
//! Dropping only the address would leave "Code is available at", which says as much.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::{Paper, Section, placeholder, tokens};

/// A sentence leaks if it has a word from each list of a row.
#[rustfmt::skip]
const LEAKS: &[(&[&str], &[&str])] = &[
    (&[placeholder::LINK, "http", "https"], &[placeholder::LINK, "http", "https"]),
    (
        &["code", "codes", "codebase"],
        &["available", "release", "released", "supplementary", "supplemental", "supplement", "github", "repository", "anonymized", "publicly"],
    ),
    (&["contributed"], &["equally"]),
    (&["upon", "after"], &["acceptance", "publication"]),
    (&["anonymous", "anonymity", "blind"], &["reviewer", "reviewers", "review", "institution", "link", "github", "repository", "submission"]),
];

pub(super) fn remove(paper: &mut Paper) {
    for section in Section::BODY {
        let kept = paper.section(section).iter().filter(|sentence| !leaks(sentence)).cloned().collect();
        paper.set_section(section, kept);
    }
}

fn leaks(sentence: &str) -> bool {
    static OPENING: LazyLock<FxHashMap<&str, &[&str]>> = LazyLock::new(|| {
        LEAKS.iter().flat_map(|&(first, second)| first.iter().map(move |&word| (word, second))).collect()
    });
    let has_any = |words: &&[&str]| tokens(sentence).any(|token| words.contains(&&*token.text));
    tokens(sentence).filter_map(|token| OPENING.get(&*token.text)).any(has_any)
}
