//! Training on labelled pairs.

use paper_train::{History, Labelled, Trainer};

use crate::encode::EncodedPair;
use crate::error::Error;
use crate::model::MatchPyramid;

impl MatchPyramid {
    /// Trains on pairs that are labelled as matches or not, and returns the model as it was at its best
    /// validation. Both lists must hold both labels. On the CPU the same seed gives the same model.
    pub fn train_to_classify(
        self,
        train: &[(&str, &str, bool)],
        validation: &[(&str, &str, bool)],
        trainer: Trainer,
    ) -> Result<(Self, History), Error> {
        let [train, validation] = [train, validation].map(|pairs| self.encode_labelled(pairs));
        let [train, validation] = [&train, &validation].map(|(pairs, labels)| Labelled::new(pairs, labels));
        Ok(trainer.fit(self, train, validation)?)
    }

    fn encode_labelled(&self, labelled: &[(&str, &str, bool)]) -> (Vec<EncodedPair>, Vec<bool>) {
        let (pairs, labels): (Vec<_>, _) =
            labelled.iter().map(|&(left, right, label)| ((left, right), label)).unzip();
        (self.lexicon.encode_all(&pairs), labels)
    }
}
