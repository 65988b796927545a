//! An opened input: a file or standard input, without its gzip, and with the bytes that decide its format.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use paper_text::is_standard_stream;

use crate::{Error, Place, Result};

/// How much of a file decides its format.
pub(crate) const HEAD_BYTES: usize = 64 << 10;
/// The head grows to hold a wide table's header and first rows, up to this size.
pub(crate) const LONGEST_HEAD: usize = 16 << 20;
const HEAD_LINES: usize = 16;
/// A download is sometimes compressed a second time.
const MOST_GZIP_LAYERS: usize = 2;

type Source = Box<dyn Read + Send>;

pub(crate) struct Stream {
    /// What messages call it.
    pub path: PathBuf,
    pub head: Vec<u8>,
    pub was_gzip: bool,
    rest: Source,
}

/// What messages and ids call the input at `path`.
pub(crate) fn shown(path: &Path) -> &Path {
    if is_standard_stream(path) { Path::new("stdin") } else { path }
}

impl Stream {
    pub fn open(path: &Path) -> Result<Self> {
        if is_standard_stream(path) {
            return Self::of(shown(path), io::stdin());
        }
        let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        // What is added while we read, perhaps by our own output through a pipe, is not read.
        let length = file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
        Self::of(path, file.take(length.filter(|&length| length > 0).unwrap_or(u64::MAX)))
    }

    pub fn of(path: &Path, source: impl Read + Send + 'static) -> Result<Self> {
        let mut rest: Source = Box::new(source);
        for layer in 0..=MOST_GZIP_LAYERS {
            let head = read_head(&mut rest).map_err(|cause| Error::io(path, cause))?;
            if !head.starts_with(b"\x1f\x8b") {
                return Ok(Self { path: path.into(), head, was_gzip: layer > 0, rest });
            }
            rest = Box::new(Gzip(MultiGzDecoder::new(Cursor::new(head).chain(rest))));
        }
        Err(Error::invalid(Place::file(path), "is compressed more than twice"))
    }

    /// All of it, from the start.
    pub fn content(self) -> impl Read + Send + 'static {
        Cursor::new(self.head).chain(self.rest)
    }

    /// All of it, unless that is over the limit `name` of `value` bytes.
    pub fn bounded(self, name: &'static str, value: usize) -> Result<Vec<u8>> {
        let place = Place::file(&self.path);
        let mut bytes = Vec::new();
        match self.content().take((value as u64).saturating_add(1)).read_to_end(&mut bytes) {
            Ok(length) if length > value => Err(Error::Limit { place, name, value }),
            Ok(_) => Ok(bytes),
            Err(cause) => Err(Error::Io { place, cause }),
        }
    }
}

fn read_head(source: &mut Source) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    let mut wanted = HEAD_BYTES;
    loop {
        source.take((wanted - head.len()) as u64).read_to_end(&mut head)?;
        let breaks = |byte| memchr::memchr_iter(byte, &head).count();
        let is_json = head.trim_ascii_start().starts_with(b"{") || head.trim_ascii_start().starts_with(b"[");
        if head.len() < wanted
            || wanted == LONGEST_HEAD
            || is_json
            || breaks(b'\n').max(breaks(b'\r')) >= HEAD_LINES
        {
            return Ok(head);
        }
        wanted *= 2;
    }
}

/// Says in its errors that the fault is in the compression.
struct Gzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|cause| match cause.kind() {
            io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => io::Error::new(
                io::ErrorKind::InvalidData,
                format!("the archive is damaged or cut short: {cause}"),
            ),
            _ => cause,
        })
    }
}
