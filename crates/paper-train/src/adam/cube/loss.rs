//! The cross-entropy of two classes, in one kernel each way. burn's own sums are compiled to suit their size.

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::{Autodiff, Cube};
use burn::tensor::{Shape, Tensor};
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::{
    arg, cubes, cubes_for, first_value, primitive, readable, stale_beside, sum_units, units, value_step,
    values_of,
};

/// The sum of `weights` times the logarithms of the probabilities, or `None` if the logits are not ours to
/// read. Both are `[examples, 2]`.
pub(crate) fn cross_entropy(logits: &Tensor<2>, weights: &Tensor<2>) -> Option<Tensor<1>> {
    let [examples @ (1..), 2] = logits.dims() else { return None };
    let node = logits.clone().try_into_primitive::<Autodiff<Cube>>().ok()?;
    let logits = readable(node.primitive().clone())?;
    let weights = values_of(weights.clone().inner().reshape([2 * examples]))?;
    let loss = stale_beside(&logits, Shape::new([1]));
    sum_losses::launch(&logits.client, cubes(1), units(), arg(&logits), arg(&weights), arg(&loss), examples);
    let loss = match CrossEntropy.prepare::<NoCheckpointing>([node.node()]).compute_bound().stateful() {
        OpsKind::Tracked(step) => step.finish([logits, weights], primitive(loss)),
        OpsKind::UnTracked(step) => step.finish(primitive(loss)),
    };
    Some(Tensor::from_primitive::<Autodiff<Cube>>(loss))
}

#[derive(Debug)]
struct CrossEntropy;

impl Backward<Cube, 1> for CrossEntropy {
    /// The logits and the weights.
    type State = [CubeTensor; 2];

    fn backward(self, ops: Ops<Self::State, 1>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let above = readable(gradients.consume::<Cube>(&ops.node)).expect("a gradient is like its value");
        let ([logits, weights], [Some(parent)]) = (ops.state, ops.parents) else { return };
        let (out, examples) = (stale_beside(&logits, logits.meta.shape().clone()), logits.meta.shape()[0]);
        let (client, cubes) = (&out.client, cubes(cubes_for(examples)));
        logit_gradients::launch(
            client,
            cubes,
            units(),
            arg(&logits),
            arg(&weights),
            arg(&above),
            arg(&out),
            examples,
        );
        gradients.register::<Cube>(parent.id, primitive(out));
    }
}

/// The logarithm of the probability of the class whose logit is ahead by `lead`.
#[cube]
fn log_probability(lead: f32) -> f32 {
    let behind = select(lead > 0.0f32, 0.0f32, lead);
    behind - (1.0f32 + (-lead.abs()).exp()).ln()
}

#[cube(launch)]
fn sum_losses(logits: &[f32], weights: &[f32], loss: &mut [f32], examples: usize) {
    let mut sum = 0.0f32;
    for example in range_stepped(first_value(), examples, value_step()) {
        let lead = logits[2 * example + 1] - logits[2 * example];
        sum +=
            weights[2 * example] * log_probability(-lead) + weights[2 * example + 1] * log_probability(lead);
    }
    let total = sum_units(sum);
    if UNIT_POS == 0 {
        loss[0] = total;
    }
}

#[cube(launch)]
fn logit_gradients(logits: &[f32], weights: &[f32], above: &[f32], out: &mut [f32], examples: usize) {
    for example in range_stepped(first_value(), examples, value_step()) {
        let lead = logits[2 * example + 1] - logits[2 * example];
        let of_positive = weights[2 * example + 1] * log_probability(-lead).exp();
        let of_negative = weights[2 * example] * log_probability(lead).exp();
        let of_lead = (of_positive - of_negative) * above[0];
        out[2 * example] = -of_lead;
        out[2 * example + 1] = of_lead;
    }
}
