//! Cuts a README into prose, what is set off as an exhibit, and what a person does not see.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use regex_lite::Regex;

const UNSHOWN_ELEMENTS: &[&str] = &["script", "style", "template", "noscript"];
const EMPTY_ELEMENTS: &[&str] = &["img", "input", "br", "hr"];
/// An attribute or a style that hides an element.
static HIDING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?ix) [\s=] hidden [\s>=]
        | display \s*:\s* none
        | visibility \s*:\s* hidden
        | opacity \s*:\s* 0 (\.0\d*)? \s* [;"']
        | font-size \s*:\s* (0 \s* [;"'p] | 1px)
        | [^-] color \s* (: | =\s*["']) \s* (\#fff | white | transparent)
        | (left | text-indent) \s*:\s* -
        | (height | width) \s*:\s* 0"#,
    )
});
/// A link definition that is just a label and an address, and so says nothing.
static BARE_DEFINITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*\]:)?\s*\S*://\S*\s*$"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the tests compile every pattern")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Prose,
    /// A code block, block quotation or table.
    Display,
    /// A comment, hidden element, attribute, alt text, link title or link definition.
    Hidden,
}

pub(super) struct Passage {
    pub(super) span: Range<usize>,
    pub(super) kind: Kind,
}

/// The passages of a document, in order. They do not overlap.
pub(super) fn passages(source: &str) -> Vec<Passage> {
    let mut cutter = Cutter {
        source,
        passages: Vec::new(),
        done: 0,
        html_read: 0,
        kind: Kind::Prose,
    };
    let mut depth = 0_usize;
    for (event, span) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
        if depth == 0 {
            // Only link definitions lie between blocks.
            cutter.definitions(span.start);
            let is_display = matches!(event, Event::Start(Tag::BlockQuote(_) | Tag::Table(_)));
            cutter.kind = if is_display {
                Kind::Display
            } else {
                Kind::Prose
            };
        }
        match &event {
            Event::Start(tag) => {
                depth += 1;
                cutter.start(tag, span.clone());
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::InlineHtml(_) => cutter.html(span.clone()),
            _ => {}
        }
        if depth == 0 {
            cutter.cut(span.end, cutter.kind);
        }
    }
    cutter.definitions(source.len());
    cutter.passages
}

struct Cutter<'a> {
    source: &'a str,
    passages: Vec<Passage>,
    /// All before this offset is in a passage.
    done: usize,
    html_read: usize,
    kind: Kind,
}

impl Cutter<'_> {
    fn cut(&mut self, end: usize, kind: Kind) {
        if let Some(text) = self.source.get(self.done..end) {
            if !text.trim().is_empty() {
                self.passages.push(Passage {
                    span: self.done..end,
                    kind,
                });
            }
            self.done = end;
        }
    }

    /// Link definitions are never shown.
    fn definitions(&mut self, end: usize) {
        let mut lines = self.source.get(self.done..end).unwrap_or_default().lines();
        if lines.any(|line| !line.trim().is_empty() && !BARE_DEFINITION.is_match(line)) {
            self.cut(end, Kind::Hidden);
        }
        self.done = self.done.max(end);
    }

    fn set_apart(&mut self, span: Range<usize>, kind: Kind) {
        self.cut(span.start, self.kind);
        self.cut(span.end, kind);
    }

    fn start(&mut self, tag: &Tag<'_>, span: Range<usize>) {
        if span.end <= self.done {
            return;
        }
        let text = self.source.get(span.clone()).unwrap_or_default();
        match tag {
            Tag::CodeBlock(kind) => {
                if matches!(kind, CodeBlockKind::Fenced(info) if info.contains(' ')) {
                    let fence_end = span.start + text.find('\n').unwrap_or(text.len());
                    self.set_apart(span.start..fence_end, Kind::Hidden);
                }
                self.set_apart(span, Kind::Display);
            }
            Tag::Image { .. } => self.set_apart(span, Kind::Hidden),
            Tag::Link { title, .. } if !title.is_empty() => {
                if let Some(target) = text.rfind("](") {
                    self.set_apart(span.start + target..span.end, Kind::Hidden);
                }
            }
            Tag::HtmlBlock => self.html(span),
            _ => {}
        }
    }

    fn html(&mut self, span: Range<usize>) {
        let mut at = span.start.max(self.html_read);
        while let Some(open) = self.source.get(at..span.end).unwrap_or_default().find('<') {
            let start = at + open;
            at = start + unshown_length(&self.source[start..]);
            // No tag is shown, but only one with several words in it can say anything.
            if self.source[start..at].split_whitespace().nth(2).is_some() {
                self.set_apart(start..at, Kind::Hidden);
            }
        }
        self.html_read = at;
    }
}

/// The length of the comment or tag that `html` starts with, and of any content that it hides.
fn unshown_length(html: &str) -> usize {
    let through = |end: &str| html.find(end).map_or(html.len(), |at| at + end.len());
    let tag = &html[..through(if html.starts_with("<!--") { "-->" } else { ">" })];
    let mut words = tag[1..].split(|c: char| !c.is_ascii_alphanumeric());
    match words.next() {
        Some(name) if hides_content(name, tag) => through(&format!("</{name}")).max(tag.len()),
        _ => tag.len(),
    }
}

fn hides_content(name: &str, tag: &str) -> bool {
    let has_content = !name.is_empty() && !tag.ends_with("/>") && !EMPTY_ELEMENTS.contains(&name);
    has_content && (UNSHOWN_ELEMENTS.contains(&name) || HIDING.is_match(tag))
}
