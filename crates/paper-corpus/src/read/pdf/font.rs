//! What a font's name says about the text set in it.

use std::ops::Index;

use rustc_hash::FxHashMap;

// Parts of names, in lower case. TeX's fonts say little in their descriptors.
#[rustfmt::skip]
const MATHS: &[&str] = &[
    "math", "cmmi", "cmsy", "cmbsy", "cmex", "msam", "msbm", "eufm", "eufb", "eusm", "eurm", "euex", "rsfs", "txmi",
    "txsy", "txex", "txbmi", "txbsy", "pxmi", "pxsy", "pxex", "pxbmi", "mtmi", "mtsy", "mtex", "mt2", "bbm", "bbold",
    "dsrom", "stmary", "lasy", "wasy", "esint", "mnsymbol", "ntxmi", "ntxsy", "ntxex",
];
#[rustfmt::skip]
const BOLD: &[&str] = &[
    "bold", "-medi", "demi", "black", "heavy", "cmbx", "cmb10", "cmssbx", "sfbx", "sfbi", "sfsx", "sfrb", "sfxc",
    "libertinetb", "libertinetz", "libertineob", "biolinumtb", "biolinumob", "-bd", ".b",
];
const ITALIC: &[&str] = &["ital", "obli", "slant", "cmti", "cmsl", "cmbxti", "sfti", "sfsl", "-it", ".i"];
#[rustfmt::skip]
const MONOSPACED: &[&str] = &[
    "mono", "nimbusmon", "courier", "consol", "menlo", "cmtt", "cmsltt", "cmitt", "sftt", "xtt", "typewriter",
    "cursor", "sourcecode", "firacode",
];
const SMALL_CAPITALS: &[&str] = &["cmcsc", "sfcc", "sfxc", "caps", "-sc"];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FontId(usize);

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Font {
    /// In lower case, without the marks of a subset or a size.
    pub name: String,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_monospaced: bool,
    pub is_small_capitals: bool,
    pub is_maths: bool,
}

impl Font {
    /// The font as its name alone describes it.
    pub fn named(name: &str) -> Self {
        let name = name.split_once('+').filter(|(tag, _)| tag.len() == 6).map_or(name, |(_, rest)| rest);
        // Ghostscript numbers the copies of a font after a tilde, and Elsevier its parts after a plus.
        let name = name.split(['~', '+']).next().unwrap_or(name).to_lowercase();
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        Self {
            is_bold: has(BOLD) && !name.contains("medium"),
            is_italic: has(ITALIC),
            is_monospaced: has(MONOSPACED) && !name.contains("monotype"),
            is_small_capitals: has(SMALL_CAPITALS),
            is_maths: has(MATHS),
            // TeX's fonts have a cut for each size, which are one face to the eye.
            name: if ["cm", "sf", "lm"].iter().any(|start| name.starts_with(start)) {
                name.replace(|c: char| c.is_ascii_digit(), "")
            } else {
                name
            },
        }
    }
}

/// A document's fonts. Subsets of one font are one font.
#[derive(Debug, Default)]
pub(super) struct Fonts {
    fonts: Vec<Font>,
    by_name: FxHashMap<String, FontId>,
}

impl Fonts {
    pub fn add(&mut self, font: Font) -> FontId {
        *self.by_name.entry(font.name.clone()).or_insert_with(|| {
            self.fonts.push(font);
            FontId(self.fonts.len() - 1)
        })
    }

    /// Where the text is in another typeface, TeX still takes a formula's digits and brackets from Computer Modern.
    pub fn set_text_font(&mut self, text: FontId) {
        if !self[text].name.starts_with("cm") {
            let roman = |font: &&mut Font| font.name.starts_with("cmr") || font.name.starts_with("cmbx");
            self.fonts.iter_mut().filter(roman).for_each(|font| font.is_maths = true);
        }
    }
}

impl Index<FontId> for Fonts {
    type Output = Font;

    fn index(&self, id: FontId) -> &Font {
        &self.fonts[id.0]
    }
}
