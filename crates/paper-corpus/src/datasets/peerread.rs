//! PeerRead: `{train,dev,test}/reviews/ID.json` beside `parsed_pdfs/ID.pdf.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use paper_text::record::Record;
use serde_json::Value;

use crate::read::decode::decode;
use crate::read::files::{self, paper_id};
use crate::read::records::json::malformed;
use crate::read::science_parse;
use crate::{Error, Paper, Place, Reader, Result, Section, Segmented, Split};

/// The folder itself, and its splits.
const FOLDERS: [(&str, Option<Split>); 4] = [
    ("", None),
    ("train", Some(Split::Train)),
    ("dev", Some(Split::Validation)),
    ("test", Some(Split::Test)),
];

/// One paper's files. At least one is there.
#[derive(Default)]
pub(crate) struct Entry {
    id: String,
    split: Option<Split>,
    review: Option<PathBuf>,
    parse: Option<PathBuf>,
}

/// The papers of a venue's folder, or of one of its splits; `None` if `root` is neither.
pub(crate) fn entries(root: &Path) -> Result<Option<Vec<Entry>>> {
    let mut found = Vec::new();
    for (name, split) in FOLDERS {
        let mut papers = BTreeMap::<String, Entry>::new();
        for kind in ["reviews", "parsed_pdfs"] {
            let folder = root.join(name).join(kind);
            let files = if folder.is_dir() { files::entries(&folder)? } else { Vec::new() };
            for path in files.into_iter().filter(|path| path.extension().is_some_and(|last| last == "json")) {
                let entry = papers.entry(paper_id(&path)).or_default();
                *(if kind == "reviews" { &mut entry.review } else { &mut entry.parse }) = Some(path);
            }
        }
        found.extend(papers.into_iter().map(|(id, entry)| Entry { id, split, ..entry }));
    }
    // A LaTeX project may keep its own reviews in a folder of that name.
    let has_latex =
        || Ok(files::entries(root)?.iter().any(|path| path.extension().is_some_and(|last| last == "tex")));
    Ok(if found.is_empty() || has_latex()? { None } else { Some(found) })
}

impl Entry {
    pub fn read(self, reader: &Reader) -> Result<(Place, Segmented)> {
        let place = Place::file(self.review.as_ref().or(self.parse.as_ref()).expect("an entry has a file"));
        let listed = match &self.review {
            Some(path) => Record::of_object(json(path, reader)?)
                .and_then(Record::into_paper)
                .map_err(|cause| Error::invalid(place.clone(), cause))?,
            None => Paper::default(),
        };
        let mut segmented = match &self.parse {
            Some(path) => {
                let outline = science_parse::outline(&json(path, reader)?, &Place::file(path))?;
                crate::segment::segment(self.id, outline, &reader.rules)
            }
            None => {
                let mut bare = Segmented::bare(Paper::new(self.id));
                bare.warnings
                    .push("no file in parsed_pdfs; only the title, authors and abstract were read".into());
                bare
            }
        };
        // The venue's own record is cleaner than what was parsed from the PDF.
        for section in Section::ALL.into_iter().filter(|&section| !listed.section(section).is_empty()) {
            segmented.paper.set_section(section, listed.section(section).to_vec());
        }
        (segmented.paper.accepted, segmented.paper.split) = (listed.accepted, self.split);
        Ok((place, segmented))
    }
}

fn json(path: &Path, reader: &Reader) -> Result<Value> {
    let bytes = reader.bounded_file(path)?;
    serde_json::from_str(&decode(path, &bytes)?.text).map_err(|cause| malformed(&Place::file(path), &cause))
}
