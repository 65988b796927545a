//! The layers, and the one pass through them.

use attn_cnn::{
    Acnn, Dense, DenseConfig, Embedding, EmbeddingConfig, Error, Init, Kernels, ParamSource, Pooling,
    PoolingConfig, Ragged, Sequences,
};
use burn::module::Module;
use burn::tensor::activation::relu;
use burn::tensor::{Tensor, TensorData};
use paper_text::WordVectors;
use paper_train::Noise;

use super::batch::{Batch, Part, Source};
use super::config::{HierarchyConfig, Join};
use super::direct::Direct;
use super::field::FieldKind;
use super::ids::Ids;
use super::names::Names;
use crate::extent::{Extent, on_gpu};
use crate::pretrained::with_vectors;

/// The size of the vector that a document's numbers and lengths make.
const NUMBERS_VECTOR: usize = 32;

/// What a network's shape takes from the training data.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    pub words: usize,
    pub names: Option<usize>,
    pub phrases: Option<usize>,
    pub numbers: usize,
    pub outputs: usize,
}

/// What a model makes of a batch at each level. Gradients flow through all of it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Vectors {
    /// A row for each document: what the last layer reads.
    pub documents: Tensor<2>,
    /// For each document, a vector for each section, or field of words or names, that is not empty.
    pub sections: Ragged,
    /// Which those are, as places in [`HierarchyConfig::fields`] or in
    /// [`Section::ALL`](paper_text::Section::ALL).
    pub section_fields: Sequences<usize>,
    /// For each document, a vector for each sentence that was read.
    pub sentences: Ragged,
    /// Which those are: each one's field, and its place in that field.
    pub sentence_origins: Sequences<(usize, usize)>,
}

/// The attention at each level; the first two for each filter width.
#[derive(Debug, Default)]
pub(crate) struct Weights {
    pub words: Vec<Sequences<f32>>,
    pub sentences: Vec<Sequences<f32>>,
    pub fields: Sequences<f32>,
}

pub(crate) struct Levels {
    pub sentences: Tensor<2>,
    fields: Ragged,
    pub documents: Tensor<2>,
}

/// The fields have the names and the order that MHCNN's records and Adam's sum of squares depend on.
#[derive(Module, Debug)]
pub(crate) struct Network {
    words: Embedding,
    sentence: Acnn,
    section: Option<Acnn>,
    authors: Option<Names>,
    paper: Option<Pooling>,
    numbers: Option<Dense>,
    pub head: Dense,
    direct: Option<Direct>,
    #[module(skip)]
    pub config: HierarchyConfig,
    #[module(skip)]
    sizes: Sizes,
    #[module(skip)]
    kernels: Kernels,
}

impl Network {
    pub fn build(config: HierarchyConfig, sizes: Sizes, source: &mut ParamSource) -> Result<Self, Error> {
        let size = config.vector_size();
        let init = Init::Normal(config.embedding_deviation as f32);
        let table = |rows, features| EmbeddingConfig::new(rows, features).with_init(init);
        let has_texts = config.fields.iter().any(|field| field.kind == FieldKind::Text);
        let is_pooled = config.join == Join::Pooled;
        let joined = if is_pooled { size } else { size * fields_with_vectors(&config).count() };
        let features = joined + if sizes.numbers > 0 { NUMBERS_VECTOR } else { 0 };

        let authors = sizes.names.map(|names| Names::build(&table(names, size), config.max_names, source));
        let words = table(sizes.words, config.embedding).build("words", source);
        let sentence = config.acnn(config.embedding).build("sentence", source);
        let section = has_texts.then(|| config.acnn(size).build("section", source));
        let paper =
            is_pooled.then(|| PoolingConfig::new(size).with_kind(config.pooling).build("paper", source));
        let numbers = (sizes.numbers > 0)
            .then(|| DenseConfig::new(sizes.numbers, NUMBERS_VECTOR).build("numbers", source));
        let head = DenseConfig::new(features, sizes.outputs).build("head", source);
        let direct =
            sizes.phrases.map(|phrases| Direct::build(phrases, sizes.numbers, sizes.outputs, source));
        Ok(Self {
            authors: authors.transpose()?,
            words: words?,
            sentence: sentence?,
            section: section.transpose()?,
            paper: paper.transpose()?,
            numbers: numbers.transpose()?,
            head: head?,
            direct: direct.transpose()?,
            config,
            sizes,
            kernels: Kernels::Auto,
        })
    }

    pub fn with_kernels(self, kernels: Kernels) -> Self {
        Self {
            words: self.words.with_kernels(kernels),
            sentence: self.sentence.with_kernels(kernels),
            section: self.section.map(|layer| layer.with_kernels(kernels)),
            authors: self.authors.map(|layer| layer.with_kernels(kernels)),
            paper: self.paper.map(|layer| layer.with_kernels(kernels)),
            numbers: self.numbers.map(|layer| layer.with_kernels(kernels)),
            head: self.head.with_kernels(kernels),
            direct: self.direct.map(|layer| layer.with_kernels(kernels)),
            kernels,
            ..self
        }
    }

    pub fn with_word_vectors(self, vectors: &WordVectors) -> Result<Self, Error> {
        Ok(Self { words: with_vectors(self.words, vectors)?, ..self })
    }

    /// Every level's vectors. The attention is read from the device only if there are `weights` to fill.
    pub fn levels(&self, batch: &Batch, mut weights: Option<&mut Weights>) -> Levels {
        let words = self.words.forward(&batch.sentences);
        let sentences = encode(&self.sentence, &words, weights.as_mut().map(|weights| &mut weights.words));
        let texts = self.section.as_ref().map(|section| {
            let input = self.lookup(sentences.clone(), batch.texts.clone());
            encode(section, &input, weights.as_mut().map(|weights| &mut weights.sentences))
        });
        let names = self.authors.as_ref().filter(|_| !batch.names.is_empty());
        let names = names.map(|layer| layer.forward(&batch.names));

        let tables = [texts, names, Some(sentences.clone())].into_iter().flatten();
        let tables = Vec::from_iter(tables.filter(|table| table.dims()[0] > 0));
        let table = if tables.is_empty() { sentences.clone() } else { Tensor::cat(tables, 0) };
        let rows = batch.documents.iter().map(|parts| parts.iter().map(|part| row_of(part, batch)));
        let fields = self.lookup(table.clone(), rows.collect());

        let joined = match (&self.paper, weights) {
            (Some(pooling), Some(weights)) => {
                let (joined, over_fields) = pooling.forward_with_attention(&fields);
                weights.fields = over_fields;
                Some(joined)
            }
            (Some(pooling), None) => Some(pooling.forward(&fields)),
            (None, _) => self.side_by_side(table, batch),
        };
        let numbers = self.numbers.as_ref().map(|layer| {
            let shape = [batch.len(), self.sizes.numbers];
            let sums = layer.forward(self.on_device(batch.numbers.clone(), shape));
            // burn's ReLU fails on an empty tensor on a GPU.
            if batch.len() == 0 { sums } else { relu(sums) }
        });
        let documents = match (joined, numbers) {
            (Some(joined), Some(numbers)) if batch.len() > 0 => Tensor::cat(vec![joined, numbers], 1),
            (Some(joined), Some(_)) => self.on_device(Vec::new(), [0, joined.dims()[1] + NUMBERS_VECTOR]),
            (joined, numbers) => joined.or(numbers).expect("checked settings have a field"),
        };
        Levels { sentences, fields, documents }
    }

    pub fn vectors(&self, batch: &Batch) -> Vectors {
        let Levels { sentences, fields, documents } = self.levels(batch, None);
        let sentences = Ragged::new(sentences, batch.origins.iter().map(<[_]>::len));
        Vectors {
            documents,
            sections: fields,
            section_fields: batch.documents.iter().map(|parts| parts.iter().map(|part| part.field)).collect(),
            sentences: sentences.with_kernels(self.kernels),
            sentence_origins: batch.origins.clone(),
        }
    }

    /// The last layer's outputs for the documents' vectors.
    pub fn finish(&self, documents: Tensor<2>, noise: &mut Noise) -> Tensor<2> {
        self.head.forward(noise.dropout(documents, self.config.dropout))
    }

    /// The outputs of the direct path, if there is one.
    pub fn direct(&self, batch: &Batch) -> Option<Tensor<2>> {
        let direct = self.direct.as_ref().filter(|_| batch.len() > 0)?;
        Some(direct.forward(batch, self.config.direct_pace))
    }

    /// At most how many values the largest tensor of words, sentences or names holds.
    pub fn largest_tensor<'a>(&self, documents: impl ExactSizeIterator<Item = &'a Ids> + Clone) -> usize {
        let config = &self.config;
        let size = config.vector_size();
        let sentences = documents.clone().flat_map(|ids| ids.sentences.iter().map(<[_]>::len));
        let fields = documents.clone().flat_map(|ids| ids.runs().map(<[_]>::len));
        let of_words = Extent::of(sentences, self.sizes.words).in_acnn(&config.acnn(config.embedding));
        let of_sentences = Extent::of(fields, usize::MAX).in_acnn(&config.acnn(size));
        let lists = config.fields.iter().filter(|field| field.kind == FieldKind::Names).count();
        let vectors = (lists * config.max_names).max(config.fields.len()) * size;
        let of_document = vectors.max(self.sizes.numbers).max(on_gpu(self.sizes.outputs));
        of_words.max(of_sentences).max(documents.len() * of_document)
    }

    /// A document's fields in one row, with zeros for an empty one. `None` if all fields are numbers.
    fn side_by_side(&self, table: Tensor<2>, batch: &Batch) -> Option<Tensor<2>> {
        let width = fields_with_vectors(&self.config).count() * self.config.vector_size();
        if width == 0 {
            return None;
        }
        if table.dims()[0] == 0 {
            return Some(self.on_device(vec![0.0; batch.len() * width], [batch.len(), width]));
        }
        let mut rows = Sequences::new();
        for parts in batch.documents.iter() {
            for field in fields_with_vectors(&self.config) {
                rows.push(parts.iter().find(|part| part.field == field).map(|part| row_of(part, batch)));
            }
        }
        Some(self.lookup(table, rows).sum().reshape([batch.len(), width]))
    }

    fn lookup(&self, table: Tensor<2>, rows: Sequences<u32>) -> Ragged {
        Ragged::lookup(table, rows).with_kernels(self.kernels)
    }

    fn on_device(&self, values: Vec<f32>, shape: [usize; 2]) -> Tensor<2> {
        let like = self.words.weight.val();
        let place = (&like.device(), like.dtype());
        if values.is_empty() {
            Tensor::zeros(shape, place)
        } else {
            Tensor::from_data(TensorData::new(values, shape), place)
        }
    }
}

fn fields_with_vectors(config: &HierarchyConfig) -> impl Iterator<Item = usize> {
    (0..config.fields.len()).filter(|&field| config.fields[field].has_vector())
}

/// A field's row in the table of all texts, then all lists of names, then all sentences.
fn row_of(part: &Part, batch: &Batch) -> u32 {
    let first = match part.source {
        Source::Text => 0,
        Source::Names => batch.texts.len(),
        Source::Sentence => batch.texts.len() + batch.names.len(),
    };
    (first + part.row) as u32
}

fn encode(layer: &Acnn, input: &Ragged, weights: Option<&mut Vec<Sequences<f32>>>) -> Tensor<2> {
    let Some(weights) = weights else { return layer.forward(input) };
    let (vectors, attention) = layer.forward_with_attention(input);
    *weights = attention;
    vectors
}
