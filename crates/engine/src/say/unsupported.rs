//! Why a part of a server cannot be checked.

crate::message::messages! {
    pub unsupported_image(image)
        "The container image {image} has no name that can be looked up."
        "Das Container-Image {image} hat keinen Namen, der sich nachschlagen ließe.";
    pub unsupported_local(program)
        "It runs local code ({program}), about which there is no public data."
        "Er führt lokalen Code aus ({program}), zu dem es keine öffentlichen Daten gibt.";
    pub unsupported_kind(kind)
        "Its {kind} package is of a kind that is not checked."
        "Sein {kind}-Paket ist von einer Art, die nicht geprüft wird.";
    pub unsupported_too_many(limit)
        "It declares more than {limit} packages or endpoints; the rest are not checked."
        "Er nennt mehr als {limit} Pakete oder Endpunkte; die übrigen werden nicht geprüft.";
    pub unsupported_launcher(package)
        "{package} only launches another server, which is not checked."
        "{package} startet nur einen anderen Server, der nicht geprüft wird.";
    pub unsupported_entry()
        "This entry names no package and no address that can be checked."
        "Dieser Eintrag nennt weder ein Paket noch eine Adresse, die sich prüfen ließe.";
    pub unsupported_listing(file)
        "{file} does not parse, so what it declares is not checked."
        "{file} ist nicht lesbar; was dort steht, wird daher nicht geprüft.";
    pub unsupported_revision(revision)
        "The repository has no branch, tag or commit {revision}."
        "Das Repository hat weder Zweig noch Tag noch Commit {revision}.";
    pub unsupported_more_source(limit)
        "Only the {limit} likeliest files of the repository were read."
        "Nur die {limit} wahrscheinlichsten Dateien des Repositorys wurden gelesen.";
    pub unsupported_more_bundles(count)
        "Bundles for other platforms that are not checked: {count}."
        "Bundles für andere Plattformen, die nicht geprüft werden: {count}.";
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
}
