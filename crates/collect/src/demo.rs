//! Invented servers. Their raw service replies go through the real clients and engine, under a
//! fixed clock.
//!
//! `tests/make-demo.mjs` writes the replies.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{future, stream};
use jiff::Timestamp;
use mcp_vet_engine::{Language, Message, say};
use serde::Deserialize;
use serde_json::Value;

use crate::transport::{Headers, Request, Response, Task, Transport, TransportError};
use crate::{Collector, Inspector};
use crate::{Settings, Sources};

/// One invented server.
#[derive(Clone, Copy, Debug)]
pub struct DemoServer {
    /// Its name on the command line and in links.
    pub id: &'static str,
    /// What a user would paste.
    pub target: &'static str,
    title: [&'static str; 2],
}

impl DemoServer {
    /// What it shows.
    pub fn title(&self, language: Language) -> &'static str {
        self.title[language as usize]
    }
}

/// The invented servers, in the order in which they are offered.
pub static SERVERS: &[DemoServer] = &[
    DemoServer {
        id: "npm",
        target: "https://github.com/mcp-vet-demo/almanac",
        title: ["Healthy npm package", "Gesundes npm-Paket"],
    },
    DemoServer {
        id: "pypi",
        target: "pypi:mcp-vet-demo-herbarium",
        title: ["Healthy PyPI package", "Gesundes PyPI-Paket"],
    },
    DemoServer {
        id: "image",
        target: "ghcr.io/mcp-vet-demo/observatory:2.1.0",
        title: ["Container image", "Container-Image"],
    },
    DemoServer {
        id: "hosted",
        target: "example.mcp-vet-demo/ferries",
        title: ["Hosted server", "Gehosteter Server"],
    },
    DemoServer {
        id: "typosquat",
        target: "npm:@p1aywright/mcp",
        title: ["Typosquat", "Nachgeahmter Name"],
    },
    DemoServer {
        id: "hijacked",
        target: "npm:@mcp-vet-demo/trams",
        title: ["Hijacked release", "Gekaperte Version"],
    },
    DemoServer {
        id: "impostor",
        target: "npm:mcp-vet-demo-almanac-pro",
        title: ["Impostor", "Hochstapler"],
    },
    DemoServer {
        id: "stolen-keys",
        target: "npm:@mcp-vet-demo/recipes",
        title: ["Stolen keys", "Gestohlene Schlüssel"],
    },
    DemoServer {
        id: "poisoned",
        target: "npm:@mcp-vet-demo/unit-converter",
        title: ["Poisoned tool", "Vergiftetes Werkzeug"],
    },
    DemoServer {
        id: "advisory",
        target: "npm:@mcp-vet-demo/ledger",
        title: ["Critical dependency", "Kritische Abhängigkeit"],
    },
    DemoServer {
        id: "sparse",
        target: "https://github.com/mcp-vet-demo/sketchbook",
        title: ["Too little data", "Zu wenig Daten"],
    },
    DemoServer {
        id: "outage",
        target: "npm:@mcp-vet-demo/lighthouse",
        title: ["Source down", "Quelle ausgefallen"],
    },
    DemoServer {
        id: "config",
        target: include_str!("../demo/config.json"),
        title: ["A whole client config", "Eine ganze Client-Konfiguration"],
    },
];

#[derive(Deserialize)]
struct Recording {
    clock: Timestamp,
    settings: Settings,
    replies: Vec<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    url: String,
    /// For a POST: text that the request's body holds.
    when: Option<String>,
    status: Option<u16>,
    json: Option<Value>,
    text: Option<String>,
    base64: Option<String>,
}

/// A collector that knows only the invented servers, and opens no connection.
pub fn collector(inspector: impl Inspector + 'static) -> Result<Collector, Message> {
    let recording: Recording =
        serde_json::from_str(include_str!("../demo/replies.json")).map_err(say::file_damaged)?;
    let settings = recording.settings.clone();
    let mut collector = Collector::new(Sources::new(recording, settings), inspector);
    collector.is_demo = true;
    Ok(collector)
}

impl Transport for Recording {
    fn send(&self, request: Request) -> Task<'_, Result<Response, TransportError>> {
        let asked = request.body.unwrap_or_default();
        let fits = |reply: &&Recorded| {
            reply.url == request.url.as_str()
                && reply.when.as_ref().is_none_or(|text| asked.contains(text))
        };
        let (status, body) = self
            .replies
            .iter()
            .find(fits)
            .map_or((404, Vec::new()), |reply| {
                let text = reply
                    .json
                    .as_ref()
                    .map(Value::to_string)
                    .or(reply.text.clone())
                    .map(String::into_bytes);
                let bytes = text.or_else(|| BASE64_STANDARD.decode(reply.base64.as_ref()?).ok());
                (reply.status.unwrap_or(200), bytes.unwrap_or_default())
            });
        let body = Box::pin(stream::iter([Ok(body.into())]));
        Box::pin(future::ready(Ok(Response {
            status,
            url: request.url,
            headers: Headers::default(),
            body,
        })))
    }

    /// The clock stands still: a pause before a retry ends at once, and a deadline never comes.
    fn sleep(&self, duration: Duration) -> Task<'static, ()> {
        if duration <= Duration::from_secs(1) {
            Box::pin(future::ready(()))
        } else {
            Box::pin(future::pending())
        }
    }

    fn now(&self) -> Timestamp {
        self.clock
    }
}
