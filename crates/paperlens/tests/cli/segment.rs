use serde_json::Value;

use crate::paperlens;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/paper.tex");

#[test]
fn a_person_sees_where_each_heading_went() {
    let run = paperlens().args(["segment", SAMPLE]).assert().success().stderr("");
    let shown = String::from_utf8_lossy(&run.get_output().stdout);
    let rows: Vec<String> =
        shown.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = [
        "authors The Paperlens Contributors",
        "methods 3 Margins at common sizes",
        "dropped (acknowledgements) 0 Acknowledgements",
    ];
    for row in expected {
        assert!(rows.iter().any(|found| found == row), "{row} in {shown}");
    }
}

#[test]
fn a_bad_paper_is_named_and_the_rest_are_printed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scan.pdf"), "%PDF-1.5").unwrap();
    std::fs::write(folder.path().join("note.md"), "# Gulls\n\n## Introduction\n\nThey gather.").unwrap();
    let run = paperlens()
        .current_dir(&folder)
        .args(["segment", "--json", "scan.pdf", SAMPLE, "note.md"])
        .assert()
        .code(1);
    let [out, messages] =
        [&run.get_output().stdout, &run.get_output().stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let lines: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!([&lines[0]["id"], &lines[1]["id"]], ["paper", "note"]);
    assert_eq!(lines[0]["warnings"], serde_json::json!([]));
    assert_eq!(
        [&lines[1]["introduction"][0], &lines[1]["warnings"][0]],
        ["They gather.", "no abstract found"]
    );
    assert!(
        messages.contains("error: scan.pdf: this PDF is damaged")
            && messages.contains("warning: note: no abstract found")
    );
}

#[test]
fn a_path_is_required() {
    paperlens().arg("segment").assert().code(2).stdout("");
}
