//! Brings a server's badge up to date: a look, and a check if that shows a change.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use mcp_vet_collect::{Collected, Collector, Look};
use mcp_vet_engine::Subject;
use mcp_vet_engine::history::Fingerprint;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio::time::{sleep, timeout};

use super::record::Record;
use crate::reader_process;

/// How long a look waits for others to share its advisory query.
const GATHERING: Duration = Duration::from_millis(200);
const LOOKS_IN_A_QUERY: usize = 250;
const CHECKS_AT_ONCE: usize = 12;
/// After this a check that only waits for the network makes way for the next.
const PLACE_KEPT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) enum Judgement {
    Judged(Arc<Record>),
    /// Nobody has looked at its server for a day, and the look that began has yet to end.
    Unconfirmed(Arc<Record>),
    NoVerdict(&'static str),
}

impl Judgement {
    pub(super) fn record(&self) -> Option<&Record> {
        match self {
            Self::Judged(record) | Self::Unconfirmed(record) => Some(record),
            Self::NoVerdict(_) => None,
        }
    }
}

pub(super) enum Refreshed {
    Checked(Judgement),
    Unchanged,
    Failed,
}

type Question = (Fingerprint, oneshot::Sender<Look>);

pub(super) struct Refresher {
    collector: Arc<Collector>,
    questions: mpsc::UnboundedSender<Question>,
    places: Semaphore,
}

impl Refresher {
    pub(super) fn new(collector: Collector, background: &Handle) -> Self {
        let (collector, (questions, asked)) = (Arc::new(collector), mpsc::unbounded_channel());
        background.spawn(ask_together(collector.clone(), asked));
        Self {
            collector,
            questions,
            places: Semaphore::new(CHECKS_AT_ONCE),
        }
    }

    pub(super) async fn refresh(&self, subject: &Subject, last: Option<&Record>) -> Refreshed {
        let look = match last.and_then(Record::fingerprint) {
            Some(fingerprint) => self.look(subject, fingerprint).await,
            None => Look::Changed,
        };
        match look {
            Look::Changed => Refreshed::Checked(self.in_turn(self.check(subject, last)).await),
            Look::Unchanged => Refreshed::Unchanged,
            Look::Failed(_) => Refreshed::Failed,
        }
    }

    async fn look(&self, subject: &Subject, fingerprint: &Fingerprint) -> Look {
        let (answer, advisories) = oneshot::channel();
        let _ = self.questions.send((fingerprint.clone(), answer));
        let advisories = async { advisories.await.unwrap_or(Look::Changed) };
        self.collector.look(subject, fingerprint, advisories).await
    }

    /// A check's deadline starts with its turn, so that a crowd makes badges late and not
    /// incomplete. One server's silence must not hold up the crowd.
    async fn in_turn<T>(&self, check: impl Future<Output = T>) -> T {
        let place = self.places.acquire().await;
        let mut check = pin!(check);
        loop {
            match timeout(PLACE_KEPT, &mut check).await {
                Ok(result) => return result,
                Err(_) if reader_process::is_busy() => {}
                Err(_) => break,
            }
        }
        drop(place);
        check.await
    }

    async fn check(&self, subject: &Subject, last: Option<&Record>) -> Judgement {
        let shown = last.map(|record| &record.shown);
        match self.collector.check_again(subject, shown, false).await {
            Collected::Server(checked) => {
                Judgement::Judged(Arc::new(Record::of(checked).after(last)))
            }
            Collected::Several(..) => Judgement::NoVerdict("several servers, name a folder"),
            Collected::Ambiguous(..) => Judgement::NoVerdict("name npm: or pypi:"),
        }
    }
}

/// Looks at the advisories of all the servers that are refreshed at about the same time.
async fn ask_together(collector: Arc<Collector>, mut asked: mpsc::UnboundedReceiver<Question>) {
    while let Some(first) = asked.recv().await {
        sleep(GATHERING).await;
        let others = std::iter::from_fn(|| asked.try_recv().ok());
        let questions = [first].into_iter().chain(others).take(LOOKS_IN_A_QUERY);
        let (fingerprints, answers): (Vec<_>, Vec<_>) = questions.unzip();
        let collector = collector.clone();
        tokio::spawn(async move {
            let looks = collector
                .look_at_advisories(&Vec::from_iter(&fingerprints))
                .await;
            for (answer, look) in answers.into_iter().zip(looks) {
                let _ = answer.send(look);
            }
        });
    }
}
