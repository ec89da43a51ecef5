//! Plugins and their marketplaces.

crate::message::messages! {
    pub pick_plugin(count)
        "This marketplace lists plugins ({count}). Pick one, or check them all."
        "Dieser Marktplatz nennt Plugins ({count}). Eines wählen, oder alle prüfen.";
    pub is_plugin()
        "This repository is a plugin. Check what it starts:"
        "Dieses Repository ist ein Plugin. Prüfen Sie, was es startet:";
    pub(crate) plugin_hook(command)
        "A hook of this plugin runs: {command}"
        "Ein Hook dieses Plugins führt aus: {command}";
    pub(crate) unpinned_in_plugin()
        "Its plugin is pinned to a commit, but that does not pin this server."
        "Sein Plugin ist auf einen Commit festgelegt, dieser Server damit aber nicht.";
    pub(crate) switched_off()
        "It is switched off, and runs once you switch it on."
        "Er ist ausgeschaltet und läuft, sobald Sie ihn einschalten.";
}
