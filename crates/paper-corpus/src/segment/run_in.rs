//! Headings that open a paragraph, as in "Introduction.—Snails roam" or a bold "Related work."

use super::drop_reason::DropReason;
use super::marks;
use super::outline::Block;
use super::rules::{HeadingRules, Role};
use crate::Section;

const LONGEST_LABEL: usize = 80;
const PUNCTUATION: [char; 5] = ['.', ':', '—', '–', '-'];
/// A short sentence with one of these words is no label.
#[rustfmt::skip]
const IN_SENTENCES: &[&str] = &[
    "we", "it", "they", "this", "these", "that", "there", "is", "are", "was", "were", "has", "have", "not", "see", "in",
];

/// The words that open a paragraph, set off from the rest.
struct Label {
    words: String,
    /// The paragraph without them.
    rest: String,
    /// Its type, or a full stop and a dash, shows that it is no sentence.
    is_styled: bool,
    has_colon: bool,
    role: Option<Role>,
}

/// Makes headings of the labels that decide where text goes. Others stay as the start of their paragraphs.
pub(crate) fn promote(body: Vec<Block>, rules: &HeadingRules) -> Vec<Block> {
    let roles: Vec<_> = body.iter().map(|block| heading_role(block, rules)).collect();
    let end = body.iter().position(|block| *block == Block::Appendix).unwrap_or(body.len());
    let end = roles[..end]
        .iter()
        .position(|role| *role == Some(Some(Role::Drop(DropReason::References))))
        .unwrap_or(end);
    let mut labels: Vec<_> = body[..end].iter().map(|block| label(block, rules)).collect();
    let is_section = |role: &Option<Option<Role>>| {
        role.is_some_and(|role| !matches!(role, Some(Role::Names(Section::Abstract) | Role::Drop(_))))
    };
    let first_section = roles[..end].iter().position(is_section).unwrap_or(end);
    let has = |section| roles[..end].contains(&Some(Some(Role::Names(section))));
    let letter = letter_start(&labels[..first_section], &roles, first_section == end)
        .filter(|_| !has(Section::Introduction));
    let is_plain_letter =
        letter.is_some_and(|start| labels[start].as_ref().is_some_and(|label| !label.is_styled));
    let conclusion =
        roles[..end].iter().rposition(|role| *role == Some(Some(Role::Names(Section::Conclusion))));
    let conclusion = conclusion.unwrap_or(end);
    let may_conclude = !has(Section::Conclusion);
    let is_top =
        |&index: &usize| is_section(&roles[index]) && matches!(body[index], Block::Heading { level: 1, .. });
    let last_section = (0..end).rfind(is_top).unwrap_or(end);

    let mut promoted = Vec::with_capacity(body.len());
    let mut above = 0;
    // The last heading is a label, which the next label ends.
    let mut is_open = false;
    for (index, block) in body.into_iter().enumerate() {
        if let Block::Heading { level, .. } = block {
            above = level;
            is_open = false;
        }
        let in_letter = letter.is_some_and(|start| (start..first_section).contains(&index));
        let label = labels.get_mut(index).and_then(Option::take).filter(|label| match label.role {
            _ if in_letter => label.is_styled || label.role.is_some() || is_plain_letter && !label.has_colon,
            _ if index < first_section => false,
            Some(Role::Names(Section::RelatedWork)) => true,
            Some(Role::Names(Section::Conclusion)) if may_conclude && index > last_section => true,
            Some(Role::Drop(DropReason::Appendix | DropReason::References)) if index > conclusion => true,
            _ => is_open && label.is_styled,
        });
        let Some(Label { words, rest, role, .. }) = label else {
            promoted.push(block);
            continue;
        };
        is_open = matches!(role, Some(Role::Names(Section::RelatedWork | Section::Conclusion)));
        promoted
            .push(Block::Heading { level: if in_letter { 1 } else { above.saturating_add(1) }, text: words });
        promoted.push(Block::Paragraph(rest));
    }
    promoted
}

/// `None` unless the block is a heading.
fn heading_role(block: &Block, rules: &HeadingRules) -> Option<Option<Role>> {
    if let Block::Heading { text, .. } = block { Some(rules.role(text)) } else { None }
}

/// Letters have labels for headings. Returns where the first is, if these are a letter's.
fn letter_start(labels: &[Option<Label>], roles: &[Option<Option<Role>>], is_whole: bool) -> Option<usize> {
    let summary =
        roles[..labels.len()].iter().position(|role| *role == Some(Some(Role::Names(Section::Abstract))));
    let in_abstract = |index: usize| summary.is_some_and(|heading| heading < index);
    let labels = || labels.iter().enumerate().filter_map(|(index, label)| Some((index, label.as_ref()?)));
    // An abstract in parts has labels too, but from its first paragraph on.
    let is_structured = summary.is_some_and(|heading| labels().any(|(index, _)| index == heading + 1));
    let introduction = labels().find(|(index, label)| {
        label.role == Some(Role::Names(Section::Introduction)) && !(in_abstract(*index) && is_structured)
    });
    let first = labels().find(|(index, label)| {
        is_whole && !(in_abstract(*index) && is_structured) && (label.is_styled || label.role.is_some())
    });
    introduction.or(first).map(|(index, _)| index)
}

fn label(block: &Block, rules: &HeadingRules) -> Option<Label> {
    let Block::Paragraph(marked) = block else { return None };
    let (page, text) = marks::split_page(marked);
    let near = &text[..text.floor_char_boundary(LONGEST_LABEL)];
    let lead = near.find(marks::LEAD);
    let end =
        lead.or_else(|| near.find(['.', ':', '—'])).or((near.len() == text.len()).then_some(text.len()))?;
    let words = text[..end].trim_end_matches(PUNCTUATION).trim_end().trim_end_matches(PUNCTUATION);
    let rest =
        text[words.len()..].trim_start_matches(|c| PUNCTUATION.contains(&c) || c == ' ' || c == marks::LEAD);
    let joint = &text[words.len()..text.len() - rest.len()];
    let is_dashed = joint.starts_with('.') && joint.contains(['—', '–', '-']);
    let is_styled = lead.is_some() || is_dashed;
    let words =
        words.trim_start_matches(|c: char| lead.is_some() && (c.is_ascii_digit() || c == '.' || c == ' '));
    if !words.starts_with(char::is_uppercase)
        || !(is_styled || is_name(words) && is_sentence_after(joint, rest))
    {
        return None;
    }
    let role = rules.role(words);
    let is_punctuated = joint.contains(PUNCTUATION) && !joint.trim_matches(marks::LEAD).eq("-");
    let is_set_off =
        is_punctuated || rest.is_empty() || role.is_some() && rest.starts_with(char::is_uppercase);
    // "Previous work disagrees." is a sentence, though it starts like a heading.
    let is_exact =
        is_styled || words.split(' ').count() <= 2 || words.contains(" and ") || words.contains(" to ");
    (is_set_off && (is_exact || role.is_none()) && words.len() > 2).then(|| Label {
        words: words.into(),
        rest: format!("{page}{rest}"),
        is_styled,
        has_colon: joint.contains(':'),
        role,
    })
}

fn is_name(words: &str) -> bool {
    let is_word = |word: &str| {
        word.chars().all(|c| c.is_alphabetic() || "-&".contains(c))
            && !IN_SENTENCES.iter().any(|w| w.eq_ignore_ascii_case(word))
    };
    words.len() > 3 && words.split(' ').count() <= 4 && words.split(' ').all(is_word)
}

fn is_sentence_after(joint: &str, rest: &str) -> bool {
    joint.is_empty() || joint != "." && rest.starts_with(|c: char| c.is_uppercase() || c == '<')
}
