//! The corpus's folders.

use std::path::{Path, PathBuf};

use super::file_names::{name_of, topic_of};
use super::{Reference, Sheet, Topic, citances};
use crate::datasets::repair::{Log, read_bytes};
use crate::read::accessory::never_read;
use crate::read::files::{extension, visible_entries};
use crate::{Error, Place, Repaired, Result};

/// What any other corpus calls its three parts.
pub(in crate::datasets) const OTHER_TRAINING: &str = "training-topics";
pub(in crate::datasets) const OTHER_TEST: &str = "test-topics";
pub(in crate::datasets) const OTHER_GOLD: &str = "test-gold";
const TRAINING: &[&str] = &["Training-Set-2018", OTHER_TRAINING];
const TEST: &[&str] = &["Test-Set-2018", OTHER_TEST];
const GOLD: &[&str] = &["Test-Set-2018-Gold", OTHER_GOLD];

/// The annotated topics of 2018 by id, with their human summaries.
///
/// `folder` is what `data fetch scisumm` or `data fetch citation-integrity` writes, a clone of CL-SciSumm, or a
/// folder of topics. A topic is a folder with one file in each of `Reference_XML` and `annotation`.
///
/// # Errors
/// If there is no topic, or one cannot be read.
pub fn read_training(folder: impl AsRef<Path>) -> Result<Repaired<Vec<Topic>>> {
    Log::around(|log| topics(&within(folder.as_ref(), TRAINING), log))
}

/// The test topics of 2018 by id, from a folder as [`read_training`] takes it. CL-SciSumm's have no answers.
/// They have human summaries if the folder holds the gold files too.
///
/// # Errors
/// As [`read_training`].
pub fn read_test(folder: impl AsRef<Path>) -> Result<Repaired<Vec<Topic>>> {
    Log::around(|log| {
        let mut topics = topics(&within(folder.as_ref(), TEST), log)?;
        let summaries = within(folder.as_ref(), GOLD).join("Task2");
        for path in human_summaries(&summaries)? {
            if let Some(topic) = topics.iter_mut().find(|topic| topic.reference.id == topic_of(&path)) {
                topic.summaries.push(log.read(&path)?.trim().to_owned());
            }
        }
        Ok(topics)
    })
}

/// The gold files `TOPIC_ANNOTATOR.csv`, from the corpus's folder or the one that holds them.
///
/// # Errors
/// If there is none, or as [`Sheet::read_bytes`].
pub fn read_gold(folder: impl AsRef<Path>) -> Result<Repaired<Vec<Sheet>>> {
    Log::around(|log| sheets(&within(folder.as_ref(), GOLD), |path| Some(topic_of(path)), log))
}

/// A run's files `TOPIC.csv` or `TOPIC.annv3.csv`, from their folder or the one that holds it as `Task1`.
/// A file for a topic that `gold` lacks is not opened.
///
/// # Errors
/// If there is none, or as [`Sheet::read_bytes`].
pub fn read_run(folder: impl AsRef<Path>, gold: &[Sheet]) -> Result<Repaired<Vec<Sheet>>> {
    let topic = |path: &Path| {
        let name = name_of(path);
        let topic = name.strip_suffix(".annv3.csv").or(name.strip_suffix(".csv"))?;
        gold.iter().any(|sheet| sheet.topic() == topic).then(|| topic.to_owned())
    };
    Log::around(|log| sheets(folder.as_ref(), topic, log))
}

/// Whether `folder` has the part `test-topics`, as a corpus other than CL-SciSumm does, or is that part.
pub fn is_other_corpus(folder: impl AsRef<Path>) -> bool {
    within(folder.as_ref(), TEST).ends_with(OTHER_TEST)
}

fn sheets(folder: &Path, topic: impl Fn(&Path) -> Option<String>, log: &mut Log) -> Result<Vec<Sheet>> {
    let folder = within(folder, &["Task1"]);
    let mut sheets = Vec::new();
    for path in visible_entries(&folder)?.iter().filter(|path| path.is_file() && never_read(path).is_none()) {
        if let Some(topic) = topic(path).filter(|_| extension(path) == "csv") {
            sheets.push(Sheet { topic, ..Sheet::parse(path, &read_bytes(path)?, log)? });
        } else {
            log.note(
                Place::file(path),
                "it is not TOPIC.csv for a topic of the gold files, and was left out",
            );
        }
    }
    if sheets.is_empty() {
        return Err(Error::invalid(
            Place::file(folder),
            "there is no CSV file for any topic; a run has TOPIC.csv, and the gold TOPIC_ANNOTATOR.csv",
        ));
    }
    Ok(sheets)
}

/// `folder/data/name` or `folder/name` if there is one by any of the `names`, else `folder`.
fn within(folder: &Path, names: &[&str]) -> PathBuf {
    let mut nested = names.iter().flat_map(|name| [folder.join("data").join(name), folder.join(name)]);
    nested.find(|path| path.is_dir()).unwrap_or_else(|| folder.to_owned())
}

fn human_summaries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = if folder.is_dir() { visible_entries(folder)? } else { Vec::new() };
    paths.retain(|path| name_of(path).contains(".human."));
    Ok(paths)
}

fn topics(folder: &Path, log: &mut Log) -> Result<Vec<Topic>> {
    let is_topic = |path: &&PathBuf| path.join("Reference_XML").is_dir() || path.join("annotation").is_dir();
    let entries = visible_entries(folder)?;
    let topics = entries.iter().filter(is_topic).map(|path| topic(path, log)).collect::<Result<Vec<_>>>()?;
    for other in entries.iter().filter(|path| path.is_dir() && !is_topic(path)) {
        log.note(
            Place::file(other),
            "the folder holds neither `Reference_XML` nor `annotation`, and was left out",
        );
    }
    if topics.is_empty() {
        let cause = "there is no topic, which is a folder that holds `Reference_XML` and `annotation`";
        return Err(Error::invalid(Place::file(folder), cause));
    }
    Ok(topics)
}

fn topic(folder: &Path, log: &mut Log) -> Result<Topic> {
    let path = only_file(&folder.join("Reference_XML"), &[".xml"], log)?;
    let mut reference = Reference::of_xml(&path, &read_bytes(&path)?, log)?;
    reference.id = name_of(folder);

    let path = only_file(&folder.join("annotation"), &[".annv3.txt", ".ann.txt", ".csv", ".txt"], log)?;
    let mut citances = citances::parse(&path, &read_bytes(&path)?, log)?;
    for citance in &mut citances {
        for sid in citance.answer.sids.extract_if(.., |sid| reference.sentence(*sid).is_none()) {
            let what = format!("citance {} cites sentence {sid}, which the paper lacks", citance.number);
            log.note(Place::file(&path), what);
        }
    }

    let mut topic = Topic::new(reference, citances);
    for path in human_summaries(&folder.join("summary"))? {
        topic.summaries.push(log.read(&path)?.trim().to_owned());
    }
    Ok(topic)
}

/// The first file with the first of the `endings` that any has.
fn only_file(folder: &Path, endings: &[&str], log: &mut Log) -> Result<PathBuf> {
    let paths = visible_entries(folder)?;
    let found = endings.iter().find_map(|end| paths.iter().find(|path| name_of(path).ends_with(end)));
    let missing = || Error::invalid(Place::file(folder), format!("no file ends in {}", endings.join(" or ")));
    let path = found.ok_or_else(missing)?;
    if paths.len() > 1 {
        log.note(Place::file(folder), format!("of {} files, only {} was read", paths.len(), name_of(path)));
    }
    Ok(path.clone())
}
