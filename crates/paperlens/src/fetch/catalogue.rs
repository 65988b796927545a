//! The data sets that can be fetched, and how each is built.

use std::path::{Path, PathBuf};

use paper_corpus::{Corpus, Error, Place, Result, Split, TableSet, iclr, trec, wikiqa};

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

pub(super) const DATA_SETS: [DataSet; 7] = [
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
    DataSet { name: "scisumm", pins: SCISUMM, build: |sources, folder| copy_files(SCISUMM, sources, folder) },
    DataSet { name: "msrp", pins: MSRP, build: |sources, folder| copy_files(MSRP, sources, folder) },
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
    for pin in parse_pins(pins) {
        let content =
            pin.read(sources).map_err(|cause| Error::invalid(Place::file(pin.under(sources)), cause))?;
        let path = pin.path.split('/').skip(3).fold(folder.to_owned(), |path, part| path.join(part));
        paper_corpus::write_atomically(path, |file| file.write_all(&content))?;
    }
    Ok(Fetched { path: folder.into(), ..Fetched::default() })
}

pub(super) fn write_corpus(corpus: &Corpus, stem: &Path) -> Result<Fetched> {
    let path = stem.with_extension("jsonl");
    corpus.write(&path)?;
    let accepted = corpus.papers().iter().filter(|paper| paper.accepted == Some(true)).count();
    Ok(Fetched { path, papers: corpus.papers().len(), accepted, ..Fetched::default() })
}

fn write_tables(tables: &TableSet, folder: &Path) -> Result<Fetched> {
    tables.write(folder)?;
    let rows = [Split::Train, Split::Validation, Split::Test].map(|split| tables.rows(split).count());
    Ok(Fetched { path: folder.into(), rows: Some(rows), ..Fetched::default() })
}
