use std::fs;

use paper_corpus::{Conversion, Corpus, Event, Labels, Paper, Reader, Split};

use crate::{Scratch, latex, sample};

/// Converts `inputs` to `out.jsonl`, and gives the report, the papers and the failures.
fn convert(
    scratch: &Scratch,
    inputs: &[&str],
    labels: Option<&str>,
) -> (Conversion, Vec<Paper>, Vec<String>) {
    let labels = labels.map(|name| Labels::read(scratch.path(name)).unwrap());
    let (out, mut failures) = (scratch.path("out.jsonl"), Vec::new());
    let paths = inputs.iter().map(|name| scratch.path(name));
    let report = Reader::default().convert(paths, labels.as_ref(), &out, |event| {
        if let Event::Failed(error) = event {
            failures.push(scratch.short(error));
        }
    });
    (report.unwrap(), Corpus::read(out).unwrap().papers().to_vec(), failures)
}

#[test]
fn a_folder_of_mixed_papers_becomes_a_labelled_corpus() {
    let scratch = Scratch::new();
    scratch.write("a.tex", latex("A"));
    scratch.write("b.md", sample("paper.md"));
    scratch.write("b.txt", sample("paper.txt"));
    scratch.write("c/main.tex", latex("C"));
    scratch.write("d.pdf", "%PDF-");
    scratch.write("labels.csv", "id,decision\na,Accept (Poster)\nb.md,reject\nz,1\n");
    // The second time, the old corpus lies among the papers.
    for _ in 0..2 {
        let (report, papers, failures) = convert(&scratch, &[""], Some("labels.csv"));
        let labels: Vec<_> = papers.iter().map(|paper| (paper.id.as_str(), paper.accepted)).collect();
        assert_eq!(labels, [("a", Some(true)), ("b", Some(false)), ("c", None)]);
        assert_eq!([report.papers, report.accepted, report.rejected, report.failed], [3, 1, 1, 2]);
        assert_eq!([report.papers_without_label, report.labels_without_paper], [["c"], ["z"]]);
        assert_eq!(failures[0], "b.txt: duplicate id `b`, first used at b.md");
    }
}

#[test]
fn whole_latex_files_are_many_papers_unless_they_have_supporting_files() {
    let scratch = Scratch::new();
    for name in ["x/main.tex", "x/other.tex", "y/main.tex", "y/other.tex"] {
        scratch.write(name, latex("T"));
    }
    scratch.write("y/refs.bib", "");
    let ids = |inputs: &[&str]| {
        convert(&scratch, inputs, None).1.into_iter().map(|paper| paper.id).collect::<Vec<_>>()
    };
    assert_eq!(ids(&["x"]), ["main", "other"]);
    assert_eq!(ids(&["y"]), ["y"]);
    assert_eq!(ids(&["x/main.tex", "y/main.tex"]), ["x", "y"]);
}

#[test]
fn order_is_kept_across_batches() {
    let scratch = Scratch::new();
    let ids: Vec<String> = (0..1000).rev().map(|id| id.to_string()).collect();
    scratch.write("t.csv", format!("id,title\n{},T", ids.join(",T\n")));
    assert!(convert(&scratch, &["t.csv"], None).1.iter().map(|paper| &paper.id).eq(&ids));
}

#[test]
fn label_files_come_in_many_shapes() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "id,title\n1,Café Tides\n2,Gulls\n");
    let files = [
        ("l.csv", "Results\n\nPaper ID;Decision\n1;Accept: oral\n2;Desk reject\n2;no\n"),
        ("l.csv", "1,TRUE\n2,FALSE\n"),
        ("l.csv", "id,label\n1.0,1.0\n2.0,0.0\n"),
        ("l.tsv", "title\taccepted\nCAFE TIDES.\tyes\ngulls\tno\n"),
        ("l.csv", "file,status\npdfs/1.pdf,Poster\npdfs\\2.tar.gz,Reject\n"),
        ("l.json", "{\"1\": true, \"2\": \"reject\"}"),
        ("l.json", "{\n \"1\": {\"decision\": 1},\n \"2\": {\"decision\": 0}\n}"),
        ("l.json", "[{\"id\": 1, \"accepted\": true}, {\"id\": 2, \"accepted\": false}]"),
        ("l.jsonl", "{\"note\": 0, \"id\": \"1\", \"label\": 1}\n{\"id\": \"2\", \"label\": 0}\n"),
    ];
    for (name, content) in files {
        scratch.write(name, content);
        let (report, papers, _) = convert(&scratch, &["t.csv"], Some(name));
        assert_eq!([papers[0].accepted, papers[1].accepted], [Some(true), Some(false)], "{content}");
        assert!(report.labels_without_paper.is_empty(), "{content}");
    }
    scratch.write("l.csv", "id,decision,split,year\n1,1,dev,2020\n2,0,test,\n");
    let first = &convert(&scratch, &["t.csv"], Some("l.csv")).1[0];
    assert_eq!((first.split, first.year), (Some(Split::Validation), Some(2020)));
}

#[test]
fn a_doubtful_label_names_its_row() {
    let scratch = Scratch::new();
    let cases = [
        (
            "l.csv",
            "id,decision\na,1\n\nb,Weak accept\n",
            "l.csv:4: paper `b`: `decision`: unknown decision `Weak accept`",
        ),
        ("l.json", "{\n\"a\": 1,\n\"b\": 7\n}", "l.json:3: paper `b`: `decision`: unknown decision `7`"),
        ("l.csv", "id,decision\na,1\na,0\n", "l.csv:3: `a` is labelled otherwise at l.csv:2"),
        ("l.csv", "id,mark\na,7\n", "l.csv: no header row names the columns"),
        ("l.csv", "id,decision\na,\n", "l.csv: the file holds no decisions"),
    ];
    for (name, content, expected) in cases {
        let message = scratch.short(Labels::read(scratch.write(name, content)).unwrap_err());
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_corpus_with_every_key_is_replaced_by_the_next_conversion() {
    let scratch = Scratch::new();
    let table = |title: &str| {
        format!("id,title,abstract,decision,score,year,split\na,{title},We count.,accept,6.5,2024,test\n")
    };
    let out = scratch.write("out.jsonl", "");
    for title in ["Snails", "Slugs"] {
        let input = scratch.write("papers.csv", table(title));
        Reader::default().convert([&input], None, &out, |_| {}).unwrap();
    }
    let written = fs::read_to_string(&out).unwrap();
    assert!(
        written.contains("Slugs") && written.contains(r#""score":6.5,"year":2024,"split":"test""#),
        "{written}"
    );
}

#[test]
fn a_failed_conversion_leaves_the_old_corpus() {
    let scratch = Scratch::new();
    let (old, pdf) = (scratch.write("old.jsonl", "{\"id\": \"a\"}"), scratch.write("a.pdf", "%PDF-"));
    for (input, expected) in [(&pdf, "no paper could be read"), (&old, "this is also an input")] {
        let message = Reader::default().convert([input], None, &old, |_| {}).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        assert_eq!(fs::read_to_string(&old).unwrap(), "{\"id\": \"a\"}");
    }
}
