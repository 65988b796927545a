//! A fully connected layer's arithmetic.

use burn::tensor::Tensor;

/// `input · weight + bias`, as burn's `linear` gives it.
///
/// On wgpu, burn compiles its product anew for many a number of rows. This one is compiled once.
///
/// # Shapes
/// - `input`: `[rows, inputs]`
/// - `weight`: `[inputs, outputs]`
/// - `bias`: `[outputs]`
/// - output: `[rows, outputs]`
///
/// # Panics
/// If the shapes do not fit each other.
pub fn linear(input: Tensor<2>, weight: Tensor<2>, bias: Option<Tensor<1>>) -> Tensor<2> {
    let ([rows, features], [inputs, outputs]) = (input.dims(), weight.dims());
    assert_eq!(features, inputs, "linear: expected vectors of {inputs} features, got {features}");
    let biases = bias.as_ref().map_or(outputs, |bias| bias.dims()[0]);
    assert_eq!(biases, outputs, "linear: expected {outputs} biases, got {biases}");
    if rows == 0 {
        return crate::portable::zeros_as(&input, [0, outputs]);
    }
    #[cfg(feature = "wgpu")]
    if inputs.min(outputs) > 0
        && let Some(output) = crate::gpu::linear(&input, &weight, bias.as_ref())
    {
        return output;
    }
    bias.into_iter().fold(input.matmul(weight), |product, bias| product + bias.unsqueeze())
}
