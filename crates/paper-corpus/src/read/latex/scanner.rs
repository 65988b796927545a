//! The main loop: characters, groups and maths.

use std::borrow::Cow;
use std::mem::take;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::authors::mark;
use super::document::{Document, Position, Style};
use super::includes::Includes;
use super::input::Input;
use super::macros::Macro;
use super::meaning::{Environment, Kind, Meaning};
use super::syntax::{self, BOUNDARY};
use super::tables::Tables;
use super::text::Text;
use super::title_block::FrontMatter;
use crate::read::project::Project;
use crate::segment::outline::Outline;
use crate::{Limits, Place, Result, placeholder};

/// Whether text is printed. A scope is at least as quiet as the one around it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Mode {
    Text,
    Math,
    Hidden,
}

/// What opened a scope, and so what closes it.
#[derive(Debug)]
pub(super) enum Opener {
    Brace,
    Math { display: bool },
    Environment(Text, Kind),
}

pub(super) struct Scope {
    pub opener: Opener,
    pub mode: Mode,
    /// How many blocks the body had when it opened.
    pub blocks: usize,
    /// How many meanings were shadowed when it opened.
    shadowed: usize,
}

/// One of the expansions that led to the text being read, and the state before it.
pub(super) struct Call {
    pub definition: Rc<Macro>,
    pub depth: usize,
    pub scopes: usize,
    pub position: Position,
}

/// Reads one root file and all that it includes.
pub(super) struct Scanner<'a> {
    pub input: Input<'a>,
    pub includes: Includes<'a>,
    pub tables: Rc<Tables>,
    pub meanings: FxHashMap<Cow<'static, str>, Meaning>,
    pub environments: FxHashMap<Cow<'static, str>, Environment>,
    /// Meanings to restore when their groups close.
    pub shadowed: Vec<(String, Meaning)>,
    pub scopes: Vec<Scope>,
    /// Scopes below this index belong to an outer reading.
    pub scope_floor: usize,
    pub calls: Vec<Call>,
    pub spare_arguments: Vec<Text>,
    /// How many readings of an argument are in progress, one inside the other.
    pub nesting: usize,
    /// Conditionals whose chosen branch is being read.
    pub open_conditionals: usize,
    pub is_global: bool,
    pub is_in_package: bool,
    /// The bytes that end a run of plain text.
    pub special: [bool; 256],
    pub document: Document,
    pub front: FrontMatter,
    /// The sources of the `thebibliography` environments.
    pub bibliography_lists: Vec<Text>,
    /// The names of the BibTeX files.
    pub bibliography_files: Vec<String>,
}

/// Bytes with a meaning of their own. Any other special byte delimits short verbatim text.
pub(super) const SPECIAL: &[u8] = b"\\{}$%~&^_#\n\t`'-\x01";

impl<'a> Scanner<'a> {
    pub fn new(project: &'a Project, root: &str, limits: &'a Limits) -> Self {
        let tables = Tables::shared();
        Self {
            input: Input::new(Place::file(project.path()), limits),
            includes: Includes::new(project, root),
            meanings: tables.meanings.clone(),
            environments: tables.environments.clone(),
            tables,
            shadowed: Vec::new(),
            scopes: Vec::new(),
            scope_floor: 0,
            calls: Vec::new(),
            spare_arguments: Vec::new(),
            nesting: 0,
            open_conditionals: 0,
            is_global: false,
            is_in_package: false,
            special: std::array::from_fn(|byte| SPECIAL.contains(&(byte as u8))),
            document: Document::default(),
            front: FrontMatter::default(),
            bibliography_lists: Vec::new(),
            bibliography_files: Vec::new(),
        }
    }

    /// The outline of the paper whose root file is `root`.
    pub fn outline(&mut self, root: &str) -> Result<Outline> {
        let job =
            root.rsplit('/').next().unwrap_or(root).trim_end_matches(".tex").replace(char::is_control, "");
        self.meanings.insert("jobname".into(), Macro::meaning(Vec::new(), job.into()));
        self.open_file(root.to_owned(), String::new());
        self.run();
        self.end_document();
        match self.input.failure.take() {
            Some(error) => Err(error),
            None => {
                Ok(take(&mut self.document).finish(take(&mut self.front), take(&mut self.input.warnings)))
            }
        }
    }

    pub fn mode(&self) -> Mode {
        self.scopes.last().map_or(Mode::Text, |scope| scope.mode)
    }

    pub fn print(&mut self, text: &str) {
        if self.mode() == Mode::Text {
            self.document.print(text);
        }
    }

    /// Prints `mark` in an author block, and `otherwise` anywhere else.
    pub fn print_layout(&mut self, mark: char, otherwise: &str) {
        let mut buffer = [0; 4];
        self.print(if self.document.style == Style::Authors {
            mark.encode_utf8(&mut buffer)
        } else {
            otherwise
        });
    }

    /// Reads all the input that is in sight.
    pub fn run(&mut self) {
        loop {
            let is_printing = self.mode() == Mode::Text;
            let Some(text) = self.input.top() else { return };
            let bytes = text.bytes();
            match bytes.iter().position(|&byte| self.special[usize::from(byte)]).unwrap_or(bytes.len()) {
                0 if bytes[0] == b'\\' => self.command(),
                0 if bytes[0] == b'%' => text.advance(syntax::comment_length(bytes)),
                0 => self.special_character(),
                length => {
                    if is_printing {
                        self.document.print(&text[..length]);
                    }
                    text.advance(length);
                }
            }
        }
    }

    fn special_character(&mut self) {
        let Some(text) = self.input.top() else { return };
        let bytes = text.bytes();
        let byte = bytes[0];
        let (length, printed) = match bytes {
            _ if syntax::starts_paragraph_break(bytes) => {
                self.end_paragraph();
                let blank = self.input.rest().iter().take_while(|byte| byte.is_ascii_whitespace()).count();
                return self.input.advance(blank);
            }
            [b'\n', rest @ ..] => (1 + syntax::indent_length(rest), " "),
            [b'\t', ..] => (1, " "),
            [b'-', b'-', b'-', ..] => (3, "—"),
            [b'-', b'-', ..] => (2, "–"),
            [b'-', ..] => (1, "-"),
            [b'`', b'`', ..] => (2, "“"),
            [b'\'', b'\'', ..] => (2, "”"),
            [b'`', ..] => (1, "‘"),
            [b'\'', ..] => (1, "'"),
            [b'_', ..] if self.document.style != Style::Title => (1, "_"),
            [b'^' | b'_' | b'#' | BOUNDARY, ..] => (1, ""),
            _ if !SPECIAL.contains(&byte) => return self.short_verbatim(),
            _ => (1, ""),
        };
        text.advance(length);
        match byte {
            b'{' => self.open_scope(Opener::Brace, Mode::Text),
            b'}' => self.close_group(),
            b'$' => self.dollar(),
            b'^' if self.mode() == Mode::Text => self.superscript(),
            b'&' => self.print_layout(mark::GAP, " "),
            b'~' => self.print_layout(mark::TIE, " "),
            _ => self.print(printed),
        }
    }

    fn short_verbatim(&mut self) {
        let content = if self.mode() == Mode::Math { None } else { self.input.verbatim() };
        let content = content.or_else(|| self.input.token()).unwrap_or_default();
        self.print(&content);
    }

    pub fn open_scope(&mut self, opener: Opener, mode: Mode) {
        if self.scopes.len() >= self.input.limits.group_depth {
            return self.input.exceed("group_depth", self.input.limits.group_depth);
        }
        let mode = if mode > self.mode() { mode } else { self.mode() };
        self.scopes.push(Scope {
            opener,
            mode,
            blocks: self.document.blocks(),
            shadowed: self.shadowed.len(),
        });
    }

    /// Closes scopes until `count` are left.
    pub fn close_scopes(&mut self, count: usize) {
        while self.scopes.len() > count.max(self.scope_floor) {
            let Some(scope) = self.scopes.pop() else { break };
            while self.shadowed.len() > scope.shadowed {
                self.meanings.extend(self.shadowed.pop().map(|(name, meaning)| (name.into(), meaning)));
            }
            self.document.scope_closed(self.scopes.len());
            if let Opener::Environment(_, kind) = scope.opener {
                self.environment_closed(kind);
            }
        }
    }

    /// The index of the innermost scope in sight whose opener is `wanted`.
    pub fn innermost(&self, wanted: impl Fn(&Opener) -> bool) -> Option<usize> {
        let in_sight = self.scopes.get(self.scope_floor..)?;
        in_sight.iter().rposition(|scope| wanted(&scope.opener)).map(|index| self.scope_floor + index)
    }

    /// A stray `}` does not close an environment that hides its content.
    pub fn close_group(&mut self) {
        let stops = |opener: &Opener| {
            !matches!(opener, Opener::Math { .. } | Opener::Environment(_, Kind::Block(_) | Kind::Inline(_)))
        };
        if let Some(index) =
            self.innermost(stops).filter(|&at| matches!(self.scopes[at].opener, Opener::Brace))
        {
            self.close_scopes(index);
        }
    }

    fn dollar(&mut self) {
        if self.mode() == Mode::Hidden {
            return;
        }
        let innermost =
            self.scopes.get(self.scope_floor..).and_then(<[Scope]>::last).map(|scope| &scope.opener);
        let open = if let Some(&Opener::Math { display }) = innermost { Some(display) } else { None };
        let is_double = open != Some(false) && self.input.peek() == Some(b'$');
        self.input.advance(usize::from(is_double));
        match open {
            Some(display) if display == is_double => self.close_scopes(self.scopes.len() - 1),
            _ => self.open_math(Opener::Math { display: is_double }, is_double),
        }
    }

    /// Inline maths is a placeholder, but a title keeps its letters, and an author gets a mark.
    pub fn open_math(&mut self, opener: Opener, display: bool) {
        if self.document.style == Style::Title || self.document.style == Style::Authors && self.sees_name() {
            return self.open_scope(opener, Mode::Text);
        }
        self.print_layout(mark::NOTE, if display { " " } else { placeholder::MATH });
        self.open_scope(opener, Mode::Math);
    }

    /// Whether the maths ahead starts like `\textbf{Ada Example}^1`.
    fn sees_name(&mut self) -> bool {
        let [b'\\', rest @ ..] = self.input.rest() else { return false };
        matches!(rest[syntax::name_length(rest)..], [b'{', b'A'..=b'Z', b'a'..=b'z' | b'.', ..])
    }

    /// As in TeX, maths that is still open ends with the paragraph.
    pub fn end_paragraph(&mut self) {
        if self.mode() == Mode::Math {
            let Some(first) = self.scopes.iter().position(|scope| scope.mode == Mode::Math) else { return };
            if !matches!(self.scopes[first].opener, Opener::Math { display: false }) {
                return;
            }
            if self.front.has_begun {
                self.input.warn("a `$` is never closed; the rest of its paragraph is taken for maths");
            }
            self.close_scopes(first);
        }
        if self.mode() == Mode::Text {
            self.document.end_paragraph();
        }
    }

    /// Closes what would hide the heading or the end of the document that has been reached.
    pub fn close_hiding_scopes(&mut self) {
        let Some(first) = self.scopes.iter().position(|scope| scope.mode != Mode::Text) else { return };
        let name = match &self.scopes[first].opener {
            Opener::Environment(name, _) => format!("\\begin{{{}}}", &**name),
            _ => "a formula".to_owned(),
        };
        self.input.warn(&format!("{name} is never closed; the text up to here is left out"));
        self.close_scopes(first);
    }

    /// Typesets `text` on its own, in a group.
    pub fn render(&mut self, text: Text, style: Style) -> String {
        let outer = self.document.begin_aside(style);
        let floor = self.scope_floor;
        // Front matter is printed wherever it stands.
        self.scopes.push(Scope {
            opener: Opener::Brace,
            mode: Mode::Text,
            blocks: 0,
            shadowed: self.shadowed.len(),
        });
        let count = self.scopes.len();
        self.scope_floor = count;
        self.within(text, Self::run);
        self.scope_floor = floor;
        self.close_scopes(count - 1);
        self.document.end_aside(outer)
    }
}
