//! What the passes share: editing a text from left to right, and bounded looks around a place in it.

use std::ops::Range;

use super::trace::Edit;

/// No word that a pass knows is longer, so no look goes further.
const LONGEST_WORD: usize = 40;

/// A text with replacements. Nothing is copied until the first.
pub(super) struct Rewrite<'a> {
    source: &'a str,
    output: String,
    done: usize,
    edits: Vec<Edit>,
}

/// A text that a pass changed.
pub(super) struct Rewritten {
    pub text: String,
    pub edits: Vec<Edit>,
}

impl<'a> Rewrite<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, output: String::new(), done: 0, edits: Vec::new() }
    }

    /// Where the last replacement ended.
    pub fn done(&self) -> usize {
        self.done
    }

    /// Replaces a range, unless it overlaps an earlier replacement or would stay the same.
    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        if range.start < self.done || range.is_empty() || &self.source[range.clone()] == with {
            return;
        }
        if self.done == 0 {
            self.output.reserve(self.source.len() + 32);
        }
        self.output.push_str(&self.source[self.done..range.start]);
        self.done = range.end;
        self.edits.push(Edit { old: range, new: self.output.len()..self.output.len() + with.len() });
        self.output.push_str(with);
    }

    /// The new text, if there was a replacement.
    pub fn finish(mut self) -> Option<Rewritten> {
        (self.done > 0).then(|| {
            self.output.push_str(&self.source[self.done..]);
            Rewritten { text: self.output, edits: self.edits }
        })
    }
}

/// Bytes that [`positions`] tests at a time.
const BLOCK: usize = 64;

/// The places where `wanted` accepts the next four bytes, which are 0 past the end.
///
/// The compiler vectorises the search if `wanted` has no branches, so callers write `|` and `&`.
pub(super) fn positions(text: &str, wanted: impl Fn([u8; 4]) -> bool) -> impl Iterator<Item = usize> {
    let (mut next_block, mut found) = (0, 0u64);
    std::iter::from_fn(move || {
        while found == 0 {
            let rest = text.as_bytes().get(next_block..).filter(|rest| !rest.is_empty())?;
            found = match rest.first_chunk() {
                Some(block) => hits(block, &wanted),
                None => {
                    let mut padded = [0; BLOCK + 3];
                    padded[..rest.len()].copy_from_slice(rest);
                    hits(&padded, &wanted) & u64::MAX >> BLOCK.saturating_sub(rest.len())
                }
            };
            next_block += BLOCK;
        }
        let at = next_block - BLOCK + found.trailing_zeros() as usize;
        found &= found - 1;
        Some(at)
    })
}

/// One bit for each place in a block. Kept apart, where the vectoriser sees a plain loop.
#[inline(never)]
fn hits(block: &[u8; BLOCK + 3], wanted: &impl Fn([u8; 4]) -> bool) -> u64 {
    let mut hits = [0u8; BLOCK];
    for (at, hit) in hits.iter_mut().enumerate() {
        *hit = u8::from(wanted([block[at], block[at + 1], block[at + 2], block[at + 3]]));
    }
    // The product gathers the lowest bit of each byte into the highest byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    std::hint::black_box(&hits).as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
}

/// Whether `byte` is in a range, without a branch.
#[inline(always)]
pub(super) fn within(byte: u8, first: u8, last: u8) -> bool {
    byte.wrapping_sub(first) <= last - first
}

/// The characters at the end of `text` that `belongs` accepts, up to the length of a long word.
pub(super) fn trailing(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    let last = text.chars().rev().take(LONGEST_WORD).take_while(|&c| belongs(c));
    &text[text.len() - last.map(char::len_utf8).sum::<usize>()..]
}

/// The characters at the start of `text` that `belongs` accepts, up to the length of a long word.
pub(super) fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.chars().take(LONGEST_WORD).take_while(|&c| belongs(c)).map(char::len_utf8).sum()]
}

/// At most the first `bytes` bytes of `text`.
pub(super) fn window(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// `text` after the first of `prefixes` that it starts with.
pub(super) fn after_any<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    let first = text.as_bytes().first();
    prefixes
        .iter()
        .filter(|prefix| prefix.as_bytes().first() == first)
        .find_map(|prefix| text.strip_prefix(prefix))
}

/// `text` before the first of `suffixes` that it ends with.
pub(super) fn before_any<'a>(text: &'a str, suffixes: &[&str]) -> Option<&'a str> {
    let last = text.as_bytes().last();
    suffixes
        .iter()
        .filter(|suffix| suffix.as_bytes().last() == last)
        .find_map(|suffix| text.strip_suffix(suffix))
}

/// Whether `table` has `word`, in any ASCII case.
pub(super) fn is_listed(table: &[&str], word: &str) -> bool {
    table.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}
