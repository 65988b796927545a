//! Makes a run of fused kernels one operation of burn's autodiff.

use std::fmt;
use std::marker::PhantomData;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::tensor::{Device, FloatTensor};
use burn::backend::{Autodiff, Backend, DispatchKindConversion, DispatchTensor, TensorMetadata};
use burn::tensor::{DType, GradientCheckpointingStrategy, Shape, Tensor};

/// An `f32` tensor as one backend's kernels read and write it.
pub(super) trait Values: Sized + 'static {
    type Backend: Backend;

    /// Whether the kernels run on this device of the backend.
    fn suit(device: &Device<Self::Backend>) -> bool;

    fn open(tensor: FloatTensor<Self::Backend>) -> Self;

    /// `shape` is that of the values, but for axes of size 1.
    fn wrap(self, shape: Shape) -> FloatTensor<Self::Backend>;

    /// The rows and columns of values that are a matrix.
    fn matrix_shape(&self) -> Shape;
}

/// A finished forward pass that holds what its backward pass needs.
pub(super) trait Tape<V>: Send + 'static {
    /// The gradient of each operand, in order. One that is not `wanted` may be left out.
    fn backward(self, gradient: V, wanted: &[bool]) -> Vec<Option<V>>;
}

/// An input that the kernels can read.
pub(super) struct Operand<V: Values> {
    node: FloatTensor<Autodiff<V::Backend>>,
    /// `None` without autodiff.
    strategy: Option<GradientCheckpointingStrategy>,
}

impl<V: Values> Operand<V>
where
    DispatchTensor: DispatchKindConversion<Autodiff<V::Backend>>,
{
    /// `None` for another backend or precision. A crate downstream can turn on any backend, so this asks the
    /// tensor and not our features.
    pub fn new<const D: usize>(tensor: &Tensor<D>) -> Option<Self> {
        let tracked = (tensor.dtype() == DType::F32).then(|| tensor.clone().autodiff())?;
        // The strategy is only a label on the tensor. No strategy computes our operations a second time, so
        // the label comes off here and goes back on the output.
        let plain = tracked.with_gradient_checkpointing_strategy(GradientCheckpointingStrategy::Disabled);
        let node = plain.try_into_primitive::<Autodiff<V::Backend>>().ok()?;
        let strategy = tensor.gradient_checkpointing_strategy();
        V::suit(&node.primitive().device()).then_some(Self { node, strategy })
    }

    pub fn is_tracked(&self) -> bool {
        self.node.is_tracked()
    }

    /// Whether both are one tensor that needs a gradient.
    pub fn is_same_tracked(&self, other: &Self) -> bool {
        self.is_tracked() && self.node.id() == other.node.id()
    }
}

/// Runs `forward` on the operands' values, telling it whether a backward pass may follow. Its output is a matrix.
///
/// # Panics
/// If the operands are on different devices.
pub(super) fn apply<V: Values, T: Tape<V>, const N: usize>(
    operands: [Operand<V>; N],
    forward: impl FnOnce(Vec<V>, bool) -> (V, T),
) -> Tensor<2>
where
    DispatchTensor: DispatchKindConversion<V::Backend> + DispatchKindConversion<Autodiff<V::Backend>>,
{
    let inputs = operands.each_ref().map(|operand| operand.node.primitive());
    let device = inputs[0].device();
    assert!(
        inputs.iter().all(|input| input.device() == device),
        "a layer and its input are on different devices"
    );
    let tracked = operands.iter().any(|operand| operand.node.is_tracked());
    let (output, tape) = forward(inputs.iter().map(|&input| V::open(input.clone())).collect(), tracked);
    let shape = output.matrix_shape();
    let output = output.wrap(shape);
    let output = if tracked {
        let step = Step { tape, shapes: inputs.map(TensorMetadata::shape), values: PhantomData };
        let nodes = operands.each_ref().map(|operand| operand.node.node());
        Tensor::from_primitive::<Autodiff<V::Backend>>(
            match step.prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
                OpsKind::Tracked(step) => step.finish((), output),
                OpsKind::UnTracked(step) => step.finish(output),
            },
        )
    } else {
        Tensor::from_primitive::<V::Backend>(output)
    };
    match operands.iter().find_map(|operand| operand.strategy) {
        Some(strategy) => output.autodiff().with_gradient_checkpointing_strategy(strategy),
        None => output,
    }
}

struct Step<V, T, const N: usize> {
    tape: T,
    shapes: [Shape; N],
    values: PhantomData<fn(V)>,
}

impl<V, T, const N: usize> fmt::Debug for Step<V, T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(std::any::type_name::<T>())
    }
}

impl<V: Values, T: Tape<V>, const N: usize> Backward<V::Backend, N> for Step<V, T, N> {
    // The state must be `Clone`, so the tape travels in the step, whose buffers it may then overwrite.
    type State = ();

    fn backward(self, ops: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let above = V::open(gradients.consume::<V::Backend>(&ops.node));
        let below = self.tape.backward(above, &ops.parents.each_ref().map(Option::is_some));
        for ((parent, gradient), shape) in ops.parents.into_iter().zip(below).zip(self.shapes) {
            if let (Some(parent), Some(gradient)) = (parent, gradient) {
                gradients.register::<V::Backend>(parent.id, gradient.wrap(shape));
            }
        }
    }
}
