//! Markdown and TEI, as converters and people write them.

use crate::{paper, refusal, segmented};

#[test]
fn docling_headings_take_their_levels_from_the_numbers() {
    let read = paper(
        "a.md",
        "## Counting Gulls\n\n## Ada Example Bob van Sample ∗\n\nHarbour University\n\n{ada, bob}@example.org\n\n\
         ## Abstract\n\nWe count.\n\n## 1 Introduction\n\nGulls gather on the\n\n∗ Equal contribution.\n\n\
         1 The code is free.\n\nFigure 1: A gull.\n\n<!-- image -->\n\n(a) Its beak\n\n0.5\n\nAxis label\n\n\
         pier [1, 2].\n\n## 1.1 Our Plan\n\nFigure 1 shows one.\n\n## Contributions\n\n- We watch.\n\n\
         ## 2 A Simple Model\n\nIt adds.\n\n<!-- formula-not-decoded -->\n\n## Algorithm 1 ε Counting\n\n\
         Require: some gulls to count.\n\n- 1: add one\n\nTable 1: Counts.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n\
         It &amp; we stop.\n\n## 3 Conclusion\n\nMany came.\n\n## A Proofs\n\nNo.\n\n## A.1 More\n\nNo.\n\n\
         ## NeurIPS Paper Checklist\n\n## 1. Claims\n\nNo.\n\n## 2. Limitations\n\nNo.\n",
    );
    assert_eq!(read.title, "Counting Gulls");
    assert_eq!(read.authors, ["Ada Example", "Bob van Sample"]);
    assert_eq!(
        read.introduction,
        ["Gulls gather on the pier <cite>.", "Figure <ref> shows one.", "We watch."]
    );
    assert_eq!(read.methods, ["It adds.", "It & we stop."]);
    assert_eq!(read.conclusion, ["Many came."]);
}

#[test]
fn marker_links_its_citations_and_guesses_its_levels() {
    let read = paper(
        "a.md",
        "# Counting Gulls\n\nAda Example<sup>1</sup> Bob Sample<sup>2</sup>\n\n<sup>1</sup>Harbour Works\n\n\
         *Abstract*—We count.\n\n#### I. INTRODUCTION\n\nGulls gather<sup>3</sup> [\\[1\\]](#page-9-0).\n\n\
         <sup>3</sup>At noon, mostly.\n\n![](_page_0_Figure_1.jpeg)\n\nFig. 1. A gull.\n\n# A. Plan\n\nWe watch.\n\n\
         ### <span id=\"page-1-0\"></span>**II. COUNTING**\n\nLet $n$ grow.\n\n$$\nn = 1\n\n- 2\n$$\n\n\
         ## III. CONCLUSION\n\nMany came.\n\n## REFERENCES\n\n- [1] No.\n",
    );
    assert_eq!(read.authors, ["Ada Example", "Bob Sample"]);
    assert_eq!(read.r#abstract, ["We count."]);
    assert_eq!(read.introduction, ["Gulls gather <cite>.", "We watch."]);
    assert_eq!(read.methods, ["Let <math> grow."]);
    assert_eq!(read.conclusion, ["Many came."]);
}

#[test]
fn nougat_leaves_tex_in() {
    let read = paper(
        "a.mmd",
        "# Counting Gulls\n\nAda Example\nHarbour University\n\n###### Abstract\n\nWe count.\n\n## 1 Introduction\n\n\
         Let \\(a_1 * b_1\\) grow \\[sic\\].\n\n\\[a=b\\tag{1}\\]\n\n\\begin{table}\n\\begin{tabular}{l} No \\\\\n\n\
         \\end{tabular}\n\\end{table}\nTable 1: Counts.\n\nFootnote 1: No.\n\n### Plan\n\nIt costs $5 or $6.\n",
    );
    assert_eq!(read.authors, ["Ada Example"]);
    assert_eq!(read.r#abstract, ["We count."]);
    assert_eq!(read.introduction, ["Let <math> grow [sic].", "It costs $5 or $6."]);
}

#[test]
fn people_write_metadata_keys_and_links() {
    let read = paper(
        "a.md",
        "---\ntitle: \"Gulls: A Count\"\nauthor:\n  - name: Ada Example\n    affiliation:\n      - name: Harbour Works\n\
         \x20 - Bob Sample\nabstract: |\n  We count\n  gulls.\n---\n\nIntroduction\n============\n\n\
         Gulls gather [@a; @b], as @c says in Figure @fig:x.[^1] See [our page](https://example.org).\n\n\
         [^1]: No.\n\n<!-- No. -->\n\n    An indented paragraph stays.\n\n    count = 0\n\n\
         # Counting {#sec:c}\n\nWe ~~never~~ add `one`.\n\n<table><tr><td>No.</td></tr></table>\n\n\
         **References**\n\nNo.\n",
    );
    assert_eq!(read.title, "Gulls: A Count");
    assert_eq!(read.authors, ["Ada Example", "Bob Sample"]);
    assert_eq!(read.r#abstract, ["We count gulls."]);
    let expected = [
        "Gulls gather <cite>, as <cite> says in Figure <ref>.",
        "See our page.",
        "An indented paragraph stays.",
    ];
    assert_eq!(read.introduction, expected);
    assert_eq!(read.methods, ["We add one."]);
}

#[test]
fn bold_lines_serve_as_headings() {
    let read = paper(
        "a.md",
        "**Gulls**\n\n**Ada Example**\n\n**Introduction**\n\nThey gather.\n\n**Counting**\n\nWe add.\n",
    );
    assert_eq!((read.title.as_str(), &read.authors[..]), ("Gulls", &["Ada Example".to_owned()][..]));
    assert_eq!([read.introduction, read.methods], [["They gather."], ["We add."]]);
}

#[test]
fn short_sections_are_not_taken_for_front_matter() {
    let read =
        paper("a.md", "# 10 Years of Gulls\n\n## Piers\n\nGulls gather.\n\n## Conclusion\n\nMany came.\n");
    assert_eq!(read.title, "10 Years of Gulls");
    assert_eq!([read.methods, read.conclusion], [["Gulls gather."], ["Many came."]]);
}

#[test]
fn line_numbers_go_and_other_numbers_stay() {
    let lines: String = (14..44).map(|line| format!("We saw 500 gulls on {line} the pier. ")).collect();
    let read = paper("a.md", format!("## Gulls\n\n## 1 Introduction 13\n\n{lines}\n"));
    assert_eq!(read.introduction, ["We saw 500 gulls on the pier."; 30]);
    let few = paper("a.md", "## Gulls\n\n## 1 Introduction\n\nWe saw 14 then 15 then 16 gulls.\n");
    assert_eq!(few.introduction, ["We saw 14 then 15 then 16 gulls."]);
}

fn tei(body: &str) -> String {
    format!(
        "<TEI xmlns=\"http://www.tei-c.org/ns/1.0\"><teiHeader><fileDesc><titleStmt><title>Gulls &amp; Piers</title>\
         <funder><orgName>No</orgName></funder></titleStmt><sourceDesc><biblStruct><analytic>\
         <author><persName><roleName>Dr</roleName><forename>Zo&#235;</forename><forename>B</forename>\
         <surname>Example</surname></persName><email>z@example.org</email></author>\
         <author><affiliation><orgName>Harbour Works</orgName></affiliation></author><title>Again</title>\
         </analytic></biblStruct></sourceDesc></fileDesc><profileDesc><abstract><div><head>Aims</head>\
         <p><s>We count.</s><s>It works.</s></p></div></abstract></profileDesc></teiHeader>\n\
         <text><body>{body}</body><back><div type=\"annex\"><div><p>No.</p></div></div></back></text></TEI>"
    )
}

#[test]
fn grobid_divisions_are_flat_and_its_marks_take_brackets() {
    let read = paper(
        "a.xml",
        tei(
            "<div><head n=\"1.\">Introduction</head><p>Gulls gather <ref type=\"bibr\">(Example, 2013;</ref>\
             <ref type=\"bibr\">Sample, 2014)</ref>, mostly<ref type=\"foot\">1</ref> at noon (e.g., \
             <ref type=\"bibr\">Example, 2015)</ref>.</p></div>\
             <div><head n=\"1.1\">Plan</head><p>See Table <ref type=\"table\">2</ref>.</p></div>\
             <div><head>Outline</head><p>We watch.</p><formula>n = 1<label>(1)</label></formula></div>\
             <div><head n=\"2\">Counting</head><p>We add.</p></div>\
             <div><head>Conclusion</head><p>Many came.</p></div>\
             <figure><head>Figure 1</head><figDesc>No.</figDesc></figure><note place=\"foot\"><p>No.</p></note>",
        ),
    );
    assert_eq!(
        (read.title.as_str(), &read.authors[..]),
        ("Gulls & Piers", &["Zoë B Example".to_owned()][..])
    );
    assert_eq!(read.r#abstract, ["We count.", "It works."]);
    assert_eq!(
        read.introduction,
        ["Gulls gather <cite>, mostly at noon <cite>.", "See Table <ref>.", "We watch."]
    );
    assert_eq!([read.methods, read.conclusion], [["We add."], ["Many came."]]);
}

#[test]
fn nested_divisions_follow_their_parent() {
    let body = "<div><head>Introduction</head><div><head>Plan</head><p>We watch.</p></div></div>\
                <div><head>Counting</head><p>We add.</p></div>";
    let read = paper("a.xml", tei(body));
    assert_eq!([read.introduction, read.methods], [["We watch."], ["We add."]]);
}

#[test]
fn broken_xml_is_refused_and_declared_entities_are_not_expanded() {
    assert!(refusal("a.xml", tei("<p>Open</div>")).starts_with("a.xml:2: malformed XML"));
    assert_eq!(
        refusal("a.xml", "<TEI>\n<text><body>"),
        "a.xml:2: malformed XML: the file ends inside <body>"
    );
    let body = tei("<div><head>Introduction</head><p>We &x; watch.</p></div>");
    let read = segmented("a.xml", format!("<!DOCTYPE TEI [<!ENTITY x \"never\">]>{body}"));
    assert_eq!(read.paper.introduction, ["We watch."]);
    assert!(read.warnings[0].contains("`&x;`"));
}
