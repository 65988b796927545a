//! Takes a source's many files from one archive of its commit.

use std::collections::BTreeMap;
use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::pin::Pin;

/// Fewer files are asked for one by one, since an archive holds the whole repository.
pub(super) const FEWEST_FILES: usize = 50;
/// An archive has no pinned size, so this bounds what a server can make us read, packed or unpacked.
const MOST_BYTES: u64 = 8 << 30;

/// The files that are still wanted from one commit.
pub(super) struct Wanted<'a> {
    /// `OWNER/REPO/archive/COMMIT.tar.gz`, as GitHub names it.
    pub path: String,
    /// By their paths in the repository.
    files: BTreeMap<&'a str, &'a Pin<'a>>,
}

impl<'a> Wanted<'a> {
    /// The archives that are worth taking for these files.
    pub fn among(pins: &[&'a Pin<'a>]) -> Vec<Self> {
        let mut by_archive = BTreeMap::<String, BTreeMap<_, _>>::new();
        for &pin in pins {
            if let [owner, repository, commit, file] = Vec::from_iter(pin.path.splitn(4, '/'))[..] {
                let path = format!("{owner}/{repository}/archive/{commit}.tar.gz");
                by_archive.entry(path).or_default().insert(file, pin);
            }
        }
        let all = by_archive.into_iter().map(|(path, files)| Self { path, files });
        all.filter(|wanted| wanted.files.len() >= FEWEST_FILES).collect()
    }

    /// Hands each member that is just as pinned to `keep`, until none is wanted or `keep` says to stop.
    ///
    /// A member's own name only finds its pin, and never says where to write.
    pub fn take(&mut self, archive: impl Read, keep: &mut impl FnMut(&Pin, &[u8]) -> bool) -> io::Result<()> {
        let unpacked = MultiGzDecoder::new(archive.take(MOST_BYTES)).take(MOST_BYTES);
        for member in tar::Archive::new(unpacked).entries()? {
            let member = member?;
            let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
            // Every member lies in the folder REPO-COMMIT.
            let file = name.split_once('/').map_or("", |(_, file)| file);
            let Some(&pin) = self.files.get(file) else { continue };
            let content = pin.read_bounded(member)?;
            if pin.check(&content).is_ok() {
                self.files.remove(file);
                if !keep(pin, &content) || self.files.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }
}
