//! The output folder as a whole: its locks and its index.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail};
use mcp_vet_engine::history::{Directory, DirectoryEntry};

use super::Shard;
use super::names::is_folder_name;
use super::server_files::{PUBLISHED, ServerFiles, load, write_if_changed};
use crate::files::remove_unfinished;

const INDEX: &str = "index.json";
const LOCKS: &str = ".locks";

/// Whether a path within a watch folder is one that readers are meant to see.
pub(crate) fn is_published(path: &str) -> bool {
    path == INDEX
        || path
            .split_once('/')
            .is_some_and(|(name, file)| is_folder_name(name) && PUBLISHED.contains(&file))
}

pub(crate) struct Folder {
    path: PathBuf,
    is_shared: bool,
    /// The system releases them when the process ends, however it ends.
    _locks: Vec<File>,
}

impl Folder {
    /// Different shards may share a folder. Any other second run is refused.
    pub(crate) fn open(
        path: &Path,
        shard: Option<Shard>,
        problems: &mut Vec<Error>,
    ) -> Result<Self> {
        let whole = lock_file(path, "folder")?;
        let mut outcome = if shard.is_some() {
            whole.try_lock_shared()
        } else {
            whole.try_lock()
        };
        let mut locks = vec![whole];
        if let Some(Shard { index, count }) = shard {
            let own = lock_file(path, &format!("shard-{index}-of-{count}"))?;
            outcome = outcome.and_then(|()| own.try_lock());
            locks.push(own);
        }
        match outcome {
            Err(TryLockError::WouldBlock) => {
                bail!("another `mcp-vet watch` is writing to {}", path.display())
            }
            other => other.with_context(|| format!("cannot lock {}", path.display()))?,
        }
        let folder = Self {
            path: path.to_owned(),
            is_shared: shard.is_some(),
            _locks: locks,
        };
        let _turn = folder.lock_index()?;
        write_if_changed(&path.join(LOCKS).join(".gitignore"), "*\n")?;
        remove_unfinished(path);
        load(&path.join(INDEX), Directory::parse, Some(problems))?;
        Ok(folder)
    }

    pub(super) fn server(&self, name: &str) -> ServerFiles {
        ServerFiles::new(&self.path, name)
    }

    /// Lists every server in the folder. Those that are not `known` from this run are read, and
    /// their badges aged.
    pub(super) fn write_index(
        &self,
        mut known: BTreeMap<String, DirectoryEntry>,
        problems: &mut Vec<Error>,
        was_reported: impl Fn(&str) -> bool,
    ) -> Result<usize> {
        let _turn = self.lock_index()?;
        for entry in fs::read_dir(&self.path)
            .with_context(|| format!("cannot read {}", self.path.display()))?
        {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if known.contains_key(&name) || !is_folder_name(&name) || !entry.path().is_dir() {
                continue;
            }
            let files = self.server(&name);
            match files.history(None) {
                Ok(history) => {
                    // In a shared folder, another shard may be writing this server.
                    problems.extend(
                        (!self.is_shared)
                            .then(|| files.write_badges(&history).err())
                            .flatten(),
                    );
                    known.extend(files.entry(&history).map(|entry| (name, entry)));
                }
                Err(error) => problems.extend((!was_reported(&name)).then_some(error)),
            }
        }
        let index = Directory::new(known.into_values().collect());
        write_if_changed(&self.path.join(INDEX), &crate::output::json_line(&index)?)?;
        Ok(index.servers.len())
    }

    fn lock_index(&self) -> Result<File> {
        let file = lock_file(&self.path, "index")?;
        file.lock()
            .with_context(|| format!("cannot lock {}", self.path.display()))?;
        Ok(file)
    }
}

fn lock_file(folder: &Path, name: &str) -> Result<File> {
    let locks = folder.join(LOCKS);
    let open = |()| {
        File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(locks.join(name))
    };
    fs::create_dir_all(&locks)
        .and_then(open)
        .with_context(|| format!("cannot write to {}", folder.display()))
}
