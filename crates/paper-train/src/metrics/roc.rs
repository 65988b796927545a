//! Examples sorted once by score, from which AUC follows in linear time under any weights.

#[derive(Debug, Clone)]
struct Ranked {
    index: usize,
    label: bool,
    /// Whether the next example scores higher.
    ends_tie: bool,
}

/// Examples from the lowest score to the highest.
#[derive(Debug, Clone)]
pub(super) struct Roc(Vec<Ranked>);

impl Roc {
    pub fn new(scores: &[f64], labels: &[bool]) -> Self {
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_unstable_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        let ranked = order.iter().enumerate().map(|(rank, &index)| Ranked {
            index,
            label: labels[index],
            ends_tie: order.get(rank + 1).is_none_or(|&next| scores[next] != scores[index]),
        });
        Self(ranked.collect())
    }

    /// AUC with example `i` counted `weight(i)` times. Both classes must have weight.
    pub fn auc(&self, weight: impl Fn(usize) -> u32) -> f64 {
        let (mut negatives, mut positives, mut half_wins) = (0, 0, 0);
        let (mut negatives_below, mut positives_below) = (0, 0);
        for example in &self.0 {
            let copies = u64::from(weight(example.index));
            positives += copies * u64::from(example.label);
            negatives += copies * u64::from(!example.label);
            if example.ends_tie {
                half_wins += (positives - positives_below) * (negatives + negatives_below);
                (negatives_below, positives_below) = (negatives, positives);
            }
        }
        half_wins as f64 / (2.0 * positives as f64 * negatives as f64)
    }

    /// By label, each example's share of the other class that scores below it: DeLong's placements.
    pub fn placements(&self) -> [Vec<f64>; 2] {
        let by_class = |examples: &[Ranked]| {
            [false, true].map(|label| examples.iter().filter(|example| example.label == label).count())
        };
        let totals = by_class(&self.0);
        let mut placements = [Vec::new(), Vec::new()];
        for tie in self.0.split_inclusive(|example| example.ends_tie) {
            let (tied, below) = (by_class(tie), [placements[0].len(), placements[1].len()]);
            for (class, other) in [(0, 1), (1, 0)] {
                let share = (below[other] as f64 + tied[other] as f64 / 2.0) / totals[other] as f64;
                placements[class].resize(below[class] + tied[class], share);
            }
        }
        placements
    }
}
