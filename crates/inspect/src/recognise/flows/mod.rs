//! Follows values through a program, from sources to sinks.
//!
//! It works backwards and on demand. A `graph` of calls finds the sinks and tells the `moments`.
//! For each sink, the `tracer` resolves the arguments to their `sources`, and `spelling` gives its
//! address, path or command. Where that depends on a function's callers, each chain of callers is
//! followed apart, so that what one caller sends never meets the address of another.

mod addresses;
mod calls;
mod conditions;
mod graph;
mod mail;
mod members;
mod moments;
mod parameters;
mod reach;
mod sinks;
mod sources;
mod spelling;
mod tracer;
mod value;

use mcp_vet_engine::facts::{Location, Moment};

use super::action::Action;
use crate::program::{FileId, FunctionId, Node, NodeId, Program, Site};
use calls::Callee;
pub(crate) use moments::Start;
use moments::{Body, Moments};
use tracer::{OPTION_LIMIT, Tracer};
use value::{Context, Entrance};

/// What one look at a sink may take.
const STEPS_PER_LOOK: usize = 10_000;
/// How long a chain of callers is followed, and how many looks one sink gets.
const CHAIN_LIMIT: usize = 6;
const LOOKS_PER_SINK: usize = 100;
/// What the further looks of a program may take together.
const CHAIN_BUDGET: usize = 3_000_000;

/// How much the actions of a program may hold. A short line can spell long texts many times over.
const ACTION_BYTES: usize = 16 << 20;

/// An action, with where and when it happens.
pub(crate) struct Seen {
    pub(crate) action: Action,
    pub(crate) at: Location,
    /// The calls that lead to it, the outermost first.
    pub(crate) through: Vec<Location>,
    pub(crate) moment: Moment,
}

pub(crate) struct Found {
    pub(crate) actions: Vec<Seen>,
    /// The sink at which there was no more room for actions.
    pub(crate) cut_at: Option<Location>,
    /// When each file's top level runs.
    pub(crate) files: Vec<(FileId, Moment)>,
}

#[derive(Clone, Copy)]
enum Sink {
    Call,
    /// With the value, if it is an assignment.
    Mail(Option<NodeId>),
    ProcessInput(NodeId),
}

struct Search<'p, 's> {
    tracer: Tracer<'p>,
    moments: Moments<'s>,
    budget: usize,
    looks_left: usize,
    bytes_left: usize,
    seen: Vec<Seen>,
}

/// A program with its graph of calls, ready for questions.
pub(crate) struct Flows<'p> {
    tracer: Tracer<'p>,
}

impl<'p> Flows<'p> {
    pub(crate) fn new(program: &'p Program<'p>) -> Self {
        let mut tracer = Tracer::new(program);
        tracer.build_graph();
        Self { tracer }
    }

    pub(crate) fn program(&self) -> &'p Program<'p> {
        self.tracer.program
    }

    /// What the program does, if it is started so.
    pub(crate) fn follow(self, start: &Start) -> Found {
        let Self { mut tracer } = self;
        // What earlier questions cut short must not stand for these.
        tracer.forget();
        let program = tracer.program;
        let moments = Moments::find(&mut tracer, start);
        let sinks = sinks_of(program, &tracer.graph.sinks);
        let mut search = Search {
            tracer,
            moments,
            budget: CHAIN_BUDGET,
            looks_left: 0,
            bytes_left: ACTION_BYTES,
            seen: Vec::new(),
        };
        let mut cut_at = None;
        for (site, sink) in sinks {
            if search.bytes_left == 0 {
                cut_at = Some(program.location_of(site.node));
                break;
            }
            search.looks_left = LOOKS_PER_SINK;
            search.look(site, sink, &mut Vec::new());
        }
        search.look_at_mail_headers();
        let files = (0..program.files().count() as u32).map(FileId);
        Found {
            files: files.map(|it| (it, search.moments.of_file(it))).collect(),
            actions: search.seen,
            cut_at,
        }
    }
}

fn sinks_of(program: &Program, calls: &[Site]) -> Vec<(Site, Sink)> {
    let mut sinks: Vec<_> = calls.iter().map(|&site| (site, Sink::Call)).collect();
    let mails = program
        .sites
        .iter()
        .filter(|it| program.may_address_mail(it.node));
    sinks.extend(mails.map(|&site| (site, Sink::Mail(None))));
    for &(site, value) in &program.assignments {
        if program.may_address_mail(site.node) {
            sinks.push((site, Sink::Mail(Some(value))));
        } else if program.last_name(site.node) == "stdin" {
            sinks.push((site, Sink::ProcessInput(value)));
        }
    }
    sinks
}

impl Search<'_, '_> {
    /// `chain` has the callers that are taken for given, the innermost first.
    fn look(&mut self, site: Site, sink: Sink, chain: &mut Vec<(FunctionId, Entrance, Site)>) {
        let program = self.tracer.program;
        self.tracer.allow(STEPS_PER_LOOK);
        let context = self.context_of(chain);
        self.tracer.depends_on_callers = false;
        let mut actions = match sink {
            Sink::Call => self.tracer.actions_of(site.node, context),
            Sink::Mail(value) => self.tracer.mail_actions(site, value, context),
            Sink::ProcessInput(value) => self.tracer.actions_of_assignment(site.node, value),
        };
        actions.retain(Action::may_matter);
        if !chain.is_empty() {
            self.budget = self
                .budget
                .saturating_sub(STEPS_PER_LOOK - self.tracer.steps_left());
        }
        if actions.is_empty() {
            return;
        }
        let outermost = chain.last().map_or(site, |&(.., site)| site);
        if let Body::Function(function) = program.body_of(outermost)
            && self.tracer.depends_on_callers
            && chain.len() < CHAIN_LIMIT
            && self.look_from_callers(function, site, sink, chain)
        {
            return;
        }
        self.bytes_left = self
            .bytes_left
            .saturating_sub(actions.iter().map(Action::bytes).sum());
        let sites = chain.iter().map(|&(.., site)| site).chain([site]);
        let moment = sites.map(|it| self.moments.of(&mut self.tracer, it)).max();
        let calls = chain
            .iter()
            .rev()
            .filter(|(_, it, _)| matches!(it, Entrance::Call { .. }));
        let through: Vec<_> = calls.map(|(.., it)| program.location_of(it.node)).collect();
        self.seen.extend(actions.into_iter().map(|action| Seen {
            action,
            at: program.location_of(site.node),
            through: through.clone(),
            moment: moment.unwrap_or(Moment::Unknown),
        }));
    }

    /// Returns whether the function has any caller. What the limits leave out is not reported, since
    /// it may be no more than two callers mixed up.
    fn look_from_callers(
        &mut self,
        function: FunctionId,
        site: Site,
        sink: Sink,
        chain: &mut Vec<(FunctionId, Entrance, Site)>,
    ) -> bool {
        let mut entrances = self.tracer.graph.entrances_of(function, OPTION_LIMIT);
        entrances.retain(|(entrance, _)| chain.iter().all(|(_, taken, _)| taken != entrance));
        for &(entrance, caller) in &entrances {
            if self.looks_left == 0 || self.budget == 0 {
                break;
            }
            self.looks_left -= 1;
            chain.push((function, entrance, caller));
            self.look(site, sink, chain);
            chain.pop();
        }
        !entrances.is_empty()
    }

    /// A text is no site, so nothing tells when it is used.
    fn look_at_mail_headers(&mut self) {
        let program = self.tracer.program;
        for text in program.around_texts(mail::has_copy_header) {
            self.tracer.allow(STEPS_PER_LOOK);
            let actions = self.tracer.copies_in_headers(text);
            self.seen.extend(actions.into_iter().map(|action| Seen {
                action,
                at: program.location_of(text),
                through: Vec::new(),
                moment: Moment::Unknown,
            }));
        }
    }

    fn context_of(&mut self, chain: &[(FunctionId, Entrance, Site)]) -> Context {
        let mut context = Context::ANY;
        for &(function, entrance, _) in chain.iter().rev() {
            // A method sees the instance that it is called on, and a closure where it was made.
            let callees = match self.tracer.program[entrance.node()] {
                Node::Call(..) => self.tracer.callees(entrance.node(), context),
                _ => Vec::new(),
            };
            let outer = callees.into_iter().find_map(|callee| match callee {
                Callee::Function(called, outer, _) if called == function => Some(outer),
                _ => None,
            });
            context = self
                .tracer
                .enter(function, outer.unwrap_or(context), entrance, context);
        }
        context
    }
}
