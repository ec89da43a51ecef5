//! The lock file on disk, and the tools' texts in the folder beside it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use mcp_vet_collect::read_lock;
use mcp_vet_engine::approvals::{ELSEWHERE, Lock};
use sha2::{Digest, Sha256};

use crate::files;

const HEADER: &str =
    "# The MCP servers that this project has approved. Written by `mcp-vet approve`.\n";

pub(crate) struct LockFile {
    /// As the user named it.
    named: PathBuf,
    /// At the end of any link, so that writing does not replace the link.
    real: PathBuf,
}

impl LockFile {
    pub(crate) fn at(path: &Path) -> Self {
        let folder = real_folder(path);
        // A link may lead to a file that is yet to be written.
        let unwritten = fs::read_link(path).unwrap_or(path.file_name().unwrap_or_default().into());
        Self {
            named: path.to_owned(),
            real: fs::canonicalize(path).unwrap_or(folder.join(unwritten)),
        }
    }

    pub(crate) fn read(&self) -> Result<Lock> {
        ensure!(
            self.real.try_exists()?,
            "there is no lock file {}. `mcp-vet approve` writes one",
            self.named.display()
        );
        let mut lock = read_lock(&files::read_text(&self.named)?)
            .with_context(|| format!("{} was left alone", self.named.display()))?;
        let texts = self.text_files().map(|path| files::read_text(&path));
        lock.read_text_files(&Vec::from_iter(texts.flatten()));
        Ok(lock)
    }

    /// Where there is no file, nothing is approved yet.
    pub(crate) fn read_or_start(&self) -> Result<Lock> {
        match self.real.try_exists()? {
            true => self.read(),
            false => Ok(Lock::default()),
        }
    }

    /// Keeps other runs from changing it for as long as the result lives. The file itself cannot be
    /// locked, since it is replaced.
    pub(crate) fn reserve(&self) -> Result<File> {
        let digest = Sha256::digest(self.real.as_os_str().as_encoded_bytes());
        let path = std::env::temp_dir().join(format!("mcp-vet-{digest:.32x}.turn"));
        let file = File::create_new(&path).or_else(|_| File::open(&path));
        file.and_then(|file| file.lock().map(|()| file))
            .with_context(|| format!("cannot lock {}", path.display()))
    }

    /// The texts go first, so that a run that is killed loses none that a file of format 1 held.
    pub(crate) fn write(&self, lock: &Lock) -> Result<()> {
        let folder = self.texts_folder();
        let texts = lock.text_files().into_iter();
        let texts = Vec::from_iter(texts.map(|(name, text)| (folder.join(name), text)));
        for (path, text) in &texts {
            write_if_changed(path, text)?;
        }
        let text = toml::to_string_pretty(&lock.clone().sealed())?;
        write_if_changed(&self.real, &format!("{HEADER}{text}"))?;
        for left in self.text_files() {
            if texts.iter().all(|(path, _)| *path != left) {
                fs::remove_file(&left)
                    .with_context(|| format!("cannot remove {}", left.display()))?;
            }
        }
        Ok(())
    }

    /// What an approval calls a configuration: its path from here, and no folder of the user's.
    pub(crate) fn name_of(&self, config: &Path) -> String {
        let file = Path::new(config.file_name().unwrap_or_default());
        let whole = real_folder(config).join(file);
        let within = whole.strip_prefix(real_folder(&self.named));
        let name = match within {
            Ok(path) => path.display().to_string(),
            Err(_) => format!("{ELSEWHERE}{}", file.display()),
        };
        mcp_vet_engine::reveal(&name.replace('\\', "/"))
    }

    fn texts_folder(&self) -> PathBuf {
        self.real.with_added_extension("d")
    }

    fn text_files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.texts_folder())
            .into_iter()
            .flatten()
            .flatten();
        let is_ours = |name: &str| name.starts_with("tools-") && name.ends_with(".txt");
        entries
            .filter(move |entry| entry.file_name().to_str().is_some_and(is_ours))
            .map(|entry| entry.path())
    }
}

fn real_folder(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    fs::canonicalize(&folder).unwrap_or(folder)
}

fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    match fs::read(path).is_ok_and(|present| present == text.as_bytes()) {
        true => Ok(()),
        false => files::write_atomically(path, text.as_bytes()),
    }
}
