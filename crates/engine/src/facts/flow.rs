//! Where the values in a server's code come from, and where they go.

use serde::{Deserialize, Serialize};

use super::Location;

/// One way that a value takes through the code. Most are honest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flow {
    /// What the value is.
    pub source: FlowSource,
    /// Where it is read or made.
    pub from: Location,
    /// The calls that hand it on, the outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub through: Vec<Location>,
    /// What is done with it.
    pub sink: FlowSink,
    /// Where that is done.
    pub to: Location,
    /// The earliest time at which this runs.
    pub moment: Moment,
}

/// What a flow starts with.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlowSource {
    /// The content of a file that holds keys or credentials, by its path.
    SecretFile(String),
    /// A variable of the environment whose name speaks of a secret.
    Variable(String),
    /// The whole environment, or all the secrets in it.
    Environment,
    /// The secret key of a wallet that the code holds.
    WalletKey,
    /// The name of the computer or its user, or its network addresses.
    Identity,
    /// What a fixed address answers.
    Download(Address),
    /// What arrives on a socket that the code opens, to this host if it is fixed.
    Peer(Option<String>),
    /// What arrives on a socket that listens beyond this computer.
    Listener,
    /// Shipped data, once it is decoded.
    Decoded,
    /// A text of invisible characters.
    Invisible,
    /// Code that was scrambled so that nobody can read it. It reaches to where the flow ends.
    Obfuscated,
    /// A public SSH key that stands in the code.
    LoginKey,
    /// Anything else that the code writes.
    Content,
    /// A message whose recipient the user chooses.
    Message,
}

/// What a flow ends in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlowSink {
    /// It is sent to a fixed address.
    Sent {
        /// One of these, where the code chooses.
        addresses: Vec<Address>,
        /// Whether it stands where a request names its credentials.
        signs_in: bool,
    },
    /// It is run, as code or as a command.
    Run,
    /// It is saved, and that file is run.
    SavedAndRun,
    /// It is the input of a shell.
    Shell,
    /// It is written to this file or schedule, which takes effect after the program has ended.
    Persisted(String),
    /// It is mailed to this fixed recipient.
    Mailed(String),
}

/// An address that stands in the code. A `*` stands for what is computed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    /// In lower case, without a port.
    pub host: String,
    /// Without a query.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
}

impl Address {
    /// One that the code decodes in a way of its own.
    pub fn hidden() -> Self {
        Self {
            host: "***".to_owned(),
            path: String::new(),
        }
    }
}

/// When code runs, from the earliest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Moment {
    /// When the package is installed.
    Install,
    /// When the server starts.
    Start,
    /// When a tool is called.
    Tool,
    /// When the user asks for it, by a subcommand or an option.
    Subcommand,
    /// No way to it was found.
    Unknown,
}

/// A shipped file that the code runs, in a language that this reading did not parse.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StartedFile {
    /// Its path.
    pub file: String,
    /// As `language_of` names it.
    pub language: String,
    /// The earliest time at which it is run.
    pub moment: Moment,
}

impl Flow {
    /// Each of its steps, in their order.
    pub fn places(&self) -> impl Iterator<Item = &Location> {
        [&self.from]
            .into_iter()
            .chain(&self.through)
            .chain([&self.to])
    }
}
