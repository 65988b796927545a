//! PeerRead: `{train,dev,test}/reviews/ID.json` beside `parsed_pdfs/ID.pdf.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use paper_text::record::Record;
use serde_json::Value;

use crate::read::accessory::never_read;
use crate::read::decode::decode;
use crate::read::files::{all_entries, extension, inner_extension, paper_id, visible_entries};
use crate::read::records::json::malformed;
use crate::read::science_parse;
use crate::read::stream::Stream;
use crate::{Error, Paper, PassedOver, Place, Reader, Result, Section, Segmented, Split};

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

/// A venue's folder, or one of its splits.
pub(crate) struct Venue {
    pub papers: Vec<Entry>,
    /// What else lies among their files.
    pub others: Vec<PassedOver>,
}

/// Whether an entry of a venue's folder is one that the data set has.
pub(crate) fn is_part(name: &str) -> bool {
    FOLDERS.iter().any(|(folder, _)| *folder == name)
        || ["reviews", "parsed_pdfs", "pdfs", "reviews_raw"].contains(&name)
}

impl Venue {
    /// `None` if `root` is none.
    pub fn at(root: &Path) -> Result<Option<Self>> {
        let mut venue = Self { papers: Vec::new(), others: Vec::new() };
        for (name, split) in FOLDERS {
            let mut papers = BTreeMap::<String, Entry>::new();
            for kind in ["reviews", "parsed_pdfs"] {
                let folder = root.join(name).join(kind);
                for path in if folder.is_dir() { all_entries(&folder)? } else { Vec::new() } {
                    if let Some(reason) = never_read(&path) {
                        venue.others.push(PassedOver::ordinary(Place::file(path), reason));
                    } else if inner_extension(&path) == "json" {
                        let entry = papers.entry(paper_id(&path)).or_default();
                        *(if kind == "reviews" { &mut entry.review } else { &mut entry.parse }) = Some(path);
                    } else {
                        venue
                            .others
                            .push(PassedOver::doubtful(Place::file(path), "PeerRead keeps only JSON here"));
                    }
                }
            }
            venue.papers.extend(papers.into_iter().map(|(id, entry)| Entry { id, split, ..entry }));
        }
        // A LaTeX project may keep its own reviews in a folder of that name.
        let has_latex = || Ok(visible_entries(root)?.iter().any(|path| extension(path) == "tex"));
        Ok(if venue.papers.is_empty() || has_latex()? { None } else { Some(venue) })
    }
}

impl Entry {
    pub fn read(self, reader: &Reader) -> Result<(Place, Segmented)> {
        let place = Place::file(self.review.as_ref().or(self.parse.as_ref()).expect("an entry has a file"));
        let listed = match &self.review {
            Some(path) => {
                let fields = Record::of_object(json(path, reader)?);
                reader.labelled(
                    fields.map_err(|cause| Error::invalid(place.clone(), cause))?,
                    &place,
                    false,
                    false,
                )?
            }
            None => Segmented::default(),
        };
        let Segmented { paper: listed, warnings, decision, .. } = listed;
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
        segmented.paper.accepted = listed.accepted;
        segmented.paper.split = self.split;
        segmented.decision = decision;
        segmented.warnings.extend(warnings);
        Ok((place, segmented))
    }
}

fn json(path: &Path, reader: &Reader) -> Result<Value> {
    let bytes = Stream::open(path)?.bounded("text_bytes", reader.limits.text_bytes)?;
    serde_json::from_str(&decode(path, &bytes)?.text).map_err(|cause| malformed(&Place::file(path), &cause))
}
