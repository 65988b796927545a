//! The title and the authors, from the lines before the first heading.

use paper_text::names::{in_front_matter, is_affiliation};

use super::lines::Line;
use crate::HeadingRules;
use crate::read::converted::notices::{is_badge, is_notice};
use crate::read::converted::shape::{Shape, ends_sentence, is_in_capitals};
use paper_text::prose::normalise_title;

const MOST_TITLE_LINES: usize = 4;

#[derive(Default)]
pub(super) struct Front {
    pub title: String,
    pub authors: Vec<String>,
    /// The first line that is prose.
    pub end: usize,
}

/// `is_whole` says that no heading follows, so that the lines are all that the paper has.
pub(super) fn read(lines: &[Line], is_whole: bool) -> Front {
    let is_label = |line: &&Line| is_badge(&line.text) || is_notice(&line.text);
    let labels = lines.iter().take_while(is_label).count();
    // A title may be made of a badge's words, such as "Open Science".
    let skipped = if labels + 1 < lines.len() { labels } else { 0 };
    let front = from_title(&lines[skipped..], is_whole);
    Front { end: skipped + front.end, ..front }
}

fn from_title(lines: &[Line], is_whole: bool) -> Front {
    let is_prose = |line: &Line| {
        let shape = Shape::of(&line.text);
        shape.function_words >= 2 && shape.lower_case_words >= 7 && shape.is_worded(7)
    };
    let Some(first) = lines
        .first()
        .filter(|first| first.text.len() < 250 && !(ends_sentence(&first.text) && is_prose(first)))
    else {
        return Front::default();
    };
    let goes_on = |pair: &[Line]| {
        let (above, line) = (&pair[0], &pair[1]);
        let is_unfinished = above.text.ends_with([':', '-'])
            || above.text.rsplit(' ').next().is_some_and(|word| Shape::of(word).function_words > 0);
        if is_in_capitals(&first.text) && !line.follows_gap {
            return is_in_capitals(&line.text);
        }
        if line.follows_gap || above.marked_level.is_some() {
            let is_named = HeadingRules::default().role(&line.text).is_some();
            let is_alike = is_in_capitals(&first.text) && is_in_capitals(&line.text);
            return line.marked_level.is_some() && !is_named && (is_alike || !line.follows_gap);
        }
        is_unfinished || (names(&pair[1..]).is_empty() && !is_affiliation(&line.text))
    };
    let length = 1 + lines.windows(2).take(MOST_TITLE_LINES - 1).take_while(|pair| goes_on(pair)).count();
    let mut title = String::new();
    for line in &lines[..length] {
        match title.strip_suffix('-') {
            Some(stem) if is_in_capitals(stem) => title.truncate(stem.len()),
            None if !title.is_empty() => title.push(' '),
            _ => {}
        }
        title.push_str(line.text.trim_start_matches("Title:").trim_start());
    }
    let is_sentence =
        |line: &Line| is_whole && ends_sentence(&line.text) && Shape::of(&line.text).lower_case_words >= 2;
    let rest = || lines[length..].iter();
    let end = rest()
        .position(is_prose)
        .or_else(|| rest().position(is_sentence))
        .map_or(lines.len(), |prose| length + prose);
    // A converter that mends a broken word leaves the second line's `##` inside it.
    let title = title.replace("### ", "").replace("## ", "");
    Front { title, authors: names(&lines[length..end]), end }
}

/// The names in these lines. Text from a PDF has no blank line between two authors' blocks, but an address.
fn names(lines: &[Line]) -> Vec<String> {
    let blocks = lines.chunk_by(|above, line| !line.follows_gap && !above.text.contains('@'));
    let text = |line: &Line| normalise_title(&line.text.replace("  ", ","));
    let blocks: Vec<_> = blocks.map(|block| block.iter().map(text).collect::<Vec<_>>().join("\n")).collect();
    in_front_matter(blocks.iter().map(String::as_str))
}
