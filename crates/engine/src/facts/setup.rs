//! How the user's own configuration starts a server.

use serde::{Deserialize, Serialize};

/// What stands in the place of a value.
pub const LEFT_OUT: &str = "…";

/// One entry of a client's configuration, or one launch command. It holds names, and no value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The launchers' own words and the names of flags. `…` stands for each value.
    pub launch: Vec<String>,
    /// Which of the words names the server's package.
    pub package_word: Option<usize>,
    /// The names of its variables and headers.
    pub variable_names: Vec<String>,
    /// The names under which it holds a credential's value.
    pub secrets: Vec<String>,
    /// What it hands over that is far more than a server needs, in our own words.
    pub access: Vec<String>,
    /// The key that lets tools run without asking.
    pub auto_approve: Option<String>,
    /// Whether the entry, or its plugin, is switched off.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_switched_off: bool,
    /// Whether it is an entry of a plugin that is pinned to a commit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_in_pinned_plugin: bool,
}

impl Setup {
    /// The words as one line that a shell would split into them again.
    pub fn line(&self) -> String {
        let quoted = |word: &String| {
            let is_plain = |c: char| c.is_alphanumeric() || "-_.,:/@=+~%${}…&".contains(c);
            if !word.is_empty() && word.chars().all(is_plain) {
                word.clone()
            } else {
                format!("'{}'", word.replace('\'', r"'\''"))
            }
        };
        self.launch.iter().map(quoted).collect::<Vec<_>>().join(" ")
    }
}

/// The values of an entry. They stay in memory: nothing can serialise or print them.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Private {
    /// Its command and arguments, as they are written.
    pub words: Vec<String>,
    /// Whether a credential stands among those words.
    pub has_key_in_words: bool,
    /// Its variables and headers.
    pub variables: Vec<(String, String)>,
    /// What an approval covers besides the shown words: all else but the value of a credential.
    pub values: Vec<String>,
    /// The paths of the scripts on this computer that it runs.
    pub scripts: Vec<String>,
    /// Whether its line installs programs, for another to start.
    pub installs: bool,
    /// For an entry that names nothing to check: all that was not followed.
    pub unfollowed: Vec<crate::Unfollowed>,
    /// Each endpoint that lost a key, and its whole address.
    pub addresses: Vec<(String, String)>,
    /// Whether the user asked for those to be probed whole.
    pub sends_keys: bool,
}

impl Private {
    /// The address to probe in an endpoint's place, if the user asked for that.
    pub fn whole_address(&self, endpoint: &str) -> Option<&str> {
        let mut own = self.addresses.iter().filter(|(it, _)| it == endpoint);
        own.next()
            .filter(|_| self.sends_keys)
            .map(|(_, whole)| &**whole)
    }
}

impl std::fmt::Debug for Private {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Private").finish_non_exhaustive()
    }
}
