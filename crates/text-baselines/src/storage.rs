//! Fitted models as a serde header and named flat arrays, which is what a tensor file holds.

use std::collections::{BTreeMap, btree_map};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// A fitted model that can be taken apart for storage and put together again, bit for bit.
pub trait Stored: Sized {
    /// Everything but the large arrays.
    type Header: Serialize + DeserializeOwned;

    /// Takes a copy of the model apart.
    fn to_parts(&self) -> (Self::Header, Arrays);

    /// Puts a model together. The parts need not be trusted: what this accepts gives finite scores in bounded
    /// time. Arrays that the model does not use are ignored.
    ///
    /// # Errors
    /// If a part is missing, of the wrong type or length, or holds a value that no fitted model has.
    fn from_parts(header: Self::Header, arrays: Arrays) -> Result<Self>;
}

/// A flat array of 32-bit numbers. Whoever stores one must handle every type, so there will be no others.
#[derive(Debug, Clone, PartialEq)]
pub enum Array {
    /// Weights and other real numbers.
    F32(Vec<f32>),
    /// Indices and counts.
    U32(Vec<u32>),
}

impl From<Vec<f32>> for Array {
    fn from(values: Vec<f32>) -> Self {
        Self::F32(values)
    }
}

impl From<Vec<u32>> for Array {
    fn from(values: Vec<u32>) -> Self {
        Self::U32(values)
    }
}

/// Arrays by name. It iterates as `(name, array)` in the order of the names, and collects from such pairs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Arrays(BTreeMap<String, Array>);

impl Arrays {
    /// Adds an array.
    #[must_use]
    pub fn with(mut self, name: &str, array: impl Into<Array>) -> Self {
        self.0.insert(name.to_owned(), array.into());
        self
    }

    /// Adds another model's arrays, each as `prefix.name`.
    #[must_use]
    pub fn with_nested(mut self, prefix: &str, arrays: Self) -> Self {
        self.0.extend(arrays.into_iter().map(|(name, array)| (format!("{prefix}.{name}"), array)));
        self
    }

    /// Takes out what [`with_nested`](Self::with_nested) added under `prefix`.
    pub fn take_nested(&mut self, prefix: &str) -> Self {
        let prefix = format!("{prefix}.");
        let nested = self.0.extract_if(.., |name, _| name.starts_with(&prefix));
        nested.map(|(name, array)| (name[prefix.len()..].to_owned(), array)).collect()
    }

    /// Takes out an array of finite numbers, of the given length if there is one.
    ///
    /// # Errors
    /// If there is no such array.
    pub fn take_f32(&mut self, name: &str, length: Option<usize>) -> Result<Vec<f32>> {
        let Some(Array::F32(values)) = self.0.remove(name) else {
            return Err(Error::damaged(name, "there is no f32 array of that name"));
        };
        check_each(name, &values, |value| value.is_finite(), "finite")?;
        of_length(name, values, length)
    }

    /// Takes out an array of integers, of the given length if there is one.
    ///
    /// # Errors
    /// If there is no such array.
    pub fn take_u32(&mut self, name: &str, length: Option<usize>) -> Result<Vec<u32>> {
        match self.0.remove(name) {
            Some(Array::U32(values)) => of_length(name, values, length),
            _ => Err(Error::damaged(name, "there is no u32 array of that name")),
        }
    }
}

impl IntoIterator for Arrays {
    type Item = (String, Array);
    type IntoIter = btree_map::IntoIter<String, Array>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl FromIterator<(String, Array)> for Arrays {
    fn from_iter<I: IntoIterator<Item = (String, Array)>>(arrays: I) -> Self {
        Self(arrays.into_iter().collect())
    }
}

fn of_length<T>(name: &str, values: Vec<T>, length: Option<usize>) -> Result<Vec<T>> {
    match length {
        Some(length) if values.len() != length => {
            Err(Error::damaged(name, format_args!("it has {} values instead of {length}", values.len())))
        }
        _ => Ok(values),
    }
}

/// Refuses a stored array unless every value is as `expected`.
pub(crate) fn check_each<T>(
    name: &str,
    values: &[T],
    valid: impl Fn(&T) -> bool,
    expected: &str,
) -> Result<()> {
    match values.iter().position(|value| !valid(value)) {
        Some(index) => Err(Error::damaged(name, format_args!("value {} is not {expected}", index + 1))),
        None => Ok(()),
    }
}

/// Refuses offsets unless they rise from 0 to `total`, and so cut that many items into runs.
pub(crate) fn check_offsets(name: &str, offsets: &[u32], total: usize) -> Result<()> {
    if offsets.first() == Some(&0) && offsets.is_sorted() && offsets[offsets.len() - 1] as usize == total {
        return Ok(());
    }
    Err(Error::damaged(name, format_args!("it does not rise from 0 to {total}")))
}

/// Rounds a fitted parameter to the precision that is stored, so that a stored model scores the same.
pub(crate) fn narrow(value: f64) -> f32 {
    (value as f32).clamp(f32::MIN, f32::MAX)
}
