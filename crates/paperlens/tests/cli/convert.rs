use std::fs;

use assert_cmd::assert::Assert;
use tempfile::TempDir;

use crate::paperlens;

fn convert(labels: &str, more: &[&str]) -> (Assert, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.csv"), "id,title\na,Gulls\nb,Crabs\n").unwrap();
    fs::write(folder.path().join("l.csv"), labels).unwrap();
    let call = ["data", "convert", "--labels", "l.csv", "--out", "c.jsonl", "t.csv"];
    (paperlens().current_dir(&folder).args(call).args(more).assert(), folder)
}

#[test]
fn unmatched_papers_and_labels_are_reported() {
    let (run, folder) = convert("id,decision\na,Accept (Poster)\nz,reject\n", &[]);
    run.success()
        .stdout("Wrote 2 papers to c.jsonl: 1 accepted, 0 rejected, 1 unlabelled; 0 left out\n")
        .stderr("warning: papers without a label (1): b\nwarning: labels without a paper (1): z\n");
    assert_eq!(fs::read_to_string(folder.path().join("c.jsonl")).unwrap().lines().count(), 2);
}

#[test]
fn a_missing_paper_fails_the_run_but_not_the_rest() {
    let (run, _folder) = convert("a,1\nb,0\n", &["absent.tex", "--json"]);
    let done = crate::planted::json_lines(&run.code(1)).remove(0);
    assert_eq!(
        ["papers", "accepted", "rejected", "failed"].map(|key| done[key].as_u64().unwrap()),
        [2, 1, 1, 1]
    );
    assert!(
        done["papers_without_label"] == done["labels_without_paper"]
            && done["warnings"][0].to_string().contains("absent.tex")
    );
}

#[test]
fn an_unknown_label_stops_before_anything_is_written() {
    let (run, folder) = convert("id,decision\na,1\nb,maybe\n", &[]);
    let run = run.code(1).stdout("");
    assert!(run.get_output().stderr.starts_with(b"error: l.csv:3: paper `b`"));
    assert!(!folder.path().join("c.jsonl").exists());
}
