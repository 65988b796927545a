//! Environments by what they do with their content. A starred form is like the plain one.

use super::lists::lists;
use crate::read::latex::meaning::{Front, Kind};

pub(super) const ENVIRONMENTS: &[(Kind, &str)] = &[
    (Kind::Document, "document"),
    (Kind::Abstract, "abstract Abstract sciabstract abstractbox onecolabstract"),
    (Kind::Appendix, "appendix appendices APPENDICES APPENDIX subappendices supplement suppinfo"),
    (Kind::Bibliography, "thebibliography references mcitethebibliography biblist"),
    (Kind::Argument(Front::Title), "title"),
    (Kind::Math { display: false }, "math"),
    (
        Kind::Math { display: true },
        "equation displaymath align alignat flalign xalignat gather multline eqnarray IEEEeqnarray dmath dgroup
        empheq numcases subnumcases subeqnarray mathpar mini maxi argmini mini! maxi!",
    ),
    (
        Kind::Raw,
        "comment verbatim Verbatim BVerbatim LVerbatim SaveVerbatim spverbatim lstlisting minted alltt code
        filecontents CCSXML tcblisting pycode luacode asy gnuplot Sinput Soutput",
    ),
    (Kind::Table("om"), "tabular longtable supertabular xtabular tblr longtblr NiceTabular tabu array"),
    (Kind::Table("mom"), "tabularx tabular* tabulary xltabular"),
    (
        Kind::Hidden,
        "figure table algorithm algorithm2e algorithmic procedure function listing scheme chart plate float
        threeparttable tablenotes deluxetable planotable tabbing ruledtabular picture pspicture pgfpicture
        tikzpicture tikzcd circuitikz quantikz forest overpic xy prooftree lrbox textblock
        ack acks acknowledgment acknowledgments acknowledgement acknowledgements
        Acknowledgment Acknowledgments Acknowledgement Acknowledgements credits funding contributions
        keyword keywords IEEEkeywords AMS MSCcodes MSC pacs highlights graphicalabstract tocentry
        IEEEbiography IEEEbiographynophoto biography affiliations addendum acronym keypoints",
    ),
    (Kind::Block("ooom"), "minipage"),
    (Kind::Block("mo"), "multicols"),
    (Kind::Block("mm"), "list adjustwidth"),
    (Kind::Block("om"), "varwidth addmargin"),
    (Kind::Block("omm"), "restatable"),
    (
        Kind::Block("o"),
        "itemize enumerate description proof tcolorbox mdframed theorem lemma proposition corollary definition
        remark example assumption claim conjecture",
    ),
    (Kind::Block(""), "center flushleft flushright quote quotation titlepage frontmatter icmlauthorlist"),
    (Kind::Inline("o"), "inparaenum inparaitem enumerate* itemize*"),
    (Kind::Inline("m"), "spacing otherlanguage adjustbox"),
    (Kind::Inline("omm"), "CJK"),
    (
        Kind::Inline(""),
        "subequations widetext linenomath sloppypar small footnotesize scriptsize large Large em bf it sc",
    ),
];

/// Whether an author's definition of this environment replaces the one above.
pub(in crate::read::latex) fn is_open_to_authors(name: &str) -> bool {
    lists(
        "comment code function procedure scheme chart plate contributions highlights credits mini maxi",
        name,
    )
}

/// Whether an environment is small enough that a caption in it speaks of all its content.
pub(in crate::read::latex) fn may_be_figure(name: &str) -> bool {
    lists("minipage center varwidth strip tcolorbox mdframed framed", name)
}

/// The kind of an environment that nothing defines, from its name.
pub(in crate::read::latex) fn guess_environment(name: &str) -> Kind {
    const ENDINGS: [(&str, Kind); 16] = [
        ("figure", Kind::Hidden),
        ("table", Kind::Hidden),
        ("tabular", Kind::Hidden),
        ("algorithm", Kind::Hidden),
        ("figurehere", Kind::Hidden),
        ("tablehere", Kind::Hidden),
        ("tabularx", Kind::Hidden),
        ("floatrow", Kind::Hidden),
        ("dependency", Kind::Hidden),
        ("availability", Kind::Hidden),
        ("ethics", Kind::Hidden),
        ("equationarray", Kind::Math { display: true }),
        ("python", Kind::Raw),
        ("code", Kind::Raw),
        ("verbatim", Kind::Raw),
        ("listing", Kind::Raw),
    ];
    let name = name.trim_end_matches('*').to_ascii_lowercase();
    ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)).map_or(Kind::Block("o"), |&(_, kind)| kind)
}
