//! The runs of one row: each round with each seed.

use paper_corpus::ROUNDS;
use serde::Serialize;

use super::key::Key;
use crate::{Error, Result};

/// A run to be found or trained.
pub(crate) struct Planned<Config> {
    pub config: Config,
    pub key: Key,
    pub name: String,
    pub round: usize,
    pub seed: u64,
    /// A rough measure of its time, to balance shards and to estimate the time left.
    pub cost: usize,
}

/// How often a row is run.
pub(crate) struct Repeats<'a> {
    pub row: &'a str,
    pub rounds: &'a [usize],
    pub seeds: u64,
    /// Of each run.
    pub cost: usize,
}

impl Repeats<'_> {
    /// The runs by round, then by seed. `config` gives all but the data that decides one of them.
    pub fn plan<Config: Serialize>(
        &self,
        data_hash: &str,
        config: impl Fn(usize, u64) -> Config,
    ) -> Result<Vec<Planned<Config>>> {
        let planned = |round, seed| {
            let config = config(round, seed);
            let key = Key::new(data_hash, &config)?;
            let name = format!("{}, round {round}, seed {seed}", self.row);
            Ok(Planned { config, key, name, round, seed, cost: self.cost })
        };
        self.rounds.iter().flat_map(|&round| (0..self.seeds).map(move |seed| planned(round, seed))).collect()
    }
}

pub(crate) fn check_repeats(rounds: &[usize], seeds: u64) -> Result<()> {
    const MOST_SEEDS: u64 = 1000;
    if rounds.is_empty() || rounds.iter().any(|&round| round >= ROUNDS) {
        let cause = format!("must list rounds from 0 to {}, but is {rounds:?}", ROUNDS - 1);
        return Err(Error::setting("rounds", cause));
    }
    if !(1..=MOST_SEEDS).contains(&seeds) {
        let cause = format!("must be from 1 to {MOST_SEEDS}, but is {seeds}");
        return Err(Error::setting("seeds", cause));
    }
    Ok(())
}
