//! What a report says of an organisation's policy.

use serde::{Deserialize, Serialize};

use super::{Outcome, Report};
use crate::{Message, say};

/// A rule of the policy that a server breaks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Violation {
    /// Which rule.
    pub rule: PolicyRule,
    /// How it breaks it.
    pub message: Message,
}

/// A key of the policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum PolicyRule {
    Deny,
    AllowOwners,
    Licenses,
    MinAgeDays,
    ForbidCapabilities,
    FailOnSeverity,
    Strict,
}

impl PolicyRule {
    /// Its key in the settings.
    pub fn key(self) -> &'static str {
        self.into()
    }
}

impl Report {
    /// Whether the policy lets people use it, if there is a policy. Keeping its rules is no
    /// go-ahead for a server with a serious finding or a safeguard, so nothing is said of one.
    pub fn policy_notes(&self) -> Vec<Message> {
        let broken = self.policy_violations.iter().map(|it| it.message.clone());
        let open = self
            .policy_open
            .iter()
            .map(|rule| say::policy_open(rule.key()));
        let mut notes = Vec::from_iter(broken.chain(open));
        let is_sound = self.outcome != Outcome::Serious && self.withheld_by.is_empty();
        if notes.is_empty() && self.policy.is_some() && is_sound {
            notes.push(say::policy_kept());
        }
        notes
    }

    /// Whether it breaks a rule of the policy.
    pub fn breaks_policy(&self) -> bool {
        !self.policy_violations.is_empty()
    }
}
