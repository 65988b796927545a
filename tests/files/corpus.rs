//! The corpus file.

use paperlens::{Corpus, Section};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use sha2::{Digest, Sha256};

use crate::damage::check_bounded;
use crate::saved::{corpus, corpus_file};

/// Checkpoints and stored results know a corpus by its hash, so the way it is written must last too.
#[test]
fn the_saved_corpus_is_read_whole_and_keeps_its_hash() {
    let (corpus, bytes) = (corpus(), std::fs::read(corpus_file()).unwrap());
    let sum: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(corpus.hash(), sum);
    assert_eq!(Section::ALL.map(|section| corpus.papers()[99].section(section).len()), [1, 2, 2, 2, 2, 3, 1]);
    // Counted with Python's hashlib.
    let parts = corpus.round(0).unwrap();
    assert_eq!([parts.train.len(), parts.validation.len(), parts.test.len()], [69, 13, 18]);
}

#[test]
fn a_damaged_corpus_is_read_or_refused_by_name() {
    let text = std::fs::read_to_string(corpus_file()).unwrap();
    let (sound, folder) =
        (text.split_inclusive('\n').take(3).collect::<String>(), tempfile::tempdir().unwrap());
    let path = folder.path().join("damaged.jsonl");
    let scraps: [&[u8]; 10] = [
        b"",
        b"\n",
        b"\"",
        b"\\ud800",
        b"\xff\xfe",
        b"\0",
        b"1e999",
        b"}{",
        &[b'['; 5000],
        b",\"year\":99999999999",
    ];
    let splices = || vec((any::<Index>(), 0..40_usize, select(scraps.map(<[u8]>::to_vec).to_vec())), 1..4);
    check_bounded(&path, splices, |splices| {
        let mut bytes = sound.clone().into_bytes();
        for (at, length, scrap) in splices {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), scrap);
        }
        std::fs::write(&path, bytes).unwrap();
        if let Err(refusal) = Corpus::read(&path) {
            assert!(refusal.to_string().contains("damaged.jsonl"), "{refusal}");
        }
    });
}
