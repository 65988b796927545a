//! TeX's lexical rules, as functions of the bytes ahead.

use memchr::memchr;

/// Ends a control word where two texts were joined. Files are cleared of it, and it prints nothing.
pub(super) const BOUNDARY: u8 = 1;
/// How far the end of inline verbatim text is looked for.
pub(super) const LONGEST_VERBATIM: usize = 2048;

/// `@` always counts, since a macro made under `\makeatletter` is scanned again when it is used.
pub(super) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'@'
}

/// The length of the first character.
pub(super) fn char_length(bytes: &[u8]) -> usize {
    bytes.first().map_or(0, |byte| byte.leading_ones().max(1) as usize)
}

/// The length of the name that follows a backslash: a run of letters, or one other character.
pub(super) fn name_length(bytes: &[u8]) -> usize {
    match bytes.iter().take_while(|&&byte| is_letter(byte)).count() {
        0 => char_length(bytes),
        letters => letters,
    }
}

/// Whether TeX skips the blanks after the command with this name.
pub(super) fn is_word(name: &[u8]) -> bool {
    name != b"@" && name.first().is_some_and(|&byte| is_letter(byte))
}

pub(super) fn indent_length(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The length of the line, without its line feed.
pub(super) fn line_length(bytes: &[u8]) -> usize {
    memchr(b'\n', bytes).unwrap_or(bytes.len())
}

/// Whether a line feed and then an empty line come next.
pub(super) fn starts_paragraph_break(bytes: &[u8]) -> bool {
    matches!(bytes, [b'\n', rest @ ..] if rest.get(indent_length(rest)) == Some(&b'\n'))
}

/// The length of a comment with its line end and the next indent. It leaves a paragraph break.
pub(super) fn comment_length(bytes: &[u8]) -> usize {
    let end = line_length(bytes);
    if end == bytes.len() || starts_paragraph_break(&bytes[end..]) {
        end
    } else {
        end + 1 + indent_length(&bytes[end + 1..])
    }
}

/// The length of the spaces, line ends and comments ahead, up to a paragraph break.
pub(super) fn blanks_length(bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        match bytes.get(at) {
            Some(b' ' | b'\t') => at += 1,
            Some(b'\n') if !starts_paragraph_break(&bytes[at..]) => at += 1,
            Some(b'%') => at += comment_length(&bytes[at..]),
            _ => return at,
        }
    }
}

/// Inline verbatim text, `|like this|` or `{like this}`: where the content starts and ends, and the
/// whole length. It must close on its own line.
pub(super) fn verbatim_span(bytes: &[u8]) -> Option<(usize, usize, usize)> {
    let (&open, rest) = bytes.split_first().filter(|(open, _)| open.is_ascii_graphic())?;
    let close = if open == b'{' { b'}' } else { open };
    let mut depth = 0_usize;
    for (at, &byte) in rest.iter().enumerate().take(LONGEST_VERBATIM) {
        match byte {
            b'\n' if open != b'{' => break,
            _ if byte == close && depth == 0 => return Some((1, at + 1, at + 2)),
            _ if byte == close => depth -= 1,
            _ if byte == open => depth += 1,
            _ => {}
        }
    }
    None
}

/// The length of the command at the start of `bytes`, with its argument if `%` is no comment there.
fn opaque_length(bytes: &[u8]) -> usize {
    let end = 1 + name_length(&bytes[1..]);
    let rest = &bytes[end..];
    let is_verbatim = match &bytes[1..end] {
        b"url" | b"href" => rest.starts_with(b"{") && !rest.starts_with(b"{%"),
        b"verb" | b"lstinline" => rest.first().is_some_and(|byte| b"|!+=/\"".contains(byte)),
        _ => false,
    };
    end + if is_verbatim { verbatim_span(rest).map_or(0, |(.., length)| length) } else { 0 }
}

/// The result of a search that skips comments and balanced groups.
#[derive(Debug, PartialEq)]
pub(super) struct Search {
    /// Where the match is, or where the search gave up.
    pub at: usize,
    pub found: bool,
    /// The deepest nesting of groups on the way.
    pub depth: usize,
}

/// Finds `delimiter` outside all groups. Gives up where the enclosing group closes, and at a
/// paragraph break unless `long`.
pub(super) fn find_outside_groups(bytes: &[u8], delimiter: &[u8], long: bool) -> Search {
    let first = delimiter[0];
    let is_whole = |rest: &[u8]| {
        rest.starts_with(delimiter)
            && !(ends_in_control_word(delimiter) && rest.get(delimiter.len()).is_some_and(|&b| is_letter(b)))
    };
    let (mut at, mut depth, mut deepest) = (0, 0_usize, 0);
    while let Some(&byte) = bytes.get(at) {
        if byte == first && depth == 0 && is_whole(&bytes[at..]) {
            return Search { at, found: true, depth: deepest };
        }
        match byte {
            b'\\' => at += opaque_length(&bytes[at..]) - 1,
            b'%' => at += line_length(&bytes[at..]) - 1,
            b'{' => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b'}' if depth == 0 => break,
            b'}' => depth -= 1,
            b'\n' if !long && depth == 0 && starts_paragraph_break(&bytes[at..]) => break,
            _ => {}
        }
        at += 1;
    }
    Search { at, found: false, depth: deepest }
}

/// The next command outside comments: where its name starts and ends.
pub(super) fn next_command(bytes: &[u8], mut at: usize) -> Option<(usize, usize)> {
    loop {
        at += memchr::memchr2(b'\\', b'%', &bytes[at..])?;
        if bytes[at] == b'\\' {
            return Some((at + 1, at + 1 + name_length(&bytes[at + 1..])));
        }
        at += line_length(&bytes[at..]);
    }
}

/// Every command outside comments, with the text that follows it.
pub(super) fn commands(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, end) = next_command(text.as_bytes(), at)?;
        at = end;
        Some((&text[start..end], &text[end..]))
    })
}

fn ends_in_control_word(bytes: &[u8]) -> bool {
    const LONGEST_NAME: usize = 128;
    let letters = bytes.iter().rev().take(LONGEST_NAME).take_while(|&&byte| is_letter(byte)).count();
    letters > 0 && bytes[..bytes.len() - letters].ends_with(b"\\")
}

/// Appends `more` so that a control word at the end of `text` neither grows nor swallows a space.
pub(super) fn join(text: &mut String, more: &str) {
    let joins = more.bytes().next().is_some_and(|byte| is_letter(byte) || byte.is_ascii_whitespace());
    if joins && ends_in_control_word(text.as_bytes()) {
        text.push(char::from(BOUNDARY));
    }
    text.push_str(more);
}

/// A macro's body as TeX stores it.
pub(super) fn without_comments(text: &str) -> String {
    let bytes = text.as_bytes();
    let (mut kept, mut start, mut at) = (String::new(), 0, 0);
    while let Some(skipped) = memchr::memchr2(b'\\', b'%', &bytes[at..]) {
        at += skipped;
        if bytes[at] == b'\\' {
            at += opaque_length(&bytes[at..]);
        } else {
            join(&mut kept, &text[start..at]);
            at += comment_length(&bytes[at..]);
            start = at;
        }
    }
    join(&mut kept, &text[start..]);
    kept
}

/// A name or a key as written in an argument: without comments, boundaries and outer blanks.
pub(super) fn plain(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['%', char::from(BOUNDARY)]) {
        kept.push_str(&rest[..at]);
        rest = &rest[at..];
        rest = &rest[if rest.starts_with('%') { comment_length(rest.as_bytes()) } else { 1 }..];
    }
    kept.push_str(rest);
    kept.trim().to_owned()
}

/// The keys or names in an argument such as that of `\cite`.
pub(super) fn keys(list: &str) -> Vec<String> {
    plain(list)
        .split(',')
        .map(|key| key.trim().trim_start_matches('*').to_owned())
        .filter(|key| !key.is_empty())
        .collect()
}
