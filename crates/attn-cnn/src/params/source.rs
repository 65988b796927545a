//! Named parameters, drawn from a seed or taken from storage.

use std::collections::BTreeMap;

use burn::module::Param;
use burn::tensor::{DType, Device, Distribution, Tensor, TensorData};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::names::ParamNames;
use crate::Error;

/// The kernels count rows in 32 bits, and a mistyped size should not exhaust memory.
const MOST_VALUES: usize = 1 << 30;

/// How a new parameter's values are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Init {
    /// Every value is this one.
    Constant(f32),
    /// Normal around zero, with this standard deviation.
    Normal(f32),
    /// Uniform within ±1/√n for a layer of n inputs, as in PyTorch.
    FanIn(usize),
}

/// Gives layers their parameters, each under an explicit name.
///
/// burn's own generator is global and differs by backend. Here each parameter has a stream keyed by
/// the seed and its name, so a model is the same on every backend, whatever is built beside it.
#[derive(Debug)]
pub struct ParamSource {
    device: Device,
    seed: Option<u64>,
    given: BTreeMap<String, TensorData>,
    names: ParamNames,
}

impl ParamSource {
    /// Draws every parameter at random.
    pub fn seeded(seed: u64, device: &Device) -> Self {
        Self { seed: Some(seed), ..Self::stored(BTreeMap::new(), device) }
    }

    /// Draws every parameter at random, from a seed that burn's generator gives. So `device.seed` repeats it.
    pub fn random(device: &Device) -> Self {
        let digits = Tensor::<1>::random([4], Distribution::Uniform(0.0, 65536.0), (device, DType::F32));
        let seed = digits.into_data().iter::<f32>().fold(0, |seed, digit| seed << 16 | digit as u64);
        Self::seeded(seed, device)
    }

    /// Takes every parameter from `values`, such as those of [`ParamNames::values`].
    pub fn stored(values: BTreeMap<String, TensorData>, device: &Device) -> Self {
        Self { device: device.clone(), seed: None, given: values, names: ParamNames::default() }
    }

    /// Fixes one parameter's first values, such as pretrained word vectors.
    pub fn with_values(mut self, name: impl Into<String>, values: TensorData) -> Self {
        self.given.insert(name.into(), values);
        self
    }

    /// Makes the parameter `name`.
    pub fn param<const D: usize>(
        &mut self,
        name: &str,
        shape: [usize; D],
        init: Init,
    ) -> Result<Param<Tensor<D>>, Error> {
        let fault = |cause: String| Err(Error::Parameter { name: name.to_owned(), cause });
        let count = shape.iter().try_fold(1usize, |count, &size| count.checked_mul(size));
        let Some(count) = count.filter(|count| (1..=MOST_VALUES).contains(count)) else {
            return fault(format!("of shape {shape:?} must hold between 1 and {MOST_VALUES} values"));
        };
        if self.names.contains(name) {
            return fault("is made twice".into());
        }
        let data = match (self.given.remove(name), self.seed) {
            (Some(data), _) if data.shape().as_slice() == shape => data,
            (Some(data), _) => {
                return fault(format!("has shape {:?}, where {shape:?} is needed", data.shape().as_slice()));
            }
            (None, Some(seed)) => TensorData::new(draw(seed, name, count, init), shape),
            (None, None) => return fault("is missing".into()),
        };
        Ok(self.names.give(name, Param::from_tensor(Tensor::from_data(data, &self.device))))
    }

    /// The names given so far. It fails if values were supplied that no layer took.
    pub fn finish(self) -> Result<ParamNames, Error> {
        match self.given.into_keys().next() {
            Some(name) => Err(Error::Parameter { name, cause: "belongs to no layer of this model".into() }),
            None => Ok(self.names),
        }
    }
}

fn draw(seed: u64, name: &str, count: usize, init: Init) -> Vec<f32> {
    // FNV-1a, because the standard hasher may change between Rust releases.
    let stream = name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(stream);
    let mut value = || match init {
        Init::Constant(value) => value,
        Init::Normal(deviation) => deviation * rng.sample::<f32, _>(StandardNormal),
        Init::FanIn(inputs) => (2.0 * rng.random::<f32>() - 1.0) / (inputs as f32).sqrt(),
    };
    (0..count).map(|_| value()).collect()
}
