//! What is known of a paper's title block while its source is read.

use super::text::Text;

/// The title and the authors. LaTeX expands them at `\maketitle`, so they wait as source until then.
#[derive(Default)]
pub(super) struct FrontMatter {
    pub title: String,
    pub authors: Vec<String>,
    /// Whether `\begin{document}` has been read.
    pub has_begun: bool,
    pub title_source: Option<Text>,
    pub author_sources: Vec<Text>,
    /// Abstracts given in the preamble, whose macros may be defined after them.
    pub abstract_sources: Vec<Text>,
}
