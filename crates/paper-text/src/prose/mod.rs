//! Makes prose read the same whatever format it came from.
//!
//! Markup shows where citations, maths, cross-references and links are. Text from a PDF does not, so they
//! are recognised here by their looks. Every format's prose goes through the same passes, so that they agree.

mod characters;
mod citations;
mod links;
mod markup;
mod maths;
mod raised;
mod references;
mod rewrite;
mod terms;
mod trace;

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::paragraphs::paragraphs;
use crate::placeholder::CITATION;
use rewrite::Rewritten;
use trace::Trace;
pub use trace::TracedSentence;

/// A pass gives the new text if it changed anything.
type Pass = fn(&str) -> Option<Rewritten>;

const PASSES: [Pass; 8] = [
    characters::clean,
    markup::replace,
    links::replace,
    raised::replace,
    citations::replace,
    references::replace::<false>,
    raised::replace_set_off,
    maths::replace::<false>,
];

const FIRST_PASSES: [Pass; 6] = [
    characters::clean,
    markup::replace,
    links::replace,
    citations::replace,
    references::replace::<true>,
    maths::replace::<true>,
];

/// Real text settles in two or three rounds. The bound keeps contrived nesting linear.
const MAX_ROUNDS: usize = 8;

/// The text on one line, with [placeholders](crate::placeholder) in it. Normalising that again changes nothing.
///
/// ```
/// assert_eq!(paper_text::prose::normalise("As in [3],\n see Figure 2."), "As in <cite>, see Figure <ref>.");
/// ```
pub fn normalise(text: &str) -> Cow<'_, str> {
    settle(text, &PASSES).0
}

/// [`normalise`] by the rules of version 0.1.0, which the linkers of that version learned with. They know no raised
/// citation, and take more of the life sciences' names for maths.
///
/// ```
/// use paper_text::prose::{normalise, normalise_as_first_release};
/// assert_eq!(normalise("It binds protein G in v3 (Fig. 2B)."), "It binds protein G in v3 (Fig. <ref>).");
/// assert_eq!(normalise_as_first_release("It binds protein G in v3."), "It binds protein <math> in <math>.");
/// ```
pub fn normalise_as_first_release(text: &str) -> Cow<'_, str> {
    settle(text, &FIRST_PASSES).0
}

/// A title or a name on one line. Only explicit markup is replaced, since "β-VAE" is a name.
pub fn normalise_title(text: &str) -> String {
    settle(text, &PASSES[..2]).0.into_owned()
}

/// Repeats the passes until none changes anything, as one's placeholder can complete another's pattern.
fn settle<'a>(text: &'a str, passes: &[Pass]) -> (Cow<'a, str>, Trace) {
    let mut trace = Trace::default();
    let mut text = Cow::Borrowed(text);
    let mut unchanged = 0;
    for pass in passes.iter().cycle().take(MAX_ROUNDS * passes.len()) {
        match pass(&text) {
            Some(changed) => {
                text = Cow::Owned(changed.text);
                trace.0.push(changed.edits);
                unchanged = 0;
            }
            None if unchanged + 1 == passes.len() => break,
            None => unchanged += 1,
        }
    }
    (text, trace)
}

/// The [normalised](normalise) sentences of some paragraphs, less those with no token.
pub fn sentences(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for paragraph in paragraphs(text) {
        found.extend(worded_sentences(&normalise(paragraph)).map(str::to_owned));
    }
    found
}

/// The same [`sentences`], each with the bytes of `text` that it and its citations were made from.
///
/// ```
/// let text = "Tides repeat. They are  known [3, 4].";
/// let second = &paper_text::prose::traced_sentences(text)[1];
/// assert_eq!(second.text, "They are known <cite>.");
/// assert_eq!(&text[second.source.clone()], "They are  known [3, 4].");
/// assert_eq!(&text[second.citations[0].clone()], "[3, 4]");
/// ```
pub fn traced_sentences(text: &str) -> Vec<TracedSentence> {
    let offset = |part: &str, whole: &str| part.as_ptr().addr() - whole.as_ptr().addr();
    let mut found = Vec::new();
    for paragraph in paragraphs(text) {
        let (normalised, trace) = settle(paragraph, &PASSES);
        let source = |part: &str| {
            let start = offset(part, &normalised);
            let range = trace.source(start..start + part.len());
            offset(paragraph, text) + range.start..offset(paragraph, text) + range.end
        };
        found.extend(worded_sentences(&normalised).map(|sentence| TracedSentence {
            text: sentence.to_owned(),
            source: source(sentence),
            citations: sentence.matches(CITATION).map(source).collect(),
        }));
    }
    found
}

fn worded_sentences(normalised: &str) -> impl Iterator<Item = &str> {
    crate::sentences(normalised).into_iter().filter(|sentence| sentence.contains(char::is_alphanumeric))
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
