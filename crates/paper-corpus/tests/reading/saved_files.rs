//! Files as people, Windows and spreadsheets save them give the clean file's result.

use paper_corpus::Reader;

use crate::{SAMPLES, Scratch, paper, papers, sample};

const TABLE: &str =
    "id,title,abstract,decision,year\np1,Café,\"Tides, daily.\",yes,2020\np2,Gulls,They gather.,no,2021\n";

fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut files = vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("\n\n{}", text.trim_end()).into_bytes(),
    ];
    let (legacy, _, is_lossy) = encoding_rs::WINDOWS_1252.encode(text);
    files.extend((!is_lossy).then(|| legacy.into_owned()));
    files
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let mut files = SAMPLES.map(|name| (name, sample(name).replace("Sample Study", "Café Study"))).to_vec();
    files.push(("t.csv", TABLE.into()));
    files.push(("c.jsonl", "{\"id\": \"a\", \"title\": \"Café\"}\n{\"id\": \"b\"}\n".into()));
    for (name, text) in files {
        let clean = papers(name, &text);
        assert!(clean[0].title.contains("Café"));
        for (index, bytes) in as_saved(&text).iter().enumerate() {
            assert_eq!(papers(name, bytes), clean, "{name}, variant {index}");
        }
    }
}

#[test]
fn a_guessed_encoding_is_said_once_a_file() {
    let scratch = Scratch::new();
    let read = Reader::default().read(scratch.write("t.csv", b"id,title\na,Caf\xE9\nb,Th\xE9\n"));
    let warnings: Vec<_> =
        read.flat_map(|found| found.unwrap().warnings).map(|text| scratch.short(text)).collect();
    assert_eq!(warnings, ["t.csv: the text is not valid UTF-8, and was read as Windows-1252"]);
}

#[test]
fn a_root_in_two_encodings_is_never_passed_over_in_silence() {
    let scratch = Scratch::new();
    scratch.write("p/main.tex", [crate::latex("Café").as_bytes(), b"% caf\xE9\n"].concat());
    let refusal = scratch.short(Reader::default().read_paper(scratch.path("p")).unwrap_err());
    assert!(refusal.starts_with("p/main.tex:7: the text is UTF-8 in places"), "{refusal}");
    scratch.write("p/supplement.tex", crate::latex("Supplement"));
    let warnings = Reader::default().read_paper(scratch.path("p")).unwrap().warnings;
    assert!(warnings.iter().any(|warning| warning.contains("main.tex:7")), "{warnings:?}");
}

#[test]
fn pasted_text_changes_nothing() {
    for name in ["paper.md", "paper.txt"] {
        let text = sample(name);
        assert_eq!(paper(name, text.replace(' ', "\u{a0}")), paper(name, &text), "{name}");
    }
    let coloured = format!("\x1b[1;32m{}\x1b[0m", sample("paper.md"));
    assert_eq!(paper("paper.md", coloured), paper("paper.md", sample("paper.md")));
}

#[test]
fn tables_are_read_however_they_are_laid_out() {
    let semicolons = TABLE.replace(',', ";").replace("Tides;", "Tides,");
    let variants = [
        format!("sep=;\n{semicolons}"),
        semicolons.replace(';', "\t"),
        semicolons.replace(';', " , "),
        format!("Decisions, final,,,\n,,,,\n{TABLE}"),
        format!("```csv\n{TABLE}```\n"),
        TABLE.replace("id,title,abstract,decision", "Paper ID,TITLE, Abstract ,Final Decision"),
        TABLE.replace('\n', ",,\n,,,\n\n"),
        TABLE.replace("\np2", "\nid,title,abstract,decision,year\np2"),
        TABLE.replace("yes,2020", "ＴＲＵＥ,2020.0").replace("no,2021", "0.0,\"2,021\""),
    ];
    let clean = papers("t.csv", TABLE);
    assert_eq!((clean[0].r#abstract[0].as_str(), clean[1].year), ("Tides, daily.", Some(2021)));
    for text in variants {
        assert_eq!(papers("t.csv", &text), clean, "{text}");
    }
    assert_eq!(papers("t.txt", semicolons.replace(';', "\t")), clean);
}
