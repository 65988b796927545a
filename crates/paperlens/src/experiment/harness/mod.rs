//! What every experiment runs on: a plan of runs, the queue that works through it, the store of finished runs,
//! and the page that reports them. It knows no model.

mod key;
#[cfg(feature = "cli")]
mod memory;
pub(super) mod page;
mod plan;
mod queue;
mod shard;
mod store;

pub(super) use key::digest;
#[cfg(feature = "cli")]
pub(super) use memory::Memory;
pub(super) use plan::{Planned, Repeats, check_repeats};
pub use queue::{Event, Tally};
pub(super) use queue::{complete, share_done};
pub use shard::Shard;
pub(super) use store::{Folder, Run, Store};
