//! A trained model's answers, and how good they are.

use paper_train::Predictor;
use paper_train::metrics::{ClassEvaluation, LabelEvaluation, NumberEvaluation};
use serde::Serialize;

use super::document::Document;
use super::error::{HierarchyError, all_of};
use super::model::{Hierarchy, apart};
use super::outputs::{Outputs, Prediction, Target, number_of};

/// A model's measures on test documents, with 95% intervals and trivial baselines.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Quality {
    /// Of a model of classes.
    Classes(ClassEvaluation),
    /// Of a model of labels.
    Labels(LabelEvaluation),
    /// Of a model of a number.
    Numbers(NumberEvaluation),
}

impl Hierarchy {
    /// The answer for each document.
    ///
    /// # Errors
    /// If a document lacks a field or has another kind of value in it, or a number is not finite.
    pub fn predict(&self, documents: &[Document]) -> Result<Vec<Prediction>, HierarchyError> {
        self.predict_part("input", &Vec::from_iter(documents))
    }

    /// Compares the model's answers with the targets.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict), and if a document has a class or label that the model does not know.
    pub fn evaluate(
        &self,
        test: &[(Document, impl Clone + Into<Target>)],
    ) -> Result<Quality, HierarchyError> {
        let (documents, truth) = apart(test);
        let predictions = self.predict_part("test", &documents)?;
        let predicted = Vec::from_iter(predictions.into_iter().map(|prediction| prediction.target));
        let outputs = &self.lexicon().outputs;
        Ok(match outputs {
            Outputs::Classes(_) => {
                let [predicted, truth] = convert(&predicted, &truth, |target| outputs.class(target))?;
                Quality::Classes(ClassEvaluation::of(&predicted, &truth)?)
            }
            Outputs::Labels(_) => {
                let [predicted, truth] = convert(&predicted, &truth, |target| outputs.labels(target))?;
                Quality::Labels(LabelEvaluation::of(&predicted, &truth)?)
            }
            Outputs::Number(_) => {
                let [predicted, truth] = convert(&predicted, &truth, number_of)?;
                Quality::Numbers(NumberEvaluation::of(&predicted, &truth)?)
            }
        })
    }

    fn predict_part(
        &self,
        part: &'static str,
        documents: &[&Document],
    ) -> Result<Vec<Prediction>, HierarchyError> {
        let rows = self.output_rows(&self.encode_part(part, documents)?);
        let predict = |row: &Vec<f64>| {
            if !row.iter().all(|output| output.is_finite()) {
                return Err(
                    "gets an output that is not finite, so the model has diverged or is damaged".to_owned()
                );
            }
            Ok(self.lexicon().outputs.prediction(row))
        };
        all_of(part, rows.iter().map(predict))
    }
}

fn convert<T>(
    predicted: &[Target],
    truth: &[Target],
    convert: impl Fn(&Target) -> Result<T, String>,
) -> Result<[Vec<T>; 2], HierarchyError> {
    Ok([all_of("test", predicted.iter().map(&convert))?, all_of("test", truth.iter().map(&convert))?])
}
