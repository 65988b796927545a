//! The title, authors and abstract in a block of metadata.

use pulldown_cmark::{Event, Options, Parser, TagEnd};

use super::{commands, pandoc};
use crate::placeholder::MATH;
use crate::segment::outline::Outline;

/// Reads YAML or Pandoc's `%` lines at the top, and returns the rest of the text.
pub(super) fn read(text: &str) -> (Outline, &str) {
    let (text, mut outline) = (text.trim_start_matches('\n'), Outline::default());
    if text.starts_with("% ") {
        let length = text.split_inclusive('\n').take_while(|line| line.starts_with('%')).map(str::len).sum();
        let mut lines = text[..length].lines().map(|line| line[1..].trim());
        outline.title = lines.next().unwrap_or_default().into();
        outline.authors = paper_text::names::in_list(lines.next().unwrap_or_default());
        return (outline, &text[length..]);
    }
    let Some((yaml, rest)) = yaml_block(text) else { return (outline, text) };
    let lines: Vec<&str> = yaml.lines().filter(|line| !line.starts_with('#')).collect();
    for entry in lines.chunk_by(|_, next| !next.starts_with(char::is_alphabetic)) {
        let Some((key, first)) = entry[0].split_once(':') else { continue };
        match key.trim().to_lowercase().as_str() {
            "title" => outline.title = plain(&scalar(first, &entry[1..])),
            "abstract" => outline.abstract_paragraphs.push(plain(&scalar(first, &entry[1..]))),
            "author" | "authors" if first.trim().is_empty() => outline.authors = yaml_names(&entry[1..]),
            "author" | "authors" => {
                outline.authors = paper_text::names::in_list(&without_marks(&scalar(first, &entry[1..])))
            }
            _ => {}
        }
    }
    (outline, rest)
}

/// The files that `bibliography:` names, alone or in a list.
pub(crate) fn bibliography_files(text: &str) -> Vec<String> {
    let Some((yaml, _)) = yaml_block(text.trim_start()) else { return Vec::new() };
    let mut lines = yaml.lines();
    let Some(first) = lines.find_map(|line| line.strip_prefix("bibliography:")) else { return Vec::new() };
    let items = lines.map_while(|line| line.trim_start().strip_prefix("- "));
    let names = first.split(',').chain(items).map(|name| name.trim_matches([' ', '[', ']', '"', '\'']));
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

fn yaml_block(text: &str) -> Option<(&str, &str)> {
    let (first, body) = text.split_once('\n')?;
    let is_entry = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
    let has_key =
        body.lines().find(is_entry)?.split_once(':').is_some_and(|(key, _)| !key.trim().contains(' '));
    if first.trim_end() != "---" || !has_key {
        return None;
    }
    let mut length = 0;
    for line in body.split_inclusive('\n') {
        if ["---", "..."].contains(&line.trim_end()) {
            return Some((&body[..length], &body[length + line.len()..]));
        }
        length += line.len();
    }
    None
}

fn scalar(first: &str, more: &[&str]) -> String {
    let first = Some(first.trim()).filter(|first| !["|", ">", "|-", ">-"].contains(first));
    let lines: Vec<&str> = first.into_iter().chain(more.iter().map(|line| line.trim())).collect();
    let text = lines.join("\n");
    let within = |quote| text.trim().strip_prefix(quote)?.strip_suffix(quote);
    let unquoted = within('"')
        .map(|inner| inner.replace("\\\"", "\""))
        .or_else(|| Some(within('\'')?.replace("''", "'")));
    unquoted.unwrap_or_else(|| text.trim().to_owned())
}

/// Text without its notes, emphasis and computed values.
fn plain(text: &str) -> String {
    let source = commands::replace(text);
    let events = Parser::new_ext(&source, Options::empty());
    let parts = events.map(|event| match event {
        Event::Code(code) if pandoc::is_computed(&code) => MATH.into(),
        Event::Text(text) | Event::Code(text) => text,
        Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => " ".into(),
        _ => "".into(),
    });
    parts.fold(String::new(), |all, part| all + &part).trim().to_owned()
}

/// Names without their notes and raised marks: `Ada Example^1^` and `Ada Example$^1$`.
fn without_marks(text: &str) -> String {
    let text = commands::replace(text);
    let outside = text.split('$').step_by(2).flat_map(|part| part.split('^').step_by(2));
    outside.collect::<String>().trim().to_owned()
}

/// `- Ada Example`, `- name: Ada Example`, or a `name:` with `given:` and `family:` under it. The names of
/// affiliations are deeper.
fn yaml_names(lines: &[&str]) -> Vec<String> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let outer =
        lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min().unwrap_or(0);
    let value = |line: &str, wanted: &str| {
        let (key, value) = line[indent(line)..].split_once(':')?;
        (key.trim() == wanted).then(|| scalar(value, &[]))
    };
    let name = |entry: &[&str]| match value(entry[0], "name") {
        Some(name) if name.is_empty() => {
            let parts = ["literal", "given", "dropping-particle", "non-dropping-particle", "family"];
            let parts = parts.iter().filter_map(|part| entry.iter().find_map(|line| value(line, part)));
            Some(parts.collect::<Vec<_>>().join(" "))
        }
        Some(name) => Some(without_marks(&name)),
        None => Some(without_marks(&scalar(&entry[0][indent(entry[0])..], &[])))
            .filter(|name| !name.contains(':')),
    };
    let entries = lines.chunk_by(|_, next| indent(next) > outer);
    entries.filter_map(name).filter(|name| !name.is_empty()).collect()
}
