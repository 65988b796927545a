//! A kind of model with its data. The loop is written once, against [`Course`].

mod any_target;
mod contract;
mod two_classes;

pub(super) use any_target::AnyTarget;
pub(super) use contract::{Course, Part, finite};
pub(super) use two_classes::TwoClasses;
