//! The clients and the collector, on scripted replies.

mod captures;
mod collecting;
mod kinds;
mod planning;
mod rate_limits;
mod releases;
mod services;
mod what_runs;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{future, stream};
use jiff::Timestamp;
use mcp_vet_engine::{PackageRef, RepositoryRef};
use serde_json::Value;

use crate::transport::{Headers, Request, Response, Task, Transport, TransportError};
use crate::{Settings, Sources};

/// Stands for a reply that a browser may not read.
const UNREADABLE: u16 = 0;
/// Stands for no reply at all.
const HANGS: u16 = 1;

/// Answers a request by the first entry whose text its URL ends with, and otherwise with
/// `fallback`.
#[derive(Clone)]
struct Script {
    replies: Vec<Scripted>,
    fallback: u16,
    asked: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone, Default)]
struct Scripted {
    ending: String,
    status: u16,
    body: Vec<u8>,
    headers: Vec<(String, String)>,
    delay: Duration,
    /// Text that the request's headers or body must hold.
    condition: &'static str,
}

impl Script {
    fn new() -> Self {
        Self {
            replies: Vec::new(),
            fallback: 404,
            asked: Arc::default(),
        }
    }

    fn status(mut self, ending: &str, status: u16, body: &str) -> Self {
        let (ending, body) = (ending.to_owned(), body.into());
        self.replies.insert(
            0,
            Scripted {
                ending,
                status,
                body,
                ..Scripted::default()
            },
        );
        self
    }

    /// This and the next two qualify the reply that was added last.
    fn when(mut self, condition: &'static str) -> Self {
        self.replies[0].condition = condition;
        self
    }

    fn header(mut self, name: &str, value: &str) -> Self {
        self.replies[0]
            .headers
            .push((name.to_owned(), value.to_owned()));
        self
    }

    fn after_seconds(mut self, seconds: u64) -> Self {
        self.replies[0].delay = Duration::from_secs(seconds);
        self
    }

    /// The requests whose addresses hold this text.
    fn asked_for(&self, part: &str) -> Vec<Request> {
        let asked = self.asked.lock().unwrap();
        asked
            .iter()
            .filter(|request| request.url.as_str().contains(part))
            .cloned()
            .collect()
    }

    fn text(self, ending: &str, body: &str) -> Self {
        self.status(ending, 200, body)
    }

    /// As Windows PowerShell saves a file.
    fn utf16(mut self, ending: &str, body: &str) -> Self {
        self = self.text(ending, "");
        let units = "\u{feff}".encode_utf16().chain(body.encode_utf16());
        self.replies[0].body = units.flat_map(u16::to_le_bytes).collect();
        self
    }

    fn json(self, ending: &str, body: &Value) -> Self {
        self.text(ending, &body.to_string())
    }

    fn sources(self) -> Sources {
        let settings =
            r#"{"sources": {"npm": "https://npm.example", "pypi": "https://pypi.example"}}"#;
        Sources::new(self, Settings::parse(settings).unwrap())
    }
}

impl Transport for Script {
    fn send(&self, request: Request) -> Task<'_, Result<Response, TransportError>> {
        self.asked.lock().unwrap().push(request.clone());
        let content = format!("{:?} {}", request.headers, request.body.unwrap_or_default());
        let fits = |reply: &&Scripted| {
            request.url.as_str().ends_with(&reply.ending) && content.contains(reply.condition)
        };
        let fallback = Scripted {
            status: self.fallback,
            ..Scripted::default()
        };
        let reply = self.replies.iter().find(fits).cloned().unwrap_or(fallback);
        Box::pin(async move {
            tokio::time::sleep(reply.delay).await;
            match reply.status {
                UNREADABLE => Err(TransportError::Unreadable),
                HANGS => future::pending().await,
                status => Ok(Response {
                    status,
                    url: request.url,
                    headers: Headers(reply.headers),
                    body: Box::pin(stream::iter([Ok(reply.body.into())])),
                }),
            }
        })
    }

    fn sleep(&self, duration: Duration) -> Task<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn now(&self) -> Timestamp {
        "2026-12-01T00:00:00Z".parse().unwrap()
    }
}

fn repository(address: &str) -> RepositoryRef {
    RepositoryRef::try_from(format!("https://{address}")).unwrap()
}

fn package(name: &str) -> PackageRef {
    PackageRef::try_from(format!("pkg:{name}")).unwrap()
}
