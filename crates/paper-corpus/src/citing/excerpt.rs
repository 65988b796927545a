//! A sentence as a reader would look it up.

use crate::{Placement, Segmented};

/// A sentence, with its place in the paper and its neighbours.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The sentence as models read it, with [placeholders](crate::placeholder).
    pub text: String,
    /// The sentence with its citations and numbers [spelled out](crate::Sentence::printed).
    pub printed: String,
    /// The [name](crate::Section::name) of its section, or `appendix`.
    pub section: Option<&'static str>,
    /// The nearest heading above it.
    pub heading: Option<String>,
    /// The page on which it starts, counted from the file's first, if the file has pages.
    pub page: Option<u32>,
    /// The sentence before it under the same heading, as printed.
    pub before: Option<String>,
    /// The one after it.
    pub after: Option<String>,
}

impl Excerpt {
    /// One for each sentence of the full text.
    pub(super) fn all_of(read: &Segmented) -> Vec<Self> {
        let sentences = read.full_text.as_ref().map_or(&[][..], |full| &full.sentences);
        let excerpt = |(at, sentence): (usize, &crate::Sentence)| {
            let neighbour = |at: usize| {
                let other = sentences.get(at)?;
                let is_near = other.heading == sentence.heading && other.placement == sentence.placement;
                is_near.then(|| other.printed.clone())
            };
            let heading = sentence.heading.and_then(|heading| read.headings.get(heading));
            Self {
                text: sentence.text.clone(),
                printed: sentence.printed.clone(),
                section: Some(match sentence.placement {
                    Placement::Section(section) => section.name(),
                    _ => "appendix",
                }),
                heading: heading
                    .map(|heading| heading.text[..heading.text.floor_char_boundary(200)].to_owned()),
                page: sentence.page,
                before: neighbour(at.wrapping_sub(1)),
                after: neighbour(at + 1),
            }
        };
        sentences.iter().enumerate().map(excerpt).collect()
    }

    /// Where to look, such as `Results, page 4`. Empty if nothing is known.
    pub fn location(&self) -> String {
        let section = self.section.map(|name| name[..1].to_uppercase() + &name[1..].replace('_', " "));
        let part = match &self.heading {
            Some(heading)
                if self.section == Some("appendix") && !heading.to_lowercase().contains("appendi") =>
            {
                Some(format!("Appendix: {heading}"))
            }
            heading => heading.clone().or(section),
        };
        Vec::from_iter(part.into_iter().chain(self.page.map(|page| format!("page {page}")))).join(", ")
    }

    pub(super) fn bytes(&self) -> usize {
        let optional = [&self.heading, &self.before, &self.after].into_iter().flatten();
        size_of::<Self>() + optional.chain([&self.text, &self.printed]).map(String::len).sum::<usize>()
    }
}
