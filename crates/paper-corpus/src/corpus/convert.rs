//! Building a corpus from papers in any format, past those that cannot be read.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::papers::{Admission, Corpus, write_line};
use crate::read::files::paper_id;
use crate::read::folder::Expectation;
use crate::{Error, Labels, Paper, Place, Reader, Result, Segmented, write_atomically};

/// What became of one paper on its way into a corpus.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// It was read, perhaps with warnings.
    Read(&'a Segmented),
    /// It was left out.
    Failed(&'a Error),
}

/// What [`Reader::convert`] wrote.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Conversion {
    /// Papers written.
    pub papers: usize,
    /// How many of them were accepted.
    pub accepted: usize,
    /// How many of them were rejected.
    pub rejected: usize,
    /// Papers left out, each reported as [`Event::Failed`].
    pub failed: usize,
    /// The ids of papers written without a label.
    pub papers_without_label: Vec<String>,
    /// The ids, or titles, of labels that no paper took.
    pub labels_without_paper: Vec<String>,
}

impl Reader {
    /// Reads the papers at `paths`, labels them, and writes them to `out` as a corpus, in order.
    ///
    /// Only their ids stay in memory. A paper that cannot be read, or repeats an id, is left out.
    ///
    /// # Errors
    /// If `out` is an input or cannot be written, or no paper could be read. The old file then stays.
    pub fn convert(
        &self,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        labels: Option<&Labels>,
        out: impl AsRef<Path>,
        mut on_event: impl FnMut(Event),
    ) -> Result<Conversion> {
        let (out, none) = (out.as_ref(), Labels::default());
        let labels = labels.unwrap_or(&none);
        let mut paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let [old_corpus, label_file] = [Some(out), labels.path()].map(|path| path?.canonicalize().ok());
        let is = |path: &Path, other: &Option<PathBuf>| other.is_some() && path.canonicalize().ok() == *other;
        if paths.iter().map(PathBuf::as_path).chain(labels.path()).any(|path| is(path, &old_corpus)) {
            return Err(Error::invalid(
                Place::file(out),
                "this is also an input; write the corpus to another file",
            ));
        }
        if paths.len() > 1 {
            // A shell's `*` takes in the label file too.
            paths.retain(|path| !is(path, &label_file));
        }
        let folder_ids = ids_from_folders(&paths);
        let ignored = old_corpus.into_iter().chain(label_file).collect();
        let found = self.placed(paths, Expectation { many: true, ids: labels.ids(), ignored });

        let (mut report, mut admission, mut used) =
            (Conversion::default(), Admission::default(), FxHashSet::default());
        write_atomically(out, |file| {
            for found in found {
                let admitted = found.and_then(|(place, mut segmented)| {
                    if let Some(id) =
                        folder_ids.get(&place.path).filter(|_| segmented.paper.id == paper_id(&place.path))
                    {
                        segmented.paper.id.clone_from(id);
                    }
                    used.extend(labels.apply(&mut segmented.paper, &mut segmented.warnings));
                    admission.admit(&segmented.paper, &place).map(|()| segmented)
                });
                match &admitted {
                    Ok(segmented) => {
                        write_line(file, &segmented.paper)?;
                        report.count(&segmented.paper);
                    }
                    Err(_) => report.failed += 1,
                }
                on_event(admitted.as_ref().map_or_else(Event::Failed, Event::Read));
            }
            if report.papers == 0 {
                Err(io::Error::other("not written, as no paper could be read"))
            } else {
                Ok(())
            }
        })?;
        let unused = labels.names().enumerate().filter(|(index, _)| !used.contains(index));
        report.labels_without_paper = unused.map(|(_, name)| name.to_owned()).collect();
        Ok(report)
    }

    /// [`Corpus::read`], except that a paper that cannot be read, or repeats an id, is left out.
    ///
    /// # Errors
    /// If no paper could be read.
    pub fn read_corpus(&self, path: impl AsRef<Path>, mut on_event: impl FnMut(Event)) -> Result<Corpus> {
        let mut admission = Admission::default();
        let found = self.placed(vec![path.as_ref().into()], Expectation::of_many()).filter_map(|found| {
            let admitted = found.and_then(|found| admission.admit(&found.1.paper, &found.0).map(|()| found));
            on_event(admitted.as_ref().map_or_else(Event::Failed, |(_, segmented)| Event::Read(segmented)));
            admitted.ok().map(|(place, segmented)| Ok((place, segmented.paper)))
        });
        Corpus::gather(path.as_ref(), found)
    }
}

impl Conversion {
    fn count(&mut self, paper: &Paper) {
        self.papers += 1;
        match paper.accepted {
            Some(true) => self.accepted += 1,
            Some(false) => self.rejected += 1,
            None => self.papers_without_label.push(paper.id.clone()),
        }
    }
}

/// Files that share a name in different folders, such as `*/main.tex`, are named after their folders.
fn ids_from_folders(paths: &[PathBuf]) -> FxHashMap<PathBuf, String> {
    let mut by_name = FxHashMap::<_, Vec<&PathBuf>>::default();
    paths.iter().for_each(|path| by_name.entry(path.file_name()).or_default().push(path));
    let namesakes =
        by_name.into_values().filter(|group| group.iter().any(|path| path != &group[0])).flatten();
    namesakes
        .filter_map(|path| Some((path.clone(), path.parent()?.file_name()?.to_string_lossy().into())))
        .collect()
}
