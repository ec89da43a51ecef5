//! What the form holds: the box, the parts under More options, and the files.

use std::cell::RefCell;

use leptos::prelude::*;
use mcp_vet_collect::Additions;
use mcp_vet_engine::Subject;
use mcp_vet_web::protocol::Check;
use mcp_vet_web::selection::Selection;
use web_sys::File;

use crate::state::APP;

/// All that a check was started with.
#[derive(Clone, Default)]
pub(crate) struct Given {
    pub(crate) check: Check,
    pub(crate) files: Vec<File>,
}

thread_local! {
    static FILES: RefCell<Vec<File>> = RefCell::default();
    /// What the box shows in the place of a link's JSON, and that JSON.
    static STAND_IN: RefCell<Option<(String, String)>> = RefCell::default();
}

impl Given {
    /// What the form holds, with the files that were just dropped.
    pub(crate) fn from_form(new_files: Vec<File>) -> Self {
        let [repository, package, endpoint] = APP.additions.map(|field| {
            Some(field.get_untracked().trim().to_owned()).filter(|text| !text.is_empty())
        });
        let shown = APP.text.get_untracked();
        let text = match STAND_IN.with_borrow(Clone::clone) {
            Some((stand_in, target)) if stand_in == shown => target,
            _ => shown,
        };
        let mut files = FILES.with_borrow(Clone::clone);
        let check = Check {
            text,
            additions: Additions {
                repository,
                packages: package.into_iter().collect(),
                endpoints: endpoint.into_iter().collect(),
            },
            strict: APP.strict.get_untracked(),
            earlier_files: files.len(),
            ..Check::default()
        };
        files.extend(new_files);
        Self { check, files }
    }

    /// Puts it into the form, in the place of all that is there.
    pub(crate) fn fill_form(&self) {
        APP.text.set(self.typed().to_owned());
        APP.strict.set(self.check.strict);
        self.fill_beside_the_box();
    }

    fn fill_beside_the_box(&self) {
        for (field, part) in APP.additions.iter().zip(self.added_parts()) {
            field.set(part);
        }
        keep_files(self.files.clone());
    }

    /// The repository, package and endpoint under More options. Each may be empty.
    pub(crate) fn added_parts(&self) -> [String; 3] {
        let additions = &self.check.additions;
        let parts = [
            additions.repository.as_ref(),
            additions.packages.first(),
            additions.endpoints.first(),
        ];
        parts.map(|part| part.cloned().unwrap_or_default())
    }

    fn typed(&self) -> &str {
        if self.check.demo {
            ""
        } else {
            &self.check.text
        }
    }

    /// Whether the user has left the box and More options as they were.
    pub(crate) fn is_in_form(&self) -> bool {
        let form = Self::from_form(Vec::new());
        form.typed() == self.typed() && form.added_parts() == self.added_parts()
    }

    /// Drops what the check does not use, here and in the form.
    pub(crate) fn narrow(&mut self, selection: &Selection) {
        let used = selection.files.iter();
        self.files = Vec::from_iter(used.filter_map(|place| self.files.get(*place).cloned()));
        self.check.earlier_files = self.files.len();
        if selection.uses_box {
            return keep_files(self.files.clone());
        }
        (self.check.text, self.check.additions) = Default::default();
        APP.text.set(String::new());
        self.fill_beside_the_box();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty()
            && self.check.text.trim().is_empty()
            && self.check.additions.is_empty()
    }
}

fn keep_files(files: Vec<File>) {
    APP.files.set(files.iter().map(File::name).collect());
    FILES.set(files);
}

pub(crate) fn remove_file(name: &str) {
    let mut files = FILES.take();
    files.retain(|file| file.name() != name);
    keep_files(files);
}

/// A link to several parts holds JSON that is not for people, so the box names the servers instead.
pub(crate) fn stand_in_for(target: &str, servers: &[Subject]) {
    if target.starts_with('{') && *APP.text.read_untracked() == target {
        let lines = Vec::from_iter(servers.iter().filter_map(Subject::main_part)).join("\n");
        STAND_IN.set(Some((lines.clone(), target.to_owned())));
        APP.text.set(lines);
    }
}

/// The parts that were added to the check on show belong to its target, and not to the next.
pub(crate) fn forget_additions() {
    let used = APP.run_additions.get_untracked();
    for field in APP.additions {
        if used
            .iter()
            .any(|part| part == field.read_untracked().trim())
        {
            field.set(String::new());
        }
    }
}
