use paper_corpus::{HeadingRules, Limits, Reader, Section, tokens};

use crate::{SAMPLES, Scratch, latex, paper, refusal, sample, segmented};

#[test]
fn four_formats_give_the_same_tokens_in_each_section() {
    let read = SAMPLES.map(|name| segmented(name, sample(name)));
    for section in Section::ALL {
        let words = read.each_ref().map(|read| {
            let sentences = read.paper.section(section).iter();
            sentences.map(|text| tokens(text).map(|token| token.text).collect::<Vec<_>>()).collect::<Vec<_>>()
        });
        assert!(!words[0].is_empty(), "{section}");
        for (name, other) in SAMPLES.iter().zip(&words) {
            assert_eq!(other, &words[0], "{section} of {name}");
        }
    }
    assert!(read.iter().all(|read| read.warnings.is_empty() && read.paper.id == "paper"));
    assert_eq!(read[0].paper.authors, ["The Paperlens Contributors"]);
    assert_eq!(read[0].paper.methods[6], "Figure <ref> shows the margin at three sizes.");
}

#[test]
fn content_decides_before_the_extension() {
    for name in SAMPLES {
        for other in ["paper", "paper.txt", "paper.json", "paper.csv"] {
            if name != "paper.txt" || other == "paper" {
                assert_eq!(paper(other, sample(name)), paper(name, sample(name)), "{name} as {other}");
            }
        }
    }
    assert_eq!(paper("paper.md", sample("paper.tex")), paper("paper.tex", sample("paper.tex")));
    let quoting = "# T\n\n## Introduction\n\nWe write this.\n\n```\n\\documentclass{article}\n```\n";
    assert_eq!(paper("a.md", quoting).introduction, ["We write this."]);
}

#[test]
fn markdown_that_keeps_the_lines_of_a_pdf_is_read_as_text() {
    let text = sample("paper.txt")
        .replace("\nAbstract\n", "\n## Abstract\n")
        .replace("\n\n3 Method", "\n\n\n-----\n\n3 Method");
    assert_eq!(paper("paper.md", text), paper("paper.txt", sample("paper.txt")));
}

#[test]
fn ids_lose_only_known_extensions() {
    for (name, id) in [("1301.3781v2.tex", "1301.3781v2"), ("a.b.grobid.tei.xml", "a.b"), ("x/7.PDF.md", "7")]
    {
        assert_eq!(paper(name, latex("T")).id, id);
    }
}

#[test]
fn unreadable_files_say_what_to_do() {
    let cases: [(&str, &[u8], &str); 7] = [
        ("a.tex", b"%PDF-1.5\n", "this PDF is damaged"),
        ("a.docx", b"PK\x03\x04....[Content_Types].xml", "office document"),
        ("a.png", b"\x89PNG\r\n", "an image"),
        ("a.txt", b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0", "a binary file"),
        ("a.md", b" \n", "the file is empty"),
        ("a.xml", b"<?xml version=\"1.0\"?><article/>", "not TEI"),
        ("a.csv", b"x,y\n1,2\n", "no header row names a `title` or an `abstract` column"),
    ];
    for (name, content, expected) in cases {
        let message = refusal(name, content);
        assert!(message.starts_with(name) && message.contains(expected), "{message}");
    }
    assert!(refusal("c.jsonl", "{\"id\":1}\n{\"id\":2}").contains("expected one paper"));
}

#[test]
fn a_folder_is_one_project_or_many_papers() {
    let (scratch, reader) = (Scratch::new(), Reader::default());
    for name in ["many/one/main.tex", "many/one/supplement.tex", "many/two/src/ms.tex"] {
        scratch.write(name, latex("T"));
    }
    scratch.write("many/README.md", "# Not a paper");
    scratch.write("many/three.md", sample("paper.md"));
    scratch.write("many/three.pdf", "%PDF-");
    scratch.write("many/unconverted.pdf", "%PDF-");
    #[cfg(unix)]
    std::os::unix::fs::symlink(scratch.path("many"), scratch.path("many/ring")).unwrap();
    assert_eq!(scratch.outcomes(&reader, "many/one"), ["one"]);
    let found = scratch.outcomes(&reader, "many");
    assert_eq!(found[..3], ["one", "three", "two"]);
    assert!(
        found.len() == 4 && found[3].starts_with("many/unconverted.pdf: this PDF is damaged"),
        "{found:?}"
    );
    scratch.write("study/paper/main.tex", latex("T"));
    scratch.write("study/slides/main.tex", latex("T"));
    assert_eq!(scratch.outcomes(&reader, "study"), ["study"]);
    scratch.write("empty/.keep", "");
    assert_eq!(scratch.outcomes(&reader, "empty"), ["empty: the folder holds no papers"]);
}

#[test]
fn the_limit_on_text_holds_in_every_format() {
    let mut limits = Limits::default();
    limits.text_bytes = 100;
    let (scratch, reader) = (Scratch::new(), Reader::default().with_limits(limits));
    for name in SAMPLES {
        scratch.write(name, sample(name));
        assert!(scratch.outcomes(&reader, name)[0].ends_with("over the limit `text_bytes` of 100"), "{name}");
        assert!(reader.read_bytes(name, sample(name).as_bytes()).is_err());
    }
    let long = "x".repeat(200);
    let files = [
        ("a.jsonl", format!("{{\"id\":\"a\"}}\n{{\"id\":\"{long}\"}}\n{{\"id\":\"c\"}}")),
        ("b.json", format!("[{{\"id\":\"a\"}},\n{{\"id\":\"{long}\"}},\n{{\"id\":\"c\"}}]")),
    ];
    for (name, content) in files {
        scratch.write(name, content);
        assert_eq!(
            scratch.outcomes(&reader, name),
            ["a", &format!("{name}:2: over the limit `text_bytes` of 100"), "c"]
        );
    }
    scratch.write("c.csv", format!("id,title\nb,{long}\nc,T\n"));
    assert_eq!(scratch.outcomes(&reader, "c.csv"), ["c.csv:2: over the limit `text_bytes` of 100", "c"]);
}

#[test]
fn the_limit_on_nesting_holds_in_markdown_and_tei() {
    for (name, content) in
        [("a.md", ">".repeat(300) + " Deep."), ("a.xml", "<TEI>".to_owned() + &"<div>".repeat(300))]
    {
        assert!(refusal(name, content).ends_with("over the limit `group_depth` of 256"), "{name}");
    }
}

#[test]
fn a_caller_overrides_the_heading_rules() {
    let reader = Reader::default().with_rules(HeadingRules::default().assign("results", Section::Conclusion));
    let paper = reader.read_bytes("paper.md", sample("paper.md").as_bytes()).unwrap().paper;
    assert_eq!(paper.conclusion[0], "Figure <ref> shows the margin at three sizes.");
}
