//! Unpacks a gzipped tar or a zip file in memory, within the limits.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;
use mcp_vet_engine::facts::ArchiveProblem;

use super::paths;
use crate::limits::{FILE_COUNT_LIMIT, SOURCE_FILE_LIMIT, UNPACKED_LIMIT};

pub(super) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
pub(super) const ZIP_MAGIC: &[u8] = b"PK";

/// Content by path below the top folder. A file too large for a source file has none.
pub(super) type Files = BTreeMap<String, Option<String>>;

pub(super) fn unpack(bytes: &[u8]) -> Result<Files, ArchiveProblem> {
    if bytes.starts_with(GZIP_MAGIC) {
        untar(bytes)
    } else if bytes.starts_with(ZIP_MAGIC) {
        unzip(bytes)
    } else {
        Err(damaged("it is neither a gzipped tar file nor a zip file"))
    }
}

fn damaged(cause: impl Display) -> ArchiveProblem {
    ArchiveProblem::Damaged(cause.to_string())
}

fn untar(bytes: &[u8]) -> Result<Files, ArchiveProblem> {
    // The cap is on the stream, since headers and long names can be a bomb too.
    let mut stream = MultiGzDecoder::new(bytes).take(UNPACKED_LIMIT + 1);
    let files = read_tar(&mut stream);
    if stream.limit() == 0 {
        Err(ArchiveProblem::UnpackedTooLarge(UNPACKED_LIMIT))
    } else {
        files
    }
}

fn read_tar(stream: &mut dyn Read) -> Result<Files, ArchiveProblem> {
    let mut unpacked = Unpacked::default();
    let mut archive = tar::Archive::new(stream);
    // npm reads on after a lone empty block, so a file can follow one.
    archive.set_ignore_zeros(true);
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = match entry {
            Ok(entry) => entry,
            Err(error) if is_trailing_padding(&error) => break,
            Err(error) => return Err(damaged(error)),
        };
        let size = entry.size();
        unpacked.count(size)?;
        let kind = entry.header().entry_type();
        if kind.is_file() || kind.is_contiguous() {
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            unpacked.add(below_top_folder(&path), size, &mut entry)?;
        }
    }
    Ok(unpacked.files)
}

/// Some packers fill the file up after the gzip stream.
fn is_trailing_padding(error: &io::Error) -> bool {
    error.to_string() == "invalid gzip header"
}

fn unzip(bytes: &[u8]) -> Result<Files, ArchiveProblem> {
    let mut unpacked = Unpacked::default();
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    for index in 0..archive.len() {
        unpacked.count(archive.by_index_raw(index).map_err(damaged)?.size())?;
    }
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(damaged)?;
        if !entry.is_dir() {
            let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
            unpacked.add(&path, entry.size(), &mut entry)?;
        }
    }
    let is_sdist = unpacked
        .files
        .keys()
        .any(|path| below_top_folder(path) == "PKG-INFO")
        && !unpacked
            .files
            .keys()
            .any(|path| paths::is_wheel_metadata(path));
    if is_sdist {
        return Ok(unpacked
            .files
            .into_iter()
            .map(|(path, text)| (below_top_folder(&path).to_owned(), text))
            .collect());
    }
    Ok(unpacked.files)
}

pub(super) fn below_top_folder(path: &str) -> &str {
    let path = path.trim_start_matches("./");
    path.split_once(['/', '\\']).map_or(path, |(_, rest)| rest)
}

#[derive(Default)]
struct Unpacked {
    files: Files,
    entries: u64,
    bytes: u64,
}

impl Unpacked {
    fn count(&mut self, size: u64) -> Result<(), ArchiveProblem> {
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

    /// A later entry replaces an earlier one of the same path, as it does when the package is installed.
    fn add(&mut self, path: &str, size: u64, entry: &mut dyn Read) -> Result<(), ArchiveProblem> {
        let path = paths::normalize(path);
        if size > SOURCE_FILE_LIMIT {
            self.files.insert(path, None);
            return Ok(());
        }
        let mut content = Vec::with_capacity(size as usize + 1);
        entry
            .take(size + 1)
            .read_to_end(&mut content)
            .map_err(damaged)?;
        if content.len() as u64 != size {
            return Err(damaged(format!("{path} does not have its stated size")));
        }
        self.files.insert(path, Some(decode(content)));
        Ok(())
    }
}

fn decode(mut content: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(
            &content[2..]
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(unit)
                .collect::<Vec<_>>(),
        )
    };
    match content.as_slice() {
        [0xff, 0xfe, ..] => return utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => return utf16(u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => drop(content.drain(..3)),
        // Programs, WebAssembly and PNG images: the usual large files, and none of them can be source code.
        [0x7f | 0x00 | 0x89, ..] | [0xcf, 0xfa, ..] if str::from_utf8(&content).is_err() => {
            return String::new();
        }
        _ => {}
    }
    String::from_utf8(content)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
