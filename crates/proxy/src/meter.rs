//! Bounds the memory of all probes together. One probe may hold megabytes, and hundreds run at
//! once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use futures_util::StreamExt;
use jiff::Timestamp;
use mcp_vet_collect::transport::{Request, Response, Task, Transport, TransportError};

/// What all probes may hold together.
const SHARED_BYTES: usize = 128 << 20;
/// What a probe may hold even then, so that large replies cannot shut out ordinary ones.
const ASSURED_BYTES: usize = 256 << 10;

/// One probe's part of the total, given back when this is dropped.
pub(crate) struct Meter {
    total: Arc<AtomicUsize>,
    own: AtomicUsize,
    ran_out: AtomicBool,
}

impl Meter {
    pub(crate) fn new(total: Arc<AtomicUsize>) -> Arc<Self> {
        Arc::new(Self {
            total,
            own: AtomicUsize::new(0),
            ran_out: AtomicBool::new(false),
        })
    }

    /// Whether a reply was cut short for want of room, which says nothing about the endpoint.
    pub(crate) fn ran_out(&self) -> bool {
        self.ran_out.load(Relaxed)
    }

    fn has_room_for(&self, json: &[u8]) -> bool {
        let bytes = json.iter().map(|byte| parsed_size(*byte)).sum();
        let (own, total) = (
            self.own.fetch_add(bytes, Relaxed),
            self.total.fetch_add(bytes, Relaxed),
        );
        let fits = own + bytes <= ASSURED_BYTES || total + bytes <= SHARED_BYTES;
        self.ran_out.fetch_or(!fits, Relaxed);
        fits
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.total.fetch_sub(*self.own.get_mut(), Relaxed);
    }
}

/// Roughly what a byte of JSON takes once it is parsed.
fn parsed_size(byte: u8) -> usize {
    match byte {
        b'{' | b'[' => 256,
        b',' => 64,
        _ => 1,
    }
}

/// A transport that all requests share. With a meter, it counts what it reads.
pub(crate) struct Metered {
    pub(crate) transport: Arc<dyn Transport>,
    pub(crate) meter: Option<Arc<Meter>>,
}

impl Transport for Metered {
    fn send(&self, request: Request) -> Task<'_, Result<Response, TransportError>> {
        Box::pin(async move {
            let response = self.transport.send(request).await?;
            let Some(meter) = self.meter.clone() else {
                return Ok(response);
            };
            let counted = response.body.map(move |chunk| match chunk {
                Ok(bytes) if !meter.has_room_for(&bytes) => Err(TransportError::Unreachable),
                chunk => chunk,
            });
            Ok(Response {
                body: Box::pin(counted),
                ..response
            })
        })
    }

    fn sleep(&self, duration: Duration) -> Task<'static, ()> {
        self.transport.sleep(duration)
    }

    fn now(&self) -> Timestamp {
        self.transport.now()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_proxy_still_serves_small_probes_and_recovers() {
        let total = Arc::new(AtomicUsize::new(0));
        let [greedy, large, small] = [(); 3].map(|()| Meter::new(total.clone()));
        assert!(greedy.has_room_for(&vec![b'['; SHARED_BYTES / 256]));
        assert!(!large.has_room_for(&[b' '; ASSURED_BYTES + 1]));
        assert!(small.has_room_for(b"{}"));
        assert_eq!(
            [&greedy, &large, &small].map(|meter| meter.ran_out()),
            [false, true, false]
        );
        drop((greedy, large, small));
        assert_eq!(total.load(Relaxed), 0);
    }
}
