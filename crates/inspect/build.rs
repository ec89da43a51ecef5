//! Names this build of the reader by a digest of all that decides a reading.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

/// The reader, the detector that it sweeps with, the facts that it returns, and their dependencies.
const SOURCES: &[&str] = &[
    "src",
    "../detect/build",
    "../detect/data",
    "../detect/src",
    "../engine/src",
    "../../Cargo.lock",
];

fn main() -> io::Result<()> {
    let mut digest = Sha256::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        add(Path::new(source), &mut digest)?;
    }
    println!("cargo::rustc-env=READER_BUILD={:.16x}", digest.finalize());
    Ok(())
}

fn add(path: &Path, digest: &mut Sha256) -> io::Result<()> {
    if path.is_file() {
        digest.update(Sha256::digest(fs::read(path)?));
        return Ok(());
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<io::Result<Vec<PathBuf>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, digest))
}
