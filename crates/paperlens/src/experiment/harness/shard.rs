//! Dividing the runs among the jobs of an array.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

/// One of several jobs that share an experiment. It parses from `I/N`, where I counts from 1 to N.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// All the work in one job.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Job `number` of `count`; `None` unless `number` is from 1 to `count`.
    pub fn new(number: usize, count: usize) -> Option<Self> {
        (1..=count).contains(&number).then_some(Self { number, count })
    }

    /// The positions of this job's runs, in order. The dearest run left goes to the job with the least work.
    /// Only the costs decide, so jobs agree without meeting, whatever is stored when each starts.
    pub(super) fn share(self, costs: &[usize]) -> Vec<usize> {
        let mut dearest_first: Vec<usize> = (0..costs.len()).collect();
        dearest_first.sort_by_key(|&run| Reverse(costs[run]));
        let mut loads = vec![0; self.count.min(costs.len())];
        let mut own = Vec::new();
        for run in dearest_first {
            let job = (0..loads.len()).min_by_key(|&job| loads[job]).unwrap_or(0);
            loads[job] += costs[run];
            if job + 1 == self.number {
                own.push(run);
            }
        }
        own.sort_unstable();
        own
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let (number, count) = numbers.filter(|&(_, count)| count > 0).ok_or("expected I/N, such as 1/4")?;
        Self::new(number, count)
            .ok_or_else(|| format!("shards count from 1, so I must be from 1 to {count}, but is {number}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_count_from_one() {
        assert_eq!("4/4".parse::<Shard>().unwrap().to_string(), "4/4");
        for text in ["0/4", "5/4"] {
            assert!(text.parse::<Shard>().unwrap_err().contains("must be from 1 to 4"));
        }
        for text in ["1", "1/0", "-1/4", "1/2/3", ""] {
            assert!(text.parse::<Shard>().unwrap_err().contains("expected I/N"));
        }
    }

    #[test]
    fn heavy_runs_are_spread_and_each_run_has_one_shard() {
        // Dealing these in turn would give one shard all three heavy runs.
        let costs = [50, 1, 1, 50, 1, 1, 50, 1, 1];
        let shares = [1, 2, 3].map(|number| Shard::new(number, 3).unwrap().share(&costs));
        assert_eq!(shares, [[0, 1, 5], [2, 3, 7], [4, 6, 8]]);
        assert!(Shard::new(usize::MAX, usize::MAX).unwrap().share(&costs).is_empty());
    }
}
