use std::fs;
use std::path::{Path, PathBuf};

use paper_corpus::write_atomically;
use serde_json::{Value, json};

use super::paperlens;

const HEADER: &str =
    "Citance Number,Reference Article,Citing Article,Reference Offset,Reference Text,Discourse Facet";
const CITANCES: &str =
    "Example and Sample (2020) count the birds by hand.\nTheir method beats the baseline.\n";

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples").join(name)
}

fn write(path: PathBuf, text: &str) {
    write_atomically(path, |out| out.write_all(text.as_bytes())).unwrap();
}

/// The exit status, standard output and standard error of `paperlens cite`.
pub(super) fn cite(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = paperlens().current_dir(folder).arg("cite").args(arguments).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

pub(super) fn lines_of_json(folder: &Path, arguments: &[&str]) -> Vec<Value> {
    let (status, out, err) = cite(folder, &[arguments, &["--json"]].concat());
    assert_eq!(status, 0, "{err}");
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Five topics to train on and six to test, laid out as the corpus's repository under `corpus`. Each has 30
/// sentences of nonsense, and 8 citances that repeat half of one.
pub(super) fn corpus() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("corpus/data");
    for id in 0..11 {
        let words =
            |sid: usize, count| Vec::from_iter((0..count).map(|at| format!("w{id}x{sid}x{at}"))).join(" ");
        let sentences: String =
            (1..=30).map(|sid| format!("<S sid=\"{sid}\">{}</S>", words(sid, 8))).collect();
        let (mut records, mut gold) = (String::new(), HEADER.to_owned());
        for sid in (1..=30).step_by(4) {
            let answer = format!("Reference Offset: {sid} | Discourse Facet: Aim_Citation");
            let text = words(sid, 4);
            records += &format!(
                "Citance Number: {sid} | Citing Article: C{sid} | Citation Text: {text} | {answer}\n"
            );
            gold += &format!("\n{sid},T{id},C{sid},{sid},<S>a</S>,Aim_Citation");
        }
        let topic =
            root.join(if id < 5 { "Training-Set-2018" } else { "Test-Set-2018" }).join(format!("T{id}"));
        write(topic.join("Reference_XML/paper.xml"), &format!("<PAPER>{sentences}</PAPER>"));
        write(topic.join("annotation/citances.ann.txt"), &records);
        write(root.join(format!("Test-Set-2018-Gold/Task1/T{id}_a.csv")), &gold);
        write(root.join(format!("Test-Set-2018-Gold/Task2/T{id}_a.human.txt")), &words(1, 8));
    }
    folder
}

#[test]
fn a_reworded_sentence_is_found_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let paper = paperlens::Reader::default().read_paper(sample("paper.md")).unwrap().paper;
    let cited =
        paper.methods.iter().filter(|text| !text.contains('<')).max_by_key(|text| text.len()).unwrap();
    let mut words: Vec<&str> = cited.split(' ').collect();
    words.rotate_left(4);
    let citance = format!("As in Example et al. (2020), {}", words.join(" "));
    for name in ["paper.tex", "paper.md", "paper.txt", "paper.tei.xml"] {
        let path = sample(name);
        let links = lines_of_json(folder.path(), &["link", path.to_str().unwrap(), "--citance", &citance]);
        let (link, best) = (&links[0], &links[0]["sentences"][0]);
        assert_eq!(
            (links.len(), &link["citance"], &best["text"]),
            (1, &json!(citance), &json!(cited)),
            "{name}"
        );
        assert!(best["sid"].is_u64() && best["score"].as_f64() > Some(0.3) && link["facets"][0].is_string());
    }
}

#[test]
fn a_file_of_citances_is_linked_and_summarised() {
    let (folder, paper) = (tempfile::tempdir().unwrap(), sample("paper.tex"));
    write(folder.path().join("c.txt"), CITANCES);
    let call = |command| [command, paper.to_str().unwrap(), "--citances", "c.txt", "--device", "auto"];
    let links = lines_of_json(folder.path(), &call("link"));
    assert!(links.iter().map(|link| link["citance"].as_str().unwrap()).eq(CITANCES.lines()));
    assert_eq!(cite(folder.path(), &call("link")).1.matches("\n  facets: ").count(), 2);

    let (status, summary, _) = cite(folder.path(), &call("summarize"));
    assert!(status == 0 && (100..=250).contains(&summary.split_whitespace().count()), "{summary}");
    let sentences = &lines_of_json(folder.path(), &call("summarize"))[0]["sentences"];
    assert!(
        sentences.as_array().unwrap().iter().map(|one| one["text"].as_str().unwrap()).eq(summary.lines())
    );
}

#[test]
fn a_trained_linker_is_run_and_scored() {
    let folder = corpus();
    let (status, out, err) = cite(folder.path(), &["train", "--data", "corpus", "--out", "m"]);
    assert_eq!((status, &*out), (0, "Saved a linker trained on 5 topics with 40 citances to m.\n"), "{err}");
    assert_eq!(cite(folder.path(), &["run", "--data", "corpus", "--out", "run", "--model", "m"]).0, 0);
    assert_eq!(fs::read_dir(folder.path().join("run")).unwrap().count(), 6);
    let scores = &lines_of_json(folder.path(), &["score", "--gold", "corpus", "--run", "run"])[0];
    for task in ["task1a", "task1b"] {
        assert_eq!([&scores[task]["tp"], &scores[task]["fn"]], [48, 0], "{scores}");
    }

    let rouge = &lines_of_json(folder.path(), &["rouge", "--data", "corpus", "--model", "m"])[0]["summaries"];
    // Each human summary is the paper's first sentence.
    assert_eq!((&rouge[1]["system"], &rouge[1]["recall"]), (&json!("first 250 words"), &json!(1.0)));
}

#[test]
fn a_run_replaces_only_an_earlier_run() {
    let folder = corpus();
    let run = |out| cite(folder.path(), &["run", "--data", "corpus", "--out", out]);
    assert_eq!([run("run").0, run("run").0], [0, 0]);
    write(folder.path().join("mine/T7.csv"), "My notes\n");
    for out in ["mine", "corpus/data/Test-Set-2018/T7/annotation", "corpus/data/Test-Set-2018-Gold/Task1"] {
        assert_eq!(run(out).0, 2, "{out}");
    }
    assert_eq!(fs::read_dir(folder.path().join("mine")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("mine/T7.csv")).unwrap(), "My notes\n");
}

#[test]
fn validation_sets_each_ablation_against_the_linker() {
    let rows = &lines_of_json(corpus().path(), &["validate", "--data", "corpus"])[0]["links"];
    assert_eq!((&rows[0]["system"], &rows[1]["system"]), (&json!("Linker"), &json!("without MatchPyramid")));
    let value = |row: usize, key: &str| rows[row]["task1a"][key]["value"].as_f64().unwrap();
    assert!(value(0, "f1") > 0.4);
    assert_eq!(value(3, "difference"), value(3, "f1") - value(0, "f1"));
}

#[test]
fn a_citance_without_content_is_warned_of_and_a_forgotten_one_refused() {
    let (folder, paper) = (tempfile::tempdir().unwrap(), sample("paper.tex"));
    let link = |citance| cite(folder.path(), &["link", paper.to_str().unwrap(), "--citance", citance]);
    let (status, _, err) = link("(Smith et al., 2019)");
    assert!(status == 0 && err.contains("citance 1 has no content word"), "{err}");
    assert_eq!(link("--json").0, 2);
}

#[test]
fn scores_are_as_worked_by_hand() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("gold/my_T_a.csv", "1,T,A,5,<S>a</S>,Aim_Citation\n2,T,A,6,<S>a</S>,Aim_Citation"),
        ("gold/U_a.csv", "1,U,A,5,<S>a</S>,Aim_Citation"),
        ("run/my_T.csv", "2,T,A,\"6,7,8,9\",<S>a</S>,aim citation"),
    ];
    files.iter().for_each(|(name, rows)| write(folder.path().join(name), &format!("{HEADER}\n{rows}\n")));
    let call = ["score", "--gold", "gold", "--run", "run"];
    let scores = &lines_of_json(folder.path(), &call)[0];
    let task = |name: &str| {
        ["tp", "fp", "fn", "precision", "recall", "f1", "macro"]
            .map(|key| scores[name][key].as_f64().unwrap())
    };
    assert_eq!(task("task1a"), [1.0, 3.0, 0.0, 0.25, 1.0, 0.4, 0.4]);
    assert_eq!(task("task1b"), [1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
    assert_eq!(lines_of_json(folder.path(), &[&call[..], &["--per-citance"]].concat())[0]["task1a"]["fn"], 1);
    let (_, out, err) = cite(folder.path(), &call);
    assert!(out.contains("0.400 [0.400, 0.400]") && err.contains("not scored: U"), "{out}{err}");
}

#[test]
fn bad_input_is_named() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path().join("p.xml"), "<PAPER><S sid=\"1\">Tides repeat.</S></PAPER>");
    write(folder.path().join("none.xml"), "<PAPER></PAPER>");
    write(folder.path().join("blank.txt"), "\n");
    let cases: [(&[&str], i32, &str); 10] = [
        (&["link", "p.xml", "--citance", " "], 2, "the citance is empty"),
        (&["link", "p.xml"], 2, "--citance"),
        (&["link", "p.xml", "--citance", "a", "--citances", "blank.txt"], 2, "cannot be used with"),
        (&["link", "none.xml", "--citance", "a"], 1, "none.xml: the reference paper has no sentences"),
        (&["link", "p.xml", "--citance", "a", "--model", "p.xml"], 1, "p.xml: not a Paperlens model"),
        (&["summarize", "p.xml", "--citances", "blank.txt"], 1, "blank.txt: there is no citance"),
        (&["train", "--data", "missing", "--out", "m"], 1, "error: missing: "),
        (&["run", "--data", ".", "--out", "run"], 1, "there is no topic"),
        (&["run", "--data", ".", "--out", "p.xml"], 2, "it is a file"),
        (&["score", "--gold", "missing", "--run", "."], 1, "error: missing: "),
    ];
    for (arguments, expected_status, expected) in cases {
        let (status, out, err) = cite(folder.path(), arguments);
        assert!(
            status == expected_status && out.is_empty() && err.contains(expected),
            "{arguments:?}: {err}"
        );
    }
}
