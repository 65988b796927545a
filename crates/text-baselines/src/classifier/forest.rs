//! A weighted mean of trees: one alone, bagged or boosted.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::TreeSettings;
use super::split::{Mass, Sample, Split};
use super::tree::{Node, Tree};
use crate::storage::{check_each, check_offsets, narrow};
use crate::{Arrays, Error, Result, Row, SparseMatrix};

/// At least one tree, each with a positive weight.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Forest(Vec<(Tree, f32)>);

impl Forest {
    pub fn single(rows: &SparseMatrix, labels: &[bool], settings: &TreeSettings) -> Self {
        let masses = masses(&vec![1.0; labels.len()], labels);
        Self(vec![(Tree::grow(rows, &Sample::new(rows, settings.min_leaf), &masses, settings), 1.0)])
    }

    pub fn bagged(
        rows: &SparseMatrix,
        labels: &[bool],
        trees: usize,
        settings: &TreeSettings,
        seed: u64,
    ) -> Self {
        let all = Sample::new(rows, settings.min_leaf);
        let grow = |tree: usize| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(tree as u64);
            let mut draws = vec![0.0; labels.len()];
            (0..labels.len()).for_each(|_| draws[rng.random_range(0..labels.len())] += 1.0);
            let drawn = all.rows.iter().copied().filter(|&row| draws[row as usize] > 0.0).collect();
            (Tree::grow(rows, &all.subset(drawn, labels.len()), &masses(&draws, labels), settings), 1.0)
        };
        Self((0..trees).into_par_iter().map(grow).collect())
    }

    pub fn boosted(rows: &SparseMatrix, labels: &[bool], rounds: usize, learning_rate: f64) -> Self {
        const STUMP: TreeSettings = TreeSettings { max_depth: 1, min_leaf: 1, smoothing: 0.0 };
        let all = Sample::new(rows, STUMP.min_leaf);
        let mut weights = vec![1.0 / labels.len() as f64; labels.len()];
        let mut stumps = Vec::new();
        for _ in 0..rounds {
            let mut stump = Tree::grow(rows, &all, &masses(&weights, labels), &STUMP);
            stump.0.iter_mut().for_each(|node| node.value = if node.value > 0.5 { 2.0 } else { -2.0 });
            let wrong: Vec<bool> =
                rows.rows().zip(labels).map(|(row, &y)| (stump.value(row) > 0.0) != y).collect();
            let error: f64 =
                weights.iter().zip(&wrong).filter(|(_, wrong)| **wrong).map(|(weight, _)| weight).sum();
            if error <= 0.0 {
                stumps.push((stump, 1.0));
                break;
            } else if error >= 0.5 {
                break;
            }
            let say = learning_rate * ((1.0 - error) / error).ln();
            stumps.push((stump, narrow(say).max(f32::MIN_POSITIVE)));
            // Shrinking the right rows, instead of growing the wrong ones, cannot overflow.
            let shrink = (-say).exp();
            let total = error + shrink * (1.0 - error);
            for (weight, wrong) in weights.iter_mut().zip(wrong) {
                *weight = (*weight * if wrong { 1.0 } else { shrink } / total).max(f64::EPSILON);
            }
        }
        if stumps.is_empty() {
            stumps.push((Tree(vec![Node::leaf(0.0)]), 1.0));
        }
        Self(stumps)
    }

    /// The first `trees` trees, down to `max_depth`.
    pub fn cut(&self, trees: usize, max_depth: usize) -> Self {
        Self(self.0.iter().take(trees).map(|(tree, weight)| (tree.cut(max_depth), *weight)).collect())
    }

    pub fn score(&self, row: Row<'_>) -> f64 {
        let sum: f64 =
            self.0.iter().map(|(tree, weight)| f64::from(*weight) * f64::from(tree.value(row))).sum();
        sum / self.0.iter().map(|&(_, weight)| f64::from(weight)).sum::<f64>()
    }

    fn of_nodes<T>(&self, field: fn(&Node) -> T) -> Vec<T> {
        self.0.iter().flat_map(|(tree, _)| &tree.0).map(field).collect()
    }

    pub fn to_arrays(&self) -> Arrays {
        let mut offsets = vec![0];
        for (index, (tree, _)) in self.0.iter().enumerate() {
            offsets.push(offsets[index] + tree.0.len() as u32);
        }
        Arrays::default()
            .with("offsets", offsets)
            .with("weights", self.0.iter().map(|&(_, weight)| weight).collect::<Vec<_>>())
            .with("columns", self.of_nodes(|node| node.split.column))
            .with("thresholds", self.of_nodes(|node| node.split.threshold))
            .with("children", self.of_nodes(|node| node.left))
            .with("values", self.of_nodes(|node| node.value))
    }

    pub fn from_arrays(width: usize, mut arrays: Arrays) -> Result<Self> {
        let weights = arrays.take_f32("weights", None)?;
        let values = arrays.take_f32("values", None)?;
        let offsets = arrays.take_u32("offsets", Some(weights.len() + 1))?;
        let columns = arrays.take_u32("columns", Some(values.len()))?;
        let thresholds = arrays.take_f32("thresholds", Some(values.len()))?;
        let children = arrays.take_u32("children", Some(values.len()))?;
        check_offsets("offsets", &offsets, values.len())?;
        if weights.is_empty() || offsets.windows(2).any(|ends| ends[0] == ends[1]) {
            return Err(Error::damaged("offsets", "there is no tree, or a tree without nodes"));
        }
        check_each("weights", &weights, |&weight| weight > 0.0, "positive")?;
        check_each("values", &values, |value| value.abs() <= 2.0, "a share or a vote")?;
        check_each(
            "columns",
            &columns,
            |&column| (column as usize) < width.max(1),
            "one of the model's columns",
        )?;

        let node = |index: usize| {
            let split = Split { column: columns[index], threshold: thresholds[index] };
            Node { split, left: children[index], value: values[index] }
        };
        let tree = |ends: &[u32]| {
            let nodes: Vec<Node> = (ends[0] as usize..ends[1] as usize).map(node).collect();
            let leads_on = |(index, node): (usize, &Node)| {
                node.left == 0 || (index + 1..nodes.len() - 1).contains(&(node.left as usize))
            };
            if !nodes.iter().enumerate().all(leads_on) {
                return Err(Error::damaged("children", "a node's children do not follow it in its own tree"));
            }
            Ok(Tree(nodes))
        };
        let trees: Vec<Tree> = offsets.windows(2).map(tree).collect::<Result<_>>()?;
        Ok(Self(trees.into_iter().zip(weights).collect()))
    }
}

fn masses(weights: &[f64], labels: &[bool]) -> Vec<Mass> {
    weights.iter().zip(labels).map(|(&weight, &label)| Mass::new(weight, label)).collect()
}
