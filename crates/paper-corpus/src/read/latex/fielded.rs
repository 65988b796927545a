//! Entries that come as fields within TeX: those of biblatex's `.bbl`, and of amsrefs.

use super::bibtex::Fields;
use super::syntax;

/// No field is looked for further than this, which keeps the work linear.
const LONGEST_GROUP: usize = 1 << 16;

/// The content of the group that opens `text`, and the text after it.
fn group(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches([' ', '\t', '\n', '%', '*']).strip_prefix('{')?;
    let near = &rest.as_bytes()[..rest.len().min(LONGEST_GROUP)];
    let end = Some(syntax::find_outside_groups(near, b"}", true)).filter(|search| search.found)?.at;
    Some((&rest[..end], &rest[end + 1..]))
}

/// The `name={value}` pairs at the top level of `text`.
fn pairs(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (before, _) = text.split_once('{')?;
        let (value, rest) = group(&text[before.len()..])?;
        text = rest;
        Some((before.rsplit(',').next()?.trim_matches([' ', '\t', '\n', '%', '=']), value))
    })
}

/// Each entry's key and fields, as BibTeX would have them.
pub(super) fn entries(list: &str) -> Vec<(String, Fields)> {
    let mut entries: Vec<(String, Fields)> = Vec::new();
    let mut done = 0;
    for (command, rest) in syntax::commands(list) {
        if !["entry", "bib", "field", "list", "name", "verb"].contains(&command)
            || list.len() - rest.len() < done
        {
            continue;
        }
        let arguments =
            std::iter::successors(group(rest), |(_, rest)| group(rest)).take(4).collect::<Vec<_>>();
        // A group that is never closed has been searched to the bound.
        let is_open = arguments.is_empty() && command != "verb";
        done = arguments.last().map_or(list.len() - rest.len(), |(_, rest)| list.len() - rest.len());
        done += if is_open { LONGEST_GROUP } else { 0 };
        let first = arguments.first().map(|(first, _)| syntax::plain(first)).unwrap_or_default();
        let last = arguments.last().map_or("", |(last, _)| last);
        match (command, entries.last_mut()) {
            ("entry", _) => entries.push((first, Fields::default())),
            ("bib", _) => entries.push((first, amsrefs_fields(last))),
            ("field" | "list", Some((_, fields))) => drop(fields.insert(first, syntax::plain(last))),
            ("name", Some((_, fields))) => drop(fields.insert(first, biblatex_names(last))),
            // `\verb{doi}`, and the value after another `\verb` on the next line.
            ("verb", Some((_, fields))) if !first.is_empty() => {
                let line =
                    list[done..].trim_start().strip_prefix("\\verb ").and_then(|rest| rest.lines().next());
                fields.extend(line.map(|value| (first, value.trim().to_owned())));
            }
            _ => {}
        }
    }
    entries
}

fn amsrefs_fields(text: &str) -> Fields {
    let mut fields = Fields::default();
    for (name, value) in pairs(text) {
        let known = fields.entry(name.to_owned()).or_default();
        known.extend([if known.is_empty() { "" } else { " and " }, value]);
    }
    fields
}

/// A name is `{{hash=…}{family={Example}, given={Ada}}}`, or before 2016 `{{hash=…}{Example}{E.}{Ada}{A.}…}`.
fn biblatex_names(text: &str) -> String {
    fn groups(text: &str) -> impl Iterator<Item = &str> {
        std::iter::successors(group(text), |(_, rest)| group(rest)).map(|(content, _)| content)
    }
    let name = |name: &str| {
        let parts: Vec<&str> = groups(name).skip(1).collect();
        let part = |wanted: &str| Some(pairs(parts.first()?).find(|(name, _)| *name == wanted)?.1);
        let family = part("family").or(parts.first().copied()).unwrap_or("");
        let given = part("given").or(parts.get(2).copied()).unwrap_or("");
        format!("{} {family}, {given}", part("prefix").unwrap_or(""))
    };
    groups(text).map(name).collect::<Vec<_>>().join(" and ")
}
