//! Tells a scrambled file from one that is only minified, by the marks that obfuscators leave.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::pattern;

/// How many generated names show that a tool made them, and how often they must stand.
const DISTINCT_NAMES: usize = 8;
const NAME_USES: usize = 30;
/// Names that are spread more thinly are constants of a table or of a protocol.
const BYTES_PER_USE: usize = 500;

/// Where the scrambled code stands, if there is any.
pub(super) fn find(source: &str) -> Option<Range<usize>> {
    static MARKS: LazyLock<Regex> = pattern!(concat!(
        // A table of strings that is rotated until a checksum fits.
        r"(?-u)while\s*\(!!\[\]\)\s*\{\s*try\s*\{\s*(?:var|const|let) [\w$]+\s*=\s*-?parseInt\(",
        // A packer that rebuilds the code from a list of its words.
        r"|eval\(function\(p,a,c,k,e,[dr]\)",
        // PyArmor, and code that is written in escapes alone.
        r"|__pyarmor__\(__name__",
        r#"|(?:eval|exec|Function)\(\s*b?["'`](?:\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}){16}"#,
    ));
    static GENERATED_NAME: LazyLock<Regex> = pattern!(r"(?-u)_0x[0-9a-fA-F]{4,6}\b");
    let source = source.as_bytes();
    let uses: Vec<_> = GENERATED_NAME.find_iter(source).collect();
    let distinct: HashSet<_> = uses.iter().map(|name| name.as_bytes()).collect();
    let names = uses
        .first()
        .zip(uses.last())
        .map(|(first, last)| first.start()..last.end());
    let is_dense = |span: &Range<usize>| uses.len() * BYTES_PER_USE >= span.len();
    let names = names.filter(|span| {
        distinct.len() >= DISTINCT_NAMES && uses.len() >= NAME_USES && is_dense(span)
    });
    names.or_else(|| Some(MARKS.find(source)?.range()))
}
