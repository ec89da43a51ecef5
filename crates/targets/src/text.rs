//! Text as editors save it and as chat windows hand it on.

use std::sync::LazyLock;

use mcp_vet_engine::{Message, say};
use regex_lite::Regex;

use crate::pattern;

const BLOCKS_READ: usize = 100;
/// Where a tar file says that it is one.
const TAR_MAGIC: std::ops::Range<usize> = 257..262;

/// A fenced block: all on one line, or up to the closing fence or the end of the text.
static FENCED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?m)^[ \t]*(?:```|~~~)(?:json)?(?:(.+?)(?:```|~~~)[ \t]*$",
        r"|.*\n((?s:.*?))(?:^[ \t]*(?:```|~~~).*|\z))",
    ))
});
/// A shell's prompt or a list's marker.
static LINE_MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(([$%>*❯-]|PS>) )?(\d+\. )?"));

/// Whether a file is a tar, a gzipped tar or a zip, and so no text.
pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
        || bytes.starts_with(b"PK\x03\x04")
        || (bytes.get(TAR_MAGIC) == Some(b"ustar") && bytes[..TAR_MAGIC.start].contains(&0))
}

/// Reads a text file: UTF-8, or what its byte-order mark says.
pub fn decode(bytes: &[u8]) -> Result<String, Message> {
    Some(decode_any(bytes))
        .filter(|text| !text.contains('\0'))
        .ok_or_else(say::input_not_text)
}

/// The same for a file that is known to be text.
#[cfg(not(target_arch = "wasm32"))]
pub fn decode_any(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The same for a file that is known to be text. A browser has these decoders already, and ours
/// would bring along the tables of every legacy encoding.
#[cfg(target_arch = "wasm32")]
pub fn decode_any(bytes: &[u8]) -> String {
    let (encoding, _) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
    web_sys::TextDecoder::new_with_label(encoding.name())
        .and_then(|decoder| decoder.decode_with_u8_array(bytes))
        .expect("every browser decodes UTF-8 and UTF-16")
}

/// One kind of line end, and no byte-order mark or end-of-file byte.
pub(crate) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .trim_end_matches('\u{1a}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// Undoes what word processors and web pages do to code.
pub(crate) fn straighten(text: &str) -> String {
    let text = text
        .replace(['“', '”', '„'], "\"")
        .replace(['‘', '’'], "'")
        .replace(['\u{a0}', '\u{202f}'], " ");
    text.replace(['\u{200b}', '\u{feff}', '\u{2060}'], "")
}

pub(crate) fn has_fence(text: &str) -> bool {
    let opens = |line: &str| {
        ["```", "~~~"]
            .iter()
            .any(|fence| line.trim_start().starts_with(fence))
    };
    // That is far quicker than the pattern, and settles it for most large texts.
    text.lines().any(opens) && FENCED.is_match(text)
}

pub(crate) fn outside_fences(text: &str) -> String {
    FENCED.replace_all(text, "").into_owned()
}

/// The contents of Markdown code fences, each led by blank lines so that line numbers stay those
/// of the paste.
pub(crate) fn fenced_blocks(text: &str) -> Result<Vec<String>, Message> {
    let contents = FENCED
        .captures_iter(text)
        .filter_map(|block| block.get(1).or(block.get(2)));
    let contents: Vec<_> = contents
        .filter(|content| !content.as_str().trim().is_empty())
        .collect();
    if contents.len() > BLOCKS_READ {
        return Err(say::input_too_many_blocks(BLOCKS_READ));
    }
    let in_place = |content: &regex_lite::Match<'_>| {
        let lines_before = text[..content.start()].matches('\n').count();
        "\n".repeat(lines_before) + content.as_str()
    };
    Ok(contents.iter().map(in_place).collect())
}

/// Lines with their numbers: continuations and open quotes joined; comments, prompts and list
/// markers gone.
pub(crate) fn logical_lines(text: &str) -> Vec<(usize, String)> {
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
    let line = &line[LINE_MARKER.find(line).map_or(0, |marker| marker.end())..];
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
