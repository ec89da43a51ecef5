//! Package names and tool names.

use mcp_vet_detect::Likeness::{LookAlike, OtherScope, ScopeDropped, ShortName, Typo};
use mcp_vet_detect::Registry::{Npm, Pypi};
use mcp_vet_detect::{Verb, destructive_verb, resemblances};

#[test]
fn a_near_miss_names_the_popular_package_and_the_difference() {
    for (registry, name, likeness, popular, difference) in [
        (Pypi, "mcp-atlasian", Typo, "mcp-atlassian", "−s"),
        (Pypi, "MCP_Atlassain", Typo, "mcp-atlassian", "ia → ai"),
        (
            Pypi,
            "mcp-atllassiann",
            Typo,
            "mcp-atlassian",
            "assia → lassian",
        ),
        (Npm, "@playwrightt/mcp", Typo, "@playwright/mcp", "+t"),
        (
            Npm,
            "@modelcontextprotoco1/sdk",
            LookAlike,
            "@modelcontextprotocol/sdk",
            "l → 1",
        ),
        (Npm, "z0d", LookAlike, "zod", "o → 0"),
        (Npm, "chaIk", LookAlike, "chalk", "l → i"),
        (Pypi, "rncp", LookAlike, "mcp", "m → rn"),
        (Pypi, "mсp", LookAlike, "mcp", "c → с"),
        (Npm, "zodd", ShortName, "zod", "+d"),
        (
            Npm,
            "@acme/context7-mcp",
            OtherScope,
            "@upstash/context7-mcp",
            "@upstash → @acme",
        ),
        (
            Npm,
            "context7-mcp",
            ScopeDropped,
            "@upstash/context7-mcp",
            "−@upstash/",
        ),
        (
            Npm,
            "orval-mcp",
            ScopeDropped,
            "@orval/mcp",
            "@orval/ → orval-",
        ),
    ] {
        let found = resemblances(registry, name);
        let first = found.first().map(|found| {
            (
                found.likeness,
                found.popular.as_str(),
                found.difference.as_str(),
            )
        });
        assert_eq!(first, Some((likeness, popular, difference)), "{name}");
    }
}

#[test]
fn popular_own_scope_and_unrelated_names_resemble_nothing() {
    for (registry, name) in [
        (Pypi, "MCP.Atlassian"),
        (Npm, "chalk"),
        (Npm, "@modelcontextprotocol/server-filesystems"),
        (Npm, "@acme/tides-mcp"),
        (Npm, "@acme/mcp-server"),
        (Pypi, "acme-tides-mcp"),
        (Npm, ""),
        (Npm, "@/"),
    ] {
        assert_eq!(resemblances(registry, name), [], "{name}");
    }
}

#[test]
fn the_verb_is_found_by_word() {
    for (verb, names) in [
        (
            Some(Verb::Delete),
            "delete deleteUser jira_delete_issue epics-delete DNSDeleteV1 \
             get_and_delete list_item_delete",
        ),
        (Some(Verb::Drop), "dropTable drop-index DB.DROP"),
        (
            Some(Verb::Exec),
            "exec execute_sql k8s-pod-exec insert_and_execute_cell",
        ),
        (
            None,
            "dropdown_list drag_and_drop browser_drop select_drop_down \
             get_execution executive_summary",
        ),
        (None, "list_deleted undelete undo_delete get_delete_status"),
    ] {
        for name in names.split(' ') {
            assert_eq!(destructive_verb(name), verb, "{name}");
        }
    }
}

#[test]
fn a_caller_can_bring_its_own_names_and_owners() {
    let found = |name| {
        let found = mcp_vet_detect::resemblances_among(name, ["mcp/grafana", "acme/ledger-mcp"]);
        Vec::from_iter(found.into_iter().map(|it| (it.likeness, it.difference)))
    };
    assert_eq!(found("acme/ledger-mcp"), []);
    assert_eq!(found("acme/ledgers-mcp"), []);
    assert_eq!(found("acne/ledger-mcp"), [(Typo, "m → n".to_owned())]);
    assert_eq!(found("rncp/grafana"), [(LookAlike, "m → rn".to_owned())]);
    assert_eq!(
        found("someone/grafana"),
        [(OtherScope, "mcp → someone".to_owned())]
    );
}
