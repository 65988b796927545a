//! The paper's text, shaded by sentence and by word.

use std::io::{self, Write};

use paper_corpus::{Paper, Section};

use super::markup::{Prose, decimals_for, section_label, side, signed};
use super::shade::Scale;
use crate::rater::function_words::says_something;
use crate::{RaterConfig, RaterKind, Rating, Tokenizer};

pub(super) fn write(
    out: &mut dyn Write,
    paper: &Paper,
    rating: &Rating,
    config: &RaterConfig,
) -> io::Result<()> {
    let shares = &rating.explanation.sections;
    let totals = shares.values().flat_map(|section| &section.words).map(|words| total(words));
    let decimals = decimals_for(Scale::new(totals, Scale::SENTENCES).upper_quartile()).min(4);
    writeln!(out, r#"<div class="text">"#)?;
    legend(out, rating, config)?;
    for section in Section::ALL {
        if section == Section::Authors || paper.section(section).is_empty() {
            continue;
        }
        writeln!(out, "<section><h2>{}</h2>", section_label(section))?;
        if config.sections.contains(&section) {
            let words = shares.get(&section).map_or(&[][..], |shares| &shares.words);
            // Each section has its own scale, or a short one, whose few words share its weight, would be all dark.
            let shading = Shading {
                sentences: Scale::new(words.iter().map(|words| total(words)), Scale::SENTENCES),
                words: Scale::new(
                    telling_shares(paper.section(section), words, config.tokenizer),
                    Scale::WORDS,
                ),
                decimals,
                tokenizer: config.tokenizer,
            };
            let mut sentences_left = config.mhcnn.max_sentences;
            for (index, text) in paper.section(section).iter().enumerate() {
                let read = if sentences_left > 0 { config.mhcnn.max_words } else { 0 };
                sentences_left = sentences_left.saturating_sub(config.tokenizer.tokens(text).take(1).count());
                // No cut may also mean that the model has no MHCNN in it.
                let first_unread = (rating.cut.words > 0).then_some(read);
                shading.sentence(out, text, words.get(index).map_or(&[], Vec::as_slice), first_unread)?;
            }
        } else {
            writeln!(out, r#"<p class="note">Hidden from the model.</p>"#)?;
        }
        writeln!(out, "</section>")?;
    }
    writeln!(out, "</div>")
}

/// The shares of the words that may be marked. Function words stay plain, though they count in their sentence.
fn telling_shares(
    sentences: &[String],
    shares: &[Vec<f32>],
    tokenizer: Tokenizer,
) -> impl Iterator<Item = f64> {
    let words =
        sentences.iter().zip(shares).flat_map(move |(text, shares)| tokenizer.tokens(text).zip(shares));
    words.filter(|(token, _)| says_something(&token.text)).map(|(_, &share)| f64::from(share))
}

fn total(words: &[f32]) -> f64 {
    words.iter().copied().map(f64::from).sum()
}

fn legend(out: &mut dyn Write, rating: &Rating, config: &RaterConfig) -> io::Result<()> {
    let has_network = config.kind() != RaterKind::Stacked
        || rating.explanation.members.iter().any(|member| member.name == "mhcnn");
    let of_attention = if has_network {
        " MHCNN's share follows its attention, which shows where it looked and not what a word caused."
    } else {
        ""
    };
    writeln!(
        out,
        r#"<div class="legend"><p class="key"><span><mark class="against w2">against acceptance</mark></span> <span><mark class="for w2">for acceptance</mark></span> <span><span class="chip">cite</span> <span class="chip">math</span> <small>stand for what is not prose</small></span></p>
<p class="note">A sentence's share stands beside it. Darker sentences and words count for more within their section. Words such as “we” and “the” count too, but are not marked.{of_attention}"#
    )?;
    let cut = rating.cut;
    let limits = &config.mhcnn;
    if cut.words > 0 {
        let others = if rating.explanation.members.len() > 1 { " The other members read them." } else { "" };
        writeln!(
            out,
            "MHCNN reads {} words of a sentence and {} sentences of a section, which left \
             <i>{} words, in grey italics,</i> unread.{others}",
            limits.max_words, limits.max_sentences, cut.words
        )?;
    }
    if cut.authors > 0 {
        writeln!(out, "MHCNN read only the first {} of the authors.", limits.max_authors)?;
    }
    writeln!(out, "</p></div>")
}

struct Shading {
    sentences: Scale,
    words: Scale,
    decimals: usize,
    /// The rater's, whose tokens the shares follow.
    tokenizer: Tokenizer,
}

impl Shading {
    /// One row: the sentence's share, then its text. MHCNN stopped before the word `first_unread`.
    fn sentence(
        &self,
        out: &mut dyn Write,
        text: &str,
        shares: &[f32],
        first_unread: Option<usize>,
    ) -> io::Result<()> {
        let share = total(shares);
        let figure = if shares.is_empty() { String::new() } else { signed(share, self.decimals) };
        let class = side(share);
        let level = self.sentences.level(share);
        write!(out, r#"<p class="sentence {class} s{level}"><small>{figure}</small> <span dir="auto">"#)?;

        let mut done = 0;
        let mut end = "";
        for (index, token) in self.tokenizer.tokens(text).enumerate() {
            let share = shares.get(index).copied().map_or(0.0, f64::from);
            let level = if says_something(&token.text) { self.words.level(share) } else { 0 };
            let unread = first_unread == Some(index);
            if level > 0 || unread {
                write!(out, "{}", Prose(&text[done..token.span.start]))?;
                done = token.span.start;
            }
            if unread {
                write!(out, "<i>")?;
                end = "</i>";
            }
            if level > 0 {
                let class = side(share);
                let figure = signed(share, decimals_for(share.abs()));
                done = token.span.end;
                write!(
                    out,
                    r#"<mark class="{class} w{level}" title="{figure}">{}</mark>"#,
                    Prose(&text[token.span])
                )?;
            }
        }
        writeln!(out, "{}{end}</span></p>", Prose(&text[done..]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn function_words_are_not_marked_however_much_they_count() {
        let sentences = ["We outrun the snails.".to_owned()];
        let shares = [vec![0.9, 0.2, -0.8, 0.001]];
        let words = Scale::new(telling_shares(&sentences, &shares, Tokenizer::Papers), [0.5; 3]);
        let shading = Shading {
            decimals: 2,
            tokenizer: Tokenizer::Papers,
            sentences: Scale::new([0.3].into_iter(), [0.5; 3]),
            words,
        };
        let mut out = Vec::new();
        shading.sentence(&mut out, &sentences[0], &shares[0], None).unwrap();
        let row = String::from_utf8(out).unwrap();
        assert!(
            row.contains(r#">We <mark class="for w3" title="+0.20">outrun</mark> the snails.<"#),
            "{row}"
        );
    }

    #[test]
    fn shares_land_on_their_words_and_the_unread_end_is_set_apart() {
        let shares = [0.001, -0.5, 0.002, 0.25];
        let parts = [0.5, 0.3, 0.2];
        let shading = Shading {
            decimals: 2,
            tokenizer: Tokenizer::Papers,
            sentences: Scale::new([-0.25, 0.1].into_iter(), parts),
            words: Scale::new(shares.into_iter().map(f64::from), parts),
        };
        let mut out = Vec::new();
        shading.sentence(&mut out, "Snails & café-goers <cite> climb.", &shares, Some(3)).unwrap();
        let row = String::from_utf8(out).unwrap();
        assert!(row.starts_with(r#"<p class="sentence against s"#) && row.contains(">−0.25<"), "{row}");
        let text = concat!(
            r#">Snails &amp; <mark class="against w3" title="−0.50">café</mark>-goers "#,
            r#"<i><span class="chip">cite</span> climb.</i></span>"#
        );
        assert!(row.contains(text), "{row}");
    }
}
