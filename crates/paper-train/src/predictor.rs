//! What the training loop needs of a model with any number of outputs.

use burn::module::{Module, ParamId};
use burn::tensor::Tensor;

use crate::limit::{BufferLimit, EXAMPLES_SCORED_AT_ONCE};
use crate::noise::Noise;
use crate::objectives::Objective;

/// An example may be large, such as a query with all its candidates, and the CPU sets no limit of its own.
const MOST_SCORED_AT_ONCE: BufferLimit = BufferLimit::bytes(256 << 20);

/// A model that [`Trainer::fit_to`](crate::Trainer::fit_to) trains for an [`Objective`]. Only
/// [`batch`](Self::batch) and [`outputs`](Self::outputs) must be written.
pub trait Predictor: Module {
    /// One example, as the model reads it. For a ranking, it is a query with all its candidates.
    type Example: Sync;
    /// Several examples, laid out on the host for one pass.
    type Batch: Send;

    /// Lays examples out, and applies any noise that works on the input, such as dropping words.
    ///
    /// It may run ahead on another thread, on an earlier copy of the model. So it makes no tensor and reads
    /// no weight.
    fn batch(&self, examples: &[&Self::Example], noise: &mut Noise) -> Self::Batch;

    /// The logits, numbers or scores. All randomness must come from `noise`, which is [`Noise::none`]
    /// outside training.
    ///
    /// # Shapes
    /// - output: `[examples, outputs]`, or for a ranking `[candidates of all the queries, 1]`
    fn outputs(&self, batch: &Self::Batch, noise: &mut Noise) -> Tensor<2>;

    /// The loss to minimise. By default it is the objective's, on the [`outputs`](Self::outputs).
    ///
    /// # Shapes
    /// - output: `[1]`
    fn loss<O: Objective>(
        &self,
        batch: &Self::Batch,
        objective: &O,
        targets: &[&O::Target],
        noise: &mut Noise,
    ) -> Tensor<1> {
        objective.loss(self.outputs(batch, noise), targets)
    }

    /// The example's size, for reporting speed.
    fn tokens(_example: &Self::Example) -> usize {
        1
    }

    /// At most how many values the largest tensor holds in a pass over these examples. A batch that would
    /// exceed the device's [`BufferLimit`] is split. By default none is.
    fn largest_tensor(&self, _examples: &[&Self::Example]) -> usize {
        0
    }

    /// A parameter's name in a [`Checkpoint`](crate::Checkpoint). By default it is the path of Rust's field
    /// names, so that renaming a field orphans older checkpoints.
    fn parameter_name(&self, _id: ParamId) -> Option<&str> {
        None
    }

    /// The rows of [`outputs`](Self::outputs) for any number of examples, without noise or autodiff.
    fn output_rows(&self, examples: &[Self::Example]) -> Vec<Vec<f64>> {
        output_rows_within(self, examples, BufferLimit::of_model(self))
    }
}

pub(crate) fn output_rows_within<M: Predictor>(
    model: &M,
    examples: &[M::Example],
    limit: BufferLimit,
) -> Vec<Vec<f64>> {
    let model = model.valid();
    let examples = Vec::from_iter(examples);
    let noise = &mut Noise::none();
    let limit = limit.at_most(MOST_SCORED_AT_ONCE);
    let parts = examples
        .chunks(EXAMPLES_SCORED_AT_ONCE)
        .flat_map(|batch| limit.split_by(batch, &|part| model.largest_tensor(part)));
    // Nothing is read until all is queued, so that a GPU works while the next part is laid out.
    let outputs: Vec<_> = parts.map(|part| model.outputs(&model.batch(part, noise), noise)).collect();
    outputs.into_iter().flat_map(rows_of).collect()
}

fn rows_of(outputs: Tensor<2>) -> Vec<Vec<f64>> {
    let [_, columns] = outputs.dims();
    let values: Vec<f64> = outputs.into_data().iter().collect();
    values.chunks(columns.max(1)).map(<[f64]>::to_vec).collect()
}
