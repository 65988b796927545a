//! The cross-entropy of two classes, in one kernel each way. burn's own sums are compiled to suit their size.

use burn::tensor::Tensor;
use cubecl::prelude::*;

use super::device::{Buffer, cubes, units};
use super::strided::{first_value, sharing, sum_units, value_step};
use super::view::View;
use crate::kernels::bridge::{Operand, Tape, apply};

/// The sum of `factors` times the logarithms of the probabilities, or `None` if the logits are not ours to
/// read or not of two classes. There is a factor for each logit.
pub(crate) fn log_loss(logits: &Tensor<2>, factors: &[f32]) -> Option<Tensor<1>> {
    let [examples @ (1..), 2] = logits.dims() else { return None };
    let forward = |operands: Vec<View>, _| {
        let gpu = &operands[0].gpu;
        let logits = operands[0].packed();
        let [factors] = gpu.upload([&Vec::from_iter(factors.iter().map(|factor| factor.to_bits()))]);
        let loss = gpu.stale(1);
        sum_losses::launch(&gpu.client, cubes(1), units(), logits.arg(), factors.arg(), loss.arg(), examples);
        (View::dense(gpu, loss, [1; 3]), Pass { logits, factors, examples })
    };
    Some(apply([Operand::new(logits)?], forward).reshape([1]))
}

struct Pass {
    logits: Buffer,
    factors: Buffer,
    examples: usize,
}

impl Tape<View> for Pass {
    fn backward(self, gradient: View, _: &[bool]) -> Vec<Option<View>> {
        let gpu = &gradient.gpu;
        let out = gpu.stale(2 * self.examples);
        logit_gradients::launch(
            &gpu.client,
            cubes(sharing(self.examples)),
            units(),
            self.logits.arg(),
            self.factors.arg(),
            gradient.packed().arg(),
            out.arg(),
            self.examples,
        );
        vec![Some(View::dense(gpu, out, [1, self.examples, 2]))]
    }
}

/// The logarithm of the probability of the class whose logit is ahead by `lead`.
#[cube]
fn log_probability(lead: f32) -> f32 {
    let behind = select(lead > 0.0f32, 0.0f32, lead);
    behind - (1.0f32 + (-lead.abs()).exp()).ln()
}

#[cube(launch)]
fn sum_losses(logits: &[f32], factors: &[f32], loss: &mut [f32], examples: usize) {
    let mut sum = 0.0f32;
    for example in range_stepped(first_value(), examples, value_step()) {
        let lead = logits[2 * example + 1] - logits[2 * example];
        sum +=
            factors[2 * example] * log_probability(-lead) + factors[2 * example + 1] * log_probability(lead);
    }
    let total = sum_units(sum);
    if UNIT_POS == 0 {
        loss[0] = total;
    }
}

#[cube(launch)]
fn logit_gradients(logits: &[f32], factors: &[f32], above: &[f32], out: &mut [f32], examples: usize) {
    for example in range_stepped(first_value(), examples, value_step()) {
        let lead = logits[2 * example + 1] - logits[2 * example];
        let of_positive = factors[2 * example + 1] * log_probability(-lead).exp();
        let of_negative = factors[2 * example] * log_probability(lead).exp();
        let of_lead = (of_positive - of_negative) * above[0];
        out[2 * example] = -of_lead;
        out[2 * example + 1] = of_lead;
    }
}
