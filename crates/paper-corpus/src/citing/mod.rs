//! A paper's bibliography with the sentences that cite each entry, and the files that hold the cited papers.
//!
//! ```
//! use paper_corpus::citing::CitingPaper;
//!
//! let source = b"# Tides\n\n## Introduction\n\nTides repeat (Example, 1999).\n\n\
//!     ## References\n\nExample, A. (1999). The moon and the sea. Harbour Press.";
//! let paper = CitingPaper::read_bytes("tides.md", source)?;
//! assert_eq!(paper.works[0].entry.title.as_deref(), Some("The moon and the sea"));
//! assert_eq!(paper.works[0].citances[0].printed, "Tides repeat (Example, 1999).");
//! # Ok::<(), paper_corpus::Error>(())
//! ```

mod cited_paper;
mod citing_paper;
mod excerpt;
mod matching;
mod shelf;

pub use cited_paper::CitedPaper;
pub use citing_paper::{CitingPaper, Work};
pub use excerpt::Excerpt;
pub use matching::MatchedBy;
pub use shelf::{Holding, Shelf};
