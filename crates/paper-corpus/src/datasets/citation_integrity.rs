//! Citation-Integrity: biomedical papers, the sentences that cite them, and the evidence that annotators found.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use paper_text::prose::single_spaced;
use quick_xml::escape::escape;
use serde::Deserialize;

use super::scisumm::{self, Answer, Citance, Reference, Sentence, Sheet, Topic};
use super::sources::{Sources, read_json};
use crate::{Error, Place, Result};

const CITATIONS: &str = "recon_cs_no_title.json";
/// The papers up to this number are the corpus's training part.
const LAST_TRAINING_PAPER: u32 = 10;
/// An abstract that seems longer has lost the heading after it.
const LONGEST_ABSTRACT: usize = 25;
/// The source has cut some headings of any level down to one `#`. Those with these words begin a section.
const SECTION_WORDS: [&str; 3] = ["results", "methods", "discussion"];

#[derive(Deserialize)]
struct Citation {
    context: String,
    support: Vec<String>,
}

/// The sentences under one heading.
struct Passage {
    heading: String,
    begins_section: bool,
    sentences: Vec<String>,
}

/// The files of a folder that [`scisumm::read_training`], [`scisumm::read_test`] and [`scisumm::read_gold`] read,
/// each with its path in that folder. Only the papers whose sentences are among the `sources` are in it.
///
/// # Errors
/// If a source file is missing or malformed.
pub fn files(sources: impl AsRef<Path>) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let sources = Sources::under(sources.as_ref())?;
    let list = sources.file(CITATIONS)?;
    let citations: BTreeMap<String, BTreeMap<String, Citation>> = read_json(list)?;
    let mut files = Vec::new();
    for (name, citations) in &citations {
        let parts = name.split_once('_').and_then(|(number, id)| Some((number.parse::<u32>().ok()?, id)));
        let is_plain = |(_, id): &(u32, &str)| id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let misnamed = || Error::invalid(Place::file(list), format!("`{name:.40}` is not NUMBER_PMCID"));
        let (number, id) = parts.filter(is_plain).ok_or_else(misnamed)?;
        let Ok(path) = sources.file(&format!("{id}.json")) else { continue };
        let passages = passages(&read_json::<Vec<String>>(path)?);
        let topic = topic(id, &passages, citations);
        let sheet = Sheet::gold(&topic).to_bytes();
        let part = if number <= LAST_TRAINING_PAPER { scisumm::OTHER_TRAINING } else { scisumm::OTHER_TEST };
        let folder = Path::new(part).join(id);
        files.push((folder.join("Reference_XML").join(format!("{id}.xml")), xml(&passages).into_bytes()));
        files.push((folder.join("annotation").join(format!("{id}.csv")), sheet.clone()));
        if part == scisumm::OTHER_TEST {
            files.push((Path::new(scisumm::OTHER_GOLD).join(format!("{id}_annotators.csv")), sheet));
        }
    }
    Ok(files)
}

/// Takes the Markdown headings out of the source's sentences. The first passage has no heading.
fn passages(pieces: &[String]) -> Vec<Passage> {
    let mut passages = vec![Passage { heading: String::new(), begins_section: false, sentences: Vec::new() }];
    for (at, piece) in pieces.iter().enumerate() {
        let (headings, prose): (Vec<&str>, Vec<&str>) = piece.lines().partition(|line| line.starts_with('#'));
        let sentence = Some(single_spaced(&prose.join(" "))).filter(|text| !letters(text).is_empty());
        // The heading over the first sentence is the abstract's own.
        let opened = headings.into_iter().filter(|_| at > 0).map(passage_under);
        let last = passages.len() - 1;
        if piece.starts_with('#') {
            passages.extend(opened);
            let last = passages.len() - 1;
            passages[last].sentences.extend(sentence);
        } else {
            passages[last].sentences.extend(sentence);
            passages.extend(opened);
        }
    }
    let opening = passages.iter().take_while(|passage| !passage.begins_section);
    if opening.map(|passage| passage.sentences.len()).sum::<usize>() > LONGEST_ABSTRACT
        && let Some(second) = passages.get_mut(1)
    {
        second.begins_section = true;
    }
    passages
}

fn passage_under(line: &str) -> Passage {
    let level = line.bytes().take_while(|&byte| byte == b'#').count();
    let heading = line[level..].trim().to_owned();
    let lower = heading.to_lowercase();
    let is_main = heading.is_empty() || SECTION_WORDS.iter().any(|word| lower.starts_with(word));
    Passage { heading, begins_section: level == 2 || (level == 1 && is_main), sentences: Vec::new() }
}

fn xml(passages: &[Passage]) -> String {
    let mut xml = String::from("<PAPER>\n<ABSTRACT>\n");
    let mut open = "ABSTRACT";
    let mut sid = 0;
    for passage in passages {
        if passage.begins_section {
            let _ = writeln!(xml, "</{open}>\n<SECTION title=\"{}\">", escape(&passage.heading));
            open = "SECTION";
        }
        for sentence in &passage.sentences {
            sid += 1;
            let _ = writeln!(xml, "<S sid=\"{sid}\">{}</S>", escape(sentence));
        }
    }
    format!("{xml}</{open}>\n</PAPER>\n")
}

fn topic(id: &str, passages: &[Passage], citations: &BTreeMap<String, Citation>) -> Topic {
    let texts = passages.iter().flat_map(|passage| &passage.sentences);
    let reference = Reference::new(id, (1..).zip(texts).map(|(sid, text)| Sentence::new(sid, text, None)));
    let spelled = Vec::from_iter(reference.sentences.iter().map(|sentence| letters(&sentence.text)));
    let citances = (1..).zip(citations).map(|(number, (citing, Citation { context, support }))| {
        let mut sids = Vec::from_iter(support.iter().flat_map(|evidence| holders(evidence, &spelled)));
        sids.sort_unstable();
        sids.dedup();
        let mut citance = Citance::new(number, single_spaced(context)).with_answer(Answer::new(sids, []));
        citance.citing.clone_from(citing);
        citance
    });
    Topic::new(reference, citances)
}

/// The annotators copied evidence from another rendering of the paper, so only these can be compared.
fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// The sentence that is the evidence, or else those that its first occurrence touches. They count from 1.
fn holders(evidence: &str, sentences: &[String]) -> Vec<u32> {
    let evidence = letters(evidence);
    if let Some((sid, _)) = (1..).zip(sentences).find(|(_, sentence)| **sentence == evidence) {
        return vec![sid];
    }
    let Some(start) = sentences.concat().find(&evidence) else { return Vec::new() };
    let mut end_of_last = 0;
    let is_touched = |(_, sentence): &(u32, &String)| {
        let begin = end_of_last;
        end_of_last += sentence.len();
        begin < start + evidence.len() && start < end_of_last
    };
    (1..).zip(sentences).filter(is_touched).map(|(sid, _)| sid).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Section, write_atomically};

    #[test]
    fn the_folder_is_read_as_topics_with_their_sections_and_evidence() {
        let folder = tempfile::tempdir().unwrap();
        let write = |path: &Path, content: &[u8]| {
            write_atomically(folder.path().join(path), |file| file.write_all(content)).unwrap();
        };
        let sentences = json!([
            "## Abstract\n\n### Results\n\nMice live longer.",
            "## Introduction\n\nAge is a risk (p < 0.05).",
            "So is diet & sleep.\n\n## Methods",
            "We fed 40 mice.",
            "# Rapamycin\n\nIt was in the chow.",
        ]);
        let citations = json!({
            "A_1": { "context": "Mice | age\n", "support": ["Mice live  longer\n", "40 mice. It was"] },
            "A_2": { "context": "Diet matters [3].", "support": ["diet & sleep", "Rapamycin"] },
        });
        let list = json!({ "010_PMC1": citations, "022_PMC2": citations, "023_PMC3": citations });
        write(Path::new("in/recon_cs_no_title.json"), list.to_string().as_bytes());
        for name in ["in/PMC1.json", "in/PMC2.json"] {
            write(Path::new(name), sentences.to_string().as_bytes());
        }
        for (path, content) in files(folder.path().join("in")).unwrap() {
            write(&Path::new("out").join(path), &content);
        }

        let out = folder.path().join("out");
        let training = scisumm::read_training(&out).unwrap().value;
        let test = scisumm::read_test(&out).unwrap().value;
        assert_eq!([training.len(), test.len()], [1, 1]);
        assert_eq!([&training[0].reference.id, &test[0].reference.id], ["PMC1", "PMC2"]);
        let read = test[0].reference.sentences.iter().map(|one| (&*one.text, one.section.unwrap()));
        assert_eq!(
            Vec::from_iter(read),
            [
                ("Mice live longer.", Section::Abstract),
                ("Age is a risk (p < 0.05).", Section::Introduction),
                ("So is diet & sleep.", Section::Introduction),
                ("We fed 40 mice.", Section::Methods),
                ("It was in the chow.", Section::Methods),
            ]
        );
        let answers = test[0].citances.iter().map(|one| (&*one.text, &one.answer.sids[..]));
        assert_eq!(Vec::from_iter(answers), [("Mice | age", &[1, 4, 5][..]), ("Diet matters [3].", &[3])]);
        assert_eq!(scisumm::read_gold(&out).unwrap().value[0].topic(), "PMC2");
    }
}
