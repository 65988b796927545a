//! What journals' classes and converters do to a paper, beyond the cases in `tests/data/reading`.

use paper_corpus::Section;

use crate::{paper, segmented};

/// The sections of the body, with `/` between them and `|` between sentences.
fn body(name: &str, content: &str) -> String {
    let paper = paper(name, content);
    Section::BODY.map(|section| paper.section(section).join("|")).join("/")
}

fn with_front(front: &str) -> String {
    format!("{front}\n\n## Abstract\n\nWe count.\n\n## 1 Introduction\n\nGulls gather.\n")
}

#[test]
fn notices_go_and_prose_about_them_stays() {
    let notices = [
        "© 2031 Harbour Works. All rights reserved.",
        "978-1-0000-0000-0/31/$31.00 ©2031 IEEE",
        "38th Conference on Gulls and Piers (GaP 2031).",
        "Received: 3 May 2031; Accepted: 4 June 2031",
        "Manuscript received May 3, 2031; revised June 4, 2031.",
        "*Corresponding author: ada@example.org",
        "This work is licensed under a Creative Commons Attribution 4.0 License.",
        "Harbour University, Pier Town. Correspondence to: Ada Example <ada@example.org>.",
        "GaP ’31, August 3–7, 2031, Pier Town, Norway",
        "Index Terms-gulls, piers",
        "KEY WORDS gulls · piers",
    ];
    let prose = [
        "Copyright law has covered maps since 1790.",
        "Received signals fell sharply during 2020.",
        "Keywords are chosen by hand.",
    ];
    for name in ["a.md", "a.txt"] {
        let marks = if name == "a.md" { "## " } else { "" };
        let read = |text: &str| {
            paper(name, format!("Gulls\n\n{marks}1 Introduction\n\nGulls gather.\n\n{text}\n\nThey feed.\n"))
                .introduction
        };
        notices
            .into_iter()
            .for_each(|text| assert_eq!(read(text), ["Gulls gather.", "They feed."], "{name}"));
        prose
            .into_iter()
            .for_each(|text| assert_eq!(read(text), ["Gulls gather.", text, "They feed."], "{name}"));
    }
    let source = "# Gulls\n\n## Abstract\n\nWe count. Keywords: gulls; piers\n\n**Keywords:**\n\ngulls, piers\n\n## 1 Introduction\n\nThey gather.";
    assert_eq!(body("a.md", source), "We count./They gather.///");
}

#[test]
fn a_journals_labels_are_no_title() {
    for above in [
        "# RESEARCH ARTICLE\n\n# Open Access",
        "# Journal of Gull Studies",
        "Article\n\nhttps://doi.org/10.1000/1",
        "# Seabirds",
    ] {
        let read =
            paper("a.md", with_front(&format!("{above}\n\n# Counting the Gulls of a Pier\n\nAda Example")));
        assert_eq!(
            (read.title.as_str(), read.authors.join("|")),
            ("Counting the Gulls of a Pier", "Ada Example".into()),
            "{above}"
        );
    }
    assert_eq!(paper("a.md", with_front("# Open Science\n\nAda Example")).title, "Open Science");
    assert_eq!(
        paper("a.txt", "OPEN\nCounting Gulls\nAda Example\nAbstract\nWe count.").title,
        "Counting Gulls"
    );
}

#[test]
fn authors_are_told_from_what_shares_their_line() {
    for front in [
        "Ada Example Harbour Institute ae@example.org Bo van Sample Department of Piers bo.sample@example.org",
        "**Ada Example** Harbour University\n\n**Bo van Sample** Pier College",
        "Ada Example University of Piers\n\nBo van Sample Pier Town College",
        "Ada Example a,b, Bo van Sample c,*\n\na Harbour University",
        "| Ada Example | Bo van Sample |\n|---|---|\n| Harbour University | Pier Town |",
        "Ada Example\nHarbour University\nae@example.org\nBo van Sample\nPier College\n\nProject Page",
        "Ada Example Gullsoft ae@example.org\n\nBo van Sample Pier Labs bs@example.org",
        "Ada Example, PhD; Bo van Sample, MD",
        "Ada $\\mathbf { E x a m p l e } ^ { 1 }$ , Bo van Sample $^ { 2 }$\n\n1 Harbour University",
        "Ada Example\n\nBo van Sample\n\nGarden Valley University\n\nNew York, USA\n\nPier Town Research Institute",
    ] {
        assert_eq!(
            paper("a.md", with_front(&format!("# Gulls\n\n{front}"))).authors,
            ["Ada Example", "Bo van Sample"],
            "{front}"
        );
    }
}

#[test]
fn names_in_capitals_stand_between_their_affiliations() {
    let front = "# Gulls\n\nADA EXAMPLE, Harbour University, USA BO SAMPLE, Pier College, UK";
    assert_eq!(paper("a.md", with_front(front)).authors, ["ADA EXAMPLE", "BO SAMPLE"]);
}

#[test]
fn headings_are_dug_out_of_paragraphs() {
    const EXPECTED: &str = "We count./Gulls gather.|See Section <ref> METHOD for more./Others looked./LLM agents add.|We mark./Many came.";
    for headings in [
        [
            "1 INTRODUCTION",
            "2 RELATED WORK",
            "3 COUNTING BY NIGHT",
            "3.1 MARKS",
            "4 CONCLUSION AND FUTURE WORK",
            "REFERENCES",
        ],
        [
            "1. Introduction",
            "2. Related Work",
            "**3. Counting by night**",
            "**3.1. Marks**",
            "4. Conclusions",
            "References",
        ],
        ["I. INTRODUCTION", "II. RELATED WORK", "III. COUNTING", "", "IV. CONCLUSION", "REFERENCES"],
        ["INTRODUCTION", "RELATED WORK", "COUNTING BY NIGHT", "", "CONCLUSION", "REFERENCES"],
    ] {
        let [opening, related, method, part, closing, references] = headings;
        let source = format!(
            "# Gulls\n\n## Abstract\n\nWe count. {opening} Gulls gather. See Section 3 METHOD for more. {related} Others looked. \
             {method} LLM agents add. {part} We mark. {closing} Many came. {references} Ada Example. Piers. 2001.\n"
        );
        assert_eq!(body("a.md", &source), EXPECTED, "{opening}");
    }
    let filler = "Gulls gather on the pier. ".repeat(12);
    let read =
        paper("a.txt", format!("Gulls\nABSTRACT We count. 1 INTRODUCTION {filler}2 CONCLUSION Many came.\n"));
    assert_eq!((read.title.as_str(), read.introduction.len(), read.conclusion.len()), ("Gulls", 12, 1));
}

#[test]
fn the_parts_of_an_abstract_and_the_items_of_a_list_are_no_headings() {
    let source = "# Gulls\n\n## Abstract\n\nBACKGROUND Gulls are loud. METHODS We count.\n\n**Conclusions:** Many came.\n\n\
        ## Introduction\n\nWe do this:\n\n1. Introduction of the bait\n2. Results\n\nPrevious work disagrees. We go on.\n";
    let read = paper("a.md", source);
    assert_eq!([read.r#abstract.len(), read.introduction.len()], [3, 5], "{read:?}");
}

#[test]
fn a_submission_loses_its_bold_numbers_and_its_second_copies() {
    let source = "Under review as a conference paper at ICLR 2031\n\n**003 004 005 006 007 008 009 010 011**\n\n\
        **012 Abstract 013** We count the gulls of one pier with no equip- **014** ment. **015 016 1 Introduction 017** Gulls \
        gather on every pier of the long northern **018** coast in winter. **019 020 021** Figure 1: A gull. **022 023 024** \
        They feed at noon. **025 026 2 Counting gulls 027** We add.\n\n# **000** Gulls of **001 002** the Pier\n\n\
        ## **Anonymous authors**\n\nGulls gather on every pier of the long northern coast in winter.\n\n1\n\n\
        > **028 3 Conclusion 029** Many came.\n";
    let expected = "We count the gulls of one pier with no equipment./\
        Gulls gather on every pier of the long northern coast in winter.|They feed at noon.//We add./Many came.";
    assert_eq!(body("a.txt", source), expected);
    assert_eq!(paper("a.txt", source).title, "Gulls of the Pier");
}

#[test]
fn a_heading_and_its_paragraph_may_share_their_markup() {
    for text in [
        "**1. Introduction.** Gulls gather on piers.\n\n**2. Conclusion.** Many came to the pier.",
        "## 1 Introduction Gulls gather on piers.\n\n## 2 CONCLUSION Many came to the pier.",
    ] {
        let source = format!("# Gulls\n\n## Abstract\n\nWe count.\n\n{text}\n");
        assert_eq!(body("a.md", &source), "We count./Gulls gather on piers.///Many came to the pier.");
    }
}

#[test]
fn a_label_lasts_until_the_next() {
    let source = "# Gulls\n\n## Introduction\n\nThey gather.\n\n**Prior work.** Others looked.\n\nFew counted.\n\n\
        **Our part.** We count.\n\n## Results\n\n**Setup.** We add.\n\n*Conclusion.*—Many came.\n";
    assert_eq!(
        body("a.md", source),
        "/They gather.|We count./Others looked.|Few counted./Setup.|We add./Many came."
    );
}

#[test]
fn ligatures_are_spelled_and_losses_are_named() {
    let text = "The e /uniFB00 ect of in /uniFB02 uenza on a /uniFB01 eld is de /uniFB01 ned by a cuto /uniFB00 value, signi fi cantly.";
    let source = with_front("# Gulls")
        + "\n"
        + text
        + "\n\n[MISSING_PAGE_FAIL:4]\n\n"
        + &"GLYPH&lt;28&gt; ".repeat(20);
    let read = segmented("a.md", source);
    assert_eq!(
        read.paper.introduction[1..],
        ["The effect of influenza on a field is defined by a cutoff value, significantly."]
    );
    let expected = [
        "the converter could not read 1 of the pages (4)",
        "the converter could not read 20 glyphs, which were left out",
    ];
    assert_eq!(read.warnings[..2], expected);
}

#[test]
fn a_body_with_no_heading_earns_a_warning() {
    let paragraph = "Gulls gather on the pier. ".repeat(20) + "\n\n";
    let read = segmented("a.md", format!("# Gulls\n\n## Abstract\n\n{}", paragraph.repeat(8)));
    assert_eq!([read.paper.r#abstract.len(), read.paper.methods.len()], [20, 140]);
    assert_eq!(
        read.warnings[0],
        "no heading ends the abstract, so what follows its opening counts as methods"
    );
    let read = segmented("a.txt", format!("Gulls\n\n{paragraph}"));
    assert!(read.warnings[0].starts_with("no section heading was found"));
}

#[test]
fn quarto_and_r_markdown_keep_only_their_prose() {
    let source = r#"---
# A comment
title: "Counting *Larus*^[No.]"
author:
  - name:
      given: Ada
      family: Example
    affiliations:
      - name: Harbour Works
  - Bo Sample^1^
format:
  pdf:
    title: No
bibliography: works.bib
---

```{r setup, include=FALSE}
# Introduction
x <- d$a + d$b
```

# Introduction {#sec-intro}

@example saw `{python} n` gulls^[No [one].] in [May]{.smallcaps} (@fig-pier; Table \@ref(tab:a)).{{< pagebreak >}}

::: {#fig-pier}
![](a.png){width=50%}

No caption stays.
:::

::: {.callout-note}
## Conclusion
They bite \citep[p. 2]{a}.
:::

\newpage
\vspace{2em}

: No caption. {#tbl-a}

# Maps {.appendix}

No.
"#;
    let read = paper("a.md", source);
    assert_eq!(
        (read.title.as_str(), read.authors.join("|")),
        ("Counting Larus", "Ada Example|Bo Sample".into())
    );
    assert_eq!(
        body("a.md", source),
        "/<cite> saw <math> gulls in May (Figure <ref>; Table <ref>).|They bite <cite>.///"
    );
}

#[test]
fn what_follows_the_conclusion_in_tei_is_no_part_of_it() {
    let source = "<TEI><text><body><div><head n='1'>Introduction</head><p>Gulls gather. Figure <ref type='figure'>1</ref>: No. They feed.</p></div>\
        <div><head>Table 2 :</head><p>Fig. <ref type='figure'>3</ref>. No.</p></div>\
        <div><head n='2'>Conclusion</head><p>Many came.</p></div><div><head>A Proofs</head><p>No.</p></div></body></text></TEI>";
    assert_eq!(body("a.xml", source), "/Gulls gather.|They feed.///Many came.");
}

#[test]
fn an_appendix_in_the_body_of_tei_is_found_without_its_letter() {
    for start in [
        "<head>Proof of the count</head>",
        "<head n='1'>Maps</head>",
        "<p>APPENDIX</p>",
        "<p>Appendix B. Maps follow.</p>",
    ] {
        let source = format!(
            "<TEI><text><body><div><head n='1'>Introduction</head><p>Gulls gather.</p></div><div><head n='2'>Counts</head></div>\
             <div><head n='3'>Conclusion</head><p>Many came.</p></div><div>{start}<p>No.</p></div></body></text></TEI>"
        );
        assert_eq!(body("a.xml", &source), "/Gulls gather.///Many came.", "{start}");
    }
}

#[test]
fn methods_in_the_annex_of_tei_are_kept() {
    let source = "<TEI><text><body><div><head>Introduction</head><p>Gulls gather.</p></div>\
        <div><head>Discussion</head><p>Many came.</p></div></body><back><div type='acknowledgement'><p>No.</p></div>\
        <div type='annex'><div><head>Methods</head></div><div><head>Plots</head><p>We add.</p></div></div></back></text></TEI>";
    assert_eq!(body("a.xml", source), "/Gulls gather.//We add./Many came.");
}

#[test]
fn a_first_page_in_elseviers_layout_is_read() {
    let source = "# Highlights\n\n- No gull was missed.\n\n# Counting Gulls ☆\n\nAda Example<sup>a,b</sup>, Zo¨e Sample<sup>c</sup>\n\n\
        ## a r t i c l e i n f o\n\nNo.\n\n### A B S T R A C T\n\nWe count.\n\n## 1. Introduction\n\nGulls gather on\n\n\
        1 Department of Piers, Harbour University\n\nPage 1 of 9\n\nThis work was supported by a fund.\n\nthe pier.\n";
    let read = paper("a.md", source);
    assert_eq!(
        (read.title.as_str(), read.authors.join("|")),
        ("Counting Gulls", "Ada Example|Zoë Sample".into())
    );
    assert_eq!(body("a.md", source), "We count./Gulls gather on the pier.///");
}

#[test]
fn journal_classes_have_their_own_commands() {
    let read = |class: &str, preamble: &str, text: &str| {
        paper(
            "a.tex",
            format!(
                "\\documentclass{{{class}}}{preamble}\\begin{{document}}\\section{{Introduction}}{text}\\end{{document}}"
            ),
        )
    };
    assert_eq!(
        read("apa6", r"\twoauthors{Ada Example}{Bo Sample}\twoaffiliations{A}{B}", "Gulls.").authors,
        ["Ada Example", "Bo Sample"]
    );
    assert_eq!(
        read("elife", "", r"See \FIGSUPP[a]{b} and \EQ{c}.").introduction,
        ["See Figure <ref>–figure supplement <ref> and Equation <ref>."]
    );
    assert_eq!(
        read("copernicus", "", r"Gulls.\codeavailability{No.}\competinginterests{No.}").introduction,
        ["Gulls."]
    );
    let terms = r"\DeclareAcronym{p}{short = PU, long = {pier unit}}\newglossaryentry{g}{name=gull, description={a, b}}";
    assert_eq!(
        read("article", terms, r"One \acl{p} or \ac{p} holds \glspl{g} all day.").introduction,
        ["One pier unit or PU holds gulls all day."]
    );
    assert_eq!(
        read("apa7", "", r"Gulls gather \cite<e.g.,>[p. 2]{a} daily.").introduction,
        ["Gulls gather <cite> daily."]
    );
}
