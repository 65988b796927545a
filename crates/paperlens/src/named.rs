//! The parts of a model that settings choose, and files store, by name.

use paper_train::{ModelFile, ModelFileError};

use crate::{Error, Result};

/// Every part of one sort that this release can compute.
///
/// Files hold the names, so an entry is never changed or removed: a part that computes otherwise gets a new name.
pub(crate) struct Catalogue<Part: 'static> {
    /// The setting, and the file's field, that lists the names.
    pub field: &'static str,
    /// What one part is called in a message.
    pub noun: &'static str,
    pub entries: &'static [(&'static str, Part)],
    /// How many entries the first release had. It stored no names, and used them all in this order.
    pub first: usize,
}

impl<Part: Copy> Catalogue<Part> {
    /// What a file, or settings, without the names stand for.
    pub fn first_names(&self) -> Vec<String> {
        self.entries[..self.first].iter().map(|&(name, _)| name.to_owned()).collect()
    }

    pub fn is_first(&self, names: &[impl AsRef<str>]) -> bool {
        names.iter().map(AsRef::as_ref).eq(self.entries[..self.first].iter().map(|&(name, _)| name))
    }

    /// The entries that a setting names, in its order.
    pub fn choose(&self, names: &[String]) -> Result<Vec<(&'static str, Part)>> {
        let refuse = |cause: String| Err(Error::setting(self.field, cause));
        let mut chosen: Vec<(&str, Part)> = Vec::new();
        for name in names {
            let Some(entry) = self.entry(name) else {
                let known = Vec::from_iter(self.entries.iter().map(|&(name, _)| name)).join(", ");
                return refuse(format!("names the unknown {} `{name}`; expected any of {known}", self.noun));
            };
            if chosen.iter().any(|(earlier, _)| earlier == name) {
                return refuse(format!("names `{name}` twice"));
            }
            chosen.push(entry);
        }
        if chosen.is_empty() {
            return refuse(format!("must name at least one {}", self.noun));
        }
        Ok(chosen)
    }

    /// Takes the names out of a file. Do this before reading its settings, which would call a name from a later
    /// release damage.
    pub fn take(
        &self,
        file: &mut ModelFile,
    ) -> std::result::Result<Vec<(&'static str, Part)>, ModelFileError> {
        let names = file.take::<Option<Vec<String>>>(self.field)?.unwrap_or_else(|| self.first_names());
        if let Some(name) = names.iter().find(|name| self.entry(name).is_none()) {
            return Err(ModelFileError::Unknown { what: self.noun, name: name.clone() });
        }
        self.choose(&names).map_err(ModelFileError::damaged)
    }

    fn entry(&self, name: &str) -> Option<(&'static str, Part)> {
        self.entries.iter().copied().find(|&(known, _)| known == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As it would be once a later release has added "c".
    const LETTERS: Catalogue<u8> =
        Catalogue { field: "letters", noun: "letter", entries: &[("a", 1), ("b", 2), ("c", 3)], first: 2 };

    #[test]
    fn a_new_entry_leaves_a_file_without_names_as_it_was() {
        let mut file = ModelFile::default();
        assert_eq!(LETTERS.take(&mut file).unwrap(), [("a", 1), ("b", 2)]);
        file.put("letters", &["c", "a"]).unwrap();
        assert_eq!(LETTERS.take(&mut file).unwrap(), [("c", 3), ("a", 1)]);
    }

    #[test]
    fn a_setting_names_known_parts_once() {
        let refusal = |names: &[&str]| {
            LETTERS.choose(&Vec::from_iter(names.iter().map(ToString::to_string))).unwrap_err().to_string()
        };
        assert_eq!(
            refusal(&["a", "z"]),
            "setting `letters` names the unknown letter `z`; expected any of a, b, c"
        );
        assert_eq!(refusal(&["b", "a", "b"]), "setting `letters` names `b` twice");
        assert_eq!(refusal(&[]), "setting `letters` must name at least one letter");
    }
}
