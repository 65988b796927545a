//! Where blank lines divide a text.

/// The stretches of a text between its blank lines. Some may be blank themselves.
pub(crate) fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    let mut paragraph = 0;
    let mut line = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).filter_map(move |end| {
        let is_over = end == text.len() || text[line..end].trim_start().is_empty();
        line = end + 1;
        is_over.then(|| &text[std::mem::replace(&mut paragraph, end)..end])
    })
}
