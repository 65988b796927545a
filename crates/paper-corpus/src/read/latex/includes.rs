//! The files that a paper has asked for, and where they are.

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::Text;
use crate::read::project::{Project, folder_of, resolve};

/// Which files have been asked for, and how much they held.
pub(super) struct Includes<'a> {
    pub project: &'a Project,
    pub root_folder: String,
    /// The list of `\includeonly`.
    pub only: Option<FxHashSet<String>>,
    pub packages: FxHashSet<String>,
    pub texts: FxHashMap<String, Text>,
    /// What each name led to, from each folder.
    pub located: FxHashMap<(String, String), Result<String, Missing>>,
    pub bytes: usize,
}

impl<'a> Includes<'a> {
    pub fn new(project: &'a Project, root: &str) -> Self {
        Self {
            project,
            root_folder: folder_of(root).to_owned(),
            only: None,
            packages: FxHashSet::default(),
            texts: FxHashMap::default(),
            located: FxHashMap::default(),
            bytes: 0,
        }
    }

    /// Looks where TeX would, then beside the including file and at the top of the paper.
    pub fn search(&self, name: &str, imported: &str, including: &str) -> Result<String, Missing> {
        let folders = [imported, &self.root_folder, folder_of(including), ""];
        let folders = &folders[usize::from(imported.is_empty())..];
        let names = [format!("{name}.tex"), name.to_owned()];
        let mut paths =
            folders.iter().flat_map(|folder| names.iter().filter_map(|name| resolve(folder, name)));
        paths.find_map(|path| self.project.find(&path)).ok_or_else(|| match resolve(folders[0], name) {
            Some(path) if !self.project.is_link(&path) && !self.project.is_link(&format!("{path}.tex")) => {
                Missing::Absent
            }
            _ => Missing::Outside,
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Missing {
    Absent,
    Outside,
}
