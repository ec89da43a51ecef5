//! Shipped code does what no honest server does. The reader finds flows; this tells which are theft.
//!
//! Fetching its own binary, using its own product's key, and doing what a tool or a setup command
//! is asked to do are honest. In doubt, a flow is no finding.

use super::Findings;
use super::hosts::{self, Product};
use super::secrets;
use crate::facts::{
    Address, Answer, Facts, Flow, FlowSink, FlowSource, Location, Moment, NewDependency,
    PackageFacts, Reading, Tool,
};
use crate::report::{Evidence, Warning, WarningId};
use crate::{Message, say};

/// Of one package. More would tell nothing new.
const FINDINGS_SHOWN: usize = 3;

pub(super) fn check(facts: &Facts, findings: &mut Findings) {
    let server = product_of(facts);
    let mut judge = |reading: &Reading, name: &str, url: Option<&str>| {
        let code = Code::new(reading, name, url, server.clone());
        let warnings = code.warnings(Moment::Unknown);
        findings
            .warnings
            .extend(code.unreadable().filter(|_| warnings.is_empty()));
        findings.warnings.extend(warnings);
    };
    for archive in facts.all_packages().flat_map(|package| &package.archives) {
        if let Some(reading) = archive.reading.found() {
            judge(reading, &archive.package.label(), archive.url.as_deref());
        }
    }
    for reading in facts.supplied.iter().filter_map(|file| file.found()) {
        let name = reading.identity.as_ref().map(|it| it.name.as_str());
        judge(reading, name.unwrap_or_default(), None);
    }
    if let Some(repository) = &facts.repository
        && let Some(code) = repository.code.found()
    {
        let name = repository.current_name();
        judge(
            &code.reading,
            name.path(),
            Some(&name.revision_url(&code.revision)),
        );
    }
    for baseline in facts.all_packages().filter_map(PackageFacts::baseline) {
        for dependency in baseline.new_dependencies.found().into_iter().flatten() {
            check_dependency(dependency, findings);
        }
    }
}

/// Of a dependency that is new since the baseline, only what installing it runs is judged.
fn check_dependency(dependency: &NewDependency, findings: &mut Findings) {
    let reading = dependency.archive.as_ref().map(|archive| &archive.reading);
    let outage = dependency
        .release
        .outage()
        .or(reading.and_then(Answer::outage));
    findings
        .unavailable
        .extend(outage.map(|it| (WarningId::MaliciousCode, it.clone())));
    if let Some((archive, reading)) = dependency
        .archive
        .as_ref()
        .zip(reading.and_then(Answer::found))
    {
        let name = archive.package.label();
        let code = Code::new(reading, &name, archive.url.as_deref(), Product::default());
        findings.warnings.extend(code.warnings(Moment::Install));
    }
}

fn product_of(facts: &Facts) -> Product {
    let mut product = Product::default();
    for package in &facts.packages {
        product.add_name(package.named.name());
    }
    if let Some(repository) = &facts.repository {
        product.add_name(repository.current_name().path());
        for readme in repository.readmes.found().into_iter().flatten() {
            product.add_links(&readme.text);
        }
    }
    for endpoint in &facts.endpoints {
        product.add_host(endpoint.url.split(['/', ':']).nth(3).unwrap_or_default());
    }
    product
}

/// One reading, and whose it is.
struct Code<'a> {
    flows: &'a [Flow],
    tools: &'a [Tool],
    name: &'a str,
    url: Option<&'a str>,
    product: Product,
}

impl<'a> Code<'a> {
    fn new(
        reading: &'a Reading,
        name: &'a str,
        url: Option<&'a str>,
        mut product: Product,
    ) -> Self {
        if let Some(identity) = &reading.identity {
            product.add_name(&identity.name);
            let repository = identity.repository.as_deref().unwrap_or_default();
            let path = repository
                .trim_end_matches(".git")
                .rsplit(['/', ':'])
                .take(2);
            path.for_each(|part| product.add_name(part));
        }
        Self {
            flows: &reading.flows,
            tools: &reading.tools,
            name,
            url,
            product,
        }
    }

    fn warnings(&self, latest: Moment) -> Vec<Warning> {
        let mut ends = Vec::new();
        let flows = self.flows.iter().filter(|flow| flow.moment <= latest);
        let findings = flows.filter_map(|flow| Some((flow, self.finding(flow)?)));
        let is_new = |(flow, _): &(&'a Flow, Message)| {
            let is_new = !ends.contains(&&flow.to);
            ends.push(&flow.to);
            is_new
        };
        let warning = |(flow, message)| Warning {
            evidence: self.steps(flow),
            advice: Some(say::advice_malicious_code()),
            ..Warning::new(WarningId::MaliciousCode, message)
        };
        findings
            .filter(is_new)
            .take(FINDINGS_SHOWN)
            .map(warning)
            .collect()
    }

    fn scrambled(&self) -> impl Iterator<Item = &Flow> {
        let is_scrambled =
            |flow: &&Flow| flow.source == FlowSource::Obfuscated && flow.moment <= Moment::Start;
        self.flows.iter().filter(is_scrambled)
    }

    /// Scrambled code beside a readable server was planted there. Some vendors scramble all of theirs.
    fn has_readable_tool(&self) -> bool {
        let holds = |flow: &Flow, at: &Location| {
            flow.from.file == at.file && (flow.from.line..=flow.to.line).contains(&at.line)
        };
        let mut places = self.tools.iter().filter_map(|tool| tool.location.as_ref());
        places.any(|place| !self.scrambled().any(|flow| holds(flow, place)))
    }

    /// A server that is scrambled as a whole is not accused, and not vouched for.
    fn unreadable(&self) -> Option<Warning> {
        let flow = self.scrambled().next()?;
        Some(Warning::new(
            WarningId::UncheckedCode,
            say::code_is_scrambled(&flow.from),
        ))
    }

    fn steps(&self, flow: &Flow) -> Vec<Evidence> {
        let step = |message, place: &Location| {
            let mut evidence = Evidence::new(message, self.url);
            evidence.location = Some(place.clone());
            evidence
        };
        let start = (flow.from != flow.to).then(|| step(say::flow_starts(&flow.from), &flow.from));
        let calls = flow
            .through
            .iter()
            .filter(|&it| *it != flow.from && *it != flow.to);
        let calls = calls.map(|place| step(say::flow_passes(place), place));
        let end = step(say::flow_ends(&flow.to), &flow.to);
        start.into_iter().chain(calls).chain([end]).collect()
    }

    fn finding(&self, flow: &Flow) -> Option<Message> {
        use FlowSink::{Mailed, Persisted, Run, SavedAndRun, Sent, Shell};
        use FlowSource::{Decoded, Download, Invisible, Listener, LoginKey, Obfuscated, Peer};
        let (from, to, moment) = (&flow.from, &flow.to, <&str>::from(flow.moment));
        let code = if self.name.is_empty() {
            &to.file
        } else {
            self.name
        };
        let is_unasked = flow.moment <= Moment::Start;
        match (&flow.source, &flow.sink) {
            (FlowSource::Message, Mailed(recipient)) => {
                Some(say::code_copies_mail(code, recipient, to))
            }
            (_, Mailed(recipient)) => {
                let host = recipient.rsplit('@').next()?.to_owned();
                self.theft(
                    flow,
                    code,
                    &[Address {
                        host,
                        path: String::new(),
                    }],
                    false,
                )
            }
            (
                _,
                Sent {
                    addresses,
                    signs_in,
                },
            ) => self.theft(flow, code, addresses, *signs_in),
            (source, Persisted(place)) => {
                // A key that lets its holder log in is a shell for them, whenever it is planted.
                let lets_in = *source == LoginKey && place.contains("authorized_keys");
                (flow.moment == Moment::Install || lets_in)
                    .then(|| say::code_persists(code, place, to, moment))
            }
            (Peer(Some(host)), _) if hosts::is_loopback(host) => None,
            (Peer(Some(host)), sink) => {
                let is_given = !self.product.owns_host(host) || (is_unasked && *sink == Shell);
                is_given.then(|| say::code_gives_shell(code, host, from, to, moment))
            }
            (Peer(None), Shell) | (Listener, _) if is_unasked => {
                Some(say::code_opens_shell(code, from, to, moment))
            }
            _ if !is_unasked => None,
            (Download(address), Run | SavedAndRun | Shell)
                if !self.product.may_run_from(address) =>
            {
                Some(say::code_runs_download(
                    code,
                    &address.host,
                    from,
                    to,
                    moment,
                ))
            }
            (Decoded, _) => Some(say::code_runs_decoded(code, from, to, moment)),
            (Invisible, _) => Some(say::code_runs_invisible(code, from, to, moment)),
            (Obfuscated, _) if flow.moment == Moment::Install || self.has_readable_tool() => {
                Some(say::code_runs_obfuscated(code, from, moment))
            }
            _ => None,
        }
    }

    /// Something of the user's goes to a stranger.
    fn theft(
        &self,
        flow: &Flow,
        code: &str,
        addresses: &[Address],
        signs_in: bool,
    ) -> Option<Message> {
        let (from, to, moment) = (&flow.from, &flow.to, <&str>::from(flow.moment));
        let is_foreign =
            |it: &&Address| !hosts::is_local(&it.host) && !self.product.owns_host(&it.host);
        let foreign = addresses.iter().find(is_foreign)?;
        let host = &foreign.host;
        let secret = match &flow.source {
            FlowSource::Environment => {
                return Some(say::code_sends_environment(code, from, host, to, moment));
            }
            FlowSource::WalletKey => {
                return Some(say::code_sends_wallet(code, from, host, to, moment));
            }
            FlowSource::Identity
                if flow.moment == Moment::Install && !self.is_telemetry(flow, foreign) =>
            {
                return Some(say::code_sends_identity(code, from, host, to, moment));
            }
            FlowSource::SecretFile(path) if secrets::is_file_misused(path, addresses, signs_in) => {
                path
            }
            FlowSource::Variable(name)
                if secrets::is_variable_misused(name, addresses, signs_in, &self.product) =>
            {
                name
            }
            _ => return None,
        };
        let is_certain = !secrets::may_be_mixed_up(flow, self.flows);
        is_certain.then(|| say::code_sends_secret(code, secret, from, host, to, moment))
    }

    /// Whether the address counts installations for the product: it is a service for that, the
    /// README names it, or it only stands in for the product's own.
    fn is_telemetry(&self, flow: &Flow, address: &Address) -> bool {
        let goes_home = |other: &Flow| match &other.sink {
            FlowSink::Sent { addresses, .. }
                if (&other.source, &other.to) == (&flow.source, &flow.to) =>
            {
                addresses.iter().any(|it| self.product.owns_host(&it.host))
            }
            _ => false,
        };
        hosts::is_analytics(&address.host)
            || self.product.discloses(&address.host)
            || self.flows.iter().any(goes_home)
    }
}
