//! Entries with their citances, and the papers that they stand for.

use paper_corpus::citing::{CitedPaper, CitingPaper, MatchedBy};
use paper_corpus::scisumm::{Reference, read_citances_bytes};
use proptest::prelude::*;

use crate::{SAMPLES, Scratch, sample};

const NUMBERED: &str = "[1] A. Example. Gulls. 2001.\n\n[2] B. Sample. Terns. 2002.\n\n[3] C. Other. Skuas. 2003.\n\n\
    [4] D. Fourth. Auks. 2004.\n\n[5] E. Fifth. The Harbour Institute @ Rails 2005.\n";
const NAMED: &str = "Example, A., Sample, B., & Other, C. (2001a). Gulls. Birds.\n\n\
    Example, A., Other, C., & Sample, B. (2001b). Terns. Birds.\n\nExample, A. (2001). Skuas. Birds.\n\n\
    Example, A., & van Sämple, B. (2001). Auks. Birds.\n\nHarbour Works. (2003). Piers. Harbour Press.\n\n\
    ———. (2004). Quays. Harbour Press.\n";

fn citing(body: &str, list: &str) -> CitingPaper {
    let source = format!(
        "# Birds\n\n## Abstract\n\nWe count.\n\n## Introduction\n\n{body}\n\n## References\n\n{list}"
    );
    CitingPaper::read_bytes("birds.md", source.as_bytes()).unwrap()
}

/// The keys of the entries that have a citance.
fn cited(body: &str, list: &str) -> String {
    let works = citing(body, list).works.into_iter().filter(|work| !work.citances.is_empty());
    Vec::from_iter(works.map(|work| work.entry.key)).join(" ")
}

#[test]
fn numbers_resolve_with_their_ranges_and_groups() {
    for (body, keys) in [
        ("Gulls gather [1, 3–5].", "1 3 4 5"),
        ("Gulls gather [2]–[4].", "2 3 4"),
        ("Gulls gather [2, Theorem 4; see also 5].", "2 5"),
        ("Gulls gather at noon.²⁻⁴ They feed.", "2 3 4"),
        ("Gulls gather at noon<sup>1,5</sup>.", "1 5"),
        ("Gulls gather (1, 3-4), as Eq. (2) says.", "1 3 4"),
        ("Gulls (1) gather [2] and (3) feed [4, 5].", "2 4 5"),
        ("We draw x[1] from [0, 2], and y ∈ [3, 4] from [1, 100].", ""),
    ] {
        assert_eq!(cited(body, NUMBERED), keys, "{body}");
    }
    let labelled = "[ES01] A. Example and B. Sample. Gulls. 2001.\n\n[Oth+03] C. Other et al. Skuas. 2003.";
    assert_eq!(cited("Skuas dive [Oth+03].", labelled), "Oth+03");
}

#[test]
fn authors_and_years_resolve_to_the_entry_that_fits_best() {
    for (body, keys) in [
        ("Gulls gather (Example et al., 2001a,b).", "1 2"),
        ("Following Example et al. (2001b), we count.", "2"),
        ("Skuas dive (Example 2001), in the range [1, 2].", "3"),
        ("Auks dive (see Example & van Sample, 2001, p. 4).", "4"),
        ("Piers stand (Harbour Works, 2003, 2004; Example, 2001).", "3 5 6"),
        ("In 2001 they left (Example and Fifth, 2001; Sample, 2001).", ""),
    ] {
        assert_eq!(cited(body, NAMED), keys, "{body}");
    }
}

#[test]
fn a_citation_of_no_entry_is_named() {
    let warns =
        |body: &str, list: &str, part: &str| citing(body, list).warnings.iter().any(|own| own.contains(part));
    assert!(warns(
        "Gulls gather [1]. Terns dive [9].",
        NUMBERED,
        "1 of the citations name a work that no entry fits, such as `[9]`"
    ));
    assert!(warns("Gulls gather (Example, 2001; Fifth, 2005).", NAMED, "Fifth, 2005"));
    assert!(warns("Gulls gather [1, 7].", NUMBERED, "`[1, 7]`"));
    assert!(warns("Gulls gather.", NAMED, "no citation was found"));
    let refusal =
        |name: &str, text: &str| CitingPaper::read_bytes(name, text.as_bytes()).unwrap_err().to_string();
    assert!(
        refusal("a.md", "# Gulls\n\n## Introduction\n\nThey gather [1].")
            .contains("no bibliography was found")
    );
    assert!(refusal("a.bib", "@book{a, title = {Gulls}}").contains("only a bibliography"));
}

#[test]
fn every_format_of_the_sample_gives_the_same_list() {
    let path = |name: &str| format!("{}/../../samples/{name}", env!("CARGO_MANIFEST_DIR"));
    for name in ["paper.tex", "paper.md", "paper.txt", "paper.pdf"] {
        let works = CitingPaper::read(path(name)).unwrap().works;
        assert_eq!(Vec::from_iter(works.iter().map(|work| work.citances.len())), [2, 1, 1, 1], "{name}");
        let brown = &works[2];
        assert_eq!(brown.entry.title.as_deref(), Some("Interval estimation for a binomial proportion"));
        assert_eq!(brown.entry.authors, ["L. D. Brown", "T. T. Cai", "A. DasGupta"], "{name}");
        assert_eq!(brown.entry.year, Some(2001));
        assert!(brown.citances[0].printed.starts_with("The score interval dates from 1927 ["), "{name}");
        assert!(brown.citances[0].location().starts_with("Related Work"), "{name}");
    }
}

#[test]
fn a_text_list_parts_after_the_pages_that_cite_each_entry() {
    let text = "Birds\n\n1 Introduction\nGulls gather on the piers (Sample and Other, 2002).\n\nReferences\n\
        Ada Example and Bo Sample. Gulls on\npiers. arXiv preprint\narXiv:2001.01234, 2020. 1, 3\n\nBo Sample and Cy Other. Terns. 2002. 2\n";
    let works = CitingPaper::read_bytes("birds.txt", text.as_bytes()).unwrap().works;
    assert_eq!(Vec::from_iter(works.iter().map(|work| work.citances.len())), [0, 1]);
    assert_eq!(works[0].entry.arxiv.as_deref(), Some("2001.01234"));
}

const LATEX: &str = "\\documentclass{article}\\title{Birds}\\addbibresource{works.bib}\\begin{document}\n\
    \\section{Introduction} Gulls gather \\cite{a}.\\printbibliography\\end{document}";
const BIBLATEX: &str = r"\refsection{0}\datalist[entry]{nty/global//global/global}
    \entry{a}{article}{}
      \name{author}{1}{}{%
        {{hash=0f}{%
           family={Ex{\`a}mple},
           familyi={E\bibinitperiod},
           given={Ada\bibnamedelima B.}}}%
      }
      \field{title}{Gulls on piers}
      \field{year}{2001}
      \verb{doi}
      \verb 10.1000/gulls
      \endverb
    \endentry\enddatalist\endrefsection";
const AMSREFS: &str = r"\bib{a}{article}{author={Ex{\`a}mple, Ada B.}, title={Gulls on piers}, date={2001}, doi={10.1000/gulls}}";
const BIBTEX: &str = "@@book{other, title = {No}}\n@article{a, author = {Ex{\\`a}mple, Ada B.}, title = {Gulls on piers},\n\
    year = 2001, doi = {10.1000/gulls}\n pages = {1}}";

#[test]
fn fields_come_from_biblatex_amsrefs_and_a_faulty_bibtex_file() {
    let pandoc =
        "---\ntitle: Birds\nbibliography: [works.bib]\n---\n\n# Introduction\n\nGulls gather [@a].\n";
    for (paper, source, name, list) in [
        ("main.tex", LATEX, "main.bbl", BIBLATEX),
        ("main.tex", LATEX, "main.bbl", AMSREFS),
        ("main.tex", LATEX, "works.bib", BIBTEX),
        ("main.md", pandoc, "works.bib", BIBTEX),
    ] {
        let scratch = Scratch::new();
        scratch.write(name, list);
        let work = &CitingPaper::read(scratch.write(paper, source)).unwrap().works[0];
        assert_eq!(work.entry.text, "Ada B. Exàmple. Gulls on piers. 2001.", "{list}");
        assert_eq!(work.entry.doi.as_deref(), Some("10.1000/gulls"));
        assert_eq!(work.citances[0].printed, "Gulls gather [a].");
    }
    let scratch = Scratch::new();
    let missing = CitingPaper::read(scratch.write("main.tex", LATEX)).unwrap_err();
    assert!(missing.to_string().contains("`works.bib` is missing"), "{missing}");
    let repairs = Reference::read(scratch.path("main.tex")).unwrap().repairs;
    assert!(repairs.iter().all(|repair| !repair.what.contains("bibliography")), "{repairs:?}");
}

#[test]
fn styles_with_commands_of_their_own_give_their_text() {
    for item in [
        r"\harvarditem[Example]{Example}{2001}{a} Example, A. \harvardyearleft 2001\harvardyearright . Gulls.",
        r"\bibitem[X]{a}\APACinsertmetastar{a}Example, A. \APACrefYearMonthDay{2001}{}{}. \APACrefatitle{GULLS}{Gulls}.",
    ] {
        let list = format!("\\begin{{thebibliography}}{{}}\n{item}\n\\end{{thebibliography}}");
        let source = LATEX.replace("\\printbibliography", &list);
        let work = &CitingPaper::read_bytes("main.tex", source.as_bytes()).unwrap().works[0];
        assert_eq!((work.entry.text.as_str(), work.citances.len()), ("Example, A. (2001). Gulls.", 1));
    }
}

#[test]
fn papers_are_matched_by_doi_arxiv_id_and_title() {
    let list = "[1] A. Example, Birds 3, 14 (2001). doi:10.1000/GULLS\n\n[2] B. Sample. An early name. arXiv:2002.01234, 2020.\n\n\
        [3] C. Other. Skuas: why they dive. Birds, 2003.\n\n[4] D. Fourth. How the auks of the north nest on cliffs. 2004.\n\n\
        [5] E. Fifth. Rails of the reed beds, part I. 2005.\n\n[6] F. Sixth. Coots. Water Birds, 2006.\n\n\
        [7] G. Seventh, Birds 4, 15 (2007).\n";
    let scratch = Scratch::new();
    for (name, title, front) in [
        ("a.md", "Gulls", "Ada Example\n\nhttps://doi.org/10.1000/gulls"),
        ("2002.01234v2.md", "Terns", "Bo Sample"),
        ("c.md", "SKUAS – Why They Dive", "Cy Other"),
        ("d.md", "How Auks of the North Nest on Steep Cliffs", "Di Fourth"),
        ("e.md", "Rails of the Reed Beds, Part II", "Ed Fifth"),
        ("f.md", "Water Birds", "Zoe Unlisted"),
        ("7.md", "Grebes", "Gil Seventh"),
        ("6.md", "Coots", "Zoe Unlisted"),
    ] {
        let text =
            format!("# {title}\n\n{front}\n\n## Abstract\n\nWe count.\n\n## Introduction\n\nThey gather.\n");
        scratch.write(&format!("shelf/{name}"), text);
    }
    scratch.write("shelf/broken.pdf", "%PDF-1.4\nnothing");
    let shelf = citing("Birds gather [1-7].", list).find_papers([scratch.path("shelf")]);
    let found = shelf.holdings.iter().map(|holding| {
        holding.as_ref().map(|own| (own.paper.path.file_name().unwrap().to_str().unwrap(), own.matched_by))
    });
    assert_eq!(
        Vec::from_iter(found),
        [
            Some(("a.md", MatchedBy::Doi)),
            Some(("2002.01234v2.md", MatchedBy::Arxiv)),
            Some(("c.md", MatchedBy::Title)),
            Some(("d.md", MatchedBy::SimilarTitle)),
            None,
            None,
            Some(("7.md", MatchedBy::FileName)),
        ]
    );
    assert_eq!((shelf.unused.len(), shelf.failures.len()), (3, 1));
    assert!(shelf.failures[0].to_string().contains("broken.pdf"));
}

#[test]
fn a_cited_paper_numbers_its_appendix_after_the_sections() {
    let source = sample("paper.md") + "\n## Appendix\n\nHere is the table.\n";
    let cited = CitedPaper::read_bytes("paper.md", source.as_bytes()).unwrap();
    let (last, sections) = cited.reference.sentences.split_last().unwrap();
    assert_eq!(
        sections,
        Reference::read_bytes("paper.md", sample("paper.md").as_bytes()).unwrap().value.sentences
    );
    let excerpt = cited.excerpt(last.sid).unwrap();
    assert_eq!((excerpt.printed.as_str(), excerpt.section), ("Here is the table.", Some("appendix")));
}

#[test]
fn a_paper_is_no_list_of_citances() {
    let papers = SAMPLES.map(|name| (name, sample(name)));
    for (name, text) in papers.into_iter().chain([("paper.pdf", "%PDF-1.4\n".into())]) {
        let refusal = read_citances_bytes(name, text.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains("--from"), "{refusal}");
    }
    let lines = "Introduction\nGulls gather \\cite{a}.\nReferences to terns are few [2].\n";
    assert_eq!(read_citances_bytes("a.txt", lines.as_bytes()).unwrap().value.len(), 3);
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", ", ", ". ", "; ", "[", "]", "(", ")", "–", "-", "1", "3", "2001", "2001a", ",b", "Example", "Exämple", "A.",
    "AB", "van", "and", "&", "et al.", "“", "”", "²", "?", ":", "———", "(n.d.).", "10.1000/", "arXiv:2002.01234", "…", "In",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_mixture_of_citations_and_entries_is_read(
        body in prop::collection::vec(prop::sample::select(PIECES), 0..40),
        entries in prop::collection::vec(prop::collection::vec(prop::sample::select(PIECES), 1..24), 0..6),
    ) {
        let list = Vec::from_iter(entries.iter().map(|entry| entry.concat())).join("\n\n");
        let body = format!("Skuas dive (Example, 2001). So {}.", body.concat());
        let paper = citing(&body, &format!("{NAMED}\n{list}"));
        prop_assert_eq!(&paper.works[2].citances[0].printed, "Skuas dive (Example, 2001).");
    }
}
