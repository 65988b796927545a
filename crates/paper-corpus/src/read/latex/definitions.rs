//! The commands that define macros and environments.

use std::rc::Rc;

use super::macros::{Macro, Parameter};
use super::meaning::{Action, Definer, Environment, Kind, Meaning, Replace};
use super::scanner::Scanner;
use super::syntax;
use super::tables;
use super::text::Text;

/// Begin code that holds one of these makes its environment of that kind.
const WRAPPERS: [(&str, Kind); 9] = [
    ("comment", Kind::Raw),
    ("verbatim", Kind::Raw),
    ("Verbatim", Kind::Raw),
    ("VerbatimEnvironment", Kind::Raw),
    ("alltt", Kind::Raw),
    ("setbox", Kind::Hidden),
    ("@float", Kind::Hidden),
    ("@dblfloat", Kind::Hidden),
    ("thebibliography", Kind::Bibliography),
];

impl Scanner<'_> {
    pub fn define(&mut self, definer: Definer) {
        match definer {
            Definer::Def { global, expand } => {
                self.is_global |= global;
                self.def(expand);
            }
            Definer::Let => self.alias(),
            Definer::Command(replace) | Definer::DocumentCommand(replace) => {
                self.input.eat("*");
                let name = self.defined_name();
                let parameters = self.parameters(definer, "");
                let body = self.input.argument().unwrap_or_default();
                self.define_macro(&name, parameters, body, replace);
            }
            Definer::Environment | Definer::DocumentEnvironment | Definer::Environ => {
                self.define_environment(definer);
            }
            Definer::EnvironmentKind(kind, rest) => {
                self.input.optional();
                let name = self.name_argument();
                self.input.skip_arguments(rest);
                self.assign_environment(name, Environment::Known(kind));
            }
            Definer::Register => {
                let name = self.defined_name();
                self.assign(&name, Some(Meaning::Register(0)), Replace::New);
            }
        }
        self.is_global = false;
    }

    /// The name of the command in the next argument, without its backslash.
    fn defined_name(&mut self) -> String {
        let argument = self.input.argument().map(|text| syntax::plain(&text)).unwrap_or_default();
        argument.strip_prefix('\\').unwrap_or_default().to_owned()
    }

    fn parameters(&mut self, definer: Definer, body_end: &str) -> Vec<Parameter> {
        if matches!(definer, Definer::DocumentCommand(_) | Definer::DocumentEnvironment) {
            return Parameter::parse_all(&self.input.argument().unwrap_or_default(), body_end);
        }
        let count = self.input.optional().and_then(|count| count.trim().parse().ok()).unwrap_or(0);
        let mut parameters = vec![Parameter::Mandatory; count.min(9)];
        if let (Some(default), Some(first)) = (self.input.optional(), parameters.first_mut()) {
            *first = Parameter::optional(&default);
        }
        parameters
    }

    fn def(&mut self, expand: bool) {
        let name = self.defined_name();
        let mut pattern = String::new();
        while let Some(byte) = self.input.peek().filter(|byte| !b"{}".contains(byte)) {
            if byte == b'%' {
                self.input.skip_blanks();
            } else if syntax::starts_paragraph_break(self.input.rest()) {
                break;
            } else {
                pattern.push_str(&self.input.token().unwrap_or_default().replace('\n', " "));
            }
        }
        let Some(body) = self.input.group() else { return };
        let mut pieces = pattern.split('#');
        let prefix = pieces.next().map(str::trim).filter(|prefix| !prefix.is_empty());
        let mut parameters: Vec<_> = prefix.map(|text| Parameter::Literal(text.into())).into_iter().collect();
        parameters.extend(pieces.filter_map(|piece| piece.get(1..)).take(9).map(
            |delimiter| match delimiter {
                "" => Parameter::Mandatory,
                "\\par" => Parameter::Until("\n\n".into()),
                _ => Parameter::Until(delimiter.into()),
            },
        ));
        let is_global = self.is_global;
        let body = if expand { self.expand(body) } else { body };
        self.is_global = is_global;
        self.define_macro(&name, parameters, body, Replace::Renew);
    }

    fn alias(&mut self) {
        let name = self.defined_name();
        self.input.eat("=");
        let Some(token) = self.input.solid_token() else { return };
        let meaning = match &*token {
            "{" => Some(Meaning::Action(Action::OpenGroup)),
            "}" => Some(Meaning::Action(Action::CloseGroup)),
            other => match other.strip_prefix('\\') {
                Some(command) => self.meanings.get(command).cloned(),
                None => Some(Macro::meaning(Vec::new(), token.clone())),
            },
        };
        self.assign(&name, meaning, Replace::Renew);
    }

    fn define_macro(&mut self, name: &str, parameters: Vec<Parameter>, body: Text, replace: Replace) {
        if !self.is_package_internal(&body) {
            self.assign(name, Some(Macro::meaning(parameters, body)), replace);
        }
    }

    /// A package's code that leans on LaTeX's internals would only print scraps of them here.
    fn is_package_internal(&self, code: &str) -> bool {
        self.is_in_package && syntax::commands(code).any(|(name, _)| name.len() > 1 && name.contains('@'))
    }

    /// Gives a command a meaning until the end of the group, unless the tables know better.
    pub fn assign(&mut self, name: &str, meaning: Option<Meaning>, replace: Replace) {
        let is_refused = match replace {
            Replace::New => false,
            Replace::Renew => self.is_in_package && self.tables.meanings.contains_key(name),
            Replace::Provide => self.is_defined(name),
        };
        if is_refused || name.is_empty() || self.tables.locked.contains(name) {
            return;
        }
        let previous = match meaning {
            Some(meaning) => self.meanings.insert(name.to_owned().into(), meaning),
            None => self.meanings.remove(name),
        };
        // A first meaning outlives its group, which may be the argument of an unknown command.
        if let Some(previous) = previous.filter(|_| !self.is_global && !self.scopes.is_empty()) {
            self.shadowed.push((name.to_owned(), previous));
        }
    }

    /// The tables know commands of packages that the paper may not load, so those do not count.
    pub fn is_defined(&self, name: &str) -> bool {
        match (self.meanings.get(name), self.tables.meanings.get(name)) {
            (None | Some(Meaning::Action(Action::Relax)), _) => false,
            _ if self.tables.locked.contains(name) => true,
            (Some(Meaning::Action(action)), Some(Meaning::Action(known))) => action != known,
            (Some(Meaning::Macro(definition)), _) => !self.is_built_in(name, definition),
            _ => true,
        }
    }

    pub fn is_built_in(&self, name: &str, definition: &Rc<Macro>) -> bool {
        matches!(self.tables.meanings.get(name), Some(Meaning::Macro(known)) if Rc::ptr_eq(known, definition))
    }

    fn define_environment(&mut self, definer: Definer) {
        self.input.eat("*");
        let name = self.name_argument();
        let body_end = Parameter::Until(format!("\\end{{{name}}}"));
        let mut parameters = self.parameters(definer, &format!("\\end{{{name}}}"));
        let mut begin = self.input.argument().unwrap_or_default();
        let end = if definer == Definer::Environ {
            parameters.push(body_end.clone());
            begin = begin.replace("\\BODY", &format!("#{}", parameters.len())).into();
            self.input.optional()
        } else {
            self.input.argument()
        };
        let end = end.unwrap_or_default();
        let wrapped = syntax::commands(&begin).find_map(|(command, rest)| {
            let inner = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let used = inner.filter(|_| command == "begin").map_or(command, |(environment, _)| environment);
            WRAPPERS.iter().find(|(wrapper, _)| *wrapper == used).map(|&(_, kind)| kind)
        });
        let environment = if parameters.last() == Some(&body_end) {
            Environment::Collecting(Macro::new(parameters, format!("{}{}", &*begin, &*end).into()))
        } else if let Some(kind) = wrapped {
            Environment::Known(kind)
        } else if self.is_package_internal(&begin) {
            return;
        } else {
            Environment::Defined { begin: Macro::new(parameters, begin), end: Macro::new(Vec::new(), end) }
        };
        self.assign_environment(name, environment);
    }

    /// What the tables hide stays hidden, and a package only restyles what they know.
    fn assign_environment(&mut self, name: String, environment: Environment) {
        let is_hiding =
            matches!(environment, Environment::Known(Kind::Raw | Kind::Hidden) | Environment::Collecting(_));
        let is_kept = match self.tables.environments.get(name.as_str()) {
            Some(Environment::Known(Kind::Block(_) | Kind::Inline(_))) => self.is_in_package && !is_hiding,
            Some(_) => self.is_in_package || !tables::is_open_to_authors(&name),
            None => false,
        };
        if !is_kept {
            self.environments.insert(name.into(), environment);
        }
    }
}
