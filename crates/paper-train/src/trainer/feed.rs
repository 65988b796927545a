//! The host's side of each update: which examples, laid out how, with what noise.

use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::thread::Scope;

use super::course::{Course, Part};
use crate::limit::BufferLimit;
use crate::noise::Noise;

/// Updates that wait, laid out, for their turn.
const QUEUE: usize = 2;

/// All that one update needs.
pub(super) struct Update<C: Course> {
    /// The batch and its targets, in as many parts as the device needs.
    pub parts: Vec<Part<C::Content>>,
    pub noise: Noise,
    pub tokens: usize,
    /// The order of the examples in this update's epoch.
    pub order: Arc<Vec<usize>>,
}

/// Gives the next update of a model.
pub(super) type Updates<'a, C> = Box<dyn FnMut(&<C as Course>::Model) -> Update<C> + 'a>;

pub(super) struct Feed<'a, C> {
    pub course: &'a C,
    pub batch_size: usize,
    pub seed: u64,
    pub limit: BufferLimit,
    /// The updates given so far.
    pub step: usize,
    pub order: Arc<Vec<usize>>,
}

impl<'a, C: Course> Feed<'a, C> {
    /// Lays each update out when it is asked for.
    pub fn on_demand(mut self) -> Updates<'a, C> {
        Box::new(move |model| self.next(model))
    }

    /// Lays updates out on a thread of `scope`, which ends when the result is dropped.
    pub fn ahead(mut self, scope: &'a Scope<'a, '_>, model: C::Model) -> Updates<'a, C> {
        let (sender, receiver) = sync_channel(QUEUE);
        scope.spawn(move || while sender.send(self.next(&model)).is_ok() {});
        Box::new(move |_| receiver.recv().expect("the model's `batch` panicked"))
    }

    fn next(&mut self, model: &C::Model) -> Update<C> {
        let place = self.step % self.order.len().div_ceil(self.batch_size) * self.batch_size;
        self.step += 1;
        let mut noise = Noise::new(self.seed, self.step as u64);
        if place == 0 {
            noise.shuffle(Arc::make_mut(&mut self.order).as_mut_slice());
        }
        let rest = &self.order[place..];
        let chosen = &rest[..rest.len().min(self.batch_size)];
        let parts = self.course.lay_out(model, chosen, self.limit, &mut noise);
        let tokens = chosen.iter().map(|&example| self.course.tokens(example)).sum();
        Update { parts, noise, tokens, order: self.order.clone() }
    }
}
