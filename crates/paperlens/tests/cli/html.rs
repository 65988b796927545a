//! `paperlens rate --html`

use std::collections::BTreeSet;
use std::process::{Command, Stdio};

use paperlens::report::HtmlReport;
use paperlens::{Corpus, DeviceChoice, Paper, Rater, RaterKind, Section};

use crate::planted::{Desk, SAMPLE, json_lines, papers, trained};

fn page_of(rater: &Rater, paper: &Paper) -> String {
    let mut page = HtmlReport::new(Vec::new(), rater).unwrap();
    page.add(paper, &rater.rate(paper).unwrap()).unwrap();
    String::from_utf8(page.finish().unwrap()).unwrap()
}

/// What stands between each `start` and the next `end`.
fn between<'a>(page: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    page.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

fn without_tags(html: &str) -> String {
    html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect()
}

#[test]
fn the_sample_gets_a_whole_page_that_loads_nothing() {
    let desk = Desk::new();
    let run = desk.command("rate --json --html page.html").arg(SAMPLE).assert().success();
    let probability = json_lines(&run)[0]["probability"].as_f64().unwrap();
    let page = String::from_utf8(desk.read("page.html")).unwrap();
    assert!(page.starts_with("<!DOCTYPE html>") && page.ends_with("</html>\n"));
    assert!(page.contains(r#"content="default-src 'none';"#));
    for outside in ["<script", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
    let text = without_tags(&page);
    for expected in [
        &format!("{:.0}% probability of acceptance", 100.0 * probability),
        "base rate",
        "its AUC is 0.",
        "must not decide on anyone's paper",
        "(hidden from the model)",
        "Related work",
        "The margin math shrinks with the square root of the size.",
    ] {
        assert!(text.contains(expected), "{expected}");
    }
    // The sample has about 500 words.
    assert!((30..150).contains(&page.matches("<mark").count()));
}

#[test]
fn markup_in_a_paper_or_a_corpus_name_stays_text() {
    let markup = |name: &str| format!("</span><{name} onload=\"x\">&amp;");
    let corpus = Corpus::new(markup("corpus"), papers()).unwrap();
    let config = Desk::new().tiny_config(RaterKind::Mhcnn);
    let rater = Rater::train(&corpus, &config, &DeviceChoice::Auto.open().unwrap(), |_| {}).unwrap();
    let mut paper = Paper::new(markup("id"));
    Section::ALL.into_iter().for_each(|section| paper.set_section(section, vec![markup(section.name())]));

    let (page, plain) = (page_of(&rater, &paper), page_of(&trained(&config), &papers()[0]));
    let elements = |page| -> BTreeSet<_> {
        between(page, "<", ">").into_iter().map(|tag| tag.split(' ').next().unwrap()).collect()
    };
    assert!(elements(&page).is_subset(&elements(&plain)), "{:?}", elements(&page));
    let text = without_tags(&page);
    for name in ["corpus", "id"].into_iter().chain(Section::ALL.map(Section::name)) {
        assert!(
            text.contains(&format!("&lt;/span&gt;&lt;{name} onload=&quot;x&quot;&gt;&amp;amp;")),
            "{name}"
        );
    }
}

#[test]
fn what_the_model_did_not_read_is_set_apart() {
    let mut paper = papers().remove(0);
    let sentences = ["…", "One two three four five six.", "Seven eight.", "Nine ten eleven."];
    (paper.r#abstract, paper.title) = (sentences.map(String::from).into(), "Rain".into());
    for kind in [RaterKind::Mhcnn, RaterKind::Stacked] {
        let mut config = Desk::new().tiny_config(kind).without(Section::Conclusion);
        (config.mhcnn.max_words, config.mhcnn.max_sentences) = (4, 2);
        let page = page_of(&trained(&config), &paper);
        let unread: Vec<_> = between(&page, "<i>", "</i>").into_iter().map(without_tags).collect();
        assert_eq!(unread, ["5 words, in grey italics,", "five six.", "Nine ten eleven."], "{kind}");
        assert_eq!(page.contains("The other members read them."), kind == RaterKind::Stacked);
        assert!(page.contains("Hidden from the model.") && !page.contains("Thus"));
    }
}

#[test]
fn an_old_page_stays_if_no_paper_is_rated() {
    let desk = Desk::new();
    desk.run("rate corpus.jsonl --html page.html").success();
    let old = desk.read("page.html");
    desk.refuses("rate absent.tex --html page.html", 1, &["absent.tex"]);
    assert_eq!(desk.read("page.html"), old);
}

#[test]
fn the_page_is_whole_though_nobody_reads_the_output() {
    let desk = Desk::new();
    for format in ["--json", "--csv"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut rate = Command::new(env!("CARGO_BIN_EXE_paperlens"));
        rate.current_dir(desk.path("")).args(["rate", "corpus.jsonl", format, "--html", "page.html"]);
        assert!(rate.stdout(writer).stderr(Stdio::null()).status().unwrap().success());
        assert_eq!(String::from_utf8(desk.read("page.html")).unwrap().matches("<article>").count(), 160);
        std::fs::remove_file(desk.path("page.html")).unwrap();
    }
}
