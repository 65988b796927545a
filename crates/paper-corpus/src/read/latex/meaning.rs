//! What a command or an environment can mean.

use std::rc::Rc;

use super::macros::{Macro, Parameter};
use super::text::Text;

#[derive(Debug, Clone)]
pub(super) enum Meaning {
    Action(Action),
    Macro(Rc<Macro>),
    /// A counter or a length, with its value where that is a whole number.
    Register(i64),
}

/// What the scanner does for a command that it knows. A `&str` is a signature unless it says otherwise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Action {
    Relax,
    /// Drops these arguments. Any further one is read as ordinary text.
    Skip(&'static str),
    /// Prints this text.
    Print(&'static str),
    /// Puts this combining character on its argument.
    Accent(char),
    /// Drops a number or a length.
    Quantity,
    /// Drops the `to 3cm` of a box or the sizes of a rule.
    BoxSize,
    Character,
    Space,
    /// A wide space, which parts authors' names.
    Gap(&'static str),
    Glue,
    Xspace,
    LineBreak,
    Item,
    Paragraph(&'static str),
    /// Bold or italic, for an argument or for the rest of the group.
    Emphasis {
        bold: bool,
        switch: bool,
    },
    Size {
        large: bool,
    },
    Superscript,
    /// A caption, after these arguments. The box that it stands in is a figure.
    Caption(&'static str),
    /// After these arguments, a mark in an author block and nothing elsewhere.
    Layout(char, &'static str),
    /// `\href`, whose first argument is an address.
    LinkedText,
    /// `\twocolumn`, whose option is text.
    TextOption,
    OpenGroup,
    CloseGroup,
    OpenMath {
        display: bool,
    },
    CloseMath,
    EnsureMath,
    Citation {
        repeats: bool,
    },
    Reference(ReferenceStyle),
    Link,
    Verbatim(&'static str),
    ShortVerbatim(bool),
    /// Skips raw text up to this command.
    SkipTo(&'static str),
    Heading(u8),
    Appendix,
    /// A new part, or sections numbered anew.
    Restart,
    Bibliography(&'static str),
    BibliographyFiles,
    /// Defines a glossary's term or an acronym by a list of fields.
    Term,
    Front(Front),
    Begin,
    End,
    /// Closes an author's environment once its end code has run.
    Leave,
    Define(Definer),
    Global,
    ExpandAfter,
    NoExpand,
    CsName,
    If(Test),
    Unless,
    Else,
    Or,
    Fi,
    /// A conditional whose branches are arguments.
    Choose(Question),
    Include(Inclusion),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum ReferenceStyle {
    Bare,
    /// With a word for the kind of thing referred to.
    Named,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Front {
    Title,
    Author,
    /// `\name`: the start of a name in JMLR's author block, and the whole block in ICASSP's.
    Name,
    /// Parts two authors, each with their own affiliation lines.
    And,
    /// An affiliation or an address, as an argument or as the rest of the line.
    Affiliation,
    /// Affiliations that, without an argument, last to the end of the author's lines.
    Affiliations,
    Abstract,
    MakeTitle,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Definer {
    Def {
        global: bool,
        expand: bool,
    },
    Let,
    Command(Replace),
    DocumentCommand(Replace),
    Environment,
    DocumentEnvironment,
    /// An environment whose definition gets its content as `\BODY`.
    Environ,
    /// Gives the environment named by the next argument this kind, then skips these arguments.
    EnvironmentKind(Kind, &'static str),
    Register,
}

/// Which existing meanings a definition replaces.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Replace {
    /// The command was undefined for TeX, so what the tables say of it is about another package's.
    New,
    Renew,
    Provide,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Test {
    Constant(bool),
    Characters,
    Meanings,
    Numbers,
    Odd,
    Case,
    Defined,
    NameDefined,
    InMath,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Question {
    Flag,
    IfThen,
    Defined,
    Empty,
    EqualText,
    NextCharacter,
    FileExists,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Inclusion {
    Input,
    Include,
    IncludeOnly,
    Subfile,
    Import { relative: bool },
    Package,
    Class,
    EndInput,
}

/// What a known environment does with its content.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Prose in paragraphs of its own, after these arguments.
    Block(&'static str),
    /// Prose that continues the paragraph.
    Inline(&'static str),
    /// Scanned, but in no section.
    Hidden,
    /// Hidden, except that titles and author blocks use it for layout.
    Table(&'static str),
    /// Skipped without being scanned.
    Raw,
    Math {
        display: bool,
    },
    Abstract,
    Appendix,
    Bibliography,
    /// Its content is the argument of this command.
    Argument(Front),
    Document,
}

#[derive(Debug, Clone)]
pub(super) enum Environment {
    Known(Kind),
    Defined {
        begin: Rc<Macro>,
        end: Rc<Macro>,
    },
    /// The macro's last argument runs up to and with the `\end`.
    Collecting(Rc<Macro>),
}

impl Macro {
    pub fn meaning(parameters: Vec<Parameter>, body: Text) -> Meaning {
        Meaning::Macro(Self::new(parameters, body))
    }
}
