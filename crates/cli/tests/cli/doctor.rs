//! Finding out which source or route does not work.

use serde_json::{Value, json};

use crate::desk::Desk;

fn row(found: &Value, title: &str) -> [Value; 2] {
    let mut rows = found["sources"].as_array().unwrap().iter();
    let row = rows.find(|row| row["title"] == title).unwrap();
    [row["reachable"].clone(), row["expected_shape"].clone()]
}

#[test]
fn a_healthy_source_is_told_from_a_changed_one_and_the_broken_come_first() {
    let desk = Desk::new();
    desk.commit("ossf/scorecard", "main", &[]);
    desk.serve("/osv/v1/querybatch", "<html>");
    let found = desk.expect(3, "doctor --format json").json();
    assert_eq!(row(&found, "GitHub"), [true, true]);
    assert_eq!(row(&found, "OSV"), [true, false]);
    let printed = desk.expect(3, "doctor").stdout;
    assert!(
        printed.starts_with("10 of 12 sources do not work: GitHub (raw), "),
        "{printed}"
    );
    assert!(
        printed.find("\nOSV ") < printed.find("\nGitHub  "),
        "{printed}"
    );
}

#[test]
fn the_host_of_pypis_files_is_tried_apart_from_its_index() {
    let desk = Desk::new();
    let file = json!({
        "filename": "mcp-1.0.0-py3-none-any.whl",
        "packagetype": "bdist_wheel",
        "url": "http://files.pypi.example/mcp-1.0.0-py3-none-any.whl",
        "digests": { "sha256": "00" },
    });
    let record = json!({ "info": { "name": "mcp", "version": "1.0.0" }, "urls": [file] });
    desk.serve("/pypi/pypi/mcp/json", record.to_string());
    let found = desk.expect(3, "doctor --format json").json();
    assert_eq!(row(&found, "PyPI"), [true, true]);
    assert_eq!(row(&found, "PyPI (files)"), [false, false]);
}
