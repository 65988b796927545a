//! Lists of keywords and subject codes, which no section holds.

/// In lower case, and the longer first.
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "additional key words and phrases", "key words and phrases", "keywords and phrases", "author keywords",
    "keywords", "keyword", "key words", "key-words", "index terms", "ccs concepts", "general terms",
    "categories and subject descriptors", "subject terms", "subject headings", "subject areas", "pacs numbers", "pacs",
    "jel classification codes", "jel classifications", "jel classification", "jel codes", "jel",
    "mathematics subject classification", "ams subject classifications", "ams subject classification", "msc codes", "msc",
    "unified astronomy thesaurus concepts",
];

/// The list, if `text` opens with a label such as "Keywords:". It is empty if the label stands alone.
pub(crate) fn after_label(text: &str) -> Option<&str> {
    let text = ["2010 ", "2020 "].iter().find_map(|year| text.strip_prefix(year)).unwrap_or(text);
    if !text.starts_with(char::is_uppercase) {
        return None;
    }
    let opens =
        |label: &&&str| text.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label));
    let label = LABELS.iter().find(opens)?;
    let rest = &text[label.len()..];
    let list = rest.trim_start_matches([' ', ':', '.', '—', '–', '-', '·', '•', '|']);
    let joint = &rest[..rest.len() - list.len()];
    let is_punctuated =
        !joint.trim().is_empty() && (joint != "-" || label.ends_with('s') && !list.starts_with("based"));
    // "Keywords are chosen by hand" is prose.
    let is_list = !joint.is_empty()
        && label.len() > 7
        && (list.starts_with(char::is_uppercase) || list.contains(['·', '•', ';']) && !list.ends_with('.'));
    (rest.is_empty() || is_punctuated || is_list).then_some(list)
}

/// Whether a sentence in the middle of a paragraph is a label and its list.
pub(super) fn opens_with_label(sentence: &str) -> bool {
    sentence.starts_with(['K', 'I', 'J', 'P', 'M'])
        && after_label(sentence).is_some_and(|list| {
            sentence[..sentence.len() - list.len()].contains([':', '—', '-']) || list.contains(['·', '•'])
        })
}
