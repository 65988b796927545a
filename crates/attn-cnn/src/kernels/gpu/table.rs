//! Each distinct row of a batch, multiplied once by each block of a weight.

use super::device::Buffer;
use super::groups::{Reaches, sum_by_slot};
use super::matrix::Matrix;
use super::product::Finish;
use super::view::View;
use crate::kernels::windows::Windows;

pub(super) struct Table {
    pub rows: Matrix,
    /// `[blocks, inputs, outputs]`.
    pub weight: View,
    /// [`Windows::distinct`].
    pub distinct: Buffer,
}

impl Table {
    /// A row for each distinct row, with its products side by side.
    pub fn products(&self, windows: &Windows, finish: Finish) -> Matrix {
        self.rows.picked(&self.distinct, windows.distinct().len()).times(&self.weight.side_by_side(), finish)
    }

    /// The gradients from that of each window. That of the rows is left out unless it is `wanted`.
    pub fn backward(
        &self,
        gradient: &Matrix,
        windows: &Windows,
        reaches: Reaches,
        wanted: bool,
    ) -> Gradients {
        let products = sum_by_slot(gradient, windows, reaches);
        let distinct = self.rows.picked(&self.distinct, products.rows);
        let (weight, sums) = distinct.weight_gradient(&products, self.weight.shape);
        let rows = wanted.then(|| {
            let transposed = self.weight.permuted([0, 2, 1]).stacked();
            products.whole().times(&transposed, Finish::Scatter(&self.distinct, self.rows.rows))
        });
        Gradients { rows, weight, sums }
    }
}

pub(super) struct Gradients {
    pub rows: Option<Matrix>,
    pub weight: View,
    /// For each block, the sum of its products' gradients.
    pub sums: Matrix,
}
