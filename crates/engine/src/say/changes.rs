//! Messages about what changed between two results.

crate::message::messages! {
    pub(crate) changed_status(check, was, is)
        "{check}: from “{was}” to “{is}”."
        "{check}: von „{was}“ zu „{is}“.";
    pub(crate) changed_packages(before, after)
        "The packages went from {before} to {after}."
        "Die Pakete wechselten von {before} zu {after}.";
    pub(crate) changed_readme()
        "The README has changed."
        "Die README hat sich geändert.";
    pub(crate) tool_added(tool)
        "New tool: {tool}."
        "Neues Werkzeug: {tool}.";
    pub(crate) tool_removed(tool)
        "Removed tool: {tool}."
        "Entferntes Werkzeug: {tool}.";
    pub(crate) tool_reworded(tool)
        "The tool {tool} was reworded."
        "Das Werkzeug {tool} wurde umformuliert.";
    pub(crate) owner_added(owner)
        "New owner: {owner}."
        "Neuer Eigentümer: {owner}.";
    pub(crate) provenance_lost()
        "The package no longer has valid provenance."
        "Das Paket hat keinen gültigen Herkunftsnachweis mehr.";
    pub(crate) advisory_added(id)
        "New advisory: {id}."
        "Neue Sicherheitsmeldung: {id}.";
}
