//! Cross-validation, which gives the stack each member's scores of papers that it did not learn from.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use text_baselines::{Error, Result};

/// Deals the items out to `count` folds at random, so that each has the same share of each class.
pub(super) fn stratified(labels: &[bool], count: usize, seed: u64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    order.sort_by_key(|&item| labels[item]);
    let mut folds = vec![0; labels.len()];
    order.into_iter().enumerate().for_each(|(place, item)| folds[item] = place % count);
    folds
}

/// Scores every item with a model that never saw its fold. `folds` names each item's fold.
///
/// `fit_and_score` gets the other folds' items and their labels, and returns a score for each held-out item.
pub(super) fn held_out<T: Sync, L: Copy + Sync, S: Clone + Default + Send>(
    items: &[T],
    labels: &[L],
    folds: &[usize],
    fit_and_score: impl Fn(&[&T], &[L], &[&T]) -> Result<Vec<S>> + Sync,
) -> Result<Vec<S>> {
    check_lengths(items.len(), labels.len())?;
    check_lengths(items.len(), folds.len())?;
    let score_fold = |fold: usize| {
        let (held, rest): (Vec<usize>, Vec<usize>) =
            (0..items.len()).partition(|&index| folds[index] == fold);
        let pick = |indices: &[usize]| indices.iter().map(|&index| &items[index]).collect::<Vec<_>>();
        let rest_labels: Vec<L> = rest.iter().map(|&index| labels[index]).collect();
        Ok((fit_and_score(&pick(&rest), &rest_labels, &pick(&held))?, held))
    };
    let distinct: BTreeSet<usize> = folds.iter().copied().collect();
    let mut scores = vec![S::default(); items.len()];
    for scored in distinct.into_par_iter().map(score_fold).collect::<Vec<Result<_>>>() {
        let (fold_scores, held) = scored?;
        held.into_iter().zip(fold_scores).for_each(|(index, score)| scores[index] = score);
    }
    Ok(scores)
}

pub(super) fn check_lengths(rows: usize, labels: usize) -> Result<()> {
    if rows == labels { Ok(()) } else { Err(Error::LabelCount { rows, labels }) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_get_equal_shares_of_each_class() {
        let labels: Vec<bool> = (0..18).map(|item| item % 3 == 0).collect();
        let folds = stratified(&labels, 3, 0);
        for (fold, label, expected) in (0..3).flat_map(|fold| [(fold, true, 2), (fold, false, 4)]) {
            assert_eq!(folds.iter().zip(&labels).filter(|&pair| pair == (&fold, &label)).count(), expected);
        }
    }

    #[test]
    fn each_item_is_scored_by_the_other_folds() {
        let add_accepted = |rest: &[&f64], labels: &[bool], held: &[&f64]| {
            let sum: f64 = rest.iter().zip(labels).filter(|(_, label)| **label).map(|(item, _)| **item).sum();
            Ok(held.iter().map(|&item| 100.0 * sum + item).collect())
        };
        let items = [1.0, 2.0, 4.0, 8.0];
        let labels = [true, true, false, true];
        assert_eq!(
            held_out(&items, &labels, &[7, 0, 7, 3], add_accepted).unwrap(),
            [1001.0, 902.0, 1004.0, 308.0]
        );
        assert!(held_out(&items, &labels, &[0, 1], add_accepted).is_err());
    }
}
