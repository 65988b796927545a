//! Bytes into text whose lines end in `\n`.

use std::borrow::Cow;
use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::mixture::{MIXED, Mixture, Unmixed, mixed_line};
use super::stream::Stream;
use crate::{Error, Place, Result};

const CHUNK_BYTES: usize = 64 << 10;
/// Tells the detector to expect Western text. Without it, "naïve" alone is taken for Czech.
const WESTERN_DOMAIN: &[u8] = b"us";
const BINARY: &str = "this is a binary file, or UTF-16 without a byte-order mark; save text as UTF-8";
const DAMAGED: &str = "the text has U+FFFD, which stands for something that could not be read";

/// A whole file's text.
pub(crate) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// Set if the encoding was a guess.
    pub warning: Option<String>,
}

/// Reads a whole text file, with any line ends: UTF-8, UTF-16 with a byte-order mark, Windows-1252, or another
/// legacy encoding that [chardetng](https://docs.rs/chardetng) detects. Gzip is unpacked, and `-` is standard input.
///
/// # Errors
/// If the file cannot be read, is binary, or is not all in one encoding.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    let stream = Stream::open(path.as_ref())?;
    let path = stream.path.clone();
    // A binary file shows it at once, however long it is.
    preview(&stream.head).map_err(|cause| Error::invalid(Place::file(&path), cause))?;
    Ok(decode(&path, &stream.bounded("text_bytes", usize::MAX)?)?.text.into_owned())
}

/// Decodes a whole file. Clean UTF-8 is borrowed.
pub(crate) fn decode<'a>(path: &Path, bytes: &'a [u8]) -> Result<Decoded<'a>> {
    let Decoded { text, warning } = decode_keeping_line_ends(path, bytes)?;
    Ok(Decoded { text: unix_line_ends(text), warning })
}

pub(crate) fn decode_keeping_line_ends<'a>(path: &Path, bytes: &'a [u8]) -> Result<Decoded<'a>> {
    let refuse = |cause: &str| Error::invalid(Place::file(path), cause);
    let encoding = encoding_of(bytes, true);
    let (text, _, is_damaged) = encoding.decode(bytes);
    refuse_binary(&text).map_err(refuse)?;
    let warning = warning_of(encoding, bytes);
    if let Some(line) = warning.as_ref().and_then(|_| mixed_line(encoding, bytes)) {
        return Err(Error::invalid(Place::line(path, line), MIXED));
    }
    if is_damaged {
        return Err(refuse(&format!("the text is damaged {}; save it again as UTF-8", encoding.name())));
    }
    Ok(Decoded { text, warning })
}

/// The start of a file, well enough to tell its format. It may end inside a character.
pub(crate) fn preview(head: &[u8]) -> std::result::Result<Cow<'_, str>, &'static str> {
    let (text, ..) = encoding_of(head, false).decode(head);
    refuse_binary(&text)?;
    Ok(unix_line_ends(text))
}

fn encoding_of(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    // The detector would say the same of valid UTF-8, but takes far longer.
    let valid = Encoding::utf8_valid_up_to(bytes);
    if valid == bytes.len() {
        return UTF_8;
    }
    let end = bytes.len().min(valid + CHUNK_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], is_whole && end == bytes.len());
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

fn warning_of(encoding: &'static Encoding, bytes: &[u8]) -> Option<String> {
    let name = if encoding == WINDOWS_1252 { "Windows-1252" } else { encoding.name() };
    let is_guess = encoding != UTF_8 && Encoding::for_bom(bytes).is_none();
    is_guess.then(|| format!("the text is not valid UTF-8, and was read as {name}"))
}

fn refuse_binary(text: &str) -> std::result::Result<(), &'static str> {
    let head = &text.as_bytes()[..text.len().min(CHUNK_BYTES)];
    let is_control = |byte: u8| byte < b' ' && !byte.is_ascii_whitespace() && byte != 0x1b;
    let controls = head.iter().filter(|&&byte| is_control(byte)).count();
    if controls > 2 && controls * 20 > head.len() { Err(BINARY) } else { Ok(()) }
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

/// [`decode`] for a file too large to hold.
///
/// The encoding is chosen where the text first leaves ASCII. UTF-8 is passed on unchecked, so that a stray byte
/// further on spoils only its own record.
pub(crate) struct DecodedStream<'a> {
    source: Box<dyn Read + Send + 'a>,
    encoding: Option<&'static Encoding>,
    after_carriage_return: bool,
    chunk: Vec<u8>,
    position: usize,
    warning: Option<String>,
}

impl<'a> DecodedStream<'a> {
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self {
            source: Box::new(source),
            encoding: None,
            after_carriage_return: false,
            chunk: Vec::new(),
            position: 0,
            warning: None,
        }
    }

    /// A doubt about the text so far.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    fn read_chunk(&mut self, chunk: &mut Vec<u8>) -> io::Result<usize> {
        self.source.by_ref().take(CHUNK_BYTES as u64).read_to_end(chunk)
    }

    /// Puts `sample` back before the rest of the source, and a decoder over both.
    fn choose_encoding(&mut self, mut sample: Vec<u8>) -> io::Result<()> {
        let is_whole = self.read_chunk(&mut sample)? < CHUNK_BYTES;
        let encoding = encoding_of(&sample, is_whole);
        self.warning = warning_of(encoding, &sample);
        let mut rest = std::mem::replace(&mut self.source, Box::new(io::empty()));
        if self.warning.is_some() {
            let mut mixture = Mixture::new(encoding);
            if mixture.shows_in(&sample, &sample) {
                return Err(io::Error::new(io::ErrorKind::InvalidData, MIXED));
            }
            rest = Box::new(Unmixed { source: rest, mixture });
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder
            .encoding(Some(encoding).filter(|&encoding| encoding != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true);
        self.source = Box::new(decoder.build(Cursor::new(sample).chain(rest)));
        self.encoding = Some(encoding);
        Ok(())
    }

    /// Reads the next chunk, and returns whether there was one.
    fn refill(&mut self) -> io::Result<bool> {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        if self.read_chunk(&mut chunk)? == 0 {
            return Ok(false);
        }
        if self.encoding.is_none() && !chunk.is_ascii() {
            self.choose_encoding(chunk)?;
            return self.refill();
        }
        if self.encoding.is_some_and(|encoding| encoding != UTF_8)
            && memchr::memmem::find(&chunk, "\u{fffd}".as_bytes()).is_some()
        {
            self.warning.get_or_insert_with(|| DAMAGED.into());
        }
        if self.after_carriage_return || memchr::memchr(b'\r', &chunk).is_some() {
            chunk.retain_mut(|byte| {
                let follows_return = std::mem::replace(&mut self.after_carriage_return, *byte == b'\r');
                if *byte == b'\r' {
                    *byte = b'\n';
                    return true;
                }
                !(follows_return && *byte == b'\n')
            });
        }
        self.chunk = chunk;
        self.position = 0;
        Ok(true)
    }
}

impl BufRead for DecodedStream<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.chunk.len() && self.refill()? {}
        Ok(&self.chunk[self.position..])
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount;
    }
}

impl Read for DecodedStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251};

    use super::*;

    /// Decodes both ways, which must agree.
    fn text_of(bytes: &[u8]) -> (String, Option<String>) {
        let whole = decode("f".as_ref(), bytes).unwrap();
        let mut stream = DecodedStream::new(bytes);
        let streamed = io::read_to_string(&mut stream).unwrap();
        assert!(streamed == whole.text);
        assert_eq!(stream.warning(), whole.warning.as_deref());
        (streamed, whole.warning)
    }

    fn refusal(bytes: &[u8]) -> String {
        decode("f".as_ref(), bytes).map(drop).unwrap_err().to_string()
    }

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn unicode_is_read_without_a_warning() {
        let marked = "\u{feff}Zoë’s\r\ncafé\r𝛼\n";
        let little = utf16(marked, u16::to_le_bytes);
        let big = utf16(marked, u16::to_be_bytes);
        for bytes in [&marked.as_bytes()[3..], marked.as_bytes(), &little, &big] {
            assert_eq!(text_of(bytes), ("Zoë’s\ncafé\n𝛼\n".into(), None));
        }
        assert_eq!(text_of(b""), (String::new(), None));
    }

    #[test]
    fn a_letter_or_two_of_windows_1252_is_read_with_a_warning() {
        let warning = "the text is not valid UTF-8, and was read as Windows-1252";
        for text in
            ["Café", "naïve", "Señor", "São", "it’s", "“so”", "£5", "20 °C", "Ångström", "Zoë’s „Gruß“"]
        {
            assert_eq!(text_of(&WINDOWS_1252.encode(text).0), (text.into(), Some(warning.into())));
        }
    }

    #[test]
    fn other_legacy_encodings_are_read_and_named() {
        let texts = [
            (WINDOWS_1251, "Это хороший фильм, мне очень понравилось."),
            (SHIFT_JIS, "これは良い映画です。"),
            (GBK, "这是一部很好的电影。\n谢谢\n我非常喜欢这个故事。"),
        ];
        for (encoding, text) in texts {
            let (read, warning) = text_of(&encoding.encode(text).0);
            assert_eq!(read, text);
            assert!(warning.unwrap().ends_with(encoding.name()));
        }
    }

    #[test]
    fn what_no_encoding_reads_is_refused() {
        let mixed = b"Zo\xC3\xAB\nplain\n\xE9t\xE9\n";
        assert_eq!(refusal(mixed), format!("f:3: {MIXED}"));
        assert_eq!(io::read_to_string(DecodedStream::new(&mixed[..])).unwrap_err().to_string(), MIXED);
        assert_eq!(refusal(b"plain\nZo\xC3\xAB\x92s\n"), format!("f:2: {MIXED}"));
        let late = [&b"caf\xE9\n"[..], &b"plain\n".repeat(50_000), "José\n".as_bytes()].concat();
        assert_eq!(io::read_to_string(DecodedStream::new(&late[..])).unwrap_err().to_string(), MIXED);
        assert_eq!(refusal(&utf16("Café", u16::to_le_bytes)), format!("f: {BINARY}"));
        assert_eq!(refusal(b"\xFF\xFE\0\0a\0\0\0b\0\0\0"), format!("f: {BINARY}"));
        assert!(refusal(b"\xEF\xBB\xBFCaf\xE9s").contains("damaged UTF-8"));
        assert!(refusal(b"\xFF\xFEa\0b").contains("damaged UTF-16LE"));
    }

    #[test]
    fn the_first_accent_may_come_late_and_chunks_may_end_anywhere() {
        for short in 0..8 {
            let start = "a".repeat(3 * CHUNK_BYTES - short);
            assert!(text_of(format!("{start}\r\n𝛼é\r").as_bytes()) == (format!("{start}\n𝛼é\n"), None));
            assert!(text_of(&[start.as_bytes(), b" caf\xE9\r\n"].concat()).0 == format!("{start} café\n"));
        }
    }
}
