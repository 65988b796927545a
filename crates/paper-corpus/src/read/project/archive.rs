//! Unpacks gzip, tar and zip into memory, within the limits.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use flate2::read::MultiGzDecoder;

use super::names::{extension, is_clutter, resolve};
use crate::{Error, Limits, Place, Result};

/// Enough of a file's start to tell an archive by.
pub(super) const HEAD: usize = 512;

const GZIP: &[u8] = b"\x1f\x8b";
/// Members that are never a paper or its text, and so are not kept.
const BINARY_EXTENSIONS: [&str; 10] = ["png", "jpg", "jpeg", "eps", "ps", "gif", "tif", "tiff", "svg", "mp4"];
/// A download is sometimes compressed a second time.
const MOST_GZIP_LAYERS: usize = 2;

/// Whether a file that starts with `head` is gzip, zip or tar. Telling tar takes 512 bytes.
pub(crate) fn is_archive(head: &[u8]) -> bool {
    head.starts_with(GZIP) || is_zip(head) || is_tar(head)
}

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// Old tar has no magic number, but its header's checksum tells it.
pub(crate) fn is_tar(head: &[u8]) -> bool {
    let has_checksum = |block: &[u8]| {
        let sum: u32 =
            block[..148].iter().chain(&[b' '; 8]).chain(&block[156..]).map(|&byte| u32::from(byte)).sum();
        tar::Header::from_byte_slice(block).cksum().is_ok_and(|stated| stated == sum)
    };
    matches!(head.get(257..263), Some(b"ustar\0")) || head.get(..HEAD).is_some_and(has_checksum)
}

/// An archive's files by their names, with `/` between the parts.
pub(crate) type Members = BTreeMap<String, Member>;

#[derive(Debug)]
pub(crate) enum Member {
    Kept(Arc<[u8]>),
    /// It is too large to be a paper's text.
    TooLarge,
    /// By its name it is no text.
    Skipped,
}

impl Member {
    pub(super) fn of(bytes: &[u8], limits: &Limits) -> Self {
        if bytes.len() <= limits.text_bytes { Self::Kept(bytes.into()) } else { Self::TooLarge }
    }
}

#[derive(Default)]
pub(super) struct Unpacked {
    pub members: Members,
    pub warnings: Vec<String>,
}

pub(super) fn unpack(path: &Path, mut source: impl Read + Seek, limits: &Limits) -> Result<Unpacked> {
    let unpacked_bytes = Cell::new(0);
    let mut unpacker =
        Unpacker { limits, unpacked_bytes: &unpacked_bytes, members: 0, result: Unpacked::default() };
    let outcome = head_of(&mut source).and_then(|head| {
        source.rewind()?;
        if is_zip(&head) { unpacker.zip(source) } else { unpacker.stream(Box::new(source)) }
    });
    let place = Place::file(path);
    if unpacked_bytes.get() > limits.unpacked_bytes {
        return Err(Error::Limit { place, name: "unpacked_bytes", value: limits.unpacked_bytes });
    }
    if unpacker.members > limits.archive_members {
        return Err(Error::Limit { place, name: "archive_members", value: limits.archive_members });
    }
    match outcome {
        Ok(()) => Ok(unpacker.result),
        Err(cause) if cause.kind() == io::ErrorKind::Unsupported => {
            Err(Error::invalid(place, cause.to_string()))
        }
        Err(cause) => {
            let cause = cause.to_string().replace(char::is_control, " ");
            Err(Error::invalid(place, format!("the archive is damaged or cut short: {cause}")))
        }
    }
}

fn head_of(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    source.take(HEAD as u64).read_to_end(&mut head)?;
    Ok(head)
}

/// Counts what is read through it, and fails past the limit.
struct Counted<'a, R> {
    inner: R,
    count: &'a Cell<usize>,
    limit: usize,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.count.set(self.count.get().saturating_add(read));
        if self.count.get() > self.limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(read) }
    }
}

struct Unpacker<'a> {
    limits: &'a Limits,
    unpacked_bytes: &'a Cell<usize>,
    members: usize,
    result: Unpacked,
}

impl<'a> Unpacker<'a> {
    fn counted<R>(&self, inner: R) -> Counted<'a, R> {
        Counted { inner, count: self.unpacked_bytes, limit: self.limits.unpacked_bytes }
    }

    /// Reads tar, or one file, under any layers of gzip.
    fn stream<'s>(&mut self, mut source: Box<dyn Read + 's>) -> io::Result<()>
    where
        'a: 's,
    {
        for layer in 0..=MOST_GZIP_LAYERS {
            let head = head_of(&mut source)?;
            let (is_gzip, is_tar, is_pdf) =
                (head.starts_with(GZIP), is_tar(&head), head.starts_with(b"%PDF"));
            let whole = Cursor::new(head).chain(source);
            if is_gzip {
                let whole: Box<dyn Read> =
                    if layer > 0 { Box::new(self.counted(whole)) } else { Box::new(whole) };
                source = Box::new(MultiGzDecoder::new(whole));
            } else if is_tar {
                return self.tar(self.counted(whole));
            } else if is_pdf {
                let advice = "holds a PDF, not LaTeX; unpack it and pass the PDF";
                return Err(io::Error::new(io::ErrorKind::Unsupported, advice));
            } else {
                return self.keep("paper.tex".to_owned(), self.counted(whole)).map(drop);
            }
        }
        Err(io::Error::new(io::ErrorKind::Unsupported, "is compressed more than twice"))
    }

    fn tar(&mut self, source: impl Read) -> io::Result<()> {
        for entry in tar::Archive::new(source).entries()? {
            let entry = entry?;
            let kind = entry.header().entry_type();
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let is_link = kind.is_symlink() || kind.is_hard_link();
            if let Some(name) = self.admit(&name, is_link, kind.is_file() || kind.is_contiguous())? {
                let size = entry.size();
                if self.keep(name, entry)? < size {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
        }
        Ok(())
    }

    fn zip(&mut self, source: impl Read + Seek) -> io::Result<()> {
        let mut archive = zip::ZipArchive::new(source)?;
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            let (is_dir, size) = (entry.is_dir(), usize::try_from(entry.size()).unwrap_or(usize::MAX));
            match self.admit(&entry.name()?, entry.is_symlink(), !is_dir)? {
                Some(name) => drop(self.keep(name, self.counted(archive.by_index(index)?))?),
                // A member that is not unpacked counts as in a tar, by the size that it states.
                None => self.unpacked_bytes.set(self.unpacked_bytes.get().saturating_add(size)),
            }
        }
        Ok(())
    }

    /// Counts a member, and returns its name in the paper if it is to be read.
    fn admit(&mut self, written: &str, is_link: bool, is_file: bool) -> io::Result<Option<String>> {
        self.members += 1;
        if self.members > self.limits.archive_members {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let name = resolve("", written).filter(|_| !is_link);
        if name.is_none() {
            let cause = if is_link { "is a link" } else { "points outside the paper" };
            let written: String = written.chars().filter(|c| !c.is_control()).take(200).collect();
            self.result.warnings.push(format!("the archive member `{written}` {cause} and is not read"));
        }
        let is_binary = |name: &str| BINARY_EXTENSIONS.contains(&extension(&name.to_lowercase()));
        let Some(name) = name.filter(|name| is_file && !name.is_empty()) else { return Ok(None) };
        if name.split('/').any(is_clutter) || is_binary(&name) {
            self.result.members.insert(name, Member::Skipped);
            return Ok(None);
        }
        Ok(Some(name))
    }

    /// Stores a member, and returns its size.
    fn keep(&mut self, name: String, mut content: impl Read) -> io::Result<u64> {
        let mut bytes = Vec::new();
        (&mut content).take((self.limits.text_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        let size = bytes.len() as u64 + io::copy(&mut content, &mut io::sink())?;
        if self.result.members.insert(name.clone(), Member::of(&bytes, self.limits)).is_some() {
            self.result.warnings.push(format!("the archive has `{name}` twice, and only the later is read"));
        }
        Ok(size)
    }
}
