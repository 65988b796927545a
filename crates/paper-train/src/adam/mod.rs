//! Adam with clipping by the global norm.

#[cfg(feature = "wgpu")]
pub(crate) mod cube;
#[cfg(feature = "flex")]
mod fused;
#[cfg(feature = "wgpu")]
mod gpu;

use std::collections::HashMap;

use burn::module::{Module, ModuleMapper, ModuleVisitor, Param, ParamId};
use burn::tensor::{Gradients, Tensor};

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f32 = 1e-8;
/// Added to the norm before dividing by it, as in PyTorch.
const NORM_EPSILON: f64 = 1e-6;

/// Adam with PyTorch's constants, after scaling all gradients together to a largest norm.
///
/// burn's own optimizer clips each tensor alone, and passes over the parameters a dozen times. On Flex
/// and wgpu this one passes once.
#[derive(Debug)]
pub struct Adam {
    learning_rate: f64,
    clip_norm: f64,
    moments: HashMap<ParamId, Moments>,
}

/// One parameter's running means, flat.
#[derive(Debug)]
pub(crate) struct Moments {
    pub steps: i32,
    pub mean: Tensor<1>,
    pub square: Tensor<1>,
}

/// What clipping multiplies every gradient by. It stays where the norm was computed.
#[allow(clippy::large_enum_variant, reason = "there is one for each step")]
enum Scale {
    Host(f32),
    Device(Tensor<1>),
}

/// The scalars of one parameter's update.
#[derive(Clone, Copy)]
struct Factors {
    step: f32,
    root: f32,
}

impl Adam {
    /// An optimizer that has seen no gradient yet. An infinite `clip_norm` turns clipping off.
    pub fn new(learning_rate: f64, clip_norm: f64) -> Self {
        Self { learning_rate, clip_norm, moments: HashMap::new() }
    }

    /// Updates each parameter that has a gradient, and reads nothing back from the device. It also returns
    /// the gradients' norm before clipping; if that is not finite, discard the model and the optimizer.
    ///
    /// # Shapes
    /// - the norm: `[1]`
    pub fn step<M: Module>(&mut self, model: M, gradients: Gradients) -> (M, Tensor<1>) {
        let mut taken = Take { gradients, flat: Vec::new() };
        model.visit(&mut taken);
        let (norm, scale) =
            self.clip(&model, &Vec::from_iter(taken.flat.iter().map(|(_, gradient)| gradient)));
        let gradients = taken.flat.into_iter().collect();
        (model.map(&mut Update { adam: self, gradients, scale }), norm)
    }

    /// `None` for a parameter that has never had a gradient.
    pub(crate) fn moments(&self, id: ParamId) -> Option<&Moments> {
        self.moments.get(&id)
    }

    pub(crate) fn set_moments(&mut self, id: ParamId, moments: Moments) {
        self.moments.insert(id, moments);
    }

    fn clip(&self, model: &impl Module, gradients: &[&Tensor<1>]) -> (Tensor<1>, Scale) {
        // A shader may mishandle infinity.
        let largest = self.clip_norm.min(1e30);
        #[cfg(feature = "wgpu")]
        if let Some([norm, scale]) = gpu::clip(gradients, largest as f32) {
            return (norm, Scale::Device(scale));
        }
        let (mut on_host, mut on_device) = (Vec::<f64>::new(), Vec::new());
        for &gradient in gradients {
            #[cfg(feature = "flex")]
            let fused = fused::sum_of_squares(gradient);
            #[cfg(not(feature = "flex"))]
            let fused = None;
            match fused {
                Some(sum) => on_host.push(sum),
                None => on_device.push(gradient.clone().square().sum()),
            }
        }
        let on_host: f64 = on_host.iter().sum();
        match on_device.into_iter().reduce(|a, b| a + b) {
            Some(sum) => {
                let norm = (sum + on_host).sqrt();
                (norm.clone(), Scale::Device(((norm + NORM_EPSILON).recip() * largest).clamp_max(1.0)))
            }
            None => {
                let (norm, device) = (on_host.sqrt(), model.devices().pop().unwrap_or_default());
                let scale = (self.clip_norm / (norm + NORM_EPSILON)).min(1.0) as f32;
                (Tensor::from_data([norm as f32], &device.without_autodiff()), Scale::Host(scale))
            }
        }
    }
}

/// Takes the gradients out in the module's own order, so that their sum repeats exactly.
struct Take {
    gradients: Gradients,
    flat: Vec<(ParamId, Tensor<1>)>,
}

impl ModuleVisitor for Take {
    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        if param.is_require_grad()
            && let Some(gradient) = param.val().grad_remove(&mut self.gradients)
        {
            self.flat.push((param.id, flatten(gradient)));
        }
    }
}

fn flatten<const D: usize>(tensor: Tensor<D>) -> Tensor<1> {
    let count = tensor.shape().num_elements();
    tensor.reshape([count])
}

struct Update<'a> {
    adam: &'a mut Adam,
    gradients: HashMap<ParamId, Tensor<1>>,
    scale: Scale,
}

impl ModuleMapper for Update<'_> {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let (id, Some(gradient)) = (param.id, self.gradients.remove(&param.id)) else { return param };
        let mut moments = self.adam.moments.remove(&id).unwrap_or_else(|| Moments {
            steps: 0,
            mean: gradient.zeros_like(),
            square: gradient.zeros_like(),
        });
        moments.steps += 1;
        let factors = Factors {
            step: (self.adam.learning_rate / (1.0 - MEAN_DECAY.powi(moments.steps))) as f32,
            root: (1.0 - SQUARE_DECAY.powi(moments.steps)).sqrt().recip() as f32,
        };
        param.map(|value| {
            let (shape, device) = (value.shape(), value.device());
            let (value, moments) = update(flatten(value.inner()), gradient, &self.scale, moments, factors);
            self.adam.moments.insert(id, moments);
            let value = value.reshape(shape).autodiff();
            match device.gradient_checkpointing_strategy() {
                Some(strategy) => value.with_gradient_checkpointing_strategy(strategy).require_grad(),
                None => value.require_grad(),
            }
        })
    }
}

fn update(
    value: Tensor<1>,
    gradient: Tensor<1>,
    scale: &Scale,
    moments: Moments,
    factors: Factors,
) -> (Tensor<1>, Moments) {
    #[cfg(feature = "flex")]
    if let (Scale::Host(scale), Some(gradient)) = (scale, fused::on_flex(&gradient)) {
        return fused::update(value, &gradient, *scale, moments, factors);
    }
    #[cfg(feature = "wgpu")]
    if let (Scale::Device(scale), Some(gradient)) = (scale, cube::values_of(gradient.clone())) {
        return gpu::update(value, &gradient, scale, moments, factors);
    }
    let gradient = match scale {
        Scale::Host(scale) => gradient * *scale,
        Scale::Device(scale) => gradient * scale.clone(),
    };
    let mean = moments.mean * MEAN_DECAY + gradient.clone() * (1.0 - MEAN_DECAY);
    let square = moments.square * SQUARE_DECAY + gradient.square() * (1.0 - SQUARE_DECAY);
    let change = mean.clone() * factors.step / (square.clone().sqrt() * factors.root + EPSILON);
    (value - change, Moments { steps: moments.steps, mean, square })
}
