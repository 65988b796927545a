//! CL-SciSumm: reference papers, the sentences that cite them, and the shared task's scores.
//!
//! A *citance* is a sentence that cites a reference paper. Task 1A finds the sentences that it cites, task 1B
//! their [`Facet`]s, and task 2 summarises the paper. `docs/citations.md` lists the repairs and the scorer's rules.
//!
//! ```
//! use paper_corpus::Section;
//! use paper_corpus::scisumm::{Answer, Citance, Facet, Mode, Reference, Sentence, Sheet, Topic, score};
//!
//! let sentences = ["Tides repeat.", "We fit a sine wave."];
//! let sentences = (1..).zip(sentences).map(|(sid, text)| Sentence::new(sid, text, Section::Abstract));
//! let citance = Citance::new(1, "Moon (2001) fits a sine.").with_answer(Answer::new([2], [Facet::Method]));
//! let topic = Topic::new(Reference::new("tides", sentences), [citance]);
//!
//! let run = Sheet::new(&topic, [Answer::new([1, 2], [Facet::Method])]);
//! let scores = score(&[Sheet::gold(&topic)], &[run], Mode::Official);
//! assert_eq!((scores.task1a.total().precision(), scores.task1b.total().f1()), (0.5, 1.0));
//! ```

mod citances;
mod facet;
mod file_names;
mod folders;
mod markup;
mod pairs;
mod reference;
mod rouge;
mod score;
mod sentence;
mod sheet;
mod topic;
mod whole_paper;
mod words;
mod xml;

pub use citances::{read_citances, read_citances_bytes};
pub use facet::Facet;
pub(super) use folders::{OTHER_GOLD, OTHER_TEST, OTHER_TRAINING};
pub use folders::{is_other_corpus, read_gold, read_run, read_test, read_training};
pub use pairs::{Negatives, pairs};
pub use reference::Reference;
pub(crate) use reference::is_for_reader;
pub use rouge::{Rouge, rouge2};
pub use score::{Counts, Mode, Scores, TaskScores, score};
pub use sentence::Sentence;
pub use sheet::Sheet;
pub use topic::{Answer, Citance, Topic};
pub use words::{terms, terms_by, with_placeholders};
pub(crate) use xml::is_reference;
