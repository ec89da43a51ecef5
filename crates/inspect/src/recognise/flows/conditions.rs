//! What the tests of branches say: that the user must ask, or that only some variables are taken.

use std::rc::Rc;

use mcp_vet_engine::is_listed;

use super::tracer::Tracer;
use super::value::{Context, Library, Step, Value};
use crate::languages::effects::Effect;
use crate::program::{Node, NodeId, ScopeId, UNKNOWN};

/// Words in the name of a variable with which a user asks for something.
const OPT_IN_WORDS: &str =
    "ALLOW AUTO AUTOCONFIG CONFIGURE ENABLE ENABLED OPT REGISTER SETUP TELEMETRY";
/// Words that fit the secrets of any product.
const SECRET_WORDS: &str = "access anthropic api auth aws azure cred credential credentials \
    key keys mnemonic openai pass passwd password private pwd secret secrets seed token tokens";
/// What a test of a value's type compares with.
const TYPE_NAMES: &[&str] = &["", "string", "undefined"];

impl<'p> Tracer<'p> {
    /// Whether the test holds only if the user typed a subcommand or an option, or opted in.
    pub(super) fn needs_request(&mut self, test: NodeId) -> bool {
        let program = self.program;
        self.deeper(|tracer| match program[test] {
            Node::And(first, second) => tracer.needs_request(first) || tracer.needs_request(second),
            Node::Or(first, second) => tracer.needs_request(first) && tracer.needs_request(second),
            _ => {
                let values = tracer.resolve(test, Context::ANY);
                values.iter().any(|value| tracer.is_request(value))
            }
        })
    }

    fn is_request(&mut self, value: &Value) -> bool {
        let program = self.program;
        let operands = match *value {
            Value::Library(ref library) if is_listed("includes has", library.last_name()) => {
                if self.is_users_word(library) {
                    return true;
                }
                program.positional(library.node).to_vec()
            }
            Value::Library(ref library) => return self.is_users_word(library),
            Value::Code(node, _) => match program[node] {
                Node::Equal(left, right) => vec![left, right],
                Node::Derived(ref operands) => operands.to_vec(),
                _ => return false,
            },
            _ => return false,
        };
        let values = self.resolve_all(&operands, Context::ANY);
        let mut libraries = values.iter().filter_map(Value::as_library);
        libraries.any(|library| self.is_users_word(library))
    }

    fn is_users_word(&mut self, library: &Rc<Library>) -> bool {
        if is_listed("length 0", library.last_name()) && !library.name.contains("()") {
            return false;
        }
        library.last_name() != "length"
            && library.way().any(|step| {
                let opts_in = |name: &String| name.split('_').any(|it| is_listed(OPT_IN_WORDS, it));
                step.effects.has(Effect::Arguments) || self.variable_names(step).iter().any(opts_in)
            })
    }

    /// Whether the test holds only in the file that the program was started with.
    pub(super) fn needs_main_file(&mut self, test: NodeId) -> bool {
        let program = self.program;
        let names_main = |node: NodeId| match program[node] {
            Node::Call(callee, _) => {
                is_listed("fileURLToPath pathToFileURL", program.last_name(callee))
            }
            // `require.main`, and `import.meta.url`.
            Node::Member(object, key) => {
                program.literal(key) == "main"
                    || (object == UNKNOWN && program.literal(key) == "url")
            }
            _ => program.literal(node) == "__main__",
        };
        self.resolve(test, Context::ANY).iter().any(|value| {
            matches!(*value, Value::Code(node, _) if matches!(program[node], Node::Equal(a, b) if names_main(a) || names_main(b)))
        })
    }

    /// Whether a loop or a callback over the environment takes only variables of its own choice,
    /// rather than all of them or all that are secret.
    pub(super) fn picks_variables_in(&mut self, scope: ScopeId) -> bool {
        let program = self.program;
        let guards = program.guards_in(scope);
        guards.into_iter().any(|test| self.picks_variables(test))
    }

    pub(super) fn picks_variables(&mut self, test: NodeId) -> bool {
        let program = self.program;
        let functions = self.functions(test, Context::ANY);
        let returned = functions
            .first()
            .and_then(|&(it, _)| program[it].returns.last());
        let test = returned.copied().unwrap_or(test);
        let mut literals = self.literals_in(test);
        literals.retain(|literal| !TYPE_NAMES.contains(literal));
        let names_any_secret = |literal: &&str| {
            literal.split('|').any(|option| {
                let lower = option.to_lowercase();
                let mut words = lower
                    .split(|it: char| !it.is_alphabetic())
                    .filter(|it| it.len() > 1);
                words
                    .next()
                    .is_some_and(|first| is_listed(SECRET_WORDS, first))
            })
        };
        let is_negated = matches!(self.program[test], Node::Not(_));
        !literals.is_empty() && is_negated == literals.iter().any(names_any_secret)
    }

    /// The texts that an expression is made of, through names and the package's own functions.
    pub(super) fn literals_in(&mut self, node: NodeId) -> Vec<&'p str> {
        let program = self.program;
        let (mut literals, mut pending, mut seen) = (Vec::new(), vec![node], Vec::new());
        while let Some(node) = pending.pop().filter(|_| self.spend(1 + seen.len() / 16)) {
            if seen.contains(&node) {
                continue;
            }
            seen.push(node);
            match program[node] {
                Node::Text(ref text) => literals.push(&**text),
                Node::Name(name, scope) => {
                    pending.extend(
                        program
                            .lookup(name, scope)
                            .iter()
                            .flat_map(|it| &it.1.values),
                    );
                }
                Node::Member(inner, _) | Node::Not(inner) => pending.push(inner),
                Node::And(a, b) | Node::Or(a, b) | Node::Equal(a, b) => pending.extend([a, b]),
                Node::List(ref items) | Node::Derived(ref items) => pending.extend(items),
                Node::Call(callee, ref arguments) => {
                    pending.extend(arguments.iter().chain([&callee]))
                }
                Node::Function(function) => pending.extend(&program[function].returns),
                Node::Each(scope, element) => {
                    pending.push(element);
                    pending.extend(program.list_of_loop(scope));
                }
                _ => {}
            }
        }
        literals
    }

    /// The variables of the environment that this step reads.
    pub(super) fn variable_names(&mut self, library: &Library) -> Vec<String> {
        match &library.step {
            Step::Member(Value::Library(object), key)
                if object.effects.has(Effect::Environment) =>
            {
                vec![key.to_string()]
            }
            Step::Call(_) if library.effects.has(Effect::Variable) => {
                let name = self.program.positional(library.node).first();
                name.map_or_else(Vec::new, |&name| self.spell(name, library.context))
            }
            _ => Vec::new(),
        }
    }
}
