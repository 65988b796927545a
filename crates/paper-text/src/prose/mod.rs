//! Makes prose read the same whatever format it came from.
//!
//! Markup shows where citations, maths, cross-references and links are. Text from a PDF does not, so they
//! are recognised here by their looks. Every format's prose goes through the same passes, so that they agree.

mod characters;
mod citations;
mod links;
mod markup;
mod maths;
mod references;
mod rewrite;

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::paragraphs::paragraphs;

/// A pass gives the new text if it changed anything.
type Pass = fn(&str) -> Option<String>;

const PASSES: [Pass; 6] = [
    characters::clean,
    markup::replace,
    links::replace,
    citations::replace,
    references::replace,
    maths::replace,
];

/// Real text settles in two or three rounds. The bound keeps contrived nesting linear.
const MAX_ROUNDS: usize = 8;

/// The text on one line, with [placeholders](crate::placeholder) in it. Normalising that again changes nothing.
///
/// ```
/// assert_eq!(paper_text::prose::normalise("As in [3],\n see Figure 2."), "As in <cite>, see Figure <ref>.");
/// ```
pub fn normalise(text: &str) -> Cow<'_, str> {
    settle(text, &PASSES)
}

/// A title or a name on one line. Only explicit markup is replaced, since "β-VAE" is a name.
pub fn normalise_title(text: &str) -> String {
    settle(text, &PASSES[..2]).into_owned()
}

/// Repeats the passes until none changes anything, as one's placeholder can complete another's pattern.
fn settle<'a>(text: &'a str, passes: &[Pass]) -> Cow<'a, str> {
    let mut text = Cow::Borrowed(text);
    let mut unchanged = 0;
    for pass in passes.iter().cycle().take(MAX_ROUNDS * passes.len()) {
        match pass(&text) {
            Some(changed) => (text, unchanged) = (Cow::Owned(changed), 0),
            None if unchanged + 1 == passes.len() => break,
            None => unchanged += 1,
        }
    }
    text
}

/// The [normalised](normalise) sentences of some paragraphs, less those with no token.
pub fn sentences(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for paragraph in paragraphs(text) {
        let paragraph = normalise(paragraph);
        let worded = crate::sentences(&paragraph).into_iter().filter(|s| s.contains(char::is_alphanumeric));
        found.extend(worded.map(str::to_owned));
    }
    found
}

/// The words, with one space between each two.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What is left to compare when case, accents, spacing and punctuation do not count.
pub fn letters_and_digits(text: &str) -> String {
    text.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests;
