//! Cutting a batch's steps into launches that end well before a display driver's watchdog would end them.

use std::ops::Range;

const MOST_STEPS: usize = 256;
/// The most steps of all sequences together, times the square of the state's size: 16,384 steps at 256.
pub(super) const MOST_WORK: usize = 1 << 30;
/// Fewer steps are not worth a launch of their own.
const FEW_STEPS: usize = 16;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Stretch {
    pub steps: Range<usize>,
    /// How many of the longest sequences take part. In the first stretch all do, even empty ones.
    pub running: usize,
}

/// `lengths` descend, and the first is not 0.
pub(super) fn stretches(lengths: &[usize], size: usize) -> Vec<Stretch> {
    let mut all = Vec::new();
    let mut first = 0;
    let mut running = lengths.len();
    while running > 0 {
        // A sequence that has ended waits out the stretch, so that stops once half of them have.
        let wanted = (lengths[running / 2] - first).max(FEW_STEPS).min(lengths[0] - first);
        let allowed = (MOST_WORK / (size * size) / running).clamp(1, MOST_STEPS);
        let end = first + wanted.min(allowed);
        all.push(Stretch { steps: first..end, running });
        first = end;
        running = lengths.partition_point(|&length| length > end);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launch_is_bounded_in_steps_and_in_work() {
        let of = |lengths: &[usize], size| {
            Vec::from_iter(stretches(lengths, size).into_iter().map(|it| (it.steps, it.running)))
        };
        assert_eq!(
            of(&[600, 40, 3, 0], 8),
            [(0..16, 4), (16..40, 2), (40..296, 1), (296..552, 1), (552..600, 1)]
        );
        assert_eq!(of(&[40; 1024], 256), [(0..16, 1024), (16..32, 1024), (32..40, 1024)]);
    }
}
