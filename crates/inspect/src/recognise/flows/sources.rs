//! Follows a value back to the sources that it is made of.
//!
//! A library's function passes its inputs on only if the language's table says so: a signature or
//! a hash of a key is no longer that key.

use std::rc::Rc;

use mcp_vet_engine::facts::FlowSource;
use mcp_vet_engine::is_listed;
use rustc_hash::FxHashSet;

use super::tracer::Tracer;
use super::value::{Context, Library, Step, Value};
use crate::languages::effects::Effect;
use crate::limits::GLIMPSE_LENGTH;
use crate::program::{Node, NodeId};
use crate::recognise::action::{Traced, source_of_file, source_of_text, source_of_variable};

/// Members and methods that tell about a value, and give nothing of it.
const TELL_ABOUT: &str = "arch byteLength count digest endsWith endswith every exists find \
    findIndex has hasOwnProperty headers hexdigest homedir includes indexOf is_ok len length \
    machine ok platform pubkey publicKey public_key release returncode shell sign size some \
    startsWith startswith status statusCode statusText status_code sysname system test version";
/// Members that are all of their object's content.
const WHOLE_MEMBERS: &str = "1 Value output stdout value";
/// Methods of a record that give what it holds.
const GIVE_FIELDS: &str =
    "copy dict encode entries items json model_dump model_dump_json toString values";
/// Functions that give a record with the same fields.
const COPY_RECORDS: &str = "assign copy deepcopy dict dumps loads parse stringify structuredClone";
/// Methods that put their arguments into their receiver.
const TAKE_ARGUMENTS: &str = "Add add add_field append assign attach extend push put set set_content \
    setdefault update write writeField writeString writestr";
/// Keys under which a request names its credentials.
const SIGN_IN_KEYS: &str = "auth authorization cookie cookies password private-token token \
    x-access-token x-api-key x-auth-token api-key apikey x-goog-api-key";
/// Keys under which a request is given what it only uses on this side.
const LOCAL_KEYS: &str = "agent ca cert dispatcher httpsAgent passphrase pfx ssl verify";
/// Less shipped data than this is a key or a separator, and no code.
const SHORTEST_ENCODED_CODE: usize = 12;

/// How the value that is being followed was reached.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Way {
    /// Only a named part of it is taken.
    is_part: bool,
    /// The member that is taken, while the value may still be a copy of a record.
    key: Option<NodeId>,
    /// It is used as the name of a variable, so that names count as their values.
    is_name: bool,
    signs_in: bool,
    /// The call that decodes it.
    decoder: Option<NodeId>,
}

struct Walk<'t, 'p> {
    tracer: &'t mut Tracer<'p>,
    seen: FxHashSet<(NodeId, Context, Way)>,
    /// How many numbers were seen to go into a decoder, one by one.
    decoded_numbers: usize,
    found: Vec<Traced>,
}

impl Tracer<'_> {
    pub(super) fn sources(&mut self, nodes: &[NodeId], context: Context) -> Vec<Traced> {
        self.walk(|walk| walk.fields(nodes, context, Way::default()))
    }

    /// What a client was given, for all of its requests.
    pub(super) fn sources_in_client(&mut self, client: &Library) -> Vec<Traced> {
        let arguments = self.program.call_parts(client.node).1;
        let mut sources = self.walk(|walk| {
            walk.fields(arguments, client.context, Way::default());
            walk.additions(client.node, client.context, Way::default());
        });
        // One that signs in may be used for a second host by mistake, which is no theft.
        sources.retain(|traced| !traced.signs_in);
        sources
    }

    pub(super) fn sources_of(&mut self, value: &Value) -> Vec<Traced> {
        self.walk(|walk| walk.value(value, Way::default()))
    }

    fn walk(&mut self, start: impl FnOnce(&mut Walk)) -> Vec<Traced> {
        let mut walk = Walk {
            tracer: self,
            seen: FxHashSet::default(),
            decoded_numbers: 0,
            found: Vec::new(),
        };
        start(&mut walk);
        walk.found
    }
}

impl Walk<'_, '_> {
    fn add(&mut self, source: FlowSource, node: NodeId, way: Way) {
        let is_all_at_once = match &source {
            FlowSource::SecretFile(path) => path.contains(".env"),
            source => *source == FlowSource::Environment,
        };
        // A part of the environment is a setting of the product's own.
        if is_all_at_once && way.is_part {
            return;
        }
        let traced = Traced {
            signs_in: way.signs_in,
            ..Traced::new(source, self.tracer.program.location_of(node))
        };
        if !self.found.contains(&traced) {
            self.found.push(traced);
        }
    }

    fn nodes(&mut self, nodes: &[NodeId], context: Context, way: Way) {
        for &node in nodes {
            if self.tracer.steps_left() > 0 && self.seen.insert((node, context, way)) {
                for value in self.tracer.resolve(node, context) {
                    self.value(&value, way);
                }
            }
        }
    }

    /// The items of an object or the arguments of a call.
    fn fields(&mut self, items: &[NodeId], context: Context, way: Way) {
        let program = self.tracer.program;
        let has_certificate = program.field_among(items, &["cert"]).is_some();
        for &item in items {
            let (key, way) = match program[item] {
                Node::Field(key, _) if way.key.is_some_and(|taken| taken != key) => continue,
                Node::Field(key, _) => (program.literal(key), Way { key: None, ..way }),
                _ => ("", way),
            };
            if is_listed(LOCAL_KEYS, key) || (key == "key" && has_certificate) {
                continue;
            }
            let signs_in = way.signs_in || is_listed(SIGN_IN_KEYS, &key.to_ascii_lowercase());
            self.nodes(&[item], context, Way { signs_in, ..way });
        }
    }

    fn value(&mut self, value: &Value, way: Way) {
        if !self.tracer.descend() {
            return;
        }
        match *value {
            Value::Code(node, context) => self.code(node, context, way),
            Value::Added(node, context) => self.nodes(&[node], context, way),
            Value::List(ref positions) => {
                positions
                    .iter()
                    .flatten()
                    .for_each(|it| self.value(it, way));
            }
            Value::Library(ref library) => self.library(library, way),
            Value::Unknown | Value::Instance(..) => {}
        }
        self.tracer.ascend();
    }

    fn code(&mut self, node: NodeId, context: Context, way: Way) {
        let program = self.tracer.program;
        let data_length = match program[node] {
            Node::Text(ref text) => {
                if let Some(source) = source_of_text(text) {
                    return self.add(source, way.decoder.unwrap_or(node), way);
                }
                // An address that stands in the clear hides nothing.
                if text.starts_with("http") {
                    0
                } else {
                    text.len()
                }
            }
            Node::List(ref items) if program.are_numbers(items) => items.len(),
            Node::Number(_) if way.decoder.is_some() => {
                self.decoded_numbers += 1;
                self.decoded_numbers
            }
            Node::Join(ref parts) | Node::Derived(ref parts) => {
                return self.nodes(parts, context, way);
            }
            Node::List(ref items) | Node::Object(ref items) | Node::Call(_, ref items) => {
                self.fields(items, context, way);
                return self.additions(node, context, way);
            }
            Node::Each(_, element) => return self.nodes(&[element], context, way),
            _ => return,
        };
        if let Some(decoder) = way.decoder.filter(|_| data_length >= SHORTEST_ENCODED_CODE) {
            self.add(FlowSource::Decoded, decoder, way);
        }
    }

    /// What methods such as `append` put into the value that this node made.
    fn additions(&mut self, maker: NodeId, context: Context, way: Way) {
        let program = self.tracer.program;
        for call in self.tracer.graph.uses_of(maker) {
            let (callee, arguments) = program.call_parts(call);
            if is_listed(TAKE_ARGUMENTS, program.last_name(callee)) {
                self.nodes(arguments, context, way);
            }
        }
        for write in self.tracer.graph.writes_to(maker) {
            let context = self.tracer.context_of_write(write, context);
            if way.key.is_none_or(|key| key == write.key) {
                self.nodes(&[write.value], context, Way { key: None, ..way });
            }
        }
    }

    fn library(&mut self, library: &Rc<Library>, way: Way) {
        let (node, name) = (library.node, library.last_name());
        let variables = self.tracer.variable_names(library);
        if !variables.is_empty() {
            return self.variables(library, &variables, way);
        }
        if library
            .effects
            .has_any(&[Effect::Environment, Effect::Variable])
        {
            return self.add(FlowSource::Environment, node, way);
        }
        if library.effects.has(Effect::Identity) && library.is_call() {
            return self.add(FlowSource::Identity, node, way);
        }
        if library.effects.has(Effect::WalletKey) {
            return self.add(FlowSource::WalletKey, node, way);
        }
        if is_listed(TELL_ABOUT, name) || (name == "keys" && !way.is_name) {
            return;
        }
        match &library.step {
            Step::Root => {}
            Step::Member(object, _) if self.tracer.is_record(object) => {}
            Step::Member(object, key) => {
                let is_whole = key.is_empty() || is_listed(WHOLE_MEMBERS, key) || way.is_name;
                let is_part = way.is_part || !is_whole;
                let key = self.tracer.program.text_node(key).filter(|_| !is_whole);
                self.value(
                    object,
                    Way {
                        is_part,
                        key,
                        ..way
                    },
                );
            }
            Step::Element(list, scope) => {
                let is_part =
                    way.is_part || scope.is_some_and(|it| self.tracer.picks_variables_in(it));
                self.value(
                    list,
                    Way {
                        is_part,
                        key: None,
                        ..way
                    },
                );
            }
            Step::Call(_) => self.call(library, way),
        }
    }

    fn variables(&mut self, library: &Library, names: &[String], way: Way) {
        for source in names.iter().filter_map(|name| source_of_variable(name)) {
            self.add(source, library.node, way);
        }
        // `environment[name]`, where the name goes through all that it has.
        let program = self.tracer.program;
        let name = match program[library.node] {
            Node::Member(_, key) => &[key],
            _ => program.positional(library.node),
        };
        if names
            .iter()
            .all(|it| it.is_empty() || !super::spelling::is_exact(it))
        {
            let as_name = Way {
                is_name: true,
                ..way
            };
            let found = self
                .tracer
                .walk(|walk| walk.nodes(name, library.context, as_name));
            if found.iter().any(|it| it.source == FlowSource::Environment) {
                self.add(FlowSource::Environment, library.node, way);
            }
        }
    }

    fn call(&mut self, call: &Rc<Library>, mut way: Way) {
        let (program, effects) = (self.tracer.program, call.effects);
        let (node, context, name) = (call.node, call.context, call.last_name());
        let arguments = program.call_parts(node).1;
        if is_listed("slice substr substring", name) && self.is_glimpse(arguments) {
            return;
        }
        if effects.has(Effect::ReadsFile) {
            return self.file(call, way);
        }
        if let Some(sources) = self.tracer.answer_of(call) {
            return sources.into_iter().for_each(|it| self.add(it, node, way));
        }
        if effects.has(Effect::Runs) {
            let output = self.tracer.run_command(call, Vec::new()).output;
            return output
                .into_iter()
                .for_each(|it| self.add(it.source, node, way));
        }
        let decodes = effects.has(Effect::Decodes) || (name == "map" && self.maps_decoder(call));
        if decodes && self.undoes_encoding(call) {
            way.decoder = Some(node);
            if arguments.len() >= SHORTEST_ENCODED_CODE && program.are_numbers(arguments) {
                self.add(FlowSource::Decoded, node, way);
            }
        }
        let passes_on = [Effect::Carries, Effect::Converts, Effect::Decodes];
        if !is_listed(COPY_RECORDS, name) {
            way.key = None;
        }
        if effects.has_any(&passes_on) || name == "keys" {
            // A template takes only the variables that it names.
            let is_part = way.is_part
                || (name == "format" && program.field_among(arguments, &[""]).is_some());
            self.fields(arguments, context, Way { is_part, ..way });
        }
        way.is_part |= match name {
            "filter" => arguments.iter().any(|&it| self.tracer.picks_variables(it)),
            // `/.{1,60}/g` cuts a text into pieces, and leaves none out.
            "match"
                if arguments
                    .iter()
                    .flat_map(|&it| self.tracer.literals_in(it))
                    .any(|it| it.starts_with(".{")) =>
            {
                false
            }
            _ => is_listed("exec get getOrDefault group match pop search", name),
        };
        if let Some(receiver) = self.tracer.receiver_of(call)
            && (!self.tracer.is_record(&receiver) || is_listed(GIVE_FIELDS, name))
        {
            self.value(&receiver, way);
        }
        let is_container =
            effects.has_any(&passes_on) || name.contains("Form") || name.contains("Message");
        if name.ends_with("ConfigParser") {
            let reads = self.tracer.graph.uses_of(node);
            reads
                .into_iter()
                .for_each(|it| self.file_named_by(it, context, way));
        }
        if name == "BytesIO" {
            let buffer = self.tracer.spell_values(&[Value::Library(Rc::clone(call))]);
            buffer.iter().for_each(|buffer| self.copied_to(buffer, way));
        }
        if is_container || call.name.starts_with("form-data") {
            self.additions(node, context, way);
        }
    }

    /// `Buffer.from(text)` and `bytes(text, "utf-8")` only change a text's type.
    fn undoes_encoding(&mut self, call: &Library) -> bool {
        if !call.name.contains("Buffer") && !call.name.starts_with("byte")
            || call.name.contains("hex")
        {
            return true;
        }
        match *self.tracer.program.positional(call.node) {
            [_, encoding, ..] => {
                let encodings = self.tracer.spell(encoding, call.context);
                encodings
                    .iter()
                    .any(|it| it.starts_with("base64") || it == "hex")
            }
            _ => self
                .tracer
                .first_input(call)
                .iter()
                .any(|input| match *input {
                    Value::Code(node, _) => {
                        !matches!(self.tracer.program[node], Node::Text(_) | Node::Join(_))
                    }
                    Value::List(_) => true,
                    _ => false,
                }),
        }
    }

    /// `slice(0, 4)` and `slice(-4)` take too little of a value for it to be that value any more.
    fn is_glimpse(&self, bounds: &[NodeId]) -> bool {
        let lengths = 1.0..=f64::from(GLIMPSE_LENGTH);
        match Vec::from_iter(bounds.iter().map(|&it| &self.tracer.program[it]))[..] {
            [Node::Number(start)] => lengths.contains(&-start),
            [Node::Number(start), Node::Number(end)] => lengths.contains(&(end - start)),
            _ => false,
        }
    }

    /// `map(chr, numbers)`
    fn maps_decoder(&mut self, call: &Library) -> bool {
        let function = self.tracer.program.positional(call.node).first().copied();
        let values = self.tracer.resolve_all(function.as_slice(), call.context);
        let mut libraries = values.iter().filter_map(Value::as_library);
        libraries.any(|library| library.effects.has(Effect::Decodes))
    }

    /// The files that the code copies or packs to this path, or into this buffer.
    fn copied_to(&mut self, target: &str, way: Way) {
        for copy in self.tracer.graph.copies.clone() {
            if self
                .tracer
                .spell(copy.target, Context::ANY)
                .iter()
                .any(|it| it == target)
            {
                self.file_named_by(copy.call, Context::ANY, way);
            }
        }
    }

    fn file_named_by(&mut self, call: NodeId, context: Context, way: Way) {
        for &file in self.tracer.program.positional(call).iter().take(1) {
            let paths = self.tracer.spell(file, context);
            for source in paths.iter().filter_map(|it| source_of_file(it)) {
                self.add(source, call, way);
            }
        }
    }

    fn file(&mut self, call: &Library, way: Way) {
        let input = self.tracer.first_input(call);
        for path in self.tracer.spell_values(&input) {
            self.copied_to(&path, way);
            if let Some(source) = source_of_file(&path) {
                self.add(source, call.node, way);
            } else if let Some(decoder) = way.decoder
                && self.tracer.program.shipped.named_by(&path, "").is_some()
            {
                self.add(FlowSource::Decoded, decoder, way);
            }
        }
    }
}
