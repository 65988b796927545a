//! Tables, for a terminal or as Markdown.

use std::fmt;
use std::ops::Range;

use comfy_table::{CellAlignment, Table, presets};
use paper_corpus::terminal_text;

/// Lines of cells under their heads, if it has any. It displays in aligned columns, each cell on one line.
pub(crate) struct Grid {
    heads: Vec<String>,
    lines: Vec<Vec<String>>,
    /// The columns that are set to the right.
    figures: Range<usize>,
}

impl Grid {
    /// The first column is text, and the others are figures.
    pub fn new(heads: &[&str], lines: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self {
            heads: heads.iter().map(ToString::to_string).collect(),
            lines: lines
                .into_iter()
                .map(|cells| cells.iter().map(|cell| terminal_text(cell)).collect())
                .collect(),
            figures: 1..heads.len(),
        }
    }

    /// Only these columns are figures. The columns after them are not aligned with each other.
    #[cfg(feature = "cli")]
    pub fn with_figures(self, figures: Range<usize>) -> Self {
        Self { figures, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Markdown aligns its columns itself, so nothing is padded. Only the first column may hold a user's text.
    pub fn markdown(&self) -> String {
        let line = |cells: &Vec<String>| format!("| {} | {} |", escaped(&cells[0]), cells[1..].join(" | "));
        let rule = format!("|:--|{}", "--:|".repeat(self.heads.len() - 1));
        Vec::from_iter([line(&self.heads), rule].into_iter().chain(self.lines.iter().map(line))).join("\n")
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = || [&self.heads].into_iter().chain(&self.lines).filter(|cells| !cells.is_empty());
        // What follows the figures may be a user's text of any length, to which no other line should be padded.
        let aligned = self.figures.end;
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .add_rows(rows().map(|cells| Vec::from_iter(cells.iter().take(aligned))));
        for (at, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if self.figures.contains(&at) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        let line = |(start, cells): (String, &Vec<String>)| {
            (start + &cells.get(aligned..).unwrap_or_default().join("  ")).trim_end().to_owned()
        };
        f.write_str(&Vec::from_iter(table.lines().zip(rows()).map(line)).join("\n"))
    }
}

/// Text that Markdown shows as it is.
pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&~$#".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_their_width_on_a_terminal() {
        let lines = [["潮汐", "0.5"], ["a|b", "12.25"], ["none", ""]];
        let grid = Grid::new(&["Model", "F1"], lines.map(|line| line.map(String::from).into()));
        assert_eq!(grid.to_string(), "Model     F1\n潮汐     0.5\na|b    12.25\nnone");
        assert_eq!(
            grid.markdown(),
            "| Model | F1 |\n|:--|--:|\n| 潮汐 | 0.5 |\n| a\\|b | 12.25 |\n| none |  |"
        );
    }

    #[cfg(feature = "cli")]
    #[test]
    fn text_after_the_figures_is_neither_padded_nor_broken() {
        let long = "word ".repeat(20_000) + "end";
        let lines = [["a", "10", &long], ["bcd", "7", "short"]].map(|line| line.map(String::from).into());
        assert_eq!(
            Grid::new(&[], lines).with_figures(1..2).to_string(),
            format!("a    10  {long}\nbcd   7  short")
        );
    }
}
