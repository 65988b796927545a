use crate::segment::segment;
use crate::{HeadingRules, Paper};

fn read(text: &str) -> Paper {
    segment("p".into(), super::outline(text), &HeadingRules::default()).paper
}

/// A short paper whose four headings are written by `heading`, given the number and the words.
fn written(heading: impl Fn(usize, &str) -> String, gap: &str) -> String {
    let sections = [
        ("Introduction", "Snails roam."),
        ("Prior Work", "Others counted slugs."),
        ("Counting by Torchlight", "We searched each plot twice."),
        ("Conclusion", "Damp corners hold most snails."),
    ];
    let mut blocks =
        vec!["Counting Garden Snails\nAda Example and Bo van Sample\nGarden Institute".to_owned()];
    blocks.extend(["Abstract".into(), "We count snails.".into()]);
    for (index, (words, text)) in sections.iter().enumerate() {
        blocks.extend([heading(index + 1, words), text.to_string()]);
    }
    blocks.extend(
        ["Acknowledgements", "Our neighbours were patient.", "References", "C. Test. Slugs. 1999."]
            .map(String::from),
    );
    blocks.join(gap)
}

#[test]
fn short_sentences_without_a_heading_are_kept() {
    let paper = read("Snails\n\nWe count snails after rain.\nDamp corners hold most.\n");
    let body = crate::Section::BODY.map(|section| paper.section(section)).concat();
    assert_eq!(paper.title, "Snails");
    assert_eq!(body, ["We count snails after rain.", "Damp corners hold most."]);
}

#[test]
fn headings_as_people_write_them() {
    type Style<'a> = &'a dyn Fn(usize, &str) -> String;
    let styles: [Style; 10] = [
        &|_, words| words.to_owned(),
        &|_, words| words.to_uppercase(),
        &|number, words| format!("{number} {words}"),
        &|number, words| format!("{number}. {}", words.to_uppercase()),
        &|number, words| format!("{number}\n{words}"),
        &|number, words| format!("{}. {words}", ["I", "II", "III", "IV"][number - 1]),
        &|_, words| format!("{words}\n-----"),
        &|_, words| format!("## {words}"),
        &|number, words| format!("# {number} {words}"),
        &|number, words| format!("**{number} {words}**"),
    ];
    for text in styles.iter().flat_map(|style| ["\n\n", "\n", "\r\n\r\n"].map(|gap| written(style, gap))) {
        let paper = read(&text);
        assert_eq!(paper.title, "Counting Garden Snails", "{text}");
        assert_eq!(paper.authors, ["Ada Example", "Bo van Sample"], "{text}");
        let body = crate::Section::BODY.map(|section| paper.section(section).join("|")).join("/");
        let expected = "We count snails./Snails roam./Others counted slugs./We searched each plot twice./Damp corners hold most snails.";
        assert_eq!(body, expected, "{text}");
    }
}

const FROM_A_PDF: &str = "Published as a conference paper at ICLR 2022

COUNTING GARDEN SNAILS BY TORCH-
LIGHT
Ada Example1∗, Bo Sample2
1 Garden Institute
ABSTRACT
We count the snails of a well known garden after light rain, and we find that
most stay near the compost.
1
INTRODUCTION
Gardeners have long wondered where all of the snails go when the weather is dry.1 Our ex-
periments answer this for one small garden with a long history, which is well-
known among the keepers of snails and which has been counted every year since
∗Equal contribution.
1The question is older than the garden and was first asked
by a neighbour.
1
\u{c}Example and Sample on snails
0.2 0.4 0.6
Count of snails
Figure 1: The snails that we found in each of the plots, by the hour of the night.
Bars show the range.

the first frost. There are two steps:
1. Wait for the night.
2. Count with a torch.
2 METHOD
The count in each of the plots is taken from the number of shells, and is given by
n = s + 2t, (1)
where the second term allows for the snails that hide under the stones of the path.
Plot 1 2 3 4
North 10.1 12.3 9.8 7.7
2
\u{c}Example and Sample on snails
3 CONCLUSION
Damp corners hold most of the snails, and so they should be searched before the rest.
3
\u{c}Example and Sample on snails
A PROOFS
The proof of the claim is by induction on the number of snails in the whole garden.
";

#[test]
fn the_debris_of_a_pdf_is_dropped() {
    let paper = read(FROM_A_PDF);
    assert_eq!(paper.title, "COUNTING GARDEN SNAILS BY TORCHLIGHT");
    assert_eq!(paper.authors, ["Ada Example", "Bo Sample"]);
    assert_eq!(paper.r#abstract.len(), 1);
    assert_eq!(
        paper.introduction,
        [
            "Gardeners have long wondered where all of the snails go when the weather is dry.",
            "Our experiments answer this for one small garden with a long history, which is well-known among \
             the keepers of snails and which has been counted every year since the first frost.",
            "There are two steps:",
            "Wait for the night.",
            "Count with a torch.",
        ]
    );
    assert_eq!(
        paper.methods,
        [
            "The count in each of the plots is taken from the number of shells, and is given by where the second \
          term allows for the snails that hide under the stones of the path."
        ]
    );
    assert_eq!(paper.conclusion.len(), 1);
}

#[test]
fn a_converters_markup_is_removed() {
    let paper = read(
        "# COUNTING\n## GARDEN SNAILS\n\n**Anonymous authors**\nPaper under double-blind review\n\n1 INTRODUCTION\n\n\
         **Snails. They** roam[2] at a _speed_ of _v[2]_ [or less, as told] in [3].\n\n-----\n\n\
         [Maps are at https://example.](https://example.org/a)\n[org/a.](https://example.org/a)\n",
    );
    assert_eq!((paper.title.as_str(), paper.authors.len()), ("COUNTING GARDEN SNAILS", 0));
    assert_eq!(
        paper.introduction,
        ["Snails.", "They roam at a speed of <math> or less, as told in <cite>.", "Maps are at <url>."]
    );
}

#[test]
fn authors_in_blocks_with_addresses() {
    let paper = read(
        "# COUNTING GARDEN\nSNAILS BY NIGHT\nZo¨e Example   Bo Sample\nGarden Institute\nGreen Town\nbo@example.org\n\
         Cy Test\nUC Slug Valley\nAbstract\nWe count.",
    );
    assert_eq!(paper.title, "COUNTING GARDEN SNAILS BY NIGHT");
    assert_eq!(paper.authors, ["Zoë Example", "Bo Sample", "Cy Test"]);
}

#[test]
fn a_run_in_abstract_and_keywords() {
    let paper = read(
        "Snails\n\nAbstract—We count snails.\n\nIndex Terms—snails, slugs\n\nI. INTRODUCTION\nThey roam.",
    );
    assert_eq!(
        (paper.r#abstract.join("|"), paper.introduction.join("|")),
        ("We count snails.".into(), "They roam.".into())
    );
}

#[test]
fn line_numbers_in_the_margin_are_removed() {
    let line = "Snails roam through the whole garden at night and rest under stones by day.";
    let numbered: String = (2..40).map(|number| format!("{number} {line}\n")).collect();
    assert_eq!(read(&format!("Snails\n\n1 1 Introduction\n{numbered}")).introduction, [line; 38]);
}
