//! Adam with clipping by the global norm.

use std::collections::HashMap;

use burn::module::{Module, ModuleMapper, ModuleVisitor, Param, ParamId};
use burn::tensor::{Gradients, Tensor};

use crate::kernels::precision::{in_precision, widened};
use crate::kernels::update::{Clipped, Clipping, Factors, MEAN_DECAY, SQUARE_DECAY};
use crate::kernels::{Kernels, Moments, fused, portable};

/// Adam with PyTorch's constants, after scaling all gradients together to a largest norm.
///
/// burn's own optimizer clips each tensor alone, and passes over the parameters a dozen times. On Flex
/// and wgpu this one passes once. For a parameter in half precision, its moments and arithmetic are in `f32`.
#[derive(Debug)]
pub struct Adam {
    learning_rate: f64,
    clip_norm: f64,
    kernels: Kernels,
    sparse_embeddings: bool,
    moments: HashMap<ParamId, Moments>,
}

impl Adam {
    /// An optimizer that has seen no gradient yet. An infinite `clip_norm` turns clipping off.
    pub fn new(learning_rate: f64, clip_norm: f64) -> Self {
        Self {
            learning_rate,
            clip_norm,
            kernels: Kernels::Auto,
            sparse_embeddings: false,
            moments: HashMap::new(),
        }
    }

    /// Chooses the implementation.
    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self { kernels, ..self }
    }

    /// Whether an embedding's update passes over the rows whose gradient is all zeros, and leaves their moments as
    /// they are, as PyTorch's `SparseAdam` does. On the CPU a step then costs nothing for words that are not in its
    /// batch. It applies to every module named `Embedding`, such as [ours](crate::Embedding) and burn's.
    pub fn with_sparse_embeddings(self, sparse_embeddings: bool) -> Self {
        Self { sparse_embeddings, ..self }
    }

    /// Updates each parameter that has a gradient, and reads nothing back from the device. It also returns
    /// the gradients' norm before clipping; if that is not finite, discard the model and the optimizer.
    ///
    /// # Shapes
    /// - the norm: `[1]`
    ///
    /// # Panics
    /// If a parameter's moments are of another size or on another device.
    pub fn step<M: Module>(&mut self, model: M, gradients: Gradients) -> (M, Tensor<1>) {
        let mut taken = Take { gradients, flat: Vec::new(), indices: HashMap::new() };
        model.visit(&mut taken);
        let Take { flat, indices, .. } = taken;
        if flat.is_empty() {
            let device = model.devices().pop().unwrap_or_default();
            return (model, Tensor::zeros([1], &device.without_autodiff()));
        }
        let fused = fused!(self.kernels, clip(&flat, self.clip_norm));
        let Clipping { norm, gradients } = fused.unwrap_or_else(|| portable::clip(flat, self.clip_norm));
        (model.map(&mut Update { adam: self, gradients, indices, in_embedding: false }), norm)
    }

    /// A parameter's moments, for a checkpoint. `None` if it has never had a gradient.
    pub fn moments(&self, id: ParamId) -> Option<&Moments> {
        self.moments.get(&id)
    }

    /// Puts back what [`moments`](Self::moments) gave, in any precision.
    pub fn set_moments(&mut self, id: ParamId, moments: Moments) {
        self.moments.insert(id, moments);
    }

    fn factors(&self, steps: i32, sparse_rows: Option<usize>) -> Factors {
        let step = self.learning_rate / (1.0 - MEAN_DECAY.powi(steps));
        let root = (1.0 - SQUARE_DECAY.powi(steps)).sqrt().recip();
        match sparse_rows {
            None => Factors { step: step as f32, root: root as f32, sparse_rows },
            // `SparseAdam` adds its epsilon before it corrects the square's bias.
            Some(_) => Factors { step: (step / root) as f32, root: 1.0, sparse_rows },
        }
    }

    /// The moments of the parameter whose flat values these are, in their precision and one step on.
    fn take_moments(&mut self, id: ParamId, values: &Tensor<1>) -> Moments {
        let Some(Moments { steps, mean, square }) = self.moments.remove(&id) else {
            return Moments { steps: 1, mean: values.zeros_like(), square: values.zeros_like() };
        };
        let [mean, square] = [mean, square].map(|moment| {
            assert_eq!(moment.dims(), values.dims(), "Adam: a parameter's moments are of another size");
            in_precision(moment.inner(), values.dtype())
        });
        Moments { steps: steps.saturating_add(1), mean, square }
    }
}

/// Takes the gradients out in the module's own order, so that their sum repeats exactly.
struct Take {
    gradients: Gradients,
    flat: Vec<Tensor<1>>,
    /// Each parameter's place in `flat`.
    indices: HashMap<ParamId, usize>,
}

impl ModuleVisitor for Take {
    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        if param.is_require_grad()
            && let Some(gradient) = param.val().grad_remove(&mut self.gradients)
        {
            self.indices.insert(param.id, self.flat.len());
            self.flat.push(flat_and_wide(gradient));
        }
    }
}

fn flat_and_wide<const D: usize>(tensor: Tensor<D>) -> Tensor<1> {
    let count = tensor.shape().num_elements();
    widened(tensor.reshape([count]))
}

struct Update<'a> {
    adam: &'a mut Adam,
    gradients: Box<dyn Clipped>,
    indices: HashMap<ParamId, usize>,
    /// Whether the field being visited is an embedding's own.
    in_embedding: bool,
}

impl ModuleMapper for Update<'_> {
    fn enter_module(&mut self, _: &str, container: &str) {
        self.in_embedding = container == "Struct:Embedding";
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.in_embedding = false;
    }

    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let id = param.id;
        let Some(index) = self.indices.remove(&id) else { return param };
        param.map(|value| {
            let shape = value.shape();
            let dtype = value.dtype();
            let strategy = value.gradient_checkpointing_strategy().unwrap_or_default();
            let value = flat_and_wide(value.inner());
            let moments = self.adam.take_moments(id, &value);
            let is_sparse = self.adam.sparse_embeddings && self.in_embedding && D == 2;
            let sparse_rows = is_sparse.then(|| shape[1]).filter(|&features| features > 0);
            let factors = self.adam.factors(moments.steps, sparse_rows);
            let (value, moments) = self.gradients.update(index, value, moments, factors);
            self.adam.moments.insert(id, moments);
            let value = in_precision(value, dtype).reshape(shape).autodiff();
            value.with_gradient_checkpointing_strategy(strategy).require_grad()
        })
    }
}
