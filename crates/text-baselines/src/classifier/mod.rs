//! Binary classifiers of sparse rows, behind one type of settings and one type of fitted model.

mod forest;
mod gaussian;
mod linear;
mod neighbours;
mod newton;
mod settings;
mod split;
mod tree;

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::check_labels;
use crate::{Arrays, Result, Row, SparseMatrix, Stored, probability};
use forest::Forest;
use gaussian::Gaussian;
pub use linear::Linear;
use neighbours::Neighbours;
pub use settings::{Kind, Settings, TreeSettings};

#[derive(Debug, Clone, PartialEq)]
enum Fitted {
    Linear(Linear),
    Gaussian(Gaussian),
    /// The training rows, which a grid's models share, and how many of them vote.
    Neighbours(Arc<Neighbours>, usize),
    Forest(Forest),
}

/// A fitted classifier of any [`Kind`].
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    settings: Settings,
    width: usize,
    fitted: Fitted,
}

impl Settings {
    /// Fits a model to one label for each row. The result does not depend on the number of threads.
    ///
    /// # Errors
    /// If a setting is out of range, or the labels are not one a row and of both classes.
    pub fn fit(&self, rows: &SparseMatrix, labels: &[bool]) -> Result<Model> {
        self.check()?;
        let class_sizes = check_labels(rows.height(), labels)?;
        let fitted = match *self {
            Self::Logistic { c } => Fitted::Linear(Linear::logistic(rows, labels, c)?),
            Self::Svm { c } => Fitted::Linear(Linear::svm(rows, labels, c)?),
            Self::MultinomialNb { alpha } => Fitted::Linear(Linear::multinomial_nb(rows, labels, alpha)?),
            Self::GaussianNb { var_smoothing } => {
                Fitted::Gaussian(Gaussian::fit(rows, labels, class_sizes, var_smoothing))
            }
            Self::Knn { neighbours } => {
                Fitted::Neighbours(Arc::new(Neighbours::fit(rows, labels)?), neighbours)
            }
            Self::Cart { tree } => Fitted::Forest(Forest::single(rows, labels, &tree)),
            Self::Bagging { trees, tree, seed } => {
                Fitted::Forest(Forest::bagged(rows, labels, trees, &tree, seed))
            }
            Self::AdaBoost { rounds, learning_rate } => {
                Fitted::Forest(Forest::boosted(rows, labels, rounds, learning_rate))
            }
        };
        Ok(Model { settings: *self, width: rows.width(), fitted })
    }

    /// The models that [`fit`](Self::fit) gives for each of the settings, for less work: a shallower tree or a
    /// shorter boosting is cut from one that comes earlier in the list.
    ///
    /// # Errors
    /// As [`fit`](Self::fit).
    pub fn fit_all(grid: &[Self], rows: &SparseMatrix, labels: &[bool]) -> Result<Vec<Model>> {
        grid.iter().try_for_each(Self::check)?;
        let mut models: Vec<Model> = Vec::with_capacity(grid.len());
        for settings in grid {
            let derived = models.iter().find_map(|model| model.derive(settings));
            models.push(derived.map_or_else(|| settings.fit(rows, labels), Ok)?);
        }
        Ok(models)
    }
}

impl Model {
    /// The settings that it was fitted with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The number of columns that it takes.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The weights of a logistic, SVM or multinomial naive Bayes model.
    pub fn linear(&self) -> Option<&Linear> {
        if let Fitted::Linear(linear) = &self.fitted { Some(linear) } else { None }
    }

    /// Each row's score, which is higher the likelier the row is positive. [`Settings`] gives each kind's scale.
    ///
    /// # Errors
    /// If the rows are not as wide as the training data.
    pub fn scores(&self, rows: &SparseMatrix) -> Result<Vec<f64>> {
        rows.check_width(self.width)?;
        Ok((0..rows.height()).into_par_iter().map(|index| self.score(rows.row(index))).collect())
    }

    /// Each row's probability of being positive, in the same order as the scores.
    ///
    /// # Errors
    /// If the rows are not as wide as the training data.
    pub fn probabilities(&self, rows: &SparseMatrix) -> Result<Vec<f64>> {
        let link: fn(f64) -> f64 = match self.settings.kind() {
            Kind::Logistic | Kind::MultinomialNb | Kind::GaussianNb | Kind::AdaBoost => probability,
            Kind::Svm => |margin| probability(2.0 * margin),
            Kind::Cart | Kind::Knn | Kind::Bagging => |share| share.clamp(0.0, 1.0),
        };
        Ok(self.scores(rows)?.into_iter().map(link).collect())
    }

    fn score(&self, row: Row<'_>) -> f64 {
        match &self.fitted {
            Fitted::Linear(linear) => linear.score(row.iter()),
            Fitted::Gaussian(gaussian) => gaussian.score(row),
            Fitted::Neighbours(neighbours, voters) => neighbours.score(row, *voters),
            Fitted::Forest(forest) => forest.score(row),
        }
    }

    /// The model for other settings on the same data, if this one holds it.
    fn derive(&self, settings: &Settings) -> Option<Self> {
        use Settings::{AdaBoost, Bagging, Cart, Knn};
        let fitted = match (&self.fitted, self.settings, *settings) {
            (Fitted::Neighbours(rows, _), _, Knn { neighbours }) => {
                Fitted::Neighbours(rows.clone(), neighbours)
            }
            (Fitted::Forest(forest), Cart { tree: own }, Cart { tree }) if tree.is_cut_of(&own) => {
                Fitted::Forest(forest.cut(1, tree.max_depth))
            }
            (
                Fitted::Forest(forest),
                Bagging { trees: most, tree: own, seed: used },
                Bagging { trees, tree, seed },
            ) if trees <= most && tree.is_cut_of(&own) && seed == used => {
                Fitted::Forest(forest.cut(trees, tree.max_depth))
            }
            (
                Fitted::Forest(forest),
                AdaBoost { rounds: most, learning_rate: used },
                AdaBoost { rounds, learning_rate },
            ) if rounds <= most && learning_rate == used => Fitted::Forest(forest.cut(rounds, 1)),
            _ => return None,
        };
        Some(Self { settings: *settings, width: self.width, fitted })
    }
}

/// The settings and width of a stored [`Model`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelHeader {
    settings: Settings,
    width: usize,
}

impl Stored for Model {
    type Header = ModelHeader;

    fn to_parts(&self) -> (ModelHeader, Arrays) {
        let arrays = match &self.fitted {
            Fitted::Linear(linear) => linear.to_parts().1,
            Fitted::Gaussian(gaussian) => gaussian.to_arrays(),
            Fitted::Neighbours(neighbours, _) => neighbours.to_arrays(),
            Fitted::Forest(forest) => forest.to_arrays(),
        };
        (ModelHeader { settings: self.settings, width: self.width }, arrays)
    }

    fn from_parts(ModelHeader { settings, width }: ModelHeader, arrays: Arrays) -> Result<Self> {
        use Settings::*;
        settings.check()?;
        let fitted = match settings {
            Logistic { .. } | Svm { .. } | MultinomialNb { .. } => {
                Fitted::Linear(Linear::from_parts(width, arrays)?)
            }
            GaussianNb { .. } => Fitted::Gaussian(Gaussian::from_arrays(width, arrays)?),
            Knn { neighbours } => {
                Fitted::Neighbours(Arc::new(Neighbours::from_arrays(width, arrays)?), neighbours)
            }
            Cart { .. } | Bagging { .. } | AdaBoost { .. } => {
                Fitted::Forest(Forest::from_arrays(width, arrays)?)
            }
        };
        Ok(Self { settings, width, fitted })
    }
}
