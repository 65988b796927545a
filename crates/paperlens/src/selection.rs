//! What the rater's and the linker's networks may be chosen by.

use paper_train::{Selection, TrainConfig};

use crate::{Error, Result};

/// Names the first setting that is out of range for a network with two classes.
pub(crate) fn check_two_class(train: &TrainConfig) -> Result<()> {
    train.check()?;
    if matches!(train.select, Selection::Accuracy | Selection::Auc) {
        return Ok(());
    }
    Err(Error::setting("select", "must be `accuracy` or `auc` for a model of two classes"))
}
