//! Files and folders that go with papers and are none. A whole name tells, never its start: `LICENSE` is a
//! licence, and `license-plates.md` a paper.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::files::{extension, file_name, paper_id};

const NOTICES: &str = "readme 00readme license licence licenses license-mit license-apache license_mit changelog \
    changes copying contributing notice code_of_conduct";
const CLUTTER: &str = "__macosx __pycache__ desktop.ini thumbs.db";
const IMAGES: &str = "png jpg jpeg gif tif tiff bmp webp svg eps ps ico mp4 mov";
const TYPESETTING: &str = "bib bbl blg bst bcf bbx cbx cls clo sty def cfg fd dtx ins aux log out toc lof lot fls \
    fdb_latexmk synctex nav snm spl dvi idx ind ilg tikz pgf pdf_tex ttf otf pfb tfm csl css";
const PROGRAMS: &str = "py r m jl sh bat c h cpp rs js lua toml yaml yml ini lock npy npz pkl pt safetensors";
const BUILD_FILES: &str = "makefile latexmkrc dockerfile";

const FIGURES: &str = "fig figs figure figures image images img imgs plot plots graphic graphics pic pics pictures \
    diagrams tikz logo logos";
/// What else a project holds besides its paper.
const COMPANIONS: &str = "appendix appendices supp suppl supplement supplements supplementary supplemental si \
    rebuttal response responses reply cover letter coverletter poster posters slide slides talk talks \
    presentation old backup backups copy diff highlights template templates sample samples";
/// Words that may stand beside those.
const FILLERS: &str = "main paper material materials information info to the of and reviewer reviewers review \
    reviews editor author final new v version file files latex tex pdf doc docx odt rtf ppt pptx master";
const COMPANION_TITLES: [&str; 15] = [
    "formatting instructions",
    "instructions for authors",
    "author guidelines",
    "guidelines for author",
    "bare demo",
    "paper title",
    "contribution title",
    "the name of the title",
    "supplementary material",
    "supplemental material",
    "supplementary information",
    "supporting information",
    "response to reviewer",
    "response to the reviewer",
    "cover letter",
];
const COMPANION_TITLE_STARTS: [&str; 5] =
    ["appendix", "appendices", "supplement to", "rebuttal", "author response"];

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word && !word.is_empty())
}

/// Why a file or a folder of this name is no input at all.
pub(crate) fn never_read(path: &Path) -> Option<&'static str> {
    let name = file_name(path).to_lowercase();
    if name.starts_with('.') {
        Some("a hidden file")
    } else if is_among(CLUTTER, &name) {
        Some("a file of the system's")
    } else {
        is_among(NOTICES, name.split('.').next().unwrap_or_default())
            .then_some("a README, licence or the like")
    }
}

/// What a file is, if its extension tells that it supports a paper.
pub(super) fn support(path: &Path) -> Option<&'static str> {
    let name = file_name(path).to_lowercase();
    let extension = extension(Path::new(name.trim_end_matches(".gz")));
    let kinds =
        [(IMAGES, "an image"), (TYPESETTING, "a file for typesetting"), (PROGRAMS, "code, settings or data")];
    let listed = kinds.into_iter().find(|(list, _)| is_among(list, &extension)).map(|(_, kind)| kind);
    listed.or_else(|| is_among(BUILD_FILES, &name).then_some("code, settings or data"))
}

/// Whether all of the name's words are of `list` or fillers, as in `cover-letter` and `figs2`.
fn is_named_wholly(path: &Path, list: &str) -> bool {
    let name = paper_id(path).to_lowercase();
    let words = || name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words().any(|word| is_among(list, word))
        && words().all(|word| word.len() == 1 || is_among(list, word) || is_among(FILLERS, word))
}

pub(super) fn is_named_as_figures(path: &Path) -> bool {
    is_named_wholly(path, FIGURES)
}

/// Whether it is named as something that lies beside a paper, such as `slides` or `response_to_reviewers.docx`.
pub(super) fn is_named_as_companion(path: &Path) -> bool {
    is_named_as_figures(path) || is_named_wholly(path, COMPANIONS)
}

/// Whether a document's title is that of a venue's kit, a supplement or a letter.
pub(super) fn is_titled_as_companion(title: &str) -> bool {
    let title = title.to_lowercase();
    let is_kit = title.starts_with("instructions for")
        && ["proceedings", "submission"].iter().any(|word| title.contains(word));
    is_kit
        || COMPANION_TITLES.iter().any(|part| title.contains(part))
        || COMPANION_TITLE_STARTS.iter().any(|start| title.starts_with(start))
}

/// The files that some LaTeX names in braces, as in `\includegraphics{plots/loss}`.
#[derive(Default)]
pub(super) struct Mentions(FxHashSet<String>);

impl Mentions {
    pub fn add(&mut self, latex: &str) {
        const COMMANDS: [&str; 4] = ["\\includegraphics", "\\includepdf", "\\plotone", "\\begin{overpic}"];
        for (start, command) in COMMANDS.iter().flat_map(|command| latex.match_indices(command)) {
            let after = &latex[start + command.len()..];
            let near = &after[..after.floor_char_boundary(400)];
            let names = near.split('{').skip(1).take(2).filter_map(|group| group.split('}').next());
            self.0.extend(names.filter(|name| !name.is_empty()).map(|name| paper_id(Path::new(name.trim()))));
        }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains(&paper_id(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_name_tells() {
        for name in ["README.md", "readme.zh.md", "LICENSE", "00README.XXX", ".git", "Thumbs.db"] {
            assert!(never_read(name.as_ref()).is_some(), "{name}");
        }
        for name in
            ["slides", "cover-letter.tex", "Response_to_Reviewers.docx", "appendix_A", "figs2", "main_old"]
        {
            assert!(is_named_as_companion(name.as_ref()), "{name}");
        }
        let papers = "readme-generation.md license-plates.md copying-in-lstms.tex supply-chains old-growth-forests \
            sample-efficiency.tex posterior fighting-spam talking-heads coverage paper";
        for name in papers.split(' ').map(Path::new) {
            assert!(never_read(name).is_none() && !is_named_as_companion(name), "{name:?}");
        }
    }
}
