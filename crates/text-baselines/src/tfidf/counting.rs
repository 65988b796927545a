//! Finds the terms of a corpus: words first, then one length at a time, extending only what may be kept.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::TfIdfSettings;
use super::terms::{Link, NONE, Terms};
use crate::{Error, Result};

/// The terms that were kept, and the documents as their words' columns.
pub(super) struct Counted {
    pub terms: Terms,
    pub document_frequencies: Vec<u32>,
    pub documents: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Default)]
struct Frequency {
    total: u32,
    documents: u32,
    /// The last document that held the term, counted from 1.
    seen_in: u32,
}

impl Frequency {
    fn add(&mut self, document: u32) {
        self.total = self.total.saturating_add(1);
        self.documents += u32::from(self.seen_in != document);
        self.seen_in = document;
    }

    /// What `max_features` ranks by.
    fn count(self, settings: &TfIdfSettings) -> u32 {
        if settings.binary { self.documents } else { self.total }
    }
}

pub(super) fn count<D>(documents: Vec<D>, settings: &TfIdfSettings) -> Result<Counted>
where
    D: IntoIterator<Item: AsRef<str>> + Send,
{
    let (words, mut documents) = number_words(documents);
    let (mut words, mut frequencies) = keep_common_words(words, &mut documents, settings.min_df);
    if words.is_empty() {
        return Err(Error::NoTerms { min_df: settings.min_df, documents: documents.len() });
    }
    let mut links = find_longer_terms(&documents, &mut frequencies, settings);

    if let Some(limit) = settings.max_features.filter(|&limit| limit < frequencies.len()) {
        let mut kept: Vec<usize> = (0..frequencies.len()).collect();
        kept.select_nth_unstable_by_key(limit, |&column| {
            (Reverse(frequencies[column].count(settings)), column)
        });
        kept.truncate(limit);
        kept.sort_unstable();
        let columns = renumber(&mut documents, &kept, frequencies.len());
        let (kept_words, kept_links) = kept.split_at(kept.partition_point(|&column| column < words.len()));
        let relink = |(prefix, word): Link| (columns[prefix as usize], columns[word as usize]);
        links = kept_links.iter().map(|&column| relink(links[column - words.len()])).collect();
        words = kept_words.iter().map(|&column| std::mem::take(&mut words[column])).collect();
        frequencies = kept.iter().map(|&column| frequencies[column]).collect();
    }
    let document_frequencies = frequencies.iter().map(|frequency| frequency.documents).collect();
    Ok(Counted { terms: Terms::new(words, links), document_frequencies, documents })
}

/// Gives each distinct token the next free number.
#[derive(Default)]
struct Numbering(FxHashMap<String, u32>);

impl Numbering {
    fn number(&mut self, token: &str) -> u32 {
        if token.is_empty() {
            return NONE;
        }
        self.0.get(token).copied().unwrap_or_else(|| {
            let number = self.0.len() as u32;
            self.0.insert(token.to_owned(), number);
            number
        })
    }

    fn into_words(self) -> Vec<String> {
        let mut words = vec![String::new(); self.0.len()];
        for (word, number) in self.0 {
            words[number as usize] = word;
        }
        words
    }
}

/// The distinct words, and each document as indices into them. Each thread numbers its own share first.
fn number_words<D>(documents: Vec<D>) -> (Vec<String>, Vec<Vec<u32>>)
where
    D: IntoIterator<Item: AsRef<str>> + Send,
{
    let share = documents.len().div_ceil(rayon::current_num_threads()).max(1);
    let number_share = |documents: Vec<D>| {
        let mut own = Numbering::default();
        let number = |document: D| document.into_iter().map(|token| own.number(token.as_ref())).collect();
        (documents.into_iter().map(number).collect::<Vec<Vec<u32>>>(), own)
    };
    let shares: Vec<_> = documents.into_par_iter().chunks(share).map(number_share).collect();
    let mut common = Numbering::default();
    let mut numbered = Vec::new();
    for (mut documents, own) in shares {
        let numbers: Vec<u32> = own.into_words().iter().map(|word| common.number(word)).collect();
        translate(&mut documents, &numbers);
        numbered.append(&mut documents);
    }
    (common.into_words(), numbered)
}

/// Keeps the words of at least `min_df` documents, in alphabetical order.
fn keep_common_words(
    mut words: Vec<String>,
    documents: &mut [Vec<u32>],
    min_df: usize,
) -> (Vec<String>, Vec<Frequency>) {
    let mut frequencies = vec![Frequency::default(); words.len()];
    for (document, number) in documents.iter().zip(1..) {
        for &word in document.iter().filter(|&&word| word != NONE) {
            frequencies[word as usize].add(number);
        }
    }
    let mut kept: Vec<usize> =
        (0..words.len()).filter(|&word| frequencies[word].documents as usize >= min_df).collect();
    kept.sort_unstable_by_key(|&word| &words[word]);
    renumber(documents, &kept, words.len());
    kept.iter().map(|&word| (std::mem::take(&mut words[word]), frequencies[word])).unzip()
}

/// The terms of two words or more, whose frequencies are appended to the words'.
fn find_longer_terms(
    documents: &[Vec<u32>],
    frequencies: &mut Vec<Frequency>,
    settings: &TfIdfSettings,
) -> Vec<Link> {
    let mut links = Vec::new();
    // For each position, the column of the term one word shorter than `length` that starts there.
    let mut extended: Option<Vec<Vec<u32>>> = None;
    for length in 2..=settings.max_ngram {
        let prefixes = extended.as_deref().unwrap_or(documents);
        let candidates = |document: usize| {
            let last_words = documents[document].iter().skip(length - 1);
            prefixes[document].iter().copied().zip(last_words.copied())
        };
        let mut found = count_links(documents.len(), candidates, settings.min_df);
        // What is already too rare for `max_features` stays so, and so is every term that extends it.
        let known = frequencies.iter().chain(found.iter().map(|(_, frequency)| frequency));
        let least = least_count_kept(known.map(|frequency| frequency.count(settings)), settings.max_features);
        found.retain(|(_, frequency)| frequency.count(settings) >= least);
        if length < settings.max_ngram {
            let columns: FxHashMap<Link, u32> =
                found.iter().map(|&(link, _)| link).zip(frequencies.len() as u32..).collect();
            let extend =
                |document| candidates(document).map(|link| *columns.get(&link).unwrap_or(&NONE)).collect();
            extended = Some((0..documents.len()).into_par_iter().map(extend).collect());
        }
        links.extend(found.iter().map(|&(link, _)| link));
        frequencies.extend(found.iter().map(|&(_, frequency)| frequency));
    }
    links
}

fn least_count_kept(counts: impl Iterator<Item = u32>, limit: Option<usize>) -> u32 {
    let Some(limit) = limit else { return 0 };
    let mut counts: Vec<u32> = counts.collect();
    counts.len().checked_sub(limit).map_or(0, |dropped| *counts.select_nth_unstable(dropped).1)
}

/// The candidates of at least `min_df` documents, sorted. Each shard counts only its own prefixes, so no table
/// is shared or merged.
fn count_links<I: Iterator<Item = Link>>(
    documents: usize,
    candidates: impl Fn(usize) -> I + Sync,
    min_df: usize,
) -> Vec<(Link, Frequency)> {
    const SHARDS: u32 = 8;
    let count_shard = |shard| {
        let mut counts = FxHashMap::<Link, Frequency>::default();
        for document in 0..documents {
            let own = |&(prefix, word): &Link| prefix % SHARDS == shard && prefix != NONE && word != NONE;
            for link in candidates(document).filter(own) {
                counts.entry(link).or_default().add(document as u32 + 1);
            }
        }
        counts.into_iter().filter(|(_, frequency)| frequency.documents as usize >= min_df)
    };
    let mut found: Vec<_> = (0..SHARDS).into_par_iter().flat_map_iter(count_shard).collect();
    found.par_sort_unstable_by_key(|&(link, _)| link);
    found
}

/// Numbers the `kept` of `count` terms from zero and drops the rest. Returns each old number's new one.
fn renumber(documents: &mut [Vec<u32>], kept: &[usize], count: usize) -> Vec<u32> {
    let mut numbers = vec![NONE; count];
    for (&old, new) in kept.iter().zip(0..) {
        numbers[old] = new;
    }
    translate(documents, &numbers);
    numbers
}

fn translate(documents: &mut [Vec<u32>], numbers: &[u32]) {
    documents.par_iter_mut().for_each(|document| {
        for word in document.iter_mut().filter(|word| **word != NONE) {
            *word = numbers[*word as usize];
        }
    });
}
