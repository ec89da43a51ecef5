//! Messages about what changed between two results.

crate::message::messages! {
    pub(crate) changed_status(check, was, is)
        "{check}: from “{was}” to “{is}”."
        "{check}: von „{was}“ zu „{is}“.";
    pub(crate) changed_packages(before, after)
        "The packages went from {before} to {after}."
        "Die Pakete wechselten von {before} zu {after}.";
    pub(crate) changed_files(before, after)
        "The same version has other files: their digests went from {before} to {after}."
        "Dieselbe Version hat andere Dateien: Ihre Prüfsummen wechselten von {before} zu {after}.";
    pub(crate) safeguard_added(new_warning)
        "A safeguard now withholds the mark: {new_warning}."
        "Eine Schutzregel verweigert jetzt das Siegel: {new_warning}.";
    pub(crate) safeguard_removed(new_warning)
        "A safeguard no longer withholds the mark: {new_warning}."
        "Eine Schutzregel verweigert das Siegel nicht mehr: {new_warning}.";
    pub(crate) text_added(name)
        "New text for the model: {name}."
        "Neuer Text für das Modell: {name}.";
    pub(crate) text_removed(name)
        "Removed text for the model: {name}."
        "Entfernter Text für das Modell: {name}.";
    pub(crate) text_reworded(name)
        "A text for the model was reworded: {name}."
        "Ein Text für das Modell wurde umformuliert: {name}.";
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
    pub(crate) tool_reworded_unlisted(tool)
        "The tool {tool} was reworded, in a part that the report does not list."
        "Das Werkzeug {tool} wurde umformuliert, in einem Teil, den der Bericht nicht aufführt.";
    pub(crate) unlisted_tools_changed()
        "Tool definitions that the report does not list have changed."
        "Werkzeugdefinitionen, die der Bericht nicht aufführt, haben sich geändert.";
    pub(crate) owner_added(owner)
        "New owner: {owner}."
        "Neuer Eigentümer: {owner}.";
    pub(crate) provenance_lost()
        "The package no longer has valid provenance."
        "Das Paket hat keinen gültigen Herkunftsnachweis mehr.";
    pub(crate) advisory_added(id)
        "New advisory: {id}."
        "Neue Sicherheitsmeldung: {id}.";
    pub(crate) capability_added(capability)
        "New capability: {capability}."
        "Neue Fähigkeit: {capability}.";
    pub(crate) capability_removed(capability)
        "No longer seen in its code: {capability}."
        "Im Code nicht mehr zu sehen: {capability}.";
    pub(crate) owner_removed(owner)
        "No longer an owner: {owner}."
        "Nicht mehr Eigentümer: {owner}.";
    pub(crate) advisory_removed(id)
        "No longer affected by {id}."
        "Nicht mehr von {id} betroffen.";
    pub changes_none()
        "No difference was found."
        "Es wurde kein Unterschied gefunden.";
    pub(crate) gate_unlisted(launch)
        "It is not in the lock file. Now: {launch}"
        "Er steht nicht in der Lock-Datei. Jetzt: {launch}";
    pub(crate) gate_launch(approved, now)
        "Its launch line changed. Approved: {approved} Now: {now}"
        "Seine Startzeile hat sich geändert. Freigegeben: {approved} Jetzt: {now}";
    pub(crate) gate_variables(approved, now)
        "Its variables changed. Approved: {approved}. Now: {now}."
        "Seine Variablen haben sich geändert. Freigegeben: {approved}. Jetzt: {now}.";
    pub(crate) gate_version(approved, now)
        "Its version changed. Approved: {approved}. Now: {now}."
        "Seine Version hat sich geändert. Freigegeben: {approved}. Jetzt: {now}.";
    pub(crate) gate_digest(approved, now)
        "Its files changed. Approved: {approved}. Now: {now}."
        "Seine Dateien haben sich geändert. Freigegeben: {approved}. Jetzt: {now}.";
    pub(crate) gate_owner(owner, approved)
        "New owner: {owner}. Approved: {approved}."
        "Neuer Eigentümer: {owner}. Freigegeben: {approved}.";
    pub(crate) gate_warning(new_warning)
        "New warning: {new_warning}."
        "Neue Warnung: {new_warning}.";
    pub(crate) gate_failed(check, reason)
        "{check} fails now, and did not when it was approved. {reason}"
        "{check} scheitert jetzt, anders als bei der Freigabe.{reason:.0}";
    pub(crate) gate_serious(check, reason)
        "{check} has a serious finding that no waiver covers. {reason}"
        "{check} hat einen schweren Befund, den keine Ausnahme deckt.{reason:.0}";
    pub(crate) gate_withheld(check, reason)
        "{check} withholds the mark, and no waiver covers it. {reason}"
        "{check} verhindert das Siegel, und keine Ausnahme deckt das.{reason:.0}";
    pub(crate) gate_waiver_expired(check, date)
        "The waiver for {check} ended on {date}."
        "Die Ausnahme für {check} endete am {date}.";
}
