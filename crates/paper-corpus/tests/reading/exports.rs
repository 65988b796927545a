//! Records as other programs export them, and their decisions.

use paper_corpus::{Decision, Decisions, Labels, Reader};
use serde_json::{Value, json};

use crate::{Scratch, outcomes, paper, papers, refusal, segmented};

/// A note of the first API, and the same of the second.
fn notes(id: &str, venue: &str) -> [Value; 2] {
    let content = json!({"title": "Snails", "abstract": "We count.", "authors": ["Ada Example"], "venue": venue,
        "keywords": ["slow animals"], "TL;DR": "We count all of the snails."});
    let wrapped =
        content.as_object().unwrap().iter().map(|(key, value)| (key.clone(), json!({"value": value})));
    let wrapped = Value::Object(wrapped.collect());
    [content, wrapped].map(|content| json!({"id": id, "forum": id, "replyto": null, "content": content}))
}

#[test]
fn openreview_notes_are_read_in_every_layout() {
    let venues = ["ICLR 2024 poster", "Submitted to ICLR 2024", "ICLR 2024 Conference Withdrawn Submission"];
    for api in 0..2 {
        let all = Vec::from_iter(venues.map(|venue| notes(venue, venue)[api].clone()));
        let review =
            json!({"id": "r", "forum": "a", "replyto": "a", "content": {"title": "Official Review"}});
        let texts = [
            format!("{}\n{review}\n{}\n{}\n", all[0], all[1], all[2]),
            format!("{:#}", json!(all)),
            format!("{:#}", json!({"count": 3, "notes": all})),
            format!("{{\"notes\": {}, \"count\": 3}}\n{{\"notes\": {}}}", json!(all[..2]), json!(all[2..])),
        ];
        for text in texts {
            let scratch = Scratch::new();
            let read =
                Vec::from_iter(Reader::default().read(scratch.write("n.json", &text)).map(Result::unwrap));
            let labels = Vec::from_iter(read.iter().map(|read| read.paper.accepted));
            assert_eq!(labels, [Some(true), Some(false), None], "{text}");
            assert_eq!(read[2].decision, Some(Decision::Withdrawn));
            assert!(
                read.iter().all(|read| read.warnings.is_empty() && read.paper.r#abstract == ["We count."])
            );
            assert_eq!(read[0].paper.authors, ["Ada Example"]);
        }
        assert_eq!(paper("one.json", all[0].to_string()).id, venues[0]);
    }
}

#[test]
fn a_decision_may_be_a_reply_and_a_venue_may_say_none() {
    let [_, mut note] = notes("a", "A Journal");
    assert!(segmented("n.json", note.to_string()).warnings[0].contains("unknown decision `A Journal`"));
    let decision =
        json!({"id": "d", "forum": "a", "replyto": "a", "content": {"decision": {"value": "Reject"}}});
    note["details"] = json!({"directReplies": [decision]});
    assert_eq!(paper("n.json", note.to_string()).accepted, Some(false));

    let scratch = Scratch::new();
    let labels = Labels::read(scratch.write("l.json", json!({"notes": [decision]}).to_string())).unwrap();
    let table = scratch.write("t.csv", "id,title,venue\na,Snails,A Journal\nb,Tides,1\n");
    let done = Reader::default().convert([table], Some(&labels), scratch.path("out"), |_| {}).unwrap();
    assert_eq!((done.rejected, done.papers_without_label), (1, vec!["b".to_owned()]));
}

#[test]
fn zotero_is_read() {
    let text = "\u{feff}\"Key\",\"Item Type\",\"Publication Year\",\"Author\",\"Title\",\"Publication Title\",\
        \"Abstract Note\",\"Notes\"\n\"AB12\",\"preprint\",\"2021\",\"Example, Ada; Sample, Bob\",\"Snails\",\
        \"A Journal\",\"We count.\",\"I must read this again.\"\n";
    let read = segmented("library.csv", text);
    assert_eq!((read.paper.id.as_str(), read.paper.year), ("AB12", Some(2021)));
    assert_eq!(read.paper.authors, ["Ada Example", "Bob Sample"]);
    assert!(read.paper.r#abstract == ["We count."] && read.warnings.is_empty());
}

#[test]
fn text_under_unknown_keys_names_them() {
    for (name, text) in [
        ("c.jsonl", r#"{"id": "a", "blurb": "We count."}"#),
        ("c.json", r#"{"blurb": [{"title": "Snails"}]}"#),
        ("c.csv", "id,blurb\na,We count.\n"),
        ("c.csv", "id,title,blurb\na,,We count.\n"),
    ] {
        assert!(refusal(name, text).contains("`blurb`"), "{text}");
    }
    for (name, text) in [
        ("c.jsonl", r#"{"id": "a", "title": "Snails", "abstract": "We count.", "Full Text": "Many."}"#),
        ("c.json", r#"{"title": "Snails", "sections": [{"heading": "Method", "Full Text": ["Many."]}]}"#),
        ("c.csv", "title,Full Text\nSnails,Many\n"),
    ] {
        assert!(segmented(name, text).warnings[0].contains("`Full Text`"), "{text}");
    }
}

#[test]
fn a_column_of_scores_labels_nothing() {
    let scratch = Scratch::new();
    let table = |last: &str| format!("id,title,label\n{}z,T,{last}\n", "a,T,1.0\n".repeat(10_000));
    let lines = "{\"id\": 1, \"title\": \"T\", \"label\": 1}\n{\"id\": 2, \"title\": \"T\", \"label\": 4}";
    for (name, text) in [("t.csv", table("\"4,5\"")), ("c.jsonl", lines.into())] {
        let read = Vec::from_iter(Reader::default().read(scratch.write(name, text)).map(Result::unwrap));
        assert!(read.iter().all(|read| read.paper.accepted.is_none()), "{name}");
        assert!(read[0].warnings[0].contains("holds scores") && read[1].warnings.is_empty());
    }
    assert_eq!(papers("t.csv", table("0.0"))[0].accepted, Some(true));
    let reader = Reader::default().with_decisions(Decisions::default().with("4", Decision::Rejected));
    let labels =
        Vec::from_iter(reader.read(scratch.path("c.jsonl")).map(|read| read.unwrap().paper.accepted));
    assert_eq!(labels, [Some(true), Some(false)]);
}

#[test]
fn a_table_may_be_very_wide() {
    let columns: String = (0..20_000).map(|number| format!("embedding_{number},")).collect();
    let text = format!("{columns}id,title\n{}a,Snails\n", "0.5,".repeat(20_000));
    for name in ["wide.csv", "wide"] {
        assert_eq!(outcomes(name, &text), ["a"]);
    }
    let scratch = Scratch::new();
    let table = paper_corpus::table::Table::read(scratch.write("wide.csv", text)).unwrap();
    assert_eq!(table.column("title").unwrap(), 20_001);
}
