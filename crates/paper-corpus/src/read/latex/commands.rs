//! Carries out one command.

use unicode_normalization::UnicodeNormalization;

use super::authors::mark;
use super::document::Style;
use super::meaning::{Action, Meaning, ReferenceStyle, Replace, Test};
use super::scanner::{Mode, Opener, SPECIAL, Scanner};
use super::{syntax, tables};
use crate::placeholder;

impl Scanner<'_> {
    pub fn command(&mut self) {
        let Some(token) = self.input.token() else { return };
        let name = &token[1..];
        match self.meanings.get(name) {
            Some(&Meaning::Action(action)) => self.perform(action),
            Some(Meaning::Macro(definition)) => self.call(name, definition.clone()),
            Some(Meaning::Register(_)) => {
                if let Some(value) = (self.mode() == Mode::Text).then(|| self.quantity()).flatten() {
                    self.assign(name, Some(Meaning::Register(value)), Replace::New);
                }
                self.is_global = false;
            }
            None => self.unknown_command(name),
        }
    }

    /// Most unknown commands format their argument, so groups are kept and only options are dropped.
    fn unknown_command(&mut self, name: &str) {
        let setting = [("true", true), ("false", false)].into_iter().find_map(|(suffix, value)| {
            Some((name.strip_suffix(suffix).filter(|flag| !flag.is_empty())?, value))
        });
        if let Some((flag, value)) = setting {
            let meaning = Meaning::Action(Action::If(Test::Constant(value)));
            self.assign(&format!("if{flag}"), Some(meaning), Replace::New);
            self.is_global = false;
        } else if !self.foreign_conditional(name) && self.mode() == Mode::Text {
            if let Some(action) =
                tables::guess_command(name).filter(|_| matches!(self.input.peek(), Some(b'{' | b'[' | b'*')))
            {
                return self.perform(action);
            }
            match self.input.rest() {
                [b'=', ..] if self.document.style != Style::Title => drop(self.quantity()),
                [b'*', b'{' | b'[', ..] => self.input.skip_arguments("so"),
                [b'[', ..] => self.unknown_option(),
                _ => {}
            }
            // As in `\affilmark{1}` or `\emoji{snail}`: a mark that is no part of a name.
            if self.document.style == Style::Authors
                && !tables::is_font_command(name)
                && matches!(self.input.rest(), [b'{', b'0'..=b'9' | b'a'..=b'z' | b'*', ..])
            {
                self.superscript();
            }
        }
    }

    /// Brackets after an unknown command are text, as in `{\tt [CLS]}`, unless they look like its option.
    fn unknown_option(&mut self) {
        let Some(option) = self.input.optional() else { return };
        if !option.contains('=') && !matches!(self.input.peek(), Some(b'{' | b'[')) {
            self.input.push(format!("{{[}}{}]", &*option).into());
        }
    }

    /// The label of a description is prose; a bullet or a number is not.
    fn item(&mut self) {
        let label = self.input.optional().map(|label| self.render(label, Style::Plain)).unwrap_or_default();
        self.end_paragraph();
        if label.starts_with(char::is_uppercase) && label.len() > 3 {
            self.print(&label);
            self.print(" ");
        }
    }

    pub fn perform(&mut self, action: Action) {
        match action {
            Action::OpenGroup => self.open_scope(Opener::Brace, Mode::Text),
            Action::CloseGroup => self.close_group(),
            Action::OpenMath { .. } | Action::CloseMath if self.mode() == Mode::Hidden => {}
            Action::OpenMath { display } => self.open_math(Opener::Math { display }, display),
            Action::CloseMath => {
                if let Some(index) = self.innermost(|opener| matches!(opener, Opener::Math { .. })) {
                    self.close_scopes(index);
                }
            }
            Action::Link => {
                self.input.skip_blanks();
                self.input.verbatim().or_else(|| self.input.argument());
                self.print_layout(mark::AFFILIATION, placeholder::LINK);
            }
            Action::LinkedText => {
                self.input.optional();
                self.input.skip_blanks();
                self.input.verbatim();
            }
            Action::Verbatim(before) => {
                self.input.skip_arguments(before);
                let content = self.input.verbatim().unwrap_or_default();
                self.print(&content.replace(|c: char| c.is_ascii_control(), " "));
            }
            Action::ShortVerbatim(is_on) => {
                self.input.optional();
                let delimiter = self.input.argument().and_then(|text| text.bytes().last().copied());
                if let Some(byte) =
                    delimiter.filter(|byte| byte.is_ascii_punctuation() && !SPECIAL.contains(byte))
                {
                    self.special[usize::from(byte)] = is_on;
                }
            }
            Action::SkipTo(end) => drop(self.input.skip_past(end)),
            Action::Heading(level) => self.heading(level),
            Action::Front(front) => self.front_matter(front),
            Action::Begin => self.begin(),
            Action::End => self.end(),
            Action::Leave => self.leave(),
            Action::Define(definer) => self.define(definer),
            Action::Global => self.is_global = true,
            Action::ExpandAfter => self.expand_after(),
            Action::CsName => {
                let name = self.built_name();
                self.input.push(format!("\\{name}").into());
            }
            Action::If(test) => self.conditional(test, false),
            Action::Unless => {
                let token = self.input.token().unwrap_or_default();
                match self.meanings.get(token.trim_start_matches('\\')) {
                    Some(&Meaning::Action(Action::If(test))) => self.conditional(test, true),
                    _ => self.input.push(token),
                }
            }
            Action::Else | Action::Or => self.leave_branch(),
            Action::Fi => self.open_conditionals = self.open_conditionals.saturating_sub(1),
            Action::Choose(question) => self.choose(question),
            Action::Include(inclusion) => self.include(inclusion),
            // Where nothing is printed, a bracket after a command is as likely half of an interval.
            _ if self.mode() == Mode::Text => self.typeset(action),
            _ => {}
        }
    }

    fn typeset(&mut self, action: Action) {
        match action {
            Action::Skip(signature) => self.input.skip_arguments(signature),
            Action::Print(text) => self.print(text),
            Action::Accent(accent) => self.accent(accent),
            Action::Quantity => drop(self.quantity()),
            Action::BoxSize => {
                while ["to", "spread", "width", "height", "depth"].iter().any(|word| self.input.eat(word)) {
                    self.number();
                }
            }
            Action::Character => {
                let character = u32::try_from(self.number()).ok().and_then(char::from_u32);
                self.print(&character.filter(|c| !c.is_control()).map(String::from).unwrap_or_default());
            }
            Action::Space => self.print_layout(mark::TIE, " "),
            Action::Gap(signature) => {
                self.input.skip_arguments(signature);
                self.print_layout(mark::GAP, " ");
            }
            Action::Glue => {
                self.quantity();
                self.print_layout(mark::GAP, " ");
            }
            Action::Xspace if self.input.peek().is_some_and(|next| !b",.'/?;:!~-)]{}".contains(&next)) => {
                self.print(" ")
            }
            Action::LineBreak => {
                self.input.eat("*");
                if self.input.sees("[")
                    && self.input.rest().get(1).is_some_and(|byte| b"0123456789.-+\\ ".contains(byte))
                {
                    self.input.optional();
                }
                self.document.line_break();
            }
            Action::Item => self.item(),
            Action::Paragraph(signature) => {
                self.input.skip_arguments(signature);
                self.end_paragraph();
            }
            Action::Emphasis { bold, switch } => {
                self.document.emphasise(self.scopes.len() + usize::from(!switch), bold)
            }
            Action::Size { large } => self.document.resize(self.scopes.len(), large),
            Action::Superscript => self.superscript(),
            Action::Caption(signature) => {
                self.input.skip_arguments(signature);
                self.hide_captioned_box();
            }
            Action::Layout(mark, signature) => {
                self.input.skip_arguments(signature);
                self.print_layout(mark, "");
            }
            Action::TextOption => {
                let text = self.input.enclosed("[", "]", true).unwrap_or_default();
                self.input.push(text);
            }
            Action::EnsureMath => {
                if self.input.eat("{") {
                    self.open_math(Opener::Brace, false);
                } else if self.input.argument().is_some() {
                    self.print_layout(mark::NOTE, placeholder::MATH);
                }
            }
            Action::Citation { repeats } => self.citation(repeats),
            Action::Reference(style) => self.reference(style),

            Action::Appendix => self.document.start_appendix(),
            Action::Restart => self.document.restart(),
            Action::Bibliography(signature) => {
                self.input.skip_arguments(signature);
                self.document.start_bibliography();
            }
            Action::BibliographyFiles => {
                self.input.optional();
                let names = self.name_argument();
                self.bibliography_files.extend(syntax::keys(&names));
            }
            Action::Term => self.term(),
            _ => {}
        }
    }

    fn accent(&mut self, accent: char) {
        let base = self.input.argument().unwrap_or_default();
        let base =
            if base.contains(['\\', '{']) { self.render(base, Style::Plain) } else { syntax::plain(&base) };
        let mut letters = base.chars().map(|letter| match letter {
            'ı' => 'i',
            'ȷ' => 'j',
            other => other,
        });
        let accented: String = match letters.next() {
            Some(first) => [first, accent].into_iter().chain(letters).nfc().collect(),
            None if accent == '\u{303}' => "~".into(),
            None => String::new(),
        };
        self.print(&accented);
    }

    /// A raised mark is no part of a name or a title; a raised "th" or "2" is part of its word.
    pub fn superscript(&mut self) {
        if self.document.style == Style::Authors {
            self.input.skip_arguments("o");
            self.input.argument();
            self.print_layout(mark::NOTE, "");
        }
    }

    fn citation(&mut self, repeats: bool) {
        self.input.skip_arguments(if repeats { "sppoo" } else { "soo" });
        // apacite takes the words before a citation in angle brackets.
        if self.input.peek() == Some(b'<') && self.input.enclosed("<", ">", false).is_some() {
            self.input.optional();
        }
        let first = if self.input.sees("\\") { self.input.argument() } else { self.input.group() };
        let mut keys = syntax::keys(&first.unwrap_or_default());
        while repeats && matches!(self.input.peek(), Some(b'[' | b'{')) {
            self.input.skip_arguments("oo");
            let Some(more) = self.input.group() else { break };
            keys.extend(syntax::keys(&more));
        }
        if self.document.style == Style::Prose {
            self.document.cite(keys);
        }
    }

    /// Keeps the names in `{key}{name=…, long=…}` for `\gls` and `\ac`.
    fn term(&mut self) {
        let [key, fields] = [(); 2].map(|()| self.input.group().unwrap_or_default());
        let mut rest = &*syntax::without_comments(&fields);
        while !rest.is_empty() {
            let length = syntax::find_outside_groups(rest.as_bytes(), b",", true).at;
            let (name, value) = rest[..length].split_once('=').unwrap_or_default();
            let form = match name.trim() {
                "name" | "short" | "text" => "short",
                "long" => "long",
                _ => "",
            };
            if !form.is_empty() && self.input.spend(key.len()) {
                self.input.push(format!("\\csgdef{{{form}@{}}}{{{}}}", &*key, value.trim()).into());
            }
            rest = rest.get(length + 1..).unwrap_or_default();
        }
    }

    fn reference(&mut self, style: ReferenceStyle) {
        self.input.skip_arguments("so");
        let label = self.input.argument().unwrap_or_default();
        if style == ReferenceStyle::Named {
            self.document.print_word(tables::word_for_label(&label));
            self.print(" ");
        }
        self.print_layout(mark::NOTE, placeholder::REFERENCE);
    }
}
