//! What is kept beyond the seven sections: appendices, the bibliography, citations and pages.

use paper_corpus::{FullText, Placement, Reader, Section};

use crate::{SAMPLES, Scratch, sample};

fn full(name: &str, content: &str) -> FullText {
    Reader::default().with_full_text().read_bytes(name, content.as_bytes()).unwrap().full_text.unwrap()
}

fn appendices(full: &FullText) -> Vec<&str> {
    full.appendices().map(|sentence| sentence.text.as_str()).collect()
}

/// The keys that each citation leads to.
fn keys(full: &FullText) -> Vec<String> {
    let citations = full.sentences.iter().flat_map(|sentence| &sentence.citations);
    let key = |&entry: &usize| full.bibliography[entry].key.as_str();
    citations.map(|citation| citation.entries.iter().map(key).collect::<Vec<_>>().join(" ")).collect()
}

fn texts(full: &FullText) -> Vec<String> {
    full.bibliography.iter().map(|entry| format!("{}: {}", entry.key, entry.text)).collect()
}

/// Asking for the full text changes nothing else, and its sentences are those of the sections.
pub fn assert_consistent(name: &str, bytes: &[u8]) {
    let Ok(plain) = Reader::default().read_bytes(name, bytes) else { return };
    let read = Reader::default().with_full_text().read_bytes(name, bytes).unwrap();
    assert_eq!((&read.paper, &read.headings, plain.full_text), (&plain.paper, &plain.headings, None));
    let full = read.full_text.unwrap();
    for section in Section::BODY {
        let own = full.sentences.iter().filter(|sentence| sentence.placement == Placement::Section(section));
        assert!(own.map(|sentence| &sentence.text).eq(read.paper.section(section)), "{section} of {name}");
    }
    for sentence in &full.sentences {
        assert_eq!(sentence.citations.len(), sentence.text.matches("<cite>").count());
        assert!(sentence.heading.is_none_or(|heading| heading < read.headings.len()));
        assert!(
            sentence
                .citations
                .iter()
                .flat_map(|citation| &citation.entries)
                .all(|&entry| entry < full.bibliography.len())
        );
    }
}

#[test]
fn it_agrees_with_the_sections_in_every_format() {
    SAMPLES.into_iter().for_each(|name| assert_consistent(name, sample(name).as_bytes()));
    let record = full("a.jsonl", r#"{"id": "a", "abstract": "Gulls gather [1].", "methods": ["We count."]}"#);
    assert_eq!(
        record.sentences.iter().map(|sentence| &sentence.text).collect::<Vec<_>>(),
        ["Gulls gather <cite>.", "We count."]
    );
}

const LATEX: &str = r"\documentclass{article}\title{Gulls}\begin{document}
\section{Introduction} Gulls gather~\cite{b, a}. \citet[p.~2]{a} and \cite{lost} agree.\footnote{So does \cite{c}.}
LIST
\appendix\section{Maps} See \cite{b}.
\end{document}";

#[test]
fn latex_lists_its_entries() {
    let list = "\\begin{thebibliography}{9}\n\\bibitem[Example(2001)]{a} A.~Ex\\\"ample. \\newblock {\\em Piers}, 2001.\n\
        % \\bibitem{x} No.\n\\bibitem{b} B. Sample (2002). \\url{https://doi.org/10.1000/noon}\n\\end{thebibliography}";
    let full = full("a.tex", &LATEX.replace("LIST", list));
    assert_eq!(
        texts(&full),
        ["a: A. Exämple. Piers, 2001.", "b: B. Sample (2002). https://doi.org/10.1000/noon"]
    );
    assert_eq!(keys(&full), ["b a", "a", "", "b"]);
    assert_eq!(
        (full.bibliography[1].year, full.bibliography[1].doi.as_deref()),
        (Some(2002), Some("10.1000/noon"))
    );
    assert_eq!(appendices(&full), ["See <cite>."]);
    assert_eq!(full.citing(0).count(), 2);
}

#[test]
fn latex_finds_them_in_its_other_files() {
    let scratch = Scratch::new();
    scratch.write("p/main.tex", LATEX.replace("LIST", r"\bibliography{works}"));
    scratch.write(
        "p/works.bib",
        "@string{jg = \"J. Gulls\"}\n@article{unused, title = {No}}\n@book{lost, title = {Never closed\n\
         @Article{A, author = {Ex{\\\"a}mple, Ada and {Piers, Ltd}}, title = {On {P}iers at 5%}, journal = jg, year = 2001}\n\
         @misc{b, title = \"Noon\", date = {2002-03-04}, doi = {10.1000/n\\_1}}\n@misc{c, title = {Notes}}",
    );
    let read = || Reader::default().with_full_text().read_paper(scratch.path("p")).unwrap();
    let from_bibtex = read().full_text.unwrap();
    assert_eq!(
        texts(&from_bibtex),
        ["b: Noon. 2002.", "a: Ada Exämple, Piers, Ltd. On Piers at 5%. J. Gulls. 2001.", "c: Notes."]
    );
    assert_eq!(from_bibtex.bibliography[0].doi.as_deref(), Some("10.1000/n_1"));
    assert_eq!(read().warnings.iter().filter(|warning| warning.contains("`lost`")).count(), 2);

    scratch.write(
        "p/main.bbl",
        "\\begin{thebibliography}{1}\n\\bibitem{a} Example. On piers.\n\\end{thebibliography}\n",
    );
    let from_both = read().full_text.unwrap();
    assert_eq!(texts(&from_both), ["a: Example. On piers.", "b: Noon. 2002.", "c: Notes."]);
    assert_eq!(from_both.bibliography[0].authors, ["Ada Exämple", "Piers, Ltd"]);
}

#[test]
fn tei_links_its_citations_and_may_give_pages() {
    let full = full(
        "a.xml",
        "<TEI><teiHeader><titleStmt><title>Gulls</title></titleStmt></teiHeader><text><body><div><head>Introduction</head>\
         <p><s coords='1,5,5,9,9'>Gulls gather <ref type='bibr' target='#b1'>(Sample, 2002;</ref> \
         <ref type='bibr' target='#b0'>Example, 2001)</ref>.</s><s coords='2,5,5,9,9'>They feed.</s></p></div></body><back>\
         <div type='acknowledgement'><div><p>No.</p></div></div><div type='annex'><div><head>A Maps</head><p>Here they are.</p></div></div>\
         <div type='references'><listBibl><biblStruct xml:id='b0'><analytic><title>Piers</title><author><persName>\
         <forename>A</forename><surname>Example</surname></persName></author></analytic><monogr><title>J Gulls</title>\
         <imprint><date when='2001-05'/></imprint></monogr></biblStruct>\
         <biblStruct xml:id='b1'><monogr><title>Noon</title></monogr></biblStruct></listBibl></div></back></text></TEI>",
    );
    assert_eq!(texts(&full), ["b0: A Example. Piers. J Gulls. 2001.", "b1: Noon."]);
    assert_eq!(keys(&full), ["b1 b0"]);
    assert_eq!(full.sentences[0].printed, "Gulls gather (Sample, 2002; Example, 2001).");
    assert_eq!([full.sentences[0].page, full.sentences[1].page], [Some(1), Some(2)]);
    assert_eq!(appendices(&full), ["Here they are."]);
}

#[test]
fn text_keeps_its_pages_and_its_printed_citations() {
    let full = full(
        "a.txt",
        "Gulls\n\n1 Introduction\nGulls gather on the piers [1, 2]. They feed at the\n\u{c}end of the day. Few of them sleep there.\n\n\
         References\n[1] A. Example. Piers and\ntheir gulls. 2001.\n[2] B. Sample. Noon. 2002.\n\u{c}A Maps\nHere are all of the maps.\n",
    );
    assert_eq!(
        full.sentences.iter().map(|sentence| sentence.page.unwrap()).collect::<Vec<_>>(),
        [1, 1, 2, 3]
    );
    assert_eq!(full.sentences[0].citations[0].printed, "[1, 2]");
    assert_eq!(texts(&full), ["1: A. Example. Piers and their gulls. 2001.", "2: B. Sample. Noon. 2002."]);
    assert_eq!(appendices(&full), ["Here are all of the maps."]);
}

#[test]
fn markdown_keeps_the_numbers_of_its_list() {
    let full = full(
        "a.md",
        "# Gulls\n\n## Introduction\n\nThey gather on the piers<sup>7,8</sup>.\n\n## References\n\n7. Example, A. Piers (2001).\n\
         8. Sample, B. Noon\n\n© 2031 Harbour Works\n\nand night (2002).\n\n### Maps\n\nHere they are.\n",
    );
    assert_eq!(full.sentences[0].citations[0].printed, "[7,8]");
    assert_eq!(texts(&full), ["7: Example, A. Piers (2001).", "8: Sample, B. Noon and night (2002)."]);
    assert_eq!(appendices(&full), ["Here they are."]);
}
