//! From a marketplace to its plugins, and from a plugin to what it starts.

use mcp_vet_engine::Sort;
use mcp_vet_engine::facts::{
    Answer, Document, Facts, Location, Outage, Reading, Source, Unread, UnreadReason,
};
use mcp_vet_engine::manifests::{HOOKS_FILE, hook_commands, with_plugin_root};
use mcp_vet_engine::{Message, Plugin, Subject, language_of, say};
use mcp_vet_targets::parse_json;
use mcp_vet_targets::plugin::{self, EXTENSION, MANIFESTS, MARKETPLACES, SERVER_FILES};
use mcp_vet_targets::repository_url::{DEFAULT_BRANCH, is_commit};
use serde_json::Value;

use super::files::{Files, below, inside};
use crate::inspector::{Inspector, Material};
use crate::sources::Sources;
use crate::together::try_join_all;

const MONITORS_FILE: &str = "monitors/monitors.json";
const SCRIPTS_READ: usize = 100;
const NAMED_FILES_READ: usize = 20;
const INSTRUCTION_FOLDERS: [&str; 3] = ["skills/", "commands/", "agents/"];

/// One folder of a repository.
struct Folder<'a> {
    files: Files<'a>,
    path: Option<String>,
    /// Its files, from the folder.
    paths: Vec<String>,
    is_complete: bool,
}

/// What a plugin's files hold.
#[derive(Default)]
struct Contents {
    servers: Vec<Value>,
    hooks: Vec<Value>,
    unread: Vec<Message>,
}

impl<'a> Folder<'a> {
    async fn of(sources: &'a Sources, subject: &Subject) -> Result<Option<Self>, Outage> {
        let Some(name) = subject
            .repository
            .clone()
            .filter(|name| name.forge().is_some())
        else {
            return Ok(None);
        };
        let revision = subject.revision.clone().or(subject.branch.clone());
        let files = Files::new(sources, name, revision.filter(|it| it != DEFAULT_BRANCH));
        let tree = files.tree().await?;
        let paths = tree
            .paths()
            .filter_map(|path| below(subject.subfolder.as_deref(), path));
        Ok(Some(Self {
            path: subject.subfolder.clone(),
            paths: paths.map(str::to_owned).collect(),
            is_complete: tree.complete,
            files,
        }))
    }

    fn has(&self, file: &str) -> bool {
        self.paths.iter().any(|path| path == file)
    }

    async fn text(&self, file: &str) -> Result<Option<String>, Outage> {
        match self.has(file) || !self.is_complete {
            true => self.files.read(&inside(self.path.as_deref(), file)).await,
            false => Ok(None),
        }
    }

    /// Those of the files that exist. One that does not parse is noted.
    async fn documents(
        &self,
        files: &[String],
        unread: &mut Vec<Message>,
    ) -> Result<Vec<Value>, Outage> {
        let texts = try_join_all(Vec::from_iter(files.iter().map(|file| self.text(file)))).await?;
        let mut documents = Vec::new();
        for (file, text) in files.iter().zip(texts) {
            match text.map(|text| parse_json(&with_plugin_root(&text, "."))) {
                Some(Ok(document)) => documents.push(document),
                Some(Err(_)) => unread.push(say::unsupported_plugin_file(file)),
                None => {}
            }
        }
        Ok(documents)
    }

    async fn marketplace(&self) -> Result<Value, Outage> {
        let found = self
            .documents(&MARKETPLACES.map(str::to_owned), &mut Vec::new())
            .await?;
        Ok(found.into_iter().next().unwrap_or_default())
    }

    /// `listed` is its entry in a marketplace, which can stand in for a manifest.
    async fn contents(&self, is_extension: bool, listed: Value) -> Result<Contents, Outage> {
        let (manifests, usual): (&[_], &[_]) = match is_extension {
            true => (&[EXTENSION], &[]),
            false => (&MANIFESTS, &SERVER_FILES),
        };
        let mut unread = Vec::new();
        let manifests = Vec::from_iter(manifests.iter().map(ToString::to_string));
        let mut manifests = self.documents(&manifests, &mut unread).await?;
        manifests.push(listed);
        let servers = self
            .under("mcpServers", usual, &manifests, &mut unread)
            .await?;
        let mut hooks = self
            .under("hooks", &[HOOKS_FILE], &manifests, &mut unread)
            .await?;
        // A monitor is a command that runs from the start, and is declared in either place.
        let experimental = Vec::from_iter(manifests.iter().map(|it| it["experimental"].clone()));
        manifests.extend(experimental);
        hooks.extend(
            self.under("monitors", &[MONITORS_FILE], &manifests, &mut unread)
                .await?,
        );
        Ok(Contents {
            servers,
            hooks,
            unread,
        })
    }

    /// What the manifests have under a key, and what stands in the usual files.
    async fn under(
        &self,
        key: &str,
        usual: &[&str],
        manifests: &[Value],
        unread: &mut Vec<Message>,
    ) -> Result<Vec<Value>, Outage> {
        let (mut found, mut files) = (
            Vec::new(),
            Vec::from_iter(usual.iter().map(ToString::to_string)),
        );
        for manifest in manifests {
            let (inline, named) = plugin::inline_and_files(&manifest[key]);
            found.extend(inline.into_iter().cloned());
            for file in named {
                if files.len() >= NAMED_FILES_READ || (self.is_complete && !self.has(&file)) {
                    unread.push(say::unsupported_plugin_file(&file));
                } else if !files.contains(&file) {
                    files.push(file);
                }
            }
        }
        unread.truncate(NAMED_FILES_READ);
        found.extend(self.documents(&files, unread).await?);
        Ok(found)
    }

    fn instructions(&self) -> Option<Message> {
        let is_one = |path: &&String| {
            INSTRUCTION_FOLDERS
                .iter()
                .any(|folder| path.starts_with(folder))
                && (path.ends_with("/SKILL.md") || !path.starts_with("skills/"))
        };
        let count = self.paths.iter().filter(is_one).count();
        (count > 0).then(|| say::unsupported_skills(count))
    }
}

fn unchecked(subject: &Subject, reasons: Vec<Message>) -> Vec<Subject> {
    vec![Subject {
        name: Some(subject.title()),
        unsupported: reasons,
        ..Subject::default()
    }]
}

/// A repository that turned out to hold no server may be a plugin or a marketplace.
pub(super) async fn in_place_of_server(sources: &Sources, facts: &Facts) -> Option<Subject> {
    let (asked, repository) = (&facts.asked, facts.repository.as_ref()?);
    let has_tools = repository
        .code
        .found()
        .is_some_and(|code| !code.reading.tools.is_empty());
    let is_bare =
        facts.packages.is_empty() && facts.endpoints.is_empty() && facts.supplied.is_empty();
    let is_only_named = asked.plugin.is_none() && asked.setup.is_none() && asked.revision.is_none();
    if has_tools || !is_bare || !is_only_named || repository.code.outage().is_some() {
        return None;
    }
    let folder = Folder::of(sources, asked).await.ok()??;
    // Many things have a `plugin.json`.
    let is_manifest = |file: &&str| {
        folder.has(file) && (*file != "plugin.json" || SERVER_FILES.iter().any(|it| folder.has(it)))
    };
    let plugin = match MANIFESTS.iter().copied().find(is_manifest) {
        _ if MARKETPLACES.iter().any(|file| folder.has(file)) => Plugin::Marketplace,
        Some(EXTENSION) => Plugin::Extension,
        other => other.map(|_| Plugin::Folder)?,
    };
    Some(Subject {
        plugin: Some(plugin),
        revision: asked.branch.clone(),
        branch: None,
        ..asked.clone()
    })
}

/// The plugins of a marketplace, or the servers and the code of a plugin.
pub(super) async fn parts(sources: &Sources, subject: &Subject) -> Result<Vec<Subject>, Outage> {
    let Some(folder) = Folder::of(sources, subject).await? else {
        return Ok(unchecked(subject, vec![say::unsupported_plugin_source()]));
    };
    let wanted = match &subject.plugin {
        Some(Plugin::Marketplace) => None,
        Some(Plugin::Listed(name)) => Some(name),
        _ => return started_by(subject, &folder, Value::Null).await,
    };
    let marketplace = folder.marketplace().await?;
    let mut entries = Vec::from_iter(plugin::listed(&marketplace));
    entries.retain(|(name, _)| wanted.is_none_or(|wanted| wanted == name));
    let Some((name, entry)) = entries.first().cloned() else {
        return Ok(unchecked(subject, vec![say::unsupported_plugin_unlisted()]));
    };
    if wanted.is_none() {
        let listed = |(name, _): (String, _)| Subject {
            name: Some(name.clone()),
            plugin: Some(Plugin::Listed(name)),
            ..subject.clone()
        };
        return Ok(entries.into_iter().map(listed).collect());
    }
    let Some(mut source) = plugin::source(entry, &marketplace, subject) else {
        return Ok(unchecked(subject, vec![say::unsupported_plugin_source()]));
    };
    source.name = Some(name);
    match Folder::of(sources, &source).await? {
        Some(folder) => started_by(&source, &folder, entry.clone()).await,
        None => Ok(unchecked(&source, vec![say::unsupported_plugin_source()])),
    }
}

async fn started_by(
    plugin: &Subject,
    folder: &Folder<'_>,
    listed: Value,
) -> Result<Vec<Subject>, Outage> {
    // The check of its code reads only the plugin's own files.
    let has_listed_hooks = ["hooks", "monitors", "experimental"]
        .iter()
        .any(|key| !hook_commands(&listed[key]).is_empty());
    let is_extension = plugin.plugin == Some(Plugin::Extension);
    let mut contents = folder.contents(is_extension, listed).await?;
    contents
        .unread
        .extend(has_listed_hooks.then(|| say::unsupported_plugin_file(HOOKS_FILE)));
    let is_pinned = plugin.revision.as_deref().is_some_and(is_commit);
    let mut has_code = contents
        .hooks
        .iter()
        .any(|it| !hook_commands(it).is_empty());
    let mut rows = Vec::<Subject>::new();
    for mut server in contents.servers.iter().flat_map(plugin::servers) {
        // Its paths are those of the plugin, and must never be looked for on this computer.
        let is_in_plugin = !std::mem::take(&mut server.private.scripts).is_empty();
        has_code |= is_in_plugin;
        server
            .setup
            .iter_mut()
            .for_each(|setup| setup.is_in_pinned_plugin = is_pinned);
        let is_known = rows
            .iter()
            .any(|it| it.is_checkable() && it.target() == server.target());
        rows.extend((!is_known && (server.is_checkable() || !is_in_plugin)).then_some(server));
    }
    rows.extend(has_code.then(|| Subject {
        plugin: Some(Plugin::Code),
        revision: plugin.revision.clone().or(Some(DEFAULT_BRANCH.to_owned())),
        ..plugin.clone()
    }));
    match rows.last_mut() {
        Some(last) => last.unsupported.extend(folder.instructions()),
        None => contents.unread.push(
            folder
                .instructions()
                .unwrap_or_else(say::unsupported_plugin_empty),
        ),
    }
    if !contents.unread.is_empty() {
        rows.extend(unchecked(plugin, contents.unread));
    }
    Ok(rows)
}

/// The commands of a plugin's hooks, and what they and its scripts do.
pub(super) async fn hooks(
    sources: &Sources,
    inspector: &dyn Inspector,
    plugin: &Subject,
) -> Result<(Vec<String>, Answer<Reading>), Outage> {
    let Some(folder) = Folder::of(sources, plugin).await? else {
        return Ok(Default::default());
    };
    let hooks = folder.contents(false, Value::Null).await?.hooks;
    let commands = Vec::from_iter(hooks.iter().flat_map(hook_commands).map(str::to_owned));
    if commands.is_empty() {
        return Ok(Default::default());
    }
    let is_named = |path: &&String| {
        commands
            .iter()
            .any(|command| command.contains(path.as_str()))
    };
    let is_script =
        |path: &&String| is_named(path) || language_of(path).is_some() || path.ends_with(".sh");
    let mut scripts = Vec::from_iter(folder.paths.iter().filter(is_script));
    scripts.order_by_key(|path| (!is_named(path), !path.starts_with("hooks/")));
    let left_out = scripts.get(SCRIPTS_READ).map(|path| Unread {
        reason: UnreadReason::Size,
        location: Location {
            file: (*path).clone(),
            line: 1,
        },
    });
    scripts.truncate(SCRIPTS_READ);
    let texts = try_join_all(Vec::from_iter(scripts.iter().map(|path| folder.text(path)))).await?;
    // The file as it stands gives true line numbers, and is mostly all there is.
    let usual = folder.text(HOOKS_FILE).await?;
    let all = usual.filter(|text| hooks.len() == 1 && serde_json::from_str::<Value>(text).is_ok());
    let all = all.unwrap_or_else(|| format!("{:#}", Value::from(hooks)));
    let files = scripts
        .into_iter()
        .cloned()
        .zip(texts)
        .chain([(HOOKS_FILE.to_owned(), Some(all))]);
    let documents = files.filter_map(|(path, text)| Some(Document { path, text: text? }));
    let reading = inspector.read(Material::Source(documents.collect())).await;
    let mut reading = reading.map_err(|cause| Outage::new(Source::File, cause));
    if let Ok(reading) = &mut reading {
        reading.unread.extend(left_out);
    }
    Ok((commands, reading.map(Some).into()))
}
