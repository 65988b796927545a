//! MHCNN: the hierarchical network over a paper's seven sections.

mod attention;
mod config;
mod lexicon;
mod model;
mod module;

pub use attention::{Attention, SectionAttention, SentenceAttention};
pub use config::MhcnnConfig;
pub use lexicon::{EncodedPaper, Lexicon};
pub use model::Mhcnn;
