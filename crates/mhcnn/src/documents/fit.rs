//! Training on documents with their targets.

use paper_train::objectives::{Classes, Labels, Numbers};
use paper_train::{History, Labelled, Objective, Trainer};

use super::document::Document;
use super::error::{HierarchyError, all_of};
use super::lexicon::EncodedDocument;
use super::model::{Hierarchy, apart};
use super::outputs::{Outputs, Target, number_of};

/// The training or the validation documents.
struct Part {
    name: &'static str,
    documents: Vec<EncodedDocument>,
    targets: Vec<Target>,
}

impl Hierarchy {
    /// Trains the model, and returns it as it was at its best validation. On the CPU the same seed gives the
    /// same model. [`TrainConfig::for_examples`](paper_train::TrainConfig::for_examples) suits it.
    ///
    /// # Errors
    /// If a document does not suit the model or has a class that [`new`](Self::new) did not see, or training
    /// fails.
    pub fn fit(
        self,
        train: &[(Document, impl Clone + Into<Target>)],
        validation: &[(Document, impl Clone + Into<Target>)],
        trainer: Trainer,
    ) -> Result<(Self, History), HierarchyError> {
        let parts = [self.part("training", train)?, self.part("validation", validation)?];
        let outputs = self.lexicon().outputs.clone();
        let balanced = self.config().balanced;
        match outputs {
            Outputs::Classes(_) => {
                let targets = convert(&parts, |target| outputs.class(target))?;
                let plain = Classes::new(outputs.count());
                let objective = if balanced { plain.balanced_on(&targets[0]) } else { plain };
                self.fit_to(&objective, &parts, &targets, trainer)
            }
            Outputs::Labels(_) => {
                let targets = convert(&parts, |target| outputs.labels(target))?;
                let plain = Labels::new(outputs.count());
                let objective = if balanced { plain.balanced_on(&targets[0]) } else { plain };
                self.fit_to(&objective, &parts, &targets, trainer)
            }
            Outputs::Number(scale) => {
                let targets = convert(&parts, |target| Ok(scale.standardise(number_of(target)?)))?;
                self.fit_to(&Numbers::new(), &parts, &targets, trainer)
            }
        }
    }

    fn part(
        &self,
        name: &'static str,
        examples: &[(Document, impl Clone + Into<Target>)],
    ) -> Result<Part, HierarchyError> {
        let (documents, targets) = apart(examples);
        Ok(Part { name, documents: self.encode_part(name, &documents)?, targets })
    }

    fn fit_to<O: Objective>(
        self,
        objective: &O,
        parts: &[Part; 2],
        targets: &[Vec<O::Target>; 2],
        trainer: Trainer,
    ) -> Result<(Self, History), HierarchyError> {
        let train = Labelled::new(&parts[0].documents, &targets[0]);
        let validation = Labelled::new(&parts[1].documents, &targets[1]);
        Ok(trainer.fit_to(self, objective, train, validation)?)
    }
}

fn convert<T>(
    [train, validation]: &[Part; 2],
    convert: impl Fn(&Target) -> Result<T, String>,
) -> Result<[Vec<T>; 2], HierarchyError> {
    let of_part = |part: &Part| all_of(part.name, part.targets.iter().map(&convert));
    Ok([of_part(train)?, of_part(validation)?])
}
