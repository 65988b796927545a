//! What to tell the user when a PDF could not be read whole.

use super::glyphs::Legibility;

const NO_TEXT: &str = "this PDF has no text: it is a scan, or its letters are drawn as shapes; \
    add a text layer by OCR (`ocrmypdf scan.pdf paper.pdf`) and pass that";
const ILLEGIBLE: &str = "this PDF's fonts do not say which letters they draw, so its text cannot be read; \
    replace the text by OCR (`ocrmypdf --force-ocr odd.pdf paper.pdf`) and pass that";
const DAMAGED: &str = "no page of this PDF could be read; download or export it again";
/// A scan may have a line of text on each page, such as a library's stamp.
const MOST_CHARACTERS_OF_A_STAMP: usize = 150;
const MOST_LISTED_PAGES: usize = 8;

/// What was found of a document's pages. Their numbers are counted from 1.
#[derive(Debug, Default)]
pub(super) struct Faults {
    pub pages: usize,
    pub declared_pages: usize,
    pub damaged: Vec<usize>,
    /// The characters on each page.
    pub lengths: Vec<usize>,
    pub legibility: Legibility,
}

impl Faults {
    /// The warnings, or why the paper is refused.
    pub fn verdict(&self) -> Result<Vec<String>, &'static str> {
        let Legibility { characters, unknown } = self.legibility;
        let is_stamped =
            self.pages > 2 && self.lengths.iter().all(|&length| length <= MOST_CHARACTERS_OF_A_STAMP);
        if self.lengths.iter().all(|&length| length == 0) || (is_stamped && self.damaged.is_empty()) {
            return Err(if self.damaged.is_empty() { NO_TEXT } else { DAMAGED });
        }
        if 2 * unknown > characters {
            return Err(ILLEGIBLE);
        }
        let mut warnings = Vec::new();
        if self.declared_pages > self.pages {
            let missing = self.declared_pages - self.pages;
            warnings.push(format!(
                "the file is damaged: it lacks {missing} of its {} pages",
                self.declared_pages
            ));
        }
        if !self.damaged.is_empty() {
            warnings.push(format!("some or all of {} could not be read", listed(&self.damaged)));
        }
        let blank = (1..)
            .zip(&self.lengths)
            .filter(|(page, length)| **length == 0 && self.damaged.binary_search(page).is_err());
        let blank: Vec<usize> = blank.map(|(page, _)| page).collect();
        if !blank.is_empty() {
            warnings.push(format!("no text was found on {}; a scanned page needs OCR", listed(&blank)));
        }
        // A few are the bullets and symbols of any paper.
        if unknown * 200 > characters {
            warnings
                .push(format!("{unknown} of {characters} glyphs have no known character and were left out"));
        }
        Ok(warnings)
    }
}

/// "page 3", or "pages 3, 5 and 2 more".
fn listed(pages: &[usize]) -> String {
    let shown: Vec<String> = pages.iter().take(MOST_LISTED_PAGES).map(usize::to_string).collect();
    match pages.len() {
        1 => format!("page {}", shown[0]),
        count if count == shown.len() => format!("pages {}", shown.join(", ")),
        count => format!("pages {} and {} more", shown.join(", "), count - shown.len()),
    }
}
