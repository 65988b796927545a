//! The words of generated data.

/// A distinct word of two syllables for each number below 100.
pub(super) fn word(number: usize) -> String {
    const SYLLABLES: [&str; 10] = ["ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru"];
    [SYLLABLES[number / 10], SYLLABLES[number % 10]].concat()
}
