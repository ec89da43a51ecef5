//! Waits for many futures at once. Those of `futures_util` bring a scheduler for each type of
//! future, which the page would have to download; a check has a few hundred at most.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

use futures_util::future::{MaybeDone, maybe_done};

pub(crate) fn join_all<F: Future>(
    work: impl IntoIterator<Item = F>,
) -> impl Future<Output = Vec<F::Output>> {
    until(started(work), |_| false)
}

/// Ends with the first error.
pub(crate) fn try_join_all<T, E, F: Future<Output = Result<T, E>>>(
    work: impl IntoIterator<Item = F>,
) -> impl Future<Output = Result<Vec<T>, E>> {
    let results = until(started(work), Result::is_err);
    async { results.await.into_iter().collect() }
}

fn started<F: Future>(work: impl IntoIterator<Item = F>) -> Vec<Pin<Box<MaybeDone<F>>>> {
    work.into_iter()
        .map(|it| Box::pin(maybe_done(it)))
        .collect()
}

/// The results, in order, of those that are done when all are or one `ends_it`.
fn until<F: Future>(
    mut work: Vec<Pin<Box<MaybeDone<F>>>>,
    ends_it: fn(&F::Output) -> bool,
) -> impl Future<Output = Vec<F::Output>> {
    poll_fn(move |context| {
        let (mut is_waiting, mut has_ended) = (false, false);
        for one in &mut work {
            is_waiting |= one.as_mut().poll(context).is_pending();
            has_ended |= one.as_mut().output_mut().is_some_and(|it| ends_it(it));
        }
        if is_waiting && !has_ended {
            return Poll::Pending;
        }
        Poll::Ready(
            work.iter_mut()
                .filter_map(|one| one.as_mut().take_output())
                .collect(),
        )
    })
}
