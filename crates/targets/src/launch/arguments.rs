//! A command's words, sorted into options and operands by its table of flags.

use mcp_vet_engine::{Unfollowed, UnfollowedKind};

use crate::shown;

/// What a flag does to the code that runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Nothing, and it takes no value.
    Switch,
    /// Nothing, whatever its value.
    Setting,
    /// Nothing, and it takes a name and a value.
    Header,
    /// It takes no value, and changes what runs in a way that is not followed.
    UnfollowedSwitch,
    /// The same with a value. Every flag that no table has is one, so that its value, which may be
    /// a key, is never taken for a package.
    Unfollowed,
    /// It takes no value, and makes the operands a script or a module.
    Inline,
    /// Names the package that has the command.
    Package,
    /// Names packages that are installed beside it.
    Companion,
    Version,
    /// The tag that stands in for `latest`.
    Tag,
    /// Hides the versions published after a date.
    Before,
    Registry,
    /// Names a repository to build, in place of a package.
    Git,
    Revision,
    /// Names a project on this computer, in place of a package.
    Project,
    /// The folder that the command runs in.
    Folder,
    /// The interpreter, by its version or its path.
    Interpreter,
    NodeOptions,
    /// `NAME=value`, for what it starts.
    Variable,
    /// The same as two words.
    VariableInTwo,
    Script,
    Endpoint,
    /// Lays a file or a folder of this computer over one of an image.
    Mount,
}

/// Flags are separated by spaces, and `*` stands for any ending. The first row that fits decides.
pub(crate) type Flags = &'static [(Role, &'static str)];

/// Where a program stops looking for options of its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OptionsEnd {
    AtFirstOperand,
    AtDoubleDash,
}

struct Flag {
    name: String,
    role: Role,
    value: Option<String>,
}

#[derive(Default)]
pub(crate) struct Arguments {
    flags: Vec<Flag>,
    pub(crate) operands: Vec<String>,
}

impl Arguments {
    /// None if the first operands are not these subcommands.
    pub(crate) fn parse(
        words: &[String],
        mut subcommands: &[&str],
        table: Flags,
        end: OptionsEnd,
    ) -> Option<Self> {
        let mut parsed = Self::default();
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            if word == "--" {
                break;
            } else if is_flag(word) {
                parsed.flags.extend(flags_in(word, table));
                let last = parsed.flags.last_mut()?;
                let takes_flags = last.role == Role::NodeOptions;
                let given = usize::from(last.value.is_some());
                let more = (given..last.role.values())
                    .filter_map(|_| words.next_if(|next| takes_flags || !is_flag(next)).cloned());
                let values: Vec<_> = last.value.take().into_iter().chain(more).collect();
                last.value = (!values.is_empty()).then(|| values.join("="));
            } else if let [expected, later @ ..] = subcommands {
                subcommands = (word == expected).then_some(later)?;
            } else {
                parsed.operands.push(word.clone());
                if end == OptionsEnd::AtFirstOperand {
                    break;
                }
            }
        }
        parsed.operands.extend(words.cloned());
        subcommands.is_empty().then_some(parsed)
    }

    /// The name and the value of each flag with this role.
    pub(crate) fn named(&self, role: Role) -> impl Iterator<Item = (&str, &str)> {
        let own = self.flags.iter().filter(move |flag| flag.role == role);
        own.filter_map(|flag| Some((flag.name.as_str(), flag.value.as_deref()?)))
    }

    pub(crate) fn values(&self, role: Role) -> impl Iterator<Item = &str> {
        self.named(role).map(|(_, value)| value)
    }

    /// Where a flag is repeated, the last one holds.
    pub(crate) fn value(&self, role: Role) -> Option<&str> {
        self.values(role).last()
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.flags.iter().any(|flag| flag.role == role)
    }

    /// The flags for which `is_harmless` does not hold, given their role and value.
    pub(crate) fn unfollowed(&self, is_harmless: fn(Role, &str) -> bool) -> Vec<Unfollowed> {
        let is_open = |flag: &&Flag| !is_harmless(flag.role, flag.value.as_deref().unwrap_or(""));
        let named = |flag: &Flag| shown::unfollowed(UnfollowedKind::Flag, &flag.name);
        self.flags.iter().filter(is_open).map(named).collect()
    }
}

impl Role {
    fn values(self) -> usize {
        match self {
            Self::Switch | Self::UnfollowedSwitch | Self::Inline => 0,
            Self::Header | Self::VariableInTwo => 2,
            _ => 1,
        }
    }
}

/// Whether a list that is separated by spaces has this word. `*` stands for any start or ending.
pub(crate) fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace()
        .any(|listed| match listed.split_once('*') {
            Some((start, end)) => word.starts_with(start) && word.ends_with(end),
            None => listed == word,
        })
}

pub(crate) fn role_of(flag: &str, table: Flags) -> Role {
    let listed = |flag: &str| table.iter().find(|(_, list)| lists(list, flag));
    match (listed(flag), flag.strip_prefix("--no")) {
        (Some((role, _)), _) => *role,
        (None, Some(rest)) if rest.starts_with('-') => match listed(&format!("-{rest}")) {
            Some((Role::Switch | Role::Setting, _)) => Role::Switch,
            _ => Role::UnfollowedSwitch,
        },
        (None, _) => Role::Unfollowed,
    }
}

fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word.len() > 1
}

/// `--flag`, `--flag=value`, or letters as in `-it` and `-eNAME`.
fn flags_in(word: &str, table: Flags) -> Vec<Flag> {
    let flag = |name: &str, value: Option<&str>| Flag {
        name: name.to_owned(),
        role: role_of(name, table),
        value: value.map(str::to_owned),
    };
    let (name, value) = word
        .split_once('=')
        .map_or((word, None), |(name, value)| (name, Some(value)));
    if word.starts_with("--") {
        return vec![flag(name, value)];
    }
    // Go and PowerShell write long flags with one dash, and PowerShell in any case.
    let long = name.to_ascii_lowercase();
    let is_listed = |(_, list): &(Role, &str)| *list != "*" && lists(list, &long);
    if long.len() > 2 && table.iter().any(is_listed) {
        return vec![flag(&long, value)];
    }
    let mut flags = Vec::new();
    for (index, letter) in word.char_indices().skip(1) {
        let name = format!("-{letter}");
        if role_of(&name, table).values() > 0 {
            let rest = &word[index + letter.len_utf8()..];
            let value = (!rest.is_empty()).then(|| rest.strip_prefix('=').unwrap_or(rest));
            flags.push(flag(&name, value));
            break;
        }
        flags.push(flag(&name, None));
        if word[index + letter.len_utf8()..].starts_with('=') {
            break;
        }
    }
    flags
}
