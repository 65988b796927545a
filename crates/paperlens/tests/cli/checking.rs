//! `cite list`, `cite link --from` and `cite check`.

use serde_json::{Value, json};

use crate::planted::{Desk, json_lines, stderr, stdout};

const CITING: &str = include_str!("../../../../samples/citing.md");
const CITED: &[u8] = include_bytes!("../../../../samples/paper.pdf");

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("citing.md", CITING);
    std::fs::create_dir(desk.path("papers")).unwrap();
    desk.write("papers/sample.pdf", CITED);
    desk
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn each_entry_is_listed_with_its_citances() {
    let desk = desk();
    let entries = json_lines(&desk.run("cite list citing.md --json").success());
    assert_eq!(
        Vec::from_iter(entries.iter().map(|entry| entry["citances"].as_array().unwrap().len())),
        [3, 1, 1]
    );
    assert_eq!(
        entries[2],
        json!({
            "key": "3",
            "text": "L. D. Brown, T. T. Cai and A. DasGupta. Interval estimation for a binomial proportion. Statistical Science, 2001.",
            "title": "Interval estimation for a binomial proportion",
            "authors": ["L. D. Brown", "T. T. Cai", "A. DasGupta"],
            "year": 2001,
            "doi": null,
            "arxiv": null,
            "warnings": [],
            "citances": ["The usual interval for a proportion also covers the truth less often than it promises [2, 3]."],
        })
    );
    assert!(
        stdout(&desk.run("cite list citing.md").success()).contains("\n  Discussion: Papers of one year")
    );
}

#[test]
fn an_unreadable_reference_is_named_and_the_rest_are_done() {
    let desk = desk();
    desk.write("papers/broken.pdf", "%PDF-1.4\nnothing");
    let run = desk.run("cite check citing.md --references papers --json").code(1);
    assert!(stderr(&run).contains("error: papers/broken.pdf: "), "{}", stderr(&run));
    let [fair, _, misplaced, missing, _] = &json_lines(&run)[..] else { panic!("{}", stdout(&run)) };
    assert_eq!((text(&fair["key"]), text(&fair["reference"])), ("1", "papers/sample.pdf"));
    let best = &fair["sentences"][0];
    assert!(text(&best["text"]).starts_with("Halving it therefore takes four times"), "{best}");
    assert_eq!((&best["heading"], &best["page"]), (&json!("Method"), &json!(2)));
    assert!(misplaced["support"].as_f64() < fair["support"].as_f64());
    assert!(text(&misplaced["warnings"][0]).contains("support is low"));
    assert_eq!(
        [&missing["key"], &missing["reference"], &missing["sentences"]],
        [&json!("2"), &json!(null), &json!([])]
    );
}

#[test]
fn the_citances_of_one_paper_are_found_by_its_entry() {
    let desk = desk();
    let from = json_lines(&desk.run("cite link papers/sample.pdf --from citing.md --json").success());
    let checked = json_lines(&desk.run("cite check citing.md --references papers --json").success());
    assert!(
        from.iter().map(|link| &link["sentences"]).eq(checked[..3].iter().map(|link| &link["sentences"]))
    );

    desk.write(
        "other.md",
        "# Gulls\n\n## Introduction\n\nThey gather.\n\n## Appendix\n\nThe interval covers the truth.\n",
    );
    desk.refuses("cite link other.md --from citing.md", 1, &["citing.md", "other.md", "--key"]);
    desk.refuses("cite link other.md --from citing.md --key 9", 1, &["`9`"]);
    let keyed = json_lines(&desk.run("cite link other.md --from citing.md --key 2 --json").success());
    assert_eq!(keyed[0]["sentences"][0]["section"], "appendix");
    desk.refuses("cite link other.md --citances citing.md", 1, &["citing.md", "--from"]);
    desk.refuses("cite link other.md --citances papers/sample.pdf", 1, &["--from"]);
}

#[test]
fn the_page_puts_the_weakest_support_first_and_keeps_text_as_text() {
    let desk = desk();
    desk.write("citing.md", CITING.replace("referees", r"\<script\>referees\</script\>"));
    for _ in 0..2 {
        desk.run("cite check citing.md --references papers --html papers/check.html").success();
    }
    let page = String::from_utf8(desk.read("papers/check.html")).unwrap();
    let first = page.split("<article").nth(1).unwrap();
    assert!(first.contains("Fatigue") && first.contains("&lt;script&gt;"), "{first}");
    assert_eq!(page.matches("<article").count(), 3);
    for part in ["does not judge whether a claim is true", "<mark>Halving</mark>", ", page 2", "E. B. Wilson"]
    {
        assert!(page.contains(part), "{part}");
    }
    assert!(!["<script", "src=", "url(", "href=\"http"].iter().any(|part| page.contains(part)));
    desk.refuses("cite check citing.md --references papers --html papers/sample.pdf", 2, &["would replace"]);
    assert_eq!(desk.read("papers/sample.pdf"), CITED);
}
