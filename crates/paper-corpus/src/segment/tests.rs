use super::outline::Block;
use super::*;
use crate::Section;

/// `>` before a heading makes it one level deeper, `@` starts the appendices, and `"` opens a paragraph.
fn outline(blocks: &str) -> Outline {
    let block = |text: &str| match text.strip_prefix('"') {
        Some(paragraph) => Block::Paragraph(paragraph.into()),
        None if text == "@" => Block::Appendix,
        None => Block::Heading { level: 1 + text.matches('>').count() as u8, text: text.replace('>', "") },
    };
    Outline { body: blocks.split('|').map(block).collect(), ..Outline::default() }
}

fn segmented(blocks: &str) -> Segmented {
    segment("p".into(), outline(blocks), &HeadingRules::default())
}

/// The first letter of each heading's section, or `-` where it is dropped.
fn letters(headings: &str, rules: &HeadingRules) -> String {
    let letter = |heading: &PlacedHeading| match heading.placement {
        Placement::Section(section) => &section.name()[..1],
        Placement::Dropped(_) => "-",
    };
    segment("p".into(), outline(headings), rules).headings.iter().map(letter).collect()
}

fn check(cases: &[(&str, &str)]) {
    for (headings, expected) in cases {
        assert_eq!(letters(headings, &HeadingRules::default()), *expected, "{headings}");
    }
}

#[test]
fn headings_name_their_sections() {
    check(&[
        ("Abstract|1. INTRODUCTION|II. Related Works:|Background|Conclusions and Outlook", "airmc"),
        ("Introduction and Related Work|Introduction to Snails|Literature Review|Concluding Remarks", "imrc"),
        ("Introduction|Background & Related Work|Counting Related Species|Abstract Machines", "irmm"),
        ("Motivation|Overview|Summary Statistics", "imm"),
        ("Background|Introduction", "mi"),
        ("Introduction|Previous Work|Relation to previous work", "irr"),
    ]);
}

#[test]
fn subsections_follow_their_parents_with_two_exceptions() {
    check(&[
        ("Introduction|>Related work|>>Hedges|>Contributions|Method|>Introduction", "irrimm"),
        ("Introduction|Results|>Conclusion|>>Details|>Errors", "imccm"),
        ("Introduction|Results|>Conclusion|Conclusion|>Future work", "immcc"),
        ("Abstract|>Conclusions|>Introduction|>Method", "aaim"),
    ]);
}

#[test]
fn a_closing_section_concludes_when_no_other_does() {
    check(&[
        ("Introduction|Results and Discussion|Discussion and Future Work", "imc"),
        ("Introduction|Method|Results and Discussion", "imm"),
        ("Introduction|Discussion|Experiments", "imm"),
        ("Introduction|Discussion|Conclusion|Limitations", "imcm"),
        ("Introduction|Future Work|Summary|Related Work|Limitations|Acknowledgments", "imcrm-"),
        ("Introduction|Discussion|>Conclusion", "imc"),
    ]);
}

#[test]
fn the_sciences_have_their_own_order() {
    check(&[
        ("Introduction|Results|Discussion|Materials and Methods|>Plots|Acknowledgements", "imcmm-"),
        ("Summary|Introduction|Results|Discussion|>Limitations of the study|STAR Methods", "aimccm"),
        ("Main|Results|Discussion|References|Methods|Data availability|Extended Data", "imc-m--"),
        ("Background & Summary|Methods|Usage Notes|>References", "imm-"),
        ("Introduction|Methods|Conclusion|References|Methods", "imc--"),
    ]);
}

#[test]
fn back_matter_is_dropped() {
    check(&[
        ("Introduction|Conclusion and Broader Impact|>Acknowledgement|Ethics Statement|Proofs", "ic---"),
        (
            "Introduction|Code and Data Availability|Ethics and Reproducibility|NeurIPS Paper Checklist",
            "i---",
        ),
        ("Introduction|References|More Related Work|Conclusion", "i---"),
        ("Introduction|Method|@|>Details|Related Work", "im--"),
        ("Introduction|Appendix A: Proofs|Lemmas", "i--"),
        ("Keywords|Introduction|Types|>References|>Availability|Evaluation Checklist|Conclusion", "-immmmc"),
    ]);
}

#[test]
fn a_callers_rules_come_first() {
    let rules = HeadingRules::default()
        .assign("Background *", Section::RelatedWork)
        .assign("Einleit*", Section::Introduction)
        .assign("Proofs and Lemmas", Section::Methods)
        .discard("limitations");
    let headings = "1 Einleitung|Background on Snails|Method|>Limitations|@|Proofs and Lemmas|>First|Maps";
    assert_eq!(letters(headings, &rules), "irm-mm-");
}

#[test]
fn thanks_are_dropped_without_a_heading() {
    let found = segmented(
        "Introduction|\"Snails roam [1]. This work was supported by a fund. Funding is scarce.\
         |Conclusion|\"They rest. Acknowledgments We owe Ada Example.|\"And Bo Sample.",
    );
    assert_eq!(found.paper.introduction, ["Snails roam <cite>.", "Funding is scarce."]);
    assert_eq!(found.paper.conclusion, ["They rest."]);
    let account: Vec<_> =
        found.headings.iter().map(|h| format!("{} {} {}", h.text, h.placement, h.sentences)).collect();
    assert_eq!(
        account,
        [
            "Introduction introduction 2",
            "Conclusion conclusion 1",
            "Acknowledgments dropped (acknowledgements) 0"
        ]
    );
}

#[test]
fn text_before_the_first_heading_finds_a_place() {
    let long = "Snails roam far. ".repeat(12);
    let paper = segmented(&format!("\"A Garden Institute|\"{long}|\"We count.|Results|\"Many.")).paper;
    assert_eq!((paper.r#abstract.len(), paper.introduction), (12, vec!["We count.".to_owned()]));
    assert_eq!(segmented("\"All there is.").paper.methods, ["All there is."]);
}

#[test]
fn what_is_missing_is_named() {
    assert_eq!(segmented("Abstract|\"Short.").warnings, ["no title found", "no body text found"]);
    assert_eq!(
        segmented("Method|\"Short.").warnings,
        ["no title found", "no abstract found", "no introduction found"]
    );
}
