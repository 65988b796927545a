//! Makes a fused kernel an operation of burn's autodiff.

use std::fmt::Debug;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::{DType, Tensor};

/// A finished forward pass that holds what its backward pass needs.
pub(super) trait Tape: Debug + Send + 'static {
    /// The gradient of each operand, in order.
    fn backward(self, gradient: &FlexTensor) -> Vec<FlexTensor>;
}

/// An input that the kernels can read.
pub(super) struct Operand(FloatTensor<Autodiff<Flex>>);

impl Operand {
    /// `None` for another backend or precision, or under gradient checkpointing. A crate downstream can
    /// turn on any backend, so this asks the tensor and not our features.
    pub fn new<const D: usize>(tensor: &Tensor<D>) -> Option<Self> {
        let tensor = (tensor.dtype() == DType::F32).then(|| tensor.clone().autodiff())?;
        tensor.try_into_primitive::<Autodiff<Flex>>().ok().map(Self)
    }

    pub fn is_tracked(&self) -> bool {
        self.0.is_tracked()
    }

    /// Whether both are one tensor that needs a gradient.
    pub fn is_same_tracked(&self, other: &Self) -> bool {
        self.is_tracked() && self.0.id() == other.0.id()
    }
}

/// Runs `forward` on the operands' values, telling it whether a backward pass may follow.
pub(super) fn apply<T: Tape, const N: usize>(
    operands: [Operand; N],
    autodiff: bool,
    forward: impl FnOnce(Vec<FlexTensor>, bool) -> (FlexTensor, T),
) -> Tensor<2> {
    let tracked = operands.iter().any(|operand| operand.0.is_tracked());
    let (output, tape) =
        forward(operands.iter().map(|operand| operand.0.primitive().to_contiguous()).collect(), tracked);
    if !tracked {
        let output = Tensor::from_primitive::<Flex>(output);
        return if autodiff { output.autodiff() } else { output };
    }
    let nodes = operands.each_ref().map(|operand| operand.0.node());
    let output = match Step(tape).prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
        OpsKind::Tracked(step) => step.finish((), output),
        OpsKind::UnTracked(step) => step.finish(output),
    };
    Tensor::from_primitive::<Autodiff<Flex>>(output)
}

#[derive(Debug)]
struct Step<T>(T);

impl<T: Tape, const N: usize> Backward<Flex, N> for Step<T> {
    // The state must be `Clone`, so the tape travels in the step, whose buffers it may then overwrite.
    type State = ();

    fn backward(self, ops: Ops<(), N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let gradient = gradients.consume::<Flex>(&ops.node).to_contiguous();
        for (parent, gradient) in ops.parents.into_iter().zip(self.0.backward(&gradient)) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, gradient);
            }
        }
    }
}
