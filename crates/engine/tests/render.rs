//! Badges and Markdown.

mod common;

use std::collections::BTreeSet;

use common::*;
use mcp_vet_engine::render::{Badge, markdown, markdown_text};
use mcp_vet_engine::report::{Report, ReportFile};
use mcp_vet_engine::{Language, judge};
use serde_json::Value;

#[test]
fn each_kind_of_badge_has_its_own_words_and_colour() {
    let rows: &[(&[Edit], i64, &str)] = &[
        (&[], 13, "verified 100/100"),
        (&[], 14, "stale: was verified 100/100"),
        (&[NO_ENDPOINT], 0, "verified 100/100, with warnings"),
        (&[CRITICAL], 0, "serious finding"),
        (
            &[FORGED, NO_LICENSE, ABANDONED, UNMARKED_DELETE],
            0,
            "not verified 75/100",
        ),
        (&[OSV_DOWN], 0, "incomplete"),
        (&[|f| f.demo = true], 0, "demo: verified 100/100"),
    ];
    let mut colors = BTreeSet::new();
    for (edits, on, message) in rows {
        let badge = Badge::new(&judge(&edited(edits), false), day(*on));
        let shields: Value = serde_json::from_str(&badge.shields_json()).unwrap();
        assert_eq!(shields["message"], *message);
        assert!(
            badge
                .title()
                .contains("@invented/weather@1.0.0, checked on 2026-06-01"),
            "{}",
            badge.title()
        );
        assert!(colors.insert(shields["color"].to_string()), "{message}");
    }
}

#[test]
fn a_hostile_name_stays_text() {
    let mut report: Report = judge(&edited(&[NO_PACKAGE]), false);
    report.subject.name = Some("\"><script>&\u{1b}\u{ffff}\n# [x](y) | ![z]".to_owned());
    let svg = Badge::new(&report, day(0)).svg();
    assert!(svg.contains("&quot;&gt;&lt;script&gt;&amp;") && !svg.contains("<script"));
    assert!(!svg.contains(['\u{1b}', '\u{ffff}', '\n']));
    let text = markdown(
        &ReportFile::new(vec![report], Vec::new()),
        Language::English,
    );
    assert!(
        text.lines()
            .next()
            .unwrap()
            .ends_with(r" \# \[x\](y) \| \!\[z\]: Verified"),
        "{text}"
    );
    assert!(!text.contains("<script"));
    assert_eq!(
        markdown_text("@team https://a www.b"),
        "@<!---->team https:<!---->//a www<!---->.b"
    );
}

#[test]
fn a_suspicion_is_marked_as_one_and_a_tool_defined_twice_is_quoted_once() {
    let mut facts = perfect();
    let coloured = tool("get_tide", "Gives the \u{1B}[31mtide.", Value::Null);
    handshake(&mut facts)
        .tools
        .extend([coloured.clone(), coloured]);
    let text = markdown(
        &ReportFile::new(vec![judge(&facts, false)], Vec::new()),
        Language::English,
    );
    let (headline, checks) = text.split_once("### The checks").unwrap();
    for part in [headline, checks] {
        assert_eq!(part.matches("Only a suspicion").count(), 1, "{text}");
    }
}
