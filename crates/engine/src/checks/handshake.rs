//! The endpoint is encrypted and answers as an MCP server.

use super::Judgement;
use crate::facts::{EndpointFacts, Facts, Outage, Probe, Source};
use crate::message::Wording;
use crate::rules::{Group, Rule};
use crate::say;

pub(super) const RULE: Rule = Rule {
    group: Group::Endpoint,
    weight: 5,
    title: Wording {
        english: "Handshake",
        german: "Handshake",
    },
    fails_when: Wording {
        english: "Fails when the endpoint does not answer as an MCP server. Plain HTTP is serious.",
        german: "Scheitert, wenn der Endpunkt nicht als MCP-Server antwortet. Unverschlüsseltes \
            HTTP ist schwerwiegend.",
    },
    outage_hides_serious: false,
    effort_to_mend: 6,
};

pub(super) fn check(facts: &Facts) -> Judgement {
    let worst = facts
        .endpoints
        .iter()
        .map(one_endpoint)
        .reduce(Judgement::worse);
    worst
        .unwrap_or_else(|| Judgement::skipped(say::no_endpoint(), say::remedy_name_endpoint()))
        .despite(&facts.unknown.endpoints)
}

fn one_endpoint(EndpointFacts { url, probe }: &EndpointFacts) -> Judgement {
    match probe {
        Probe::Answered(handshake) => Judgement::pass(say::handshake_done()).see(
            say::handshake_with(url, &handshake.protocol_version, &handshake.transport),
            url,
        ),
        Probe::SignIn => Judgement::pass(say::handshake_sign_in(url)).seen_at(url),
        Probe::Silent => {
            Judgement::fail(say::handshake_silent(url), say::remedy_handshake()).seen_at(url)
        }
        Probe::NotMcp(status) => {
            Judgement::fail(say::handshake_not_mcp(url, status), say::remedy_handshake())
                .seen_at(url)
        }
        Probe::Misleads => {
            Judgement::fail(say::handshake_misleads(url), say::remedy_handshake()).seen_at(url)
        }
        Probe::PlainHttp => {
            Judgement::serious(say::handshake_plain_http(url), say::remedy_https()).seen_at(url)
        }
        Probe::Local => Judgement::skipped(say::endpoint_local(url), say::remedy_name_endpoint()),
        Probe::HasVariables => Judgement::skipped(
            say::endpoint_has_variables(url),
            say::remedy_name_endpoint(),
        ),
        Probe::HasKey => {
            Judgement::skipped(say::endpoint_has_key(url), say::remedy_name_endpoint())
        }
        Probe::Blocked(cause) => {
            Judgement::unavailable(&Outage::new(Source::Endpoint, cause.clone()))
        }
    }
}
