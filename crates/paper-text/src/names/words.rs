//! The words that belong to a name, and those that show an affiliation.

pub(super) const SUFFIXES: &[&str] = &["Jr", "Jr.", "Sr", "Sr.", "II", "III", "IV"];
pub(super) const PARTICLES: &[&str] =
    &["van", "von", "der", "den", "de", "del", "di", "da", "du", "dos", "la", "le", "bin", "al"];
/// A word that starts with one of these is in an affiliation, not a name.
#[rustfmt::skip]
const INSTITUTIONS: &[&str] = &[
    "academy", "anonym", "author", "center", "centre", "college", "compan", "comput", "corpor", "deepmind",
    "department", "dept", "école", "ecole", "engineer", "facebook", "faculty", "foundation", "google", "group",
    "hospital", "inc.", "informati", "institu", "intelligen", "laborator", "labs", "ltd", "microsoft", "politecnico",
    "research", "school", "science", "society", "technolog", "united", "univ",
];

/// These are so only as whole words.
const SHORT_INSTITUTIONS: &[&str] =
    &["cmu", "epfl", "eth", "ibm", "inria", "kaist", "lab", "mit", "nvidia", "uc"];

/// Whether the text has an e-mail address, or a word that is usual in the name of an institution.
pub fn is_affiliation(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains('@')
        || text.split([' ', '(']).any(|word| {
            SHORT_INSTITUTIONS.contains(&word) || INSTITUTIONS.iter().any(|start| word.starts_with(start))
        })
}

/// What a template has where a name belongs, in lower case.
const STAND_INS: &[&str] = &[
    "anonymous",
    "anonymized",
    "anonymised",
    "author",
    "authors",
    "coauthor",
    "firstauthor",
    "secondauthor",
    "thirdauthor",
    "firstname",
    "lastname",
    "surname",
    "givenname",
    "familyname",
    "name",
    "submission",
];
/// The sample authors of common templates.
const SAMPLE_NAMES: &[&str] = &["first last", "david s. hippocampus", "antiquus s. hippocampus"];

/// Whether this is what a template or an anonymous submission has in place of a name, such as "First Author".
pub fn is_stand_in(name: &str) -> bool {
    let name = name.to_lowercase();
    SAMPLE_NAMES.contains(&name.as_str())
        || name.split(|c: char| !c.is_alphabetic()).any(|word| STAND_INS.contains(&word))
}
