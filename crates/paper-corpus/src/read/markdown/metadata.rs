//! The title, authors and abstract in a block of metadata.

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
    let lines: Vec<&str> = yaml.lines().collect();
    for entry in lines.chunk_by(|_, next| !next.starts_with(char::is_alphabetic)) {
        let Some((key, first)) = entry[0].split_once(':') else { continue };
        match key.trim().to_lowercase().as_str() {
            "title" => outline.title = scalar(first, &entry[1..]),
            "abstract" => outline.abstract_paragraphs.push(scalar(first, &entry[1..])),
            "author" | "authors" if first.trim().is_empty() => outline.authors = yaml_names(&entry[1..]),
            "author" | "authors" => outline.authors = paper_text::names::in_list(&scalar(first, &entry[1..])),
            _ => {}
        }
    }
    (outline, rest)
}

fn yaml_block(text: &str) -> Option<(&str, &str)> {
    let (first, body) = text.split_once('\n')?;
    let has_key = body.lines().next()?.split_once(':').is_some_and(|(key, _)| !key.trim().contains(' '));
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

/// `- Ada Example` or `- name: Ada Example`, but not the names of their affiliations, which are deeper.
fn yaml_names(lines: &[&str]) -> Vec<String> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let outer = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min();
    let own = lines.iter().filter(|line| Some(indent(line)) == outer).map(|line| &line[indent(line)..]);
    let names =
        own.filter_map(|entry| entry.strip_prefix("name:").or((!entry.contains(':')).then_some(entry)));
    names.map(|name| scalar(name.split('^').next().unwrap_or(name), &[])).collect()
}
