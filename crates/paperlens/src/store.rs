//! What the rater's and the linker's files share.

use burn::tensor::{DType, TensorData};
use paper_text::Tokenizer;
use paper_train::{ModelFile, ModelFileError};
use text_baselines::{Array, Stored};

/// Whether a tokeniser is the one that a file without any stands for, and so need not be written.
pub(crate) fn is_first_tokenizer(tokenizer: &Tokenizer) -> bool {
    *tokenizer == Tokenizer::Papers
}

/// Puts a sparse model's header under the field `name`, and its arrays in the group `name`.
pub(crate) fn put_sparse(
    model: &impl Stored,
    name: &str,
    file: &mut ModelFile,
) -> std::result::Result<(), ModelFileError> {
    fn flat<E: burn::tensor::Element>(values: Vec<E>) -> TensorData {
        let shape = [values.len()];
        TensorData::new(values, shape)
    }
    let (header, arrays) = model.to_parts();
    let tensor = |(name, array)| match array {
        Array::F32(values) => (name, flat(values)),
        Array::U32(values) => (name, flat(values)),
    };
    file.put_tensors(name, arrays.into_iter().map(tensor));
    file.put(name, &header)
}

/// Takes out what [`put_sparse`] put in.
pub(crate) fn take_sparse<M: Stored>(
    name: &str,
    file: &mut ModelFile,
) -> std::result::Result<M, ModelFileError> {
    let array = |(name, data): (String, TensorData)| match data.dtype() {
        DType::U32 => (name, Array::U32(data.iter().collect())),
        _ => (name, Array::F32(data.iter().collect())),
    };
    M::from_parts(file.take(name)?, file.take_tensors(name).into_iter().map(array).collect())
        .map_err(ModelFileError::damaged)
}

/// Puts bytes in the group `name`, four to a number, and their count under the field `name`.
pub(crate) fn put_bytes(
    bytes: &[u8],
    name: &str,
    file: &mut ModelFile,
) -> std::result::Result<(), ModelFileError> {
    let number = |four: &[u8]| four.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
    let numbers = Vec::from_iter(bytes.chunks(4).map(number));
    let shape = [numbers.len()];
    file.put_tensors(name, [("bytes".to_owned(), TensorData::new(numbers, shape))]);
    file.put(name, &bytes.len())
}

/// Takes out what [`put_bytes`] put in, if it did.
pub(crate) fn take_bytes(
    name: &str,
    file: &mut ModelFile,
) -> std::result::Result<Option<Vec<u8>>, ModelFileError> {
    let Some(count) = file.take::<Option<usize>>(name)? else { return Ok(None) };
    let numbers = file.take_tensors(name).remove("bytes").filter(|data| data.dtype() == DType::U32);
    let numbers = numbers.ok_or_else(|| ModelFileError::damaged(format!("it lacks `{name}.bytes`")))?;
    Ok(Some(numbers.iter::<u32>().flat_map(u32::to_le_bytes).take(count).collect()))
}
