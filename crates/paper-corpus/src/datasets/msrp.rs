//! The Microsoft Research Paraphrase Corpus (Dolan and Brockett, 2005), whose licence is non-commercial.
//!
//! ```
//! let file = "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n1\t7\t8\t\"Go,\" he said.\tHe said to go.\n";
//! let pairs = paper_corpus::msrp::read_bytes("pairs.txt", file.as_bytes())?.value;
//! assert_eq!(pairs, [paper_corpus::SentencePair::new("\"Go,\" he said.", "He said to go.", true)]);
//! # Ok::<(), paper_corpus::Error>(())
//! ```

use std::path::Path;

use crate::datasets::repair::{self, Log};
use crate::{Error, Place, Repaired, Result, SentencePair};

/// Where the files lie in their source repository.
const FOLDER: &str = "dataset/msr-paraphrase-corpus";
const TRAINING: &str = "msr_paraphrase_train.txt";
const TEST: &str = "msr_paraphrase_test.txt";

/// The training pairs, from the folder that `data fetch msrp` writes or the one that holds the files.
///
/// # Errors
/// As [`read_bytes`], or if the file cannot be read.
pub fn read_training(folder: impl AsRef<Path>) -> Result<Repaired<Vec<SentencePair>>> {
    read(folder.as_ref(), TRAINING)
}

/// The test pairs, from the same folder as [`read_training`].
///
/// # Errors
/// As [`read_training`].
pub fn read_test(folder: impl AsRef<Path>) -> Result<Repaired<Vec<SentencePair>>> {
    read(folder.as_ref(), TEST)
}

fn read(folder: &Path, name: &str) -> Result<Repaired<Vec<SentencePair>>> {
    let nested = folder.join(FOLDER);
    let path = if nested.is_dir() { nested.join(name) } else { folder.join(name) };
    read_bytes(&path, &repair::read_bytes(&path)?)
}

/// The pairs in `bytes`, as if they were a file called `name`. Quotes are text, not CSV quoting.
///
/// # Errors
/// If there is no pair, or a line is not a label of 0 or 1, two ids and two sentences, separated by tabs.
pub fn read_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Repaired<Vec<SentencePair>>> {
    let path = name.as_ref();
    Log::around(|log| {
        let mut pairs = Vec::new();
        for (line, number) in log.decode(path, bytes)?.lines().zip(1..) {
            let cells: Vec<_> = line.trim().split('\t').map(str::trim).collect();
            let refuse = |cause: String| Err(Error::invalid(Place::line(path, number), cause));
            match cells[..] {
                [""] => {}
                [first, ..] if first.eq_ignore_ascii_case("quality") => {}
                [label @ ("0" | "1"), _, _, left, right] => {
                    pairs.push(SentencePair::new(left, right, label == "1"));
                }
                [label, _, _, _, _] => return refuse(format!("the label is `{label:.20}`, not 0 or 1")),
                _ => return refuse(format!("expected 5 cells between tabs, but found {}", cells.len())),
            }
        }
        if pairs.is_empty() {
            return Err(Error::invalid(Place::file(path), "there is no sentence pair"));
        }
        Ok(pairs)
    })
}
