//! Pretrained word vectors in the text formats of GloVe, word2vec and fastText.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Error, Place, Result, Vocabulary};

const LARGEST_DIMENSION: usize = 2048;
const LONGEST_LINE: usize = 1 << 20;

/// A first vector for each entry of a [`Vocabulary`], from a file of pretrained ones.
///
/// ```
/// use paper_text::{Vocabulary, WordVectors};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("vectors.txt");
/// std::fs::write(&path, "rain 0.5 -1\nhedge 2 2\n")?;
/// let vectors = WordVectors::read(&path, &Vocabulary::build(["rain", "snail"], 10, 1), 0)?;
/// assert_eq!((vectors.dimension(), vectors.found()), (2, 1));
/// assert_eq!(vectors.values()[2..4], [0.5, -1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct WordVectors {
    dimension: usize,
    found: usize,
    values: Vec<f32>,
}

impl WordVectors {
    /// Reads the UTF-8 text format of GloVe, word2vec or fastText, as it is or in gzip.
    ///
    /// A line is a word and its numbers. word2vec and fastText begin with a line of the two sizes, and GloVe
    /// does not. The file is streamed, since it may hold millions of words. "The" serves for "the" only if the
    /// file lacks that. A word that it lacks gets a random vector from `seed`, as long as the others on average.
    ///
    /// # Errors
    /// If the file cannot be read, has none of the words, or has a malformed line. A vector may have 2,048
    /// numbers, and a line 1 MiB.
    pub fn read(path: impl AsRef<Path>, vocabulary: &Vocabulary, seed: u64) -> Result<Self> {
        let path = path.as_ref();
        let found = Found::in_file(path, vocabulary, |_| false)?;
        found.completed(seed).ok_or_else(|| {
            Error::invalid(Place::file(path), "it has a vector for none of the training words")
        })
    }

    /// The numbers in one vector of the file at `path`, of which only the first line is read.
    ///
    /// # Errors
    /// If the file cannot be read, is empty, or that line is malformed.
    pub fn dimension_in(path: impl AsRef<Path>) -> Result<usize> {
        let path = path.as_ref();
        let no_words = Vocabulary::build([""; 0], 1, 1);
        let found = Found::in_file(path, &no_words, |found| found.dimension.is_some())?;
        found.dimension.ok_or_else(|| Error::invalid(Place::file(path), "the file is empty"))
    }

    /// The numbers in one vector.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// How many of the vocabulary's words the file had.
    pub fn found(&self) -> usize {
        self.found
    }

    /// The vectors in the order of their ids, as `[vocabulary, dimension]`.
    pub fn values(&self) -> &[f32] {
        &self.values
    }
}

/// Sizes only, since there may be millions of values.
impl std::fmt::Debug for WordVectors {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WordVectors")
            .field("dimension", &self.dimension)
            .field("found", &self.found)
            .finish_non_exhaustive()
    }
}

fn refuse_foreign(line: &[u8]) -> std::result::Result<(), String> {
    if line.contains(&0) {
        Err("this is a binary, zip or UTF-16 file; give the vectors as UTF-8 text, plain or in gzip".into())
    } else if line.trim_ascii().contains(&b'\r') {
        Err("lines end in a lone carriage return; save the file with LF or CRLF".into())
    } else if line.len() > LONGEST_LINE {
        Err(format!("a line may have {LONGEST_LINE} bytes; give one word and its numbers on each"))
    } else {
        Ok(())
    }
}

#[derive(Clone)]
struct Vector {
    /// Whether the file spelled the word as the vocabulary does.
    is_exact: bool,
    values: Vec<f32>,
}

/// What the lines so far have given.
struct Found {
    dimension: Option<usize>,
    vectors: Vec<Option<Vector>>,
}

/// The file's content, unpacked if it is gzip.
fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let mut file = BufReader::new(File::open(path)?);
    let is_gzip = file.fill_buf()?.starts_with(b"\x1f\x8b");
    Ok(if is_gzip { Box::new(BufReader::new(MultiGzDecoder::new(file))) } else { Box::new(file) })
}

impl Found {
    fn in_file(path: &Path, vocabulary: &Vocabulary, is_enough: fn(&Self) -> bool) -> Result<Self> {
        let mut file = open(path).map_err(|cause| Error::io(path, cause))?;
        let mut found = Self { dimension: None, vectors: vec![None; vocabulary.len()] };
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            let read = (&mut file).take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line);
            if read.map_err(|cause| Error::io(path, cause))? == 0 {
                break;
            }
            let added =
                refuse_foreign(&line).and_then(|()| found.add(&String::from_utf8_lossy(&line), vocabulary));
            added.map_err(|cause| Error::invalid(Place::line(path, number), cause))?;
            if is_enough(&found) {
                break;
            }
        }
        Ok(found)
    }

    fn add(&mut self, line: &str, vocabulary: &Vocabulary) -> std::result::Result<(), String> {
        let fields: Vec<&str> = line.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
        let size = match (self.dimension, &fields[..]) {
            (_, []) => return Ok(()),
            (None, [words, size]) if words.parse::<usize>().is_ok() && size.parse::<usize>().is_ok() => {
                self.dimension = size.parse().ok();
                return Ok(());
            }
            _ => *self.dimension.get_or_insert(fields.len() - 1),
        };
        // A few of GloVe's words contain spaces, so more fields are a fault only if they are all numbers.
        let extra = fields.len().saturating_sub(size).saturating_sub(1);
        let too_many = extra > 0 && fields[1..].iter().all(|field| field.parse::<f32>().is_ok());
        if size == 0 || fields.len() <= size || too_many {
            return Err(format!(
                "expected a word and {} numbers, but found {} fields",
                size.max(1),
                fields.len()
            ));
        }
        if size > LARGEST_DIMENSION {
            return Err(format!("a vector may have {LARGEST_DIMENSION} numbers, but this one has {size}"));
        }
        let word = fields[0].to_lowercase();
        let id = vocabulary.id(&word);
        let is_exact = word == fields[0];
        let slot = &mut self.vectors[id as usize];
        if extra == 0
            && id != Vocabulary::UNKNOWN
            && slot.as_ref().is_none_or(|old| is_exact && !old.is_exact)
        {
            let number = |field: &&str| {
                let value = field.parse::<f32>().ok().filter(|value| value.is_finite());
                value.ok_or_else(|| format!("`{field}` is not a finite number"))
            };
            let values = fields[1..].iter().map(number).collect::<std::result::Result<_, _>>()?;
            *slot = Some(Vector { is_exact, values });
        }
        Ok(())
    }

    /// Fills the gaps at random; `None` if there is nothing else.
    fn completed(self, seed: u64) -> Option<WordVectors> {
        let found = self.vectors.iter().flatten().count();
        let dimension = self.dimension.filter(|_| found > 0)?;
        let known = self.vectors.iter().flatten().flat_map(|vector| &vector.values);
        let squares: f64 = known.map(|&value| f64::from(value).powi(2)).sum();
        // Uniform within ±√3 has a variance of one.
        let bound = (3.0 * squares / (found * dimension) as f64).sqrt() as f32;
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut values = Vec::with_capacity(self.vectors.len() * dimension);
        for slot in self.vectors {
            match slot {
                Some(vector) => values.extend(vector.values),
                None => values.extend((0..dimension).map(|_| bound * (2.0 * rng.random::<f32>() - 1.0))),
            }
        }
        Some(WordVectors { dimension, found, values })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The vocabulary is: unknown, "rain", "snail", "wall".
    fn table(content: &[u8]) -> Result<Vec<f32>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        WordVectors::read(file.path(), &Vocabulary::build(["rain", "snail", "wall"], 10, 1), 0)
            .map(|vectors| vectors.values)
    }

    #[test]
    fn the_three_formats_give_the_same_vectors() {
        let glove = "Snail 9 9\nsnail 1 2\n. . . 7 7\nRain -3 4e-1\nhedge 5 6\n";
        let word2vec = "4 2\nsnail 1.0 2.0 \nSnail 9 9 \nRain -3 0.4 \nhedge 5 6 \n";
        let saved_on_windows = "\u{feff}3 2\r\nsnail\t1\t2\r\n\r\nrain -3 0.4\r\n";
        for text in [glove, word2vec, saved_on_windows] {
            let table = table(text.as_bytes()).unwrap();
            assert_eq!(table[2..6], [-3.0, 0.4, 1.0, 2.0], "{text:?}");
            // The known values have a mean square of 3.54, so the bound is √10.62.
            assert!(table[6..].iter().all(|value| *value != 0.0 && value.abs() < 3.26), "{table:?}");
        }
    }

    #[test]
    fn gzip_is_unpacked() {
        let mut packed = Vec::new();
        let text = &b"rain -3 4\nsnail 1 2\n"[..];
        flate2::read::GzEncoder::new(text, flate2::Compression::fast()).read_to_end(&mut packed).unwrap();
        assert_eq!(table(&packed).unwrap()[2..6], [-3.0, 4.0, 1.0, 2.0]);
    }

    #[test]
    fn a_fault_names_its_line() {
        let endless = "rain 1 ".repeat(LONGEST_LINE / 4);
        let cases: [(&[u8], &str); 8] = [
            (endless.as_bytes(), ":1: a line may have 1048576 bytes"),
            (b"rain 1 2\nsnail 1\n", ":2: expected a word and 2 numbers, but found 2 fields"),
            (b"rain 1 2\nsnail 1 2 3\n", ":2: expected a word and 2 numbers, but found 4 fields"),
            (b"rain 1 2\nsnail 1,5 2\n", ":2: `1,5` is not a finite number"),
            (b"1 2\nrain \x00\x00\x80\x3f", ":2: this is a binary"),
            (b"1 2\rrain 1 2\r", ":1: lines end in a lone carriage return"),
            (b"hedge 1 2\n", "a vector for none"),
            (b"", "a vector for none"),
        ];
        for (content, expected) in cases {
            let message = table(content).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
