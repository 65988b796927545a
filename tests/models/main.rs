//! The layers, the models and their training, on every backend in the build.

#[macro_use]
mod support;

mod agreement;
mod layer;
mod pytorch;
