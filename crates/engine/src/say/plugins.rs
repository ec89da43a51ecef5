//! Plugins and their marketplaces.

crate::message::messages! {
    pub pick_plugin(count)
        "This marketplace lists plugins ({count}). Pick one, or check them all."
        "Dieser Marktplatz nennt Plugins ({count}). Eines wählen, oder alle prüfen.";
    pub is_plugin()
        "This repository is a plugin. Check what it starts:"
        "Dieses Repository ist ein Plugin. Prüfen Sie, was es startet:";
    pub unsupported_skills(count)
        "Its plugin has skills, commands or agents ({count}). Those are instructions by design, \
         and were not checked."
        "Sein Plugin hat Skills, Befehle oder Agenten ({count}). Das sind naturgemäß Anweisungen; \
         sie wurden nicht geprüft.";
    pub unsupported_plugin_source()
        "This plugin comes from a kind of source that cannot be read."
        "Dieses Plugin stammt aus einer Art Quelle, die sich nicht lesen lässt.";
    pub unsupported_plugin_unlisted()
        "The marketplace lists no such plugin, or the repository is no marketplace."
        "Der Marktplatz nennt kein solches Plugin, oder das Repository ist kein Marktplatz.";
    pub unsupported_plugin_empty()
        "No server and no hook was found in this plugin."
        "In diesem Plugin wurde kein Server und kein Hook gefunden.";
    pub unsupported_plugin_file(file)
        "{file} of this plugin is missing or broken, so what it starts is not known."
        "{file} dieses Plugins fehlt oder ist beschädigt; was es startet, ist daher nicht \
         bekannt.";
    pub unsupported_marketplace_unnamed()
        "The command does not say where this plugin's marketplace is. Add the line that adds it."
        "Der Befehl sagt nicht, wo der Marktplatz dieses Plugins liegt. Bitte die Zeile ergänzen, \
         die ihn hinzufügt.";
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
