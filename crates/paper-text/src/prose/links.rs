//! Web and e-mail addresses.

use super::rewrite::{Rewrite, Rewritten, before_any, is_listed, leading, positions, trailing};
use crate::placeholder::LINK;

const SCHEMES: [&str; 3] = ["https", "http", "ftp"];
/// Without a scheme or "www.", a host must end in one of these and have a path.
const DOMAINS: [&str; 11] = ["com", "org", "net", "edu", "gov", "io", "ai", "co", "ly", "gl", "science"];

pub(super) fn replace(text: &str) -> Option<Rewritten> {
    let mut rewrite = Rewrite::new(text);
    let marks =
        |[byte, next, ..]: [u8; 4]| (byte == b'/') | (byte == b'@') | ((byte == b'w') & (next == b'w'));
    for at in positions(text, marks) {
        if at >= rewrite.done()
            && let Some(start) = start_of_address(&text[rewrite.done()..at], &text[at..])
        {
            rewrite.replace(rewrite.done() + start..end_of_address(text, at), LINK);
        }
    }
    rewrite.finish()
}

/// Where in `before` the address starts, if `rest` goes on with one.
fn start_of_address(before: &str, rest: &str) -> Option<usize> {
    let in_host = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
    let host = trailing(before, in_host);
    let ends_in_domain = |host: &str| {
        host.rsplit_once('.').is_some_and(|(name, last)| name.len() > 1 && is_listed(&DOMAINS, last))
    };
    let is_address = if rest.starts_with("//") {
        return before_any(before_any(before, &[":", ": "])?, &SCHEMES).map(str::len);
    } else if let Some(domain) = rest.strip_prefix('@') {
        let last = leading(domain, in_host).trim_end_matches('.').rsplit_once('.')?.1;
        !host.is_empty() && last.len() > 1 && last.bytes().all(|b| b.is_ascii_lowercase())
    } else if rest.starts_with('/') {
        ends_in_domain(host)
    } else {
        host.is_empty() && rest.starts_with("www.")
    };
    is_address.then_some(before.len() - host.len())
}

fn end_of_address(text: &str, mut start: usize) -> usize {
    let piece =
        |from: usize| text[from..].split([' ', '<', '>', '"', '”', '(', ')', '[', ']', '{', '}']).next();
    loop {
        let this = piece(start).unwrap_or("");
        let end = start + this.len();
        // A line break after a separator leaves a space in the address.
        let is_broken = text[end..].starts_with(' ')
            && this.ends_with(['/', '.', '-', '_'])
            && piece(end + 1).is_some_and(|next| {
                let inner = next.trim_end_matches(['.', ',']);
                this.ends_with("//")
                    || (inner.contains('/') && inner != "and/or" && !inner.contains("//"))
                    || (!this.ends_with('.') && (inner.contains(['_', '-', '.']) || next.ends_with('.')))
            });
        if !is_broken {
            return start + this.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '’']).len();
        }
        start = end + 1;
    }
}
