//! Each file of a folder or an archive is read, or named with the reason.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use paper_corpus::{Found, Reader};

use crate::{SAMPLES, Scratch, latex, paper, papers, refusal, sample};

type Files = Vec<(&'static str, String)>;

fn markdown(title: &str) -> String {
    format!("# {title}\n\n## Abstract\n\nWe count.\n\n## Introduction\n\nThey are slow.\n")
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// A paper's id, `-name` for an ordinary file that is passed over, `?name` for a doubtful one and `!` for an
/// error. The files give the same in a folder, a zip and a tar.
fn account(files: &Files) -> Vec<String> {
    let scratch = Scratch::new();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in files {
        scratch.write(&format!("all/{name}"), content);
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    tar.append_dir_all(".", scratch.path("all")).unwrap();
    scratch.write("all.zip", zip.finish().unwrap().into_inner());
    scratch.write("all.tar.gz", gzip(tar.into_inner().unwrap()));
    let named = |passed: &paper_corpus::PassedOver| {
        let mark = if passed.is_ordinary() { '-' } else { '?' };
        format!("{mark}{}", passed.place.path.file_name().unwrap().display())
    };
    let [folder, zip, tar] = ["all", "all.zip", "all.tar.gz"].map(|name| {
        let items = Reader::default().account([scratch.path(name)]).flat_map(|found| match found {
            Found::Paper(read) => {
                Vec::from_iter([read.paper.id].into_iter().chain(read.passed_over.iter().map(named)))
            }
            Found::PassedOver(passed) => vec![named(&passed)],
            _ => vec!["!".into()],
        });
        Vec::from_iter(items)
    });
    assert!(folder == zip && folder == tar, "{folder:?}\n{zip:?}\n{tar:?}");
    folder
}

#[test]
fn files_are_passed_over_by_whole_names() {
    let names = [
        ".hidden.md",
        "LICENSE",
        "README.md",
        "license-plates.md",
        "moss.Rmd",
        "photo.png",
        "rain.rst",
        "tides.qmd",
    ];
    let mut files = Vec::from_iter(names.map(|name| (name, markdown(name))));
    files.push(("tides.pdf", "%PDF-".into()));
    files.push(("void.md", String::new()));
    let expected =
        "-.hidden.md -LICENSE -README.md license-plates moss -photo.png ?rain.rst -tides.pdf tides ?void.md";
    assert_eq!(account(&files).join(" "), expected);
}

#[test]
fn latex_papers_side_by_side_are_each_read() {
    let mut files =
        Vec::from_iter(["old-growth.tex", "snails.tex", "supply.tex"].map(|name| (name, latex(name))));
    files.extend([("macros.tex", "\\def\\a{b}".into()), ("refs.bib", String::new())]);
    assert_eq!(account(&files).join(" "), "-macros.tex old-growth -refs.bib snails supply");

    let projects = vec![("figs-and-dates/main.tex", latex("Figs")), ("tides/main.tex", latex("Tides"))];
    assert_eq!(account(&projects), ["figs-and-dates", "tides"]);
    let mixed = vec![("a.tex", latex("A")), ("b.md", markdown("B")), ("c/d.md", markdown("D"))];
    assert_eq!(account(&mixed), ["a", "b", "d"]);
}

#[test]
fn a_project_stays_one_paper() {
    let mut files = vec![
        ("arxiv.tex", latex("Snails")),
        ("cover-letter.tex", latex("Dear editor")),
        ("kit.tex", latex("Formatting Instructions")),
        ("main.tex", latex("Snails")),
        ("notes.md", "# Notes\n\n## To do\n\nMore snails.".into()),
        ("results.csv", "epoch,loss\n1,0.5\n".into()),
    ];
    assert_eq!(account(&files).join(" "), "all -arxiv.tex -cover-letter.tex -kit.tex -notes.md -results.csv");
    files.drain(..3);
    files.extend([("draft.docx", "{\\rtf1 We count.}".into()), ("tides.tex", latex("Tides"))]);
    assert_eq!(account(&files).join(" "), "all ?draft.docx -notes.md -results.csv ?tides.tex");
}

#[test]
fn one_paper_is_asked_for_and_the_other_is_named() {
    let scratch = Scratch::new();
    scratch.write("two/snails.tex", latex("Snails").replace("repeat.", "repeat, and so do snails."));
    scratch.write("two/tides.tex", latex("Tides"));
    let read = Reader::default().read_paper(scratch.path("two")).unwrap();
    assert!(
        read.paper.title == "Snails" && read.warnings.concat().contains("`tides.tex`"),
        "{:?}",
        read.warnings
    );
}

#[test]
fn gzip_may_be_around_any_format() {
    let mut files = Vec::from_iter(SAMPLES.map(|name| (name, sample(name))));
    files.push(("t.tsv", "title\nSnails\n".into()));
    files.push(("one.json", "{\"title\": \"Snails\"}".into()));
    files.push(("c.jsonl", "{\"id\": \"a\", \"title\": \"Snails\", \"label\": 1}\n".into()));
    for (name, text) in files {
        let packed = gzip(&text);
        assert_eq!(papers(&format!("{name}.gz"), &packed), papers(name, &text), "{name}");
        assert_eq!(paper(&format!("{name}.GZ"), gzip(&packed)), paper(name, &text), "{name}");
        assert!(refusal(name, &packed[..packed.len() - 9]).contains("damaged or cut short"), "{name}");
    }
}

#[test]
fn a_web_page_is_refused_by_name() {
    let page = "<!-- saved -->\n<html><body><h2>Introduction</h2><p>We count.</p></body></html>";
    for (name, bytes) in [("a.html", page.into()), ("a.txt", page.into()), ("a.gz", gzip(page))] {
        assert!(refusal(name, bytes).contains("this is a web page"), "{name}");
    }
}

#[test]
fn quarto_says_what_it_includes() {
    let text = markdown("Snails") + "\n{{< include _method.qmd >}}\n\n```{r, child = \"end.Rmd\"}\n```\n";
    let warnings = crate::segmented("a.qmd", text).warnings.concat();
    assert!(warnings.contains("`_method.qmd` is not read") && warnings.contains("`end.Rmd`"), "{warnings}");
}
