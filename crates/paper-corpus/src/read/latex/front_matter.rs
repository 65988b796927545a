//! The document's structure: its title, authors, abstract, headings, start and end.

use super::authors::{self, mark};
use super::document::Style;
use super::meaning::{Front, Kind};
use super::scanner::{Mode, Opener, Scanner};
use super::text::Text;

const LONGEST_AUTHOR_LIST: usize = 1 << 20;

impl Scanner<'_> {
    pub fn front_matter(&mut self, front: Front) {
        let is_in_block = self.document.style == Style::Authors;
        match front {
            Front::And => self.print_layout(mark::AND, " "),
            Front::Affiliation | Front::Affiliations => {
                self.input.skip_arguments("so");
                let has_argument = self.input.group().is_some();
                let extent = if front == Front::Affiliation { mark::AFFILIATION } else { mark::AFFILIATIONS };
                self.print_layout(if has_argument { mark::NOTE } else { extent }, "");
            }
            Front::MakeTitle if self.front.has_begun && self.document.style == Style::Prose => {
                self.make_title()
            }
            Front::MakeTitle => {}
            Front::Author | Front::Name if is_in_block => self.print_layout(mark::AND, ""),
            Front::Name if self.front.title.is_empty() && self.input.sees("{") => {
                let names = self.input.group().unwrap_or_default();
                self.record_front_matter(Front::Author, format!("\\names@follow {}", &*names).into());
            }
            Front::Name => {}
            Front::Title | Front::Author => {
                self.input.skip_arguments("s");
                // Elsevier's CAS classes mark other titles than the main one by an option.
                let option = self.input.optional();
                let is_other = option.as_ref().is_some_and(|option| {
                    option.replace(' ', "").strip_prefix("mode=").is_some_and(|mode| mode != "title")
                });
                if let Some(source) = self.input.argument().filter(|_| !is_other) {
                    if front == Front::Author && option.is_none() && self.is_author_block_replaced() {
                        self.front.author_sources.clear();
                    }
                    let source = self.with_family_name(front, source);
                    self.record_front_matter(front, source);
                }
            }
            Front::Abstract => {
                self.input.skip_arguments("so");
                let Some(first) = self.input.group() else {
                    if self.front.has_begun {
                        self.input.push("\\begin{abstract}".into());
                    }
                    return;
                };
                // Astronomy & Astrophysics gives its abstract in five parts.
                let more = if self.is_defined("loaded@aa") { 4 } else { 0 };
                let parts: Vec<_> = std::iter::from_fn(|| self.input.group()).take(more).collect();
                let source =
                    parts.iter().fold(first.to_string(), |all, part| format!("{all}\\par {}", &**part));
                self.record_front_matter(front, source.into());
            }
        }
    }

    /// In most classes `\author` adds one author, but in these it replaces the whole block.
    fn is_author_block_replaced(&self) -> bool {
        let is_loaded = |name| self.is_defined(&format!("loaded@{name}"));
        let is_block = |source: &Text| ["\\\\", "\\and", "\\And"].iter().any(|part| source.contains(part));
        ["article", "llncs", "IEEEtran"].into_iter().any(is_loaded)
            && !is_loaded("authblk")
            && self.front.author_sources.last().is_some_and(is_block)
    }

    /// Some classes take `\author{given}{family}`, and others `\author{name}{affiliation}`.
    fn with_family_name(&mut self, front: Front, source: Text) -> Text {
        if front != Front::Author {
            return source;
        }
        let second = if self.input.peek() == Some(b'{') { self.input.group() } else { None };
        self.input.skip_arguments(if second.is_some() { "gggg" } else { "" });
        if self.input.peek() == Some(b'[') {
            self.input.optional();
        }
        match second.filter(|_| !source.trim().contains([' ', '~', '\\']) || source.trim_end().ends_with('.'))
        {
            Some(family) => format!("{} {}", &*source, &*family).into(),
            None => source,
        }
    }

    pub fn record_front_matter(&mut self, front: Front, source: Text) {
        match front {
            _ if self.is_in_package => {}
            Front::Title if source.trim().is_empty() => {}
            Front::Title => self.front.title_source = Some(source),
            Front::Author => self.front.author_sources.push(source),
            _ if self.front.has_begun => self.read_abstract(&source),
            _ => self.front.abstract_sources.push(source),
        }
    }

    fn read_abstract(&mut self, source: &str) {
        self.input.push(format!("\\begin{{abstract}}{{}}{source}\\end{{abstract}}").into());
    }

    /// Expands the title and the authors, unless earlier ones stand. Returns whether a title was new.
    fn settle_front_matter(&mut self) -> bool {
        let source = self.front.title_source.take();
        let title = source.map(|source| self.render(source, Style::Title)).unwrap_or_default();
        let is_another = !title.is_empty() && !self.front.title.is_empty();
        if self.front.title.is_empty() {
            self.front.title = title;
        }
        let sources = std::mem::take(&mut self.front.author_sources);
        if self.front.authors.is_empty() {
            let blocks: Vec<_> =
                sources.into_iter().map(|source| self.render(source, Style::Authors)).collect();
            if blocks.iter().map(String::len).sum::<usize>() > LONGEST_AUTHOR_LIST {
                self.input.warn("the author list is longer than any real one and is ignored");
            } else {
                self.front.authors = authors::names(&blocks);
            }
        }
        is_another
    }

    /// A second title opens the supplement.
    fn make_title(&mut self) {
        if self.settle_front_matter() {
            self.document.start_appendix();
        }
        self.document.drop_front_text();
        self.document.has_title = !self.front.title.is_empty();
    }

    pub fn heading(&mut self, level: u8) {
        let is_starred = self.input.eat("*");
        self.input.optional();
        let Some(source) = self.input.argument() else { return };
        if self.document.style != Style::Prose {
            return;
        }
        // Figures, boxes and abstracts have small headings of their own.
        let is_minor = is_starred || level > 2;
        let open_abstract = self.innermost(|opener| matches!(opener, Opener::Environment(_, Kind::Abstract)));
        if is_minor && (self.mode() == Mode::Hidden || open_abstract.is_some() && self.abstract_ends_ahead())
        {
            return self.end_paragraph();
        }
        self.close_hiding_scopes();
        self.close_scopes(open_abstract.unwrap_or(usize::MAX));
        let text = self.render(source, Style::Title);
        if self.front.has_begun {
            self.settle_front_matter();
        }
        self.document.add_heading(level, text);
    }

    fn abstract_ends_ahead(&mut self) -> bool {
        const LONGEST_ABSTRACT: usize = 8192;
        self.input.looked_ahead(LONGEST_ABSTRACT);
        let rest = self.input.rest();
        memchr::memmem::find(&rest[..rest.len().min(LONGEST_ABSTRACT)], b"\\end{abstract}").is_some()
    }

    pub fn begin_document(&mut self) {
        if self.document.style != Style::Prose {
            return;
        }
        if self.front.has_begun {
            let is_included = self.input.files.len() > 1;
            self.input.files.last_mut().into_iter().for_each(|file| file.is_subdocument = is_included);
            return;
        }
        self.front.has_begun = true;
        // What the preamble left open was misread, and its definitions stay.
        self.scopes.clear();
        self.shadowed.clear();
        self.document.drop_preamble();
        if let Some(source) = self.front.abstract_sources.pop() {
            self.read_abstract(&source);
        }
    }

    /// `\end{document}` ends the paper, or only the file if that is a document inside the paper.
    pub fn end_of_document(&mut self) {
        if self.input.files.last().is_some_and(|file| file.is_subdocument) {
            self.input.file_text().into_iter().for_each(|text| text.truncate(0));
        } else if self.front.has_begun && self.nesting == 0 {
            self.end_document();
            self.input.stop();
        }
    }

    pub fn end_document(&mut self) {
        if let Some(source) = self.front.abstract_sources.pop() {
            self.read_abstract(&source);
            self.run();
        }
        self.close_hiding_scopes();
        self.close_scopes(0);
        self.settle_front_matter();
    }
}
