//! Check, look and compare: the one way in which the CLI, the page, `watch` and badges do each.

use futures_util::{join, try_join};
use mcp_vet_engine::facts::{Answer, Facts, Reading};
use mcp_vet_engine::history::Fingerprint;
use mcp_vet_engine::report::{Report, SavedReport};
use mcp_vet_engine::snapshot::{Diff, diff};
use mcp_vet_engine::{Message, Policy, Subject, judge, replay};

use crate::gather::{Collected, Collector, Look, Observer};
use crate::plan::Check;

/// A server's facts, and their judgement.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Checked {
    pub facts: Box<Facts>,
    pub report: Report,
}

impl Checked {
    /// What a later look compares.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.facts)
    }
}

impl From<Checked> for SavedReport {
    fn from(Checked { facts, report }: Checked) -> Self {
        Self {
            report,
            facts: Some(facts),
        }
    }
}

/// One side of a comparison.
pub enum Side {
    /// A server that is checked for it.
    Check(Box<Check>),
    /// An earlier result.
    Saved(Box<SavedReport>),
}

impl Collector {
    /// The policy that each check is held against.
    pub fn policy(&self) -> &Policy {
        &self.sources().settings.policy
    }

    /// Collects and judges a server. `supplied` is what the user's own files hold.
    pub async fn check(
        &self,
        subject: &Subject,
        supplied: Vec<Answer<Reading>>,
        strict: bool,
        observer: Option<&dyn Observer>,
    ) -> Collected<Checked> {
        let collected = self.collect(subject, supplied, observer).await;
        self.judged(collected, strict).await
    }

    /// The same for a server that has a result on a badge. A registry that is down cannot hide that
    /// the version of that result has turned out to be malware.
    pub async fn check_again(
        &self,
        subject: &Subject,
        shown: Option<&Report>,
        strict: bool,
    ) -> Collected<Checked> {
        let (mut collected, malware) = join!(
            self.collect(subject, Vec::new(), None),
            self.malware_in(shown)
        );
        if let Collected::Server(facts) = &mut collected {
            for (package, advisories) in malware {
                if facts.hides_version_of(&package) {
                    facts.last_seen_malware.extend(advisories);
                }
            }
        }
        self.judged(collected, strict).await
    }

    async fn judged(&self, collected: Collected, strict: bool) -> Collected<Checked> {
        match collected {
            Collected::Server(facts) => {
                let policy = self.policy().clone();
                let judged = move || {
                    let mut report = judge(&facts, strict);
                    policy.apply(&facts, &mut report);
                    Checked { facts, report }
                };
                Collected::Server(apart(judged).await)
            }
            Collected::Several(question, servers) => Collected::Several(question, servers),
            Collected::Ambiguous(question, choices) => Collected::Ambiguous(question, choices),
        }
    }

    /// The same for what must be one server. Anything else gives the question that it raises.
    pub async fn check_one(&self, check: Check) -> Result<Checked, Message> {
        match self
            .check(&check.subject, check.supplied, false, None)
            .await
        {
            Collected::Server(checked) => Ok(checked),
            Collected::Several(question, _) | Collected::Ambiguous(question, _) => Err(question),
        }
    }

    /// Whether a server has changed since its check. `advisories` is its share of a
    /// [look at the advisories](Self::look_at_advisories) of many.
    pub async fn look(
        &self,
        subject: &Subject,
        earlier: &Fingerprint,
        advisories: impl Future<Output = Look>,
    ) -> Look {
        let (parts, advisories) = join!(self.look_at_parts(subject, earlier), advisories);
        parts.and(advisories)
    }

    /// What differs between two versions of a server, with the report of each.
    pub async fn compare(&self, old: Side, new: Side) -> Result<([Report; 2], Diff), Message> {
        let (old, new) = try_join!(self.report_of(old), self.report_of(new))?;
        let diff = diff(&old, &new)?;
        Ok(([old, new], diff))
    }

    /// Saved facts are judged again, so that both sides go by the same rules.
    async fn report_of(&self, side: Side) -> Result<Report, Message> {
        match side {
            Side::Check(check) => Ok(self.check_one(*check).await?.report),
            Side::Saved(saved) => Ok(replay(*saved).report),
        }
    }
}

/// Judges on a thread of its own. A large server takes seconds, in which other checks would miss
/// their replies and take an endpoint for silent.
#[cfg(feature = "native")]
async fn apart(work: impl FnOnce() -> Checked + Send + 'static) -> Checked {
    /// More would only share the same cores, each with its own memory.
    static JUDGES: async_lock::Semaphore = async_lock::Semaphore::new(4);
    let _turn = JUDGES.acquire().await;
    let judged = tokio::task::spawn_blocking(work).await;
    judged.unwrap_or_else(|failure| std::panic::resume_unwind(failure.into_panic()))
}

/// In a browser, the engine has a worker to itself.
#[cfg(not(feature = "native"))]
async fn apart(work: impl FnOnce() -> Checked) -> Checked {
    work()
}
