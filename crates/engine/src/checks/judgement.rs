use crate::facts::Outage;
use crate::report::{CheckResult, Evidence, Points, Status, Warning, WarningId};
use crate::rules::CheckId;
use crate::{Message, say};

const EVIDENCE_LISTED: usize = 50;

/// A check's result while it is being built.
pub(crate) struct Judgement {
    pub(super) status: Status,
    serious: bool,
    share: Points,
    reason: Message,
    remedy: Option<Message>,
    evidence: Vec<Evidence>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) outages: Vec<Outage>,
}

impl Judgement {
    fn new(status: Status, reason: Message, remedy: Option<Message>) -> Self {
        let (evidence, warnings, outages) = Default::default();
        Self {
            status,
            serious: false,
            share: Points::default(),
            reason,
            remedy,
            evidence,
            warnings,
            outages,
        }
    }

    pub(super) fn pass(reason: Message) -> Self {
        Self::new(Status::Pass, reason, None)
    }

    pub(super) fn partial(share: Points, reason: Message, remedy: Message) -> Self {
        Self {
            share,
            ..Self::new(Status::Partial, reason, Some(remedy))
        }
    }

    pub(super) fn fail(reason: Message, remedy: Message) -> Self {
        Self::new(Status::Fail, reason, Some(remedy))
    }

    pub(super) fn serious(reason: Message, remedy: Message) -> Self {
        Self {
            serious: true,
            ..Self::fail(reason, remedy)
        }
    }

    pub(super) fn skipped(reason: Message, remedy: Message) -> Self {
        Self::new(Status::Skipped, reason, Some(remedy))
    }

    pub(crate) fn no_package() -> Self {
        Self::skipped(say::no_package(), say::remedy_name_package())
    }

    pub(super) fn unavailable(outage: &Outage) -> Self {
        Self {
            outages: vec![outage.clone()],
            ..Self::new(Status::Unavailable, outage.reason(), Some(outage.remedy()))
        }
    }

    /// Adds evidence with a link to its source.
    pub(super) fn see(self, message: Message, url: &str) -> Self {
        self.with([Evidence::new(message, Some(url))])
    }

    /// Adds the reason itself as evidence, with a link to its source.
    pub(super) fn seen_at(self, url: &str) -> Self {
        let reason = self.reason.clone();
        self.see(reason, url)
    }

    pub(super) fn with(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub(super) fn warn(mut self, id: WarningId, message: Message) -> Self {
        self.warnings.push(Warning::new(id, message));
        self
    }

    /// A warning that quotes what it warns of.
    pub(super) fn warn_quoting(mut self, id: WarningId, message: Message, quote: Evidence) -> Self {
        self.warnings.push(Warning {
            evidence: vec![quote],
            ..Warning::new(id, message)
        });
        self
    }

    /// Repeats the reason as a warning.
    pub(super) fn warning(self, id: WarningId) -> Self {
        let reason = self.reason.clone();
        self.warn(id, reason)
    }

    /// A failure stands whatever else is unknown; anything better yields to an outage.
    pub(super) fn despite<'a>(self, outages: impl IntoIterator<Item = &'a Outage>) -> Self {
        outages
            .into_iter()
            .map(Self::unavailable)
            .fold(self, Self::worse)
    }

    /// The worse of two, with the evidence and warnings of both.
    pub(super) fn worse(self, other: Self) -> Self {
        let other_is_worse = (other.status, !other.serious) < (self.status, !self.serious);
        let (mut worse, mut better) = if other_is_worse {
            (other, self)
        } else {
            (self, other)
        };
        if better.status == Status::Unavailable && better.reason != worse.reason {
            better.evidence.push(Evidence::new(better.reason, None));
        }
        worse.evidence.append(&mut better.evidence);
        worse.warnings.append(&mut better.warnings);
        worse.outages.append(&mut better.outages);
        worse
    }

    /// A companion can make a result worse, and cannot earn a point.
    pub(super) fn with_companion(self, mut companion: Self) -> Self {
        if companion.status == Status::Pass {
            companion.status = Status::Skipped;
        }
        self.worse(companion)
    }

    pub(crate) fn into_result(self, id: CheckId) -> CheckResult {
        let mut evidence = self.evidence;
        evidence.dedup();
        if evidence.len() > EVIDENCE_LISTED {
            let more = evidence.split_off(EVIDENCE_LISTED).len();
            evidence.push(Evidence::new(say::more_evidence(more), None));
        }
        CheckResult {
            id,
            status: self.status,
            serious: self.serious,
            weight: id.weight(),
            earned: if self.status == Status::Pass {
                Points::whole(id.weight())
            } else {
                self.share
            },
            summary: self.reason.to_string(),
            reason: self.reason,
            evidence,
            remedy: self.remedy,
        }
    }
}
