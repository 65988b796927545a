//! Text that is UTF-8 in places and not in others, which is refused since reading it would garble some.

use std::io::{self, Read};

use encoding_rs::Encoding;

pub(super) const MIXED: &str = "the text is UTF-8 in places and not in others; save all of it as UTF-8";

/// Looks for plain UTF-8 in text of a legacy encoding: a whole line, or half of all that is not ASCII. No one
/// encoding reads both.
pub(super) struct Mixture {
    encoding: &'static Encoding,
    sound: usize,
    stray: usize,
}

impl Mixture {
    pub fn new(encoding: &'static Encoding) -> Self {
        Self { encoding, sound: 0, stray: 0 }
    }

    /// Takes the text's next bytes, of which `lines` are the whole lines.
    pub fn shows_in(&mut self, bytes: &[u8], lines: &[u8]) -> bool {
        for chunk in bytes.utf8_chunks() {
            self.sound += chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
            self.stray += usize::from(!chunk.invalid().is_empty());
        }
        // Two letters of GBK or Shift_JIS are often valid UTF-8 by chance.
        let is_sound = |line: &[u8]| !line.is_ascii() && std::str::from_utf8(line).is_ok();
        let has_sound_line =
            self.encoding.is_single_byte() && lines.split(|&byte| byte == b'\n').any(is_sound);
        has_sound_line || self.sound >= self.stray.max(1)
    }
}

/// The first line that is not UTF-8, if other text plainly is.
pub(super) fn mixed_line(encoding: &'static Encoding, bytes: &[u8]) -> Option<usize> {
    if !Mixture::new(encoding).shows_in(bytes, bytes) {
        return None;
    }
    bytes
        .split(|&byte| byte == b'\n')
        .position(|line| std::str::from_utf8(line).is_err())
        .map(|index| index + 1)
}

/// A stream of a legacy encoding, which fails where it turns out to be UTF-8 in places.
pub(super) struct Unmixed<R> {
    pub source: R,
    pub mixture: Mixture,
}

impl<R: Read> Read for Unmixed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let bytes = &buffer[..count];
        let first_break = memchr::memchr(b'\n', bytes).unwrap_or(0);
        let last_break = memchr::memrchr(b'\n', bytes).unwrap_or(0);
        if self.mixture.shows_in(bytes, &bytes[first_break..last_break]) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, MIXED));
        }
        Ok(count)
    }
}
