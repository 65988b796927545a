//! A fully connected layer. burn's own product compiles a kernel to suit the number of rows.

use burn::tensor::Tensor;

use super::matrix::Matrix;
use super::product::Finish;
use super::view::View;
use crate::kernels::bridge::{Operand, Tape, apply};

/// The GPU's twin of burn's `linear`, or `None` if the tensors are not ours to read.
pub(crate) fn linear(input: &Tensor<2>, weight: &Tensor<2>, bias: Option<&Tensor<1>>) -> Option<Tensor<2>> {
    if weight.dims().contains(&0) {
        return None;
    }
    let forward = |operands: Vec<View>, _| {
        let (input, weight) = (operands[0].rows(), operands[1].clone());
        let bias = operands.get(2).map(View::rows);
        let output = input.whole().times(&weight.stacked(), bias.as_ref().map_or(Finish::Plain, Finish::Add));
        (output.corner(input.rows, weight.shape[2]), Pass { input, weight })
    };
    let (input, weight) = (Operand::new(input)?, Operand::new(weight)?);
    Some(match bias {
        None => apply([input, weight], forward),
        Some(bias) => apply([input, weight, Operand::new(bias)?], forward),
    })
}

struct Pass {
    input: Matrix,
    weight: View,
}

impl Tape<View> for Pass {
    fn backward(self, gradient: View, wanted: &[bool]) -> Vec<Option<View>> {
        let (above, [_, inputs, outputs]) = (gradient.rows(), self.weight.shape);
        let input = wanted[0].then(|| {
            let transposed = self.weight.permuted([0, 2, 1]).stacked();
            above.whole().times(&transposed, Finish::Plain).corner(above.rows, inputs)
        });
        let params = wanted[1..]
            .contains(&true)
            .then(|| self.input.whole().weight_gradient(&above, self.weight.shape));
        let (weight, bias) = params.map(|(weight, bias)| (weight, bias.corner(1, outputs))).unzip();
        vec![input, weight, bias]
    }
}
