//! Formulas that are none: the raised marks, citations and names that converters write as maths.

/// What is raised, if that is all of the formula: `${}^{1}$`, `$^\dagger$` or `$^ { 4 , 5 }$`.
pub(super) fn raised(formula: &str) -> Option<String> {
    let bare = formula.replace(['{', '}', ' '], "");
    bare.strip_prefix('^').map(|raised| raised.replace("--", "–"))
}

/// The words of `$\mathbf{V a r n e k^{1}}$`. MinerU writes a name so when a raised mark touches it.
pub(super) fn name(formula: &str) -> Option<String> {
    let (letters, _) = formula.split_once('^')?;
    let mut name = String::new();
    let mut in_command = false;
    for c in letters.chars() {
        in_command = c == '\\' || in_command && c.is_ascii_alphabetic();
        if c.is_alphabetic() && !in_command || ".-".contains(c) {
            let starts_word =
                c.is_uppercase() && name.ends_with(|last: char| last.is_lowercase() || last == '.');
            name.extend(starts_word.then_some(' '));
            name.push(c);
        } else if c.is_ascii_digit() || "_=+(".contains(c) {
            return None;
        }
    }
    (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)).then_some(name)
}
