//! Which section each heading's text goes to, given the whole paper's headings.

use std::fmt;

use super::drop_reason::DropReason;
use super::rules::{HeadingRules, Role, names_methods};
use crate::Section;
use crate::segment::outline::Block;

/// Where the text under a heading went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// Into this section.
    Section(Section),
    /// Into none.
    Dropped(DropReason),
}

/// `methods`, or `dropped (appendix)`.
impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Section(section) => section.fmt(f),
            Self::Dropped(reason) => f.pad(&format!("dropped ({reason})")),
        }
    }
}

const METHODS: Placement = Placement::Section(Section::Methods);
const CONCLUSION: Placement = Placement::Section(Section::Conclusion);
const INTRODUCTION: Placement = Placement::Section(Section::Introduction);
const REFERENCES: Placement = Placement::Dropped(DropReason::References);

struct Node {
    level: u8,
    role: Option<Role>,
    /// It is called "Methods", "Materials and Methods" or the like.
    is_methods: bool,
    parent: Option<usize>,
    /// `None` follows the parent.
    placement: Option<Placement>,
}

/// One placement for each heading of `body`.
pub(crate) fn place(body: &[Block], rules: &HeadingRules) -> Vec<Placement> {
    let mut nodes = by_own_words(body, rules);
    find_summary(&mut nodes);
    find_introduction(&mut nodes);
    find_conclusion(&mut nodes);
    keep_inner_statements(&mut nodes);
    drop_last_references(&mut nodes);
    let mut placements: Vec<Placement> = Vec::with_capacity(nodes.len());
    for node in &nodes {
        let inherited = node.parent.map_or(METHODS, |parent| placements[parent]);
        placements.push(node.placement.unwrap_or(inherited));
    }
    placements
}

/// Places the headings that their words and what came before them decide.
fn by_own_words(body: &[Block], rules: &HeadingRules) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut has_begun = false;
    let mut has_concluded = false;
    let mut has_thanked = false;
    let mut has_ended = false;
    let mut has_methods = false;
    let mut follows_references = false;
    for block in body {
        has_ended |= *block == Block::Appendix;
        follows_references &= *block != Block::Appendix;
        let Block::Heading { level, text } = block else { continue };
        let role = rules.role(text);
        let is_methods = names_methods(text);
        // Some journals print the methods after the references.
        has_ended &= !(follows_references
            && role == Some(Role::Names(Section::Methods))
            && is_methods
            && !has_methods);
        has_methods |= is_methods;
        follows_references = !has_ended && role == Some(Role::Drop(DropReason::References));
        // A named section is never a part of the abstract or the keywords, however deep its heading.
        let leaves = |node: &Node| {
            let is_front = matches!(
                node.role,
                Some(Role::Names(Section::Abstract) | Role::Drop(DropReason::FrontMatter))
            );
            node.level >= *level
                || (is_front && matches!(role, Some(Role::Names(Section::Introduction | Section::Abstract))))
                || node.placement == Some(REFERENCES)
        };
        while open.pop_if(|&mut last| leaves(&nodes[last])).is_some() {}
        let parent = open.last().copied();
        let above = open.iter().rev().find_map(|&index| nodes[index].placement);
        let is_top = parent.is_none();
        let placement = match role {
            Some(Role::Chosen(section)) => {
                Some(section.map_or(Placement::Dropped(DropReason::Rule), Placement::Section))
            }
            Some(Role::Drop(reason)) if has_ended => Some(Placement::Dropped(reason)),
            Some(Role::Drop(DropReason::FrontMatter)) if !has_begun => {
                Some(Placement::Dropped(DropReason::FrontMatter))
            }
            _ if matches!(above, Some(Placement::Dropped(_) | Placement::Section(Section::Abstract))) => {
                above
            }
            _ if has_ended
                && parent.is_some_and(|parent| matches!(nodes[parent].role, Some(Role::Chosen(_)))) =>
            {
                above
            }
            _ if has_ended => Some(Placement::Dropped(DropReason::Appendix)),
            Some(Role::Drop(
                reason @ (DropReason::References | DropReason::Appendix | DropReason::Checklist),
            )) => {
                has_ended = has_begun && (is_top || has_concluded);
                (is_top || has_ended).then_some(Placement::Dropped(reason))
            }
            Some(Role::Drop(DropReason::FrontMatter)) if has_begun && !is_top => None,
            Some(Role::Drop(reason)) => Some(Placement::Dropped(reason)),
            Some(Role::Names(Section::RelatedWork)) => Some(Placement::Section(Section::RelatedWork)),
            Some(Role::Names(Section::Abstract)) if has_begun => None,
            Some(Role::Names(section)) if is_top && section != Section::Methods => {
                Some(Placement::Section(section))
            }
            None if is_top && has_concluded && has_thanked => Some(Placement::Dropped(DropReason::Appendix)),
            _ => None,
        };
        has_begun |= is_body(placement);
        has_concluded |= placement == Some(CONCLUSION);
        has_thanked |= has_concluded && placement == Some(Placement::Dropped(DropReason::Acknowledgements));
        open.push(nodes.len());
        nodes.push(Node { level: *level, role, is_methods, parent, placement });
    }
    nodes
}

fn is_body(placement: Option<Placement>) -> bool {
    !matches!(placement, Some(Placement::Dropped(_) | Placement::Section(Section::Abstract)))
}

fn body_sections(nodes: &[Node]) -> impl DoubleEndedIterator<Item = usize> {
    (0..nodes.len()).filter(|&index| nodes[index].parent.is_none() && is_body(nodes[index].placement))
}

/// Some journals call the abstract "Summary".
fn find_summary(nodes: &mut [Node]) {
    let first: Vec<_> = body_sections(nodes).take(2).collect();
    let summary = Some(Placement::Section(Section::Abstract));
    if let [first, second] = first[..]
        && nodes[first].role == Some(Role::Closing)
        && nodes[second].placement == Some(INTRODUCTION)
        && nodes.iter().all(|node| node.placement != summary)
    {
        nodes[first].placement = summary;
    }
}

fn find_introduction(nodes: &mut [Node]) {
    let first = body_sections(nodes).next();
    if let Some(first) = first.filter(|&first| nodes[first].role == Some(Role::Opening))
        && nodes.iter().all(|node| node.placement != Some(INTRODUCTION))
    {
        nodes[first].placement = Some(INTRODUCTION);
    }
}

fn find_conclusion(nodes: &mut [Node]) {
    if nodes.iter().any(|node| node.placement == Some(CONCLUSION)) {
        return;
    }
    let may_end = |index: &usize| {
        matches!(
            nodes[*index].role,
            Some(Role::Closing | Role::Outlook | Role::Caveats | Role::Names(Section::RelatedWork))
        )
    };
    // In Nature and eLife, the methods come after the discussion.
    let before_methods = body_sections(nodes).rev().skip_while(|&index| nodes[index].is_methods);
    let ending: Vec<usize> = before_methods.take_while(may_end).collect();
    let last_with = |role| ending.iter().copied().find(|&index| nodes[index].role == Some(role));
    let subsection = nodes
        .iter()
        .rposition(|node| node.role == Some(Role::Names(Section::Conclusion)) && node.placement.is_none());
    // Of a closing section and a "Conclusion" subsection, the later one concludes.
    if let Some(index) = last_with(Role::Closing).max(subsection).or_else(|| last_with(Role::Outlook)) {
        nodes[index].placement = Some(CONCLUSION);
    }
}

/// "Availability" or "Reproducibility" inside a section before the last is a topic, not a statement.
fn keep_inner_statements(nodes: &mut [Node]) {
    let last = body_sections(nodes).next_back().unwrap_or(0);
    let statement = Some(Placement::Dropped(DropReason::Statement));
    for index in 0..last {
        let is_in_methods = nodes[index].parent.is_some_and(|parent| nodes[parent].placement.is_none());
        if is_in_methods && nodes[index].placement == statement {
            nodes[index].placement = None;
        }
    }
}

/// "References" at the end of the last section is the bibliography, whatever its level.
fn drop_last_references(nodes: &mut [Node]) {
    let last = body_sections(nodes).next_back().unwrap_or(0);
    for node in nodes.iter_mut().skip(last) {
        if node.role == Some(Role::Drop(DropReason::References)) && node.placement.is_none() {
            node.placement = Some(REFERENCES);
        }
    }
}
