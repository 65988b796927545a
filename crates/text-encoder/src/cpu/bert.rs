//! The layers.

use std::ops::Range;

use super::matrix::Matrix;
use super::product::Panels;
use super::rows::{add_and_normalise, gelu, softmax};
use crate::config::Config;
use crate::tokens::Text;
use crate::weights::{Affine, Embeddings, Layer, Weights};

pub(crate) struct Bert {
    config: Config,
    embeddings: Embeddings,
    embedding_norm: Affine,
    layers: Vec<Layer<Panels, Affine>>,
}

impl Bert {
    pub fn new(Weights { embeddings, embedding_norm, layers }: Weights, config: Config) -> Self {
        let layers = layers.into_iter().map(|layer| layer.map(Panels::of, |norm| norm)).collect();
        Self { config, embeddings, embedding_norm, layers }
    }

    pub fn forward(&self, batch: &mut [Text]) {
        let width = self.config.hidden_size;
        let epsilon = self.config.layer_norm_eps as f32;
        let mut rows = 0;
        let spans = Vec::from_iter(batch.iter().map(|text| {
            rows += text.ids.len();
            rows - text.ids.len()..rows
        }));
        let [mut hidden, mut attended, mut added] = [width; 3].map(|columns| Matrix::zeros(rows, columns));
        let mut projected = Matrix::zeros(rows, 3 * width);
        let mut inner = Matrix::zeros(rows, self.config.intermediate_size);

        for (text, span) in batch.iter().zip(&spans) {
            for (position, &token) in text.ids.iter().enumerate() {
                self.embeddings.write(added.row_mut(span.start + position), token, position);
            }
        }
        add_and_normalise(&mut hidden, &added, &self.embedding_norm, epsilon);
        for layer in &self.layers {
            layer.projection.multiply(&hidden, &mut projected);
            spans.iter().for_each(|span| self.attend(&projected, span.clone(), &mut attended));
            layer.attention_output.multiply(&attended, &mut added);
            add_and_normalise(&mut hidden, &added, &layer.attention_norm, epsilon);
            layer.intermediate.multiply(&hidden, &mut inner);
            gelu(&mut inner);
            layer.output.multiply(&inner, &mut added);
            add_and_normalise(&mut hidden, &added, &layer.output_norm, epsilon);
        }
        for (text, span) in batch.iter_mut().zip(spans) {
            for (out, row) in text.out.chunks_exact_mut(width).zip(span) {
                out.copy_from_slice(&hidden.row(row)[..width]);
            }
        }
    }

    /// Every head's attention among the tokens of one text, whose rows are `span`.
    fn attend(&self, projected: &Matrix, span: Range<usize>, attended: &mut Matrix) {
        let width = self.config.hidden_size;
        let size = self.config.head_size();
        let count = span.len();
        let mut queries = Matrix::zeros(count, size);
        let mut keys = Panels::zeros(size, count);
        let mut values = Panels::zeros(count, size);
        let mut scores = Matrix::zeros(count, count);
        let mut mixed = Matrix::zeros(count, size);
        for head in (0..width).step_by(size) {
            for (token, row) in span.clone().enumerate() {
                let third = |index: usize| &projected.row(row)[index * width + head..][..size];
                queries.row_mut(token)[..size].copy_from_slice(third(0));
                keys.set_output(token, third(1));
                values.set_input(token, third(2));
            }
            keys.multiply(&queries, &mut scores);
            softmax(&mut scores, count, (size as f32).sqrt().recip());
            values.multiply(&scores, &mut mixed);
            for (token, row) in span.clone().enumerate() {
                attended.row_mut(row)[head..][..size].copy_from_slice(&mixed.row(token)[..size]);
            }
        }
    }
}
