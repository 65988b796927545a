//! The words that belong to a name, and those that show an affiliation.

pub(super) const SUFFIXES: &[&str] = &["Jr", "Jr.", "Sr", "Sr.", "II", "III", "IV"];
pub(super) const PARTICLES: &[&str] =
    &["van", "von", "der", "den", "de", "del", "di", "da", "du", "dos", "la", "le", "bin", "al"];
/// Titles, degrees and the grades of societies, which stand among names.
#[rustfmt::skip]
pub(super) const DEGREES: &[&str] = &[
    "Dr.", "Prof.", "PhD", "Ph.D.", "MD", "M.D.", "MSc", "BSc", "MPH", "MBBS", "RN", "Member", "Fellow", "Senior", "Student",
    "IEEE", "ID", "iD",
];
/// Places and universities whose first two words could be a name.
#[rustfmt::skip]
const PLACES: &[&str] = &[
    "Ann Arbor", "Carnegie Mellon", "Hong Kong", "Johns Hopkins", "Los Alamos", "Los Angeles", "Max Planck", "Menlo Park",
    "Mountain View", "New York", "North Carolina", "Palo Alto", "San Diego", "San Francisco", "Santa Barbara",
    "Shanghai Jiao", "Simon Fraser", "Stony Brook", "Sun Yat-sen", "Tel Aviv", "King Abdullah", "Virginia Tech",
    "Georgia Tech", "Seoul National", "National Taiwan", "Australian National", "Korea Advanced",
];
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
const SAMPLE_NAMES: &[&str] =
    &["first last", "first", "last", "a. n. other", "david s. hippocampus", "antiquus s. hippocampus"];

/// Whether this is what a template or an anonymous submission has in place of a name, such as "First Author".
pub fn is_stand_in(name: &str) -> bool {
    let name = name.to_lowercase();
    SAMPLE_NAMES.contains(&name.as_str())
        || name.split(|c: char| !c.is_alphabetic()).any(|word| STAND_INS.contains(&word))
}

pub(super) fn is_place(words: &[&str]) -> bool {
    PLACES.iter().any(|place| place.split(' ').eq(words.iter().copied().take(2)))
}

/// Whether an institution's name starts with these words, so that those before them are no part of it.
pub(super) fn starts_institution(words: &[&str]) -> bool {
    const UNITS: [&str; 8] =
        ["Department", "Dept.", "School", "Faculty", "Google", "Microsoft", "DeepMind", "Facebook"];
    match words {
        [_, "of", "Technology" | "Science" | "Posts" | "Applied", ..] => false,
        [first, "of" | "for" | "de", ..] => is_affiliation(first),
        [first, ..] => {
            UNITS.contains(first)
                || SHORT_INSTITUTIONS.contains(&first.to_lowercase().as_str()) && *first != "Lab"
        }
        [] => false,
    }
}
