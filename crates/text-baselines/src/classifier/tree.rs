//! One decision tree (CART), as a flat list of nodes.

use std::collections::VecDeque;

use super::TreeSettings;
use super::split::{Mass, Sample, Split};
use crate::{Row, SparseMatrix};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Node {
    pub split: Split,
    /// The left child, which the right one follows; 0 in a leaf. Children come after their parent.
    pub left: u32,
    /// What the tree answers if it ends here.
    pub value: f32,
}

impl Node {
    pub fn leaf(value: f32) -> Self {
        Self { split: Split { column: 0, threshold: 0.0 }, left: 0, value }
    }
}

/// Nodes level by level from the root, so that a shallower tree is a prefix.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Tree(pub Vec<Node>);

impl Tree {
    /// Grows a tree on a sample of the matrix's rows, each of which counts as its mass.
    pub fn grow(matrix: &SparseMatrix, sample: &Sample, masses: &[Mass], settings: &TreeSettings) -> Self {
        let mass_of =
            |rows: &[u32]| rows.iter().map(|&row| masses[row as usize]).fold(Mass::default(), Mass::plus);
        let root = mass_of(&sample.rows);
        let imagined =
            Mass { total: settings.smoothing, positive: settings.smoothing * root.positive / root.total };
        let leaf = |mass: Mass| {
            let mass = mass.plus(imagined);
            Node::leaf((mass.positive / mass.total.max(f64::MIN_POSITIVE)) as f32)
        };
        let is_mixed = |mass: Mass| 0.0 < mass.positive && mass.positive < mass.total;

        let mut nodes = vec![leaf(root)];
        // Nodes yet to split: index, depth, mass and rows. The root's rows are borrowed.
        let mut open = VecDeque::from_iter(is_mixed(root).then_some((0, 0, root, None)));
        while let Some((index, depth, mass, own)) = open.pop_front() {
            let sample: &Sample = own.as_ref().unwrap_or(sample);
            let Some(split) = sample.best_split(masses, mass) else { continue };
            nodes[index] = Node { split, left: nodes.len() as u32, ..nodes[index] };
            let (left, right): (Vec<u32>, Vec<u32>) =
                sample.rows.iter().partition(|&&row| goes_left(matrix.row(row as usize), split));
            for rows in [left, right] {
                let mass = mass_of(&rows);
                if depth + 1 < settings.max_depth && rows.len() / 2 >= settings.min_leaf && is_mixed(mass) {
                    open.push_back((
                        nodes.len(),
                        depth + 1,
                        mass,
                        Some(sample.subset(rows, matrix.height())),
                    ));
                }
                nodes.push(leaf(mass));
            }
        }
        Self(nodes)
    }

    /// The tree that would have grown under a lower limit on depth.
    pub fn cut(&self, max_depth: usize) -> Self {
        let mut level = 0..1;
        for _ in 0..max_depth.min(self.0.len()) {
            let parents = self.0[level.clone()].iter().filter(|node| node.left != 0).count();
            level = level.end..level.end + 2 * parents;
        }
        let last_level = self.0[level.clone()].iter().map(|node| Node::leaf(node.value));
        Self(self.0[..level.start].iter().copied().chain(last_level).collect())
    }

    pub fn value(&self, row: Row<'_>) -> f32 {
        let mut node = &self.0[0];
        while node.left != 0 {
            node = &self.0[node.left as usize + usize::from(!goes_left(row, node.split))];
        }
        node.value
    }
}

fn goes_left(row: Row<'_>, split: Split) -> bool {
    row.get(split.column) <= split.threshold
}
