//! The data sets that can be fetched, and how each is built.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use paper_corpus::{
    Corpus, Error, Place, Result, Split, TableSet, citation_integrity, iclr, trec, wikiqa, write_atomically,
};
use rustc_hash::FxHashSet;

use super::pin::parse_pins;

/// The names of the data sets that can be fetched.
pub fn names() -> impl Iterator<Item = &'static str> {
    DATA_SETS.iter().map(|set| set.name)
}

/// What a fetch made.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fetched {
    /// The corpus file, or the folder of a data set that keeps its own layout.
    pub path: PathBuf,
    /// The papers in a corpus file; 0 for a folder.
    pub papers: usize,
    /// Those of them that were accepted.
    pub accepted: usize,
    /// The rows of `train.csv`, `validation.csv` and `test.csv`, for a data set of tables.
    pub rows: Option<[usize; 3]>,
    /// Source files taken from the mirror.
    pub new_files: usize,
    /// Source files that an earlier fetch had left.
    pub kept_files: usize,
}

pub(super) struct DataSet<'a> {
    pub name: &'a str,
    /// A line `OWNER/REPO/COMMIT/FOLDER/`, then `SHA256 BYTES NAME` for each file in that folder, and so on.
    pub pins: &'a str,
    /// Given the folder of source files and `DIR/NAME`, writes the data set.
    pub build: fn(&Path, &Path) -> Result<Fetched>,
}

pub(super) const DATA_SETS: [DataSet; 9] = [
    DataSet {
        name: "iclr-abstracts",
        pins: include_str!("pins/iclr-abstracts.txt"),
        build: |sources, stem| write_corpus(&iclr::abstracts(sources)?, stem),
    },
    DataSet {
        name: "iclr-fulltext",
        pins: include_str!("pins/iclr-fulltext.txt"),
        build: |sources, stem| write_corpus(&iclr::fulltext(sources)?, stem),
    },
    DataSet {
        name: "iclr-large",
        pins: include_str!("pins/iclr-large.txt"),
        build: |sources, stem| write_corpus(&iclr::large(sources)?, stem),
    },
    DataSet { name: "scisumm", pins: SCISUMM, build: |sources, folder| copy_files(SCISUMM, sources, folder) },
    DataSet { name: "msrp", pins: MSRP, build: |sources, folder| copy_files(MSRP, sources, folder) },
    DataSet {
        name: "citation-integrity",
        pins: include_str!("pins/citation-integrity.txt"),
        build: |sources, folder| write_files(citation_integrity::files(sources)?, folder),
    },
    DataSet {
        name: "trec",
        pins: include_str!("pins/trec.txt"),
        build: |sources, folder| write_tables(&trec::tables(sources)?, folder),
    },
    DataSet {
        name: "wikiqa",
        pins: include_str!("pins/wikiqa.txt"),
        build: |sources, folder| write_tables(&wikiqa::tables(sources)?, folder),
    },
    DataSet {
        name: "iclr-areas",
        pins: include_str!("pins/iclr-areas.txt"),
        build: |sources, folder| write_tables(&iclr::areas(sources)?, folder),
    },
];
const SCISUMM: &str = include_str!("pins/scisumm.txt");
const MSRP: &str = include_str!("pins/msrp.txt");

/// Lays the files out in `folder` as their repository has them.
pub(super) fn copy_files(pins: &str, sources: &Path, folder: &Path) -> Result<Fetched> {
    let mut files = Vec::new();
    for pin in parse_pins(pins) {
        let content =
            pin.read(sources).map_err(|cause| Error::invalid(Place::file(pin.under(sources)), cause))?;
        files.push((pin.path.split('/').skip(3).collect(), content));
    }
    write_files(files, folder)
}

fn write_files(files: Vec<(PathBuf, Vec<u8>)>, folder: &Path) -> Result<Fetched> {
    files.iter().try_for_each(|(path, content)| refuse_other(&folder.join(path), content))?;
    for (path, content) in files {
        write_atomically(folder.join(path), |file| file.write_all(&content))?;
    }
    Ok(Fetched { path: folder.into(), ..Fetched::default() })
}

pub(super) fn write_corpus(corpus: &Corpus, stem: &Path) -> Result<Fetched> {
    let path = stem.with_extension("jsonl");
    // Another release may read the same papers a little differently, so only their ids are compared.
    let ids: FxHashSet<&str> = corpus.papers().iter().map(|paper| paper.id.as_str()).collect();
    let is_earlier_fetch = |old: Corpus| old.papers().iter().all(|paper| ids.contains(paper.id.as_str()));
    if has_content(&path) && !Corpus::read(&path).is_ok_and(is_earlier_fetch) {
        let mut lines = Vec::new();
        for paper in corpus.papers() {
            lines.extend(serde_json::to_vec(paper).unwrap_or_default());
            lines.push(b'\n');
        }
        refuse_other(&path, &lines)?;
    }
    corpus.write(&path)?;
    let accepted = corpus.papers().iter().filter(|paper| paper.accepted == Some(true)).count();
    Ok(Fetched { path, papers: corpus.papers().len(), accepted, ..Fetched::default() })
}

fn write_tables(tables: &TableSet, folder: &Path) -> Result<Fetched> {
    tables.files().try_for_each(|(name, content)| refuse_other(&folder.join(name), &content))?;
    tables.write(folder)?;
    let rows = [Split::Train, Split::Validation, Split::Test].map(|split| tables.rows(split).count());
    Ok(Fetched { path: folder.into(), rows: Some(rows), ..Fetched::default() })
}

fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0)
}

/// A file is replaced only if nothing in it is lost: it is `content`, or was cut short.
fn refuse_other(path: &Path, content: &[u8]) -> Result<()> {
    let mut old = Vec::new();
    if has_content(path) {
        let read =
            File::open(path).and_then(|file| file.take(content.len() as u64 + 1).read_to_end(&mut old));
        read.map_err(|cause| Error::io(path, cause))?;
    }
    let cause =
        "this file is not the data set's, or was edited; move or delete it, or fetch into another folder";
    if content.starts_with(&old) { Ok(()) } else { Err(Error::invalid(Place::file(path), cause)) }
}
