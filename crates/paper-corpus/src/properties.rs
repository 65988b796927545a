//! What must hold of a paper read from any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::read::{plain_text, science_parse};
use crate::segment::segment;
use crate::{HeadingRules, Place, Section};

/// Fragments that the readers react to, between `|`.
const FRAGMENTS: &str = " | | |\n|\n|\n\n|\r\n|\u{c}|.|. |, |:|-|-\n|(|)|[1]|$|_|**|# |-----|=|@|<cite>|Example| and |\
    2019|1|2.1|II.|A|B |x|word|the |of |We thank |Figure |Table 1: |α|é|ﬁ|\u{a0}|∗|•|İ|𝑥|\
    Abstract|\n1 Introduction\n|\n2 CONCLUSION\n|\nReferences\n|Acknowledgements|Appendix ";

fn fragments() -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(FRAGMENTS.split('|').collect::<Vec<_>>());
    prop::collection::vec(fragment, 0..60).prop_map(|pieces| pieces.concat())
}

fn any_text() -> impl Strategy<Value = String> {
    prop_oneof![4 => fragments(), 1 => prop::collection::vec(any::<char>(), 0..80).prop_map(String::from_iter)]
}

fn read(text: &str) -> crate::Segmented {
    segment("p".into(), plain_text::outline(text), &HeadingRules::default())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn headings_account_for_no_more_than_was_kept(front in any_text(), first in any_text(), last in any_text()) {
        let whole = format!("{front}\n1 Introduction\nSnails roam{first}\n\n2 Conclusion\n{last}");
        for found in [read(&whole), read(&first)] {
            let kept: usize = Section::BODY.iter().map(|&section| found.paper.section(section).len()).sum();
            prop_assert!(found.headings.iter().map(|heading| heading.sentences).sum::<usize>() <= kept);
        }
    }

    #[test]
    fn science_parse_takes_any_strings(heading in any_text(), text in any_text()) {
        let value = serde_json::json!({"title": heading, "sections": [{"heading": heading, "text": text}]});
        let outline = science_parse::outline(&value, &Place::file("p")).unwrap();
        let rules = HeadingRules::default().discard(&text);
        prop_assert!(!segment("p".into(), outline, &rules).paper.title.contains('\n'));
    }
}

/// A quadratic step would make this take hours.
#[test]
fn long_repetitions_end() {
    let pairs = ["Example, ", "a. ", "1 A\n", "Fig. 1, ", "a-\n", "Ab Cd\nef gh.\n"];
    for fragment in FRAGMENTS.split('|').chain(pairs) {
        let text = fragment.repeat(20_000 / fragment.len());
        assert!(read(&text).headings.len() <= text.len());
    }
}
