//! The sets of rules that a model can name.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use unicode_normalization::UnicodeNormalization;

use super::token::{Token, successive};
use super::{general, papers};
use crate::spelling;

/// A frozen set of rules from text to tokens. A model stores its tokeniser by name, so it reads text in the
/// same way for good; better rules get a new name.
///
/// ```
/// use paper_text::Tokenizer;
///
/// let spelled = |rules: Tokenizer| rules.tokens("Isn't [5] good?").map(|token| token.text).collect::<Vec<_>>();
/// assert_eq!(spelled(Tokenizer::Papers), ["isn", "t", "5", "good"]);
/// assert_eq!(spelled(Tokenizer::General), ["is", "n't", "[", "5", "]", "good", "?"]);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tokenizer {
    /// `papers-1`, for scientific English: words, numbers and [placeholders](crate::placeholder), without
    /// punctuation. These are the rules of the free functions, such as [`tokens`](crate::tokens).
    #[default]
    Papers,
    /// `general-1`, for any text. Every visible character is in a token:
    ///
    /// - a word or a number, such as `naïve`, `3.14` or `1,000`;
    /// - an English clitic: `n't`, `'s`, `'re`, `'ve`, `'ll`, `'d` or `'m`;
    /// - one character of a script without spaces, such as Han, kana or Thai, with its marks;
    /// - a whole emoji, an ellipsis, or any other single symbol. Quotes and dashes are spelled as in ASCII.
    General,
}

impl Tokenizer {
    const ALL: [Self; 2] = [Self::Papers, Self::General];

    /// The name under which models store it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Papers => "papers-1",
            Self::General => "general-1",
        }
    }

    /// The tokens of a text, in order.
    #[inline]
    pub fn tokens(self, text: &str) -> impl Iterator<Item = Token<'_>> {
        successive(text, move |text, at| match self {
            Self::Papers => papers::tokens::next_token(text, at),
            Self::General => general::tokens::next_token(text, at),
        })
    }

    /// The sentences of raw text. Only the white space between them is lost, and no placeholder is put in.
    ///
    /// ```
    /// let found = paper_text::Tokenizer::General.sentences("mr. lee was late . it rained ! 你好吗？很好。");
    /// assert_eq!(found, ["mr. lee was late .", "it rained !", "你好吗？", "很好。"]);
    /// ```
    pub fn sentences(self, text: &str) -> Vec<String> {
        let found = match self {
            Self::Papers => papers::sentences::sentences(text),
            Self::General => general::sentences::sentences(text),
        };
        found.into_iter().map(str::to_owned).collect()
    }

    /// One spelling for an item in a list of names.
    ///
    /// `Papers` gives the [`author_key`](crate::author_key). `General` sets aside only case and spacing, so
    /// that tags such as "C", "C#" and "C++" stay apart.
    pub fn name_key(self, name: &str) -> String {
        match self {
            Self::Papers => spelling::author_key(name),
            Self::General => {
                let lower = name.nfkc().collect::<String>().to_lowercase();
                lower.split_whitespace().collect::<Vec<_>>().join(" ")
            }
        }
    }

    /// The [`stem`](crate::stem) of a lower-case English word.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        spelling::stem(word)
    }

    /// The text without accents, ligatures and typographic punctuation.
    ///
    /// A character with no spelling in ASCII becomes a space under `Papers`, as in
    /// [`fold_to_ascii`](crate::fold_to_ascii). Under `General` it stays.
    pub fn fold_to_ascii(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Papers => spelling::fold_to_ascii(text),
            Self::General => spelling::fold_latin_to_ascii(text),
        }
    }
}

impl fmt::Display for Tokenizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Tokenizer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Tokenizer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::ALL.into_iter().find(|known| known.name() == name).ok_or_else(|| {
            de::Error::custom(format!(
                "unknown tokeniser {name:?}; this version knows {}, so upgrade Paperlens to use a newer one",
                Self::ALL.map(Self::name).join(" and ")
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tokeniser_is_stored_by_name() {
        let json = r#"["papers-1","general-1"]"#;
        assert_eq!(serde_json::to_string(&Tokenizer::ALL).unwrap(), json);
        assert_eq!(serde_json::from_str::<[Tokenizer; 2]>(json).unwrap(), Tokenizer::ALL);
        let message = serde_json::from_str::<Tokenizer>(r#""general-2""#).unwrap_err().to_string();
        assert!(message.contains("general-2") && message.contains("upgrade"), "{message}");
    }

    #[test]
    fn general_names_keep_their_marks() {
        let keys = [" Zoë  A. EXAMPLE ", "C++", "Ｃ＃", "ガ"].map(|name| Tokenizer::General.name_key(name));
        assert_eq!(keys, ["zoë a. example", "c++", "c#", "ガ"]);
    }

    #[test]
    fn general_folding_keeps_other_scripts() {
        let folded = Tokenizer::General.fold_to_ascii("Schütze’s nai\u{308}ve ﬁrst α ガ น้ำ й ❤\u{fe0f}");
        assert_eq!(folded, "Schutze's naive first α ガ น้ำ й ❤\u{fe0f}");
    }
}
