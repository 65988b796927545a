//! No reader panics or hangs, whatever it is given.

use paper_corpus::scisumm::{self, Mode, Reference, Sheet};
use paper_corpus::{Labels, Reader, msrp};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{SAMPLES, Scratch, citations, full_text, jats, sample, scoring};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", "\r", " ", "    ", "\t", "\"", "'", ",", ";", ":", "|", "{", "}", "[", "]", "(", ")", "\\", "$", "$$",
    "\\(", "\\)", "\\[", "\\]", "\\begin{table}", "\\end{table}", "\n# ", "\n## 2 ", "\n## A.1 ", "\n## II. ", "**", "~~",
    "\n- ", "\n> ", "```", "---\n", "% ", "![", "](x)", "[^1]", "[@k]", "@", "<", ">", "<!--", "-->", "<sup>", "</sup>",
    "<h2>", "</h2>", "<table>", "<!-- image -->", "<p>", "</p>", "<div>", "</div>", "<head n='1'>", "</head>",
    "<ref type='bibr'>", "</ref>", "<back/>", "&amp;", "&#0;", "&", "é", "𝛼", "\u{a0}", "\u{feff}", "\0", "Abstract",
    "References", "Figure 1: ", "Ada Example", "title", "author:", "\"id\"", "null", "1", "2021",
    " 2 METHOD ", "**012 013** ", "\n::: {#fig-a}\n", "^[", "{.a}", "\\footnote{", " /uniFB01 ", "**Related work.** ", ".4,5 ",
];

fn seeds() -> Vec<(&'static str, String)> {
    let records = [
        (
            "t.csv",
            "id,title,authors,abstract,decision\na,T,\"Ada Example, Bob Sample\",\"One.\nTwo.\",1\nb,U,,V.,0\n",
        ),
        ("t.tsv", "id\ttitle\tdecision\na\tT\tyes\nb\tU\tno\n"),
        (
            "c.jsonl",
            "{\"id\":\"a\",\"authors\":\"['A B']\",\"abstract\":\"One.\",\"accepted\":1}\n{\"id\":\"b\"}\n",
        ),
        (
            "c.json",
            "[{\"id\":\"a\",\"methods\":[\"One.\"],\"year\":2020},\n{\"id\":\"b\",\"split\":\"dev\"}]",
        ),
        (
            "data1",
            "{\"1\":{\"title\":\"T\",\"venue\":\"No\",\"tex_data\":\"\\\\section{Introduction} One.\"},\"2\":{}}",
        ),
        (
            "p.json",
            "{\"metadata\":{\"title\":\"T\",\"sections\":[{\"heading\":\"1 Introduction\",\"text\":\"One.\"}]}}",
        ),
        (
            "a.md",
            "---\ntitle: T\nauthor:\n - A B\n---\n\n**Abstract.** One [@k].\n\n# I. Introduction\n\nTwo.\n",
        ),
    ];
    let records = records.into_iter().chain([("a.nxml", jats::ARTICLE)]);
    let documents = SAMPLES.map(|name| (name, sample(name)));
    documents.into_iter().chain(records.map(|(name, text)| (name, text.to_owned()))).collect()
}

/// Reading ends, and every error names the file.
fn survives(name: &str, bytes: &[u8]) -> Result<(), TestCaseError> {
    full_text::assert_consistent(name, bytes);
    let scratch = Scratch::new();
    let path = scratch.write(name, bytes);
    let found: Vec<_> = Reader::default().read(&path).collect();
    prop_assert!((1..=bytes.len() + 1).contains(&found.len()));
    for error in found.into_iter().filter_map(Result::err).chain(Labels::read(&path).err()) {
        prop_assert!(scratch.short(&error).starts_with(name), "{error}");
    }
    Ok(())
}

fn citation_seeds() -> Vec<(&'static str, String)> {
    let sheet = format!("{}1,T,A,\"['5','6']\",<S sid=5>é</S>,[Aim]\n2,T,B,NA,NA,NA\n", scoring::HEADER);
    let files = [("T.xml", citations::XML), ("T.txt", citations::RECORDS), ("T.csv", citations::TABLE)];
    let files = files.into_iter().chain([("p.txt", citations::MSRP), ("T.csv", &sheet)]);
    files.map(|(name, text)| (name, text.to_owned())).collect()
}

/// Every reader of CL-SciSumm and MSRP ends, its errors name the file, and a sheet agrees with itself.
fn citation_readers_survive(name: &str, bytes: &[u8]) -> Result<(), TestCaseError> {
    let sheet = Sheet::read_bytes(name, bytes).map(|read| [read.value]);
    for (sheets, mode) in
        sheet.iter().flat_map(|sheets| [(sheets, Mode::Official), (sheets, Mode::PerCitance)])
    {
        let total = scisumm::score(sheets, sheets, mode).task1a.total();
        prop_assert_eq!(total.false_positives + total.false_negatives, 0);
    }
    let errors = [
        sheet.err(),
        Reference::read_bytes(name, bytes).err(),
        scisumm::read_citances_bytes(name, bytes).err(),
        msrp::read_bytes(name, bytes).err(),
    ];
    for error in errors.into_iter().flatten() {
        prop_assert!(error.to_string().starts_with(name), "{error}");
    }
    Ok(())
}

type Edit = (Index, usize, &'static str);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((any::<Index>(), 0..6_usize, select(PIECES)), 1..12)
}

fn edited(text: String, edits: Vec<Edit>) -> Vec<u8> {
    let mut bytes = text.into_bytes();
    for (at, removed, piece) in edits {
        let at = at.index(bytes.len());
        bytes.splice(at..bytes.len().min(at + removed), piece.bytes());
    }
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn arbitrary_bytes((name, _) in select(seeds()), bytes in prop::collection::vec(any::<u8>(), 0..300)) {
        survives(name, &bytes)?;
    }

    #[test]
    fn arbitrary_markup(
        (name, start) in select(vec![("a.md", ""), ("a.txt", ""), ("a.xml", "<TEI><text><body>"), ("t.csv", "id,title,authors\n"), ("c.json", "{\"a\":")]),
        pieces in prop::collection::vec(select(PIECES), 0..80),
    ) {
        survives(name, (start.to_owned() + &pieces.concat()).as_bytes())?;
    }

    #[test]
    fn mutated_files((name, text) in select(seeds()), edits in edits()) {
        survives(name, &edited(text, edits))?;
    }

    #[test]
    fn mutated_citation_files((name, text) in select(citation_seeds()), edits in edits()) {
        citation_readers_survive(name, &edited(text, edits))?;
    }
}
