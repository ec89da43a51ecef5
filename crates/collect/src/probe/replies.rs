//! Finds our answer in a JSON body or an event stream, within a budget of bytes.

use std::num::NonZeroUsize;
use std::time::Duration;

use futures_util::StreamExt;
use serde::de::IgnoredAny;
use serde_json::Value;
use sse_core::{MessageEvent, SseDecoder, SseEvent};

use super::conversation::Object;
use super::failure::Failure;
use crate::transport::{Body, Bytes, Response, read_body};

/// Half of what `serde_json` reads, so that the facts that wrap a reply can be saved and opened
/// again.
const DEEPEST: usize = 64;
/// What a parsed value costs in memory, beyond its text. Without it, `[0,0,0…]` would take forty
/// times its size.
const VALUE_COST: usize = 8;

pub(super) fn unless_refused(response: Response) -> Result<Response, Failure> {
    let is_bearer = |challenge: &str| {
        challenge
            .split([' ', ','])
            .any(|word| word.eq_ignore_ascii_case("bearer"))
    };
    match response.status {
        status @ (401 | 403 | 429) => Err(Failure::Http {
            status,
            bearer: response.headers.all("www-authenticate").any(is_bearer),
        }),
        _ => Ok(response),
    }
}

fn spend(budget: &mut usize, bytes: usize) -> Result<(), Failure> {
    *budget = budget.checked_sub(bytes).ok_or(Failure::TooLarge)?;
    Ok(())
}

/// Null if the body is no JSON.
pub(super) async fn json_body(body: Body, budget: &mut usize) -> Result<Value, Failure> {
    let bytes = read_body(body, *budget).await?.ok_or(Failure::TooLarge)?;
    spend(budget, bytes.len())?;
    parse(&bytes, budget)
}

fn parse(json: &[u8], budget: &mut usize) -> Result<Value, Failure> {
    let json = json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json);
    if !matches!(json.trim_ascii_start().first(), Some(b'{' | b'[')) {
        return Ok(Value::Null);
    }
    let (mut depth, mut values, mut in_string, mut escaped) = (0_usize, 0, false, false);
    for byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => (depth, values) = (depth + 1, values + 2),
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => values += 1,
            _ => {}
        }
        if depth > DEEPEST {
            return Err(Failure::TooLarge);
        }
    }
    spend(budget, values * VALUE_COST)?;
    let json = String::from_utf8_lossy(json);
    match serde_json::from_str(&json) {
        // Half a surrogate pair or a huge number is past our limits, but clients read it, so it
        // must not pass for noise.
        Err(_) if serde_json::from_str::<IgnoredAny>(&json).is_ok() => Err(Failure::TooLarge),
        parsed => Ok(parsed.unwrap_or_default()),
    }
}

/// An id as the official client reads it, which is with JavaScript's `Number`.
fn number_in(id: &Value) -> Option<f64> {
    let Some(text) = id.as_str().map(str::trim) else {
        return id.as_f64();
    };
    let in_radix = |(prefix, radix)| u32::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(in_radix);
    prefixed.map(f64::from).or_else(|| text.parse().ok())
}

/// Whether the official client takes an event for a reply. It waits on for another if not.
fn is_well_formed(event: &MessageEvent, message: &Value) -> bool {
    let has_three_keys = message.as_object().is_some_and(|keys| keys.len() == 3);
    event.event == "message" && message["jsonrpc"] == "2.0" && has_three_keys
}

/// The answer to our request, if this message or batch holds it. A server's own requests can have
/// our id.
pub(super) fn answer(body: Value, id: u64, status: u16) -> Option<Result<Object, Failure>> {
    let messages = if let Value::Array(batch) = body {
        batch
    } else {
        vec![body]
    };
    let is_ours = |message: &Value| {
        number_in(&message["id"]) == Some(id as f64)
            || (status >= 400 && message["error"].is_object())
    };
    let mut message = messages
        .into_iter()
        .find(|message| message.get("method").is_none() && is_ours(message))?;
    if let Some(Value::Object(result)) = message.get_mut("result").map(Value::take) {
        let is_complete = result
            .get("resultType")
            .is_none_or(|kind| kind != "input_required");
        return Some(if is_complete && status < 400 {
            Ok(result)
        } else {
            Err(Failure::not_mcp(status))
        });
    }
    let supported = message["error"]["data"]["supported"]
        .as_array()
        .into_iter()
        .flatten();
    let supported = supported
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect();
    Some(Err(Failure::Rpc {
        status,
        code: message["error"]["code"].as_i64().unwrap_or_default(),
        supported,
    }))
}

/// Server-sent events, read as they arrive.
pub(super) struct Events {
    body: Body,
    decoder: SseDecoder,
    unread: Bytes,
    retry: Duration,
    /// Some HTTP+SSE servers open their stream for any method, and then never answer on it.
    is_reply_to_post: bool,
}

impl Events {
    pub(super) fn new(body: Body) -> Self {
        // The budget is the limit.
        Self {
            body,
            decoder: SseDecoder::with_limit(NonZeroUsize::MAX),
            unread: Bytes::new(),
            retry: Duration::from_millis(100),
            is_reply_to_post: false,
        }
    }

    pub(super) fn of_post(body: Body) -> Self {
        Self {
            is_reply_to_post: true,
            ..Self::new(body)
        }
    }

    /// None at the end of the stream.
    async fn next(&mut self, budget: &mut usize) -> Result<Option<MessageEvent>, Failure> {
        loop {
            match self.decoder.next(&mut self.unread) {
                Some(Ok(SseEvent::Message(event))) => return Ok(Some(event)),
                Some(Ok(SseEvent::Retry(milliseconds))) => {
                    self.retry = Duration::from_millis(milliseconds.into())
                }
                Some(Err(_)) => return Err(Failure::TooLarge),
                None => {
                    let Some(chunk) = self.body.next().await else {
                        return Ok(None);
                    };
                    self.unread = chunk?;
                    spend(budget, self.unread.len())?;
                }
            }
        }
    }

    /// Reads up to our answer and no further, since the stream need not close.
    pub(super) async fn answer(
        &mut self,
        id: u64,
        budget: &mut usize,
    ) -> Result<Option<Object>, Failure> {
        let mut ill_formed = None;
        while let Some(event) = self.next(budget).await? {
            if event.event == "endpoint" && self.is_reply_to_post {
                return Err(Failure::not_mcp(200));
            }
            let message = parse(event.data.as_bytes(), budget)?;
            let is_final = is_well_formed(&event, &message) || message.is_array();
            match answer(message, id, 200) {
                Some(result) if is_final => return result.map(Some),
                other => ill_formed = ill_formed.or(other),
            }
        }
        ill_formed.transpose()
    }

    /// The address that an HTTP+SSE server takes messages at. Other events may come first.
    pub(super) async fn endpoint(&mut self, budget: &mut usize) -> Result<String, Failure> {
        loop {
            let event = self.next(budget).await?.ok_or(Failure::not_mcp(200))?;
            if event.event == "endpoint" {
                return Ok(event.data.trim().to_owned());
            }
        }
    }

    /// The last event's id, and how long to wait before asking for what follows it.
    pub(super) fn resumption(&self) -> Option<(String, Duration)> {
        self.decoder
            .last_event_id()
            .filter(|id| !id.is_empty())
            .map(|id| (id.to_string(), self.retry))
    }
}
