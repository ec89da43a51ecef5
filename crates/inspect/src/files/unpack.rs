//! Walks through a tar or a zip file in memory, within the limits.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;

use flate2::read::MultiGzDecoder;
use mcp_vet_engine::facts::ArchiveProblem;

use crate::limits::{FILE_COUNT_LIMIT, UNPACKED_LIMIT};

const TAR_MAGIC_OFFSET: usize = 257;
const SIGNATURE_START: &[u8] = b"MCPB_SIG_V1";
const SIGNATURE_END: &[u8] = b"MCPB_SIG_END";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Container {
    GzippedTar,
    Tar,
    Zip,
}

impl Container {
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        let tar_magic = bytes.get(TAR_MAGIC_OFFSET..).unwrap_or_default();
        match bytes {
            [0x1f, 0x8b, ..] => Some(Self::GzippedTar),
            [b'P', b'K', 3 | 5, ..] => Some(Self::Zip),
            _ => tar_magic.starts_with(b"ustar").then_some(Self::Tar),
        }
    }
}

/// A file in an archive.
pub(crate) struct Entry<'a> {
    pub(crate) path: String,
    pub(crate) size: u64,
    content: &'a mut dyn Read,
}

impl Entry<'_> {
    pub(crate) fn read(&mut self) -> Result<Vec<u8>, ArchiveProblem> {
        // One byte more shows a file that is longer than it claims.
        let mut content = Vec::with_capacity(self.size as usize + 1);
        let mut capped = self.content.take(self.size + 1);
        capped.read_to_end(&mut content).map_err(damaged)?;
        if content.len() as u64 != self.size {
            let path = &self.path;
            return Err(damaged(format!("{path} does not have its stated size")));
        }
        Ok(content)
    }
}

type Visitor<'a> = &'a mut dyn FnMut(Entry) -> Result<ControlFlow<()>, ArchiveProblem>;

/// Shows each file to the visitor, until it breaks off.
pub(crate) fn visit(bytes: &[u8], visitor: Visitor) -> Result<(), ArchiveProblem> {
    match Container::of(bytes) {
        Some(Container::GzippedTar) => visit_gzipped_tar(bytes, visitor),
        Some(Container::Tar) => visit_tar(&mut &*bytes, visitor),
        Some(Container::Zip) => visit_zip(without_signature(bytes), visitor),
        None => Err(damaged("it is neither a tar file nor a zip file")),
    }
}

pub(super) fn damaged(cause: impl Display) -> ArchiveProblem {
    ArchiveProblem::Damaged(cause.to_string())
}

fn visit_gzipped_tar(bytes: &[u8], visitor: Visitor) -> Result<(), ArchiveProblem> {
    // The cap is on the stream, since headers and long names can be a bomb too.
    let mut stream = MultiGzDecoder::new(bytes).take(UNPACKED_LIMIT + 1);
    let result = visit_tar(&mut stream, visitor);
    if stream.limit() == 0 {
        return Err(ArchiveProblem::UnpackedTooLarge(UNPACKED_LIMIT));
    }
    result
}

fn visit_tar(stream: &mut dyn Read, visitor: Visitor) -> Result<(), ArchiveProblem> {
    let mut tally = Tally::default();
    let mut archive = tar::Archive::new(stream);
    // npm reads on after a lone empty block, so a file can follow one.
    archive.set_ignore_zeros(true);
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = match entry {
            Ok(entry) => entry,
            Err(error) if is_trailing_padding(&error) => break,
            Err(error) => return Err(damaged(error)),
        };
        tally.count(entry.size())?;
        let kind = entry.header().entry_type();
        if !kind.is_file() && !kind.is_contiguous() {
            continue;
        }
        let file = Entry {
            path: String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
            size: entry.size(),
            content: &mut entry,
        };
        if visitor(file)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Some packers fill the file up after the gzip stream.
fn is_trailing_padding(error: &io::Error) -> bool {
    error.to_string() == "invalid gzip header"
}

fn visit_zip(bytes: Cursor<&[u8]>, visitor: Visitor) -> Result<(), ArchiveProblem> {
    let mut tally = Tally::default();
    let mut archive = zip::ZipArchive::new(bytes).map_err(damaged)?;
    for index in 0..archive.len() {
        tally.count(archive.by_index_raw(index).map_err(damaged)?.size())?;
    }
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        if entry.is_dir() {
            continue;
        }
        let file = Entry {
            path: String::from_utf8_lossy(entry.name_raw()).into_owned(),
            size: entry.size(),
            content: &mut entry,
        };
        if visitor(file)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// A signed bundle has its signature after the zip file. One that counts as the zip file's
/// comment is left in place, since the file would be cut short without it.
fn without_signature(bytes: &[u8]) -> Cursor<&[u8]> {
    let start = bytes
        .strip_suffix(SIGNATURE_END)
        .and_then(|signed| memchr::memmem::rfind(signed, SIGNATURE_START));
    let unsigned = start.map(|start| &bytes[..start]);
    // A zip file ends in the length of its comment.
    let has_no_comment = |zip: &&[u8]| zip.ends_with(&[0, 0]);
    Cursor::new(unsigned.filter(has_no_comment).unwrap_or(bytes))
}

/// Holds files to the limits on their number and their size.
#[derive(Default)]
pub(super) struct Tally {
    entries: u64,
    bytes: u64,
}

impl Tally {
    pub(super) fn count(&mut self, size: u64) -> Result<(), ArchiveProblem> {
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(size);
        if self.entries > FILE_COUNT_LIMIT {
            return Err(ArchiveProblem::TooManyFiles(FILE_COUNT_LIMIT));
        }
        if self.bytes > UNPACKED_LIMIT {
            return Err(ArchiveProblem::UnpackedTooLarge(UNPACKED_LIMIT));
        }
        Ok(())
    }
}
