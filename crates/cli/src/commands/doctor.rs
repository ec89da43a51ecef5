use anyhow::Result;
use mcp_vet_collect::{Diagnosis, Settings, diagnosis_summary};
use serde_json::json;

use crate::output::PlainFormat;
use crate::{Exit, output, setup};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: PlainFormat,
}

pub(crate) async fn run(arguments: &Arguments, settings: Settings) -> Result<Exit> {
    let findings = setup::sources(settings).diagnose().await;
    output::print(&match arguments.format {
        PlainFormat::Json => output::json(&json!({ "format": 1, "sources": findings }))?,
        PlainFormat::Human => table(&findings),
    })?;
    Ok(if findings.iter().all(|finding| finding.expected_shape) {
        Exit::Success
    } else {
        Exit::Incomplete
    })
}

fn table(findings: &[Diagnosis]) -> String {
    let line = |cells: [&str; 5]| {
        format!(
            "{:<20}{:<11}{:<9}{:<7}{}\n",
            cells[0], cells[1], cells[2], cells[3], cells[4]
        )
    };
    let word = |answer: Option<bool>| answer.map_or("?", |yes| if yes { "yes" } else { "no" });
    let mut table = format!("{}\n\n", diagnosis_summary(findings, None));
    table += &line(["Source", "Reachable", "Browser", "Shape", "Address"]);
    for finding in findings {
        let (reachable, shape) = (
            word(Some(finding.reachable)),
            word(finding.reachable.then_some(finding.expected_shape)),
        );
        let address = finding.address.as_deref().unwrap_or("unknown");
        table += &line([
            &finding.title,
            reachable,
            word(finding.readable_in_browser),
            shape,
            address,
        ]);
        if !finding.expected_shape {
            table += &format!("  {}\n", finding.message);
        }
    }
    table
}
