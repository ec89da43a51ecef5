//! What a launch line, an address or a release brings that was not checked.

crate::message::messages! {
    pub(crate) unfollowed_command(name)
        "It also runs the command {name}, which is not checked."
        "Er führt auch den Befehl {name} aus, der nicht geprüft wird.";
    pub(crate) unfollowed_local_code(name)
        "It also runs code on your computer ({name}), about which there is no public data."
        "Er führt auch Code auf Ihrem Rechner aus ({name}), zu dem es keine öffentlichen Daten \
         gibt.";
    pub(crate) unfollowed_flag(name)
        "The launcher's flag {name} may change what runs, and is not followed."
        "Die Option {name} des Starters kann ändern, was läuft, und wird nicht verfolgt.";
    pub(crate) unfollowed_variable(name)
        "The variable {name} may change what runs, and is not followed."
        "Die Variable {name} kann ändern, was läuft, und wird nicht verfolgt.";
    pub(crate) unfollowed_key(name)
        "The entry's key {name} may change what runs, and is not followed."
        "Der Schlüssel {name} des Eintrags kann ändern, was läuft, und wird nicht verfolgt.";
    pub(crate) unfollowed_query(name)
        "The endpoint was asked without {name} in its query, which may be a key, but may also \
         choose the tools. To send it: mcp-vet check --send-key"
        "Der Endpunkt wurde ohne {name} in seiner Abfrage gefragt; das kann ein Schlüssel sein, \
         aber auch die Werkzeuge wählen. Zum Mitsenden: mcp-vet check --send-key";
    pub(crate) unfollowed_file(name)
        "It writes the file {name}, which may change what runs."
        "Er schreibt die Datei {name}, was ändern kann, was läuft.";
    pub(crate) unfollowed_version(name)
        "A variable decides which version of {name} runs. The newest was checked."
        "Eine Variable bestimmt, welche Version von {name} läuft. Geprüft wurde die neueste.";
    pub(crate) unfollowed_source(name)
        "It also installs the repository {name}, which is not checked."
        "Er installiert auch das Repository {name}, das nicht geprüft wird.";
    pub(crate) unfollowed_branch(name)
        "The repository has no branch, tag or commit {name}. The default branch was checked."
        "Das Repository hat weder Zweig noch Tag noch Commit {name}. Geprüft wurde der Hauptzweig.";
    pub(crate) unfollowed_syntax()
        "Its script could not be followed to its end."
        "Sein Skript ließ sich nicht bis zum Ende verfolgen.";
    pub(crate) endpoint_has_key(url)
        "{url} has a key in its path, so it was not contacted. To send the key there, and nowhere \
         else: mcp-vet check --send-key"
        "{url} hat einen Schlüssel im Pfad und wurde daher nicht kontaktiert. Um ihn dorthin und \
         nirgends sonst zu senden: mcp-vet check --send-key";
    pub(crate) dependency_unresolved()
        "Its lock or project file, or an extra, names a dependency that could not be worked out."
        "Seine Lock- oder Projektdatei oder ein Extra nennt eine Abhängigkeit, die sich nicht \
         auflösen ließ.";
    pub(crate) gate_values()
        "An argument, a variable or another value of its entry has changed, or its local script. \
         Values are not shown: see the change in the configuration."
        "Ein Argument, eine Variable oder ein anderer Wert seines Eintrags hat sich geändert, oder \
         sein lokales Skript. Werte werden nicht gezeigt: siehe die Änderung in der Konfiguration.";
    pub unread_platforms(count, files)
        "Files for other platforms or interpreters were not read ({count}): {files}"
        "Dateien für andere Plattformen oder Interpreter wurden nicht gelesen ({count}): {files}";
    pub unread_imports()
        "Not every file that the script imports could be read."
        "Nicht jede Datei, die das Skript importiert, ließ sich lesen.";
    pub input_too_dense(limit)
        "The input holds more than {limit} values or lines."
        "Die Eingabe enthält mehr als {limit} Werte oder Zeilen.";
}
