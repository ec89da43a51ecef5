//! The sources and sinks of a language: what its libraries' functions do with values.

use std::sync::OnceLock;

use regex::bytes::{RegexSet, RegexSetBuilder};

/// What a call does, or what a member is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// It is, or gives, the whole environment.
    Environment,
    /// It gives the variable that its argument names; without one, all of them.
    Variable,
    /// It gives the name of the computer or its user, or its network addresses.
    Identity,
    /// It is the secret key of a wallet.
    WalletKey,
    /// It is, or gives, what the user typed after the program's name.
    Arguments,
    /// It is the path of the language's own interpreter.
    Interpreter,
    /// It gives the content of the file that its argument or its receiver names.
    ReadsFile,
    /// It gives the paths of what is in a folder.
    ListsFolder,
    /// It packs the file that its argument names into an archive.
    PacksFile,

    /// It gives its inputs in another form, from which they can be had again.
    Carries,
    /// The same, but it makes readable what was not.
    Decodes,
    /// It gives its first input, as it is.
    HandsBack,
    /// It gives the text of its first input, as another type.
    Converts,
    /// It gives its inputs as one path.
    JoinsPath,
    /// It gives the module that its argument names.
    Imports,

    /// It sends its arguments, and gives the answer.
    Sends,
    /// It is given the address for later requests.
    Connects,
    /// It opens a connection on which the other side can speak at any time.
    OpensSocket,
    /// It waits for connections.
    Listens,
    /// It asks for a name in the DNS.
    LooksUp,
    /// It saves what its first argument answers, under the second.
    SavesDownload,

    /// It runs its argument as code of this language.
    Evaluates,
    /// It starts a program, or adds arguments to one.
    Runs,
    /// It runs the file that its argument names.
    RunsFile,
    /// It makes its first argument the input of this process.
    Redirects,

    /// It writes content to the file that its first argument or its receiver names.
    WritesFile,
    /// It opens a file, so that a later call can write to it.
    OpensFile,
    /// It copies, moves or links a file to its second argument.
    CopiesFile,
    /// It writes its first input into its last.
    Pipes,
    /// It writes its last input into its first.
    PipesBack,
}

/// A set of effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects(u32);

impl Effects {
    pub(crate) fn has(self, effect: Effect) -> bool {
        self.0 & (1 << effect as u32) != 0
    }

    pub(crate) fn has_any(self, effects: &[Effect]) -> bool {
        effects.iter().any(|&effect| self.has(effect))
    }
}

/// Patterns for resolved names, in which a call is `()`: `https.request().write`.
#[derive(Debug)]
pub(crate) struct EffectTable {
    rows: &'static [(Effect, &'static str)],
    compiled: OnceLock<RegexSet>,
}

impl EffectTable {
    pub(crate) const fn new(rows: &'static [(Effect, &'static str)]) -> Self {
        Self {
            rows,
            compiled: OnceLock::new(),
        }
    }

    /// A pattern must match the whole name.
    pub(crate) fn of(&self, name: &str) -> Effects {
        let patterns = self.compiled.get_or_init(|| {
            let whole = self.rows.iter().map(|(_, it)| format!("^(?:{it})$"));
            let mut patterns = RegexSetBuilder::new(whole);
            patterns.unicode(false).build().expect("valid patterns")
        });
        if !patterns.is_match(name.as_bytes()) {
            return Effects::default();
        }
        let rows = patterns.matches(name.as_bytes()).into_iter();
        Effects(rows.fold(0, |all, row| all | 1 << self.rows[row].0 as u32))
    }
}
