//! Ratings as one web page.

mod charts;
mod markup;
mod shade;
mod text;

use std::io::{self, Write};

use paper_corpus::{Paper, Section};

use super::quality;
use crate::{Explanation, Rater, Rating};
use markup::{Prose, Text};

const HEAD: &str = concat!(
    r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Paperlens ratings</title>
<style>
"#,
    include_str!("style.css"),
    "</style>\n</head>\n<body>\n<main>\n"
);

/// Writes one self-contained page, with a part for each paper: its probability against the base rate, the
/// shares of its [`Explanation`], and its text shaded by sentence and word.
///
/// Each paper is written as it is added, in many small pieces, so give it a buffered writer.
///
/// ```
/// use paperlens::{DeviceChoice, Paper, Rater, report::HtmlReport};
///
/// let rater = Rater::built_in(&DeviceChoice::Auto.open()?)?;
/// let mut paper = Paper::new("draft");
/// paper.title = "Counting Snails on a Wall".into();
///
/// let mut page = HtmlReport::new(Vec::new(), &rater)?;
/// page.add(&paper, &rater.rate(&paper)?)?;
/// assert!(String::from_utf8(page.finish()?)?.contains("<h1>Counting Snails on a Wall</h1>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct HtmlReport<'a, W: Write> {
    out: W,
    rater: &'a Rater,
}

impl<'a, W: Write> HtmlReport<'a, W> {
    /// Begins a page of `rater`'s ratings.
    pub fn new(mut out: W, rater: &'a Rater) -> io::Result<Self> {
        out.write_all(HEAD.as_bytes())?;
        Ok(Self { out, rater })
    }

    /// Writes a paper's part.
    pub fn add(&mut self, paper: &Paper, rating: &Rating) -> io::Result<()> {
        writeln!(self.out, "<article>")?;
        let rater = self.rater.for_paper(paper);
        self.heading(paper, rater)?;
        self.verdict(rating, rater)?;
        let out: &mut dyn Write = &mut self.out;
        let config = rater.config();
        let Explanation { members, counts, sections, .. } = &rating.explanation;
        if sections.is_empty() && counts.is_empty() && members.len() < 2 {
            writeln!(out, r#"<p class="note">This {} model gives only a probability.</p>"#, config.kind())?;
        } else {
            writeln!(out, r#"<div class="reasons">"#)?;
            charts::shares(out, &rating.explanation)?;
            text::write(out, paper, rating, config)?;
            writeln!(out, "</div>")?;
        }
        writeln!(out, "</article>")
    }

    /// Writes a part that names what was not rated, each with its reason; nothing if there is none.
    pub fn add_unrated(&mut self, messages: &[impl AsRef<str>]) -> io::Result<()> {
        if messages.is_empty() {
            return Ok(());
        }
        writeln!(self.out, r#"<section class="unrated"><h2>Not rated</h2>"#)?;
        for message in messages {
            writeln!(self.out, r#"<p class="warning">{}</p>"#, Text(message.as_ref()))?;
        }
        writeln!(self.out, "</section>")
    }

    /// Ends the page, and gives the writer back flushed.
    pub fn finish(mut self) -> io::Result<W> {
        writeln!(self.out, "</main>\n</body>\n</html>")?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn heading(&mut self, paper: &Paper, rater: &Rater) -> io::Result<()> {
        let out = &mut self.out;
        let title = if paper.title.is_empty() { "Untitled paper" } else { &paper.title };
        writeln!(out, r#"<header><p class="id"><b>Paperlens</b> <bdi>{}</bdi></p>"#, Text(&paper.id))?;
        writeln!(out, "<h1>{}</h1>", Prose(title))?;
        if !paper.authors.is_empty() {
            let blind = !rater.config().sections.contains(&Section::Authors);
            let hidden = if blind { " <small>(hidden from the model)</small>" } else { "" };
            writeln!(
                out,
                r#"<p class="authors"><bdi>{}</bdi>{hidden}</p>"#,
                Text(&paper.authors.join(", "))
            )?;
        }
        writeln!(out, "</header>")
    }

    fn verdict(&mut self, rating: &Rating, rater: &Rater) -> io::Result<()> {
        let out = &mut self.out;
        writeln!(out, r#"<section class="verdict">"#)?;
        charts::gauge(out, rating, rater.record().data.base_rate)?;
        writeln!(out, r#"<div class="trust">"#)?;
        for warning in &rating.warnings {
            writeln!(out, r#"<p class="warning"><b>Warning:</b> {}.</p>"#, Text(warning))?;
        }
        writeln!(
            out,
            "<p><b>A model like this reflects one venue's past decisions, and must not decide on anyone's \
             paper.</b></p>\n<p>{}</p>\n</div></section>",
            Text(&quality(rater))
        )
    }
}
