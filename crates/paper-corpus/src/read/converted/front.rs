//! The title and the authors, from what stands above the abstract.

use paper_text::names::{in_front_matter, is_affiliation, is_stand_in};
use paper_text::prose::normalise_title;

use super::labels::{is_numbered, role};
use super::notices::{is_badge, is_notice};
use super::piece::{Kind, Piece, RAISED};
use super::shape::{ends_sentence, is_function_word, is_in_capitals};
use crate::segment::Role;
use crate::segment::outline::Outline;
use crate::{DropReason, Section};

const LONGEST_TITLE: usize = 300;
/// How far down the abstract or the introduction is looked for.
const MOST_FRONT_PIECES: usize = 120;

/// Running text is mostly words in lower case, of which names and addresses have few.
fn is_prose(piece: &Piece) -> bool {
    let words = piece.text.split_whitespace();
    let small =
        words.clone().filter(|word| word.starts_with(char::is_lowercase) && !word.contains('@')).count();
    !piece.is_heading()
        && small * 2 >= words.count()
        && (small >= 20 || ends_sentence(&piece.text))
        && !is_notice(&piece.text)
}

/// Whether this is a heading that is numbered, or names a part of a paper.
pub(super) fn opens_body(piece: &Piece) -> bool {
    piece.is_heading() && (is_numbered(&piece.text) || role(&piece.text).is_some())
}

/// Moves the title and the authors out of `pieces`.
pub(super) fn take(pieces: &mut Vec<Piece>, outline: &mut Outline) {
    let mut front = Vec::new();
    if let Some(at) = title_index(pieces, &outline.title) {
        let mut last = at;
        let mut text = pieces[at].text.clone();
        while text.len() < LONGEST_TITLE && continues_title(&text, &pieces[last + 1..]) {
            last += 1;
            text.extend(["\n", &pieces[last].text]);
        }
        let (title, under) = split_title(&text, pieces[at].is_heading() || last > at);
        outline.title = tidy_title(title);
        front.push(Piece::new(Kind::Paragraph, under));
        pieces.drain(..=last);
    }
    front.extend(pieces.drain(..front_length(pieces)));
    if outline.title.is_empty() {
        outline.title = take_displaced_title(pieces).unwrap_or_default();
    }
    if outline.authors.is_empty() {
        outline.authors = authors(&front);
    }
}

/// Where the title is. One that is known already is only looked for, so that it does not stay in the body.
fn title_index(pieces: &[Piece], known: &str) -> Option<usize> {
    let is_label = |at: usize| {
        let text = pieces[at].text.lines().next().unwrap_or_default();
        let precedes_address =
            pieces.get(at + 1).is_some_and(|next| next.text.starts_with("journal homepage"));
        text.is_empty()
            || is_highlights(&pieces[at])
            || is_badge(text)
            || is_notice(text) && !text.starts_with("Anonymous")
            || precedes_address
            || is_masthead(&pieces[at..])
    };
    let is_anonymous = |piece: &Piece| {
        let line = piece.text.lines().next().unwrap_or_default();
        line.starts_with("Anonymous auth") || line.split(' ').count() <= 4 && is_stand_in(line)
    };
    let top = &pieces[..pieces.len().min(MOST_FRONT_PIECES)];
    let heading = (0..top.len()).find(|&at| top[at].is_heading() && !is_label(at)).filter(|&at| {
        (!opens_body(&pieces[at]) || outranks_the_rest(pieces, at))
            && !pieces[..=at].iter().any(is_anonymous)
            && (precedes_abstract(&top[at + 1..])
                || !pieces[..at].iter().any(|piece| is_prose(piece) && piece.text.len() > LONGEST_TITLE))
    });
    if !known.is_empty() {
        return heading.filter(|&at| known.eq_ignore_ascii_case(&tidy_title(&pieces[at].text)));
    }
    let is_line = |&at: &usize| {
        let line = pieces[at].text.lines().next().unwrap_or_default();
        pieces[at].is_text()
            && !line.contains('@')
            && line.len() <= LONGEST_TITLE
            && !line.ends_with('.')
            && !is_anonymous(&pieces[at])
    };
    // A title may be made of a badge's words, such as "Open Science".
    let badge = || {
        top.iter().position(Piece::is_heading).filter(|&at| !opens_body(&top[at]) && is_badge(&top[at].text))
    };
    let first_line = || (0..top.len()).find(|&at| !is_label(at)).filter(is_line);
    let is_names = |&at: &usize| {
        badge().is_some_and(|badge| badge < at) && !in_front_matter([&*top[at].text]).is_empty()
    };
    heading.or_else(|| first_line().filter(|at| !is_names(at))).or_else(badge)
}

/// Elsevier's preprints have a page of highlights before the title.
fn is_highlights(piece: &Piece) -> bool {
    piece.is_heading() && role(&piece.text) == Some(Role::Drop(DropReason::FrontMatter))
}

fn precedes_abstract(rest: &[Piece]) -> bool {
    let opening = rest.iter().find(|piece| opens_body(piece) && !is_highlights(piece));
    opening.is_some_and(|heading| role(&heading.text) == Some(Role::Names(Section::Abstract)))
}

/// Margin numbers can make a converter put the title after the abstract, or after all the first page.
fn take_displaced_title(pieces: &mut Vec<Piece>) -> Option<String> {
    let is_title = |at: &usize| {
        let piece = &pieces[*at];
        let is_anonymous = pieces.get(at + 1).is_some_and(|next| next.text.starts_with("Anonymous"));
        let is_capitals = piece.is_text() && is_in_capitals(&piece.text) && piece.text.split(' ').count() > 3;
        let follows_abstract = || pieces[..*at].iter().filter(|piece| piece.is_heading()).count() == 1;
        (is_anonymous || is_capitals && follows_abstract())
            && piece.text.len() < LONGEST_TITLE
            && !opens_body(piece)
            && !is_notice(&piece.text)
            && !piece.text.ends_with('.')
    };
    let at = (0..pieces.len().min(MOST_FRONT_PIECES)).find(is_title)?;
    let is_line =
        |piece: &&Piece| piece.is_text() && is_in_capitals(&piece.text) && !piece.text.contains(" - ");
    let more = pieces[at..].iter().take(3).take_while(is_line).count();
    let lines: Vec<_> = pieces.drain(at..at + more.max(1)).map(|piece| piece.text).collect();
    Some(tidy_title(&lines.join(" ")))
}

/// A journal's name is a few words, with a longer heading under it that is no list of names.
fn is_masthead(pieces: &[Piece]) -> bool {
    let mut rest = pieces.iter().take(4).filter(|piece| piece.kind != Kind::Float);
    let (Some(first), Some(next)) = (rest.next(), rest.next()) else { return false };
    let is_title = || next.text.split(' ').any(|word| word != "and" && is_function_word(word));
    first.text.split(' ').count() <= 2
        && !is_in_capitals(&next.text)
        && next.level().is_some_and(|level| level <= first.level().unwrap_or(level))
        && next.text.split(' ').count() >= 5
        && !opens_body(next)
        && is_title()
}

/// A title's lines may come as several pieces.
fn continues_title(title: &str, rest: &[Piece]) -> bool {
    let Some(next) = rest.first().filter(|next| !next.text.is_empty() && !opens_body(next)) else {
        return false;
    };
    let last_word = title.split_whitespace().next_back().unwrap_or_default();
    let is_unfinished = title.ends_with([':', '-']) || is_function_word(last_word);
    let is_anonymous = rest.iter().skip(1).take(3).any(|piece| piece.text.starts_with("Anonymous"));
    let is_alike = is_in_capitals(title) && is_in_capitals(&next.text) && !is_stand_in(&next.text);
    next.text.len() < LONGEST_TITLE
        && (is_alike && (is_unfinished || is_anonymous) || is_unfinished && next.is_heading())
}

/// In a paragraph, the lines under the first may be the authors.
fn split_title(text: &str, is_whole: bool) -> (&str, &str) {
    let first = text.lines().next().unwrap_or_default();
    let goes_on =
        |line: &&str| is_whole || is_in_capitals(first) && is_in_capitals(line) && !is_affiliation(line);
    let length: usize = text.split('\n').skip(1).take_while(goes_on).map(|line| line.len() + 1).sum();
    let (title, under) = text.split_at(text.floor_char_boundary(first.len() + length));
    // "Anonymous authors" may share the title's piece.
    title.find("Anonymous author").filter(|&at| at > 0).map_or((title, under), |at| (&title[..at], ""))
}

fn tidy_title(text: &str) -> String {
    let text = text.strip_prefix("Title:").unwrap_or(text).replace(RAISED, "");
    let is_capitals = is_in_capitals(&text);
    let mut title = String::new();
    // The sign of a quotation, and a hyphen out of its place, are left by converters.
    for word in
        text.split_whitespace().filter(|&word| !(is_capitals && word == ">")).skip_while(|&word| word == "-")
    {
        let is_broken = title.strip_suffix('-').is_some_and(|stem| stem.ends_with(char::is_alphabetic));
        title.extend((!(title.is_empty() || is_broken && is_capitals)).then_some(' '));
        title.push_str(word);
    }
    title.trim_end_matches(['∗', '*', '†', '‡', '⋆', '☆', '★', '✩', '⁎', ' ']).to_owned()
}

fn authors(front: &[Piece]) -> Vec<String> {
    let mut blocks: Vec<String> = Vec::new();
    let mut is_in_figure = false;
    let mut has_names = false;
    for (index, piece) in front.iter().enumerate() {
        // The labels of a teaser figure look like names, but have no affiliation by them.
        is_in_figure |= piece.kind == Kind::Float && has_names;
        let has_affiliation = || front[index..].iter().take(2).any(|piece| is_affiliation(&piece.text));
        if is_in_figure && !piece.text.contains(RAISED) && !has_affiliation() || is_badge(&piece.text) {
            continue;
        }
        let (lead, rest) = piece.text.split_at(piece.lead().len());
        let joint = if lead.contains(' ') && !rest.starts_with([',', '\n', RAISED]) { "," } else { "" };
        let block = format!("{lead}{joint}{rest}").replace(RAISED, ",");
        let block = block.lines().map(normalise_title).collect::<Vec<_>>().join("\n");
        has_names = has_names || !in_front_matter([block.as_str()]).is_empty();
        blocks.push(block);
    }
    in_front_matter(blocks.iter().map(String::as_str))
}

/// How many pieces under the title are names, affiliations and notices.
fn front_length(pieces: &[Piece]) -> usize {
    let plainly_front = pieces.iter().position(|piece| piece.is_heading() || is_prose(piece)).unwrap_or(0);
    // Converters take bold names for headings, so all that stands above the opening may be front matter.
    let Some(opening) = pieces.iter().take(MOST_FRONT_PIECES).position(opens_body) else {
        return plainly_front;
    };
    let longest_notice = match role(&pieces[opening].text) {
        Some(Role::Names(Section::Abstract)) => LONGEST_TITLE,
        Some(Role::Names(Section::Introduction) | Role::Drop(DropReason::FrontMatter)) => 0,
        _ => return plainly_front,
    };
    let has_prose =
        pieces[..opening].iter().any(|piece| is_prose(piece) && piece.text.len() > longest_notice);
    if has_prose { plainly_front } else { opening }
}

/// A title may read like a section ("10 Years of Tides"), but then no other heading is at its level.
fn outranks_the_rest(pieces: &[Piece], at: usize) -> bool {
    let mut others = pieces[at + 1..].iter().filter_map(Piece::level).peekable();
    pieces[at].level() == Some(1)
        && pieces[at].text.split(' ').count() > 2
        && others.peek().is_some()
        && others.all(|level| level > 1)
}
