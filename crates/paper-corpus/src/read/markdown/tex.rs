//! The TeX in Markdown, which is replaced before a Markdown parser takes its backslashes for escapes.

use crate::placeholder::MATH;

/// What opens a display, and what closes it. An environment closes at its own `\end`.
const DISPLAYS: [(&str, &str); 2] = [("$$", "$$"), ("\\[", "\\]")];
#[rustfmt::skip]
const ENVIRONMENTS: &[&str] = &[
    "table", "table*", "figure", "figure*", "tabular", "algorithm", "equation", "equation*", "align", "align*",
    "longtable", "sidewaystable", "wrapfigure", "tikzpicture", "comment", "verbatim", "gather", "gather*", "eqnarray", "multline",
];

/// Removes displays and floats, and gives inline maths that has no dollars its placeholder.
pub(super) fn replace(text: &str) -> String {
    // Marker escapes plain brackets, and links every citation to its page.
    let escapes_brackets = text.contains("](#page-");
    let mut spans: Vec<Span> = DISPLAYS.map(|(open, close)| Span::new(open, close, Kind::Display)).into();
    spans.push(Span::new("\\(", "\\)", Kind::Inline));
    spans.retain(|span| !(escapes_brackets && span.open.starts_with('\\')));
    spans.push(Span::new("<math", "</math>", Kind::Inline));
    let environment =
        |name| Span::new(&format!("\\begin{{{name}}}"), &format!("\\end{{{name}}}"), Kind::Environment);
    spans.extend(ENVIRONMENTS.iter().map(environment));
    spans.retain(|span| text.contains(&span.close));

    let mut ends = [Next::new("\n\n"), Next::new("\n#")];
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for at in memchr::memchr3_iter(b'$', b'\\', b'<', text.as_bytes()) {
        if at < done || text[..at].ends_with(['\\', '`']) {
            continue;
        }
        let Some(span) = spans.iter_mut().find(|span| text[at..].starts_with(&span.open)) else { continue };
        let start = at + span.open.len();
        let close = span.next.after(text, start);
        // An opening that is never closed must not take the rest of the paper with it.
        let bound = ends[usize::from(span.kind == Kind::Environment || span.open == "$$")].after(text, start);
        if close >= bound || span.open == "\\[" && !is_formula(&text[start..close]) {
            continue;
        }
        out.push_str(&text[done..at]);
        out.extend(if span.kind == Kind::Inline { ["\\", MATH] } else { [" ", ""] });
        done = close + span.close.len();
    }
    out + &text[done..]
}

/// `\[1\]` and `\[sic\]` are escaped brackets.
fn is_formula(inner: &str) -> bool {
    inner.bytes().take(200).any(|byte| b"\\=^_<>+\n".contains(&byte))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Inline,
    Display,
    Environment,
}

struct Span {
    open: String,
    close: String,
    kind: Kind,
    next: Next,
}

impl Span {
    fn new(open: &str, close: &str, kind: Kind) -> Self {
        Self { open: open.into(), close: close.into(), kind, next: Next::new(close) }
    }
}

/// Finds the next occurrence of a string, and remembers it, so that all searches together are linear.
struct Next {
    wanted: String,
    found: usize,
}

impl Next {
    fn new(wanted: &str) -> Self {
        Self { wanted: wanted.into(), found: 0 }
    }

    /// The text's length if there is none. `from` is never 0.
    fn after(&mut self, text: &str, from: usize) -> usize {
        if self.found < from {
            self.found = text[from..].find(&self.wanted).map_or(text.len(), |offset| from + offset);
        }
        self.found
    }
}
