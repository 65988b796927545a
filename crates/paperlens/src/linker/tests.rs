use paper_corpus::Section;
use paper_corpus::scisumm::{Answer, Citance, Facet, Reference, Sentence, Topic};
use paper_text::Tokenizer::General;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};

use super::citing::Citing;
use super::example::Example;
use super::features::{FEATURES, Features};
use super::index::PaperIndex;
use super::matcher::Matchers;
use super::rarity::Rarity;
use super::text::{Text, texts};
use super::*;
use crate::{DeviceChoice, Selection};

fn device() -> burn::tensor::Device {
    DeviceChoice::Auto.open().unwrap()
}

fn built_in() -> &'static Linker {
    static LINKER: std::sync::LazyLock<Linker> =
        std::sync::LazyLock::new(|| Linker::built_in(&device()).unwrap());
    &LINKER
}

fn papers() -> &'static LinkerConfig {
    static CONFIG: std::sync::LazyLock<LinkerConfig> = std::sync::LazyLock::new(LinkerConfig::default);
    &CONFIG
}

fn reference(texts: &[impl AsRef<str>]) -> Reference {
    Reference::new(
        "p",
        (1..).zip(texts).map(|(sid, text)| Sentence::new(sid, text.as_ref(), Section::Methods)),
    )
}

/// Thirty sentences of nonsense, and a citance with half of the words of every fourth.
fn topic(seed: u64) -> Topic {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut half = || Vec::from_iter((0..4).map(|_| format!("w{}", random.random_range(0..150)))).join(" ");
    let halves: Vec<[String; 3]> = (0..30).map(|_| [half(), half(), half()]).collect();
    let citances = (1..).zip(&halves).step_by(4).map(|(sid, [shared, _, own])| {
        Citance::new(sid, format!("{own} {shared}")).with_answer(Answer::new([sid], [Facet::Method]))
    });
    Topic::new(reference(&Vec::from_iter(halves.iter().map(|halves| halves[..2].join(" ")))), citances)
}

fn topics() -> Vec<Topic> {
    (0..6).map(topic).collect()
}

fn quick() -> LinkerConfig {
    let mut config = LinkerConfig::default();
    config.train.epochs = 1;
    config
}

#[test]
fn runs_of_terms_skip_function_words_and_stay_within_a_sentence() {
    let runs = |sentences: &[&str], citance| {
        PaperIndex::new(&reference(sentences), papers(), |_| 1.0)
            .unwrap()
            .longest_runs(&Text::new(citance, papers()).terms)
    };
    let sentences = ["red fox of the north runs", "fast north fox red", "owl"];
    assert_eq!(runs(&sentences, "A red fox, north, runs fast."), [4, 1, 0]);
    assert_eq!(runs(&["owl owl owl", "owl owl fox owl"], "owl owl owl owl"), [3, 2]);
}

#[test]
fn letter_grams_are_of_characters_in_any_script() {
    assert_eq!(Vec::from_iter(Text::new("Red fox.", papers()).grams()), ["redf", "edfo", "dfox"]);
    assert_eq!(
        Vec::from_iter(Text::new("潮汐 owl.", &quick().with_tokenizer(General)).grams()),
        ["潮汐ow", "汐owl"]
    );
    assert_eq!(Text::new("潮汐 owl.", papers()).grams().count(), 0);
}

#[test]
fn a_training_paper_does_not_count_towards_its_own_rarity() {
    let topics = ["gull owl", "gull owl fox", "gull", "gull"].map(|text| Topic::new(reference(&[text]), []));
    let [all, others] = [0, 1].map(|skipped| Rarity::of(&Vec::from_iter(&topics[skipped..]), papers()));
    assert_eq!(
        ["gull", "owl"].map(|term| all.held_out_weight(term)),
        ["gull", "owl"].map(|term| others.weight(term))
    );
    // Three of three other papers have "gull".
    assert_eq!(
        (others.weight("gull"), others.weight("ebb")),
        (0.1 + ((4.0_f64 / 3.0).ln() / 4.0_f64.ln()).sqrt(), 1.1)
    );
}

#[test]
fn only_the_four_features_of_other_citances_depend_on_them() {
    let reference = reference(&["gulls nest", "tides repeat", "owls hoot"]);
    let paper = PaperIndex::new(&reference, papers(), |_| 1.0).unwrap();
    let features = Features(FEATURES.entries.to_vec());
    let row = |citances: &[&str]| {
        let citing = Citing::new(&paper, citances).unwrap();
        features.rows(&citing, &[Vec::new()], &[], None, <[f64]>::to_vec).next().unwrap().remove(1)
    };
    let alone = row(&["tides repeat"]);
    let together = row(&["tides repeat", "tides repeat", "owls hoot"]);
    assert_eq!((&alone[..16], &alone[20..]), (&together[..16], &together[20..]));
    // The others rank the sentence first, and tied last of three. The twin has a cosine of 1 and the third of 0.
    let popularity: f64 = (1.0 + 1.0 / 3.0) / 3.0;
    let expected =
        [0.0, 0.003_f64.ln(), 0.0, 0.0, popularity.sqrt(), (popularity + 0.003).ln(), popularity.sqrt(), 0.5];
    for (found, expected) in alone[16..20].iter().chain(&together[16..20]).zip(expected) {
        assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
    }
}

#[test]
fn the_ranker_learns_from_networks_that_never_saw_the_topic() {
    let held_out = |topics: &[Topic]| {
        let papers: Vec<_> = topics
            .iter()
            .map(|topic| PaperIndex::new(&topic.reference, papers(), |_| 1.0).unwrap())
            .collect();
        let examples = topics.iter().zip(&papers).map(|(topic, paper)| Example::new(topic, paper).unwrap());
        let examples = Vec::from_iter(examples);
        Matchers::train(&examples, quick().matchpyramid.as_ref(), &quick(), &device(), &mut drop).unwrap().1
    };
    let mut relabelled = topics();
    relabelled[0].citances.iter_mut().for_each(|citance| citance.answer.sids = vec![2, 3, 4]);
    let before = held_out(&topics());
    let after = held_out(&relabelled);
    assert_eq!(before[0], after[0]);
    assert_ne!(before[1], after[1]);
}

#[test]
fn training_learns_repeats_and_survives_its_file() {
    let unseen = Vec::from_iter((6..12).map(topic));
    for config in [quick(), quick().without_matchpyramid()] {
        let train = || Linker::train(&topics(), &config, &device(), |_| {}).unwrap();
        let linker = train();
        let file = tempfile::NamedTempFile::new().unwrap();
        train().save(&file).unwrap();
        assert_eq!(linker.matchers.0.is_empty(), config.matchpyramid.is_none());
        let loaded = Linker::load(&file, &device()).unwrap();
        let mut hits = 0;
        for topic in &unseen {
            let links = linker.link(&topic.reference, &texts(topic)).unwrap();
            assert_eq!(links, loaded.link(&topic.reference, &texts(topic)).unwrap());
            let firsts = links.iter().zip(&topic.citances);
            hits += firsts.filter(|(link, citance)| citance.answer.sids == [link.sentences[0].sid]).count();
        }
        // Guessing would find 2 of the 48.
        assert!(hits >= 44, "{hits}");
    }
}

#[test]
fn networks_are_trained_only_for_their_feature() {
    let config = quick().with_features(["length", "bm25"]);
    let linker = Linker::train(&topics(), &config, &device(), |_| panic!("a network was trained")).unwrap();
    assert_eq!((linker.features.names(), linker.ranker.width()), (vec!["length", "bm25"], 2));
    // A citance repeats half of its sentence's words, and length tells nothing.
    let weights = linker.ranker.weights();
    assert!(weights[1] > 3.0 * weights[0].abs(), "{weights:?}");
}

#[test]
fn what_cannot_be_used_is_named() {
    let train = |topics: &[Topic], config| Linker::train(topics, &config, &device(), |_| {}).unwrap_err();
    let mut no_sentences = quick();
    no_sentences.rule.max_sentences = 0;
    let rater = include_bytes!("../../models/rater.safetensors");
    let cases = [
        (built_in().link(&reference(&[" "]), &["a"]).unwrap_err(), "paper `p` has no sentences"),
        (built_in().link(&reference(&["a"]), &["a", " ?"]).unwrap_err(), "citance 2 of paper `p` is empty"),
        (built_in().summarize(&reference(&["a"]), &[""; 0]).unwrap_err(), "has no citances"),
        (train(&[], quick()), "have no citance that is annotated"),
        (train(&topics()[..2], quick()), "too few for MatchPyramid"),
        (train(&topics(), quick().with_features(["bm26"])), "unknown linker feature `bm26`"),
        (
            train(&topics(), quick().with_train(quick().train.with_select(Selection::Rmse))),
            "`accuracy` or `auc`",
        ),
        (train(&topics(), no_sentences), "min_sentences"),
        (Linker::from_bytes("m", rater, &device()).unwrap_err(), "citation linking"),
    ];
    for (error, expected) in cases {
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn composed_and_decomposed_accents_rank_alike() {
    let rank = |name| built_in().rank(&reference(&[name, "Owls hoot."]), &["Zoë counts."]).unwrap();
    assert_eq!(rank("Zoë counts 3 gulls."), rank("Zoe\u{308} counts 3 gulls."));
}

#[test]
fn the_rule_bounds_the_sentences() {
    let rule = LinkRule { min_sentences: 2, max_sentences: 3, min_score: 0.1, facet_margin: 0.0 };
    let reference = reference(&["a"; 4]);
    let paper = built_in().index(&reference).unwrap();
    let sids = |shares: [f64; 4]| Answer::from(built_in().choose(&paper, "a", &shares, &rule)).sids;
    assert_eq!(sids([0.01, 0.9, 0.04, 0.05]), [2, 4]);
    assert_eq!(sids([0.2, 0.2, 0.3, 0.3]), [3, 4, 1]);
}

#[test]
fn a_summary_says_nothing_twice_and_cuts_only_as_a_last_resort() {
    let paper = reference(&[
        "We predict the tides with a sum of sine waves.",
        "The tides are predicted by a sum of sine waves.",
        "Gulls were counted on the pier every morning.",
    ]);
    let summary = built_in().summarize(&paper, &["They predict tides with sine waves."]).unwrap().to_string();
    assert_eq!((summary.matches("sine").count(), summary.matches("Gulls").count()), (1, 1));
    let summary = built_in().summarize(&reference(&["tide ".repeat(900)]), &["tide"]).unwrap();
    assert_eq!(summary.to_string(), ["tide"; 250].join(" "));
}

#[test]
fn coverage_is_as_worked_by_hand() {
    let reference = reference(&["gulls nest, gulls sleep", "gulls fish", "owls hoot"]);
    let paper = PaperIndex::new(&reference, papers(), |_| 1.0).unwrap();
    let citance = "gulls nest on piers";
    // Three terms and the 1 weigh 4. "Gull" is used three times, and "nest" once.
    let expected = [(3.0 / 4.0 + 1.0 / 2.0) / 4.0, 2.0 / 4.0, 4.0_f64.ln()];
    assert_eq!(support::coverage(&paper, &Text::new(citance, papers()), |_| 1.0), expected);

    let features =
        Features(FEATURES.choose(&["citance-covered", "sentence-covered"].map(String::from)).unwrap());
    let citing = Citing::new(&paper, &[citance]).unwrap();
    let rows = features.rows(&citing, &[Vec::new()], &[], None, <[f64]>::to_vec).next().unwrap();
    let gull = (4.0_f64 / 2.5).ln();
    let nest = (4.0_f64 / 1.5).ln();
    let total = 3.0 + gull + nest;
    assert_eq!(rows, [[(gull + nest) / total, 2.0 / 4.0], [gull / total, 1.0 / 3.0], [0.0, 0.0]]);
}

/// Citances that say nothing of use, and that cite the sentence `sid` whatever it says.
fn always_citing(sid: u32) -> Vec<Topic> {
    let blind = |topic: Topic| {
        let answer = Answer::new([sid], [Facet::Method]);
        Topic::new(
            topic.reference,
            (1..=8).map(|number| Citance::new(number, "penguins").with_answer(answer.clone())),
        )
    };
    topics().into_iter().map(blind).collect()
}

#[test]
fn a_profile_has_its_corpus_s_priors_and_the_neutral_linker_neither() {
    let early = always_citing(1);
    let late = always_citing(30);
    let train = |data: LinkerData| {
        Linker::train_on(&data, &quick().with_features(["bm25", "place-in-paper"]), &device(), |_| {})
    };
    let linker =
        train(LinkerData::default().with_corpus("early", &early).with_corpus("late", &late)).unwrap();
    let first_to_last = |profile| {
        let linker = linker.clone().with_profile(profile).unwrap();
        let shares = linker.rank(&topic(9).reference, &["penguins"]).unwrap().remove(0);
        shares[0] / shares[29]
    };
    assert!(first_to_last("early") > 3.0 && first_to_last("late") < 1.0 / 3.0);
    assert!((first_to_last("neutral") - 1.0).abs() < 1e-3);

    let cases = [
        (linker.with_profile("law").unwrap_err(), "only neutral, early, late"),
        (
            train(LinkerData::default().with_corpus("a", &early).with_corpus("a", &late)).unwrap_err(),
            "`a` twice",
        ),
        (
            train(LinkerData::default().with_corpus("a", &early).with_corpus("b", &late[..0])).unwrap_err(),
            "of `b` have no",
        ),
    ];
    for (error, expected) in cases {
        assert!(error.to_string().contains(expected), "{error}");
    }
}

fn text(least: usize) -> impl Strategy<Value = String> {
    let words =
        ["tide", "the", "we", "9.5%", "(Moon, 2001)", "é", "潮", "sine", "gull", "pier", "owl", "fox", "ebb"];
    prop::collection::vec(prop::sample::select(words.to_vec()), least..90).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gets_a_distribution_and_a_summary(
        first in text(1),
        rest in prop::collection::vec(text(0), 0..30),
        citances in prop::collection::vec(text(1), 1..4),
    ) {
        let paper = reference(&[vec![first], rest].concat());
        for shares in built_in().rank(&paper, &citances).unwrap() {
            prop_assert!(shares.len() == paper.sentences.len() && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
        let summary = built_in().summarize(&paper, &citances).unwrap();
        prop_assert!((1..=250).contains(&summary.to_string().split_whitespace().count()));
        prop_assert!(summary.sentences.is_sorted_by(|a, b| (a.facet, a.sid) < (b.facet, b.sid)));
    }
}
