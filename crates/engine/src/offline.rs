//! The text and name checks alone, for what is at hand without any source.

use crate::PackageRef;
use crate::checks::texts::Texts;
use crate::checks::{self, Judgement};
use crate::facts::{Answer, Facts, Reading};
use crate::report::CheckResult;
use crate::rules::CheckId;

/// It knows no maintainers, so a similar package counts as another owner's.
pub fn scan(content: Reading, package: Option<&PackageRef>) -> Vec<CheckResult> {
    let facts = Facts {
        supplied: vec![Answer::Found(content)],
        ..Facts::default()
    };
    let texts = Texts::gather(&facts);
    let name = package.map_or_else(Judgement::no_package, checks::package_name::without_owners);
    let text_checks = [CheckId::HiddenInstructions, CheckId::DestructiveTools];
    let text_results = text_checks.map(|id| checks::run(id, &facts, &texts).into_result(id));
    [name.into_result(CheckId::PackageName)]
        .into_iter()
        .chain(text_results)
        .collect()
}
