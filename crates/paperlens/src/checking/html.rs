//! Checked citations as one web page.

use std::io::{self, Write};

use paper_corpus::citing::{CitingPaper, Excerpt, Shelf, Work};

use super::shared_words::SharedWords;
use super::{CheckedCitation, Evidence};
use crate::Link;
use crate::html::{Prose, Text};

const HEAD: &str = concat!(
    r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Paperlens citation check</title>
<style>
"#,
    include_str!("style.css"),
    "</style>\n</head>\n<body>\n<main>\n"
);

const CAUTION: &str = "<b>This page finds passages. It does not judge whether a claim is true.</b> Support says how \
    likely a sentence is to be about the cited paper at all, and a misquotation can have high support. The weakest \
    support comes first, and <mark>shared words</mark> are marked.";

/// Writes one self-contained page of what [`Linker::check`](crate::Linker::check) made of `paper` and `shelf`:
/// each citance beside its evidence, the weakest support first, and then all that could not be checked.
///
/// It is written in many small pieces, so give it a buffered writer.
///
/// # Errors
/// If `out` fails.
pub fn write_citation_check(
    mut out: impl Write,
    paper: &CitingPaper,
    shelf: &Shelf,
    checked: &[CheckedCitation],
) -> io::Result<()> {
    let out: &mut dyn Write = &mut out;
    let mut linked = Vec::from_iter(checked.iter().filter_map(|one| Some((one.support?, one))));
    linked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_held = |index: usize| shelf.holdings.get(index).is_some_and(Option::is_some);
    let works = |wanted: &dyn Fn(usize, &Work) -> bool| {
        let all = paper.works.iter().enumerate();
        Vec::from_iter(all.filter(|&(index, work)| wanted(index, work)).map(|(_, work)| work))
    };
    let missing = works(&|index, _| !is_held(index));

    let path = paper.path.display().to_string();
    let low = linked.iter().filter(|(support, _)| *support < Link::LOW_SUPPORT).count();
    write!(out, "{HEAD}<header>\n<p class=\"file\"><b>Citation check</b> {}</p>\n", Text(&path))?;
    writeln!(out, "<h1>{}</h1>", Prose(if paper.title.is_empty() { &path } else { &paper.title }))?;
    writeln!(
        out,
        r#"<ul class="counts"><li><b>{} of {}</b> citations linked</li>"#,
        linked.len(),
        checked.len()
    )?;
    writeln!(out, "<li><b>{low}</b> with low support</li>")?;
    let jump = if missing.is_empty() { "span" } else { r##"a href="#missing""## };
    let end = jump.split(' ').next().unwrap_or_default();
    let entries = paper.works.len();
    writeln!(
        out,
        "<li><{jump}><b>{} of {entries}</b> entries with no paper</{end}></li></ul>",
        missing.len()
    )?;
    writeln!(out, "<p class=\"caution\">{CAUTION}</p>\n</header>")?;

    for (support, one) in linked {
        paper.works.get(one.work).map_or(Ok(()), |work| citation(out, work, one, support))?;
    }
    entry_list(out, "missing", "Entries with no paper", &missing)?;
    let uncited = works(&|index, work| is_held(index) && work.citances.is_empty());
    entry_list(out, "uncited", "Papers with no citance in the running text", &uncited)?;
    notes(out, "Could not be read or linked", failures(shelf, checked))?;
    let unused = shelf.unused.iter().chain(shelf.passed_over.iter().filter(|passed| !passed.is_ordinary()));
    notes(out, "Files that were not used", unused.map(ToString::to_string).collect())?;
    let held = shelf.holdings.iter().flatten().map(|holding| (&holding.paper.path, &holding.paper.warnings));
    let doubts = [(&paper.path, &paper.warnings)].into_iter().chain(held).flat_map(|(path, warnings)| {
        warnings.iter().map(move |warning| format!("{}: {warning}", path.display()))
    });
    notes(out, "Doubts about the reading", doubts.collect())?;
    out.write_all(b"</main>\n</body>\n</html>\n")
}

fn failures(shelf: &Shelf, checked: &[CheckedCitation]) -> Vec<String> {
    let unlinked = checked.iter().filter(|one| one.reference.is_some() && one.support.is_none());
    let causes = unlinked.flat_map(|one| one.warnings.iter().cloned());
    let mut failures = Vec::from_iter(shelf.failures.iter().map(ToString::to_string).chain(causes));
    failures.dedup();
    failures
}

fn citation(out: &mut dyn Write, work: &Work, checked: &CheckedCitation, support: f64) -> io::Result<()> {
    let shared = SharedWords::of(checked);
    let class = if support < Link::LOW_SUPPORT { r#" class="low""# } else { "" };
    let name = work.entry.title.as_ref().unwrap_or(&work.entry.text);
    writeln!(out, r#"<article{class}><div class="top"><div>"#)?;
    writeln!(out, r#"<h2><span class="key">{}</span> {}</h2>"#, Text(&checked.key), Prose(name))?;
    write!(out, r#"<p class="file">{}"#, Text(checked.reference.as_deref().unwrap_or_default()))?;
    checked.matched_by.map_or(Ok(()), |how| write!(out, ", matched by {}", how.name()))?;
    writeln!(out, r#"</p></div><p class="support">Support <b>{support:.2}</b>"#)?;
    writeln!(
        out,
        r#"<span class="meter"><span style="width:{:.0}%"></span></span></p></div>"#,
        100.0 * support
    )?;
    for warning in &checked.warnings {
        let (first, rest) = warning.split_at(warning.ceil_char_boundary(1));
        writeln!(out, r#"<p class="warning">{}{}.</p>"#, Text(&first.to_uppercase()), Text(rest))?;
    }
    writeln!(out, r#"<div class="sides"><section>"#)?;
    passage(out, "This paper", &[&checked.citance], &shared)?;
    writeln!(out, "</section><section>")?;
    for (rank, neighbours) in passages(&checked.sentences).iter().enumerate() {
        passage(out, if rank == 0 { "The cited paper" } else { "Also" }, neighbours, &shared)?;
    }
    writeln!(out, "</section></div></article>")
}

/// Sentences that follow each other make one passage. The passage with the best sentence is first.
fn passages(sentences: &[Evidence]) -> Vec<Vec<&Excerpt>> {
    let mut ranked = Vec::from_iter(sentences.iter().enumerate());
    ranked.sort_by_key(|(_, one)| one.sentence.sid);
    let follows = |(_, a): &(usize, &Evidence), (_, b): &(usize, &Evidence)| {
        a.excerpt.after.as_ref() == Some(&b.excerpt.printed)
    };
    let mut passages = Vec::from_iter(ranked.chunk_by(follows));
    passages.sort_by_key(|passage| passage.iter().map(|(rank, _)| *rank).min());
    passages.into_iter().map(|passage| passage.iter().map(|(_, one)| &one.excerpt).collect()).collect()
}

fn passage(out: &mut dyn Write, side: &str, sentences: &[&Excerpt], shared: &SharedWords) -> io::Result<()> {
    let (Some(first), Some(last)) = (sentences.first(), sentences.last()) else { return Ok(()) };
    write!(out, "<h3><b>{side}</b> {}</h3>\n<blockquote>", Prose(&first.location()))?;
    first.before.iter().try_for_each(|text| write!(out, "{} ", Prose(text)))?;
    sentences.iter().try_for_each(|one| write!(out, "<strong>{}</strong> ", shared.marked(&one.printed)))?;
    last.after.iter().try_for_each(|text| write!(out, "{}", Prose(text)))?;
    writeln!(out, "</blockquote>")
}

fn entry_list(out: &mut dyn Write, id: &str, heading: &str, works: &[&Work]) -> io::Result<()> {
    if works.is_empty() {
        return Ok(());
    }
    writeln!(out, r#"<section class="rest" id="{id}"><h2>{heading}</h2><ul>"#)?;
    for Work { entry, citances, .. } in works {
        write!(out, r#"<li><span class="key">{}</span> {}"#, Text(&entry.key), Prose(&entry.text))?;
        if !citances.is_empty() {
            let plural = if citances.len() == 1 { "" } else { "s" };
            write!(out, "<details><summary>{} citing sentence{plural}</summary>", citances.len())?;
            for citance in citances {
                write!(
                    out,
                    "<p>{} <small>{}</small></p>",
                    Prose(&citance.printed),
                    Prose(&citance.location())
                )?;
            }
            write!(out, "</details>")?;
        }
        writeln!(out, "</li>")?;
    }
    writeln!(out, "</ul></section>")
}

fn notes(out: &mut dyn Write, heading: &str, lines: Vec<String>) -> io::Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(out, r#"<section class="rest"><h2>{heading}</h2><ul>"#)?;
    lines.iter().try_for_each(|line| writeln!(out, "<li>{}</li>", Text(line)))?;
    writeln!(out, "</ul></section>")
}
