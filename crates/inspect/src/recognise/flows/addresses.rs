//! Where a request or a connection goes.

use std::rc::Rc;

use mcp_vet_engine::facts::{Address, FlowSource};
use mcp_vet_engine::is_listed;

use super::tracer::Tracer;
use super::value::{Context, Library, Value};
use crate::languages::effects::Effect;
use crate::program::{Node, NodeId};
use crate::recognise::action::{address_of_host, address_of_url, is_hole};

/// Where options name the address, the most telling first.
const ADDRESS_KEYS: &[&str] = &[
    "url",
    "uri",
    "hostname",
    "host",
    "baseURL",
    "baseUrl",
    "base_url",
    "prefixUrl",
    "origin",
    "address",
];
/// What may stand before the address among a call's arguments.
const LEADING_WORDS: &str = "delete get head patch post put tcp tcp4 udp";
/// Methods that tell a socket or a request, once it is made, where to go.
const GIVE_ADDRESS: &str = "connect connect_ex open";
pub(super) const NETWORK: &[Effect] = &[Effect::Sends, Effect::Connects, Effect::OpensSocket];

impl Tracer<'_> {
    /// The fixed addresses that this call names, or else the calls that lead to it.
    pub(super) fn addresses(&mut self, call: &Rc<Library>) -> Vec<Address> {
        let program = self.program;
        let names_address = |it: &&Rc<Library>| {
            it.effects.has_any(NETWORK) || it.effects.has(Effect::SavesDownload)
        };
        for link in call.calls().filter(names_address) {
            let is_socket = link.effects.has(Effect::OpensSocket) || link.name.contains("ocket");
            let takes_host =
                is_socket || link.name.contains("Connection") || link.name.contains("TP");
            let later = self.graph.uses_of(link.node).into_iter();
            let later = later
                .filter(|&it| is_listed(GIVE_ADDRESS, program.last_name(program.call_parts(it).0)));
            for node in [link.node].into_iter().chain(later) {
                let addresses = self.addresses_given(node, link.context, takes_host);
                if !addresses.is_empty() {
                    return addresses;
                }
            }
        }
        Vec::new()
    }

    fn addresses_given(
        &mut self,
        call: NodeId,
        context: Context,
        takes_host: bool,
    ) -> Vec<Address> {
        let program = self.program;
        let (callee, all) = program.call_parts(call);
        let (name, positional) = (program.last_name(callee), program.positional(call));
        if is_listed(
            "body field form header json query send_message sendmail set setHeader POST PUT",
            name,
        ) {
            return Vec::new();
        }
        let keyword = program.field_among(all, ADDRESS_KEYS);
        let mut addresses = Vec::new();
        // A datagram's content comes before its address.
        let candidates = positional
            .iter()
            .skip(usize::from(is_listed("send sendto", name)));
        for &argument in keyword.iter().chain(candidates) {
            let values = self.resolve(argument, context);
            addresses = self.addresses_in(&values, takes_host);
            let is_leading = |text: &String| is_listed(LEADING_WORDS, &text.to_lowercase());
            let goes_on = takes_host
                || is_listed("newRequest newRequestWithContext", name)
                || self.spell_values(&values).iter().any(is_leading);
            if !addresses.is_empty() || !goes_on {
                break;
            }
        }
        addresses
    }

    fn addresses_in(&mut self, values: &[Value], takes_host: bool) -> Vec<Address> {
        let mut addresses = Vec::new();
        for value in values {
            addresses.extend(self.deeper(|tracer| match value {
                Value::Library(request) if request.effects.has(Effect::Sends) => {
                    tracer.addresses(request)
                }
                _ if tracer.is_record(value) => tracer.addresses_in_options(value),
                Value::Code(node, _) if matches!(tracer.program[*node], Node::List(_)) => {
                    let host = tracer.own_member(value, "0", *node);
                    tracer.addresses_in(&host, takes_host)
                }
                _ => Vec::new(),
            }));
        }
        for text in self.spell_values(values) {
            let as_host = || address_of_host(&text).filter(|_| takes_host);
            let address = address_of_url(&text).or_else(as_host);
            addresses.extend(address.or_else(|| self.hidden_address(&text)));
        }
        addresses.dedup();
        addresses
    }

    /// A host that comes out of a decoder is fixed too, even if what it says cannot be worked out.
    fn hidden_address(&mut self, text: &str) -> Option<Address> {
        let host = text.split_once("://").map_or(text, |(_, rest)| rest);
        let value = self.value_behind(host.chars().next()?)?;
        let sources = self.sources_of(&value);
        let is_hidden =
            !sources.is_empty() && sources.iter().all(|it| it.source == FlowSource::Decoded);
        is_hidden.then(Address::hidden)
    }

    fn addresses_in_options(&mut self, options: &Value) -> Vec<Address> {
        let (Value::Code(node, _) | Value::Added(node, _)) = *options else {
            return Vec::new();
        };
        for key in ADDRESS_KEYS {
            let mut values = self.own_member(options, key, node);
            // `{ hostname: url.hostname }` goes where the URL does.
            for value in &mut values {
                if let Some(url) = value.as_library().and_then(|it| it.calls().next())
                    && url.effects.has(Effect::Converts)
                {
                    *value = Value::Library(Rc::clone(url));
                }
            }
            let mut addresses = self.addresses_in(&values, key.contains("host"));
            if !addresses.is_empty() {
                let path = self.own_member(options, "path", node);
                let path = self.spell_values(&path).pop().unwrap_or_default();
                for address in addresses.iter_mut().filter(|it| it.path.is_empty()) {
                    address.path = path
                        .split('?')
                        .next()
                        .unwrap_or_default()
                        .replace(is_hole, "*");
                }
                return addresses;
            }
        }
        Vec::new()
    }

    /// What the other side of a network call gives. Nothing for any other call.
    pub(super) fn answer_of(&mut self, call: &Rc<Library>) -> Option<Vec<FlowSource>> {
        if call.effects.has(Effect::Listens) || self.is_bound(call) {
            return Some(Vec::from_iter(
                self.is_exposed(call).then_some(FlowSource::Listener),
            ));
        }
        if !call.effects.has_any(NETWORK) {
            return None;
        }
        let addresses = self.addresses(call).into_iter();
        if !call.effects.has(Effect::OpensSocket) {
            return Some(addresses.map(FlowSource::Download).collect());
        }
        let mut peers: Vec<_> = addresses
            .map(|it| FlowSource::Peer(Some(it.host)))
            .collect();
        if peers.is_empty() {
            peers.push(FlowSource::Peer(None));
        }
        Some(peers)
    }

    fn bindings_of(&self, socket: &Library) -> Vec<NodeId> {
        let program = self.program;
        let mut uses = self.graph.uses_of(socket.node);
        uses.retain(|&it| is_listed("bind listen", program.last_name(program.call_parts(it).0)));
        uses
    }

    fn is_bound(&self, socket: &Library) -> bool {
        socket.effects.has(Effect::OpensSocket) && !self.bindings_of(socket).is_empty()
    }

    /// Whether a socket listens on a port of every address, as it does if it is given none.
    fn is_exposed(&mut self, socket: &Library) -> bool {
        let program = self.program;
        let first = self.bindings_of(socket).first().copied();
        let mut words = Vec::new();
        for &argument in program.positional(first.unwrap_or(socket.node)) {
            let values = self.resolve(argument, socket.context);
            if values.iter().all(|it| self.as_function(it).is_none()) {
                let items = self.spell_items(&values);
                words.extend(items.unwrap_or_else(|| vec![self.spell_values(&values)]));
            }
        }
        let is_open = |word: &String| ["", "0.0.0.0", "::"].contains(&word.as_str());
        match &words[..] {
            [port] => port.iter().any(|it| it.parse::<u16>().is_ok()),
            words => words.iter().flatten().any(is_open),
        }
    }
}
