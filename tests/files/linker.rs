//! A tiny linker, trained on generated topics.

use std::path::PathBuf;

use paper_corpus::scisumm::{Answer, Citance, Sentence, Topic};
use paperlens::{Facet, Linker, LinkerConfig, Reference, Section};

use crate::damage::assert_survives_damage;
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

fn citances(topic: &Topic) -> Vec<&str> {
    topic.citances.iter().map(|citance| citance.text.as_str()).collect()
}

#[test]
fn the_saved_linker_gives_the_scores_and_facets_that_it_gave() {
    let linker = Linker::load(model_file(), &cpu()).unwrap();
    let topic = &topics()[0];
    let mut scores = linker.rank(&topic.reference, &citances(topic)).unwrap().concat();
    for link in linker.link(&topic.reference, &citances(topic)).unwrap() {
        scores.extend(Facet::ALL.iter().map(|facet| f64::from(u8::from(link.facets.contains(facet)))));
    }
    assert_as_when_saved(&model_file(), &scores, 1e-5);
}

#[test]
fn a_damaged_linker_is_refused_or_links_in_bounded_memory() {
    let topic = &topics()[0];
    let use_fully = |linker: &Linker| {
        drop((linker.answers(topic), linker.summarize(&topic.reference, &citances(topic))));
    };
    assert_survives_damage(&model_file(), |path| Linker::load(path, &cpu()).inspect(use_fully).is_ok());
}
