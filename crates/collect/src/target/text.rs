//! Text as editors save it and as chat windows hand it on.

use mcp_vet_engine::{Message, say};

/// Whether a file is a gzipped tar or a zip, and so no text.
pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b") || bytes.starts_with(b"PK\x03\x04")
}

/// Reads a text file: UTF-8, or what its byte-order mark says.
pub fn decode(bytes: &[u8]) -> Result<String, Message> {
    Some(decode_any(bytes))
        .filter(|text| !text.contains('\0'))
        .ok_or_else(say::input_not_text)
}

pub(crate) fn decode_any(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// One kind of line end, and no byte-order mark or end-of-file byte.
pub(super) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .trim_end_matches('\u{1a}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// Undoes what word processors and web pages do to code.
pub(super) fn straighten(text: &str) -> String {
    let text = text
        .replace(['“', '”', '„'], "\"")
        .replace(['‘', '’'], "'")
        .replace(['\u{a0}', '\u{202f}'], " ");
    text.replace(['\u{200b}', '\u{feff}', '\u{2060}'], "")
}

/// The contents of Markdown code fences, each led by blank lines so that line numbers stay those of
/// the paste.
pub(super) fn fenced_blocks(text: &str) -> Vec<String> {
    const BLOCKS_READ: usize = 100;
    let (mut blocks, mut open) = (Vec::<String>::new(), false);
    for (index, line) in text.lines().enumerate() {
        let fence = ["```", "~~~"]
            .into_iter()
            .find(|fence| line.trim_start().starts_with(fence));
        match (fence, open) {
            (Some(_), true) => open = false,
            (Some(_), false) if blocks.len() == BLOCKS_READ => break,
            (Some(fence), false) => match line.trim().trim_start_matches(fence).strip_suffix(fence)
            {
                Some(inline) => blocks.push("\n".repeat(index) + inline.trim_start_matches("json")),
                None => {
                    blocks.push("\n".repeat(index + 1));
                    open = true;
                }
            },
            (None, true) => blocks
                .last_mut()
                .into_iter()
                .for_each(|block| block.extend([line, "\n"])),
            (None, false) => {}
        }
    }
    blocks.retain(|block| !block.trim().is_empty());
    blocks
}

/// Lines with their numbers: continuations and open quotes joined; comments, prompts and list
/// markers gone.
pub(super) fn logical_lines(text: &str) -> Vec<(usize, String)> {
    let (mut lines, mut continues, mut in_json) = (Vec::<(usize, String)>::new(), false, false);
    for (index, line) in straighten(text).lines().enumerate() {
        let line = line.trim();
        let (line, will_continue) = match [" \\", " ^", " `"]
            .iter()
            .find_map(|mark| line.strip_suffix(mark))
        {
            Some(start) => (start, true),
            None => (line, false),
        };
        match lines.last_mut().filter(|_| continues || in_json) {
            Some((_, start)) => start.extend([" ", line]),
            None if line.is_empty() || line.starts_with('#') || line.starts_with("//") => continue,
            None => lines.push((index + 1, without_markers(line).to_owned())),
        }
        continues = will_continue;
        in_json = (in_json || line.contains("'{")) && !line.contains("}'");
    }
    lines
}

fn without_markers(line: &str) -> &str {
    let line = ["$ ", "% ", "> ", "PS> ", "- ", "* ", "❯ "]
        .iter()
        .find_map(|marker| line.strip_prefix(marker))
        .unwrap_or(line);
    let numbered = line
        .split_once(". ")
        .filter(|(number, _)| number.parse::<u32>().is_ok());
    let line = numbered.map_or(line, |(_, rest)| rest);
    let line = line
        .split(" #")
        .next()
        .filter(|start| !start.contains(['"', '\'']))
        .unwrap_or(line)
        .trim();
    line.strip_prefix('`')
        .and_then(|code| code.strip_suffix('`'))
        .unwrap_or(line)
}
