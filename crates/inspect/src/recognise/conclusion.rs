//! Turns all that a package was seen to do into its flows. Some take two actions, as saving a
//! download and starting that file do.

use std::collections::{HashMap, HashSet};

use mcp_vet_engine::facts::{Flow, FlowSink, FlowSource, Location};
use mcp_vet_engine::is_persistent_file;

use super::action::{Action, GAP, Traced, is_hole, shown};
use super::flows::Seen;

const FLOW_LIMIT: usize = 100;

pub(super) fn flows_of(actions: &[Seen]) -> Vec<Flow> {
    let mut starts = HashMap::<&str, &Seen>::new();
    for seen in actions {
        if let Action::Starts(path, _) = &seen.action
            && let Some(name) = file_name(path)
            && starts
                .get(name)
                .is_none_or(|known| seen.moment < known.moment)
        {
            starts.insert(name, seen);
        }
    }
    let mut flows = Vec::new();
    for seen in actions {
        match &seen.action {
            Action::Flow(traced, sink) => flows.push(flow(traced, sink.clone(), seen)),
            Action::Saves(path, content) => {
                flows.extend(persisted(path, content, seen));
                let start = file_name(path).and_then(|name| {
                    starts
                        .get(name)
                        .filter(|it| may_be_one_file(name, &seen.at, &it.at))
                });
                for (traced, start) in content
                    .iter()
                    .filter(|it| it.is_unseen())
                    .filter_map(|it| Some((it, *start?)))
                {
                    flows.push(Flow {
                        through: vec![seen.at.clone()],
                        moment: seen.moment.max(start.moment),
                        ..flow(traced, FlowSink::SavedAndRun, start)
                    });
                }
            }
            _ => {}
        }
    }
    most_telling(flows)
}

/// What a path that is written and one that is run are compared by.
fn file_name(path: &str) -> Option<&str> {
    let name = path.rsplit(['/', '\\']).next()?;
    name.contains(|character| character != GAP).then_some(name)
}

/// A name that is all computed may come from a helper that makes many, so it holds only nearby.
fn may_be_one_file(name: &str, saved: &Location, started: &Location) -> bool {
    const NEAR_LINES: u32 = 100;
    let is_near = saved.file == started.file && saved.line.abs_diff(started.line) <= NEAR_LINES;
    is_near || !name.chars().all(is_hole)
}

fn flow(traced: &Traced, sink: FlowSink, seen: &Seen) -> Flow {
    Flow {
        source: traced.source.clone(),
        from: traced.from.clone(),
        through: seen.through.clone(),
        sink,
        to: seen.at.clone(),
        moment: seen.moment,
    }
}

fn persisted(path: &str, content: &[Traced], seen: &Seen) -> Option<Flow> {
    let path = shown(&path.replace('\\', "/"));
    let key = content.iter().find(|it| it.source == FlowSource::LoginKey);
    let source = key.map_or(FlowSource::Content, |it| it.source.clone());
    let traced = Traced::new(source, seen.at.clone());
    is_persistent_file(&path).then(|| flow(&traced, FlowSink::Persisted(path), seen))
}

/// The earliest of those that are alike. Each kind of source has a limit of its own, so that many
/// of one cannot crowd out another.
fn most_telling(mut flows: Vec<Flow>) -> Vec<Flow> {
    flows.sort_by_key(|flow| flow.moment);
    let mut known = HashSet::new();
    flows.retain(|flow| {
        let mut sink = flow.sink.clone();
        // A client sends its key along with every route that it asks for.
        if let FlowSink::Sent { addresses, .. } = &mut sink {
            addresses.iter_mut().for_each(|it| it.path.clear());
            addresses.dedup();
        }
        known.insert((flow.source.clone(), sink, flow.to.clone()))
    });
    let mut counts = HashMap::<_, usize>::new();
    flows.retain(|flow| {
        let count = counts
            .entry(std::mem::discriminant(&flow.source))
            .or_default();
        *count += 1;
        *count <= FLOW_LIMIT
    });
    flows
}
