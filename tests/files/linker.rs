//! A tiny linker, trained on generated topics.

use std::path::{Path, PathBuf};

use paper_corpus::scisumm::{Answer, Citance, Sentence, Topic};
use paperlens::{Encoder, Facet, Linker, LinkerConfig, LinkerData, Reference, Section, Tokenizer};
use serde_json::json;

use crate::damage::{assert_survives_damage, edited};
use crate::layout::Layout;
use crate::saved::{assert_as_when_saved, corpus, cpu, saved};

/// Each synthetic paper as a topic. A citance repeats the start of its sentence, and ends as the next one does.
fn topics() -> Vec<Topic> {
    let topic = |paper: &paperlens::Paper| {
        let placed = Section::BODY
            .iter()
            .flat_map(|&section| paper.section(section).iter().map(move |text| (section, text)));
        let sentences = (1..).zip(placed).map(|(sid, (section, text))| Sentence::new(sid, text, section));
        let reference = Reference::new(&paper.id, sentences);
        let citance = |(number, pair): (u32, &[Sentence])| {
            let text = format!("{} {}", &pair[0].text[..14], &pair[1].text[15..]);
            let facet = if number % 2 == 0 { Facet::Method } else { Facet::Aim };
            Citance::new(number, text).with_answer(Answer::new([pair[0].sid], [facet]))
        };
        let citances = Vec::from_iter((1..).zip(reference.sentences.chunks_exact(2)).map(citance));
        Topic::new(reference, citances)
    };
    corpus().papers()[..9].iter().map(topic).collect()
}

fn model_file() -> PathBuf {
    saved("linker.safetensors", |path| {
        Linker::train(&topics()[1..], &LinkerConfig::default(), &cpu(), drop).unwrap().save(path).unwrap();
    })
}

/// Four features, in another order than the first release's, and another tokeniser.
fn other_rules_file() -> PathBuf {
    saved("linker-features.safetensors", |path| {
        let config = LinkerConfig::default()
            .with_features(["length", "echo", "word-triples", "bm25"])
            .with_tokenizer(Tokenizer::General);
        Linker::train(&topics()[1..], &config, &cpu(), drop).unwrap().save(path).unwrap();
    })
}

fn tiny_encoder() -> Encoder {
    Encoder::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tiny-bert"), &cpu()).unwrap()
}

/// Version 3 of the features: two profiles, and a ranker for an encoder.
fn profiles_file() -> PathBuf {
    saved("linker-profiles.safetensors", |path| {
        let topics = topics();
        let data = LinkerData::default().with_corpus("one", &topics[1..5]).with_corpus("two", &topics[5..]);
        let config = LinkerConfig::default().without_matchpyramid();
        Linker::train_on(&data.with_encoder(tiny_encoder(), |_| {}), &config, &cpu(), drop)
            .unwrap()
            .save(path)
            .unwrap();
    })
}

fn citances(topic: &Topic) -> Vec<&str> {
    topic.citances.iter().map(|citance| citance.text.as_str()).collect()
}

#[test]
fn an_old_and_a_new_linker_each_give_the_scores_and_facets_that_they_gave() {
    let files = [model_file(), other_rules_file()];
    let linkers = files.each_ref().map(|file| Linker::load(file, &cpu()).unwrap());
    let topic = &topics()[0];
    for (file, linker) in files.iter().zip(&linkers) {
        let mut scores = linker.rank(&topic.reference, &citances(topic)).unwrap().concat();
        for link in linker.link(&topic.reference, &citances(topic)).unwrap() {
            scores.extend(Facet::ALL.iter().map(|facet| f64::from(u8::from(link.facets.contains(facet)))));
        }
        assert_as_when_saved(file, &scores, 1e-5);
    }

    // Only the general tokeniser makes terms of another script.
    let sentences = ["海鸥在码头筑巢", "潮汐每天重复两次", "猫头鹰在夜里叫"];
    let sentences = (1..).zip(sentences).map(|(sid, text)| Sentence::new(sid, text, Section::Methods));
    let reference = Reference::new("tides", sentences);
    let [old, general] = linkers.map(|linker| linker.rank(&reference, &["潮汐重复", "海鸥筑巢"]).unwrap());
    assert_eq!(old[0], old[1]);
    assert!(general[0][1] > general[0][0] && general[1][0] > general[1][1], "{general:?}");
}

#[test]
fn a_linker_with_profiles_and_an_encoder_gives_the_scores_that_it_gave() {
    let neutral = Linker::load(profiles_file(), &cpu()).unwrap();
    assert_eq!(neutral.profiles(), ["one", "two"]);
    let profiled = neutral.clone().with_profile("two").unwrap();
    let encoding = neutral.clone().with_encoder(tiny_encoder(), |_| {}).unwrap();
    let topic = &topics()[0];
    let scores = [neutral, profiled, encoding]
        .map(|linker| linker.rank(&topic.reference, &citances(topic)).unwrap().concat());
    for other in &scores[1..] {
        assert!(other.iter().zip(&scores[0]).any(|(a, b)| (a - b).abs() > 1e-4));
    }
    assert_as_when_saved(&profiles_file(), &scores.concat(), 1e-5);

    let refusal =
        Linker::load(model_file(), &cpu()).unwrap().with_encoder(tiny_encoder(), |_| {}).unwrap_err();
    assert!(refusal.to_string().contains("trained without one"), "{refusal}");
}

fn ranks_after(change: impl FnOnce(&mut Layout)) -> paperlens::Result<Vec<f64>> {
    let topic = &topics()[0];
    let linker = Linker::from_bytes("edited", &edited(&model_file(), change), &cpu())?;
    Ok(linker.rank(&topic.reference, &citances(topic))?.concat())
}

/// A feature that is left out counts as one whose weight is zero.
#[test]
fn a_linker_weighs_the_features_that_its_file_names() {
    let names = Linker::load(model_file(), &cpu()).unwrap().config().features.clone();
    for kept in [Vec::from_iter((0..37).rev()), vec![20, 0], vec![36, 19, 3, 27]] {
        let expected = ranks_after(|file| {
            for at in (0..37).filter(|at| !kept.contains(at)) {
                file.fields["ranker"]["features"][at]["weight"] = json!(0.0);
            }
        });
        let found = ranks_after(|Layout { fields, tensors, .. }| {
            fields["features"] = kept.iter().map(|&at| names[at].clone()).collect();
            fields["ranker"]["features"] =
                kept.iter().map(|&at| fields["ranker"]["features"][at].clone()).collect();
            if !kept.iter().any(|&at| names[at] == "matchpyramid") {
                tensors.retain(|tensor| !tensor.name.starts_with("matcher"));
            }
        });
        let [expected, found] = [expected, found].map(Result::unwrap);
        assert!(expected.iter().any(|share| (share - expected[0]).abs() > 1e-3));
        assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-9), "{kept:?}");
    }
}

#[test]
fn a_feature_of_a_later_release_is_named() {
    let refusal = ranks_after(|file| {
        file.fields["features"] = json!(["bm25", "synonyms"]);
        file.fields["config"]["features"] = json!(["bm25", "synonyms"]);
    });
    assert_eq!(
        refusal.unwrap_err().to_string(),
        "edited: the model needs the linker feature `synonyms`, which this release does not have; upgrade Paperlens"
    );
}

#[test]
fn a_damaged_linker_is_refused_or_links_in_bounded_memory() {
    let topic = &topics()[0];
    let use_fully = |linker: &Linker| {
        drop((linker.answers(topic), linker.summarize(&topic.reference, &citances(topic))));
    };
    for file in [model_file(), other_rules_file(), profiles_file()] {
        assert_survives_damage(&file, |path| Linker::load(path, &cpu()).inspect(use_fully).is_ok());
    }
}
