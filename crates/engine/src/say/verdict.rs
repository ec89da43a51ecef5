//! Messages that stand beside the verdict.

crate::message::messages! {
    pub caveat()
        "Verified means that public data shows no obvious problem. It is no review by a person \
         and no security guarantee, and the server's code was never run."
        "Verifiziert heißt: Die öffentlichen Daten zeigen kein offensichtliches Problem. Es ist \
         keine Prüfung durch Menschen und keine Sicherheitsgarantie, und der Code des Servers \
         wurde nie ausgeführt.";
    pub from_demo()
        "Demo: this server and all its data are invented."
        "Demo: Dieser Server und alle seine Daten sind erfunden.";
    pub from_file()
        "Replay: the facts come from a file, not from the sources. Whoever wrote the file could \
         have changed them."
        "Wiedergabe: Die Fakten stammen aus einer Datei, nicht von den Quellen. Wer die Datei \
         schrieb, konnte sie verändern.";

    pub(crate) repository_archived(repository)
        "{repository} is archived and gets no more fixes."
        "{repository} ist archiviert und erhält keine Korrekturen mehr.";
    pub(crate) subfolder_missing(folder)
        "The default branch has no folder {folder}."
        "Im Hauptzweig gibt es keinen Ordner {folder}.";
    pub(crate) version_deprecated(package, reason)
        "{package} is deprecated. {reason}"
        "{package} ist als veraltet markiert. {reason}";
    pub(crate) version_yanked(package, reason)
        "{package} was yanked. {reason}"
        "{package} wurde zurückgezogen. {reason}";
    pub(crate) install_scripts(package, scripts)
        "{package} runs code when it is installed ({scripts})."
        "{package} führt bei der Installation Code aus ({scripts}).";
    pub(crate) provenance_dropped(package, earlier)
        "Version {earlier} had provenance, but {package} has none."
        "Version {earlier} hatte einen Herkunftsnachweis, {package} hat keinen.";
    pub(crate) listing_missing(name)
        "The MCP Registry has no server named {name}."
        "Die MCP Registry kennt keinen Server namens {name}.";
    pub(crate) listing_retired(name, status)
        "The MCP Registry marks {name} as {status}."
        "Die MCP Registry führt {name} als {status}.";
    pub(crate) tools_changed(date)
        "The tools or instructions have changed since the check of {date}."
        "Die Werkzeuge oder Anweisungen haben sich seit der Prüfung vom {date} geändert.";

    pub(crate) steps_none_needed()
        "Nothing needs to change for Verified."
        "Für „Verifiziert“ muss sich nichts ändern.";
    pub(crate) steps_needed(count)
        "The fewest changes that reach Verified: {count}."
        "Die wenigsten Änderungen bis „Verifiziert“: {count}.";
    pub(crate) steps_wait()
        "A source failed, and the verdict depends on it."
        "Eine Quelle ist ausgefallen, und das Urteil hängt davon ab.";
    pub(crate) steps_no_package()
        "No change can reach Verified, since there is no such package."
        "Keine Änderung führt zu „Verifiziert“, denn dieses Paket gibt es nicht.";
    pub(crate) steps_out_of_reach(reachable, needed)
        "No change to this server reaches Verified: only {reachable} of the {needed} points \
         needed can be checked. These checks have no data:"
        "Keine Änderung an diesem Server führt zu „Verifiziert“: Nur {reachable} der nötigen \
         {needed} Punkte lassen sich prüfen. Diesen Prüfungen fehlen die Daten:";
}
