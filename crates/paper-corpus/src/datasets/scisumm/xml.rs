//! Reference XML: `<PAPER>` holds a title, an `<ABSTRACT>` and `<SECTION>`s of `<S sid="…">` elements.

use std::path::Path;

use paper_text::prose::single_spaced;
use quick_xml::events::Event;
use rustc_hash::FxHashSet;

use super::Sentence;
use super::markup::unescaped;
use crate::datasets::repair::Log;
use crate::read::decode::preview;
use crate::read::xml::attribute;
use crate::segment::outline::Block;
use crate::segment::place;
use crate::{Error, HeadingRules, Place, Placement, Result, Section};

/// Whether the first element is `<PAPER>`.
pub(crate) fn is_reference(bytes: &[u8]) -> bool {
    let Ok(text) = preview(&bytes[..bytes.len().min(8 << 10)]) else { return false };
    let mut reader = quick_xml::Reader::from_str(&text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                return tag.local_name().into_inner().eq_ignore_ascii_case("paper");
            }
            Ok(Event::Text(text)) if text.trim().is_empty() => {}
            Ok(Event::Decl(_) | Event::Comment(_) | Event::DocType(_) | Event::PI(_)) => {}
            _ => return false,
        }
    }
}

/// What a sentence stands under.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Paper,
    Abstract,
    /// The index of a `<SECTION>`.
    Heading(usize),
}

struct Found {
    line: usize,
    sid: String,
    text: String,
    owner: Owner,
}

pub(super) fn sentences(path: &Path, text: &str, log: &mut Log) -> Result<Vec<Sentence>> {
    let (mut found, headings) = parse(path, text)?;
    let mut escaped_twice = false;
    for sentence in &mut found {
        let plain = unescaped(&sentence.text);
        escaped_twice |= plain != sentence.text;
        sentence.text = single_spaced(&plain);
    }
    if escaped_twice {
        log.note(Place::file(path), "the text is escaped twice, and was unescaped twice");
    }
    let placements = place(&headings, &HeadingRules::default());
    let has_title = found.first().is_some_and(|first| first.owner == Owner::Paper && first.sid == "0");
    let mut sentences = Vec::new();
    for (index, sid) in numbered(path, &found, log).into_iter().enumerate() {
        let Found { line, text, owner, .. } = &found[index];
        let section = match *owner {
            Owner::Paper if index == 0 && has_title => Some(Section::Title),
            Owner::Paper => Some(Section::Methods),
            Owner::Abstract => Some(Section::Abstract),
            Owner::Heading(heading) => match placements[heading] {
                Placement::Section(section) => Some(section),
                Placement::Dropped(_) => None,
            },
        };
        if text.is_empty() {
            log.note(Place::line(path, *line), format!("sentence {sid} has no text, and was left out"));
        } else {
            sentences.push(Sentence::new(sid, text, section));
        }
    }
    Ok(sentences)
}

/// Each sentence's own number, or an unused one where that is missing or taken.
fn numbered(path: &Path, found: &[Found], log: &mut Log) -> Vec<u32> {
    let stated: FxHashSet<u32> = found.iter().filter_map(|sentence| sentence.sid.parse().ok()).collect();
    let after_last = stated.iter().max().map_or(1, |last| last.wrapping_add(1));
    let mut unused = (after_last..u32::MAX).chain(0..after_last).filter(|sid| !stated.contains(sid));
    let mut taken = FxHashSet::default();
    let number = |Found { line, sid, .. }: &Found| {
        sid.parse().ok().filter(|&sid| taken.insert(sid)).unwrap_or_else(|| {
            let new = unused.next().unwrap_or(u32::MAX);
            log.note(
                Place::line(path, *line),
                format!("the sid `{sid:.20}` is no new number, and became {new}"),
            );
            new
        })
    };
    found.iter().map(number).collect()
}

fn parse(path: &Path, text: &str) -> Result<(Vec<Found>, Vec<Block>)> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_at = |offset: u64| 1 + line_ends.partition_point(|&end| (end as u64) < offset);
    let malformed =
        |offset, cause| Error::invalid(Place::line(path, line_at(offset)), format!("malformed XML: {cause}"));
    let (mut found, mut headings) = (Vec::new(), Vec::new());
    // For each open element, the owner of the sentences in it.
    let mut open: Vec<Owner> = Vec::new();
    // The sentence being read, and how many elements are open around it.
    let mut current: Option<(Found, usize)> = None;
    loop {
        let event =
            reader.read_event().map_err(|cause| malformed(reader.error_position(), cause.to_string()))?;
        match (event, &mut current) {
            (Event::Start(tag), _) => {
                let mut owner = open.last().copied().unwrap_or(Owner::Paper);
                match &*tag.local_name().into_inner().to_ascii_lowercase() {
                    "abstract" => owner = Owner::Abstract,
                    "section" => {
                        owner = Owner::Heading(headings.len());
                        headings
                            .push(Block::Heading { level: 1, text: unescaped(&attribute(&tag, "title")) });
                    }
                    "s" if current.is_none() => {
                        let (line, sid) = (line_at(reader.buffer_position()), attribute(&tag, "sid"));
                        current = Some((Found { line, sid, text: String::new(), owner }, open.len()));
                    }
                    _ => {}
                }
                open.push(owner);
            }
            (Event::End(_), _) => {
                open.pop();
                found
                    .extend(current.take_if(|(_, depth)| *depth == open.len()).map(|(sentence, _)| sentence));
            }
            (Event::Text(text), Some((sentence, _))) => sentence.text.push_str(&text),
            (Event::CData(text), Some((sentence, _))) => sentence.text.push_str(&text),
            // Entities that the file declares are never expanded.
            (Event::GeneralRef(name), Some((sentence, _))) => {
                sentence.text.push_str(&unescaped(&format!("&{};", &*name)));
            }
            (Event::Eof, _) if open.is_empty() => return Ok((found, headings)),
            (Event::Eof, _) => return Err(malformed(u64::MAX, "the file ends inside an element".into())),
            _ => {}
        }
    }
}
