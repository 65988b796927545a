//! The title and the authors: from a metadata block, or from what stands above the abstract.

use super::item::Item;
use super::parse::MARK;
use crate::Section;
use crate::read::converted::{is_numbered, role};
use crate::read::plain_text::shape::ends_sentence;
use crate::segment::Role;
use crate::segment::outline::Outline;

const LONGEST_TITLE: usize = 300;
/// How far down the abstract or the introduction is looked for.
const MOST_FRONT_ITEMS: usize = 120;

/// Reads YAML or Pandoc's `%` lines at the top, and returns the rest of the text.
pub(super) fn metadata(text: &str) -> (Outline, &str) {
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

fn text_of(item: &Item) -> &str {
    match item {
        Item::Heading { text, .. } | Item::Paragraph { text, .. } | Item::Listed(text) => text,
        Item::Float => "",
    }
}

/// Running text is mostly words in lower case, of which names and addresses have few.
fn is_prose(item: &Item) -> bool {
    let text = text_of(item);
    let is_small = |word: &&str| word.starts_with(char::is_lowercase) && !word.contains('@');
    let (words, small) = (text.split_whitespace().count(), text.split_whitespace().filter(is_small).count());
    !matches!(item, Item::Heading { .. }) && small * 2 >= words && (small >= 20 || ends_sentence(text))
}

/// Moves the title and the authors out of `items`.
pub(super) fn take(items: &mut Vec<Item>, outline: &mut Outline) {
    let first_heading = items.iter().position(|item| matches!(item, Item::Heading { .. }));
    let title = first_heading
        .filter(|&at| {
            (!opens_body(&items[at]) || outranks_the_rest(items, at))
                && !items[..at].iter().any(|item| is_prose(item) && text_of(item).len() > LONGEST_TITLE)
        })
        .filter(|&at| outline.title.is_empty() || outline.title.eq_ignore_ascii_case(text_of(&items[at])))
        .or_else(|| {
            let at =
                items.iter().position(|item| *item != Item::Float).filter(|_| outline.title.is_empty())?;
            let line = text_of(&items[at]).lines().next()?;
            (Some(at) != first_heading && line.len() <= LONGEST_TITLE && !line.ends_with('.')).then_some(at)
        });
    let mut front = Vec::new();
    if let Some(at) = title {
        let text = text_of(&items[at]).to_owned();
        let (title, under) = text.split_once('\n').unwrap_or((&text, ""));
        let title = title.strip_prefix("Title:").unwrap_or(title);
        outline.title = title.replace(MARK, "").trim_end_matches(['∗', '*', '†', ' ']).to_owned();
        front.push(under.to_owned());
        items.drain(..=at);
    }
    let end = front_length(items);
    front.extend(items.drain(..end).map(|item| text_of(&item).replace(MARK, ",")));
    if outline.authors.is_empty() {
        outline.authors = paper_text::names::in_front_matter(front.iter().map(String::as_str));
    }
}

/// Whether this is a heading that is numbered, or names a part of a paper.
pub(super) fn opens_body(item: &Item) -> bool {
    matches!(item, Item::Heading { text, .. } if is_numbered(text) || role(text).is_some())
}

/// How many items under the title are names, affiliations and notices.
fn front_length(items: &[Item]) -> usize {
    let is_heading = |item: &Item| matches!(item, Item::Heading { .. });
    let plainly_front = items.iter().position(|item| is_heading(item) || is_prose(item)).unwrap_or(0);
    // Converters take bold names for headings, so all that stands above the opening may be front matter.
    let Some(opening) = items.iter().take(MOST_FRONT_ITEMS).position(opens_body) else {
        return plainly_front;
    };
    let longest_notice = match role(text_of(&items[opening])) {
        Some(Role::Names(Section::Abstract)) => LONGEST_TITLE,
        Some(Role::Names(Section::Introduction)) => 0,
        _ => return plainly_front,
    };
    let has_prose =
        items[..opening].iter().any(|item| is_prose(item) && text_of(item).len() > longest_notice);
    if has_prose { plainly_front } else { opening }
}

/// A title may read like a section ("10 Years of Tides"), but then no other heading is at its level.
fn outranks_the_rest(items: &[Item], at: usize) -> bool {
    let Item::Heading { level: own, text } = &items[at] else { return false };
    let mut others = items[at + 1..].iter().filter_map(|item| match item {
        Item::Heading { level, .. } => Some(level),
        _ => None,
    });
    *own == 1
        && text.split(' ').count() > 2
        && others.clone().next().is_some()
        && others.all(|level| level > own)
}
