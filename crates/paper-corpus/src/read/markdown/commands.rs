//! Commands among the words of Markdown: raw LaTeX, and Pandoc's notes, spans, attributes and shortcodes.

use crate::placeholder::{CITATION, REFERENCE};

/// No argument is looked for further than this, which keeps the work linear.
const LONGEST_ARGUMENT: usize = 2000;
/// Commands that leave nothing, with as many arguments as touch them.
#[rustfmt::skip]
const DROPPED: &[&str] = &[
    "footnote", "footnotetext", "footnotemark", "thanks", "label", "index", "caption", "setlength", "addtolength",
    "setcounter", "newcommand", "renewcommand", "vspace", "hspace", "newpage", "clearpage", "pagebreak", "noindent",
    "indent", "centering", "begingroup", "endgroup", "singlespacing", "doublespacing", "onehalfspacing", "linenumbers",
    "nolinenumbers", "FloatBarrier", "includegraphics", "bibliography", "bibliographystyle", "printbibliography",
    "maketitle", "tableofcontents", "small", "footnotesize", "scriptsize", "normalsize", "bigskip", "medskip",
    "smallskip", "newline", "pagenumbering", "thispagestyle", "pagestyle", "captionsetup", "counterwithin", "input",
    "usepackage", "setstretch", "raggedright", "begin", "end", "todo", "keywords", "nocite", "hypertarget",
];
const HEADINGS: [(&str, &str); 3] = [("section", "#"), ("subsection", "##"), ("subsubsection", "###")];

/// Gives each command's place to what a reader would see of it.
pub(super) fn replace(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    for at in memchr::memchr3_iter(b'\\', b'^', b'{', text.as_bytes()) {
        if at < done || text[..at].ends_with(['\\', '`']) {
            continue;
        }
        let rest = &text[at..text.floor_char_boundary(at + LONGEST_ARGUMENT)];
        let found = match rest.as_bytes() {
            [b'\\', ..] => command(rest),
            [b'^', b'[', ..] => enclosed(&rest[1..]).map(|length| (1 + length, String::new())),
            [b'{', b'{', b'<', ..] => rest.find(">}}").map(|end| (end + 3, String::new())),
            [b'{', ..] if text[..at].ends_with([')', ']', '`', '$']) || rest.starts_with("{#eq") => {
                attributes(rest)
            }
            _ => None,
        };
        let Some((length, with)) = found else { continue };
        out.push_str(&text[done..at]);
        // A span's brackets go with its attributes: `[words]{.smallcaps}`.
        if rest.starts_with('{') && out.ends_with(']') {
            let near = out.ceil_char_boundary(out.len().saturating_sub(LONGEST_ARGUMENT));
            if let Some(open) = out[near..].rfind('[') {
                out.pop();
                out.remove(near + open);
            }
        }
        out.push_str(&with);
        done = at + length;
    }
    out + &text[done..]
}

/// The length of the group or the option that opens `text`. None goes past its paragraph.
fn enclosed(text: &str) -> Option<usize> {
    let [open, close] = if text.starts_with('[') { *b"[]" } else { *b"{}" };
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate() {
        depth = (depth + usize::from(byte == open)).checked_sub(usize::from(byte == close))?;
        if depth == 0 {
            return (at > 0).then_some(at + 1);
        }
        if text.as_bytes()[at..].starts_with(b"\n\n") {
            break;
        }
    }
    None
}

fn attributes(text: &str) -> Option<(usize, String)> {
    let length = enclosed(text)?;
    let inside = text[1..length - 1].trim_start();
    (inside.starts_with(['#', '.'])
        || inside.contains('=') && inside.starts_with(char::is_alphabetic) && inside.len() > 6)
        .then(|| (length, String::new()))
}

fn command(text: &str) -> Option<(usize, String)> {
    if text.starts_with("\\@ref(") {
        return Some((text.find(')')? + 1, format!("\\{REFERENCE}")));
    }
    let name = &text[1..1 + text[1..].bytes().take_while(u8::is_ascii_alphabetic).count()];
    let start = 1 + name.len() + usize::from(text[1 + name.len()..].starts_with('*'));
    let arguments = std::iter::successors(Some(start), |&end| Some(end + enclosed(&text[end..])?));
    let length = arguments.last().unwrap_or(start);
    let argument = text[start..length].strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let with = match name {
        "appendix" => "\n\n# Appendix\n\n".into(),
        "begin" if argument == Some("abstract") => "\n\n# Abstract\n\n".into(),
        "item" => "\n\n".into(),
        "autoref" | "cref" | "Cref" | "pageref" => format!("\\{REFERENCE}"),
        _ if name.contains("cite") && name != "nocite" && length > start => format!("\\{CITATION}"),
        _ if DROPPED.contains(&name) => String::new(),
        _ => {
            let (_, marks) = HEADINGS.iter().find(|(command, _)| *command == name)?;
            format!("\n\n{marks} {}\n\n", argument?)
        }
    };
    Some((length, with))
}
