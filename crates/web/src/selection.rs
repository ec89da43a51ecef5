//! Which of the things in the form count. Files stay from check to check, until the user removes
//! them or names other servers.

use mcp_vet_collect::{Input, decode, is_archive, resolve};
use serde::{Deserialize, Serialize};

use crate::protocol::Check;

/// A file that the user dropped on the page.
pub struct Dropped {
    pub name: String,
    /// None for a folder.
    pub bytes: Option<Vec<u8>>,
}

/// What a check uses of all that it was given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// The places of the files.
    pub files: Vec<usize>,
    /// False where a new file names the servers. The box and the parts under More options were then
    /// meant for another.
    pub uses_box: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Lock,
    NamesServers,
    SavedReport,
    /// It is judged with a server, or alone.
    Content,
}

impl Dropped {
    pub fn is_lock(&self) -> bool {
        self.name.ends_with(".lock")
    }

    fn role(&self) -> Role {
        if self.is_lock() {
            return Role::Lock;
        }
        let text = self.bytes.as_ref().filter(|bytes| !is_archive(bytes));
        match text.map(|bytes| resolve(&decode(bytes)?)) {
            Some(Ok(Input::Subjects(_))) => Role::NamesServers,
            Some(Ok(Input::Saved(_))) => Role::SavedReport,
            _ => Role::Content,
        }
    }
}

pub fn select(check: &Check, files: &[Dropped]) -> Selection {
    let (earlier, new) = files.split_at(check.earlier_files.min(files.len()));
    let new_roles = Vec::from_iter(new.iter().map(Dropped::role));
    let is_replay = new_roles.contains(&Role::SavedReport);
    let uses_box = !is_replay && !new_roles.contains(&Role::NamesServers);
    let names_others = !uses_box || !check.text.trim().is_empty();
    let stays = |file: &Dropped| match file.role() {
        _ if is_replay || new.iter().any(|other| other.name == file.name) => false,
        Role::Lock => !new_roles.contains(&Role::Lock),
        Role::NamesServers => !names_others,
        Role::SavedReport => !names_others && new.is_empty(),
        Role::Content => true,
    };
    let counts = |place: &usize| earlier.get(*place).is_none_or(stays);
    Selection {
        files: (0..files.len()).filter(counts).collect(),
        uses_box,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn used(text: &str, earlier: &[&str], new: &[&str]) -> (Vec<usize>, bool) {
        let file = |name: &&str| Dropped {
            name: (*name).to_owned(),
            bytes: Some(match name.starts_with("config") {
                true => br#"{"mcpServers": {"a": {"command": "npx", "args": ["tides"]}}}"#.into(),
                false => br#"{"tools": [{"name": "add"}]}"#.into(),
            }),
        };
        let check = Check {
            text: text.to_owned(),
            earlier_files: earlier.len(),
            ..Check::default()
        };
        let selection = select(&check, &Vec::from_iter(earlier.iter().chain(new).map(file)));
        (selection.files, selection.uses_box)
    }

    #[test]
    fn files_stay_until_others_take_their_place() {
        assert_eq!(used("npm:a", &["tools", "a.lock"], &[]), (vec![0, 1], true));
        assert_eq!(used("", &["config"], &["a.lock"]), (vec![0, 1], true));
        assert_eq!(used("npm:a", &["tools"], &["tools"]), (vec![1], true));
        assert_eq!(used("npm:a", &["a.lock"], &["b.lock"]), (vec![1], true));
    }

    #[test]
    fn what_was_named_last_is_checked() {
        assert_eq!(used("npm:a", &["config", "a.lock"], &[]), (vec![1], true));
        assert_eq!(used("npm:a", &[], &["config"]), (vec![0], false));
        assert_eq!(used("", &["config"], &["config 2"]), (vec![1], false));
    }
}
