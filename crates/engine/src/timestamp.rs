//! Reads the times of a stored report, which are in UTC. Jiff's own parser takes every form of a
//! time, and would add 20 kB to the page's first load.

use jiff::Timestamp;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

fn parse<E: Error>(text: String) -> Result<Timestamp, E> {
    let time = humantime::parse_rfc3339(&text).ok();
    time.and_then(|time| Timestamp::try_from(time).ok())
        .ok_or_else(|| E::custom("expected a time such as 2026-01-31T12:00:00Z"))
}

pub(crate) fn required<'de, D: Deserializer<'de>>(from: D) -> Result<Timestamp, D::Error> {
    parse(String::deserialize(from)?)
}

pub(crate) fn optional<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Timestamp>, D::Error> {
    Option::deserialize(from)?.map(parse).transpose()
}
