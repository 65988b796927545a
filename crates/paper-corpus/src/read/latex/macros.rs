//! Macros: their parameters and their bodies.

use std::rc::Rc;

use super::syntax;
use super::text::Text;

/// What an absent optional argument without a default is.
const NO_VALUE: &str = "\\NoValue";

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Parameter {
    Mandatory,
    Enclosed {
        open: String,
        close: String,
        default: Text,
    },
    /// A group if one follows.
    Group {
        default: Text,
    },
    /// Whether this character follows.
    Flag(String),
    Until(String),
    /// Text that must follow, and is no argument.
    Literal(String),
}

impl Parameter {
    pub fn optional(default: &str) -> Self {
        Self::Enclosed { open: "[".into(), close: "]".into(), default: default.into() }
    }

    /// Reads an argument specification of `\NewDocumentCommand`. `body_end` delimits a `b`.
    pub fn parse_all(specification: &str, body_end: &str) -> Vec<Self> {
        let specification = syntax::plain(specification);
        let mut rest = specification.as_str();
        let mut next = || {
            rest = rest.trim_start();
            let (item, length) = match rest.as_bytes() {
                [b'{', inside @ ..] => {
                    let end = syntax::find_outside_groups(inside, b"}", true).at;
                    (&rest[1..=end], end + 2)
                }
                bytes => (&rest[..syntax::char_length(bytes)], syntax::char_length(bytes)),
            };
            rest = rest.get(length..).unwrap_or_default();
            (length > 0).then(|| item.to_owned())
        };
        let mut parameters = Vec::new();
        while let Some(kind) = next().filter(|_| parameters.len() < 9) {
            let mut item = || next().unwrap_or_default();
            let parameter = match kind.as_str() {
                "m" | "v" => Self::Mandatory,
                "o" => Self::optional(NO_VALUE),
                "O" => Self::optional(&item()),
                "d" | "r" => Self::Enclosed { open: item(), close: item(), default: NO_VALUE.into() },
                "D" | "R" => Self::Enclosed { open: item(), close: item(), default: item().into() },
                "g" => Self::Group { default: NO_VALUE.into() },
                "G" => Self::Group { default: item().into() },
                "s" => Self::Flag("*".into()),
                "t" => Self::Flag(item()),
                "u" => Self::Until(item()),
                "b" => Self::Until(body_end.into()),
                ">" | "=" | "e" => {
                    item();
                    continue;
                }
                _ => continue,
            };
            parameters.push(parameter);
        }
        parameters
    }
}

#[derive(Debug, Default)]
pub(super) struct Macro {
    pub parameters: Vec<Parameter>,
    pub body: Text,
}

impl Macro {
    pub fn new(parameters: Vec<Parameter>, body: Text) -> Rc<Self> {
        let body = if body.contains('%') { syntax::without_comments(&body).into() } else { body };
        Rc::new(Self { parameters, body })
    }

    /// The body with its parameters replaced, or `None` if that is longer than `longest`.
    pub fn substitute(&self, arguments: &[Text], longest: usize) -> Option<Text> {
        if !self.body.contains('#') {
            return Some(self.body.clone());
        }
        let mut result =
            String::with_capacity(self.body.len() + arguments.iter().map(|a| a.len()).sum::<usize>());
        let mut rest = &*self.body;
        while let Some(at) = rest.find('#') {
            let is_escaped = rest[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
            syntax::join(&mut result, &rest[..at]);
            let (replacement, length) = match rest.as_bytes().get(at + 1) {
                Some(digit @ b'1'..=b'9') if !is_escaped => {
                    (arguments.get(usize::from(digit - b'1')).map_or("", |argument| argument), 2)
                }
                Some(b'#') if !is_escaped => ("#", 2),
                _ => ("#", 1),
            };
            syntax::join(&mut result, replacement);
            if result.len() > longest {
                return None;
            }
            rest = &rest[at + length..];
        }
        syntax::join(&mut result, rest);
        Some(result.into())
    }
}
