//! Attention-based convolution over ragged sequences, as burn modules with fused CPU kernels.
