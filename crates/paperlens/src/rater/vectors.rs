//! Pretrained word vectors in the text formats of GloVe, word2vec and fastText.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use burn::tensor::TensorData;
use paper_corpus::{Place, Vocabulary};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::ceilings::MOST_FEATURES;
use crate::{Error, Result};

/// The first vectors of `vocabulary`, as `[words, dimension]`.
///
/// A line is a word and its numbers. word2vec and fastText begin with a line of the two sizes, and GloVe does
/// not. The file is streamed, since it may hold millions of words. A word that it lacks gets a random vector
/// as long as the others.
pub(super) fn read(path: &Path, vocabulary: &Vocabulary, seed: u64) -> Result<TensorData> {
    let lines = BufReader::new(File::open(path).map_err(Error::io(path))?).split(b'\n');
    // Whether the file's word was spelled exactly so: "the" is preferred to "The".
    let mut found: Vec<Option<(bool, Vec<f32>)>> = vec![None; vocabulary.len()];
    let mut dimension = None;
    for (index, line) in lines.enumerate() {
        let (line, fault) =
            (line.map_err(Error::io(path))?, |cause| Error::invalid(Place::line(path, index + 1), cause));
        if line.contains(&0) {
            return Err(fault(
                "this is a binary, compressed or UTF-16 file; give the vectors as UTF-8 text".to_owned(),
            ));
        }
        if line.trim_ascii().contains(&b'\r') {
            return Err(fault(
                "lines end in a lone carriage return; save the file with LF or CRLF".to_owned(),
            ));
        }
        let line = String::from_utf8_lossy(&line);
        let fields: Vec<&str> = line.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
        let size = match (dimension, &fields[..]) {
            (_, []) => continue,
            (None, [words, size]) if words.parse::<usize>().is_ok() && size.parse::<usize>().is_ok() => {
                dimension = size.parse().ok();
                continue;
            }
            _ => *dimension.get_or_insert(fields.len() - 1),
        };
        // A few of GloVe's words contain spaces, so more fields are a fault only if they are all numbers.
        let extra = fields.len().saturating_sub(size).saturating_sub(1);
        let too_many = extra > 0 && fields[1..].iter().all(|field| field.parse::<f32>().is_ok());
        if size == 0 || fields.len() <= size || too_many {
            return Err(fault(format!(
                "expected a word and {} numbers, but found {} fields",
                size.max(1),
                fields.len()
            )));
        }
        if size > MOST_FEATURES {
            return Err(fault(format!("a vector may have {MOST_FEATURES} numbers, but this one has {size}")));
        }
        let word = fields[0].to_lowercase();
        let (id, exact) = (vocabulary.id(&word), word == fields[0]);
        let slot = &mut found[id as usize];
        if extra == 0
            && id != Vocabulary::UNKNOWN
            && slot.as_ref().is_none_or(|&(was_exact, _)| exact && !was_exact)
        {
            let number = |field: &&str| {
                let value = field.parse::<f32>().ok().filter(|value| value.is_finite());
                value.ok_or_else(|| fault(format!("`{field}` is not a finite number")))
            };
            *slot = Some((exact, fields[1..].iter().map(number).collect::<Result<_>>()?));
        }
    }

    let known = || found.iter().flatten().flat_map(|(_, vector)| vector);
    let (Some(size), count @ 1..) = (dimension, known().count()) else {
        return Err(Error::invalid(
            Place::file(path),
            "it has a vector for none of the training papers' words",
        ));
    };
    // Uniform within ±√3 has a variance of one.
    let bound =
        (3.0 * known().map(|&value| f64::from(value).powi(2)).sum::<f64>() / count as f64).sqrt() as f32;
    let (mut rng, mut table) = (ChaCha8Rng::seed_from_u64(seed), Vec::with_capacity(found.len() * size));
    for slot in &found {
        match slot {
            Some((_, vector)) => table.extend(vector),
            None => table.extend((0..size).map(|_| bound * (2.0 * rng.random::<f32>() - 1.0))),
        }
    }
    Ok(TensorData::new(table, [found.len(), size]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The vocabulary is: unknown, "rain", "snail", "wall".
    fn table(content: &[u8]) -> Result<Vec<f32>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        read(file.path(), &Vocabulary::build(["rain", "snail", "wall"], 10, 1), 0)
            .map(|data| data.iter().collect())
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
    fn a_fault_names_its_line() {
        let cases: [(&[u8], &str); 7] = [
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
