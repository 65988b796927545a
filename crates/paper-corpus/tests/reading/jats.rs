//! JATS, as PubMed Central serves it. Expected values are what the journal's page would show.

use std::io::Write;

use paper_corpus::{Reader, Section};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{outcomes, paper, refusal, segmented};

pub const ARTICLE: &str = include_str!("../data/jats/gulls.nxml");

fn with_body(body: &str) -> String {
    format!(
        "<article><front><article-meta><title-group><article-title>Gulls</article-title></title-group>\
         <abstract><p>We count.</p></abstract></article-meta></front><body>{body}</body></article>"
    )
}

#[test]
fn an_article_gives_its_seven_sections_and_nothing_else() {
    let read = segmented("gulls.nxml", ARTICLE);
    let sections = Section::ALL.map(|section| read.paper.section(section).join("|"));
    let expected = [
        "Counting Larus gulls by CO2",
        "Zoë B. Example|Bo Sample Jr|The Pier Consortium",
        "Gulls are loud.|We count them.",
        "Gulls gather on piers <cite>.|They feed at noon.<cite>|Few sleep there <cite>.",
        "",
        "We saw <math> birds of L. argentatus (Fig. <ref>).|The density is where <math> is the count.|\
         We noted:|the wind.|Counts are at <url>.|Nests were left alone.",
        "Piers suit gulls.|One pier was seen.",
    ];
    assert_eq!(sections, expected);
    assert_eq!((read.paper.id.as_str(), &read.warnings[..]), ("gulls", &[][..]));
}

#[test]
fn citations_lead_to_their_entries_with_ranges_filled_in() {
    let read = Reader::default().with_full_text().read_bytes("gulls.nxml", ARTICLE.as_bytes()).unwrap();
    let full = read.full_text.unwrap();
    let citations = full.sentences.iter().flat_map(|sentence| &sentence.citations);
    let citations: Vec<_> =
        citations.map(|citation| (citation.printed.as_str(), &citation.entries[..])).collect();
    assert_eq!(citations, [("[1–3]", &[0, 1, 2][..]), ("2,4", &[1, 3]), ("(Test, 2003)", &[2])]);
    let [first, second, _, last] = &full.bibliography[..] else { panic!("{:?}", full.bibliography) };
    assert_eq!(first.text, "A Example, B Sample. Piers. J Gulls. 2001.");
    assert_eq!((first.title.as_deref(), first.year), (Some("Piers"), Some(2001)));
    assert_eq!(first.doi.as_deref(), Some("10.1000/piers"));
    assert_eq!((second.key.as_str(), second.text.as_str()), ("B2", "Sample B. Noon. J Gulls 2002;4:1."));
    assert_eq!((last.title.as_deref(), last.year), (Some("Tide tables"), Some(2004)));
    let appendices: Vec<_> = full.appendices().map(|sentence| &sentence.text).collect();
    assert_eq!(appendices, ["Here are the maps."]);
}

#[test]
fn a_sections_type_speaks_where_its_title_does_not() {
    let body = "<sec sec-type='intro'><title>Einleitung</title><p>One.</p></sec>\
        <sec><sec><title>Counts</title><p>Two.</p></sec></sec><sec sec-type='conclusions'><p>Three.</p></sec>";
    let read = paper("a.xml", with_body(body));
    assert_eq!([read.introduction, read.methods, read.conclusion], [["One."], ["Two."], ["Three."]]);
}

#[test]
fn paragraphs_before_the_first_section_are_the_introduction() {
    let read = paper(
        "a.xml",
        with_body("<p>Gulls gather on every pier.</p><sec><title>Results</title><p>Many.</p></sec>"),
    );
    assert_eq!([read.introduction, read.methods], [["Gulls gather on every pier."], ["Many."]]);
}

#[test]
fn a_withheld_or_unheaded_body_earns_a_warning() {
    assert_eq!(segmented("a.xml", with_body("<!-- withheld -->")).warnings, ["no body text found"]);
    let warnings = segmented("a.xml", with_body("<p>Gulls gather.</p>")).warnings;
    assert!(warnings[0].starts_with("no section heading was found"), "{warnings:?}");
}

#[test]
fn a_set_gives_each_of_its_articles() {
    let article = &ARTICLE[ARTICLE.find("<article ").unwrap()..];
    let set =
        |articles: &str| format!("<?xml version=\"1.0\"?>\n<pmc-articleset>{articles}</pmc-articleset>");
    assert_eq!(paper("gulls.xml", set(article)), paper("gulls.nxml", ARTICLE));
    assert_eq!(outcomes("set.xml", set(&format!("{article}{}", with_body("")))), ["PMC1", "set-2"]);
    assert_eq!(
        refusal("set.xml", set("<error>Unknown id</error>")),
        "set.xml: the file holds no article; it says: Unknown id"
    );
}

#[test]
fn a_package_gives_its_article() {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in [("PMC1/gulls.nxml", ARTICLE), ("PMC1/gulls.pdf", "%PDF-")] {
        let mut header = tar::Header::new_ustar();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, name, content.as_bytes()).unwrap();
    }
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&archive.into_inner().unwrap()).unwrap();
    assert_eq!(paper("PMC1.tar.gz", packed.finish().unwrap()), paper("PMC1.nxml", ARTICLE));
}

#[test]
fn a_broken_article_is_refused_at_its_line() {
    assert!(refusal("a.nxml", with_body("\n<p>Open</sec>")).starts_with("a.nxml:2: malformed XML"));
    assert!(
        refusal("a.nxml", with_body(&"<sec>".repeat(300))).ends_with("over the limit `group_depth` of 256")
    );
}

/// Markup, and the words in it that a section must hold.
fn prose() -> impl Strategy<Value = (String, Vec<&'static str>)> {
    let word =
        select(vec!["gulls", "gather", "piers", "noon"]).prop_map(|word| (format!("{word} "), vec![word]));
    word.prop_recursive(5, 60, 5, |inner| {
        let kept = ["p", "italic", "named-content", "list-item", "disp-quote", "sec", "unheard-of"]
            .map(|name| (name, true));
        let lost =
            ["fig", "table-wrap", "fn", "disp-formula", "boxed-text", "caption"].map(|name| (name, false));
        (select([&kept[..], &lost].concat()), prop::collection::vec(inner, 0..5)).prop_map(
            |((name, is_kept), parts)| {
                let markup: String = parts.iter().map(|(markup, _)| markup.as_str()).collect();
                let words = parts.into_iter().flat_map(|(_, words)| words).filter(|_| is_kept).collect();
                (format!("<{name}>{markup}</{name}>"), words)
            },
        )
    })
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "<xref ref-type='bibr' rid='B1 B9'>[1</xref>", "<xref rid='B2'>2–400</xref>", "<xref ref-type='fig'/>", "–", ". ", " ",
    "(", ")", "]", "<bold>Related work.</bold>", "<sup>2</sup>", "10", "<break/>", "<inline-formula/>", "&#xfdd3;", "&#xf0001;",
    "&lt;cite", "&gt;", "&other;", "é", "Gulls", "</p><p>", "</p><sec><title>References</title></sec><p>",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn prose_is_kept_in_order_and_floats_are_not((markup, words) in prose()) {
        let read = paper("a.xml", with_body(&format!("<sec><title>Introduction</title>{markup}</sec>")));
        let text = read.introduction.join(" ");
        prop_assert_eq!(text.split_whitespace().collect::<Vec<_>>(), words);
    }

    #[test]
    fn any_inline_markup_gives_a_consistent_full_text(pieces in prop::collection::vec(select(PIECES), 0..30)) {
        let source = ARTICLE.replace("Few sleep there", &pieces.concat());
        crate::full_text::assert_consistent("a.nxml", source.as_bytes());
    }
}
