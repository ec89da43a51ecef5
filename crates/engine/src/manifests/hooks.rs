//! The hooks of a plugin.

use serde_json::Value;

/// Where a plugin has them, from its own folder.
pub const HOOKS_FILE: &str = "hooks/hooks.json";
/// What the clients call a plugin's own folder.
const ROOTS: [&str; 5] = [
    "CLAUDE_PLUGIN_ROOT",
    "CURSOR_PLUGIN_ROOT",
    "PLUGIN_ROOT",
    "extensionPath",
    "__dirname",
];

/// A plugin's text, with this in the place of the variables that stand for its folder.
pub fn with_plugin_root(text: &str, folder: &str) -> String {
    let put_in = |text: String, name: &&str| {
        text.replace(&format!("${{{name}}}"), folder)
            .replace(&format!("${name}"), folder)
    };
    ROOTS.iter().fold(text.replace("${/}", "/"), put_in)
}

/// Every command, whatever event it is for and however deep the client nests it.
pub fn hook_commands(hooks: &Value) -> Vec<&str> {
    match hooks {
        Value::Array(items) => items.iter().flat_map(hook_commands).collect(),
        Value::Object(keys) => {
            let commands = ["command", "bash"].map(|key| hooks[key].as_str());
            let below = keys.values().flat_map(hook_commands);
            commands.into_iter().flatten().chain(below).collect()
        }
        _ => Vec::new(),
    }
}
