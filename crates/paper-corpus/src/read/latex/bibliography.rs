//! The paper's bibliography: from `thebibliography`, a `.bbl` file, or BibTeX files.

use paper_text::prose::single_spaced;
use rustc_hash::FxHashSet;

use super::bibtex::{Database, Fields};
use super::document::{Document, Style};
use super::fielded;
use super::input::Input;
use super::scanner::Scanner;
use super::syntax;
use crate::Place;
use crate::segment::bibliography::{Entry, year_in};
use crate::segment::outline::Outline;

/// What styles define at the top of a `.bbl`, reduced to their text. Links keep their addresses.
const DEFINITIONS: &str = r"\def\bibinfo#1#2{#2}\def\bibfield#1#2{#2}\def\newblock{ }\def\natexlab#1{#1}
    \def\BibitemShut#1{.}\def\bibAnnoteFile#1{}\def\Eprint#1#2{#2}\def\urlprefix{}\def\path#1{#1}\def\doi#1{doi:#1}
    \def\BIBforeignlanguage#1#2{#2}\def\EndOfBibitem{}\def\mciteBstWouldAddEndPuncttrue{}
    \def\mciteSetBstMidEndSepPunct#1#2#3{}\def\citenamefont#1{#1}\def\bibrangedash{--}
    \def\bibnamedelima{ }\def\bibnamedelimb{ }\def\bibnamedelimi{ }\def\bibinitperiod{.}\def\bibinitdelim{ }
    \def\harvardand{and}\def\harvardyearleft{(}\def\harvardyearright{)}\def\harvardurl#1{#1}
    \def\APACinsertmetastar#1{}\def\BPBI{. }\def\BHBI{.-}\def\BCBL{,}\def\BCBT{,}\def\BBA{and}\def\APACrefYear#1{(#1)}
    \def\APACrefYearMonthDay#1#2#3{(#1)}\def\APACrefatitle#1#2{#2}\def\APACrefbtitle#1#2{#2}\def\PrintBackRefs#1{}
    \def\APACjournalVolNumPages#1#2#3#4{#1, #2, #4}";
/// The commands that open an entry, with the arguments of each before its key.
const ITEMS: [(&str, usize); 2] = [("bibitem", 0), ("harvarditem", 2)];

impl Scanner<'_> {
    /// Reads the entries, once the paper is over. Whatever goes wrong here costs a warning, not the paper.
    pub fn read_bibliography(&mut self, root: &str, outline: &mut Outline) {
        self.input = Input::new(Place::file(self.includes.project.path()), self.input.limits);
        self.document = Document::default();
        self.within(DEFINITIONS.into(), Self::run);
        let mut lists: Vec<String> = self.bibliography_lists.drain(..).map(|list| list.to_string()).collect();
        if lists.is_empty() {
            let stem = root.rsplit('/').next().unwrap_or(root).trim_end_matches(".tex");
            lists.extend(self.file_text(&format!("{stem}.bbl"), &mut outline.warnings));
        }
        let mut entries: Vec<_> = lists.iter().flat_map(|list| self.items(list)).collect();
        let marked = outline.citations.iter().flat_map(|cited| cited.keys.iter().cloned());
        let mut seen = FxHashSet::default();
        let cited: Vec<_> =
            marked.chain(self.keys_anywhere()).filter(|key| seen.insert(key.clone())).collect();
        let database = self.database(&cited, &entries, &mut outline.warnings);
        let fields = |key: &str| database.works.get(&key.to_lowercase());
        for entry in &mut entries {
            if let Some(fields) = fields(&entry.key) {
                *entry = Entry { text: std::mem::take(&mut entry.text), ..self.entry(&entry.key, fields) };
            }
        }
        // A `.bbl` may be older than the text that cites it.
        let listed: FxHashSet<_> = entries.iter().map(|entry| entry.key.clone()).collect();
        let unlisted = cited.iter().filter(|key| !listed.contains(*key));
        entries.extend(unlisted.filter_map(|key| Some(self.entry(key, fields(key)?))));

        let known: FxHashSet<_> = entries.iter().map(|entry| &entry.key).collect();
        let keys = outline.citations.iter().flat_map(|cited| &cited.keys);
        let unknown: std::collections::BTreeSet<_> = keys.filter(|key| !known.contains(key)).collect();
        if let Some(first) = unknown.first() {
            let count = unknown.len();
            outline
                .warnings
                .push(format!("no bibliography has {count} of the cited keys, such as `{first:.60}`"));
        }
        outline
            .warnings
            .extend(self.input.failure.take().map(|error| format!("the bibliography is cut short: {error}")));
        outline.bibliography = entries;
    }

    fn file_text(&mut self, name: &str, warnings: &mut Vec<String>) -> Option<String> {
        let path = self.locate(name).ok()?;
        let file = self.includes.project.read(&path, self.input.limits);
        file.inspect_err(|error| warnings.push(format!("a bibliography was not read: {error}")))
            .ok()
            .map(|file| file.text)
    }

    /// The keys in every file's source, which takes in the citations of footnotes, tables and captions.
    fn keys_anywhere(&self) -> Vec<String> {
        let mut files: Vec<_> =
            self.includes.texts.iter().filter(|(name, _)| !name.ends_with(".sty")).collect();
        files.sort_by_key(|(name, _)| *name);
        let commands = files.into_iter().flat_map(|(_, text)| syntax::commands(text));
        let arguments = commands.filter(|(name, _)| name.contains("cite")).filter_map(|(_, rest)| {
            rest[..rest.floor_char_boundary(1024)].split_once('}')?.0.split_once('{').map(|(_, keys)| keys)
        });
        arguments.flat_map(syntax::keys).collect()
    }

    fn database(&mut self, cited: &[String], listed: &[Entry], warnings: &mut Vec<String>) -> Database {
        let wanted =
            cited.iter().chain(listed.iter().map(|entry| &entry.key)).map(|key| key.to_lowercase()).collect();
        let mut database = Database::default();
        let mut seen = FxHashSet::default();
        for name in
            std::mem::take(&mut self.bibliography_files).into_iter().filter(|name| seen.insert(name.clone()))
        {
            let name = format!("{}.bib", name.trim_end_matches(".bib"));
            match self.file_text(&name, warnings) {
                Some(text) => database.add(&text, &wanted),
                // arXiv keeps the `.bbl` in place of the `.bib`.
                None if listed.is_empty() => {
                    warnings.push(format!("the bibliography `{name:.200}` is missing"))
                }
                None => {}
            }
        }
        if let Some(first) = database.malformed.first() {
            let count = database.malformed.len();
            warnings.push(format!("{count} of the BibTeX entries are malformed, such as `{first:.60}`"));
        }
        database
    }

    fn typeset_field(&mut self, source: &str) -> String {
        single_spaced(&self.render(source.into(), Style::Title))
    }

    fn items(&mut self, list: &str) -> Vec<Entry> {
        let end =
            list.rfind("\\end{").filter(|&at| list[at..].contains("bibliography}")).unwrap_or(list.len());
        let item = |(name, rest): (&str, &str)| {
            let (_, skipped) = ITEMS.into_iter().find(|(known, _)| *known == name)?;
            let start = end - rest.len();
            Some((start - name.len() - 1..start, skipped))
        };
        let items: Vec<_> = syntax::commands(&list[..end]).filter_map(item).collect();
        if items.is_empty() {
            return fielded::entries(list).iter().map(|(key, fields)| self.entry(key, fields)).collect();
        }
        let ends = items.iter().skip(1).map(|(command, _)| command.start).chain([end]);
        let mut entries = Vec::new();
        for ((command, skipped), end) in items.iter().zip(ends) {
            let source = &list[command.end..end];
            let mut key = String::new();
            let mut text = String::new();
            self.within(source.into(), |scanner| {
                scanner.input.enclosed("[", "]", true);
                (0..*skipped).for_each(|_| drop(scanner.input.argument()));
                key = syntax::plain(&scanner.input.argument().unwrap_or_default());
                text = scanner.input.top().map(|rest| rest.take(rest.len()).to_string()).unwrap_or_default();
            });
            let text = self.typeset_field(&text.replace("\\url{", "\\verb{"));
            entries.push(Entry { key, text, ..Entry::default() });
        }
        entries
    }

    fn entry(&mut self, key: &str, fields: &Fields) -> Entry {
        let first = |names: &[&str]| names.iter().find_map(|name| fields.get(*name));
        // BibTeX has no comments, so a percent sign is text.
        let mut typeset = |source: &str| self.typeset_field(&source.replace("\\%", "%").replace('%', "\\%"));
        let people = first(&["author", "editor"]).map(|people| single_spaced(people)).unwrap_or_default();
        let names = people.split(" and ").filter(|name| !["", "others"].contains(name)).map(|name| {
            let is_braced = name.starts_with('{') && name.ends_with('}') && name.matches('{').count() == 1;
            match name.split_once(',').filter(|_| !is_braced) {
                Some((family, given)) => {
                    typeset(&format!("{} {family}", given.rsplit(',').next().unwrap_or(given)))
                }
                None => typeset(name),
            }
        });
        let linked =
            ["url", "doi", "journal", "note", "volume", "howpublished"].map(|name| first(&[name]).cloned());
        let eprint = first(&["eprint", "arxivid"]).map(|id| format!("arXiv:{id}"));
        let arxiv: Vec<String> = eprint.into_iter().chain(linked.into_iter().flatten()).collect();
        let entry = Entry {
            key: key.into(),
            authors: names.collect(),
            title: first(&["title"]).map(|title| typeset(title)),
            year: first(&["year", "date"]).and_then(|date| year_in(&date.replace(['-', '{', '}'], " "))),
            doi: first(&["doi", "url"]).map(|doi| doi.replace(['\\', '{', '}'], "")),
            arxiv: Some(arxiv.join(" ")),
            text: String::new(),
        };
        let venue =
            first(&["journal", "journaltitle", "booktitle", "publisher", "school", "institution", "eprint"]);
        entry.or_composed(&venue.map(|venue| typeset(venue)).unwrap_or_default())
    }
}
