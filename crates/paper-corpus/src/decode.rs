//! Bytes into text: byte-order marks, UTF-8, UTF-16, Windows-1252, and every kind of line end.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";
const CHUNK_BYTES: usize = 64 << 10;
/// The bytes that decide whether a file without a mark is UTF-16.
const SAMPLE_BYTES: usize = 4096;
const READ_AS_1252: &str = "the text is not valid UTF-8, and was read as Windows-1252";
const BROKEN_UTF16: &str = "the text is damaged UTF-16; what could not be read became U+FFFD";

/// Text whose lines end in `\n`.
pub(crate) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// Set if the encoding was a guess, or the text is damaged.
    pub warning: Option<String>,
}

/// Reads a whole text file as people save them: UTF-8, UTF-16 or Windows-1252, with any line ends.
///
/// # Errors
/// If the file cannot be read.
pub fn read_text(path: impl AsRef<std::path::Path>) -> crate::Result<String> {
    let bytes = std::fs::read(&path).map_err(|cause| crate::Error::io(path, cause))?;
    Ok(decode(&bytes).text.into_owned())
}

/// Decodes a whole file. Clean UTF-8 is borrowed.
pub(crate) fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, warning) = match utf16(bytes) {
        Some(encoding) => {
            let (text, damaged) = encoding.decode_with_bom_removal(bytes);
            (text, damaged.then_some(BROKEN_UTF16))
        }
        None => eight_bit(bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes)),
    };
    Decoded { text: unix_line_ends(text), warning: warning.map(str::to_owned) }
}

/// UTF-16 shows in its mark, or in zeros at every other byte, as mostly Latin text has them.
fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return [UTF_16LE, UTF_16BE].contains(&encoding).then_some(encoding);
    }
    let (units, _) = bytes[..bytes.len().min(SAMPLE_BYTES)].as_chunks::<2>();
    let mostly_latin = |high: usize| {
        units.iter().filter(|unit| unit[high] == 0 && unit[1 - high] != 0).count() * 2 > units.len()
    };
    [(UTF_16LE, 1), (UTF_16BE, 0)].into_iter().find(|&(_, high)| mostly_latin(high)).map(|found| found.0)
}

/// UTF-8 with a few stray bytes keeps its good characters; otherwise all of it is Windows-1252.
fn eight_bit(bytes: &[u8]) -> (Cow<'_, str>, Option<&'static str>) {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return (text.into(), None);
    }
    let (mut good, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        stray += usize::from(!chunk.invalid().is_empty());
    }
    let legacy = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    let text = if good < stray {
        legacy(bytes)
    } else {
        let pieces = bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), legacy(chunk.invalid())]);
        pieces.collect::<String>().into()
    };
    (text, Some(READ_AS_1252))
}

fn unix_line_ends(text: Cow<'_, str>) -> Cow<'_, str> {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text,
    }
}

/// Text pasted from a web page or a terminal, without its no-break spaces and colour codes.
pub(crate) fn unpasted(text: &str) -> Cow<'_, str> {
    if !text.contains('\u{a0}') && !text.contains('\x1b') {
        return text.into();
    }
    let mut pieces = text.split("\x1b[");
    let first = pieces.next();
    let rest = pieces.map(|piece| {
        piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m').unwrap_or(piece)
    });
    first.into_iter().chain(rest).collect::<String>().replace('\u{a0}', " ").into()
}

/// [`decode`] for a file too large to hold: reads any bytes, and yields UTF-8.
pub(crate) struct DecodedStream<R> {
    source: R,
    started: bool,
    utf16: Option<Decoder>,
    /// The start of a character that the last chunk cut in two.
    held: Vec<u8>,
    after_carriage_return: bool,
    text: String,
    position: usize,
    warning: Option<&'static str>,
}

impl<R: Read> DecodedStream<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            started: false,
            utf16: None,
            held: Vec::new(),
            after_carriage_return: false,
            text: String::new(),
            position: 0,
            warning: None,
        }
    }

    /// What [`Decoded::warning`] would say of the text so far.
    pub fn warning(&self) -> Option<&'static str> {
        self.warning
    }

    /// Decodes the next chunk, and returns whether it was the last.
    fn refill(&mut self) -> io::Result<bool> {
        let mut bytes = std::mem::take(&mut self.held);
        bytes.reserve(CHUNK_BYTES);
        let last = self.source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes)? < CHUNK_BYTES;
        if !std::mem::replace(&mut self.started, true) {
            self.utf16 = utf16(&bytes).map(Encoding::new_decoder_with_bom_removal);
            if bytes.starts_with(UTF8_MARK) {
                bytes.drain(..UTF8_MARK.len());
            }
        }
        let (text, warning) = match &mut self.utf16 {
            Some(decoder) => {
                let mut text = String::with_capacity(bytes.len() * 2 + 16);
                let (_, _, damaged) = decoder.decode_to_string(&bytes, &mut text, last);
                (text.into(), damaged.then_some(BROKEN_UTF16))
            }
            None => {
                let lead = bytes.iter().rev().take(3).position(|&byte| byte >= 0xC0).filter(|_| !last);
                self.held = bytes.split_off(bytes.len() - lead.map_or(0, |back| back + 1));
                eight_bit(&bytes)
            }
        };
        self.warning = self.warning.or(warning);
        self.position = usize::from(self.after_carriage_return && text.starts_with('\n'));
        self.after_carriage_return = text.ends_with('\r');
        self.text = unix_line_ends(text).into_owned();
        if last {
            // A decoder that has seen its last chunk must not be called again.
            self.utf16 = None;
        }
        Ok(last)
    }
}

impl<R: Read> BufRead for DecodedStream<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.text.len() && !self.refill()? {}
        Ok(&self.text.as_bytes()[self.position..])
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount;
    }
}

impl<R: Read> Read for DecodedStream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Decodes both ways, which must agree.
    fn text_of(bytes: &[u8]) -> (String, bool) {
        let whole = decode(bytes);
        let (mut stream, mut streamed) = (DecodedStream::new(bytes), String::new());
        stream.read_to_string(&mut streamed).unwrap();
        assert!(streamed == whole.text);
        assert_eq!(stream.warning(), whole.warning.as_deref());
        (streamed, whole.warning.is_some())
    }

    #[test]
    fn unicode_is_read_with_and_without_a_mark() {
        for saved in ["Zoë’s\r\ncafé\r𝛼\n", "\u{feff}Zoë’s\r\ncafé\r𝛼\n"] {
            let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved.as_bytes(), &little, &big] {
                assert_eq!(text_of(bytes), ("Zoë’s\ncafé\n𝛼\n".into(), false));
            }
        }
        assert_eq!(text_of(b""), (String::new(), false));
    }

    #[test]
    fn windows_1252_is_read_with_a_warning() {
        // The last two bytes happen to be valid UTF-8.
        assert_eq!(text_of(b"Zo\xEB\x92s \x84Gru\xDF\x93"), ("Zoë’s „Gruß“".into(), true));
    }

    #[test]
    fn one_stray_byte_does_not_spoil_utf8() {
        assert_eq!(text_of(b"Zo\xC3\xAB caf\xC3\xA9 \xE9t"), ("Zoë café ét".into(), true));
    }

    #[test]
    fn chunks_may_end_inside_a_character_or_a_line_end() {
        for short in 0..8 {
            let start = "a".repeat(CHUNK_BYTES - short);
            assert!(text_of(format!("{start}\r\n𝛼é\r").as_bytes()) == (format!("{start}\n𝛼é\n"), false));
        }
    }
}
