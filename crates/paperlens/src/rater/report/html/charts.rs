//! The probability against the base rate, and the shares as diverging bars.

use std::io::{self, Write};

use paper_train::probability;

use super::markup::{Text, decimals_for, label, percent, section_label, side, signed};
use crate::{Explanation, Share};

const COUNTS_SHOWN: usize = 6;

/// Each member's name, its label, and what it reads.
const MEMBERS: [(&str, &str, &str); 4] = [
    ("mhcnn", "MHCNN", "neural network"),
    ("n-grams", "N-grams", "wording"),
    ("authors", "Authors", "past decisions"),
    ("make-up", "Make-up", "counts"),
];

pub(super) fn gauge(out: &mut dyn Write, probability: f64, base_rate: f64) -> io::Result<()> {
    let at = 100.0 * probability;
    let base = 100.0 * base_rate;
    writeln!(
        out,
        r#"<div class="gauge {side}"><p class="probability"><b>{probability}</b> probability of acceptance</p>
<div class="track" aria-hidden="true"><span class="gap" style="left:{start:.1}%;width:{width:.1}%"></span><span class="tick" style="left:{base:.1}%"></span><span class="dot" style="left:{at:.1}%"></span></div>
<p class="axis"><span>0%</span><span class="base" style="left:{caption:.1}%">base rate {base_rate}</span><span>100%</span></p></div>"#,
        side = side(at - base),
        probability = percent(probability),
        base_rate = percent(base_rate),
        start = at.min(base),
        width = (at - base).abs(),
        caption = base.clamp(24.0, 72.0),
    )
}

struct Bar {
    label: String,
    detail: String,
    share: f64,
}

pub(super) fn shares(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    let sections = explanation.sections.iter().map(|(&section, shares)| Bar {
        label: section_label(section),
        detail: String::new(),
        share: shares.log_odds,
    });
    let charts = [
        ("Members of the model", members(&explanation.members)),
        ("Sections", sections.collect()),
        ("Counts that mattered most", largest_counts(&explanation.counts)),
    ];
    let largest = charts.iter().flat_map(|(_, bars)| bars).fold(0.0, |most, bar| bar.share.abs().max(most));

    writeln!(out, "<aside>")?;
    for (title, bars) in charts.iter().filter(|(_, bars)| !bars.is_empty()) {
        writeln!(out, "<section><h2>{title}</h2><table>")?;
        for Bar { label, detail, share } in bars {
            writeln!(
                out,
                r#"<tr class="{}"><th scope="row">{} <small>{detail}</small></th><td class="bar"><span style="width:{:.1}%"></span></td><td>{}</td></tr>"#,
                side(*share),
                Text(label),
                50.0 * share.abs() / largest.max(f64::MIN_POSITIVE),
                signed(*share, decimals_for(largest)),
            )?;
        }
        writeln!(out, "</table></section>")?;
    }
    writeln!(
        out,
        r#"<p class="note">Shares are in log-odds, all drawn to one scale. They move the rating from {}, that of a paper about which nothing is known: left is against acceptance, right is for it.</p></aside>"#,
        percent(probability(explanation.baseline)),
    )
}

/// A model of one member gets no chart, since the gauge says it all.
fn members(members: &[Share]) -> Vec<Bar> {
    let bar = |member: &Share| {
        let known = MEMBERS.iter().find(|(name, ..)| *name == member.name);
        let (label, detail) = known.map_or((member.name, ""), |&(_, label, detail)| (label, detail));
        Bar { label: label.into(), detail: detail.into(), share: member.log_odds }
    };
    if members.len() < 2 { Vec::new() } else { members.iter().map(bar).collect() }
}

fn largest_counts(counts: &[Share]) -> Vec<Bar> {
    let mut counts: Vec<_> = counts.iter().filter(|count| count.log_odds != 0.0).collect();
    counts.sort_by(|a, b| b.log_odds.abs().total_cmp(&a.log_odds.abs()));
    let value = |value: f64| {
        let decimals =
            if value.fract() == 0.0 || value.abs() >= 100.0 { 0 } else { decimals_for(value.abs()) };
        format!("{value:.decimals$}")
    };
    let bar = |count: &Share| Bar {
        label: label(count.name),
        detail: count.value.map(value).unwrap_or_default(),
        share: count.log_odds,
    };
    counts.into_iter().take(COUNTS_SHOWN).map(bar).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_share_one_scale_and_counts_come_largest_first() {
        let share = |name, value, log_odds| Share { name, value, log_odds };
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
            ["against", "MHCNN", "width:50.0%", "−0.80"],
            ["for", "Make-up", "width:12.5%", "+0.20"],
            ["for", "Sentence length <small>21.46<", "width:25.0%", "+0.40"],
            ["against", "Links <small>3<", "width:12.5%", "−0.20"],
        ];
        assert_eq!(rows.len(), expected.len());
        for (row, parts) in rows.iter().zip(expected) {
            assert!(parts.iter().all(|part| row.contains(part)), "{row}");
        }
    }
}
