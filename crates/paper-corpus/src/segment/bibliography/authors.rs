//! The names that open a printed entry, in any of the three orders that journals use.

/// Words of a surname that have no capital.
#[rustfmt::skip]
pub(crate) const PARTICLES: &[&str] = &[
    "van", "von", "der", "den", "de", "del", "della", "di", "da", "du", "dos", "das", "do", "la", "le", "ter", "ten",
    "el", "bin", "y", "i", "op", "'t",
];
/// How the names of journals go on after "J.", where they would pass for a person's.
#[rustfmt::skip]
const JOURNAL_WORDS: &[&str] = &[
    "Am", "Appl", "Biol", "Chem", "Clin", "Comput", "Exp", "Mach", "Math", "Med", "Mod", "Mol", "Opt", "Phys", "Stat",
];
const JOINTS: [&str; 3] = ["and", "&", "AND"];
const SUFFIXES: [&str; 6] = ["Jr", "Sr", "II", "III", "2nd", "3rd"];
const SHORT_NAMES: [&str; 6] = ["St.", "Md.", "Kr.", "Th.", "Ch.", "Chr."];
const MOST_WORDS: usize = 6;
const STOPS: [char; 4] = ['.', ',', ';', ':'];

#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// "A. B. Example" or "Ada Example".
    GivenFirst,
    /// "Example, A. B." or "Example, Ada".
    Inverted,
    /// "Example AB".
    BareInitials,
}

/// The authors of an entry, and where they end.
#[derive(Default)]
pub(super) struct Authors {
    /// Given names first.
    pub names: Vec<String>,
    /// How many of the entry's words they take.
    pub words: usize,
}

fn bare(word: &str) -> &str {
    word.trim_end_matches(STOPS)
}

/// "A.", "A.B.", "J.-P." or "J.-p.", with any comma after it.
pub(super) fn is_initials(word: &str) -> bool {
    let letters = || bare(word).split(['.', '-']).filter(|part| !part.is_empty());
    word.starts_with(char::is_uppercase) && letters().all(|part| part.chars().count() == 1)
}

fn is_bare_initials(word: &str) -> bool {
    let letters = bare(word);
    is_initials(word)
        || (1..=4).contains(&letters.chars().count()) && letters.chars().all(|c| c.is_uppercase() || c == '-')
}

fn is_name_word(word: &str) -> bool {
    let word = bare(word).trim_start_matches(['(', '“', '"']).trim_end_matches([')', '”', '"']);
    let is_capitalised = word.split(['-', '\'', '’']).any(|part| part.starts_with(char::is_uppercase));
    (is_capitalised
        && word.starts_with(char::is_alphabetic)
        && !word.contains("://")
        && !JOINTS.contains(&word))
        || PARTICLES.contains(&word)
}

/// Whether the word's stop ends a sentence, which that of an initial need not.
fn is_closing(word: &str) -> bool {
    word.ends_with(':') || word.ends_with('.') && !is_initials(word) && !SHORT_NAMES.contains(&word)
}

/// How many words of a name open `words`. It ends at punctuation, or before what can be no name.
fn name_length(words: &[&str]) -> Option<usize> {
    for (at, word) in words.iter().enumerate().take(MOST_WORDS + 1) {
        if !is_name_word(word) || at == 0 && word.starts_with(['“', '"', '(']) {
            let ends_name = JOINTS.contains(word)
                || bare(word) == "et"
                || word.starts_with(|c: char| c == '(' || c.is_ascii_digit());
            return (at > 0 && ends_name).then_some(at);
        }
        if word.ends_with([',', ';']) || is_closing(word) || at + 1 == words.len() {
            return Some(at + 1);
        }
    }
    None
}

fn is_particle(word: &str) -> bool {
    PARTICLES.iter().any(|particle| particle.eq_ignore_ascii_case(word))
}

/// The given names after a surname, where the stop of the last initial may end the list: "Ada B. Gulls on piers".
fn given_length(words: &[&str]) -> Option<usize> {
    let plain = words.iter().take(2).take_while(|word| is_name_word(word) && !word.ends_with(STOPS)).count();
    let initials = initials_length(&words[plain..], is_initials);
    if plain > 0 && initials > 0 { Some(plain + initials) } else { name_length(words) }
}

fn joined<'a>(words: impl IntoIterator<Item = &'a &'a str>) -> String {
    let shown = |word: &&'a str| match word.trim_end_matches([',', ';', ':']) {
        initials if is_initials(initials) => initials,
        word => bare(word),
    };
    words.into_iter().map(shown).collect::<Vec<_>>().join(" ")
}

/// The initials that open `words`. A title's "A" is none.
fn initials_length(words: &[&str], is_initial: fn(&str) -> bool) -> usize {
    let mut length = 0;
    for (at, word) in words.iter().enumerate().take(MOST_WORDS) {
        let is_article = at > 0 && *word == "A" && words[at - 1].ends_with('.');
        let is_moved = at > 0 && PARTICLES.contains(&bare(word)) && word.ends_with(STOPS);
        if is_article || !(is_initial(word) || is_moved) {
            break;
        }
        length += 1;
        if word.ends_with([',', ';', ':']) || word.ends_with('.') && !is_initials(word) {
            break;
        }
    }
    length
}

impl Order {
    fn of(words: &[&str]) -> Self {
        let fits = |order: &Self| order.name(words, true).is_some();
        if words.first().is_some_and(|first| is_initials(first)) {
            return Self::GivenFirst;
        }
        [Self::BareInitials, Self::Inverted].into_iter().find(fits).unwrap_or(Self::GivenFirst)
    }

    /// The name that opens `words`, and how many it takes.
    fn name(self, words: &[&str], is_first: bool) -> Option<(String, usize)> {
        match self {
            Self::GivenFirst => {
                let name = &words[..name_length(words)?];
                let is_journal = name.len() == 2 && JOURNAL_WORDS.contains(&name[1].trim_end_matches('.'));
                (!is_journal && !is_initials(name[name.len() - 1])).then(|| (joined(name), name.len()))
            }
            Self::Inverted => {
                let (family, rest) = words.split_at(name_length(words)?);
                let is_one_name = family[..family.len() - 1].iter().all(|word| is_particle(word));
                let initials = initials_length(rest, is_initials);
                // In "Ada Example, B. Sample", the initial opens the next name.
                let ends_there = |length: usize| {
                    rest[length - 1].ends_with([',', ';', ':'])
                        || name_length(&rest[length..]).is_none_or(|next| next > 1)
                };
                let given = match initials {
                    0 => given_length(rest).filter(|_| is_one_name)?,
                    length => Some(length).filter(|&length| is_one_name || ends_there(length))?,
                };
                let is_inverted =
                    family[family.len() - 1].ends_with(',') && !family.iter().any(|word| is_initials(word));
                is_inverted.then(|| (joined(rest[..given].iter().chain(family)), family.len() + given))
            }
            Self::BareInitials => {
                let is_family = |word: &&&str| is_name_word(word) && !word.ends_with(STOPS);
                let first = words.first().filter(is_family).into_iter();
                let more = words.iter().skip(1).take_while(|word| is_family(word) && !is_bare_initials(word));
                let length = first.count().checked_sub(1)? + 1 + more.take(MOST_WORDS / 2).count();
                let (family, rest) = words.split_at(length);
                let given = &rest[..initials_length(rest, is_bare_initials)];
                let last = given.last()?;
                let after = &rest[given.len()..];
                // In "Ada B. Example, …", a surname follows.
                let is_middle = is_first
                    && !last.ends_with([',', ';', ':'])
                    && name_length(after).is_some_and(|next| {
                        let last = after[next - 1];
                        next == 1 && !last.ends_with(':')
                            || next == 2 && last.ends_with(',')
                            || next <= 3 && is_particle(after[0])
                    })
                    && is_initials(last)
                    && !SUFFIXES.contains(&bare(after[0]));
                let initials = given.iter().map(|word| bare(word)).collect::<Vec<_>>().join(" ");
                (!is_middle).then(|| (format!("{initials} {}", joined(family)), length + given.len()))
            }
        }
    }
}

pub(super) fn read(words: &[&str]) -> Authors {
    let order = Order::of(words);
    let opens_with_initial = words.first().is_some_and(|first| is_initials(first) && first.ends_with('.'));
    let mut authors = Authors::default();
    let mut follows_joint = false;
    let mut start = 0;
    loop {
        let rest = &words[start..];
        // Chicago inverts only the first name, and a group's name is in no order.
        let found = order
            .name(rest, start == 0)
            .or_else(|| Order::GivenFirst.name(rest, false).filter(|_| order == Order::Inverted));
        let Some((name, length)) = found else { break };
        // Where commas part the names and the title alike, the title is what looks like no name.
        let is_like_first =
            length > 1 && (!opens_with_initial || rest[..length].iter().any(|w| is_initials(w)));
        if start > 0 && !follows_joint && !is_like_first {
            break;
        }
        authors.names.push(name);
        start += length;
        start += usize::from(words.get(start).is_some_and(|word| SUFFIXES.contains(&bare(word))));
        authors.words = start;
        let last = words[start - 1];
        let is_joint = words.get(start).is_some_and(|word| JOINTS.contains(word));
        if !is_joint && (follows_joint || !last.ends_with([',', ';'])) || is_closing(last) {
            break;
        }
        // APA leaves out the middle of a long list.
        start += words[start..].iter().take_while(|word| ["…", "...", "."].contains(word)).count();
        follows_joint = is_joint;
        start += usize::from(is_joint);
    }
    let rest = words[authors.words..].iter().take(3).map(|word| bare(word).to_lowercase());
    let others = match &Vec::from_iter(rest)[..] {
        [et, al, ..] if et == "et" && al == "al" || et == "and" && al == "others" => 2,
        // "and 12 others", or "and et al."
        [and, _, others] if JOINTS.contains(&and.as_str()) && ["others", "al"].contains(&others.as_str()) => {
            3
        }
        _ => 0,
    };
    authors.words += others;
    authors
}
