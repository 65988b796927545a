//! What a model can be trained for: a loss, and the measures that choose among its checkpoints.
//!
//! | Objective | Target | Loss | [`Selection`](crate::Selection), the default first |
//! |---|---|---|---|
//! | [`Classes`] | One class's number | Cross-entropy | `Accuracy`, `MacroF1` |
//! | [`Labels`] | Yes or no for each label | Binary cross-entropy | `MacroF1` |
//! | [`Numbers`] | A number | Squared error | `Rmse`, `Spearman` |
//! | [`Ranking`] | Each candidate's relevance | Cross-entropy over the candidates | `Map`, `Mrr`, `Ndcg` |

mod classes;
mod labels;
mod numbers;
mod objective;
mod ranking;

pub use classes::Classes;
pub use labels::Labels;
pub use numbers::Numbers;
pub use objective::Objective;
pub use ranking::Ranking;
