//! A model's data.

use crate::Error;

/// Examples with their labels.
#[derive(Debug)]
pub struct Labelled<'a, E> {
    pub(crate) examples: &'a [E],
    pub(crate) labels: &'a [bool],
}

impl<'a, E> Labelled<'a, E> {
    /// Pairs each example with its label.
    pub fn new(examples: &'a [E], labels: &'a [bool]) -> Self {
        Self { examples, labels }
    }

    pub(crate) fn check(&self, part: &'static str) -> Result<(), Error> {
        let cause = if self.examples.len() != self.labels.len() {
            "are not as many as their labels"
        } else if !self.labels.contains(&true) || !self.labels.contains(&false) {
            "must include both classes"
        } else {
            return Ok(());
        };
        Err(Error::Examples { part, cause })
    }
}

// Deriving would ask the same of the examples.
impl<E> Clone for Labelled<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Labelled<'_, E> {}
