//! Public data sets, each in its own layout.

pub(crate) mod aapr;
pub mod citation_integrity;
pub mod iclr;
pub mod msrp;
pub(crate) mod pair;
pub(crate) mod peerread;
pub(crate) mod repair;
pub mod scisumm;
mod sources;
pub(crate) mod table_set;
pub mod trec;
pub mod wikiqa;
