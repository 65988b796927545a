//! What must hold for any input, of tokens, sentences and prose.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use crate::prose::{self, normalise};
use crate::{Tokenizer, author_key, tokens};

/// Fragments that the tokenisers and the passes react to, between `|`.
const FRAGMENTS: &str = " | | | |\n|\n\n|\r\n|\u{c}|.|. |,|, |;|:|-|-\n|(|)|[|]|$|\\|\\emph{|}|_|**|# |-----|=|+|/|@|§|?|\"|\
    <cite>|<math>|<ref>|<url>|<|>|Example| et al.| and |2019|2020a|1|2.1|0|(3)|II.|A|B |x|a|word|the |of |We thank |\
    Figure |Eq. |Table 1: |Sections |https://|www.|example.org|e.g.|α|∈|é|´|ﬁ|\u{ad}|\u{a0}|\u{301}|∗|•|İ|𝑥|\
    Appendix |'|’|n't|'s|!|…|。|語|ก้|👍|🏽|🇩|\u{200d}|\u{fe0f}|\u{20e3}|,000";

fn fragments() -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(FRAGMENTS.split('|').collect::<Vec<_>>());
    prop::collection::vec(fragment, 0..60).prop_map(|pieces| pieces.concat())
}

fn any_text() -> impl Strategy<Value = String> {
    prop_oneof![4 => fragments(), 1 => prop::collection::vec(any::<char>(), 0..80).prop_map(String::from_iter)]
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
    fn general_tokens_cover_all_that_is_visible(text in any_text()) {
        let is_visible = |c: char| c.is_alphanumeric() || c.is_ascii_graphic() || "。…👍".contains(c);
        let mut end = 0;
        for token in Tokenizer::General.tokens(&text) {
            prop_assert!(end <= token.span.start && !token.span.is_empty());
            prop_assert!(!text[end..token.span.start].contains(is_visible));
            prop_assert!(!token.text.is_empty() && !token.text.contains(char::is_whitespace));
            end = token.span.end;
        }
        prop_assert!(!text[end..].contains(is_visible));
    }

    #[test]
    fn sentences_lose_only_white_space(text in any_text(), is_general in any::<bool>()) {
        let found = if is_general { Tokenizer::General } else { Tokenizer::Papers }.sentences(&text);
        prop_assert!(found.iter().all(|sentence| !sentence.is_empty() && sentence.trim() == sentence));
        prop_assert_eq!(found.concat().replace(char::is_whitespace, ""), text.replace(char::is_whitespace, ""));
    }

    #[test]
    fn normalising_twice_changes_nothing(text in any_text()) {
        let once = normalise(&text);
        prop_assert_eq!(&normalise(&once), &once);
        prop_assert!(!once.contains(char::is_control) && !once.contains("  "));
    }

    #[test]
    fn traced_sentences_lie_in_order_in_their_source(text in any_text()) {
        let traced = prose::traced_sentences(&text);
        prop_assert!(traced.iter().map(|sentence| &sentence.text).eq(&prose::sentences(&text)));
        prop_assert!(traced.is_sorted_by_key(|sentence| sentence.source.start));
        for sentence in traced {
            prop_assert!(text.get(sentence.source.clone()).is_some());
            for citation in sentence.citations {
                prop_assert!(sentence.source.start <= citation.start && citation.end <= sentence.source.end);
                prop_assert!(text.get(citation).is_some());
            }
        }
    }

    #[test]
    fn author_keys_have_single_inner_spaces(name in any_text()) {
        let key = author_key(&name);
        prop_assert_eq!(key.split_whitespace().collect::<Vec<_>>().join(" "), key);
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
        "! - ",
        ". ",
        "1,000.",
        "http://a/ ",
        "(see ",
        "Fig. 1, ",
        "a-\n",
    ];
    for fragment in FRAGMENTS.split('|').chain(pairs) {
        let text = fragment.repeat(20_000 / fragment.len());
        assert!(prose::sentences(&text).len() <= text.len());
        assert!(Tokenizer::General.sentences(&text).len() <= Tokenizer::General.tokens(&text).count() + 1);
    }
}
