//! The interface of release 0.1, whose structs have public fields and whose enums are closed.
//!
//! Those that have grown since are kept here as they were. They hold no logic: each function
//! converts to the [internal](crate::internal) type, calls it, and converts back.

pub mod facts;
pub mod history;
pub mod render;
pub mod report;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::internal::{self, Ecosystem};
use crate::rules::CheckId;
use crate::{Message, Origin, PackageRef, RepositoryRef};
use facts::{ArchiveReading, Facts};
use report::{CheckResult, Report, ReportFile};

/// Stored JSON only ever gains keys, so a released type and its successor read each other's.
fn convert<T: DeserializeOwned>(value: &impl Serialize) -> T {
    serde_json::to_value(value)
        .and_then(serde_json::from_value)
        .expect("both types read the same stored format")
}

/// Lets a released type and its successor convert to each other.
macro_rules! converts {
    ($released:ty, $current:ty) => {
        #[doc(hidden)]
        impl From<&$released> for $current {
            fn from(value: &$released) -> Self {
                $crate::released::convert(value)
            }
        }

        #[doc(hidden)]
        impl From<&$current> for $released {
            fn from(value: &$current) -> Self {
                $crate::released::convert(value)
            }
        }
    };
}
use converts;

/// Runs the eleven checks. `strict` also rejects the warnings that strict mode names.
pub fn judge(facts: &Facts, strict: bool) -> Report {
    Report::from(&internal::judge(&facts.into(), strict))
}

/// Those of the wanted checks whose data has all arrived, while collecting goes on.
pub fn preview(facts: &Facts, wanted: &[CheckId]) -> Vec<CheckResult> {
    internal::preview(&facts.into(), wanted)
}

/// Judges the facts of a saved file again. The stored results are ignored.
pub fn replay(saved: ReportFile) -> Result<ReportFile, Message> {
    internal::replay((&saved).into()).map(|judged| ReportFile::from(&judged))
}

/// The text and name checks alone. It knows no maintainers, so a similar package counts as another
/// owner's.
pub fn scan(content: Option<ArchiveReading>, package: Option<&PackageRef>) -> Vec<CheckResult> {
    internal::scan(content, package)
}

/// A package registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Registry {
    Npm,
    Pypi,
}

impl Registry {
    /// Its type in a package URL, which is also deps.dev's name for it.
    pub fn key(self) -> &'static str {
        self.ecosystem().key()
    }

    fn ecosystem(self) -> Ecosystem {
        match self {
            Self::Npm => Ecosystem::Npm,
            Self::Pypi => Ecosystem::Pypi,
        }
    }

    /// None for a kind of package that this type cannot name.
    #[doc(hidden)]
    pub fn of(ecosystem: Ecosystem) -> Option<Self> {
        [Self::Npm, Self::Pypi]
            .into_iter()
            .find(|registry| registry.ecosystem() == ecosystem)
    }
}

impl PackageRef {
    /// Checks a name, and normalises it as PyPI does. `latest` and placeholders pin no version.
    pub fn new(registry: Registry, name: &str, version: Option<&str>) -> Option<Self> {
        Self::of(registry.ecosystem(), name, version)
    }

    /// Where it is published. A saved report can also hold other kinds of package, for which this
    /// is [`Registry::Npm`]; the package URL tells them apart.
    pub fn registry(&self) -> Registry {
        Registry::of(self.ecosystem()).unwrap_or(Registry::Npm)
    }
}

/// One server: at most one repository, its packages and its endpoints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Subject {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub repository: Option<RepositoryRef>,
    pub subfolder: Option<String>,
    pub packages: Vec<PackageRef>,
    pub endpoints: Vec<String>,
    pub listing: Option<String>,
    pub unsupported: Vec<Message>,
    #[serde(skip_serializing_if = "Origin::is_user")]
    pub origin: Origin,
}

converts!(Subject, internal::Subject);

impl Subject {
    /// Whether it names anything that can be checked.
    pub fn is_checkable(&self) -> bool {
        internal::Subject::from(self).is_checkable()
    }

    /// A target that resolves to this subject again. It holds no secret.
    pub fn target(&self) -> String {
        internal::Subject::from(self).target()
    }

    /// A short name for people.
    pub fn title(&self) -> String {
        internal::Subject::from(self).title()
    }

    /// Each named part, as a target of its own.
    pub fn parts(&self) -> Vec<String> {
        internal::Subject::from(self).parts()
    }
}
