//! What the linear members read of a paper.

use paper_corpus::{Paper, Section, Token, placeholder};
use paper_text::Tokenizer;
use serde::{Deserialize, Serialize};

use crate::store::is_first_tokenizer;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Reading {
    pub sections: Vec<Section>,
    #[serde(default, skip_serializing_if = "is_first_tokenizer")]
    pub tokenizer: Tokenizer,
}

impl Reading {
    /// The sentences in reading order, each with its section and its index there. Authors are no sentences.
    pub fn sentences<'a>(&self, paper: &'a Paper) -> impl Iterator<Item = (Section, usize, &'a str)> {
        let is_read = |section: &Section| *section != Section::Authors && self.sections.contains(section);
        Section::ALL.into_iter().filter(is_read).flat_map(|section| {
            paper.section(section).iter().enumerate().map(move |(index, text)| (section, index, &**text))
        })
    }

    /// The tokeniser's tokens, one for one. If it parts a placeholder from its brackets, the middle is spelled as
    /// the whole, so that citations are counted and are no prose.
    pub fn tokens<'a>(&self, sentence: &'a str) -> impl Iterator<Item = Token<'a>> {
        self.tokenizer.tokens(sentence).map(|mut token| {
            if sentence[..token.span.start].ends_with('<')
                && let Some(bracketed) = sentence.get(token.span.start - 1..token.span.end + 1)
                && placeholder::ALL.contains(&bracketed)
            {
                token.text = bracketed.into();
            }
            token
        })
    }

    /// Whether a token is a word of prose, which every format gives alike. A lone letter is a scrap of a formula,
    /// unless it is of a script without case that the tokeniser reads a character at a time.
    pub fn is_prose(&self, token: &str) -> bool {
        let is_whole_word = || self.tokenizer != Tokenizer::Papers && !token.contains(char::is_lowercase);
        token == "a"
            || (token.chars().all(char::is_alphabetic) && (token.chars().nth(1).is_some() || is_whole_word()))
    }
}
