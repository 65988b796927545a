//! The backends under test, and ways to compare their numbers.

pub mod layer;
pub mod papers;

use std::collections::BTreeMap;

use attn_cnn::Kernels;
use burn::tensor::{Device, Tensor, TensorData};
use paper_train::DeviceChoice;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;

/// Turns each `fn(Backend)` into one test for each backend in the build.
macro_rules! on_each_backend {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            use crate::support::Backend;

            #[test]
            fn fused() {
                super::$test(Backend::Fused);
            }

            #[test]
            fn portable() {
                super::$test(Backend::Portable);
            }

            #[test]
            #[cfg(feature = "ndarray")]
            fn ndarray() {
                super::$test(Backend::NdArray);
            }

            #[test]
            #[cfg(feature = "wgpu")]
            fn wgpu() {
                super::$test(Backend::Wgpu);
            }
        }
    )+};
}

/// A device and a choice of kernels. The first two are Flex.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    Fused,
    Portable,
    #[cfg(feature = "ndarray")]
    NdArray,
    #[cfg(feature = "wgpu")]
    Wgpu,
}

impl Backend {
    /// The device, with autodiff. A missing adapter is a failure.
    pub fn device(self) -> Device {
        let choice = match self {
            Self::Fused | Self::Portable => DeviceChoice::Cpu,
            #[cfg(feature = "ndarray")]
            Self::NdArray => DeviceChoice::NdArray,
            #[cfg(feature = "wgpu")]
            Self::Wgpu => DeviceChoice::Wgpu,
        };
        choice.open().unwrap().autodiff()
    }

    /// Other backends must find the portable path by themselves.
    pub fn kernels(self) -> Kernels {
        if self == Self::Portable { Kernels::Portable } else { Kernels::Auto }
    }

    /// The other implementation, to compare this one with.
    pub fn rival(self) -> Self {
        if self == Self::Fused { Self::Portable } else { Self::Fused }
    }

    /// Checks a property on seeded cases. A build with further backends gets fewer, because it is not
    /// optimised.
    pub fn check<S: Strategy>(self, cases: u32, strategy: S, property: impl Fn(S::Value)) {
        let cases = if cfg!(any(feature = "ndarray", feature = "wgpu")) { cases.div_ceil(8) } else { cases };
        let rng_seed = RngSeed::Fixed(u64::from(self == Self::Fused));
        let config =
            Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
        let outcome = TestRunner::new(config).run(&strategy, |case| {
            property(case);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
    }
}

/// Tensors by name.
pub type Named = BTreeMap<String, TensorData>;

pub fn floats(data: &TensorData) -> Vec<f32> {
    data.iter().collect()
}

pub fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    floats(&tensor.into_data())
}

pub fn largest(values: &[f32]) -> f32 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// Each value is within 1e-4 of the largest expected one. Zeros thus match only zeros, and NaN nothing.
#[track_caller]
pub fn assert_close(what: &str, actual: &[f32], expected: &[f32]) {
    assert_within(what, actual, expected, 1e-4 * largest(expected));
}

#[track_caller]
pub fn assert_within(what: &str, actual: &[f32], expected: &[f32], slack: f32) {
    assert_eq!(actual.len(), expected.len(), "{what}: the number of values");
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((actual - expected).abs() <= slack, "{what}[{index}] is {actual}, not {expected} ± {slack}");
    }
}

/// The same names, the same shapes and close values.
#[track_caller]
pub fn assert_all_close(what: &str, actual: &Named, expected: &Named) {
    assert_eq!(Vec::from_iter(actual.keys()), Vec::from_iter(expected.keys()), "{what}: the names");
    for (name, expected) in expected {
        assert_eq!(actual[name].shape(), expected.shape(), "{what}: the shape of {name}");
        assert_close(&format!("{what}: {name}"), &floats(&actual[name]), &floats(expected));
    }
}

/// For gradients that may cancel out, as the attention's does over equal windows. What is left of such a
/// one is the rounding of larger terms, so each may also be off by a millionth of the largest of all.
#[track_caller]
pub fn assert_gradients_close(actual: &Named, expected: &Named) {
    assert_eq!(Vec::from_iter(actual.keys()), Vec::from_iter(expected.keys()));
    let rounding = 1e-6 * largest(&expected.values().flat_map(floats).collect::<Vec<_>>());
    for (name, gradient) in expected {
        assert_eq!(actual[name].shape(), gradient.shape(), "the shape of {name}");
        let expected = floats(gradient);
        assert_within(name, &floats(&actual[name]), &expected, rounding.max(1e-4 * largest(&expected)));
    }
}

/// Settings from JSON, because their structs are closed to literals.
pub fn settings<T: serde::de::DeserializeOwned>(mut base: Value, changes: Value) -> T {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    serde_json::from_value(base).unwrap()
}
