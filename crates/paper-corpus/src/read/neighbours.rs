//! The files that lie beside a LaTeX paper and are no part of its text: what each of them is.

use std::cell::OnceCell;

use paper_text::prose::letters_and_digits;
use rustc_hash::FxHashSet;

use super::accessory::{Mentions, is_named_as_companion, is_titled_as_companion, never_read};
use super::decode::preview;
use super::detect::Document;
use super::entry::Entry;
use super::expectation::Expectation;
use super::files::{extension, file_name, paper_id};
use super::job::{Depth, Job, Single};
use super::latex;
use super::outcome::Outcome;
use super::project::Project;
use super::survey::{self, Kind, mentions};
use crate::{Placement, Reader, Result, Section, Segmented};

/// Formats of documents that are not read. Any other unknown file in a project is its data or its tools.
const UNREAD_DOCUMENTS: [&str; 12] =
    ["doc", "docx", "odt", "rtf", "html", "htm", "rst", "org", "adoc", "epub", "typ", "rnw"];
const NO_PAPER: &str = "it has no abstract, introduction or conclusion";

pub(super) enum Standing {
    /// It goes with the paper, as this.
    Companion(String),
    /// It cannot be read, for this reason, and may be a paper.
    Unknown(String),
    /// It is a paper with another title.
    Paper,
}

pub(super) struct Neighbour {
    /// Its name in the project.
    pub name: String,
    pub entry: Entry,
    kind: Kind,
    /// Whether it, or a folder above it, is named like slides, figures or a template.
    is_companion: bool,
}

pub(super) struct Neighbours<'a> {
    /// It ignores labels, which would take another pass over a file of records.
    reader: Reader,
    project: &'a Project,
    files: Vec<Neighbour>,
    figures: OnceCell<Mentions>,
}

impl<'a> Neighbours<'a> {
    pub fn of(
        reader: &Reader,
        folder: &Entry,
        project: &'a Project,
        expectation: &Expectation,
    ) -> Result<Self> {
        let mut files = Vec::new();
        let mut pending = vec![(String::new(), folder.children()?, false)];
        while let Some((prefix, children, within_companion)) = pending.pop() {
            for entry in children {
                let name = format!("{prefix}{}", file_name(&entry.path));
                let is_companion = within_companion || is_named_as_companion(&entry.path);
                let is_hidden = never_read(&entry.path).is_some();
                let kind = match entry.on_disk() {
                    Some(path) if expectation.is_spoken_for(path) || expectation.is_being_written(path) => {
                        continue;
                    }
                    _ if !entry.is_folder() || is_hidden => survey::kind(&entry, 0, &reader.limits),
                    _ if entry.is_link() => Kind::Unknown("a link to a folder is not followed here"),
                    _ => match entry.children() {
                        Ok(inside) => {
                            pending.push((name + "/", inside, is_companion));
                            continue;
                        }
                        Err(_) => Kind::Unknown("the folder cannot be listed"),
                    },
                };
                files.push(Neighbour { name, entry, kind, is_companion });
            }
        }
        Ok(Self { reader: reader.clone().without_labels(), project, files, figures: OnceCell::new() })
    }

    /// Each file that the paper `main`, whose root file is `root`, did not use. Files are read only as they are
    /// asked for.
    pub fn judged(&self, root: &str, main: &Segmented) -> impl Iterator<Item = (&Neighbour, Standing)> {
        let sources: FxHashSet<String> = self.latex().map(|entry| paper_id(&entry.path)).collect();
        let unused =
            self.files.iter().filter(move |file| file.name != root && !self.project.was_found(&file.name));
        unused.map(move |file| {
            let companion = |reason: &str| Standing::Companion(reason.into());
            let path = &file.entry.path;
            let standing = match file.kind {
                Kind::Support(reason) | Kind::Clutter(reason) => companion(reason),
                Kind::Fragment => companion("LaTeX that is no part of the paper's prose"),
                Kind::Foreign if sources.contains(&paper_id(path)) => {
                    companion("another form of LaTeX beside it")
                }
                Kind::Foreign if self.figures().has(path) => companion("a figure"),
                // A journal's package names the article's PDF and its supplements after it.
                Kind::Foreign
                    if root.strip_suffix(".nxml").is_some_and(|stem| file.name.starts_with(stem)) =>
                {
                    companion("the article's PDF or a supplement")
                }
                _ if file.is_companion => companion("by its name, it goes with the paper"),
                Kind::Unknown(reason)
                    if file.entry.is_folder() || UNREAD_DOCUMENTS.contains(&&*extension(path)) =>
                {
                    Standing::Unknown(reason.into())
                }
                Kind::Unknown(_) => companion("a kind of file that is not read"),
                _ => self.by_content(file, root, main),
            };
            (file, standing)
        })
    }

    fn latex(&self) -> impl Iterator<Item = &Entry> {
        self.files
            .iter()
            .filter(|file| matches!(file.kind, Kind::Root | Kind::Fragment))
            .map(|file| &file.entry)
    }

    fn figures(&self) -> &Mentions {
        self.figures.get_or_init(|| mentions(self.latex(), &self.reader.limits))
    }

    fn by_content(&self, file: &Neighbour, root: &str, main: &Segmented) -> Standing {
        let is_latex = file.kind == Kind::Root;
        let is_for_slides = || {
            let stream = file.entry.open(&self.reader.limits);
            stream
                .is_ok_and(|stream| preview(&stream.head).is_ok_and(|text| latex::is_of_another_class(&text)))
        };
        if is_latex && is_for_slides() {
            return Standing::Companion("slides, a poster or a letter".into());
        }
        let (other, has_more) = match self.first_paper(&file.entry) {
            Ok((Outcome::Paper(_, other), has_more)) => (other, has_more),
            Ok((Outcome::PassedOver(passed), _)) => return Standing::Companion(passed.reason),
            Err(error) => {
                let may_be_papers = ["md", "qmd", "rmd", "jsonl", "zip", "gz", "tgz", "tar"];
                let extension = extension(&file.entry.path);
                let is_doubtful =
                    is_latex || [&UNREAD_DOCUMENTS[..], &may_be_papers].concat().contains(&&*extension);
                let message = error.to_string();
                let reason = message.split_once(": ").map_or(&*message, |(_, cause)| cause).to_owned();
                return if is_doubtful { Standing::Unknown(reason) } else { Standing::Companion(reason) };
            }
        };
        if is_titled_as_companion(&other.paper.title) {
            Standing::Companion("by its title, it goes with the paper".into())
        } else if !has_more && is_same_paper(&other, main) {
            Standing::Companion(format!("another version of `{root}`"))
        } else if is_like_a_paper(&other) || (is_latex && !is_like_a_paper(main)) {
            Standing::Paper
        } else {
            Standing::Companion(NO_PAPER.into())
        }
    }

    /// What the file's first record or its document gives, and whether more follow.
    fn first_paper(&self, entry: &Entry) -> Result<(Outcome, bool)> {
        let mut jobs = self.reader.file_jobs(entry, Depth { folders: 1, archives: 0 })?;
        let first = match jobs.next().expect("a file gives a job or an error")? {
            Job::Single(single) => single.run(&self.reader)?,
            Job::Bundle(archive, _) => {
                Single::Document(archive.unpacked(&self.reader.limits)?.0, Document::Latex)
                    .run(&self.reader)?
            }
            Job::PassedOver(passed) => passed.into(),
        };
        Ok((first, jobs.next().is_some()))
    }
}

fn is_same_paper(one: &Segmented, other: &Segmented) -> bool {
    let text = |read: &Segmented, section| letters_and_digits(&read.paper.section(section).concat());
    let has_titles = !one.paper.title.is_empty() && !other.paper.title.is_empty();
    let telling = if has_titles { Section::Title } else { Section::Abstract };
    !text(one, telling).is_empty() && text(one, telling) == text(other, telling)
}

/// Notes have headings too, but not these. An abstract may be a guess unless there is no heading at all, as in a
/// record.
fn is_like_a_paper(read: &Segmented) -> bool {
    let telling = [Section::Abstract, Section::Introduction, Section::Conclusion].map(Placement::Section);
    let is_guessed = read.warnings.iter().any(|warning| warning.starts_with("no abstract"));
    read.headings.iter().any(|heading| telling.contains(&heading.placement))
        || (!read.paper.r#abstract.is_empty() && !is_guessed)
}
