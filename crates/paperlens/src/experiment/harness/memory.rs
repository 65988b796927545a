//! A store for an experiment that is too quick to be worth files.

use std::cell::RefCell;

use super::key::Key;
use super::store::{Run, Store};
use crate::Result;

pub(crate) struct Memory<R>(RefCell<Vec<(Key, R)>>);

impl<R> Memory<R> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }
}

impl<R: Run + Clone> Store for Memory<R> {
    type Run = R;

    fn check_writable(&self) -> Result<()> {
        Ok(())
    }

    fn save(&self, key: &Key, run: &R) -> Result<()> {
        self.0.borrow_mut().push((key.clone(), run.clone()));
        Ok(())
    }

    fn load(&self, key: &Key) -> Result<Option<R>> {
        Ok(self.0.borrow().iter().find(|(own, _)| own == key).map(|(_, run)| run.clone()))
    }
}
