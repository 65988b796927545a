//! The model's parameters, from its `model.safetensors`.

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

use crate::config::Config;

type Result<T> = std::result::Result<T, String>;

/// A scale or a matrix `[outputs, inputs]`, and the bias that follows it.
pub(crate) struct Affine {
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
}

/// One layer, whose matrices and norms each implementation keeps in its own form.
pub(crate) struct Layer<Linear, Norm> {
    /// The queries, the keys and the values, side by side.
    pub projection: Linear,
    pub attention_output: Linear,
    pub attention_norm: Norm,
    pub intermediate: Linear,
    pub output: Linear,
    pub output_norm: Norm,
}

impl Layer<Affine, Affine> {
    pub fn map<L, N>(self, linear: impl Fn(Affine) -> L, norm: impl Fn(Affine) -> N) -> Layer<L, N> {
        Layer {
            projection: linear(self.projection),
            attention_output: linear(self.attention_output),
            attention_norm: norm(self.attention_norm),
            intermediate: linear(self.intermediate),
            output: linear(self.output),
            output_norm: norm(self.output_norm),
        }
    }
}

/// The tables that are looked up, which stay on the host.
pub(crate) struct Embeddings {
    words: Vec<f32>,
    positions: Vec<f32>,
    /// Every token is of the first segment.
    segment: Vec<f32>,
}

impl Embeddings {
    /// Writes the sum of a token's three vectors to the start of `row`.
    pub fn write(&self, row: &mut [f32], token: u32, position: usize) {
        let width = self.segment.len();
        let word = &self.words[token as usize * width..][..width];
        let place = &self.positions[position * width..][..width];
        for (((sum, word), segment), place) in row.iter_mut().zip(word).zip(&self.segment).zip(place) {
            *sum = word + segment + place;
        }
    }
}

pub(crate) struct Weights {
    pub embeddings: Embeddings,
    pub embedding_norm: Affine,
    pub layers: Vec<Layer<Affine, Affine>>,
}

impl Weights {
    pub fn parse(bytes: &[u8], config: &Config) -> Result<Self> {
        if bytes.starts_with(b"version https://git-lfs") {
            return Err("it is a Git LFS pointer, not the weights; run `git lfs pull` in its folder".into());
        }
        let tensors = SafeTensors::deserialize(bytes)
            .map_err(|cause| format!("it is cut short, or is no safetensors file: {cause}"))?;
        let file = File { tensors };
        let width = config.hidden_size;
        let table = |name: &str, rows| file.values(&format!("embeddings.{name}.weight"), &[rows, width]);
        let embeddings = Embeddings {
            words: table("word_embeddings", config.vocab_size)?,
            positions: table("position_embeddings", config.max_position_embeddings)?,
            segment: table("token_type_embeddings", config.type_vocab_size)?[..width].to_vec(),
        };
        let layers = (0..config.num_hidden_layers).map(|index| file.layer(index, config));
        Ok(Self {
            embeddings,
            embedding_norm: file.affine("embeddings.LayerNorm", &[width])?,
            layers: layers.collect::<Result<_>>()?,
        })
    }
}

struct File<'a> {
    tensors: SafeTensors<'a>,
}

impl File<'_> {
    fn layer(&self, index: usize, config: &Config) -> Result<Layer<Affine, Affine>> {
        let width = config.hidden_size;
        let inner = config.intermediate_size;
        let part = |name: &str, shape: &[usize]| self.affine(&format!("encoder.layer.{index}.{name}"), shape);
        let mut projection = Affine { weight: Vec::new(), bias: Vec::new() };
        for name in ["attention.self.query", "attention.self.key", "attention.self.value"] {
            let third = part(name, &[width, width])?;
            projection.weight.extend(third.weight);
            projection.bias.extend(third.bias);
        }
        Ok(Layer {
            projection,
            attention_output: part("attention.output.dense", &[width, width])?,
            attention_norm: part("attention.output.LayerNorm", &[width])?,
            intermediate: part("intermediate.dense", &[inner, width])?,
            output: part("output.dense", &[width, inner])?,
            output_norm: part("output.LayerNorm", &[width])?,
        })
    }

    fn affine(&self, name: &str, shape: &[usize]) -> Result<Affine> {
        Ok(Affine {
            weight: self.values(&format!("{name}.weight"), shape)?,
            bias: self.values(&format!("{name}.bias"), &shape[..1])?,
        })
    }

    fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        // A model with a task's head has the prefix, and the first BERTs have the older names.
        let older = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let spellings = [name.to_owned(), format!("bert.{name}"), format!("bert.{older}"), older];
        let found = spellings.iter().find_map(|spelling| self.tensors.tensor(spelling).ok());
        let tensor = found.ok_or_else(|| format!("it has no tensor `{name}`"))?;
        if tensor.shape() != shape {
            return Err(format!("its `{name}` is {:?}, but config.json asks for {shape:?}", tensor.shape()));
        }
        let halves = || tensor.data().as_chunks().0.iter().copied();
        let values: Vec<f32> = match tensor.dtype() {
            Dtype::F32 => tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
            Dtype::F16 => halves().map(|bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
            Dtype::BF16 => halves().map(|bytes| bf16::from_le_bytes(bytes).to_f32()).collect(),
            other => return Err(format!("its `{name}` is {other:?}; expected F32, F16 or BF16")),
        };
        if !values.iter().all(|value| value.is_finite()) {
            return Err(format!("its `{name}` holds a value that is not finite"));
        }
        Ok(values)
    }
}
