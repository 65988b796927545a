//! A seeded training loop for burn, with global-norm clipping, model files and metrics.

pub mod metrics;
