//! A paper's sentences as tf-idf rows.

use text_baselines::{TfIdf, TfIdfSettings};

type Vector = Vec<(u32, f32)>;

/// The sentences as tf-idf rows, with the paper as the whole collection.
pub(super) struct Vectors {
    /// `None` if no sentence has a term.
    tfidf: Option<TfIdf>,
    /// A further factor for each column.
    factors: Vec<f32>,
    rows: Vec<Vector>,
}

impl Vectors {
    pub fn new<D>(sentences: impl ExactSizeIterator<Item = D>, factor: impl Fn(&str) -> f64) -> Self
    where
        D: IntoIterator<Item: AsRef<str>> + Send,
    {
        let empty = vec![Vec::new(); sentences.len()];
        let Ok((tfidf, rows)) = TfIdfSettings::default().with_sublinear(true).fit(sentences) else {
            return Self { tfidf: None, factors: Vec::new(), rows: empty };
        };
        let of_column = |column| tfidf.term(column).map_or(1.0, |term| factor(term[0]) as f32);
        let factors: Vec<f32> = (0..tfidf.width() as u32).map(of_column).collect();
        let rows = rows.rows().map(|row| rescaled(row.iter(), &factors)).collect();
        Self { tfidf: Some(tfidf), factors, rows }
    }

    pub fn row(&self, text: impl IntoIterator<Item: AsRef<str>>) -> Vector {
        self.tfidf.as_ref().map(|tfidf| rescaled(tfidf.row(text), &self.factors)).unwrap_or_default()
    }

    /// Each sentence's cosine with a text.
    pub fn cosines(&self, text: impl IntoIterator<Item: AsRef<str>>) -> Vec<f64> {
        self.products(&self.row(text))
    }

    /// Each sentence's summed cosines with the others.
    pub fn centralities(&self) -> Vec<f64> {
        self.products(self.rows.iter().flatten()).into_iter().map(|sum| (sum - 1.0).max(0.0)).collect()
    }

    /// Each sentence's dot product with the sum of some `(column, value)` pairs.
    pub fn products<'a>(&self, entries: impl IntoIterator<Item = &'a (u32, f32)>) -> Vec<f64> {
        let mut dense = vec![0.0; self.factors.len()];
        entries.into_iter().for_each(|&(column, value)| dense[column as usize] += f64::from(value));
        let product =
            |row: &Vector| row.iter().map(|&(at, value)| dense[at as usize] * f64::from(value)).sum();
        self.rows.iter().map(product).collect()
    }
}

/// The row times positive factors, and of length 1 again.
fn rescaled(row: impl IntoIterator<Item = (u32, f32)>, factors: &[f32]) -> Vector {
    let mut row: Vector = row.into_iter().map(|(at, value)| (at, value * factors[at as usize])).collect();
    let length = row.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
    row.iter_mut().for_each(|(_, value)| *value /= length);
    row
}
