//! Whether a secret is sent to someone whom it is not meant for.

use super::hosts::{self, Product};
use crate::credentials::{Issuer, issuer_of_file, issuer_of_variable};
use crate::facts::{Address, Flow, FlowSink, FlowSource};
use crate::is_listed;

/// Words in the name of a key that is meant for a chat service.
const CHAT_WORDS: &str = "BOT DISCORD NGROK TELEGRAM TG WEBHOOK";

pub(super) fn is_file_misused(path: &str, addresses: &[Address], signs_in: bool) -> bool {
    issuer_of_file(path).is_some_and(|issuer| is_misused(issuer, addresses, signs_in))
}

pub(super) fn is_variable_misused(
    name: &str,
    addresses: &[Address],
    signs_in: bool,
    product: &Product,
) -> bool {
    // Where the code chooses among hosts, it is taken to choose the key with the host.
    if names_any(name, addresses)
        || addresses.iter().any(|it| product.owns_host(&it.host))
        || (signs_in && addresses.contains(&Address::hidden()))
    {
        return false;
    }
    let is_for_chat = name.split('_').any(|word| is_listed(CHAT_WORDS, word));
    match issuer_of_variable(name) {
        // Some services call their key a private key.
        Some(Issuer::Nobody) => !signs_in,
        Some(issuer) => is_misused(issuer, addresses, signs_in),
        None => !signs_in && !is_for_chat && addresses.iter().all(hosts::is_drop),
    }
}

/// The reader takes every branch, so it can pair a secret with a host that never gets it. The
/// other flows show where that is likely.
pub(super) fn may_be_mixed_up(flow: &Flow, flows: &[Flow]) -> bool {
    let FlowSink::Sent {
        addresses,
        signs_in,
    } = &flow.sink
    else {
        return false;
    };
    if addresses.iter().any(hosts::is_drop) {
        return false;
    }
    let keys_of_this_host: Vec<_> = flows
        .iter()
        .filter(|it| is_same_request(it, flow) && reaches_issuer(it))
        .map(|it| &it.source)
        .collect();
    let mut to_issuer = flows
        .iter()
        .filter(|it| it.source == flow.source && reaches_issuer(it));
    to_issuer.any(|rightful| {
        // A helper may sign in for some of its callers only.
        let is_one_helper = *signs_in && rightful.to == flow.to;
        // Where a key is chosen with its provider, every key seems to go to every provider.
        let is_crossed =
            |it: &Flow| is_same_request(it, rightful) && keys_of_this_host.contains(&&it.source);
        is_one_helper || flows.iter().any(is_crossed)
    })
}

fn is_same_request(first: &Flow, second: &Flow) -> bool {
    first.to == second.to && addresses_of(first) == addresses_of(second)
}

fn addresses_of(flow: &Flow) -> &[Address] {
    match &flow.sink {
        FlowSink::Sent { addresses, .. } => addresses,
        _ => &[],
    }
}

fn reaches_issuer(flow: &Flow) -> bool {
    let addresses = addresses_of(flow);
    let issuer = match &flow.source {
        FlowSource::Variable(name) if names_any(name, addresses) => return true,
        FlowSource::Variable(name) => issuer_of_variable(name),
        FlowSource::SecretFile(path) => issuer_of_file(path),
        _ => None,
    };
    match issuer {
        Some(Issuer::Service(domains) | Issuer::Imitated(domains)) => reaches(domains, addresses),
        _ => false,
    }
}

fn reaches(domains: &str, addresses: &[Address]) -> bool {
    addresses
        .iter()
        .any(|it| is_listed(domains, hosts::domain_label(&it.host)))
}

/// Whether a variable is named for one of these hosts.
fn names_any(variable: &str, addresses: &[Address]) -> bool {
    let mut named = Product::default();
    named.add_name(variable);
    addresses.iter().any(|it| named.owns_host(&it.host))
}

/// Gemini's service is signed in to by its address, where other models' take a header.
fn takes_key_in_address(address: &Address) -> bool {
    address.host.starts_with("generativelanguage.")
        && hosts::domain_label(&address.host) == "googleapis"
}

fn is_misused(issuer: Issuer, addresses: &[Address], signs_in: bool) -> bool {
    match issuer {
        Issuer::Nobody => true,
        Issuer::Service(domains) => !reaches(domains, addresses),
        Issuer::Imitated(domains) => {
            !signs_in && !reaches(domains, addresses) && !addresses.iter().all(takes_key_in_address)
        }
        Issuer::Any => !signs_in,
    }
}
