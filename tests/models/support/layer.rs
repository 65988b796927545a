//! Runs any layer of `attn-cnn` forward and backward on generated input.

use attn_cnn::{
    Acnn, AcnnConfig, Conv, ConvConfig, Kernels, Lstm, LstmConfig, ParamSource, Pooling, PoolingConfig,
    PoolingKind, Ragged, Sequences,
};
use burn::module::Module;
use burn::tensor::{Device, Tensor, TensorData};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Backend, Named, assert_close, assert_gradients_close, floats};

#[derive(Debug, Clone)]
pub enum Kind {
    Conv {
        width: usize,
    },
    Pooling(PoolingKind),
    Acnn(PoolingKind, Vec<usize>),
    Lstm,
    /// Every state of an LSTM in both directions.
    States,
}

/// How the input reaches the layer.
#[derive(Debug, Clone, Copy)]
pub enum Form {
    /// Ids into a table of this many rows.
    Ids(usize),
    Packed,
    Padded,
    /// A transposed view, and a transposed gradient from above.
    Transposed,
    /// A view into the middle of a larger matrix.
    Sliced,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub kind: Kind,
    pub form: Form,
    pub inputs: usize,
    pub outputs: usize,
    pub lengths: Vec<usize>,
    pub seed: u64,
}

pub const POOLINGS: [PoolingKind; 3] = [PoolingKind::Attentive, PoolingKind::Mean, PoolingKind::Max];

/// One layer of each kind.
pub fn every_kind() -> impl Iterator<Item = Kind> {
    let pooled = POOLINGS.into_iter().flat_map(|kind| [Kind::Pooling(kind), Kind::Acnn(kind, vec![3, 1])]);
    pooled.chain([Kind::Conv { width: 3 }, Kind::Lstm, Kind::States])
}

/// Thousands of windows and of distinct rows, which the kernels share out among threads.
pub fn large(kind: Kind, form: Form) -> Case {
    let lengths = (0..330).map(|index| index * 7 % 23).collect();
    Case { kind, form, inputs: 19, outputs: 21, lengths, seed: 2 }
}

#[derive(Module, Debug)]
#[allow(clippy::large_enum_variant, reason = "a boxed module is no module")]
enum Layer {
    Conv(Conv),
    Pooling(Pooling),
    Acnn(Acnn),
    Lstm(Lstm),
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub output: TensorData,
    /// One entry for each width, if the layer pools.
    pub attention: Vec<Sequences<f32>>,
    /// Those of the parameters, and of `input`.
    pub gradients: Named,
}

impl Outcome {
    #[track_caller]
    pub fn assert_close_to(&self, expected: &Self) {
        assert_eq!(self.output.shape(), expected.output.shape());
        assert_close("output", &floats(&self.output), &floats(&expected.output));
        assert_eq!(self.attention.len(), expected.attention.len());
        for (actual, expected) in self.attention.iter().zip(&expected.attention) {
            assert_close("attention", actual.values(), expected.values());
        }
        assert_gradients_close(&self.gradients, &expected.gradients);
    }
}

impl Case {
    pub fn run(&self, backend: Backend) -> Outcome {
        self.run_on(&backend.device(), backend.kernels(), 1.0)
    }

    /// `scale` multiplies the input and the gradient from above.
    pub fn run_on(&self, device: &Device, kernels: Kernels, scale: f32) -> Outcome {
        let mut source = ParamSource::stored(self.weights(), device);
        let (layer, names) = (self.layer(&mut source, kernels), source.finish().unwrap());
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let (leaf, input) = self.input(&mut rng, device, scale);
        let (output, attention) = match &layer {
            Layer::Conv(conv) => (conv.forward(&input).values(), Vec::new()),
            Layer::Lstm(lstm) if matches!(self.kind, Kind::States) => {
                (lstm.states(&input).values(), Vec::new())
            }
            Layer::Lstm(lstm) => (lstm.forward(&input), Vec::new()),
            Layer::Acnn(acnn) => acnn.forward_with_attention(&input),
            Layer::Pooling(pooling) => {
                let (output, attention) = pooling.forward_with_attention(&input);
                (output, vec![attention])
            }
        };

        let mut gradients = Named::new();
        if device.is_autodiff() && self.lengths.iter().any(|&length| length > 0) {
            let above = match self.form {
                Form::Transposed => output.clone().transpose(),
                _ => output.clone(),
            };
            let all = (random(&mut rng, above.dims(), device, scale) * above).sum().backward();
            gradients = names.gradients(&layer, &all);
            assert!(gradients.keys().eq(names.values(&layer).keys()), "a parameter has no gradient");
            gradients.insert("input".into(), leaf.grad(&all).unwrap().into_data());
        }
        Outcome { output: output.into_data(), attention, gradients }
    }

    /// Weights and inputs lie on a grid where a convolution is exact. Otherwise rounding would now and then
    /// put two implementations on different sides of a ReLU or a maximum.
    fn weights(&self) -> Named {
        let mut source = ParamSource::seeded(self.seed, &Device::flex());
        let layer = self.layer(&mut source, Kernels::Auto);
        let mut weights = source.finish().unwrap().values(&layer);
        for data in weights.values_mut() {
            let rounded = data.iter::<f32>().map(|value| (value * 512.0).round() / 256.0).collect();
            *data = TensorData::new::<f32, _>(rounded, data.shape().clone());
        }
        weights
    }

    fn layer(&self, source: &mut ParamSource, kernels: Kernels) -> Layer {
        let Self { inputs, outputs, .. } = *self;
        let layer = match self.kind.clone() {
            Kind::Conv { width } => ConvConfig::new(inputs, outputs, width)
                .build("conv", source)
                .map(|layer| Layer::Conv(layer.with_kernels(kernels))),
            Kind::Pooling(kind) => PoolingConfig::new(inputs)
                .with_kind(kind)
                .build("pooling", source)
                .map(|layer| Layer::Pooling(layer.with_kernels(kernels))),
            Kind::Acnn(kind, widths) => AcnnConfig::new(inputs, outputs)
                .with_pooling(kind)
                .with_widths(widths)
                .build("acnn", source)
                .map(|layer| Layer::Acnn(layer.with_kernels(kernels))),
            Kind::Lstm | Kind::States => LstmConfig::new(inputs, outputs)
                .with_bidirectional(matches!(self.kind, Kind::States))
                .build("lstm", source)
                .map(|layer| Layer::Lstm(layer.with_kernels(kernels))),
        };
        layer.unwrap()
    }

    /// The tensor that gets the input's gradient, and the input made of it.
    fn input(&self, rng: &mut ChaCha8Rng, device: &Device, scale: f32) -> (Tensor<2>, Ragged) {
        let (lengths, features) = (self.lengths.iter().copied(), self.inputs);
        let (total, longest) = (lengths.clone().sum::<usize>(), lengths.clone().max().unwrap_or(0));
        let form = if total == 0 && matches!(self.form, Form::Transposed | Form::Sliced) {
            Form::Packed
        } else {
            self.form
        };
        let shape = match form {
            Form::Ids(rows) => [rows, features],
            Form::Packed => [total, features],
            Form::Padded => [lengths.len() * longest, features],
            Form::Transposed => [features, total],
            Form::Sliced => [total + 3, features + (self.seed % 2) as usize],
        };
        let leaf = random(rng, shape, device, scale);
        let leaf = if device.is_autodiff() { leaf.require_grad() } else { leaf };
        let input = match form {
            Form::Ids(rows) => {
                let mut ids = Sequences::new();
                lengths.for_each(|length| ids.push((0..length).map(|_| rng.random_range(0..rows as u32))));
                Ragged::lookup(leaf.clone(), ids)
            }
            Form::Packed => Ragged::new(leaf.clone(), lengths),
            Form::Padded if total == 0 => {
                Ragged::from_padded(Tensor::zeros([lengths.len(), 0, features], device), &self.lengths)
            }
            Form::Padded => {
                Ragged::from_padded(leaf.clone().reshape([lengths.len(), longest, features]), &self.lengths)
            }
            Form::Transposed => Ragged::new(leaf.clone().transpose(), lengths),
            Form::Sliced => Ragged::new(leaf.clone().narrow(0, 2, total).narrow(1, 0, features), lengths),
        };
        (leaf, input)
    }
}

/// Values within ±`scale`, on a grid.
fn random(rng: &mut ChaCha8Rng, shape: [usize; 2], device: &Device, scale: f32) -> Tensor<2> {
    let values = (0..shape[0] * shape[1]).map(|_| rng.random_range(-2048..2048) as f32 / 2048.0 * scale);
    Tensor::from_data(TensorData::new(values.collect(), shape), device)
}
