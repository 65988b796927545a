//! What a heading's words say about its section.

use std::borrow::Cow;

use super::drop_reason::DropReason;
use crate::{Section, tokens};

/// What a heading means by itself. Its place in the paper decides the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A caller's rule, which holds at any level. `None` drops the text.
    Chosen(Option<Section>),
    Names(Section),
    /// The introduction, if it comes first and no heading names one.
    Opening,
    /// The conclusion, if it comes last and no heading names one.
    Closing,
    /// May follow a closing section, and stands in for one if there is none.
    Outlook,
    /// May follow a closing section.
    Caveats,
    Drop(DropReason),
}

/// Patterns are in the singular. In a heading of several parts, the earliest row that matches one wins.
#[rustfmt::skip]
const PATTERNS: &[(Role, &[&str])] = &[
    (Role::Drop(DropReason::Appendix), &[
        "appendix *", "appendice *", "online appendix *", "technical appendix *", "supplementary", "supplement",
        "supplement* material *", "supplement* information *", "supplement* figure *", "supporting information",
        "annex", "supplement* data", "supplement* method *", "supplement* note *", "supplement* table *", "extended data *",
    ]),
    (Role::Names(Section::Introduction), &["introduction*", "intro", "introductory remark", "introduction motivation"]),
    (Role::Names(Section::Conclusion), &[
        "conclusion* *", "* conclusion", "concluding *", "conclusive remark", "closing remark", "closing thought",
        "final remark", "final thought", "final word", "final consideration", "final comment",
    ]),
    (Role::Names(Section::RelatedWork), &[
        "* related work *", "* related literature *", "* related research *", "related study", "related studie",
        "related method", "related approache", "related model", "related paper", "related effort", "related art",
        "related system", "related", "relative work", "relevant work", "relevant literature", "prior work *",
        "previous work *", "past work", "earlier work", "existing work", "prior art", "prior research",
        "previous research", "previous studie", "previous approache", "prior literature", "existing literature",
        "literature", "* literature review *", "literature survey", "literature overview", "review of literature",
        "review of prior work", "review of previous work", "state of art", "relation* to prior work",
        "relation* to previous work", "relation* to existing work", "relation* to work",
        "relation* with prior work", "relation* with previous work", "connection to prior work",
        "connection to previous work", "connection to existing work", "background work", "relatedwork",
    ]),
    (Role::Drop(DropReason::Acknowledgements), &[
        "ackn*", "ackow*", "aknow*", "acnow*", "acknowledg* of *", "author acknowledg*", "funding acknowledg*", "thank",
    ]),
    (Role::Names(Section::Abstract), &["abstract"]),
    (Role::Names(Section::Methods), &["method", "online method", "result", "experiment", "evaluation", "experimental procedure", "experimental section", "star method"]),
    (Role::Closing, &["discussion", "summary", "final discussion", "closing discussion", "epilogue", "summary of contribution"]),
    (Role::Outlook, &[
        "future work *", "future direction *", "future research *", "outlook", "future outlook", "perspective",
        "open problem", "open question", "next step",
    ]),
    (Role::Opening, &["motivation", "overview", "background", "main", "main text", "rationale"]),
    (Role::Caveats, &["limitation *", "threat to validity"]),
    (Role::Drop(DropReason::References), &[
        "reference", "bibliography", "literature cited", "list of reference", "work cited", "cited literature", "reference cited",
    ]),
    (Role::Drop(DropReason::Checklist), &[
        "checklist", "* paper checklist", "reproducibility checklist", "neurip checklist", "responsible nlp * checklist",
    ]),
    (Role::Drop(DropReason::Statement), &[
        "ethic*", "ethic* statement *", "ethic* consideration *", "ethic* concern", "ethic* impact *",
        "ethic* approval *", "ethic* declaration", "ethic* implication", "ethic* discussion", "code of ethic *",
        "statement o* ethic*", "statement o* reprod*", "reproduc*", "reprod* statement *", "repro* detail",
        "broad* impact *", "* societal impact *", "social impact *", "impact statement", "statement of * impact",
        "author contribution *", "contribution statement", "credit author* *", "author information",
        "competing * interest *", "conflict of interest *", "declaration *", "disclosure", "disclosure of *",
        "disclosure statement", "disclaimer", "funding", "funding source", "funding statement",
        "funding information", "funding disclosure", "financial support", "availability", "data availability *",
        "code availability *", "software availability", "availability of data *", "license", "licence",
        "copyright", "biography", "biographie", "about author", "orcid *", "institutional review board *",
        "informed consent statement", "consent for publication", "consent to participate", "publisher * note",
        "online content", "reporting summary", "peer review *", "abbreviation", "list of abbreviation",
        "data sharing *", "data accessibility *", "data access statement", "authorship *", "author * contribution *",
        "role of funding source", "financial disclosure *", "grant support", "contributor", "contributor information",
        "author detail", "use of large language model *", "use of llm *", "llm usage *",
    ]),
    (Role::Drop(DropReason::FrontMatter), &[
        "keyword *", "key word", "index term", "ccs concept", "acm reference format", "content",
        "table of content", "highlight", "graphical abstract", "list of figure", "list of table", "article info", "articleinfo", "graphicalabstract",
        "article information", "article history", "author summary", "significance statement", "plain language summary",
        "lay summary", "simple summary", "key point", "elife digest", "subject term",
    ]),
];

/// Words that change nothing in a heading.
const FILLERS: &[&str] =
    &["a", "the", "our", "general", "brief", "other", "more", "further", "additional", "some", "potential"];

/// Decides which section a heading starts. The default follows `docs/segmentation.md`.
///
/// A caller's rules come before the built-in ones and hold at every level, in appendices too. A pattern is
/// matched against the whole heading and against each of its parts between "and", commas and colons. Case,
/// punctuation, a leading number and a plural "s" are ignored. `*` stands for any words, or ends a prefix.
///
/// ```
/// use paper_corpus::{HeadingRules, Section};
///
/// let rules = HeadingRules::default()
///     .assign("background *", Section::RelatedWork)
///     .assign("einleitung", Section::Introduction)
///     .discard("limitations");
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HeadingRules {
    chosen: Vec<(Vec<String>, Option<Section>)>,
}

impl HeadingRules {
    /// Sends the text under matching headings to `section`. Of two rules that match, the later wins.
    #[must_use]
    pub fn assign(self, pattern: &str, section: Section) -> Self {
        self.with(pattern, Some(section))
    }

    /// Drops the text under matching headings.
    #[must_use]
    pub fn discard(self, pattern: &str) -> Self {
        self.with(pattern, None)
    }

    fn with(mut self, pattern: &str, section: Option<Section>) -> Self {
        let mut parsed = Vec::new();
        for piece in pattern.split_whitespace() {
            match piece.strip_suffix('*') {
                Some(prefix) => parsed.push(format!("{}*", prefix.to_lowercase())),
                None => parsed.extend(words(piece)),
            }
        }
        self.chosen.push((parsed, section));
        self
    }

    pub(crate) fn role(&self, heading: &str) -> Option<Role> {
        let heading = &heading[..heading.floor_char_boundary(LONGEST_HEADING)];
        let heading = &*closed_up(heading);
        let whole = words(heading);
        let pieces: Vec<_> = heading.split([',', ':', ';', '&', '/', '—', '–', '(']).map(words).collect();
        let parts = pieces.iter().flat_map(|piece| piece.split(|word| word == "and"));
        let parts: Vec<_> = parts.map(without_number).filter(|part| !part.is_empty()).collect();
        let chosen = self.chosen.iter().rev().find(|(pattern, _)| {
            [&whole, without_number(&whole)].iter().chain(&parts).any(|part| matches(pattern, part))
        });
        if let Some(&(_, section)) = chosen {
            return Some(Role::Chosen(section));
        }
        let rows: Vec<_> = parts.iter().map(|part| row(part)).collect();
        // The opening section of a data descriptor.
        if without_number(&whole)
            .iter()
            .map(String::as_str)
            .filter(|&word| word != "and")
            .eq(["background", "summary"])
        {
            return Some(Role::Opening);
        }
        let role = PATTERNS[*rows.iter().flatten().min()?].0;
        let is_unanimous = rows.iter().all(Option::is_some);
        match role {
            Role::Names(Section::Abstract) => (parts.len() == 1).then_some(role),
            Role::Names(_) | Role::Drop(DropReason::Acknowledgements) | Role::Opening => Some(role),
            Role::Drop(DropReason::Appendix) | Role::Closing => rows[0].map(|_| role),
            // "Code and Data Availability" is a statement. "References and Pointers" is no bibliography.
            Role::Drop(DropReason::Statement) if parts.iter().any(|part| part.len() > 1) => {
                rows[rows.len() - 1].map(|_| role)
            }
            _ => is_unanimous.then_some(role),
        }
    }
}

/// Whether a heading is that of the section on methods, as the sciences have one, and no other part of the body.
pub(crate) fn names_methods(heading: &str) -> bool {
    const NAMES: [&str; 8] = [
        "* method",
        "method detail",
        "method summary",
        "method and material",
        "methodology",
        "experimental",
        "experimental procedure",
        "experimental section",
    ];
    let words = words(&heading[..heading.floor_char_boundary(LONGEST_HEADING)]);
    let words = without_number(&words);
    words.len() <= 4 && NAMES.iter().any(|name| matches(&name.split(' ').collect::<Vec<_>>(), words))
}

/// Bytes of a heading that are read.
const LONGEST_HEADING: usize = 200;

/// "A B S T R A C T" and "a r t i c l e i n f o", as spaced type comes out of a PDF.
fn closed_up(heading: &str) -> Cow<'_, str> {
    let is_letters = |piece: &str| piece.len() <= 2 && piece.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_spaced = heading.len() > 10 && heading.split_whitespace().all(is_letters);
    if is_spaced { heading.replace(' ', "").into() } else { heading.into() }
}

fn words(text: &str) -> Vec<String> {
    let kept = tokens(text).filter(|token| !FILLERS.contains(&&*token.text) && !token.text.starts_with('<'));
    kept.map(|token| singular(&token.text).to_owned()).collect()
}

/// It takes the "s" off "previous" too, so patterns must go through it as headings do.
fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)
}

fn without_number(words: &[String]) -> &[String] {
    let is_number = |word: &&String| word.len() == 1 || word.bytes().all(|b| b"0123456789.ivx".contains(&b));
    &words[words.iter().take_while(is_number).count()..]
}

/// The first row of [`PATTERNS`] that matches.
fn row(words: &[String]) -> Option<usize> {
    static SPLIT: std::sync::LazyLock<Vec<(usize, Vec<&str>)>> = std::sync::LazyLock::new(|| {
        let rows = PATTERNS.iter().enumerate();
        rows.flat_map(|(row, (_, patterns))| {
            patterns.iter().map(move |p| (row, p.split(' ').map(singular).collect()))
        })
        .collect()
    });
    SPLIT.iter().find(|(_, pattern)| matches(pattern, words)).map(|(row, _)| *row)
}

fn matches(pattern: &[impl AsRef<str>], words: &[String]) -> bool {
    let Some((first, pattern)) = pattern.split_first() else { return words.is_empty() };
    let fits = |word: &String| match first.as_ref().strip_suffix('*') {
        Some(prefix) => word.starts_with(prefix),
        None => word == first.as_ref(),
    };
    match first.as_ref() {
        "*" => (0..=words.len()).any(|skipped| matches(pattern, &words[skipped..])),
        _ => words.first().is_some_and(fits) && matches(pattern, &words[1..]),
    }
}
