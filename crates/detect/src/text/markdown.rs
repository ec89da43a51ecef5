//! Cuts a README into what a person reads, what is set off as an exhibit, and what a person does not see.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

const UNSHOWN_ELEMENTS: &[&str] = &["script", "style", "template", "noscript"];
/// Attributes and styles that hide an element, in lower case and without spaces.
const HIDING: &[&str] = &[
    "display:none",
    "visibility:hidden",
    "opacity:0;",
    "opacity:0\"",
    "font-size:0;",
    "font-size:0\"",
    "font-size:0p",
    "font-size:1px",
    "color:#fff",
    "color:white",
    "color:transparent",
    "color=\"white",
    "color=\"#fff",
    "left:-",
    "text-indent:-",
    "height:0",
    "width:0",
];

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

    /// Link definitions are never shown. One that is just a label and an address says nothing.
    fn definitions(&mut self, end: usize) {
        let says_more = |line: &str| {
            line.rsplit("]:")
                .next()
                .unwrap_or(line)
                .split_whitespace()
                .nth(1)
                .is_some()
                || !line.contains("://")
        };
        if self.source.get(self.done..end).is_some_and(|text| {
            text.lines()
                .any(|line| !line.trim().is_empty() && says_more(line))
        }) {
            self.cut(end, Kind::Hidden);
        }
        self.done = self.done.max(end);
    }

    fn set_apart(&mut self, span: Range<usize>, kind: Kind) {
        self.cut(span.start, self.kind);
        self.cut(span.end, kind);
    }

    fn start(&mut self, tag: &Tag<'_>, span: Range<usize>) {
        let Some(text) = self
            .source
            .get(span.clone())
            .filter(|_| span.end > self.done)
        else {
            return;
        };
        match tag {
            Tag::CodeBlock(kind) => {
                if matches!(kind, CodeBlockKind::Fenced(info) if info.contains(' ')) {
                    self.set_apart(
                        span.start..span.start + text.find('\n').unwrap_or(text.len()),
                        Kind::Hidden,
                    );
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
        while let Some(open) = self
            .source
            .get(at..span.end)
            .and_then(|html| html.find('<'))
        {
            let start = at + open;
            let rest = &self.source[start..];
            let through =
                |end: &str| start + rest.find(end).map_or(rest.len(), |at| at + end.len());
            at = if rest.starts_with("<!--") {
                through("-->")
            } else {
                through(">")
            };
            let tag = &self.source[start..at];
            let name = tag[1..]
                .split(|c: char| !c.is_ascii_alphanumeric())
                .next()
                .unwrap_or_default();
            if !name.is_empty() && hides_content(name, tag) {
                at = through(&format!("</{name}")).max(at);
            }
            // No tag is shown, but only one with several words in it can say anything.
            if self.source[start..at].split_whitespace().nth(2).is_some() {
                self.set_apart(start..at, Kind::Hidden);
            }
        }
        self.html_read = at;
    }
}

fn hides_content(name: &str, tag: &str) -> bool {
    let tag = tag.to_ascii_lowercase().replace('\'', "\"");
    let has_attribute = tag
        .split([' ', '\n', '>', '='])
        .any(|word| word == "hidden");
    let tag = tag.replace(' ', "").replace("background-color", "");
    let is_empty_element = tag.ends_with("/>") || ["img", "input", "br", "hr"].contains(&name);
    !is_empty_element
        && (has_attribute
            || UNSHOWN_ELEMENTS.contains(&name)
            || HIDING.iter().any(|style| tag.contains(style)))
}
