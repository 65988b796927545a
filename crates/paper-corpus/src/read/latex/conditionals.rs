//! TeX's `\if … \else … \fi`, and the conditionals that take their branches as arguments.

use super::meaning::{Action, Meaning, Question, Test};
use super::scanner::{Mode, Scanner};
use super::syntax;
use super::text::Text;

const UNITS: [&str; 15] =
    ["filll", "fill", "fil", "pt", "pc", "in", "bp", "cm", "mm", "dd", "cc", "sp", "em", "ex", "mu"];

impl Scanner<'_> {
    pub fn conditional(&mut self, test: Test, negated: bool) {
        self.open_conditionals += 1;
        if test == Test::Case {
            let case = self.number();
            let case = usize::try_from(case).unwrap_or(usize::MAX);
            let _ = (0..case).find(|_| self.skip_branch(true) != Some(Action::Or));
        } else if self.holds(test) == negated {
            self.skip_branch(true);
        }
    }

    /// Ends the chosen branch at an `\else` or an `\or`. A stray one is ignored.
    pub fn leave_branch(&mut self) {
        if self.open_conditionals > 0 {
            self.skip_branch(false);
        }
    }

    fn holds(&mut self, test: Test) -> bool {
        match test {
            Test::Constant(value) => value,
            Test::InMath => self.mode() == Mode::Math,
            Test::Characters => {
                let [left, right] = [(); 2].map(|()| self.unexpandable().unwrap_or_default());
                *left == *right || left.starts_with('\\') && right.starts_with('\\')
            }
            Test::Meanings => {
                let [left, right] = [(); 2].map(|()| self.input.token().unwrap_or_default());
                self.mean_the_same(&left, &right)
            }
            Test::Numbers => {
                let left = self.number();
                let relation = self.input.solid_token().unwrap_or_default();
                compare(left, &relation, self.number())
            }
            Test::Odd | Test::Case => self.number() % 2 != 0,
            Test::Defined => {
                self.input.token().is_some_and(|token| self.is_defined(token.trim_start_matches('\\')))
            }
            Test::NameDefined => {
                let name = self.built_name();
                self.is_defined(&name)
            }
        }
    }

    /// The next token that is no macro.
    fn unexpandable(&mut self) -> Option<Text> {
        loop {
            let token = self.input.token()?;
            match token.strip_prefix('\\').and_then(|name| Some((name, self.meanings.get(name)?.clone()))) {
                Some((name, Meaning::Macro(definition))) => self.call(name, definition),
                Some((_, Meaning::Action(Action::CsName))) => self.perform(Action::CsName),
                _ => return Some(token),
            }
        }
    }

    fn mean_the_same(&mut self, left: &str, right: &str) -> bool {
        let (Some(left), Some(right)) = (left.strip_prefix('\\'), right.strip_prefix('\\')) else {
            return left == right;
        };
        // `\csname` makes an undefined command `\relax`, so the two count as one.
        let meanings =
            [left, right].map(|name| self.meanings.get(name).filter(|_| self.is_defined(name)).cloned());
        match meanings.into() {
            (None, None) => true,
            (Some(Meaning::Action(left)), Some(Meaning::Action(right))) => left == right,
            (Some(Meaning::Macro(left)), Some(Meaning::Macro(right))) => {
                self.input.looked_ahead(left.body.len().min(right.body.len()));
                left.parameters == right.parameters && left.body == right.body
            }
            _ => left == right,
        }
    }

    /// Reads a number or a length, and returns its whole part. What is unknown is zero.
    pub fn number(&mut self) -> i64 {
        let mut sign = 1;
        loop {
            self.input.skip_blanks();
            match self.input.peek() {
                Some(b'-') => sign = -sign,
                Some(b'+') => {}
                Some(b'\\') => {
                    let Some(token) = self.unexpandable() else { return 0 };
                    match token.strip_prefix('\\').map(|name| self.meanings.get(name)) {
                        Some(Some(Meaning::Register(value))) => return value.saturating_mul(sign),
                        Some(None | Some(Meaning::Action(Action::Relax))) => return 0,
                        Some(_) => {
                            self.input.push(token);
                            return 0;
                        }
                        None => self.input.push(token),
                    }
                    continue;
                }
                _ => return self.constant().saturating_mul(sign),
            }
            self.input.advance(1);
        }
    }

    fn constant(&mut self) -> i64 {
        let radix = match self.input.peek() {
            Some(b'`') => {
                self.input.advance(1);
                let character = self.input.token().and_then(|token| token.chars().last());
                self.skip_space();
                return character.map_or(0, |c| c as i64);
            }
            Some(b'"') => 16,
            Some(b'\'') => 8,
            _ => 10,
        };
        self.input.advance(usize::from(radix != 10));
        let digits = self.input.rest().iter().map_while(|&byte| char::from(byte).to_digit(radix));
        let (length, value) = digits.fold((0, 0_i64), |(length, value), digit| {
            (length + 1, value.saturating_mul(radix.into()).saturating_add(digit.into()))
        });
        self.input.advance(length);
        if let [b'.', fraction @ ..] = self.input.rest() {
            let length = 1 + fraction.iter().take_while(|byte| byte.is_ascii_digit()).count();
            self.input.advance(length);
        }
        self.unit();
        value
    }

    /// Skips a unit, or the register that stands for one, and one space.
    fn unit(&mut self) {
        let rest = self.input.rest();
        let mut start = syntax::indent_length(rest);
        start += if rest[start..].starts_with(b"true") { 4 } else { 0 };
        let word = rest[start..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let is_unit =
            |unit: &&str| rest[start..].starts_with(unit.as_bytes()) && (start == 0 || word == unit.len());
        let length = UNITS.into_iter().find(is_unit).map_or(0, |unit| start + unit.len());
        self.input.advance(length);
        let register = self.input.top().and_then(|text| {
            let name = text.strip_prefix('\\')?;
            let name = &name[..syntax::name_length(name.as_bytes())];
            matches!(self.meanings.get(name), Some(Meaning::Register(_))).then_some(1 + name.len())
        });
        self.input.advance(register.filter(|_| length == 0).unwrap_or(0));
        self.skip_space();
    }

    /// One space ends a number.
    fn skip_space(&mut self) {
        if self.input.peek() == Some(b' ') {
            self.input.advance(1);
        }
    }

    /// Reads `= 3pt plus 1fil` or a part of it, if it follows.
    pub fn quantity(&mut self) -> Option<i64> {
        let is_assigned = self.input.eat("=") || self.input.eat("by ");
        self.input.skip_blanks();
        let follows = match self.input.rest() {
            [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9' | b'.' | b'\\', ..] => true,
            _ => is_assigned,
        };
        let value = follows.then(|| self.number())?;
        for keyword in ["plus", "minus"] {
            if self.input.eat(keyword) {
                self.number();
            }
        }
        Some(value)
    }

    /// Takes an undefined command for some package's false `\newif`, if it is named so and has a `\fi`.
    pub fn foreign_conditional(&mut self, name: &str) -> bool {
        let Some(rest) = self.input.top().filter(|_| is_named_like_conditional(name)).cloned() else {
            return false;
        };
        // Before a group it may take its branches as arguments, and the `\fi` be another's.
        if rest.starts_with('{') && self.open_conditionals > 0 {
            return false;
        }
        let (found, length) = self.find_branch_end(&rest, &mut 0, false);
        self.input.looked_ahead(length);
        if found.is_some() {
            self.conditional(Test::Constant(false), false);
        } else {
            self.meanings.insert(name.to_owned().into(), Meaning::Action(Action::Skip("")));
        }
        true
    }

    /// Skips to the `\fi`, or with `to_next_branch` to an `\else` or `\or` before it.
    fn skip_branch(&mut self, to_next_branch: bool) -> Option<Action> {
        let mut open = 0;
        while let Some(text) = self.input.top().cloned() {
            let (found, length) = self.find_branch_end(&text, &mut open, to_next_branch);
            if found.is_some() {
                self.open_conditionals =
                    self.open_conditionals.saturating_sub(usize::from(found == Some(Action::Fi)));
                self.input.advance(length + syntax::blanks_length(&text.bytes()[length..]));
                return found;
            }
            let is_in_file = self.input.is_in_file();
            if is_in_file && !self.is_in_package {
                self.input.warn("a conditional has no \\fi; the rest of the file is skipped");
            }
            self.input.advance(length);
            if is_in_file {
                break;
            }
        }
        None
    }

    fn find_branch_end(&self, text: &str, open: &mut usize, to_next_branch: bool) -> (Option<Action>, usize) {
        let mut previous = "";
        for (name, rest) in syntax::commands(text) {
            let is_being_defined = std::mem::replace(&mut previous, name) == "newif";
            match self.meanings.get(name) {
                _ if is_being_defined => {}
                Some(Meaning::Action(Action::If(_))) => *open += 1,
                None if is_named_like_conditional(name) && !rest.starts_with('{') => *open += 1,
                Some(Meaning::Action(Action::Fi)) if *open > 0 => *open -= 1,
                Some(Meaning::Action(end @ (Action::Fi | Action::Else | Action::Or)))
                    if *open == 0 && (to_next_branch || *end == Action::Fi) =>
                {
                    return (Some(*end), text.len() - rest.len());
                }
                _ => {}
            }
        }
        (None, text.len())
    }

    /// Reads a question and its two branches, and continues with the one that applies.
    pub fn choose(&mut self, question: Question) {
        let depth = self.input.depth;
        let subject = self.input.argument().unwrap_or_default();
        let mut answer = match question {
            Question::NextCharacter => false,
            Question::EqualText => {
                let other = self.input.argument().unwrap_or_default();
                syntax::plain(&subject) == syntax::plain(&other)
            }
            _ => self.answer(question, subject.clone()),
        };
        let [yes, no] = [(); 2].map(|()| self.input.argument().unwrap_or_default());
        if question == Question::NextCharacter {
            answer = self.input.sees(if &*subject == "\\bgroup" { "{" } else { &subject });
        }
        self.input.depth = depth;
        self.input.push(if answer { yes } else { no });
    }

    fn answer(&mut self, question: Question, subject: Text) -> bool {
        let mut answer = false;
        match question {
            Question::IfThen => self.within(subject, |scanner| answer = scanner.if_then_test()),
            Question::Flag | Question::Defined => {
                let source = format!("{}\\endcsname", subject.strip_prefix('\\').unwrap_or(&subject));
                let mut name = String::new();
                self.within(source.into(), |scanner| {
                    name = scanner.built_name();
                    while scanner.input.token().is_some() {}
                });
                answer = match self.meanings.get(name.as_str()) {
                    Some(Meaning::Action(Action::If(Test::Constant(value))))
                        if question == Question::Flag =>
                    {
                        *value
                    }
                    _ => question == Question::Defined && self.is_defined(&name),
                };
            }
            Question::FileExists => {
                let name = syntax::plain(&self.expand(subject));
                answer = self.locate(&name).is_ok();
            }
            _ => answer = syntax::plain(&self.expand(subject)).is_empty(),
        }
        answer
    }

    /// Evaluates the test of `\ifthenelse` or `\ifboolexpr` from left to right, as they do.
    fn if_then_test(&mut self) -> bool {
        let mut outer = Vec::new();
        // The value so far, whether `and` joins the next, and whether `not` stands before it.
        let (mut value, mut and, mut not) = (false, false, false);
        loop {
            self.input.skip_blanks();
            let Some(text) = self.input.top() else { return value };
            let start = usize::from(text.starts_with('\\'));
            let length = start + syntax::name_length(&text.bytes()[start..]);
            let word = text.slice(start..length).to_ascii_lowercase();
            if !self.input.peek().is_some_and(|byte| byte.is_ascii_digit() || byte == b'-') {
                let known = [
                    "not",
                    "and",
                    "or",
                    "(",
                    ")",
                    "boolean",
                    "bool",
                    "togl",
                    "equal",
                    "isundefined",
                    "isempty",
                ];
                if start == 0 || known.contains(&word.as_str()) {
                    self.input.advance(length);
                }
            }
            let term = match word.as_str() {
                "not" | "and" | "or" => {
                    (and, not) = if word == "not" { (and, !not) } else { (word == "and", false) };
                    continue;
                }
                "(" => {
                    outer.push((value, and, not));
                    (value, and, not) = (false, false, false);
                    continue;
                }
                ")" => {
                    let inner = value;
                    (value, and, not) = outer.pop().unwrap_or_default();
                    inner
                }
                "equal" => self.name_argument() == self.name_argument(),
                "isempty" => self.name_argument().is_empty(),
                "boolean" | "bool" | "togl" => {
                    let prefix = if word == "togl" { "iftoggle@" } else { "if" };
                    let flag = format!("{prefix}{}", self.name_argument());
                    self.answer(Question::Flag, flag.into())
                }
                "isundefined" => {
                    let command = self.input.argument().unwrap_or_default();
                    !self.answer(Question::Defined, command)
                }
                _ => self.holds(Test::Numbers),
            };
            value = if and { value && term != not } else { value || term != not };
            not = false;
        }
    }
}

fn is_named_like_conditional(name: &str) -> bool {
    name.len() > 3 && name.starts_with("if")
}

fn compare(left: i64, relation: &str, right: i64) -> bool {
    match relation {
        "<" => left < right,
        ">" => left > right,
        _ => left == right,
    }
}
