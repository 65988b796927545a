//! What the scanner knows of LaTeX and its packages. Names in a row are parted by white space.

pub(super) mod affiliations;
mod classes;
mod commands;
mod environments;
mod lists;
mod symbols;
mod templates;

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::classes::class_definitions;
pub(super) use self::environments::{guess_environment, is_open_to_authors, may_be_figure};
use self::lists::lists;
use super::macros::{Macro, Parameter};
use super::meaning::{Action, Environment, Meaning, ReferenceStyle};

/// The meanings that every paper starts with.
#[derive(Default)]
pub(super) struct Tables {
    pub meanings: FxHashMap<Cow<'static, str>, Meaning>,
    pub environments: FxHashMap<Cow<'static, str>, Environment>,
    /// Commands that keep their meaning, since redefining them only changes their look.
    pub locked: FxHashSet<&'static str>,
}

impl Tables {
    pub fn shared() -> Rc<Self> {
        thread_local!(static TABLES: Rc<Tables> = Rc::new(Tables::build()));
        TABLES.with(Rc::clone)
    }

    fn build() -> Self {
        let mut tables = Self::default();
        for (rows, is_locked) in
            [(commands::LOCKED, true), (commands::DEFINING, true), (commands::OPEN, false)]
        {
            rows.iter().for_each(|&(action, names)| tables.add(names, &Meaning::Action(action), is_locked));
        }
        for (rows, is_locked) in [(templates::LOCKED, true), (templates::OPEN, false)] {
            for &(names, specification, body) in rows {
                tables.add(
                    names,
                    &Macro::meaning(Parameter::parse_all(specification, ""), body.into()),
                    is_locked,
                );
            }
        }
        for (name, text) in symbols::SYMBOLS.split_whitespace().filter_map(|pair| pair.rsplit_once('=')) {
            tables.add(name, &Meaning::Action(Action::Print(text)), false);
        }
        for &(accent, names) in symbols::ACCENTS {
            tables.add(names, &Meaning::Action(Action::Accent(accent)), false);
        }
        tables.add(commands::REGISTERS, &Meaning::Register(0), false);
        tables.add("pdfoutput", &Meaning::Register(1), false);
        tables.meanings.extend([" ", "\n", "\t"].map(|name| (name.into(), Meaning::Action(Action::Space))));
        for &(kind, names) in environments::ENVIRONMENTS {
            tables
                .environments
                .extend(names.split_whitespace().map(|name| (name.into(), Environment::Known(kind))));
        }
        tables
    }

    fn add(&mut self, names: &'static str, meaning: &Meaning, is_locked: bool) {
        for name in names.split_whitespace() {
            let previous = self.meanings.insert(name.into(), meaning.clone());
            debug_assert!(previous.is_none(), "\\{name} is in the tables twice");
            self.locked.extend(is_locked.then_some(name));
        }
    }
}

/// What a command that nothing defines does with its argument, from its name.
pub(super) fn guess_command(name: &str) -> Option<Action> {
    if name.contains("cite") || name.starts_with("Cite") {
        Some(Action::Citation { repeats: false })
    } else if name.ends_with("ref") {
        Some(Action::Reference(ReferenceStyle::Named))
    } else {
        name.ends_with("caption").then_some(Action::Skip("som"))
    }
}

/// Whether a command only sets its argument in another font or box.
pub(super) fn is_font_command(name: &str) -> bool {
    name.starts_with("text") || name.starts_with("math") || lists("mbox tt rm sf normalfont surname", name)
}

/// Whether a package or file comes with TeX, so that a copy beside the paper holds nothing of the author's.
pub(super) fn is_distributed(name: &str) -> bool {
    const NAMES: &str = "algorithm algorithm2e algorithmic algorithmicx algpseudocode amsmath amssym amssymb
        amsthm babel biblatex booktabs caption cite cleveref comment enumitem environ epsf epsfig eso-pic etoolbox
        everyshi fancyhdr float forloop geometry glyphtounicode graphicx hyperref ifthen lineno listings
        microtype minted multirow natbib pdfcolor psfig siunitx soul subcaption subfig subfigure tcolorbox times
        titlesec todonotes ulem url wrapfig xcolor xkeyval xspace xy xypic";
    lists(NAMES, name)
}

/// The word that `\autoref` prints for a label, judged by the label's customary prefix.
pub(super) fn word_for_label(label: &str) -> &'static str {
    const WORDS: [(&str, &str); 12] = [
        ("Figure", "f fig figs figure subfig img plot"),
        ("Table", "t tab tbl table"),
        ("Equation", "e eq eqn equ equation"),
        ("Algorithm", "alg algo algorithm"),
        ("Appendix", "app apx appx appdx appendix supp"),
        ("Theorem", "th thm theo theorem"),
        ("Lemma", "lem lemma"),
        ("Proposition", "prop proposition"),
        ("Corollary", "cor corollary"),
        ("Definition", "def defn definition"),
        ("Listing", "lst listing"),
        ("Chapter", "ch chap chapter"),
    ];
    let prefix =
        label.trim().split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("").to_ascii_lowercase();
    WORDS.iter().find(|(_, prefixes)| lists(prefixes, &prefix)).map_or("Section", |(word, _)| word)
}
