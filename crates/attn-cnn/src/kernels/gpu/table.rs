//! Each distinct row of a batch, multiplied once by each block of a weight.

use super::device::Buffer;
use super::groups::sum_by_slot;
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
        self.rows.picked(&self.distinct, windows.distinct.len()).times(&self.weight.side_by_side(), finish)
    }

    /// From each window's gradient: that of the rows if it is `wanted`, and that of the weight.
    pub fn backward(&self, gradient: &Matrix, windows: &Windows, wanted: bool) -> (Option<Matrix>, View) {
        let products = sum_by_slot(gradient, windows);
        let weight = self.rows.picked(&self.distinct, products.rows).transposed_times(&products);
        let rows = wanted.then(|| {
            let transposed = self.weight.permuted([0, 2, 1]).stacked();
            products.whole().times(&transposed, Finish::Scatter(&self.distinct, self.rows.rows))
        });
        (rows, View::from_side_by_side(weight, self.weight.shape))
    }
}
