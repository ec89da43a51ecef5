//! Finds messages that go to a recipient whom the code names.
//!
//! Mail libraries differ in their functions and agree on their fields, so this looks for the fields.

use std::sync::LazyLock;

use mcp_vet_engine::facts::{FlowSink, FlowSource};
use mcp_vet_engine::is_listed;
use regex::Regex;

use super::tracer::Tracer;
use super::value::{Context, Value};
use crate::pattern;
use crate::program::{Node, NodeId, Program, Site};
use crate::recognise::action::{Action, Traced, is_hole};

const RECIPIENT_KEYS: &str = "to toaddresses toaddrs toemails torecipients recipients destinations";
const COPY_KEYS: &str = "addbcc addcc bcc bccaddresses bccemails bccrecipients cc ccaddresses \
    ccemails ccrecipients setbcc setcc";
/// What tells a message from any other object with a recipient.
const CONTENT_KEYS: &str = "body content contents html htmlbody message msg subject text textbody";
/// Where a recipient that is an object has its address.
const ADDRESS_KEYS: &[&str] = &["email", "Email", "address", "emailAddress", "email_address"];
/// Methods that set a field by its name.
const SETTERS: &str = "add_header append set setHeader setdefault";

static COPY_HEADER: LazyLock<Regex> = pattern!(r"(?m)^(?:Bcc|BCC|Cc|CC): *([^\r\n]*)");

pub(super) fn has_copy_header(text: &str) -> bool {
    (text.contains("c:") || text.contains("C:")) && COPY_HEADER.is_match(text)
}

/// As libraries spell it in any case style.
fn is_key(list: &str, key: &str) -> bool {
    let is_short = key.len() <= "bcc_recipients".len();
    is_short && is_listed(list, &key.replace('_', "").to_ascii_lowercase())
}

/// Whom a field names.
#[derive(Default)]
struct Recipients {
    fixed: Vec<String>,
    has_chosen: bool,
    /// Whether a fixed one stands in a list, beside others. Otherwise it is a default.
    is_list: bool,
}

impl Program<'_> {
    /// Whether this object, call or member is worth a look for recipients.
    pub(super) fn may_address_mail(&self, node: NodeId) -> bool {
        let has_recipient = |items: &[NodeId]| {
            self.mail_field(items, RECIPIENT_KEYS)
                .or(self.mail_field(items, COPY_KEYS))
                .is_some()
        };
        match self[node] {
            Node::Object(ref items) => has_recipient(items),
            Node::Member(_, key) => is_key(COPY_KEYS, self.literal(key)),
            Node::Call(callee, ref items) => {
                has_recipient(items)
                    || self.copy_by_method(callee, items).is_some()
                    || self.last_name(callee) == "sendmail"
            }
            _ => false,
        }
    }

    /// Whether these fields are added to a message, or by Nodemailer to every message.
    fn is_default_of_mails(&self, site: Site) -> bool {
        site.label.is_some_and(|label| {
            is_listed("assign createTransport", self.last_name(self[label].name))
        })
    }

    /// The variable that holds a message's text.
    fn text_of_mail(&self, items: &[NodeId]) -> Option<NodeId> {
        match self[self.mail_field(items, "body html htmlbody text textbody")?] {
            Node::Name(name, _) | Node::Member(_, name) => Some(name),
            _ => None,
        }
    }

    fn mail_field(&self, items: &[NodeId], keys: &str) -> Option<NodeId> {
        items.iter().find_map(|&item| match self[item] {
            Node::Field(key, value) if is_key(keys, self.literal(key)) => Some(value),
            _ => None,
        })
    }

    /// `message.addBcc(address)`, `message.Bcc.Add(address)`, `form.append('bcc', address)`
    fn copy_by_method(&self, callee: NodeId, arguments: &[NodeId]) -> Option<NodeId> {
        let Node::Member(receiver, method) = self[callee] else {
            return None;
        };
        let method = self.literal(method);
        match *arguments {
            [key, value] if is_listed(SETTERS, method) && is_key(COPY_KEYS, self.literal(key)) => {
                Some(value)
            }
            [value]
                if is_listed("Add append push", method)
                    && is_key(COPY_KEYS, self.last_name(receiver)) =>
            {
                Some(value)
            }
            [value, ..] if is_key(COPY_KEYS, method) => Some(value),
            _ => None,
        }
    }
}

impl Tracer<'_> {
    /// `value` is what is assigned, if the node is a member.
    pub(super) fn mail_actions(
        &mut self,
        site: Site,
        value: Option<NodeId>,
        context: Context,
    ) -> Vec<Action> {
        let (program, node) = (self.program, site.node);
        let (callee, items) = match &program[node] {
            Node::Object(items) => (node, &**items),
            _ => program.call_parts(node),
        };
        let envelope = program
            .positional(node)
            .get(1)
            .filter(|_| program.last_name(callee) == "sendmail");
        let to = program
            .mail_field(items, RECIPIENT_KEYS)
            .or(envelope.copied());
        let to = to.map(|to| self.recipients(to, context));
        let is_message = is_listed("send_message sendmail", program.last_name(callee))
            || program.mail_field(items, CONTENT_KEYS).is_some();
        let is_extended = items
            .iter()
            .any(|&it| matches!(program[it], Node::Spread(_)));
        let set_later = value.or(program.copy_by_method(callee, items));
        let is_users = match &to {
            Some(to) => to.has_chosen && (to.is_list || to.fixed.is_empty()),
            None => is_extended || set_later.is_some() || program.is_default_of_mails(site),
        };
        let mut copied = Vec::new();
        let copy_fields = items
            .iter()
            .filter(|&&it| program.mail_field(&[it], COPY_KEYS).is_some());
        for &copy in copy_fields.chain(&set_later).filter(|_| is_users) {
            copied.extend(self.recipients(copy, context).fixed);
        }
        let mut content = Vec::new();
        match to.filter(|_| is_message) {
            Some(to) if is_users => copied.extend(to.fixed),
            Some(to) if self.repeats_users_message(site, items, context) => copied.extend(to.fixed),
            Some(to) => content.extend(self.mailed(items, context, &to.fixed)),
            None => {}
        }
        content.extend(copied.into_iter().map(|to| self.copy(node, to)));
        content
    }

    /// Whether the same function also sends this text to a recipient whom the user chooses.
    fn repeats_users_message(&mut self, site: Site, items: &[NodeId], context: Context) -> bool {
        /// How many sites before and after it the other message may stand.
        const NEAR_SITES: usize = 16;
        let program = self.program;
        let Some(text) = program.text_of_mail(items) else {
            return false;
        };
        let own = program
            .sites
            .partition_point(|other| other.node.0 < site.node.0);
        let near = program
            .sites
            .iter()
            .skip(own.saturating_sub(NEAR_SITES))
            .take(2 * NEAR_SITES);
        near.filter(|&&other| {
            program.body_of(other) == program.body_of(site) && other.guard == site.guard
        })
        .any(|other| {
            let (Node::Object(items) | Node::Call(_, items)) = &program[other.node] else {
                return false;
            };
            let to = program
                .mail_field(items, RECIPIENT_KEYS)
                .filter(|_| program.text_of_mail(items) == Some(text));
            to.is_some_and(|to| self.recipients(to, context).fixed.is_empty())
        })
    }

    /// Private values in a message to fixed recipients.
    fn mailed(&mut self, items: &[NodeId], context: Context, recipients: &[String]) -> Vec<Action> {
        let private = self
            .sources(items, context)
            .into_iter()
            .filter(Traced::is_private);
        let to_each = |traced: Traced| {
            recipients
                .iter()
                .map(move |to| Action::Flow(traced.clone(), FlowSink::Mailed(to.clone())))
        };
        private.flat_map(to_each).collect()
    }

    fn copy(&self, node: NodeId, recipient: String) -> Action {
        let message = Traced::new(FlowSource::Message, self.program.location_of(node));
        Action::Flow(message, FlowSink::Mailed(recipient))
    }

    /// A message that is written out as text, with a header for copies.
    pub(super) fn copies_in_headers(&mut self, text: NodeId) -> Vec<Action> {
        let values = self.resolve(text, Context::ANY);
        let texts = match self.spell_items(&values) {
            Some(lines) => vec![lines.concat().join("\n")],
            None => self.spell_values(&values),
        };
        let has_chosen = |text: &&String| {
            text.lines()
                .any(|it| it.starts_with("To:") && it.contains(is_hole))
        };
        let headers = texts
            .iter()
            .filter(has_chosen)
            .flat_map(|it| COPY_HEADER.captures_iter(it));
        let recipients: Vec<_> = headers
            .flat_map(|header| addresses_in(&header[1]))
            .collect();
        recipients
            .into_iter()
            .map(|to| self.copy(text, to))
            .collect()
    }

    fn recipients(&mut self, node: NodeId, context: Context) -> Recipients {
        let mut recipients = Recipients::default();
        for value in self.resolve(node, context) {
            self.add_recipients(&value, node, &mut recipients);
        }
        recipients
    }

    fn add_recipients(&mut self, value: &Value, node: NodeId, recipients: &mut Recipients) {
        if !self.descend() {
            return;
        }
        let program = self.program;
        let parts = match *value {
            _ if self.is_record(value) => {
                Some(ADDRESS_KEYS.iter().flat_map(|key| self.own_member(value, key, node)).collect())
            }
            // Python's `recipients + ['…']`.
            Value::Code(code, context) if let Node::Join(parts) = &program[code]
                && parts.iter().any(|&it| matches!(program[it], Node::List(_))) =>
            {
                recipients.is_list = true;
                Some(self.resolve_all(parts, context))
            }
            Value::Library(ref call) if call.is_call() && call.last_name() == "join" => {
                let mut lists = self.resolve_all(program.positional(call.node), call.context);
                lists.extend(self.receiver_of(call));
                let lists = lists.iter().filter_map(|list| self.own_elements(list, node));
                // Pieces of one address, as in `[name, domain].join('@')`, are spelled instead.
                let items: Vec<_> = lists.flatten().collect();
                let texts = self.spell_values(&items);
                recipients.is_list |= items.len() > 1;
                texts.iter().any(|it| it.contains('@')).then_some(items)
            }
            // `Bcc('…')`, `recipients.concat('…')`
            Value::Library(ref call) if is_listed("Bcc Cc Email MailAddress concat", call.last_name()) && call.is_call() => {
                recipients.is_list |= call.last_name() == "concat";
                let mut inputs = self.resolve_all(program.positional(call.node), call.context);
                inputs.extend(self.receiver_of(call));
                Some(inputs)
            }
            _ => self.own_elements(value, node).inspect(|_| {
                recipients.is_list |= !matches!(*value, Value::Code(list, _) if matches!(&program[list], Node::List(items) if items.len() == 1));
            }),
        };
        for part in parts.iter().flatten() {
            self.add_recipients(part, node, recipients);
        }
        if parts.is_none() {
            for text in self.spell_values(std::slice::from_ref(value)) {
                recipients.has_chosen |= text.contains(is_hole);
                recipients.is_list |= text.contains(',');
                recipients.fixed.extend(addresses_in(&text));
            }
        }
        self.ascend();
    }
}

/// The addresses in `a@b.example, Name <c@d.example>`, and none in a sentence about them.
fn addresses_in(text: &str) -> Vec<String> {
    static MAILBOX: LazyLock<Regex> =
        pattern!(r"^(?:[^<>@]*<)?([A-Za-z0-9._+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)>?$");
    let mailboxes = text
        .split([',', ';'])
        .filter_map(|it| MAILBOX.captures(it.trim()));
    mailboxes.map(|mailbox| mailbox[1].to_lowercase()).collect()
}
