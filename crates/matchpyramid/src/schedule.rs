//! Training settings that follow the size of the data.

use paper_train::{Selection, TrainConfig};
use rayon::prelude::*;

use crate::encode::each_word;
use crate::model::MatchPyramid;
use crate::query::Query;
use crate::ranking::MOST_DRAWN;

/// The cells of matching matrices that training may read, unless one pass has more.
const MOST_CELLS: usize = 100_000_000;

impl MatchPyramid {
    /// Settings for [`train_on_queries`](Self::train_on_queries) that suit
    /// [`MatchPyramidConfig::ranking`](crate::MatchPyramidConfig::ranking) and this much data.
    ///
    /// They allow 10 passes or 600 updates, whichever is more, and stop after 8 validations without a better
    /// MAP. Many or long texts get fewer passes, down to one, and fewer validations, to bound the time.
    pub fn ranking_schedule(&self, train: &[Query], validation: &[Query]) -> TrainConfig {
        let queries = train.iter().filter(|query| query.has_order()).count();
        let batch_size = (queries / 8).clamp(4, 16);
        let updates_in_pass = queries.div_ceil(batch_size).max(1);
        let cells_in_pass = self.cells(train, MOST_DRAWN).max(1);
        let epochs = 600usize.div_ceil(updates_in_pass).max(10).min(MOST_CELLS / cells_in_pass).max(1);

        // A cell takes about half as long to validate as to train on.
        let as_long_as_validation =
            self.cells(validation, usize::MAX) / 2 / cells_in_pass.div_ceil(updates_in_pass);
        let validate_every = as_long_as_validation.max(updates_in_pass / 8).max(25);
        TrainConfig::default()
            .with_epochs(epochs)
            .with_batch_size(batch_size)
            .with_learning_rate(3e-3)
            .with_validate_every(validate_every.min((epochs * updates_in_pass).div_ceil(4)))
            .with_select(Selection::Map)
            .with_patience(8)
    }

    /// About how many cells a pass reads, if it draws so many irrelevant candidates of each query.
    fn cells(&self, queries: &[Query], most_drawn: usize) -> usize {
        let words = |text: &str| {
            let mut count = 0;
            each_word(self.config(), text, |_| count += 1);
            count
        };
        let of_query = |query: &Query| {
            let all = query.candidates().len();
            let irrelevant = query.relevance().iter().filter(|&&value| value == 0.0).count();
            let drawn = all - irrelevant.saturating_sub(most_drawn);
            words(query.text()) * query.candidates().iter().map(|text| words(text)).sum::<usize>() * drawn
                / all
        };
        queries.par_iter().filter(|query| query.has_order()).map(of_query).sum()
    }
}
