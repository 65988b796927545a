//! Tables, JSON in its layouts, and the two data sets.

use paper_corpus::{Limits, Reader, Split};
use serde_json::json;

use crate::{Scratch, latex, outcomes, paper, papers};

#[test]
fn a_table_needs_no_ids() {
    let table = "Title,Author(s),Abstract,Decision\nGulls,Ada Example,\"We count $n$.\nIt works.\",Accept (Oral)\nCrabs,,,\n";
    let read = papers("birds.csv", table);
    assert_eq!((read[0].id.as_str(), read[0].accepted), ("birds-1", Some(true)));
    assert_eq!(read[0].r#abstract, ["We count <math>.", "It works."]);
    assert_eq!((read[1].id.as_str(), read[1].accepted), ("birds-2", None));
}

#[test]
fn authors_are_separated_in_the_usual_ways() {
    let spellings = [
        "Ada Example, Bob van Sample",
        "Ada Example and Bob van Sample",
        "Ada Example, and Bob van Sample",
        "Ada Example; Bob van Sample",
        "Ada Example|Bob van Sample",
        "Example, Ada; van Sample, Bob",
        "Example, Ada and van Sample, Bob",
        "['Ada Example', 'Bob van Sample']",
        "[\"Ada Example\", \"Bob van Sample\"]",
    ];
    let names = |text: &str| paper("a.jsonl", json!({"id": "a", "authors": text}).to_string()).authors;
    for text in spellings {
        assert_eq!(names(text), ["Ada Example", "Bob van Sample"], "{text}");
    }
    assert_eq!(names("A. Example, B. Sample"), ["A. Example", "B. Sample"]);
    assert_eq!(names("Example, A., Sample, B. C."), ["A. Example", "B. C. Sample"]);
    assert_eq!(names("Ada Example, Jr., Bob Sample"), ["Ada Example Jr.", "Bob Sample"]);
}

#[test]
fn a_bad_row_hides_no_other() {
    let table = "id,title,decision\na,\"Never closed,1\nb,Fine,0\nc,\"Two\nlines\",1\nd,One, two,1\ne,Fine,maybe\n,Fine,1\nf,Fine,0";
    let expected = [
        "t.csv:2: a quoted cell is not closed",
        "b",
        "c",
        "t.csv:6: the header has 3 columns and this row has 4",
        "t.csv:7: `decision`: unknown decision `maybe`",
        "t.csv:8: the paper has no `id`",
        "f",
    ];
    let found = outcomes("t.csv", table);
    assert!(
        found.len() == 7 && found.iter().zip(expected).all(|(found, start)| found.starts_with(start)),
        "{found:?}"
    );
}

#[test]
fn quotes_in_tsv_need_not_be_quoting() {
    let read = papers("t.tsv", "id\ttitle\na\t\"Gulls\" Again\nb\t\"Open\nc\t\"Quoted\"\n");
    assert_eq!(
        read.iter().map(|paper| &paper.title).collect::<Vec<_>>(),
        ["\"Gulls\" Again", "\"Open", "Quoted"]
    );
}

#[test]
fn json_records_are_found_in_every_layout() {
    let records = json!([{"id": "a", "title": "Brace } \" ]"}, {"id": "b", "title": "Slash \\"}]);
    let keyed = json!({"a": {"title": records[0]["title"]}, "b": {"title": records[1]["title"]}});
    let expected = papers("c.jsonl", format!("{}\n{}", records[0], records[1]));
    assert_eq!(expected[1].title, "Slash \\");
    let pretty = format!("{:#}\n{:#}", records[0], records[1]);
    for text in [records.to_string(), format!("{records:#}"), keyed.to_string(), format!("{keyed:#}"), pretty]
    {
        assert_eq!(papers("c", &text), expected, "{text}");
    }
}

#[test]
fn a_bad_record_hides_no_other() {
    let lines = outcomes("c.jsonl", "oops\n{\"id\": \"b\",\n{\"id\": \"c\"}\n");
    assert!(
        lines[0].starts_with("c.jsonl:1: malformed")
            && lines[1].starts_with("c.jsonl:2: malformed")
            && lines[2] == "c"
    );
    let list = outcomes("c.json", "[{\"id\":\n oops},\n{\"id\": \"b\"},\n{\"id\": ");
    assert!(list[0].starts_with("c.json:2: malformed JSON"), "{list:?}");
    assert_eq!(list[1..], ["b", "c.json:4: malformed JSON: the file ends inside this record"]);
}

#[test]
fn aapr_is_labelled_by_venue_and_survives_bad_latex() {
    let record = |venue: &str, source: String| {
        json!({"abstract": "We count.", "authors": "Ada Example, Bob Sample", "category": "cs",
               "tex_data": source, "title": "Gulls", "venue": venue})
    };
    let scratch = Scratch::new();
    scratch.write(
        "aapr/data1",
        json!({"1": record("ACL", latex("Other")), "2": record("CoRR", latex("T"))}).to_string(),
    );
    scratch.write(
        "aapr/data2",
        json!({"3": record("No", latex("T").replace("Tides", &"{".repeat(50)))}).to_string(),
    );
    let mut limits = Limits::default();
    limits.group_depth = 10;
    let read: Vec<_> =
        Reader::default().with_limits(limits).read(scratch.path("aapr")).map(Result::unwrap).collect();
    let labels: Vec<_> = read.iter().map(|read| (read.paper.id.as_str(), read.paper.accepted)).collect();
    assert_eq!(labels, [("1", Some(true)), ("2", Some(false)), ("3", Some(false))]);
    assert_eq!(
        (read[0].paper.title.as_str(), read[0].paper.introduction[0].as_str()),
        ("Gulls", "Tides repeat.")
    );
    assert_eq!(read[2].paper.authors, ["Ada Example", "Bob Sample"]);
    assert_eq!(read[2].paper.r#abstract, ["We count."]);
    assert!(read[2].warnings[0].contains("group_depth"), "{:?}", read[2].warnings);
}

#[test]
fn peerread_joins_reviews_to_parses_and_keeps_its_splits() {
    let scratch = Scratch::new();
    let parse = json!({"name": "1.pdf", "metadata": {"title": "GULLS", "authors": ["Ada Example"], "abstractText": null,
        "sections": [{"heading": "1 Introduction", "text": "Gulls gather on the pier when the boats come in."}]}});
    let review = |accepted| {
        json!({"id": 1, "title": "Gulls", "abstract": "We count.", "accepted": accepted}).to_string()
    };
    scratch.write("acl/train/reviews/1.json", review(true));
    let parse_file = scratch.write("acl/train/parsed_pdfs/1.pdf.json", format!("{parse:#}"));
    scratch.write("acl/dev/reviews/2.json", review(false));
    scratch.write("acl/test/reviews/3.json", "{");
    let read: Vec<_> = Reader::default().read(scratch.path("acl")).collect();
    let [Ok(whole), Ok(unparsed), Err(broken)] = &read[..] else { panic!("{read:?}") };
    let paper = &whole.paper;
    assert_eq!(
        (paper.title.as_str(), paper.accepted, paper.split),
        ("Gulls", Some(true), Some(Split::Train))
    );
    assert_eq!((paper.authors.len(), paper.r#abstract.len(), paper.introduction.len()), (1, 1, 1));
    assert_eq!((unparsed.paper.id.as_str(), unparsed.paper.split), ("2", Some(Split::Validation)));
    assert!(unparsed.warnings[0].contains("parsed_pdfs"));
    assert!(scratch.short(broken).starts_with("acl/test/reviews/3.json:1: malformed JSON"));
    let alone = Reader::default().read_paper(parse_file).unwrap().paper;
    assert_eq!((alone.id.as_str(), &alone.introduction), ("1", &paper.introduction));
}
