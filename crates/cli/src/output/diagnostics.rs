//! Findings in place, as a compiler shows them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use mcp_vet_engine::facts::Location;
use mcp_vet_engine::report::{CheckResult, Evidence, Status};
use mcp_vet_engine::reveal;

/// `json` is the text of the tools file that the findings are in, which gives each string's own
/// line.
pub(crate) fn render(checks: &[CheckResult], json: Option<&str>) -> String {
    let file = json.map(ToolsFile::new);
    let mut out = String::new();
    for check in checks {
        // A failed check also lists what it read. Its findings are those with a place, or else its
        // reason.
        let is_finding = |evidence: &&Evidence| {
            evidence.quote.is_some()
                || (check.status == Status::Fail
                    && (evidence.location.is_some() || evidence.message == check.reason))
        };
        for evidence in check.evidence.iter().filter(is_finding) {
            out += &diagnostic(check, evidence, file.as_ref());
            out += "\n\n";
        }
    }
    out
}

fn diagnostic(check: &CheckResult, evidence: &Evidence, file: Option<&ToolsFile<'_>>) -> String {
    let quote = evidence.quote.as_ref();
    let level = if quote.is_some_and(|quote| !quote.serious) {
        Level::WARNING
    } else {
        Level::ERROR
    };
    let id = quote.map_or(check.id.key(), |quote| &quote.rule);
    let mut group = Group::with_title(level.primary_title(evidence.message.to_string()).id(id));
    if let Some(Location { file: path, line }) = &evidence.location {
        let own_line = file
            .zip(quote.and_then(|quote| quote.pointer.as_deref()))
            .and_then(|(file, pointer)| file.line_of(*line, pointer));
        let (path, line) = (reveal(path), own_line.unwrap_or(*line) as usize);
        group = match quote {
            Some(quote) => {
                let span = quote.before.len()..quote.before.len() + quote.text.len();
                let mut text = format!("{}{}{}", quote.before, quote.text, quote.after);
                if quote.pointer.is_some() {
                    // In the file, a JSON string is one line.
                    text = text.replace('\n', " ");
                }
                group.element(
                    Snippet::source(text)
                        .path(path)
                        .line_start(line)
                        .annotation(AnnotationKind::Primary.span(span)),
                )
            }
            None => group.element(Origin::path(path).line(line)),
        };
    }
    let decoded = quote
        .and_then(|quote| quote.decoded.as_ref())
        .map(|text| Level::NOTE.message(format!("decoded: {text}")));
    let help = check
        .remedy
        .as_ref()
        .map(|remedy| Level::HELP.message(remedy.to_string()));
    Renderer::styled().render(&[group.elements(decoded).elements(help)])
}

/// The line on which each tool of a `tools/list` file starts.
pub(crate) fn tool_lines(json: &str) -> Vec<u32> {
    let file = ToolsFile::new(json);
    file.tools.iter().map(|tool| file.line(tool)).collect()
}

struct ToolsFile<'a> {
    tools: Vec<Value<'a>>,
    line_ends: Vec<usize>,
}

impl<'a> ToolsFile<'a> {
    fn new(json: &'a str) -> Self {
        let mut list = jsonc_parser::parse_to_ast(json, &Default::default(), &Default::default())
            .ok()
            .and_then(|parsed| parsed.value);
        for key in ["result", "tools"] {
            if let Some(inner) = list.as_ref().and_then(|value| child(value, key)) {
                list = Some(inner.clone());
            }
        }
        let tools = match list {
            Some(Value::Array(array)) => array.elements,
            single => single.into_iter().collect(),
        };
        Self {
            tools,
            line_ends: json.match_indices('\n').map(|(index, _)| index).collect(),
        }
    }

    fn line(&self, value: &Value<'_>) -> u32 {
        self.line_ends.partition_point(|end| *end < value.start()) as u32 + 1
    }

    fn line_of(&self, tool_line: u32, pointer: &str) -> Option<u32> {
        let first = self
            .tools
            .partition_point(|tool| self.line(tool) < tool_line);
        let tool = self.tools.get(first);
        let tool = tool.filter(|tool| self.line(tool) == tool_line)?;
        let mut steps = pointer
            .split('/')
            .skip(1)
            .map(|step| step.replace("~1", "/").replace("~0", "~"));
        steps
            .try_fold(tool, |value, step| child(value, &step))
            .map(|value| self.line(value))
    }
}

fn child<'v, 'a>(value: &'v Value<'a>, step: &str) -> Option<&'v Value<'a>> {
    match value {
        Value::Object(object) => object.get(step).map(|member| &member.value),
        Value::Array(array) => array.elements.get(step.parse::<usize>().ok()?),
        _ => None,
    }
}
