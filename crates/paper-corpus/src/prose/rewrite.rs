//! What the passes share: editing a text from left to right, and bounded looks around a place in it.

use std::ops::Range;

/// No word that a pass knows is longer, so no look goes further.
const LONGEST_WORD: usize = 40;

/// A text with replacements. Nothing is copied until the first.
pub(super) struct Rewrite<'a> {
    source: &'a str,
    output: String,
    done: usize,
}

impl<'a> Rewrite<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, output: String::new(), done: 0 }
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
        self.output.push_str(with);
        self.done = range.end;
    }

    /// The new text, if there was a replacement.
    pub fn finish(mut self) -> Option<String> {
        (self.done > 0).then(|| {
            self.output.push_str(&self.source[self.done..]);
            self.output
        })
    }
}

/// The places of the bytes that `wanted` picks, given each byte and the next (0 at the end).
///
/// Blocks without one are skipped by a loop that the compiler vectorises if `wanted` has no branches.
pub(super) fn positions(text: &str, wanted: impl Fn(u8, u8) -> bool) -> impl Iterator<Item = usize> {
    const BLOCK: usize = 32;
    let bytes = text.as_bytes();
    let (mut next_block, mut found) = (0, 0u32);
    std::iter::from_fn(move || {
        while found == 0 {
            let rest = bytes.get(next_block..).filter(|rest| !rest.is_empty())?;
            let mut padded = [0; BLOCK + 1];
            let block = rest.first_chunk().unwrap_or_else(|| {
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            });
            let hits: [u8; BLOCK] = std::array::from_fn(|i| u8::from(wanted(block[i], block[i + 1])));
            for (i, eight) in hits.as_chunks::<8>().0.iter().enumerate() {
                // The product gathers the lowest bit of each byte into the highest byte.
                found |= ((u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32)
                    << (8 * i);
            }
            found &= u32::MAX >> BLOCK.saturating_sub(rest.len());
            next_block += BLOCK;
        }
        let at = next_block - BLOCK + found.trailing_zeros() as usize;
        found &= found - 1;
        Some(at)
    })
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
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))
}

/// `text` before the first of `suffixes` that it ends with.
pub(super) fn before_any<'a>(text: &'a str, suffixes: &[&str]) -> Option<&'a str> {
    suffixes.iter().find_map(|suffix| text.strip_suffix(suffix))
}

/// Whether `table` has `word`, in any ASCII case.
pub(super) fn is_listed(table: &[&str], word: &str) -> bool {
    table.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}
