//! The rows of the three files, checked before any training.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use mhcnn::{Document, Field, Target, Tokenizer};
use paper_corpus::table::Table;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::Result;

/// A column is read as many sentences if a tenth of its cells have more words than this.
const LONGEST_RUN: usize = 100;

pub struct Row {
    /// One for each of the data's columns.
    pub texts: Vec<String>,
    pub target: Target,
}

impl Row {
    pub fn class(&self) -> Option<&str> {
        if let Target::Class(class) = &self.target { Some(class) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Target::Number(number) = self.target { Some(number) } else { None }
    }
}

pub struct Data {
    pub columns: Vec<String>,
    pub train: Vec<Row>,
    pub validation: Vec<Row>,
    pub test: Vec<Row>,
    pub is_synthetic: bool,
}

impl Data {
    pub fn read(
        train: &Path,
        validation: Option<&Path>,
        test: &Path,
        label: &str,
        numeric: bool,
    ) -> Result<Self> {
        let table = table_at(train)?;
        let label_column = table.column(label)?;
        // A column without a name is the index that pandas and R write.
        let is_id = |name: &str| name.is_empty() || name.eq_ignore_ascii_case("id");
        let is_text = |&(column, name): &(usize, &String)| column != label_column && !is_id(name);
        let columns =
            Vec::from_iter(table.headers().iter().enumerate().filter(is_text).map(|(_, name)| name.clone()));
        if columns.is_empty() {
            return Err(format!("{}: it has no column of text beside {label:?}", train.display()).into());
        }
        let layout = Layout { columns: &columns, label, numeric };
        let all = layout.rows(train, &table, None)?;
        if all.iter().all(|row| row.target == all[0].target) {
            let what = if numeric { "number" } else { "class" };
            let cause = format!("every row has the same {what} in {label:?}, and at least two are needed");
            return Err(format!("{}: {cause}", train.display()).into());
        }

        let known = HashSet::from_iter(all.iter().filter_map(Row::class));
        let read = |path: &Path| layout.rows(path, &table_at(path)?, Some(&known));
        let test = read(test)?;
        let (train, validation) = match validation.map(read).transpose()? {
            Some(validation) => (all, validation),
            None => hold_out(all).ok_or_else(|| {
                format!(
                    "{}: its rows are too few, or too alike, to hold a tenth out; give `--validation`",
                    train.display()
                )
            })?,
        };
        Ok(Self { columns, train, validation, test, is_synthetic: false })
    }

    pub fn fields(&self) -> Vec<Field> {
        let field = |(column, name): (usize, &String)| {
            let is_long =
                |row: &&Row| Tokenizer::General.tokens(&row.texts[column]).nth(LONGEST_RUN).is_some();
            let long = self.train.iter().filter(is_long).count();
            if 10 * long > self.train.len() { Field::text(name) } else { Field::sentence(name) }
        };
        self.columns.iter().enumerate().map(field).collect()
    }

    pub fn examples(&self, rows: &[Row]) -> Vec<(Document, Target)> {
        let example = |row: &Row| {
            let cells = self.columns.iter().zip(&row.texts);
            let document =
                cells.fold(Document::new(), |document, (name, text)| document.with_text(name, text));
            (document, row.target.clone())
        };
        rows.iter().map(example).collect()
    }
}

fn table_at(path: &Path) -> Result<Table> {
    let table = Table::read(path)?;
    if let Some(warning) = table.warning() {
        eprintln!("warning: {warning}");
    }
    Ok(table)
}

/// What every file must have.
struct Layout<'a> {
    columns: &'a [String],
    label: &'a str,
    numeric: bool,
}

impl Layout<'_> {
    fn rows(&self, path: &Path, table: &Table, known: Option<&HashSet<&str>>) -> Result<Vec<Row>> {
        let label_column = table.column(self.label)?;
        let text_columns =
            self.columns.iter().map(|name| table.column(name)).collect::<paper_corpus::Result<Vec<_>>>()?;
        let mut rows = Vec::new();
        for row in table.rows() {
            let cells = row.cells();
            let target = self.target(&cells[label_column], known);
            let target =
                target.map_err(|cause| format!("{}: the column {:?} {cause}", row.place(), self.label))?;
            rows.push(Row {
                texts: text_columns.iter().map(|&column| cells[column].clone()).collect(),
                target,
            });
        }
        if rows.is_empty() {
            return Err(format!("{}: it has a header but no row", path.display()).into());
        }
        Ok(rows)
    }

    fn target(&self, cell: &str, known: Option<&HashSet<&str>>) -> std::result::Result<Target, String> {
        if cell.is_empty() {
            return Err("is empty".into());
        }
        if self.numeric {
            let number = cell.parse::<f64>().ok().filter(|number| number.is_finite());
            return number
                .map(Target::Number)
                .ok_or(format!("has {cell:?}, which is not a finite number such as 3.5"));
        }
        // pandas writes the class 1 as "1.0" once a column has had a gap.
        let cell = cell.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell);
        if known.is_some_and(|known| !known.contains(cell)) {
            return Err(format!("has the class {cell:?}, which no training row has"));
        }
        Ok(cell.into())
    }
}

/// Takes every tenth row of each class for validation, from its second on. `None` if those would not differ.
fn hold_out(mut rows: Vec<Row>) -> Option<(Vec<Row>, Vec<Row>)> {
    rows.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let mut seen = HashMap::<Option<String>, usize>::new();
    let (validation, train): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| {
        let count = seen.entry(row.class().map(str::to_owned)).or_default();
        *count += 1;
        *count % 10 == 2
    });
    validation.iter().any(|row| row.target != validation[0].target).then_some((train, validation))
}
