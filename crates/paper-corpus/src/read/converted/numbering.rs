//! The numbers of headings, and the one run of them that is the paper's own.

/// How many earlier candidates may precede one in the run. Keeps the search linear.
const LOOK_BACK: usize = 200;
pub(super) const ROMAN: [&str; 15] =
    ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV"];

/// "3.1" is `[3, 1, 0, 0]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Number {
    parts: [u8; 4],
    pub style: Style,
}

/// How a paper writes its sections' numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// "3"
    Bare,
    /// "3."
    Dotted,
    /// "III."
    Roman,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let bare = text.strip_suffix(['.', ')']).unwrap_or(text);
        let mut parts = [0; 4];
        if let Some(index) = ROMAN.iter().position(|roman| *roman == bare) {
            parts[0] = index as u8 + 1;
            return Some(Self { parts, style: Style::Roman });
        }
        for (index, part) in bare.split('.').enumerate() {
            let is_plain = part.len() <= 2 && part.bytes().all(|b| b.is_ascii_digit());
            *parts.get_mut(index)? = part.parse().ok().filter(|&part| is_plain && part <= 40)?;
        }
        (parts[0] > 0)
            .then_some(Self { parts, style: if bare == text { Style::Bare } else { Style::Dotted } })
    }

    pub fn level(self) -> u8 {
        self.parts.iter().rposition(|&part| part > 0).map_or(1, |index| index as u8 + 1)
    }

    pub fn section(self) -> u8 {
        self.parts[0]
    }

    /// How many headings must be missing if `self` comes next after `earlier`. `None` if it cannot.
    fn gap_after(self, earlier: [u8; 4]) -> Option<i32> {
        let changed = (0..4).find(|&index| self.parts[index] != earlier[index])?;
        let skipped = self.parts[changed].checked_sub(earlier[changed] + 1)?;
        let deeper: i32 = self.parts[changed + 1..].iter().map(|&part| i32::from(part)).sum();
        Some(i32::from(skipped) + deeper)
    }
}

/// The indices of the weightiest run of rising numbers. Lists, tables and footnotes fall outside it.
pub(crate) fn best_run(candidates: &[(Number, i32)]) -> Vec<usize> {
    const COST_OF_A_GAP: i32 = 1;
    let mut best: Vec<(i32, Option<usize>)> = Vec::with_capacity(candidates.len());
    for (index, &(number, weight)) in candidates.iter().enumerate() {
        let after = |parts, score: i32| Some(score + weight - COST_OF_A_GAP * number.gap_after(parts)?);
        let earlier = (index.saturating_sub(LOOK_BACK)..index).rev();
        let links = earlier.filter_map(|i| Some((after(candidates[i].0.parts, best[i].0)?, Some(i))));
        let alone = (after([0; 4], 0).unwrap_or(0), None);
        best.push(links.chain([alone]).max_by_key(|(score, _)| *score).unwrap_or(alone));
    }
    let last = (0..best.len()).rev().max_by_key(|&index| best[index].0).filter(|&index| best[index].0 > 0);
    let mut run: Vec<_> = std::iter::successors(last, |&index| best[index].1).collect();
    run.reverse();
    run
}
