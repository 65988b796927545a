//! `\begin` and `\end`.

use std::rc::Rc;

use super::authors::mark;
use super::document::Style;
use super::meaning::{Environment, Kind, Meaning};
use super::scanner::{Mode, Opener, Scanner};
use super::syntax;
use super::tables;
use super::text::Text;

impl Scanner<'_> {
    fn environment_name(&mut self) -> Option<Text> {
        let name = self.input.group()?;
        let is_plain = name.bytes().iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'*');
        Some(if is_plain { name } else { syntax::plain(&self.expand(name)).into() })
    }

    fn environment(&self, name: &str) -> Option<Environment> {
        let known = self.environments.get(name).or_else(|| self.environments.get(name.strip_suffix('*')?));
        known.cloned().or_else(|| {
            // `\begin{name}` runs `\name`, however that was defined.
            let [begin, end] = [name, &format!("end{name}")].map(|name| match self.meanings.get(name) {
                Some(Meaning::Macro(code)) if !self.is_built_in(name, code) => Some(Rc::clone(code)),
                _ => None,
            });
            Some(Environment::Defined { begin: begin?, end: end.unwrap_or_default() })
        })
    }

    pub fn begin(&mut self) {
        let Some(name) = self.environment_name() else { return };
        match self.environment(&name) {
            Some(Environment::Known(kind)) => self.begin_known(name, kind),
            Some(Environment::Defined { begin, .. }) => {
                self.open_scope(Opener::Environment(name.clone(), Kind::Inline("")), Mode::Text);
                self.call(&name, begin);
            }
            Some(Environment::Collecting(code)) => self.call(&name, code),
            None => {
                let kind = tables::guess_environment(&name);
                self.begin_known(name, kind);
                // Of an unknown environment, what touches the `\begin` is an argument.
                while kind == Kind::Block("o") && self.input.peek() == Some(b'{') && !self.input.sees("{\\") {
                    self.input.group();
                }
            }
        }
    }

    fn begin_known(&mut self, name: Text, kind: Kind) {
        let is_layout = matches!(self.document.style, Style::Title | Style::Authors);
        let kind = match kind {
            Kind::Table(signature) if is_layout => Kind::Block(signature),
            Kind::Abstract if !self.document.start_abstract() => Kind::Hidden,
            other => other,
        };
        let mut mode = Mode::Text;
        match kind {
            Kind::Block(signature) | Kind::Inline(signature) if self.mode() == Mode::Text => {
                self.input.skip_arguments(signature);
                self.environment_closed(kind);
            }
            Kind::Block(_) | Kind::Inline(_) => {}
            Kind::Hidden | Kind::Table(_) => mode = Mode::Hidden,
            Kind::Raw => {
                if !self.input.skip_past(&format!("\\end{{{}}}", &*name)) {
                    self.input.warn(&format!(
                        "\\begin{{{}}} is never closed; the rest of the file is skipped",
                        &*name
                    ));
                }
                return self.print(" ");
            }
            Kind::Math { display } => return self.open_math(Opener::Environment(name, kind), display),
            Kind::Abstract => self.input.skip_arguments("o"),
            Kind::Appendix => self.document.start_appendix(),
            Kind::Bibliography => {
                let end = format!("\\end{{{}}}", &*name);
                let length = self.input.top().map_or(0, |rest| rest.find(&end).unwrap_or(rest.len()));
                self.input.looked_ahead(length);
                self.bibliography_lists.extend(self.input.top().map(|rest| rest.slice(0..length)));
                self.document.start_bibliography();
                mode = Mode::Hidden;
            }
            Kind::Argument(front) => {
                let content = self.input.until(&format!("\\end{{{}}}", &*name)).unwrap_or_default();
                return self.record_front_matter(front, content);
            }
            Kind::Document => return self.begin_document(),
        }
        self.open_scope(Opener::Environment(name, kind), mode);
        // An abstract may share a box with a teaser figure.
        if let Some(scope) = self.scopes.last_mut().filter(|_| kind == Kind::Abstract) {
            scope.mode = Mode::Text;
        }
    }

    pub fn end(&mut self) {
        let Some(name) = self.environment_name() else { return };
        match self.environment(&name) {
            Some(Environment::Known(Kind::Document)) => self.end_of_document(),
            Some(Environment::Defined { end, .. }) => {
                let depth = self.input.depth;
                self.input.push(format!("\\leave@environment{{{}}}", &*name).into());
                self.input.depth = depth;
                self.call(&name, end);
            }
            _ => self.close_environment(&name),
        }
    }

    pub fn leave(&mut self) {
        let name = self.input.group().unwrap_or_default();
        self.close_environment(&name);
    }

    fn close_environment(&mut self, name: &str) {
        let index =
            self.innermost(|opener| matches!(opener, Opener::Environment(open, _) if **open == *name));
        if let Some(index) = index {
            self.close_scopes(index);
        }
    }

    /// A box that holds a caption is a figure, with all else that it holds.
    pub fn hide_captioned_box(&mut self) {
        let Some(index) = self.innermost(|opener| matches!(opener, Opener::Environment(..))) else { return };
        let scope = &self.scopes[index];
        if matches!(&scope.opener, Opener::Environment(name, Kind::Block(_)) if tables::may_be_figure(name)) {
            self.document.drop_since(scope.blocks);
            self.scopes[index..].iter_mut().for_each(|scope| scope.mode = Mode::Hidden);
        }
    }

    pub fn environment_closed(&mut self, kind: Kind) {
        match kind {
            Kind::Abstract => self.document.end_abstract(),
            Kind::Block(_) if self.mode() != Mode::Text => {}
            Kind::Block(_) if self.document.style == Style::Authors => self.print_layout(mark::AND, ""),
            Kind::Block(_) => self.document.end_paragraph(),
            Kind::Hidden | Kind::Table(_) => self.print(" "),
            _ => {}
        }
    }
}
