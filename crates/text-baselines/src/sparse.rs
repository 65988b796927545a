//! A sparse matrix in compressed rows.

use crate::storage::check_offsets;
use crate::{Arrays, Error, Result, Stored};

/// A matrix that keeps only its non-zero values, row by row (CSR). Every value is finite.
#[derive(Debug, Clone, PartialEq)]
pub struct SparseMatrix {
    width: usize,
    offsets: Vec<u32>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

/// One row of a [`SparseMatrix`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Row<'a> {
    columns: &'a [u32],
    values: &'a [f32],
}

impl SparseMatrix {
    /// A matrix of `width` columns from each row's `(column, value)` pairs. Zeros are dropped.
    ///
    /// # Errors
    /// If a row's columns do not rise or reach `width`, a value is not finite, or the rows, columns or values
    /// number 2³² or more.
    pub fn from_rows<R>(width: usize, rows: impl IntoIterator<Item = R>) -> Result<Self>
    where
        R: IntoIterator<Item = (u32, f32)>,
    {
        crate::error::check_setting("width", width, u32::try_from(width).is_ok(), "below 2^32")?;
        let mut matrix = Self { width, offsets: vec![0], columns: Vec::new(), values: Vec::new() };
        for (index, row) in rows.into_iter().enumerate() {
            matrix.push(row).map_err(|cause| Error::Row { row: index + 1, cause })?;
        }
        Ok(matrix)
    }

    fn push(&mut self, row: impl IntoIterator<Item = (u32, f32)>) -> Result<(), String> {
        let mut previous = None;
        for (column, value) in row {
            if column as usize >= self.width {
                return Err(format!("column {column} is outside a matrix of width {}", self.width));
            } else if previous.replace(column) >= Some(column) {
                return Err(format!("column {column} is repeated or out of order"));
            } else if !value.is_finite() {
                return Err(format!("column {column} is {value}, which is not a finite number"));
            } else if value != 0.0 {
                self.columns.push(column);
                self.values.push(value);
            }
        }
        if self.values.len().max(self.offsets.len()) > u32::MAX as usize {
            return Err("a matrix holds fewer than 2^32 rows and values".to_owned());
        }
        self.offsets.push(self.values.len() as u32);
        Ok(())
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// One row.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn row(&self, index: usize) -> Row<'_> {
        let range = self.offsets[index] as usize..self.offsets[index + 1] as usize;
        Row { columns: &self.columns[range.clone()], values: &self.values[range] }
    }

    /// Every row, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.height()).map(|index| self.row(index))
    }

    /// The matrix with rows and columns exchanged.
    pub(crate) fn transposed(&self) -> Self {
        let mut offsets = vec![0; self.width + 1];
        for &column in &self.columns {
            offsets[column as usize + 1] += 1;
        }
        for column in 0..self.width {
            offsets[column + 1] += offsets[column];
        }
        let mut next = offsets.clone();
        let mut columns = vec![0; self.values.len()];
        let mut values = vec![0.0; self.values.len()];
        for (index, row) in self.rows().enumerate() {
            for (column, value) in row.iter() {
                let slot = &mut next[column as usize];
                columns[*slot as usize] = index as u32;
                values[*slot as usize] = value;
                *slot += 1;
            }
        }
        Self { width: self.height(), offsets, columns, values }
    }

    /// Refuses a matrix that is not as wide as a model's training data.
    pub(crate) fn check_width(&self, expected: usize) -> Result<()> {
        if self.width == expected { Ok(()) } else { Err(Error::Width { expected, found: self.width }) }
    }
}

impl Stored for SparseMatrix {
    /// The width.
    type Header = usize;

    fn to_parts(&self) -> (usize, Arrays) {
        let arrays =
            Arrays::default().with("offsets", self.offsets.clone()).with("columns", self.columns.clone());
        (self.width, arrays.with("values", self.values.clone()))
    }

    fn from_parts(width: usize, mut arrays: Arrays) -> Result<Self> {
        let offsets = arrays.take_u32("offsets", None)?;
        let values = arrays.take_f32("values", None)?;
        let columns = arrays.take_u32("columns", Some(values.len()))?;
        check_offsets("offsets", &offsets, values.len())?;
        let unchecked = Self { width, offsets, columns, values };
        Self::from_rows(width, unchecked.rows().map(Row::iter))
            .map_err(|error| Error::damaged("columns", error))
    }
}

impl<'a> Row<'a> {
    /// The non-zero `(column, value)` pairs, by rising column.
    pub fn iter(self) -> impl ExactSizeIterator<Item = (u32, f32)> + 'a {
        self.columns.iter().copied().zip(self.values.iter().copied())
    }

    /// The value in a column, which is zero unless it is kept.
    pub fn get(self, column: u32) -> f32 {
        self.columns.binary_search(&column).map_or(0.0, |index| self.values[index])
    }

    pub(crate) fn norm(self) -> f64 {
        self.values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt()
    }

    pub(crate) fn dot<T: Copy + Into<f64>>(self, dense: &[T]) -> f64 {
        let term = |column: u32, value: f32| dense[column as usize].into() * f64::from(value);
        let (columns, last_columns) = self.columns.as_chunks::<4>();
        let (values, last_values) = self.values.as_chunks::<4>();
        // Four sums, so that an addition need not wait for the one before.
        let mut sums = [0.0; 4];
        for (columns, values) in columns.iter().zip(values) {
            for lane in 0..4 {
                sums[lane] += term(columns[lane], values[lane]);
            }
        }
        last_columns.iter().zip(last_values).map(|(&column, &value)| term(column, value)).chain(sums).sum()
    }

    /// Adds `factor` times this row to `dense`.
    pub(crate) fn add_to(self, dense: &mut [f64], factor: f64) {
        for (column, value) in self.iter() {
            dense[column as usize] += factor * f64::from(value);
        }
    }
}
