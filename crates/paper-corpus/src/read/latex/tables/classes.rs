//! What a journal's class defines that means something else elsewhere.

use super::lists::lists;

/// The names of classes, and their definitions.
const DEFINITIONS: &[(&str, &str)] = &[
    (
        "elife",
        r"\def\FIG#1{Figure~\ref{}}\def\TABLE#1{Table~\ref{}}\def\EQ#1{Equation~\ref{}}\def\APP#1{Appendix~\ref{}}
        \def\BOX#1{Box~\ref{}}\def\VIDEO#1{Video~\ref{}}\def\ALG#1{Algorithm~\ref{}}\def\SEC#1{Section~\ref{}}
        \newcommand\FIGSUPP[2][]{Figure~\ref{}--figure supplement~\ref{}}
        \newcommand\FIGDATA[2][]{Figure~\ref{}--source data~\ref{}}
        \newcommand\FIGSRCCODE[2][]{Figure~\ref{}--source code~\ref{}}
        \newcommand\TABLEDATA[2][]{Table~\ref{}--source data~\ref{}}
        \newenvironment{appendixbox}{\appendix}{}\excludecomment{featurebox}",
    ),
    (
        "apa apa6 apa7",
        r"\def\twoauthors#1#2{\author{#1\and#2}}\def\threeauthors#1#2#3{\author{#1\and#2\and#3}}
        \def\fourauthors#1#2#3#4{\author{#1\and#2\and#3\and#4}}
        \def\fiveauthors#1#2#3#4#5{\author{#1\and#2\and#3\and#4\and#5}}\def\note#1{}",
    ),
    ("mdpi", r"\def\abbreviations#1#2{}\def\isPreprints#1#2{#2}"),
    ("nature", r"\newenvironment{methods}{\section*{Methods}}{}"),
    ("rsproca rsproca_new rsos rstransa rstransb RSBL", r"\def\ethics#1{}\def\competing#1{}\def\subject#1{}"),
    ("agujournal agujournal2018 agujournal2019", r"\def\correspondingauthor#1#2{}"),
    ("ametsoc ametsocV5 ametsocV6.1", r"\def\statement{\section*{Significance statement}}"),
    ("sagej", r"\excludecomment{dci}\excludecomment{sm}\excludecomment{biog}\excludecomment{biogs}"),
    ("bmcart", r"\def\parttitle#1{}\excludecomment{artnotes}\newenvironment{backmatter}{\appendix}{}"),
];

/// The definitions that come with a class, whose name may have a folder before it.
pub(in crate::read::latex) fn class_definitions(class: &str) -> Option<&'static str> {
    let name = class.rsplit('/').next().unwrap_or(class);
    DEFINITIONS.iter().find(|(names, _)| lists(names, name)).map(|&(_, definitions)| definitions)
}
