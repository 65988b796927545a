//! The host's side of each update: which examples, laid out how, with what noise.

use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::thread::Scope;

use crate::{BufferLimit, Classifier, Labelled, Noise};

/// Updates that wait, laid out, for their turn.
const QUEUE: usize = 2;

/// All that one update needs.
pub(super) struct Update<M: Classifier> {
    /// The batch and its labels, in as many parts as the device needs.
    pub parts: Vec<(M::Batch, Vec<bool>)>,
    pub noise: Noise,
    pub tokens: usize,
    /// The order of the examples in this update's epoch.
    pub order: Arc<Vec<usize>>,
}

/// Gives the next update of a model.
pub(super) type Updates<'a, M> = Box<dyn FnMut(&M) -> Update<M> + 'a>;

pub(super) struct Feed<'a, M: Classifier> {
    pub train: Labelled<'a, M::Example>,
    pub batch_size: usize,
    pub seed: u64,
    pub limit: BufferLimit,
    /// The updates given so far.
    pub step: usize,
    pub order: Arc<Vec<usize>>,
}

impl<'a, M: Classifier + 'a> Feed<'a, M> {
    /// Lays each update out when it is asked for.
    pub fn on_demand(mut self) -> Updates<'a, M> {
        Box::new(move |model| self.next(model))
    }

    /// Lays updates out on a thread of `scope`, which ends when the result is dropped.
    pub fn ahead(mut self, scope: &'a Scope<'a, '_>, model: M) -> Updates<'a, M> {
        let (sender, receiver) = sync_channel(QUEUE);
        scope.spawn(move || while sender.send(self.next(&model)).is_ok() {});
        Box::new(move |_| receiver.recv().expect("`Classifier::batch` panicked"))
    }

    fn next(&mut self, model: &M) -> Update<M> {
        let place = self.step % self.order.len().div_ceil(self.batch_size) * self.batch_size;
        self.step += 1;
        let mut noise = Noise::new(self.seed, self.step as u64);
        if place == 0 {
            noise.shuffle(Arc::make_mut(&mut self.order).as_mut_slice());
        }
        let chosen = self.order[place..].iter().take(self.batch_size);
        let examples: Vec<_> = chosen.clone().map(|&at| &self.train.examples[at]).collect();
        let mut labels = chosen.map(|&at| self.train.labels[at]);
        let lay_out =
            |part: &[_]| (model.batch(part, &mut noise), labels.by_ref().take(part.len()).collect());
        let parts = self.limit.split(model, &examples).into_iter().map(lay_out).collect();
        Update { parts, noise, tokens: examples.into_iter().map(M::tokens).sum(), order: self.order.clone() }
    }
}
