//! Warnings about the user's own configuration.

crate::message::messages! {
    pub(crate) unpinned_version(name, pinned)
        "This runs whatever is newest, not the version that was checked. Change {name} to {pinned}"
        "So läuft stets das Neueste, nicht die geprüfte Version. Ändern Sie {name} in {pinned}";
    pub(crate) unpinned_earlier()
        "This ran whatever was newest, not the version that was checked."
        "So lief stets das Neueste, nicht die geprüfte Version.";
    pub(crate) unpinned_branch()
        "This runs whatever is on the default branch. Name a commit or a tag."
        "So läuft stets der neueste Stand des Hauptzweigs. Einen Commit oder ein Tag angeben.";
    pub(crate) secret_in_config(keys)
        "Your configuration holds a credential's value in {keys}. Refer to an environment \
         variable instead."
        "Ihre Konfiguration enthält in {keys} den Wert eines Zugangsschlüssels. Besser auf eine \
         Umgebungsvariable verweisen.";
    pub(crate) broad_access(places)
        "Your configuration hands it much of this computer ({places}). Give it only the folder \
         that it needs."
        "Ihre Konfiguration überlässt ihm große Teile dieses Rechners ({places}). Geben Sie \
         ihm nur den nötigen Ordner.";
    pub(crate) auto_approve(key)
        "Your configuration lets its tools run without asking you ({key})."
        "Ihre Konfiguration lässt seine Werkzeuge ohne Nachfrage laufen ({key}).";
    pub(crate) tool_name_clash(server, tools)
        "{server} offers tools of the same name ({tools}), so a call can reach the wrong server."
        "{server} bietet gleichnamige Werkzeuge an ({tools}); ein Aufruf kann also den falschen \
         Server erreichen.";
    pub(crate) other_registry(registry)
        "It installs from {registry}. The public package was checked, which may not be what runs."
        "Er wird aus {registry} installiert. Geprüft wurde das öffentliche Paket, das womöglich \
         nicht das laufende ist.";
}
