//! What must hold for any input, from tokens up to whole papers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use crate::formats::{plain_text, science_parse};
use crate::prose::{normalise, prose_sentences};
use crate::segment::segment;
use crate::{HeadingRules, Place, Section, author_key, sentences, tokens};

/// Fragments that the readers and the passes react to, between `|`.
const FRAGMENTS: &str = " | | | |\n|\n\n|\r\n|\u{c}|.|. |,|, |;|:|-|-\n|(|)|[|]|$|\\|\\emph{|}|_|**|# |-----|=|+|/|@|§|?|\"|\
    <cite>|<math>|<ref>|<url>|<|>|Example| et al.| and |2019|2020a|1|2.1|0|(3)|II.|A|B |x|a|word|the |of |We thank |\
    Figure |Eq. |Table 1: |Sections |https://|www.|example.org|e.g.|α|∈|é|´|ﬁ|\u{ad}|\u{a0}|\u{301}|∗|•|İ|𝑥|\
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
    fn tokens_are_their_spans_folded_and_cover_every_letter(text in any_text()) {
        let mut end = 0;
        for token in tokens(&text) {
            prop_assert!(end <= token.span.start && !token.span.is_empty());
            prop_assert!(!text[end..token.span.start].contains(char::is_alphanumeric));
            end = token.span.end;
            let folded: String = text[token.span].replace('\u{ad}', "").nfkc().collect();
            prop_assert_eq!(token.text, folded.to_lowercase());
        }
        prop_assert!(!text[end..].contains(char::is_alphanumeric));
    }

    #[test]
    fn sentences_lose_only_white_space(text in any_text()) {
        let found = sentences(&text);
        prop_assert!(found.iter().all(|sentence| !sentence.is_empty() && sentence.trim() == *sentence));
        prop_assert_eq!(found.concat().replace(char::is_whitespace, ""), text.replace(char::is_whitespace, ""));
    }

    #[test]
    fn normalising_twice_changes_nothing(text in any_text()) {
        let once = normalise(&text);
        prop_assert_eq!(&normalise(&once), &once);
        prop_assert!(!once.contains(char::is_control) && !once.contains("  "));
    }

    #[test]
    fn author_keys_have_single_inner_spaces(name in any_text()) {
        let key = author_key(&name);
        prop_assert_eq!(key.split_whitespace().collect::<Vec<_>>().join(" "), key);
    }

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
    let pairs = [
        "[1], ",
        "Example, ",
        "x + ",
        "a. ",
        "1 A\n",
        "http://a/ ",
        "(see ",
        "Fig. 1, ",
        "a-\n",
        "Ab Cd\nef gh.\n",
    ];
    for fragment in FRAGMENTS.split('|').chain(pairs) {
        let text = fragment.repeat(20_000 / fragment.len());
        assert!(prose_sentences(&text).len() <= text.len());
        assert!(read(&text).headings.len() <= text.len());
    }
}
