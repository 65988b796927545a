//! Makes a run of kernels one operation of burn's autodiff.

use std::any::Any;
use std::fmt;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Cube};
use burn::tensor::{DType, Shape, Tensor};
use burn_cubecl::tensor::CubeTensor;

use super::device::Gpu;
use super::view::View;

/// A finished forward pass that holds what its backward pass needs.
pub(super) trait Tape: Send + 'static {
    /// The gradient of each operand, in order. One that is not `wanted` may be left out.
    fn backward(self, gradient: View, wanted: &[bool]) -> Vec<Option<View>>;
}

/// An input that the kernels can read.
pub(super) struct Operand {
    node: FloatTensor<Autodiff<Cube>>,
    values: CubeTensor,
    gpu: Gpu,
}

impl Operand {
    /// `None` for another backend or precision, under gradient checkpointing, or under burn's `fusion`.
    /// A crate downstream can turn on any of these, so this asks the tensor and not our features.
    pub fn new<const D: usize>(tensor: &Tensor<D>) -> Option<Self> {
        let tensor = (tensor.dtype() == DType::F32).then(|| tensor.clone().autodiff())?;
        let node = tensor.try_into_primitive::<Autodiff<Cube>>().ok()?;
        let values: CubeTensor = same_type(node.primitive().clone())?;
        Some(Self { gpu: Gpu::of(&values)?, node, values })
    }

    /// Whether both are one tensor that needs a gradient.
    pub fn is_same_tracked(&self, other: &Self) -> bool {
        self.node.is_tracked() && self.node.id() == other.node.id()
    }
}

/// `Cube`'s tensor is `CubeTensor` only without `fusion`, and this code must compile either way.
fn same_type<From: 'static, To: 'static>(value: From) -> Option<To> {
    (&mut Some(value) as &mut dyn Any).downcast_mut::<Option<To>>()?.take()
}

const UNFUSED: &str = "an operand was a `CubeTensor`";

fn primitive(view: &View, shape: Shape) -> FloatTensor<Cube> {
    assert_eq!(view.shape.iter().product::<usize>(), shape.num_elements());
    same_type(view.gpu.tensor(view.packed(), shape)).expect(UNFUSED)
}

/// The last two axes as a tensor without autodiff.
pub(super) fn untracked(view: &View) -> Tensor<2> {
    Tensor::from_primitive::<Cube>(primitive(view, Shape::new([view.shape[1], view.shape[2]])))
}

/// Runs `forward` on the operands' values. Its output is a matrix.
///
/// # Panics
/// If the operands are on different devices.
pub(super) fn apply<T: Tape, const N: usize>(
    operands: [Operand; N],
    autodiff: bool,
    forward: impl FnOnce(Vec<View>) -> (View, T),
) -> Tensor<2> {
    let gpu = operands[0].gpu.clone();
    assert!(
        operands.iter().all(|operand| gpu.holds(&operand.values)),
        "a layer and its input are on different devices"
    );
    let (output, tape) =
        forward(operands.iter().map(|operand| View::of(&gpu, operand.values.clone())).collect());
    if !operands.iter().any(|operand| operand.node.is_tracked()) {
        return if autodiff { untracked(&output).autodiff() } else { untracked(&output) };
    }
    let output = primitive(&output, Shape::new([output.shape[1], output.shape[2]]));
    let shapes = operands.iter().map(|operand| operand.values.meta.shape().clone()).collect();
    let nodes = operands.each_ref().map(|operand| operand.node.node());
    let output =
        match (Step { tape, gpu, shapes }).prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish((), output),
            OpsKind::UnTracked(step) => step.finish(output),
        };
    Tensor::from_primitive::<Autodiff<Cube>>(output)
}

struct Step<T> {
    tape: T,
    gpu: Gpu,
    shapes: Vec<Shape>,
}

impl<T> fmt::Debug for Step<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(std::any::type_name::<T>())
    }
}

impl<T: Tape, const N: usize> Backward<Cube, N> for Step<T> {
    // The state must be `Clone`, so the tape travels in the step.
    type State = ();

    fn backward(self, ops: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let above = View::of(&self.gpu, same_type(gradients.consume::<Cube>(&ops.node)).expect(UNFUSED));
        let below = self.tape.backward(above, &ops.parents.each_ref().map(Option::is_some));
        for ((parent, gradient), shape) in ops.parents.into_iter().zip(below).zip(self.shapes) {
            if let (Some(parent), Some(gradient)) = (parent, gradient) {
                gradients.register::<Cube>(parent.id, primitive(&gradient, shape));
            }
        }
    }
}
