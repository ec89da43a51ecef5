//! The clients and the collector, on scripted replies.

mod captures;
mod collecting;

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
    replies: Vec<(String, u16, String)>,
    fallback: u16,
    asked: Arc<Mutex<Vec<String>>>,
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
        self.replies
            .insert(0, (ending.to_owned(), status, body.to_owned()));
        self
    }

    fn text(self, ending: &str, body: &str) -> Self {
        self.status(ending, 200, body)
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
        self.asked.lock().unwrap().push(request.url.to_string());
        let found = self
            .replies
            .iter()
            .find(|(ending, ..)| request.url.as_str().ends_with(ending));
        match found.map_or((self.fallback, String::new()), |(_, status, body)| {
            (*status, body.clone())
        }) {
            (UNREADABLE, _) => Box::pin(future::ready(Err(TransportError::Unreadable))),
            (HANGS, _) => Box::pin(future::pending()),
            (status, body) => {
                let body = Box::pin(stream::iter([Ok(body.into())]));
                Box::pin(future::ready(Ok(Response {
                    status,
                    url: request.url,
                    headers: Headers::default(),
                    body,
                })))
            }
        }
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
