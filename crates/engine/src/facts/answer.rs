use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ArchiveProblem;
use crate::{Message, say};

/// What asking a source gave. "There is none" and "we do not know" are different answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer<T> {
    /// The source has it.
    Found(T),
    /// The source says that there is none, or there was no reason to ask.
    #[default]
    Absent,
    /// The source failed.
    Failed(Outage),
}

impl<T> Answer<T> {
    /// A question that this source has yet to answer.
    pub fn pending(source: Source) -> Self {
        Self::Failed(Outage::new(source, Cause::Pending))
    }

    /// The answer, or the outage that hides it.
    pub fn known(&self) -> Result<Option<&T>, &Outage> {
        match self {
            Self::Found(value) => Ok(Some(value)),
            Self::Absent => Ok(None),
            Self::Failed(outage) => Err(outage),
        }
    }

    /// The value, if there is one.
    pub fn found(&self) -> Option<&T> {
        self.known().ok().flatten()
    }

    /// The outage, if there was one.
    pub fn outage(&self) -> Option<&Outage> {
        self.known().err()
    }
}

impl<T> From<Result<Option<T>, Outage>> for Answer<T> {
    fn from(result: Result<Option<T>, Outage>) -> Self {
        match result {
            Ok(Some(value)) => Self::Found(value),
            Ok(None) => Self::Absent,
            Err(outage) => Self::Failed(outage),
        }
    }
}

/// Something that gets asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Source {
    Github,
    GithubRaw,
    Gitlab,
    Codeberg,
    Npm,
    Pypi,
    DepsDev,
    Osv,
    Scorecard,
    McpRegistry,
    /// An image's registry.
    Images,
    /// The host that a bundle is downloaded from.
    Downloads,
    /// The server's own endpoint.
    Endpoint,
    /// A file that the user gave.
    File,
}

impl Source {
    /// Its name for people, the same in every language.
    pub fn title(self) -> &'static str {
        match self {
            Self::Github => "GitHub",
            Self::GithubRaw => "GitHub (raw)",
            Self::Gitlab => "GitLab",
            Self::Codeberg => "Codeberg",
            Self::Npm => "npm",
            Self::Pypi => "PyPI",
            Self::DepsDev => "deps.dev",
            Self::Osv => "OSV",
            Self::Scorecard => "OpenSSF Scorecard",
            Self::McpRegistry => "MCP Registry",
            Self::Images => "OCI registry",
            Self::Downloads => "MCPB download",
            Self::Endpoint => "MCP endpoint",
            Self::File => "mcp-vet",
        }
    }
}

/// A source's failure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Outage {
    pub source: Source,
    pub cause: Cause,
}

/// How a source failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Cause {
    /// It has not answered yet. In a finished check, it missed the deadline.
    Pending,
    /// It missed the deadline of one request.
    Timeout,
    /// No connection, or a broken one.
    Unreachable,
    /// The user's own computer has no connection, which says nothing about the source.
    Offline,
    /// A browser could not read the reply, which may have been an ordinary 404, and there is no
    /// proxy.
    Unreadable,
    /// Our own proxy failed, which says nothing about the source.
    Proxy,
    /// Its certificate is not one that this computer trusts.
    Certificate,
    /// The proxy that this computer is set to gave no connection.
    OwnProxy,
    /// It answered with this HTTP status.
    Status(u16),
    /// Its rate limit is used up, until this time if it says so.
    RateLimited(
        #[serde(deserialize_with = "crate::timestamp::optional")]
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        Option<Timestamp>,
    ),
    /// The reply has another shape than the service documents.
    BadReply,
    /// The reply, or a list of replies, exceeds a limit.
    TooLarge,
    /// It led to an address that must not be contacted.
    Refused,
    /// The dependency graph is missing or broken.
    NoGraph,
    /// The source only knows of packages some time after they are published, and not of this one.
    NotIndexed,
    /// One of the listed dependencies could not be worked out.
    Unresolved,
    /// The attestation is of an unknown kind.
    UnknownAttestation,
    /// The code that reads archives and attestations did not load or did not finish.
    Reader,
    /// The archive was not read.
    Archive(
        #[serde(deserialize_with = "crate::stored::archive_problem")]
        #[cfg_attr(test, schemars(with = "ArchiveProblem"))]
        ArchiveProblem,
    ),
}

impl Cause {
    /// Whether a browser was left without a reply that may have been an ordinary 404. A proxy that
    /// fails is as good as none.
    pub fn is_unreadable(&self) -> bool {
        matches!(self, Self::Unreadable | Self::Proxy)
    }
}

impl Outage {
    /// Pairs a source with how it failed.
    pub fn new(source: Source, cause: Cause) -> Self {
        Self { source, cause }
    }

    /// As a finished check has it: what is still pending has missed the deadline.
    pub(crate) fn ended(self) -> Self {
        match self.cause {
            Cause::Pending => Self::new(self.source, Cause::Timeout),
            _ => self,
        }
    }

    /// What happened.
    pub fn reason(&self) -> Message {
        let source = self.source.title();
        match &self.cause {
            Cause::Pending | Cause::Timeout => say::source_timed_out(source),
            Cause::Unreachable => say::source_unreachable(source),
            Cause::Offline => say::source_offline(source),
            Cause::Unreadable => say::source_needs_proxy(source),
            Cause::Proxy => say::proxy_failed(source),
            Cause::Certificate => say::certificate_untrusted(source),
            Cause::OwnProxy => say::own_proxy_failed(source),
            Cause::Status(401) if self.takes_token() => say::token_refused(source),
            Cause::Status(status) => say::source_status(source, status),
            Cause::RateLimited(None) => say::source_limited(source),
            Cause::RateLimited(Some(reset)) => say::source_limited_until(source, minute(*reset)),
            Cause::BadReply => say::source_bad_reply(source),
            Cause::TooLarge => say::source_too_large(source),
            Cause::Refused => say::source_refused(source),
            Cause::NoGraph if self.source == Source::DepsDev => say::graph_missing(),
            Cause::NoGraph => say::dependencies_unlisted(),
            Cause::NotIndexed => say::package_not_indexed(source),
            Cause::Unresolved => say::dependency_unresolved(),
            Cause::UnknownAttestation => say::attestation_unknown(),
            Cause::Reader => say::reader_failed(),
            Cause::Archive(problem) => match problem {
                ArchiveProblem::WrongDigest => say::archive_wrong_digest(),
                ArchiveProblem::DownloadTooLarge(bytes) => say::archive_too_large(bytes >> 20),
                ArchiveProblem::OutOfMemory(bytes) => {
                    say::archive_needs_too_much_memory(bytes >> 20)
                }
                ArchiveProblem::UnpackedTooLarge(bytes) => {
                    say::archive_unpacks_too_large(bytes >> 20)
                }
                ArchiveProblem::TooManyFiles(count) => say::archive_too_many_files(count),
                ArchiveProblem::FileTooLarge(file) => say::archive_file_too_large(file),
                ArchiveProblem::TooDeep(file) => say::archive_too_deep(file),
                ArchiveProblem::Damaged(detail) => say::archive_damaged(detail),
            },
        }
    }

    /// A forge's API answers 401 only to a token that it does not accept.
    fn takes_token(&self) -> bool {
        matches!(self.source, Source::Github | Source::Gitlab)
    }

    /// Whether asking again may give another answer.
    pub fn may_pass(&self) -> bool {
        self.remedy() != say::retry_after_change()
    }

    pub(crate) fn remedy(&self) -> Message {
        match (&self.cause, self.source) {
            (Cause::RateLimited(Some(reset)), Source::Github) => {
                say::retry_with_token(minute(*reset))
            }
            (Cause::RateLimited(Some(reset)), _) => say::retry_at(minute(*reset)),
            (Cause::Unreadable, _) => say::retry_elsewhere(),
            (Cause::Certificate, _) => say::retry_with_authority(),
            (Cause::Status(401), _) if self.takes_token() => say::retry_other_token(),
            (Cause::NoGraph, Source::DepsDev)
            | (Cause::UnknownAttestation | Cause::NotIndexed, _) => say::retry_tomorrow(),
            (Cause::NoGraph | Cause::Unresolved, _) => say::retry_after_change(),
            (Cause::Archive(_) | Cause::TooLarge | Cause::Refused, _) => say::retry_after_change(),
            (Cause::Status(401 | 403), Source::Endpoint) => say::remedy_show_tools(),
            _ => say::retry_soon(),
        }
    }
}

/// The time to the next whole minute, so that trying again then is never too early.
fn minute(time: Timestamp) -> String {
    let text = Timestamp::from_second((time.as_second() + 59) / 60 * 60)
        .unwrap_or(time)
        .to_string();
    format!("{} UTC", text.get(..16).unwrap_or(&text).replace('T', " "))
}

impl std::fmt::Display for super::Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", crate::message::one_line(&self.file), self.line)
    }
}
