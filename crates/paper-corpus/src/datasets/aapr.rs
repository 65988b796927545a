//! The Arxiv Academic Paper data set: `data1` to `data4`, each one JSON object from id to paper.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::read::latex;
use crate::read::project::Project;
use crate::{Paper, Reader, Section, Segmented};

/// A paper with one of these venues was published nowhere.
const REJECTED_VENUES: [&str; 2] = ["CoRR", "No"];

/// The data files in `folder`; none if it is not this data set.
pub(crate) fn files(folder: &Path) -> Vec<PathBuf> {
    (1..=4).map(|number| folder.join(format!("data{number}"))).filter(|path| path.is_file()).collect()
}

/// What a record of this data set has beyond a title, authors and an abstract.
pub(crate) struct Source {
    latex: String,
    accepted: Option<bool>,
}

impl Source {
    /// Takes the LaTeX out of `record`; `None` if it is of another kind.
    pub fn take(record: &mut Value) -> Option<Self> {
        let latex = match record.get_mut("tex_data")?.take() {
            Value::String(latex) => latex,
            _ => String::new(),
        };
        let venue = record.as_object_mut()?.remove("venue").unwrap_or_default();
        let venue = venue.as_str().map(str::trim).filter(|venue| !venue.is_empty());
        let accepted =
            venue.map(|venue| !REJECTED_VENUES.iter().any(|name| name.eq_ignore_ascii_case(venue)));
        Some(Self { latex, accepted })
    }

    /// Adds the label and the body. If the LaTeX fails, the paper keeps what it has, with a warning.
    pub fn complete(self, mut paper: Paper, reader: &Reader) -> Segmented {
        paper.accepted = paper.accepted.or(self.accepted);
        let outline = Project::from_bytes("tex_data", self.latex.as_bytes(), &reader.limits)
            .and_then(|project| latex::outline(&project, &reader.limits));
        let mut segmented = match outline {
            Ok(outline) => crate::segment::segment(String::new(), outline, &reader.rules),
            Err(cause) => {
                let mut bare = Segmented::bare(Paper::default());
                bare.warnings.push(format!("only the title, authors and abstract were read: {cause}"));
                bare
            }
        };
        for section in Section::ALL {
            if paper.section(section).is_empty() {
                paper.set_section(section, segmented.paper.section(section).to_vec());
            }
        }
        segmented.paper = paper;
        segmented
    }
}
