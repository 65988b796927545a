//! Finds the names in a typeset author block.

use rustc_hash::FxHashSet;

use super::tables::affiliations::{
    is_affiliation_word, is_also_name, is_institution, is_membership, is_particle, is_place,
    is_placeholder_word, is_suffix, is_title,
};

/// The characters that stand for layout in a typeset author block. None is text.
pub(super) mod mark {
    /// Parts authors that each have their own lines.
    pub const AND: char = '\u{2}';
    pub const LINE: char = '\u{3}';
    /// A wide space.
    pub const GAP: char = '\u{4}';
    /// An explicit space. Two make a gap.
    pub const TIE: char = '\u{5}';
    /// A raised mark or a note.
    pub const NOTE: char = '\u{6}';
    pub const BOLD: char = '\u{7}';
    /// The rest of the line is an address.
    pub const AFFILIATION: char = '\u{8}';
    /// The rest of the author's lines are addresses.
    pub const AFFILIATIONS: char = '\0';
    /// The class keeps this author's lines for names.
    pub const NAMES: char = '\u{fdd0}';
}

const LONG_LIST: usize = 5;

/// The names in these blocks, in order, each once.
pub(super) fn names(blocks: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    let blocks: Vec<_> = blocks
        .iter()
        .flat_map(|block| block.split(mark::AND))
        .map(|block| (block.contains(mark::NAMES), lines(block)))
        .filter(|(_, lines)| !lines.is_empty())
        .collect();
    for (is_for_names, lines) in &blocks {
        if *is_for_names {
            let more = lines[1..].iter().take_while(|line| line.is_only_people && !line.starts_with_note);
            names.extend(lines[..1].iter().chain(more).flat_map(|line| line.names.iter().cloned()));
        }
        if !is_for_names || names.is_empty() {
            read_block(lines, blocks.len() == 1, &mut names);
        }
    }
    let mut seen = FxHashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    names
}

fn lines(block: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    for source in block.split(mark::AFFILIATIONS).next().unwrap_or(block).split(mark::LINE) {
        lines.extend(Line::parse(source, lines.is_empty()));
    }
    lines
}

/// The first line holds names. A later one does only if it looks like names, and like the first.
fn read_block(lines: &[Line], is_only_block: bool, names: &mut Vec<String>) {
    let is_first_block = names.is_empty();
    let Some(first) = lines.first() else { return };
    if !first.starts_with_note || first.is_only_people && (is_first_block || first.names.len() > 1) {
        let is_lone_team = is_first_block && first.names.is_empty();
        names.extend(if is_lone_team { first.team.as_slice() } else { &first.names }.iter().cloned());
    }
    // Where authors have a block each, the line between a name and its university is a department.
    let institution =
        lines.iter().position(|line| line.has_institution).filter(|_| is_only_block || first.names.len() > 1);
    let mut follows_names = first.is_only_people || first.names.len() > 2;
    for (index, pair) in lines.windows(2).enumerate() {
        let [previous, line] = pair else { continue };
        let continues = previous.is_unfinished
            || line.starts_with_and
            || line.names.len() > 1 && first.names.len() > 1
            || line.has_note && first.has_note
            || line.has_initial
            || institution.is_some_and(|at| index + 1 < at)
                && line.names.iter().all(|name| name.split(' ').count() == 2);
        let restarts = previous.has_address && index + 2 < lines.len();
        follows_names = line.is_only_people
            && line.starts_with_note == first.starts_with_note
            && (follows_names
                && continues
                && (!line.starts_with_note || previous.is_unfinished || line.has_initial)
                || line.is_bold
                || restarts);
        if follows_names {
            names.extend(line.names.iter().cloned());
        }
    }
}

#[derive(Debug, Default)]
struct Line {
    /// The names before the first affiliation.
    names: Vec<String>,
    /// The line as the name of a team, such as "The Example Collaboration".
    team: Option<String>,
    /// Every piece is a name of two words or more.
    is_only_people: bool,
    starts_with_note: bool,
    starts_with_and: bool,
    has_note: bool,
    has_initial: bool,
    has_address: bool,
    /// It starts the affiliation, so lines above it that look like names are.
    has_institution: bool,
    is_bold: bool,
    /// It ends with a comma or an "and".
    is_unfinished: bool,
}

impl Line {
    fn parse(source: &str, is_first: bool) -> Option<Self> {
        let (text, address) =
            source.split_once(mark::AFFILIATION).map_or((source, false), |(text, _)| (text, true));
        let text = normalise(text);
        let visible = text.trim_matches([' ', mark::GAP]);
        let mut line = Self {
            starts_with_note: visible.starts_with(mark::NOTE),
            starts_with_and: visible.starts_with("and ") || visible.starts_with('&'),
            has_note: visible.contains(mark::NOTE),
            has_address: address || visible.contains('@'),
            has_institution: visible.split_whitespace().any(is_institution),
            is_bold: source.contains(mark::BOLD),
            is_unfinished: [",", " and", "&"]
                .iter()
                .any(|end| visible.trim_end_matches([mark::NOTE, ' ']).ends_with(end)),
            ..Self::default()
        };
        if !line.has_address && !visible.contains(char::is_alphabetic) {
            return None;
        }
        // Addresses may come as `{ada, bo}@example.org`.
        let before_addresses =
            if line.has_address { visible.split(['{', '[']).next().unwrap_or("") } else { visible };
        match given_name_first(before_addresses).filter(|_| is_first && !line.starts_with_note) {
            Some(name) => line.read_pieces(&name, is_first),
            None => line.read_pieces(before_addresses, is_first),
        }
        Some(line)
    }

    fn read_pieces(&mut self, text: &str, is_first: bool) {
        let (mut has_other, mut is_in_affiliation) = (false, false);
        for piece in text.split_inclusive([',', ';', '&', '·', '•', '|', mark::GAP, mark::NOTE]) {
            let content = piece.trim_end_matches([',', ';', '&', '·', '•', '|', mark::GAP, mark::NOTE]);
            let words: Vec<_> =
                content.split_whitespace().filter(|word| !word.contains('@') && !is_title(word)).collect();
            if words.iter().any(|word| is_placeholder_word(word)) {
                return;
            }
            if self.names.is_empty() && !has_other && is_team(&words) {
                self.team = Some(words.join(" "));
            }
            is_in_affiliation &= words.first() != Some(&"and") || self.names.is_empty();
            // "Department of Soil and Water" is one affiliation, but "Ada Example and Bo Sample" two names.
            for words in
                words.split(|word| word.eq_ignore_ascii_case("and")).filter(|words| !words.is_empty())
            {
                let expects_name = is_first || self.names.len() > 1;
                match (words, self.names.last_mut()) {
                    _ if is_in_affiliation || words.iter().any(|word| is_membership(word)) => {}
                    ([suffix], Some(name)) if is_suffix(suffix) => name.extend([" ", suffix]),
                    _ if is_person(words, expects_name) => {
                        self.has_initial |=
                            words.iter().any(|word| word.ends_with('.') && word.chars().count() == 2);
                        self.names.push(tidy(words));
                    }
                    _ if !words.iter().any(|word| word.contains(char::is_alphabetic)) => {}

                    ([word], _) if !is_affiliation_word(word) => {
                        has_other = true;
                        self.names.extend(is_mononym(word).then(|| tidy(words)));
                    }
                    _ => (has_other, is_in_affiliation) = (true, true),
                }
            }
            is_in_affiliation &= !piece.ends_with([mark::GAP, ';']) || self.names.is_empty();
            // A team or an odd name in a long list does not end it.
            is_in_affiliation &= self.names.len() < LONG_LIST || self.has_institution;
        }
        self.is_only_people = !has_other && !self.names.is_empty();
    }
}

/// Turns ties into spaces or gaps and written marks into notes, and drops what is in parentheses.
fn normalise(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let (mut ties, mut spaces, mut is_aside) = (0, 0, false);
    let has_address = text.contains('@');
    for character in without_ordinal(text).chars() {
        match character {
            mark::NAMES => {}
            '(' | ')' => is_aside = character == '(',
            _ if is_aside => {}
            mark::BOLD => spaces += usize::from(spaces > 0) * 4,
            mark::TIE => ties += 1,
            ' ' => spaces += 1,
            _ => {
                // A name of several bold words is rarer than bold names with only a space between.
                let is_gap = ties > 1
                    || ties == 1 && spaces > 0 && ends_with_full_name(&result)
                    || spaces > 4
                        && result.chars().rev().take(80).take_while(|&c| c != mark::GAP).any(|c| c == ' ');
                result.extend((ties + spaces > 0).then_some(if is_gap { mark::GAP } else { ' ' }));
                (ties, spaces) = (0, 0);
                let is_note = "*†‡§¶⋆∗♠♣♡♢✉".contains(character) || character.is_numeric() && !has_address;
                result.push(if is_note { mark::NOTE } else { character });
            }
        }
    }
    result
}

/// IEEE's template numbers its authors: "2nd Bo Sample".
fn without_ordinal(text: &str) -> &str {
    let start = text.trim_start_matches([' ', mark::NAMES, mark::BOLD]);
    let rest = start.trim_start_matches(|c: char| c.is_ascii_digit());
    let ending = ["st ", "nd ", "rd ", "th "].iter().find_map(|ending| rest.strip_prefix(ending));
    ending.filter(|_| rest.len() < start.len()).unwrap_or(text)
}

fn ends_with_full_name(text: &str) -> bool {
    let tail = &text[text.floor_char_boundary(text.len().saturating_sub(80))..];
    let piece = tail.rsplit([',', mark::GAP, mark::NOTE]).next().unwrap_or(tail);
    let words: Vec<_> = piece.split_whitespace().collect();
    matches!(words[..], [.., _, last] if last.starts_with(char::is_uppercase) && !last.ends_with('.'))
}

/// "Example, Ada B." as "Ada B. Example". Two words after the comma are another author.
fn given_name_first(line: &str) -> Option<String> {
    let (family, given) = line.trim_end_matches([' ', mark::NOTE, mark::GAP]).split_once(',')?;
    let [family, given] = [family, given].map(|part| part.split_whitespace().collect::<Vec<_>>());
    let is_one_name = family.iter().filter(|word| !is_particle(&word.to_lowercase())).count() <= 1
        && given.iter().skip(1).all(|word| word.ends_with('.'))
        && given.first().is_some_and(|word| !is_suffix(word));
    let words = [given, family].concat();
    (is_one_name && is_person(&words, true)).then(|| words.join(" "))
}

/// Where a name is expected, a word such as "France" is taken for a part of one.
fn is_person(words: &[&str], expects_name: bool) -> bool {
    let is_name_word = |word: &&str| {
        let is_spelled = word.chars().all(|c| c.is_alphabetic() || !c.is_ascii() || ".-'".contains(c));
        is_spelled
            && (!is_affiliation_word(word) || expects_name && is_also_name(word))
            && (is_particle(word) || word.contains(|c: char| c.is_alphabetic() && !c.is_lowercase()))
    };
    let is_unspaced = |word: &str| {
        word.contains(|c| c > '\u{2e80}')
            || word.trim_end_matches('.').contains('.') && word.ends_with(char::is_lowercase)
    };
    words.iter().all(is_name_word)
        && !is_place(words)
        && ((2..=7).contains(&words.len()) || matches!(words, [word] if is_unspaced(word)))
}

fn is_mononym(word: &str) -> bool {
    let mut letters = word.chars();
    word.len() > 3 && letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase)
}

fn is_team(words: &[&str]) -> bool {
    (1..=6).contains(&words.len())
        && words[0].starts_with(char::is_uppercase)
        && !words.iter().any(|word| is_institution(word) || *word == "Paper")
}

fn tidy(words: &[&str]) -> String {
    let name = words.join(" ");
    let ends_sentence = words.last().is_some_and(|word| word.chars().count() > 3);
    if ends_sentence { name.trim_end_matches('.').to_owned() } else { name }
}
