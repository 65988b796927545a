//! The probability against the base rate, and the shares as diverging bars.

use std::io::{self, Write};

use paper_train::probability;

use super::markup::{Prose, Text, decimals_for, label, percent, section_label, side, signed};
use crate::rater::stacked::measures::meaning;
use crate::{Explanation, Phrase, Rating, Share};

const COUNTS_SHOWN: usize = 6;

/// Each member's name, its label, and what it reads.
const MEMBERS: [(&str, &str, &str); 4] = [
    ("mhcnn", "MHCNN", "neural network"),
    ("n-grams", "N-grams", "wording"),
    ("authors", "Authors", "past decisions"),
    ("make-up", "Make-up", "counts"),
];

pub(super) fn gauge(out: &mut dyn Write, rating: &Rating, base_rate: f64) -> io::Result<()> {
    let probability = rating.probability;
    let at = 100.0 * probability;
    let base = 100.0 * base_rate;
    writeln!(
        out,
        r#"<div class="gauge {side}"><p class="probability"><b>{probability}</b> probability of acceptance</p>
<div class="track" aria-hidden="true"><span class="gap" style="left:{start:.1}%;width:{width:.1}%"></span><span class="tick" style="left:{base:.1}%"></span><span class="dot" style="left:{at:.1}%"></span></div>
<p class="axis"><span>0%</span><span class="base" style="left:{caption:.1}%">base rate {base_rate}</span><span>100%</span></p>"#,
        side = side(at - base),
        probability = percent(probability),
        base_rate = percent(base_rate),
        start = at.min(base),
        width = (at - base).abs(),
        caption = base.clamp(24.0, 72.0),
    )?;
    standing(out, rating)?;
    writeln!(out, "</div>")
}

/// Where the rating stands among the model's own papers.
fn standing(out: &mut dyn Write, rating: &Rating) -> io::Result<()> {
    let Some(percentile) = rating.percentile else { return Ok(()) };
    write!(out, r#"<p class="standing">Rated above <b>{percentile}%</b> of the training papers."#)?;
    if let Some(score) = rating.score {
        write!(out, " Papers rated like it had a mean reviewers' score of about <b>{score:.1}</b>.")?;
    }
    writeln!(out, "</p>")
}

#[derive(Default)]
struct Bar {
    /// As HTML, like the next two.
    label: String,
    detail: String,
    /// A line under the bar.
    note: String,
    share: f64,
}

pub(super) fn shares(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    let sections = explanation.sections.iter().map(|(&section, shares)| Bar {
        label: section_label(section),
        share: shares.log_odds,
        ..Bar::default()
    });
    let members = members(&explanation.members);
    let sections = Vec::from_iter(sections);
    let counts = largest_counts(&explanation.counts);
    let (strongest, others) = counts.split_at(counts.len().min(COUNTS_SHOWN));
    let phrases = phrases(&explanation.phrases);
    let scale = largest(members.iter().chain(&sections).chain(&counts));

    writeln!(out, "<aside>")?;
    let charts = [
        ("Sections", &sections[..], scale),
        ("Phrases that mattered most", &phrases, largest(&phrases)),
        ("Counts that mattered most", strongest, scale),
    ];
    for (title, bars, scale) in charts.into_iter().filter(|(_, bars, _)| !bars.is_empty()) {
        writeln!(out, "<section><h2>{title}</h2>{}</section>", table(bars, scale))?;
    }
    if !others.is_empty() {
        writeln!(out, "<details><summary>The other counts</summary>{}</details>", table(others, scale))?;
    }
    if !members.is_empty() {
        writeln!(out, "<section><h2>Members of the model</h2>{}</section>", table(&members, scale))?;
    }
    writeln!(
        out,
        r#"<p class="note">Shares are in log-odds, drawn to one scale but for the phrases. They move the rating from {}, that of a paper about which nothing is known: left is against acceptance, right is for it. They show what went with acceptance, and not what causes it.</p></aside>"#,
        percent(probability(explanation.baseline)),
    )
}

fn largest<'a>(bars: impl IntoIterator<Item = &'a Bar>) -> f64 {
    bars.into_iter().fold(0.0, |most, bar| bar.share.abs().max(most))
}

/// A share of `largest` fills its half of the row.
fn table(bars: &[Bar], largest: f64) -> String {
    let row = |Bar { label, detail, note, share }: &Bar| {
        let under = if note.is_empty() {
            String::new()
        } else {
            format!(r#"<tr><td colspan="3" class="note">{note}</td></tr>"#)
        };
        format!(
            r#"<tr class="{}"><th scope="row">{label} <small>{detail}</small></th><td class="bar"><span style="width:{:.1}%"></span></td><td>{}</td></tr>{under}"#,
            side(*share),
            50.0 * share.abs() / largest.max(f64::MIN_POSITIVE),
            signed(*share, decimals_for(largest)),
        )
    };
    format!("<table>\n{}\n</table>", Vec::from_iter(bars.iter().map(row)).join("\n"))
}

/// From the most helpful to the most harmful.
fn phrases(phrases: &[Phrase]) -> Vec<Bar> {
    let bar = |phrase: &Phrase| Bar {
        label: format!("<q>{}</q>", Prose(&phrase.text)),
        share: phrase.log_odds,
        ..Bar::default()
    };
    let mut bars = Vec::from_iter(phrases.iter().map(bar));
    bars.sort_by(|a, b| b.share.total_cmp(&a.share));
    bars
}

/// A model of one member gets no chart, since the gauge says it all.
fn members(members: &[Share]) -> Vec<Bar> {
    let bar = |member: &Share| {
        let known = MEMBERS.iter().find(|(name, ..)| *name == member.name);
        let (label, detail) = known.map_or((member.name, ""), |&(_, label, detail)| (label, detail));
        Bar { label: label.into(), detail: detail.into(), share: member.log_odds, ..Bar::default() }
    };
    if members.len() < 2 { Vec::new() } else { members.iter().map(bar).collect() }
}

fn largest_counts(counts: &[Share]) -> Vec<Bar> {
    let mut counts: Vec<_> = counts.iter().filter(|count| count.log_odds != 0.0).collect();
    counts.sort_by(|a, b| b.log_odds.abs().total_cmp(&a.log_odds.abs()));
    let bar = |count: &Share| Bar {
        label: Text(&label(count.name)).to_string(),
        detail: count.value.map(amount).unwrap_or_default(),
        note: count_note(count),
        share: count.log_odds,
    };
    counts.into_iter().map(bar).collect()
}

/// What is counted, and the range of the middle half of each class.
fn count_note(count: &Share) -> String {
    let range = |[low, high]: [f64; 2]| {
        if low == high { amount(low) } else { format!("{} to {}", amount(low), amount(high)) }
    };
    let meaning = meaning(count.name).map(|meaning| format!("{}.", Text(&meaning)));
    let usual = count.usual.map(|usual| {
        format!(
            " The middle half of accepted papers have <b>{}</b>, and of rejected ones <b>{}</b>.",
            range(usual.accepted),
            range(usual.rejected)
        )
    });
    meaning.into_iter().chain(usual).collect()
}

fn amount(value: f64) -> String {
    let decimals = match value.abs() {
        size if size.fract() == 0.0 || size >= 100.0 => 0,
        10.0.. => 1,
        size => decimals_for(size),
    };
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_defined_and_set_against_both_classes() {
        let usual = Some(crate::rater::rating::Usual { accepted: [2.0, 9.0], rejected: [1.0, 1.0] });
        assert_eq!(
            count_note(&Share { usual, ..Share::new("mentions of tables", 0.1) }),
            "Uses of “table”, “tables”, “tab”. The middle half of accepted papers have <b>2 to 9</b>, and of rejected \
             ones <b>1</b>."
        );
    }

    #[test]
    fn bars_share_one_scale_and_counts_come_largest_first() {
        let share = |name, value, log_odds| Share { value, ..Share::new(name, log_odds) };
        let explanation = Explanation {
            members: vec![share("mhcnn", None, -0.8), share("make-up", None, 0.2)],
            counts: vec![
                share("links", Some(3.0), -0.2),
                share("unused", Some(1.0), 0.0),
                share("sentence_length", Some(21.456), 0.4),
            ],
            ..Explanation::default()
        };
        let mut out = Vec::new();
        shares(&mut out, &explanation).unwrap();
        let page = String::from_utf8(out).unwrap();
        let rows: Vec<_> = page.lines().filter(|line| line.starts_with("<tr")).collect();
        let expected = [
            ["for", "Sentence length <small>21.5<", "width:25.0%", "+0.40"],
            ["against", "Links <small>3<", "width:12.5%", "−0.20"],
            ["against", "MHCNN", "width:50.0%", "−0.80"],
            ["for", "Make-up", "width:12.5%", "+0.20"],
        ];
        assert_eq!(rows.len(), expected.len());
        for (row, parts) in rows.iter().zip(expected) {
            assert!(parts.iter().all(|part| row.contains(part)), "{row}");
        }
    }
}
