use serde_json::{Value, json};

use crate::paperlens;

/// Forty papers, of which the rejected half are anonymous.
fn leaky_corpus(last_line: &str) -> tempfile::NamedTempFile {
    let line = |index: usize| {
        let accepted = index.is_multiple_of(2);
        let authors = if accepted { format!("Example{index}") } else { "Anonymous authors".into() };
        format!(
            "{}\n",
            json!({"id": index, "title": "On Gulls and Piers", "authors": [authors], "accepted": accepted})
        )
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, (0..40).map(line).collect::<String>() + last_line).unwrap();
    file
}

#[test]
fn a_giveaway_is_shown() {
    let corpus = leaky_corpus("");
    let run = paperlens().args(["data", "check"]).arg(corpus.path()).assert().success().stderr("");
    let report = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(
        report.starts_with("Papers: 40; accepted 20 (50.0%), rejected 20 (50.0%), unlabelled 0\n"),
        "{report}"
    );
    assert!(
        report.contains("\"Anonymous authors\" (authors): 0 of 20 accepted, 20 of 20 rejected"),
        "{report}"
    );
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_checked() {
    let corpus = leaky_corpus("oops\n");
    let run =
        paperlens().args(["data", "check", "--json", "--max-words", "3"]).arg(corpus.path()).assert().code(1);
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains(":41: malformed JSON"));
    let report: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    assert_eq!([&report["papers"], &report["sections"][0]["words_cut"]], [40, 40]);
    let expected = json!({"kind": "phrase", "text": "Anonymous authors", "section": "authors", "accepted": 0, "rejected": 20});
    assert_eq!(report["giveaways"], json!([expected]));
}
