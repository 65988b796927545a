//! What must hold of any paper however it is set, and of any page however it is filled.

use paper_corpus::{Reader, Section};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::typesetter::{ABSTRACT, AUTHORS, ENTRIES, Style, TITLE, typeset};
use super::writer::{Pdf, text};
use super::{entries, sample_pdf};

const NOUNS: [&str; 8] = ["snails", "leaves", "beans", "walls", "plots", "shells", "stones", "slugs"];
const LINKS: [&str; 5] = ["of the", "and the", "with all", "that are on", "in our"];
/// What the layout reacts to, between `|`.
const FRAGMENTS: &str = "Abstract|Abstract: we|1|2|3|1.1|II.|A|Introduction|References|[1]|[2] 2019|Figure 1:|\
    Algorithm 1|Ada Example|,|-|´|e| |(3)|*|Theorem 1.|http://a.|\u{1}|of the snails that we saw on the wall and";

fn sentence() -> impl Strategy<Value = String> {
    let phrase = (prop::sample::select(&LINKS[..]), prop::sample::select(&NOUNS[..]));
    let phrases = prop::collection::vec(phrase.prop_map(|(link, noun)| format!(" {link} {noun}")), 2..8);
    phrases.prop_map(|phrases| format!("We count some{}.", phrases.concat()))
}

/// The sentences of some paragraphs.
fn paragraphs() -> impl Strategy<Value = Vec<Vec<String>>> {
    prop::collection::vec(prop::collection::vec(sentence(), 3..9), 2..9)
}

fn style() -> impl Strategy<Value = Style> {
    (1..=2_usize, 9..=11_u8, any::<[bool; 5]>()).prop_map(|(columns, size, flags)| Style {
        columns,
        size: size.into(),
        is_justified: flags[0],
        numbers_headings: flags[1],
        numbers_lines: flags[2],
        has_clutter: flags[3],
        is_drawn_backwards: flags[4],
    })
}

fn scattered_text() -> impl Strategy<Value = String> {
    let font = prop::sample::select(&["R", "R", "B", "I", "M", "T", "missing"][..]);
    let size = prop::sample::select(&[10.0, 10.0, 10.0, 7.0, 12.0, 24.0, 0.0, -10.0, 1e9][..]);
    let words = prop::sample::select(FRAGMENTS.split('|').collect::<Vec<_>>());
    let span = (font, size, -1..12_i8, -1..5_i8, words);
    prop::collection::vec(span, 0..50).prop_map(|spans| {
        let mut y = 100.0;
        let drawn = spans.into_iter().map(|(font, size, across, down, words)| {
            y += 4.0 * f32::from(down);
            text(font, size, 72.0 + 6.0 * f32::from(across).powi(2) / 2.0, y, words)
        });
        drawn.collect()
    })
}

/// A paper, or an error that names the file. The PDF parser did not fail, and no sentence holds a mark of ours.
fn check_any_result(bytes: &[u8]) {
    match Reader::default().read_bytes("any.pdf", bytes) {
        Ok(read) => {
            let mut items = Section::ALL.into_iter().flat_map(|section| read.paper.section(section));
            assert!(items.all(|item| !item.is_empty() && !item.contains(['\n', '\u{fdd2}'])));
        }
        Err(error) => assert!(error.to_string().starts_with("any.pdf: "), "{error}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_paper_reads_the_same_however_it_is_set(texts in [paragraphs(), paragraphs(), paragraphs()], style in style()) {
        let joined = texts.iter().map(|part| part.iter().map(|sentences| sentences.join(" ")).collect());
        let parts: Vec<_> = ["Introduction", "Our Garden", "Conclusion"].into_iter().zip(joined).collect();
        let pdf = typeset(&parts, &style);
        let read = Reader::default().read_bytes("set.pdf", &pdf).unwrap();
        prop_assert_eq!(&read.paper.title, TITLE);
        prop_assert_eq!(read.paper.section(Section::Authors), AUTHORS);
        prop_assert_eq!(read.paper.section(Section::Abstract), [ABSTRACT]);
        for (section, part) in [Section::Introduction, Section::Methods, Section::Conclusion].into_iter().zip(texts) {
            prop_assert_eq!(read.paper.section(section), part.concat());
        }
        prop_assert_eq!(entries(&pdf), ENTRIES);
        prop_assert_eq!(read.warnings, [""; 0]);
    }

    #[test]
    fn text_may_be_anywhere(pages in prop::collection::vec(scattered_text(), 1..4)) {
        let mut pdf = Pdf::new();
        pages.iter().for_each(|page| pdf.page(page));
        check_any_result(&pdf.bytes());
    }

    #[test]
    fn a_file_may_be_damaged_anywhere(at in any::<prop::sample::Index>(), byte in any::<u8>(), is_cut in any::<bool>()) {
        let mut bytes = sample_pdf();
        let at = at.index(bytes.len());
        bytes[at] = byte;
        bytes.truncate(if is_cut { at } else { bytes.len() });
        check_any_result(&bytes);
    }
}
