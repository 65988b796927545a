//! Files that a paper includes, and its own packages.

use super::document::Style;
use super::includes::Missing;
use super::meaning::{Action, Inclusion, Meaning};
use super::scanner::{Mode, Scanner};
use super::text::Text;
use super::{syntax, tables};
use crate::read::project::{folder_of, resolve};

impl Scanner<'_> {
    pub fn include(&mut self, inclusion: Inclusion) {
        let folder = self.input.files.last().map(|file| file.folder.clone()).unwrap_or_default();
        match inclusion {
            Inclusion::Input => {
                let name = self.file_name();
                self.read_file(&name, |_| folder);
            }
            Inclusion::Include => {
                let name = self.file_name();

                if self.includes.only.as_ref().is_none_or(|only| only.contains(stem(&name))) {
                    self.end_paragraph();
                    self.read_file(&name, |_| folder);
                }
            }
            Inclusion::IncludeOnly => {
                self.includes.only = Some(self.name_list().iter().map(|name| stem(name).to_owned()).collect())
            }
            Inclusion::Subfile => {
                let name = self.file_name();
                self.read_file(&name, |path| folder_of(path).to_owned());
            }
            Inclusion::Import { relative } => {
                self.input.eat("*");
                let (directory, file) = (self.name_argument(), self.name_argument());
                let name = if directory.is_empty() { file.clone() } else { format!("{directory}/{file}") };
                let base = if relative && !folder.is_empty() { &folder } else { &self.includes.root_folder };
                let imported = resolve(base, &directory);
                self.read_file(&name, |path| imported.unwrap_or_else(|| folder_of(path).to_owned()));
            }
            Inclusion::Package => {
                self.input.optional();
                self.name_list().into_iter().for_each(|name| self.read_package(&name));
            }
            Inclusion::Class => self.document_class(),
            Inclusion::EndInput => {
                if let Some(text) = self.input.file_text() {
                    // The rest of the line is still read. Blanks after the command may have ended it.
                    text.truncate(if text.starts_line() { 0 } else { syntax::line_length(text.bytes()) + 1 });
                }
            }
        }
    }

    fn name_list(&mut self) -> Vec<String> {
        self.name_argument().split(',').map(|name| name.trim().to_owned()).collect()
    }

    /// A name in braces, in quotes, or up to the next space.
    fn file_name(&mut self) -> String {
        self.input.skip_blanks();
        if self.input.peek() == Some(b'{') {
            return self.name_argument().replace('"', "");
        }
        let (mut name, mut is_quoted) = (String::new(), false);
        while self.input.peek().is_some_and(|next| !b"\n\t%{}".contains(&next) && (next != b' ' || is_quoted))
        {
            let Some(token) = self.input.token() else { break };
            match token.strip_prefix('\\').map(|command| (command, self.meanings.get(command))) {
                None if &*token == "\"" => is_quoted = !is_quoted,
                None => name.push_str(&token),
                Some((command, Some(Meaning::Macro(code)))) => self.call(command, code.clone()),
                Some(_) => {
                    self.input.push(token);
                    break;
                }
            }
        }
        name
    }

    /// The path in the project of the file that `\input{name}` means.
    pub fn locate(&mut self, name: &str) -> Result<String, Missing> {
        // Asking the file system costs about as much as expanding this many bytes.
        const COST: usize = 4096;
        let (imported, including) =
            self.input.files.last().map_or(("", ""), |file| (&file.folder, &file.name));
        let key = (name.to_owned(), format!("{imported}\n{}", folder_of(including)));
        if let Some(known) = self.includes.located.get(&key) {
            return known.clone();
        }
        let found = self.includes.search(name, imported, including);
        self.includes.located.insert(key, found.clone());
        self.input.looked_ahead(COST);
        found
    }

    /// Looks in the folders that `\input@path` lists, as in `{sections/}{tables/}`.
    fn locate_on_input_path(&mut self, name: &str) -> Option<String> {
        let Some(Meaning::Macro(path)) = self.meanings.get("input@path").cloned() else { return None };
        self.input.looked_ahead(path.body.len());
        let mut folders = path.body.split(['{', '}']).map(str::trim).filter(|folder| !folder.is_empty());
        folders.find_map(|folder| self.locate(&format!("{folder}/{name}")).ok())
    }

    fn read_file(&mut self, name: &str, folder: impl FnOnce(&str) -> String) {
        // A figure's or a table's files hold no prose, and often megabytes of plot data.
        if self.mode() == Mode::Hidden || name.is_empty() {
            return;
        }
        match self.locate(name).or_else(|missing| self.locate_on_input_path(name).ok_or(missing)) {
            Ok(path) if self.input.files.iter().any(|file| file.name == path) => {
                self.input.warn(&format!("`{path}` includes itself; the cycle is cut here"));
            }
            Ok(path) => {
                let folder = folder(&path);
                self.open_file(path, folder);
            }
            Err(Missing::Outside) => {
                self.input.warn(&format!("`{name}` is outside the paper and is not read"))
            }
            Err(Missing::Absent) if self.is_in_package || tables::is_distributed(stem(name)) => {}
            Err(Missing::Absent) => self.input.warn(&format!("the included file `{name}` is missing")),
        }
    }

    pub fn open_file(&mut self, path: String, folder: String) {
        let limits = self.input.limits;
        if self.input.files.len() > limits.include_depth {
            return self.input.exceed("include_depth", limits.include_depth);
        }
        let text = match self.includes.texts.get(&path) {
            Some(text) => text.clone(),
            None => match self.includes.project.read(&path, limits) {
                Ok(mut file) => {
                    // TeX ends the last line too.
                    file.text.extend((!file.text.ends_with('\n')).then_some('\n'));
                    self.input.warnings.extend(file.warning.map(|warning| format!("{path}: {warning}")));
                    self.includes.texts.entry(path.clone()).or_insert(file.text.into()).clone()
                }
                Err(error) => return self.input.fail(error),
            },
        };
        self.includes.bytes += (text.len() - 1).max(1);
        if self.includes.bytes > limits.text_bytes {
            return self.input.exceed("text_bytes", limits.text_bytes);
        }
        self.input.push_file(path, folder, text);
    }

    /// Takes the definitions of a package that came with the paper.
    fn read_package(&mut self, name: &str) {
        if !self.includes.packages.insert(name.to_owned()) {
            return;
        }
        self.meanings.insert(format!("loaded@{name}").into(), Meaning::Action(Action::Skip("")));
        if tables::is_distributed(name) {
            return;
        }
        let file = format!("{name}.sty");
        if self.locate(&file).is_ok() {
            let outer = (self.is_in_package, self.scope_floor, self.open_conditionals);
            (self.is_in_package, self.scope_floor) = (true, self.scopes.len());
            let aside = self.document.begin_aside(Style::Plain);
            self.within(Text::default(), |scanner| {
                scanner.read_file(&file, |_| String::new());
                scanner.run();
            });
            self.close_scopes(0);
            self.document.end_aside(aside);
            (self.is_in_package, self.scope_floor, self.open_conditionals) = outer;
        }
    }

    /// An included file with a class of its own gives only the content of its `document`.
    fn document_class(&mut self) {
        self.input.optional();
        let class = self.name_argument();
        self.input.optional();
        self.meanings.insert(format!("loaded@{class}").into(), Meaning::Action(Action::Skip("")));
        if let Some(definitions) = tables::class_definitions(&class).filter(|_| !self.front.has_begun) {
            self.input.push(definitions.into());
        }
        if self.front.has_begun && self.input.files.len() > 1 {
            self.input.skip_past("\\begin{document}");
            self.begin_document();
        }
    }
}

fn stem(name: &str) -> &str {
    name.trim_start_matches("./").trim_end_matches(".tex")
}
