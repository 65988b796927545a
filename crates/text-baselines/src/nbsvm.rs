//! NBSVM (Wang and Manning, 2012) for any number of labels.

use serde::{Deserialize, Serialize};

use crate::error::{check_positive, check_setting};
use crate::{Arrays, Error, Linear, Result, SparseMatrix, Stored};

/// How to fit an [`Nbsvm`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NbsvmSettings {
    /// Added to each column's sum in both classes. The default is 1.
    pub alpha: f64,
    /// The weight of the SVM's loss against its penalty. The default is 1.
    pub c: f64,
    /// The SVM's share of the final weights; the rest is their mean magnitude, which leans on naive Bayes.
    /// The default is 1, the SVM alone.
    pub beta: f64,
}

impl Default for NbsvmSettings {
    fn default() -> Self {
        Self { alpha: 1.0, c: 1.0, beta: 1.0 }
    }
}

impl NbsvmSettings {
    /// Names the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        check_positive("alpha", self.alpha)?;
        check_positive("c", self.c)?;
        check_setting("beta", self.beta, (0.0..=1.0).contains(&self.beta), "between 0 and 1")
    }

    /// Fits one SVM for each label, on the rows scaled by that label's naive Bayes log-count ratios.
    /// `labels` says for each row which labels it has. One that all rows have, or none, always scores 1 or -1.
    ///
    /// # Errors
    /// If a setting is out of range, a value is negative, or there is not one equally long list for each row.
    pub fn fit(&self, rows: &SparseMatrix, labels: &[impl AsRef<[bool]>]) -> Result<Nbsvm> {
        self.check()?;
        if rows.height() != labels.len() {
            return Err(Error::LabelCount { rows: rows.height(), labels: labels.len() });
        }
        let count = labels.first().ok_or(Error::OneClass { positives: 0, labels: 0 })?.as_ref().len();
        if let Some(index) = labels.iter().position(|row| row.as_ref().len() != count) {
            let cause = format!("it has {} labels, and the first row {count}", labels[index].as_ref().len());
            return Err(Error::Row { row: index + 1, cause });
        }
        let column = |label: usize| labels.iter().map(|row| row.as_ref()[label]).collect::<Vec<_>>();
        let models = (0..count).map(|label| self.fit_one(rows, &column(label))).collect::<Result<_>>()?;
        Ok(Nbsvm { width: rows.width(), models })
    }

    fn fit_one(&self, rows: &SparseMatrix, labels: &[bool]) -> Result<Linear> {
        if !labels.contains(&!labels[0]) {
            return Ok(Linear::new(vec![0.0; rows.width()], if labels[0] { 1.0 } else { -1.0 }));
        }
        let bayes = Linear::multinomial_nb(rows, labels, self.alpha)?;
        let ratios = bayes.weights();
        let scaled = rows.rows().map(|row| row.iter().map(|(at, value)| (at, value * ratios[at as usize])));
        let svm = Linear::svm(&SparseMatrix::from_rows(rows.width(), scaled)?, labels, self.c)?;
        let weights = || svm.weights().iter().map(|&weight| f64::from(weight));
        let mean = weights().map(f64::abs).sum::<f64>() / rows.width() as f64;
        // With the ratios folded into the weights, scoring needs no scaled copy of a row.
        let mixed = weights().map(|weight| self.beta * weight + (1.0 - self.beta) * mean);
        let folded = mixed.zip(ratios).map(|(weight, &ratio)| weight * f64::from(ratio));
        Ok(Linear::new(folded, self.beta * f64::from(svm.intercept())))
    }
}

/// A fitted multi-label classifier.
///
/// ```
/// use text_baselines::{NbsvmSettings, TfIdfSettings};
///
/// let texts = ["we parse", "we gain", "we parse and gain", "we rest"].map(str::split_whitespace);
/// let (tfidf, rows) = TfIdfSettings::default().fit(texts)?;
/// let mut settings = NbsvmSettings::default();
/// settings.c = 100.0;
/// let model = settings.fit(&rows, &[[true, false], [false, true], [true, true], [false, false]])?;
/// let margins = model.margins(tfidf.row(["they", "parse"]));
/// assert!(margins[0] > 0.0 && margins[1] < 0.0);
/// # Ok::<(), text_baselines::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Nbsvm {
    width: usize,
    models: Vec<Linear>,
}

impl Nbsvm {
    /// The number of columns that it takes.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of labels.
    pub fn labels(&self) -> usize {
        self.models.len()
    }

    /// Each label's margin for a row of `(column, value)` pairs. Above 0, the row has the label.
    pub fn margins(&self, row: impl IntoIterator<Item = (u32, f32)>) -> Vec<f64> {
        let row: Vec<_> = row.into_iter().collect();
        self.models.iter().map(|model| model.score(row.iter().copied())).collect()
    }
}

/// The shape of a stored [`Nbsvm`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NbsvmHeader {
    width: usize,
    labels: usize,
}

impl Stored for Nbsvm {
    type Header = NbsvmHeader;

    fn to_parts(&self) -> (NbsvmHeader, Arrays) {
        let add = |arrays: Arrays, (label, model): (usize, &Linear)| {
            arrays.with_nested(&label.to_string(), model.to_parts().1)
        };
        let arrays = self.models.iter().enumerate().fold(Arrays::default(), add);
        (NbsvmHeader { width: self.width, labels: self.labels() }, arrays)
    }

    fn from_parts(NbsvmHeader { width, labels }: NbsvmHeader, mut arrays: Arrays) -> Result<Self> {
        let model = |label: usize| Linear::from_parts(width, arrays.take_nested(&label.to_string()));
        Ok(Self { width, models: (0..labels).map(model).collect::<Result<_>>()? })
    }
}
