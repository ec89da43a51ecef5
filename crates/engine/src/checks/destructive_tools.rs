//! A tool whose name says that it destroys or executes also says so in its annotations.

use mcp_vet_detect::{Verb, destructive_verb};

use super::Judgement;
use super::texts::Texts;
use crate::facts::{Hint, Tool};
use crate::message::Wording;
use crate::report::Evidence;
use crate::rules::{Group, Rule};
use crate::{Message, say};

pub(super) const RULE: Rule = Rule {
    group: Group::ToolSafety,
    weight: 5,
    title: Wording {
        english: "Destructive tools",
        german: "Zerstörende Werkzeuge",
    },
    fails_when: Wording {
        english: "Fails when a tool named with delete, drop or exec lacks destructiveHint.",
        german: "Scheitert, wenn einem Werkzeug mit delete, drop oder exec im Namen der \
            destructiveHint fehlt.",
    },
    outage_hides_serious: false,
    effort_to_mend: 2,
};

pub(super) fn check(texts: &Texts<'_>) -> Judgement {
    let (mut wrong, mut fine) = (Vec::new(), Vec::new());
    for (provider, tool) in texts.tools() {
        let Some(verb) = destructive_verb(tool.name()) else {
            continue;
        };
        let (list, message) = match judge(tool, verb) {
            Ok(message) => (&mut fine, message),
            Err(message) => (&mut wrong, message),
        };
        let mut evidence = Evidence::new(message, provider.url.as_deref());
        evidence.location = tool.location.clone();
        list.push(evidence);
    }
    let judgement = if !texts.has_tools() {
        Judgement::skipped(say::no_tools_seen(), say::remedy_show_tools())
    } else if !wrong.is_empty() {
        Judgement::fail(say::hints_wrong(wrong.len()), say::remedy_hints()).with(wrong)
    } else if fine.is_empty() {
        Judgement::pass(say::hints_not_needed())
    } else {
        Judgement::pass(say::hints_fine()).with(fine)
    };
    judgement
        .with(texts.coverage.iter().cloned())
        .despite(&texts.tool_outages)
}

fn judge(tool: &Tool, verb: Verb) -> Result<Message, Message> {
    let name = tool.name();
    let executes = matches!(verb, Verb::Exec);
    match (tool.hint("destructiveHint"), tool.hint("readOnlyHint")) {
        (Hint::Stated(true), _) => Ok(say::hint_declared(name)),
        (Hint::Stated(false), _) | (_, Hint::Stated(true)) if executes => {
            Ok(say::hint_declared(name))
        }
        (Hint::Computed, _) => Ok(say::hint_computed(name)),
        (_, Hint::Computed) if executes => Ok(say::hint_computed(name)),
        (Hint::Stated(false), _) => Err(say::hint_contradicts(name, "destructiveHint: false")),
        (Hint::Absent, Hint::Stated(true)) => {
            Err(say::hint_contradicts(name, "readOnlyHint: true"))
        }
        (Hint::Absent, _) => Err(say::hint_missing(name)),
    }
}
