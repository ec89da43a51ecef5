//! The browser's transport.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::stream;
use jiff::Timestamp;
use js_sys::{Promise, Uint8Array};
use mcp_vet_collect::transport::{
    Bytes, Headers, Request, Response, Task, Transport, TransportError, Url,
};
use wasm_bindgen::prelude::{JsCast, JsValue, wasm_bindgen};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, ReadableStreamDefaultReader, ReadableStreamReadResult, ReferrerPolicy,
    RequestCredentials, RequestInit, RequestMode, RequestRedirect,
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &js_sys::Function, milliseconds: f64);
}

#[wasm_bindgen(raw_module = "./connection.js")]
extern "C" {
    /// `host` is that of the request that failed, or nothing for this site.
    #[wasm_bindgen(js_name = isOffline)]
    pub(crate) async fn is_offline(host: &str) -> JsValue;
}

pub(crate) struct Fetch {
    has_had_reply: Cell<bool>,
    contacted: RefCell<BTreeSet<String>>,
    on_new_host: Box<dyn Fn(String)>,
}

/// Ends the request when its future or its body is dropped.
struct Connection(AbortController);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Fetch {
    pub(crate) fn new(on_new_host: impl Fn(String) + 'static) -> Self {
        Self {
            has_had_reply: Cell::new(false),
            contacted: RefCell::default(),
            on_new_host: Box::new(on_new_host),
        }
    }

    fn note(&self, url: &Url) {
        if self
            .contacted
            .borrow_mut()
            .insert(url.authority().to_owned())
        {
            (self.on_new_host)(url.authority().to_owned());
        }
    }

    async fn exchange(&self, request: Request) -> Option<Response> {
        self.note(&request.url);
        let connection = Connection(AbortController::new().ok()?);
        // A browser follows redirects out of sight, where a stranger's address could lead into the
        // visitor's network.
        let redirect = if request.configured {
            RequestRedirect::Follow
        } else {
            RequestRedirect::Error
        };
        let options = RequestInit::new();
        options.set_method(request.method);
        options.set_redirect(redirect);
        options.set_credentials(RequestCredentials::Omit);
        options.set_referrer_policy(ReferrerPolicy::NoReferrer);
        options.set_signal(Some(&connection.0.signal()));
        options.set_body_opt_str(request.body.as_deref());
        // gloo's own builder would rewrite the query.
        let built = web_sys::Request::new_with_str_and_init(request.url.as_str(), &options).ok()?;
        request
            .headers
            .iter()
            .try_for_each(|(name, value)| built.headers().set(name, value))
            .ok()?;
        let response = gloo_net::http::Request::from(built).send().await.ok()?;
        let url = Url::parse(&response.url()).unwrap_or(request.url);
        self.note(&url);
        let reader = response.body().map(|body| {
            body.get_reader()
                .unchecked_into::<ReadableStreamDefaultReader>()
        });
        let body = stream::try_unfold((reader, connection), |(reader, connection)| async move {
            let Some(open) = &reader else { return Ok(None) };
            let read: ReadableStreamReadResult = JsFuture::from(open.read())
                .await
                .map_err(|_| TransportError::Unreachable)?
                .unchecked_into();
            let chunk = (read.get_done() != Some(true))
                .then(|| Bytes::from(Uint8Array::new(&read.get_value()).to_vec()));
            Ok(chunk.map(|chunk| (chunk, (reader, connection))))
        });
        Some(Response {
            status: response.status(),
            url,
            headers: Headers(response.headers().entries().collect()),
            body: Box::pin(body),
        })
    }
}

/// Whether an address sends any reply, be it one that a page may not read.
pub(crate) async fn answers(address: &str) -> bool {
    let request = gloo_net::http::Request::get(address)
        .mode(RequestMode::NoCors)
        .credentials(RequestCredentials::Omit)
        .referrer_policy(ReferrerPolicy::NoReferrer);
    request.send().await.is_ok()
}

impl Transport for Fetch {
    fn send(&self, request: Request) -> Task<'_, Result<Response, TransportError>> {
        Box::pin(async {
            let host = request.url.host_str().unwrap_or_default().to_owned();
            if let Some(response) = self.exchange(request).await {
                self.has_had_reply.set(true);
                return Ok(response);
            }
            match !self.has_had_reply.get() && is_offline(&host).await.is_truthy() {
                true => Err(TransportError::Offline),
                false => Err(TransportError::Unreadable),
            }
        })
    }

    fn sleep(&self, duration: Duration) -> Task<'static, ()> {
        let elapsed = Promise::new(&mut |resolve, _| {
            set_timeout(&resolve, duration.as_millis().min(i32::MAX as u128) as f64)
        });
        Box::pin(async { _ = JsFuture::from(elapsed).await })
    }

    fn now(&self) -> Timestamp {
        Timestamp::from_millisecond(js_sys::Date::now() as i64).unwrap_or_default()
    }
}
