//! Shares the connections among the clients.
//!
//! A newcomer is never made to wait behind someone who only holds connections open. When there is
//! no room, the client with the most gives up the one that has been idle longest.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::task::{AbortHandle, Id, JoinSet};
use tokio::time::Instant;

use crate::gate::subscriber;

const CONNECTIONS: usize = 1024;
const CONNECTIONS_OF_ONE_CLIENT: usize = CONNECTIONS / 2;

/// Since when a connection has had no request to be worked on.
#[derive(Clone)]
pub(crate) struct Idleness(Arc<Mutex<Option<Instant>>>);

impl Idleness {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Mutex::new(Some(Instant::now()))))
    }

    pub(crate) async fn interrupted_by<T>(&self, work: impl Future<Output = T>) -> T {
        *self.since() = None;
        let result = work.await;
        *self.since() = Some(Instant::now());
        result
    }

    fn since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Seat {
    client: IpAddr,
    idleness: Idleness,
    task: AbortHandle,
}

#[derive(Default)]
pub(crate) struct Seats {
    tasks: JoinSet<()>,
    taken: HashMap<Id, Seat>,
}

impl Seats {
    /// Serves a connection, or drops it if its client is the one without room and has none idle.
    pub(crate) fn admit<Served: Future<Output = ()> + Send + 'static>(
        &mut self,
        peer: IpAddr,
        serve: impl FnOnce(Idleness) -> Served,
    ) {
        let client = subscriber(peer);
        if let Some(crowding) = self.crowding(client)
            && !self.unseat(crowding, crowding != client)
        {
            return;
        }
        let idleness = Idleness::new();
        let task = self.tasks.spawn(serve(idleness.clone()));
        let seat = Seat {
            client,
            idleness,
            task,
        };
        self.taken.insert(seat.task.id(), seat);
    }

    /// Waits for a connection to end. None if there is none.
    pub(crate) async fn next_vacancy(&mut self) -> Option<()> {
        let ended = self.tasks.join_next_with_id().await?;
        let id = ended.map_or_else(|failure| failure.id(), |(id, ())| id);
        self.taken.remove(&id);
        Some(())
    }

    /// The client that has to make room for another connection of the newcomer's.
    fn crowding(&self, newcomer: IpAddr) -> Option<IpAddr> {
        if self.taken.len() < CONNECTIONS_OF_ONE_CLIENT {
            return None;
        }
        let mut held = HashMap::from([(newcomer, 1)]);
        for seat in self.taken.values() {
            *held.entry(seat.client).or_default() += 1;
        }
        let most = |(client, count): &(IpAddr, usize)| (*count, *client == newcomer);
        let (client, count) = held.into_iter().max_by_key(most)?;
        (count > CONNECTIONS_OF_ONE_CLIENT || self.taken.len() >= CONNECTIONS).then_some(client)
    }

    fn unseat(&mut self, client: IpAddr, even_if_busy: bool) -> bool {
        let own = self.taken.values().filter(|seat| seat.client == client);
        let idlest = own
            .map(|seat| (*seat.idleness.since(), &seat.task))
            .filter(|(since, _)| since.is_some() || even_if_busy)
            .min_by_key(|(since, _)| (since.is_none(), *since));
        let Some((_, task)) = idlest else {
            return false;
        };
        task.abort();
        self.taken.remove(&task.id()).is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use super::*;

    fn client(number: u8) -> IpAddr {
        [192, 0, 2, number].into()
    }

    async fn connect(seats: &mut Seats, peer: IpAddr, count: usize, is_busy: bool) {
        for _ in 0..count {
            seats.admit(peer, |idleness| async move {
                match is_busy {
                    true => idleness.interrupted_by(pending()).await,
                    false => pending().await,
                }
            });
            tokio::task::yield_now().await;
        }
    }

    fn held(seats: &Seats, peer: IpAddr) -> (usize, usize) {
        let own = seats.taken.values();
        let (idle, busy): (Vec<_>, Vec<_>) = own
            .filter(|seat| seat.client == subscriber(peer))
            .partition(|seat| seat.idleness.since().is_some());
        (idle.len(), busy.len())
    }

    #[tokio::test]
    async fn one_client_gets_half_and_its_requests_outlast_its_idle_connections() {
        let mut seats = Seats::default();
        connect(&mut seats, client(1), 12, true).await;
        connect(&mut seats, client(1), 600, false).await;
        assert_eq!(held(&seats, client(1)), (500, 12));
        connect(&mut seats, client(1), 600, true).await;
        assert_eq!(held(&seats, client(1)), (0, 512));
    }

    #[tokio::test]
    async fn those_with_the_most_make_room_for_a_newcomer() {
        let mut seats = Seats::default();
        connect(&mut seats, client(1), 512, true).await;
        connect(&mut seats, client(2), 512, true).await;
        connect(&mut seats, client(3), 4, false).await;
        let all = [1, 2, 3].map(|number| held(&seats, client(number)));
        assert_eq!(all, [(0, 510), (0, 510), (4, 0)]);
    }
}
