//! How the user's own configuration starts a server.

use serde::{Deserialize, Serialize};

/// One entry of a client's configuration, or one launch command. It holds no secret.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The command and its arguments, or the address, with every possible secret masked.
    pub words: Vec<String>,
    /// Which of the words names the server's package.
    pub package_word: Option<usize>,
    /// Its variables and headers. Only those that decide what runs have their values.
    pub variables: Vec<String>,
    /// The names under which it holds a credential's value.
    pub secrets: Vec<String>,
    /// The arguments that hand over far more than a server needs.
    pub broad_access: Vec<String>,
    /// The key that lets tools run without asking.
    pub auto_approve: Option<String>,
}

impl Setup {
    /// The words as one line that a shell would split into them again.
    pub fn line(&self) -> String {
        let quoted = |word: &String| {
            let is_plain = |c: char| c.is_alphanumeric() || "-_.,:/@=+~%${}".contains(c);
            if !word.is_empty() && word.chars().all(is_plain) {
                word.clone()
            } else {
                format!("'{}'", word.replace('\'', r"'\''"))
            }
        };
        self.words.iter().map(quoted).collect::<Vec<_>>().join(" ")
    }
}
