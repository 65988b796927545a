//! What is doubtful or left out is said, once, in every output, and as plain text.

use serde_json::json;

use crate::planted::{Desk, json_lines, markdown, papers, stderr, stdout};

const PROJECT: &str = r"\documentclass{article}\title{Snails}\begin{document}
\begin{abstract}We count snails.\end{abstract}\section{Introduction}Snails are slow.\input{more}
\section{Method}We count them.\includegraphics{plot}\section{Related work}None.\section{Conclusion}Many.\end{document}";

#[test]
fn an_ordinary_project_gives_no_warning_and_its_files_are_named() {
    let desk = Desk::new();
    let files = ["README.md", "main.pdf", "notes.txt", "plot.pdf", "refs.bib"];
    files.iter().for_each(|name| desk.write(&format!("paper/{name}"), "To do."));
    desk.write("paper/main.tex", PROJECT);
    desk.write("paper/more.tex", "They climb.");
    let shown = stdout(&desk.run("segment paper").success().stderr(""));
    assert!(files.iter().all(|name| shown.contains(name)) && !shown.contains("more.tex"), "{shown}");
    for call in ["rate paper", "data convert paper --out out.jsonl", "cite link paper --citance Snails"] {
        let said = stderr(&desk.run(call).success());
        assert!(!said.contains("warning"), "{call}: {said}");
    }
}

#[test]
fn a_papers_warning_reaches_json_and_the_page() {
    let desk = Desk::new();
    desk.write("lone.tex", PROJECT);
    let run = desk.run("rate lone.tex absent.md --json --html page.html").code(1);
    let page = String::from_utf8(desk.read("page.html")).unwrap();
    let linked = desk.run("cite link lone.tex --citance Snails --json").success();
    let converted = desk.run("data convert lone.tex --out out.jsonl --json").success();
    let checked = desk.run("data check lone.tex --json").success();
    for run in [&run, &linked, &converted, &checked] {
        assert!(json_lines(run)[0]["warnings"].to_string().contains("`more` is missing"), "{}", stdout(run));
    }
    assert!(page.contains("`more` is missing") && page.contains("absent.md"));
}

#[test]
fn what_repeats_is_summed_up_and_what_is_lost_is_all_named() {
    let desk = Desk::new();
    let row = |number| format!("p{number},{},snail {}\n", number % 2, number % 7);
    desk.write("short.csv", format!("id,decision,title,abstract\n{}", (0..100).map(row).collect::<String>()));
    let run = desk.run("train --data short.csv --kind logistic --out model --json").success();
    let said = stderr(&run);
    assert!(
        said.lines().count() == 4
            && said.contains("97 more like \"the row has only 3 of the 4 columns\": p3, p4,"),
        "{said}"
    );
    assert_eq!(json_lines(&run)[0]["warnings"].as_array().unwrap().len(), 4);

    desk.write("bad.jsonl", "oops\n".repeat(50) + "{\"id\": \"a\", \"title\": \"Snails\"}\noops\n");
    let said = stderr(&desk.run("segment bad.jsonl").code(1));
    assert!(said.lines().count() == 4 && said.ends_with(": bad.jsonl:4-50, 52\n"), "{said}");
}

#[test]
fn empty_and_unlabelled_papers_cost_a_warning() {
    let desk = Desk::new();
    let row = |number| format!("p{number},snail {},{}\n", number % 7, number % 2);
    let rows: String = (0..100).map(row).collect();
    desk.write("rows.csv", format!("id,title,decision\n{rows}empty,,1\ngone,Slugs,Withdrawn\n"));
    for call in ["train --data rows.csv --kind mnb --out model", "evaluate --data rows.csv --model model"] {
        let said = stderr(&desk.run(call).success());
        assert!(said.contains("rows.csv:102: passed over") && said.contains("1 withdrawn): gone"), "{said}");
    }
    desk.write_papers("fetched.jsonl", &[papers().remove(0), paperlens::Paper::new("blank")]);
    let run = desk.run("rate fetched.jsonl --json").success();
    assert!(json_lines(&run).len() == 1 && stderr(&run).contains("warning: blank: not rated"));
}

#[test]
fn rating_ignores_labels_and_the_user_maps_them() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "id,title,status,split\na,Snails,Minor revision,dev\nb,Tides,-1,dev\nc,Moss,Workshop,dev\n",
    );
    desk.write("odd.csv", "id,title,status,split,year\na,Snails,Minor revision,holdout,soon\n");
    assert_eq!(json_lines(&desk.run("rate t.csv odd.csv --json").success()).len(), 4);
    let mut convert = desk.command("data convert t.csv --out out.jsonl --json --decision -1=reject");
    let done =
        json_lines(&convert.args(["--decision", "minor revision=accept"]).assert().success()).remove(0);
    assert_eq!([&done["accepted"], &done["rejected"], &done["workshop"]], [1, 1, 1]);
    desk.refuses("data check t.csv --decision maybe", 2, &["VALUE=accept"]);
}

#[test]
fn text_stays_text_on_the_terminal() {
    let desk = Desk::new();
    let hostile = "a\nFORGED \u{9b}31m\u{1b}[2J\u{202e}\u{200f}\u{2028}\u{85}b";
    let paper = json!({"id": hostile, "title": [hostile], "abstract": [format!("We count many slow snails {hostile}")]});
    desk.write("one.jsonl", paper.to_string());
    desk.write("two.jsonl", format!("{paper}\n{paper}"));
    desk.write("c.txt", "They count snails \u{202e}.");
    desk.write("\u{202e}.md", markdown("Snails"));
    let calls = [
        "rate one.jsonl \u{202e}.md",
        "rate one.jsonl --csv",
        "rate one.jsonl --json",
        "segment one.jsonl",
        "segment one.jsonl --json",
        "data check two.jsonl",
        "data convert two.jsonl --out -",
        "train --data one.jsonl --out model",
        "cite link one.jsonl --citances c.txt",
        "cite summarize one.jsonl --citances c.txt",
    ];
    for call in calls {
        let run = desk.run(call);
        let shown = stdout(&run) + &stderr(&run);
        assert!(shown.contains("FORGED") && !shown.contains("\nFORGED"), "{call}: {shown}");
        assert!(
            !shown.contains(['\u{9b}', '\u{1b}', '\u{202e}', '\u{200f}', '\u{2028}', '\u{85}']),
            "{call}"
        );
    }
    assert_eq!(json_lines(&desk.run(calls[2]))[0]["id"], hostile);
}
