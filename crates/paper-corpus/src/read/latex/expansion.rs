//! The expansion of macros, and the stopping of those that never end.

use std::rc::Rc;

use super::macros::{Macro, Parameter};
use super::meaning::{Action, Meaning};
use super::scanner::{Call, Scanner};
use super::syntax::{self, BOUNDARY};
use super::text::Text;

/// Comparing with a longer delimiter at every byte would take quadratic time.
const LONGEST_DELIMITER: usize = 128;
/// What a star is when it is absent and when it is there.
const BOOLEANS: [&str; 2] = ["\\BooleanFalse", "\\BooleanTrue"];

impl Scanner<'_> {
    /// Reads a macro's arguments and puts its expansion in their place.
    pub fn call(&mut self, name: &str, definition: Rc<Macro>) {
        let depth = self.input.depth;
        while self.calls.last().is_some_and(|call| call.depth >= depth) {
            self.calls.pop();
        }
        let mut arguments = std::mem::take(&mut self.spare_arguments);
        for parameter in &definition.parameters {
            arguments.extend(self.read_parameter(parameter));
        }
        self.input.depth = depth;
        let expansion = definition.substitute(&arguments, self.input.limits.expansion_bytes);
        arguments.clear();
        self.spare_arguments = arguments;

        let size = expansion.as_ref().map_or(usize::MAX, |text| text.bytes().len());
        if self.stop_if_runaway(name, &definition, size) {
            return;
        }
        self.input.looked_ahead(definition.body.len().saturating_sub(size));
        let position = self.document.position();
        self.calls.push(Call { definition, depth, scopes: self.scopes.len(), position });
        match expansion {
            Some(text) => self.input.push(text),
            None => drop(self.input.spend(usize::MAX)),
        }
    }

    fn read_parameter(&mut self, parameter: &Parameter) -> Option<Text> {
        let input = &mut self.input;
        Some(match parameter {
            Parameter::Mandatory => input.argument().unwrap_or_default(),
            Parameter::Enclosed { open, close, default } => {
                let is_usable = open.len() == 1 && close.len() == 1;
                let given = is_usable.then(|| input.enclosed(open, close, false)).flatten();
                given.unwrap_or_else(|| default.clone())
            }
            Parameter::Group { default } => input.group().unwrap_or_else(|| default.clone()),
            Parameter::Flag(text) | Parameter::Literal(text) if text.len() > LONGEST_DELIMITER => {
                Text::default()
            }
            Parameter::Flag(flag) => BOOLEANS[usize::from(input.eat(flag))].into(),
            Parameter::Until(end) if !(1..=LONGEST_DELIMITER).contains(&end.len()) => Text::default(),
            Parameter::Until(end) => input.until(end).unwrap_or_default(),
            Parameter::Literal(text) => {
                input.eat(text);
                return None;
            }
        })
    }

    /// A macro has run away when it keeps calling itself while its depth, its size or its groups
    /// grow. Then all that it printed is taken back, and it prints nothing from here on.
    fn stop_if_runaway(&mut self, name: &str, definition: &Rc<Macro>, size: usize) -> bool {
        const REPEATS: usize = 8;
        let calls = self.calls.len();
        let is_growing = self.input.depth > 200
            || size > 1 << 16
            || self.nesting > 16
            || self.scopes.len() > self.input.limits.group_depth / 2;
        if calls < REPEATS || !is_growing {
            return false;
        }
        self.input.looked_ahead(calls);
        let mut earlier = self.calls.iter().filter(|call| Rc::ptr_eq(&call.definition, definition));
        let Some(&Call { depth, scopes, position, .. }) = earlier.next() else { return false };
        // A macro of the tables is never the cause, though it may be part of the cycle.
        if earlier.count() + 1 < REPEATS || self.is_built_in(name, definition) {
            return false;
        }
        self.input.warn(&format!("\\{name} expands without end and is ignored"));
        self.input.abandon(depth);
        self.close_scopes(scopes);
        self.document.rewind(position);
        self.meanings
            .insert(name.to_owned().into(), Macro::meaning(definition.parameters.clone(), Text::default()));
        true
    }

    /// Runs `read` on `text` alone, apart from the input that is waiting.
    pub fn within(&mut self, text: Text, read: impl FnOnce(&mut Self)) {
        const DEEPEST: usize = 48;
        if self.nesting >= DEEPEST {
            self.input.warn("arguments nest too deeply; the innermost is ignored");
            return;
        }
        self.nesting += 1;
        let (floor, depth) = (self.input.raise_floor(), self.input.depth);
        self.input.push(text);
        read(self);
        (self.input.floor, self.input.depth) = (floor, depth);
        self.nesting -= 1;
    }

    /// Expands macros and conditionals and keeps all else as it is, like `\edef`.
    pub fn expand(&mut self, text: Text) -> Text {
        if !text.contains('\\') {
            return text;
        }
        let mut result = String::new();
        self.within(text, |scanner| {
            while let Some(text) = scanner.input.top() {
                match memchr::memchr2(b'\\', b'%', text.bytes()) {
                    Some(0) if text.starts_with('%') => text.advance(syntax::comment_length(text.bytes())),
                    Some(0) => {
                        if let Some(kept) = scanner.input.token().and_then(|token| scanner.expand_once(token))
                        {
                            result.push_str(&kept);
                            if syntax::is_word(&kept.bytes()[1..]) {
                                result.push(char::from(BOUNDARY));
                            }
                        }
                    }
                    plain => result.push_str(&text.take(plain.unwrap_or(text.len()))),
                }
            }
        });
        result.into()
    }

    /// The next argument as a name or a key.
    pub fn name_argument(&mut self) -> String {
        let argument = self.input.argument().unwrap_or_default();
        syntax::plain(&self.expand(argument))
    }

    /// Expands `token` by one step, or returns the token to keep if it cannot be expanded.
    pub fn expand_once(&mut self, token: Text) -> Option<Text> {
        use Action::{Choose, CsName, Else, ExpandAfter, Fi, If, NoExpand, Or, Unless};
        let Some(name) = token.strip_prefix('\\') else { return Some(token) };
        match self.meanings.get(name).cloned() {
            Some(Meaning::Macro(definition)) => self.call(name, definition),
            Some(Meaning::Action(NoExpand)) => return self.input.token(),
            Some(Meaning::Action(
                action @ (If(_) | Unless | Else | Or | Fi | Choose(_) | CsName | ExpandAfter),
            )) => {
                self.perform(action);
            }
            _ => return Some(token),
        }
        None
    }

    pub fn expand_after(&mut self) {
        let mut held = Vec::new();
        loop {
            held.extend(self.input.token());
            let Some(next) = self.input.token() else { break };
            if &*next != "\\expandafter" {
                // A conditional may expand what follows it, which must not recurse without bound.
                self.nesting += 1;
                held.extend(if self.nesting < 48 { self.expand_once(next) } else { Some(next) });
                self.nesting -= 1;
                break;
            }
        }
        held.into_iter().rev().for_each(|token| self.input.push(token));
    }

    /// The name between `\csname` and `\endcsname`.
    pub fn built_name(&mut self) -> String {
        let inside = self.input.until("\\endcsname").unwrap_or_default();
        // Blanks after the command are dropped, but not those after the macro that it ends.
        self.input.skip_own_indent();
        let mut name = String::new();
        // Text is scanned again, so the name must be made of letters: others are spelled in letters.
        for byte in syntax::plain(&self.expand(inside)).bytes() {
            if syntax::is_letter(byte) {
                name.push(char::from(byte));
            } else {
                name.extend([b'@', b'a' + (byte >> 4), b'a' + (byte & 15)].map(char::from));
            }
        }
        name
    }
}
