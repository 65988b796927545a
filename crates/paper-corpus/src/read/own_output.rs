//! What Paperlens itself wrote, which a folder of papers collects over time.

use memchr::memmem::find;

/// What a file that starts with `head` is, if it is one of ours other than a corpus.
pub(super) fn own_output(head: &[u8]) -> Option<&'static str> {
    let start = &head[..head.len().min(1024)];
    let mut lines = head.split(|&byte| byte == b'\n');
    let first = lines.next().unwrap_or_default();
    let has = |text: &[u8], part: &str| find(text, part.as_bytes()).is_some();
    let is_json_rating =
        first.starts_with(b"{\"id\":") && has(first, ",\"probability\":") && has(first, ",\"cut\":");
    let is_rating = is_json_rating
        || has(first, "id,title,probability,title_weight")
        || lines.next().is_some_and(|second| second.starts_with(b"  probability of acceptance: "));
    if is_rating || has(start, "<title>Paperlens") {
        Some("a report that Paperlens wrote")
    } else {
        has(start, "{\"__metadata__\":{\"paperlens\":").then_some("a model or a checkpoint")
    }
}
