//! Nearest neighbours by cosine distance, through an inverted index.

use crate::storage::check_each;
use crate::{Arrays, Error, Result, Row, SparseMatrix, Stored};

/// Rows nearer than this are equal but for rounding. They get the same, overwhelming, vote.
const SAME: f64 = 1e-6;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Neighbours {
    /// For each column, its value in each training row, after that row was scaled to length 1.
    index: SparseMatrix,
    labels: Vec<bool>,
}

impl Neighbours {
    pub fn fit(rows: &SparseMatrix, labels: &[bool]) -> Result<Self> {
        let unit_rows = rows.rows().map(|row| {
            let norm = row.norm();
            row.iter().map(move |(column, value)| (column, (f64::from(value) / norm) as f32))
        });
        let index = SparseMatrix::from_rows(rows.width(), unit_rows)?.transposed();
        Ok(Self { index, labels: labels.to_vec() })
    }

    pub fn score(&self, row: Row<'_>, voters: usize) -> f64 {
        let norm = row.norm();
        let mut distances = vec![1.0; self.labels.len()];
        for (column, value) in row.iter() {
            self.index.row(column as usize).add_to(&mut distances, -f64::from(value) / norm);
        }
        let mut nearest: Vec<(f64, usize)> = distances.into_iter().zip(0..).collect();
        if voters < nearest.len() {
            nearest.select_nth_unstable_by(voters, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            nearest.truncate(voters);
        }
        let mut votes = [0.0; 2];
        for (distance, neighbour) in nearest {
            votes[usize::from(self.labels[neighbour])] += 1.0 / distance.max(SAME);
        }
        votes[1] / (votes[0] + votes[1])
    }

    pub fn to_arrays(&self) -> Arrays {
        self.index.to_parts().1.with("labels", self.labels.iter().copied().map(u32::from).collect::<Vec<_>>())
    }

    pub fn from_arrays(width: usize, mut arrays: Arrays) -> Result<Self> {
        let labels = arrays.take_u32("labels", None)?;
        check_each("labels", &labels, |&label| label <= 1, "0 or 1")?;
        if labels.is_empty() {
            return Err(Error::damaged("labels", "it is empty"));
        }
        let index = SparseMatrix::from_parts(labels.len(), arrays)?;
        if index.height() != width {
            return Err(Error::damaged("offsets", format_args!("it does not cover {width} columns")));
        }
        Ok(Self { index, labels: labels.into_iter().map(|label| label == 1).collect() })
    }
}
