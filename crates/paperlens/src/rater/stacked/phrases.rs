//! The phrases that matter most to a rating, as a reader would write them.

use text_baselines::TfIdf;

use super::ngrams::START;
use crate::Phrase;
use crate::rater::function_words::says_something;

/// For acceptance, and as many against.
const EACH_WAY: usize = 6;

/// `shares` are the paper's phrases, by column. One that shares a word with a stronger one is much the same
/// phrase, and is left out.
pub(super) fn strongest(phrases: &TfIdf, mut shares: Vec<(u32, f64)>) -> Vec<Phrase> {
    shares.retain(|&(_, share)| share != 0.0);
    shares.sort_by(|(_, a), (_, b)| b.abs().total_cmp(&a.abs()));
    let mut chosen: Vec<Phrase> = Vec::new();
    let mut used = Vec::new();
    for (column, log_odds) in shares {
        let alike = chosen.iter().filter(|phrase| (phrase.log_odds > 0.0) == (log_odds > 0.0)).count();
        let Some(pieces) = (alike < EACH_WAY).then(|| phrases.term(column)).flatten() else { continue };
        let words = Vec::from_iter(pieces.iter().copied().filter(|piece| says_something(piece)));
        if !words.is_empty() && !words.iter().any(|word| used.contains(word)) {
            used.extend(words);
            chosen.push(Phrase { text: spelled(&pieces), log_odds });
        }
    }
    chosen
}

fn spelled(pieces: &[&str]) -> String {
    let mut text = String::new();
    let mut before = "(";
    for &piece in pieces {
        let is_joined =
            matches!(before, "(" | "-" | START) || matches!(piece, "," | ";" | ":" | "?" | ")" | "-");
        text.extend((!is_joined).then_some(' '));
        let mut letters = piece.chars().filter(|_| piece != START);
        if before == START {
            text.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        }
        text.extend(letters);
        before = piece;
    }
    text
}

#[cfg(test)]
mod tests {
    use text_baselines::TfIdfSettings;

    use super::*;

    #[test]
    fn function_words_and_near_twins_are_passed_over() {
        let document = ["^", "notably", ",", "we", "prove", "the", "well", "-", "known"];
        let (phrases, _) = TfIdfSettings::default().with_max_ngram(3).fit([document]).unwrap();
        let column =
            |term: &str| (0..).find(|&column| phrases.term(column).unwrap().join(" ") == term).unwrap();
        let shares =
            [("we", 0.9), ("^ notably ,", 0.5), ("notably", 0.4), ("well - known", -0.7), ("we prove", 0.1)];
        let found = strongest(&phrases, shares.map(|(term, share)| (column(term), share)).into());
        let found = Vec::from_iter(found.iter().map(|phrase| (phrase.text.as_str(), phrase.log_odds)));
        assert_eq!(found, [("well-known", -0.7), ("Notably,", 0.5), ("we prove", 0.1)]);
    }
}
