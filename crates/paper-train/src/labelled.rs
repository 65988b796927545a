//! A model's data.

use crate::error::Error;

/// Examples with their labels, or with the targets of an [`Objective`](crate::Objective).
#[derive(Debug)]
pub struct Labelled<'a, E, T = bool> {
    pub(crate) examples: &'a [E],
    pub(crate) labels: &'a [T],
}

impl<'a, E, T> Labelled<'a, E, T> {
    /// Pairs each example with its label.
    pub fn new(examples: &'a [E], labels: &'a [T]) -> Self {
        Self { examples, labels }
    }

    pub(crate) fn check_lengths(&self, part: &'static str) -> Result<(), Error> {
        if self.examples.len() != self.labels.len() {
            return Err(Error::Examples { part, cause: "are not as many as their labels" });
        }
        Ok(())
    }
}

// Deriving would ask the same of the examples.
impl<E, T> Clone for Labelled<'_, E, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E, T> Copy for Labelled<'_, E, T> {}
