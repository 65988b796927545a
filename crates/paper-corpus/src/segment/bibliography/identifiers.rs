//! DOIs and arXiv ids, wherever they stand in a text.

/// What stands before an arXiv id, in lower case.
const ARXIV_LEADS: [&str; 4] = ["arxiv", "abs/", "corr", "eprint"];
/// How far before its id the lead may start: "arXiv preprint arXiv: ", "arxiv.org/pdf/".
const LEAD_BYTES: usize = 24;
#[rustfmt::skip]
const OLD_ARCHIVES: &[&str] = &[
    "astro-ph", "cond-mat", "gr-qc", "hep-ex", "hep-lat", "hep-ph", "hep-th", "math-ph", "nlin", "nucl-ex", "nucl-th",
    "physics", "quant-ph", "math", "cs", "q-bio", "cmp-lg",
];

/// The first DOI, such as `10.1000/182`.
pub(crate) fn doi_in(text: &str) -> Option<String> {
    text.split_whitespace().find_map(|word| {
        let doi = &word[word.find("10.")?..];
        let (registrant, suffix) = doi[3..].split_once('/')?;
        let is_doi = registrant.len() >= 4 && registrant.bytes().all(|byte| byte.is_ascii_digit());
        let mut doi = doi.trim_end_matches(['.', ',', ';', '"', '\'', ']', '}']);
        // A DOI may hold brackets, and may also stand in them.
        if doi.matches(')').count() > doi.matches('(').count() {
            doi = doi.trim_end_matches([')', '.']);
        }
        (is_doi && suffix.contains(char::is_alphanumeric)).then(|| doi.to_owned())
    })
}

/// The first arXiv id that is called one, without its version: `1706.03762` or `hep-th/9711200`.
pub(crate) fn arxiv_in(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase();
    text.match_indices(['.', '/']).find_map(|(at, _)| {
        let lead = &text[text.floor_char_boundary(at.saturating_sub(LEAD_BYTES))..at];
        let is_announced = || ARXIV_LEADS.iter().any(|word| lead.contains(word));
        numbered_id(&text, at).filter(|_| is_announced()).or_else(|| archived_id(&text, at))
    })
}

/// The id in the name that arXiv gives a download, such as `1706.03762v5.pdf`.
pub(crate) fn arxiv_in_name(name: &str) -> Option<String> {
    name.match_indices('.').find_map(|(at, _)| numbered_id(name, at))
}

fn digits_before(text: &str) -> &str {
    &text[text.len() - text.bytes().rev().take(8).take_while(u8::is_ascii_digit).count()..]
}

fn digits_after(text: &str) -> &str {
    &text[..text.bytes().take(8).take_while(u8::is_ascii_digit).count()]
}

/// A year and a month, the stop at `at`, and a number.
fn numbered_id(text: &str, at: usize) -> Option<String> {
    let date = digits_before(&text[..at]);
    let number = digits_after(text[at..].strip_prefix('.')?);
    let is_date = date.len() == 4 && matches!(date[2..].parse(), Ok(1..=12));
    (is_date && matches!(number.len(), 4 | 5)).then(|| format!("{date}.{number}"))
}

/// Until 2007, an archive's name, the slash at `at`, and seven digits.
fn archived_id(text: &str, at: usize) -> Option<String> {
    let number = digits_after(text[at..].strip_prefix('/')?);
    let is_archive = |name: &&&str| {
        text[..at].strip_suffix(**name).is_some_and(|before| !before.ends_with(char::is_alphabetic))
    };
    let archive = OLD_ARCHIVES.iter().filter(|_| number.len() == 7).find(is_archive)?;
    Some(format!("{archive}/{number}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doi_keeps_only_its_own_brackets() {
        assert_eq!(doi_in("(doi:10.1000/a(1)2).").unwrap(), "10.1000/a(1)2");
        assert_eq!(doi_in("https://doi.org/10.1000/a(1).").unwrap(), "10.1000/a(1)");
        assert_eq!(doi_in("pages 10.5/12, 10.1000/."), None);
    }

    #[test]
    fn an_arxiv_id_is_told_from_other_numbers() {
        for text in ["arXiv:1706.03762v5 [cs.CL]", "CoRR, abs/1706.03762.", "10.48550/arXiv.1706.03762"] {
            assert_eq!(arxiv_in(text).unwrap(), "1706.03762", "{text}");
        }
        assert_eq!(arxiv_in("[hep-th/9711200]").unwrap(), "hep-th/9711200");
        assert_eq!(arxiv_in("10.1109/TPAMI.2012.12345, arXiv 1713.00001, topics/1234567"), None);
        assert_eq!(arxiv_in_name("1706.03762v5 (1).pdf").unwrap(), "1706.03762");
    }
}
