//! The data sets that can be fetched, and the files that each is pinned to.

use std::path::{Path, PathBuf};

use crate::digest::sha256;
use paper_corpus::{Corpus, iclr};

use super::{FetchError, Fetched, read_file};

pub(super) struct DataSet<'a> {
    pub name: &'a str,
    /// A line `OWNER/REPO/COMMIT/FOLDER/`, then `SHA256 BYTES NAME` for each file in that folder, and so on.
    pub pins: &'a str,
    /// Given the folder of source files and `DIR/NAME`, writes the data set.
    pub build: fn(&Path, &Path) -> Result<Fetched, FetchError>,
}

pub(super) const DATA_SETS: [DataSet; 4] = [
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
];
const SCISUMM: &str = include_str!("pins/scisumm.txt");
const MSRP: &str = include_str!("pins/msrp.txt");

/// Lays the files out in `folder` as their repository has them.
pub(super) fn copy_files(pins: &str, sources: &Path, folder: &Path) -> Result<Fetched, FetchError> {
    for pin in parse_pins(pins) {
        let content = read_file(&pin, sources)?;
        let path = pin.path.split('/').skip(3).fold(folder.to_owned(), |path, part| path.join(part));
        paper_corpus::write_atomically(path, |file| file.write_all(&content))?;
    }
    Ok(Fetched { path: folder.into(), ..Fetched::default() })
}

pub(super) fn write_corpus(corpus: &Corpus, stem: &Path) -> Result<Fetched, FetchError> {
    let path = stem.with_extension("jsonl");
    corpus.write(&path)?;
    let accepted = corpus.papers().iter().filter(|paper| paper.accepted == Some(true)).count();
    Ok(Fetched { path, papers: corpus.papers().len(), accepted, ..Fetched::default() })
}

/// A source file at a fixed commit.
pub(super) struct Pin<'a> {
    /// `OWNER/REPO/COMMIT/PATH`
    pub path: String,
    pub bytes: u64,
    sha256: &'a str,
}

pub(super) fn parse_pins<'a>(pins: &'a str) -> Vec<Pin<'a>> {
    let mut folder = "";
    let pin = |line: &'a str| {
        if line.ends_with('/') {
            folder = line;
            return None;
        }
        let (sha256, rest) = line.split_once(' ')?;
        let (bytes, name) = rest.split_once(' ')?;
        Some(Pin { path: format!("{folder}{name}"), bytes: bytes.parse().ok()?, sha256 })
    };
    pins.lines().filter_map(pin).collect()
}

impl Pin<'_> {
    pub fn under(&self, root: &Path) -> PathBuf {
        self.path.split('/').fold(root.to_owned(), |path, part| path.join(part))
    }

    /// How `content` differs from the pinned file, if it does.
    pub fn check(&self, content: &[u8]) -> Result<(), String> {
        let (found, pinned) = (content.len() as u64, self.bytes);
        if found > pinned {
            return Err(format!("it is larger than the pinned {pinned} bytes"));
        }
        if found < pinned {
            return Err(format!("it has {found} of the pinned {pinned} bytes"));
        }
        let found = sha256(content);
        if found != self.sha256 {
            return Err(format!("its SHA-256 is {found}, not the pinned {}", self.sha256));
        }
        Ok(())
    }
}
