//! Keeping training within memory: a network that does not fit is refused before it is built, and a batch is split.

use std::path::Path;

use mhcnn::{FlatConfig, FlatKind, MhcnnConfig};
use paper_text::WordVectors;
use paper_train::BufferLimit;

use crate::{Error, RaterConfig, RaterKind, Result};

/// On any machine, since the system may promise memory that it does not have.
const MOST_PARAMETERS: u64 = 1 << 30;
/// The copies of each parameter while a checkpoint is written, as measured: the weights, the best ones, Adam's two
/// moments, and those on their way to the file.
const COPIES: u64 = 12;
/// The further copies for each network that a stack has finished.
const COPIES_KEPT: u64 = 4;
/// A pass on the CPU holds a few tensors as large as its largest: outputs, and their gradients.
const TENSORS_IN_A_PASS: u64 = 4;
/// What each part of a batch may take, where the whole does not fit.
const PART_BYTES: usize = 1 << 30;

/// The size of a word's vector: the setting, or that of the pretrained ones. A pipe can be read only once.
pub(super) fn embedding(vectors: Option<&Path>, setting: usize) -> paper_text::Result<usize> {
    vectors.filter(|path| path.is_file()).map_or(Ok(setting), WordVectors::dimension_in)
}

/// Convolutions of these widths over `inputs` features, each with its attention.
fn acnn(inputs: u64, filters: usize, widths: &[usize]) -> u64 {
    let filters = filters as u64;
    widths.iter().map(|&width| (width as u64 * inputs + filters) * filters).sum()
}

/// MHCNN's parameters, less its biases.
pub(super) fn of_mhcnn(config: &MhcnnConfig, words: usize, authors: usize) -> u64 {
    let embedding = config.embedding as u64;
    let size = (config.filters * config.widths.len()) as u64;
    let convolutions: u64 =
        [embedding, size].map(|inputs| acnn(inputs, config.filters, &config.widths)).iter().sum();
    words as u64 * embedding + (authors as u64 + size) * size + convolutions
}

/// A flat network's parameters, less its biases.
pub(super) fn of_flat(config: &FlatConfig, words: usize) -> u64 {
    let embedding = config.embedding as u64;
    let hidden = config.hidden as u64;
    let lstm = |inputs: u64| 4 * (inputs + hidden) * hidden;
    let convolutions =
        |widths: &[usize]| widths.iter().sum::<usize>() as u64 * embedding * config.filters as u64;
    let reader = match config.kind {
        FlatKind::Cnn => convolutions(&config.widths),
        FlatKind::CLstm => convolutions(&config.widths[..1]) + lstm(config.filters as u64),
        _ => lstm(embedding),
    };
    words as u64 * embedding + reader
}

pub(super) fn check_parameters(parameters: u64, config: &RaterConfig) -> Result<()> {
    let advice = "lower `embedding`, `filters`, `widths`, `hidden` or `word_vocabulary`";
    if parameters > MOST_PARAMETERS {
        return Err(Error::TooLarge(format!(
            "the network would have {parameters} parameters, over the limit of {MOST_PARAMETERS}; {advice}"
        )));
    }
    let finished = if config.kind() == RaterKind::Stacked { config.folds as u64 - 1 } else { 0 };
    let values = parameters * (COPIES + COPIES_KEPT * finished);
    if has_room_for(values) {
        return Ok(());
    }
    let gigabytes = values as f64 * 4e-9;
    Err(Error::TooLarge(format!(
        "training a network of {parameters} parameters takes about {gigabytes:.1} GB of memory, over this \
         process's limit; {advice}"
    )))
}

/// How to split batches if the largest, whose largest tensor has so many values, does not fit in memory.
pub(super) fn limit_for(largest_tensor: usize) -> Option<BufferLimit> {
    let values = (largest_tensor as u64).saturating_mul(TENSORS_IN_A_PASS);
    (!has_room_for(values)).then_some(BufferLimit::for_pass(PART_BYTES))
}

/// Asks the system for room for so many numbers, and gives it back untouched.
fn has_room_for(values: u64) -> bool {
    let mut room = Vec::<f32>::new();
    let has_room = usize::try_from(values).is_ok_and(|values| room.try_reserve_exact(values).is_ok());
    // Unused, the allocation would be optimised away.
    std::hint::black_box(&room);
    has_room
}
