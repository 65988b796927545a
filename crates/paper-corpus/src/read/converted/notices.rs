//! What publishers and venues print on a paper's pages. Much of it gives away that the paper was accepted.

use paper_text::names::is_affiliation;

use super::shape::{Shape, has_year};

/// A paragraph that starts with one of these is a notice. These tables are in lower case.
#[rustfmt::skip]
const OPENINGS: &[&str] = &[
    "©", "ⓒ", "c©", "c⃝", "copyright ©", "copyright:", "copyright (c)", "copyright held by", "all rights reserved",
    "permission to make digital", "permission to copy without fee", "personal use of this material", "acm isbn",
    "acm reference format", "authorized licensed use", "digital object identifier", "doi:", "doi 10.", "isbn ",
    "issn ", "issn:", "arxiv:", "published as a conference", "published as a workshop", "under review as a ",
    "accepted as a workshop", "workshop track -", "preprint. ", "preprint submitted to", "preliminary work. under",
    "anonymous author", "anonymous submission", "anonymous acl", "anonymous emnlp", "anonymous naacl",
    "anonymous cvpr", "anonymous iccv", "anonymous eccv", "paper under double-blind", "biorxiv preprint", "medrxiv preprint", "the copyright holder for this",
    "this work is licensed under", "this article is licensed under", "this paper is licensed under",
    "this is an open access article", "this is an open-access article", "open access this article",
    "this article is an open access", "this article is distributed under", "publisher's note", "publisher’s note",
    "contents lists available at", "journal homepage", "available online at", "article history", "academic editor",
    "editor:", "edited by:", "reviewed by:", "handling editor", "citation:", "cite this article", "cite as:",
    "to cite this article", "how to cite", "corresponding author", "correspondence:", "correspondence to",
    "correspondence should be", "correspondence and requests", "for correspondence", "to whom correspondence",
    "e-mail:", "email:", "e-mail address", "email address:", "email addresses:", "authors' address",
    "authors’ address", "author's address", "author’s address", "authors' contact", "authors’ contact",
    "full list of author information", "extended author information", "color versions of one or more",
    "accepted for publication", "licensed under", "equal contribution", "these authors contributed equally", "present address", "current address:",
];
/// So is a short one that starts with one of these and has a year.
#[rustfmt::skip]
const DATED: &[&str] = &[
    "copyright ", "proceedings of ", "in proceedings of ", "appearing in proceedings", "to appear in", "to appear at",
    "submitted to ", "accepted at ", "accepted to ", "accepted for ", "published in ", "published at ",
    "published by ", "published online", "presented at ", "received", "revised", "accepted", "published:",
    "manuscript received", "date of publication", "available online", "downloaded from ", "findings of the association",
    "conference on ", "international conference on ", "workshop on ", "annual meeting of ", "annual conference ",
    "ieee transactions on ", "journal of ", "this paper was accepted", "this article has been accepted",
];
/// So is a short one that holds one of these.
#[rustfmt::skip]
const PARTS: &[&str] = &[
    "all rights reserved", "correspondence to:", "(e-mail:", "do not distribute", "confidential review copy",
    "publication rights licensed", "copyright held by the", "permissions@",
];
const INSTITUTES: [&str; 5] =
    ["Department of ", "School of ", "Faculty of ", "Institute of ", "University of "];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const LONGEST_NOTICE: usize = 1200;
const LONGEST_SHORT_NOTICE: usize = 450;

/// The words of the labels that journals print above a title.
#[rustfmt::skip]
const BADGE_WORDS: &[&str] = &[
    "open", "access", "article", "articles", "research", "original", "review", "reviews", "paper", "papers", "letter",
    "letters", "report", "reports", "brief", "short", "rapid", "communication", "communications", "full", "length",
    "regular", "case", "technical", "note", "special", "issue", "section", "feature", "editorial", "perspective",
    "commentary", "check", "for", "updates", "crossmark", "preprint", "accepted", "author", "manuscript", "info",
    "in", "press", "scientific", "data", "descriptor", "nature", "science", "sciencedirect", "elsevier", "springer",
    "wiley", "mdpi", "plos", "one", "elife", "pnas", "peerj", "ieee", "frontiers", "hhs", "nih", "public", "cell",
    "contribution", "investigation", "systematic", "methodology", "software", "resource", "mini", "invited", "a",
];
const JOURNALS: &[&str] = &[
    "journal of ",
    "international journal of ",
    "frontiers in ",
    "ieee transactions on ",
    "proceedings of ",
    "bmc ",
    "plos ",
    "physical review ",
];

/// Whether a paragraph is about copyright, the venue, dates of submission or how to reach the authors.
pub(crate) fn is_notice(text: &str) -> bool {
    if text.len() > LONGEST_NOTICE {
        return false;
    }
    let lower = text.to_lowercase();
    let is_mark = |c: char| c.is_whitespace() || "*∗†‡§¶✉\u{2063}".contains(c);
    let start = lower.trim_start_matches(is_mark);
    if OPENINGS.iter().any(|opening| start.starts_with(opening)) && !text.starts_with(char::is_lowercase) {
        return true;
    }
    if text.len() > LONGEST_SHORT_NOTICE {
        return false;
    }
    // Notices are names and dates, where prose has mostly small words.
    let is_terse = || {
        let shape = Shape::of(text);
        (shape.lower_case_words - shape.function_words.min(shape.lower_case_words)) * 3 <= shape.pieces
    };
    let unnumbered = without_ordinal(start);
    let is_dated = DATED.iter().any(|opening| unnumbered.starts_with(opening)) && has_year(text);
    let is_address =
        || text.contains('@') && text.split(' ').any(|word| !word.contains('@') && is_affiliation(word));
    let is_link = start.starts_with("https://doi.org/") || start.starts_with("http://dx.doi.org/");
    // A first page's footnote, or a date with no more than a venue.
    let unmarked = text.trim_start_matches(|c: char| c.is_ascii_digit() || is_mark(c));
    let is_institute = || {
        INSTITUTES.iter().any(|start| unmarked.starts_with(start))
            && unmarked.contains(',')
            && Shape::of(text).lower_case_words <= 6
    };
    let has_month = || {
        unmarked.split(' ').any(|word| MONTHS.iter().any(|month| month.starts_with(word) && word.len() >= 3))
    };
    let is_date = text.len() < 120
        && !text.ends_with('.')
        && has_year(text)
        && has_month()
        && Shape::of(text).lower_case_words == 0;
    is_date
        || start == "preprint."
        || is_institute() && is_terse()
        || PARTS.iter().any(|part| lower.contains(part))
        || is_link && !start.contains(' ')
        || (is_dated && !text.starts_with(char::is_lowercase)
            || text.contains('©') && has_year(text)
            || is_address())
            && is_terse()
}

/// "Conference" of "38th Conference".
fn without_ordinal(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    ["st ", "nd ", "rd ", "th "].iter().find_map(|ending| rest.strip_prefix(ending)).unwrap_or(text)
}

/// Whether a line above the title is a journal's name, or a label such as "OPEN" or "Research Article".
pub(crate) fn is_badge(text: &str) -> bool {
    let lower = text.trim().to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    lower.split_whitespace().count() <= 8 && JOURNALS.iter().any(|start| lower.starts_with(start))
        || words.clone().count() <= 5 && words.all(|word| BADGE_WORDS.contains(&word))
}
