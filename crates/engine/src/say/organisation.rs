//! An organisation's policy, its approvals and its allow list.

crate::message::messages! {
    pub(crate) policy_kept()
        "Your organisation's policy allows it."
        "Die Richtlinie Ihrer Organisation erlaubt ihn.";
    pub(crate) advice_against_policy()
        "Its public data shows no obvious problem, but you may not use it here."
        "Seine öffentlichen Daten zeigen kein offensichtliches Problem, aber Sie dürfen ihn hier \
         nicht verwenden.";
    pub(crate) policy_open(key)
        "A source failed, so the policy's rule {key} could not be judged."
        "Eine Quelle ist ausgefallen; die Regel {key} der Richtlinie ließ sich daher nicht \
         beurteilen.";
    pub(crate) policy_denied(pattern)
        "The policy forbids it (deny): it matches {pattern}."
        "Die Richtlinie verbietet ihn (deny): Er passt auf {pattern}.";
    pub(crate) policy_owner(place)
        "The policy forbids it (allow_owners): {place} belongs to none of the allowed owners."
        "Die Richtlinie verbietet ihn (allow_owners): {place} gehört keinem der erlaubten \
         Eigentümer.";
    pub(crate) policy_no_owner()
        "The policy forbids it (allow_owners): no repository confirms whose it is."
        "Die Richtlinie verbietet ihn (allow_owners): Kein Repository bestätigt, wem er gehört.";
    pub(crate) policy_license(license)
        "The policy forbids it (licenses): {license} is not among the allowed licences."
        "Die Richtlinie verbietet ihn (licenses): {license} gehört nicht zu den erlaubten \
         Lizenzen.";
    pub(crate) policy_no_license()
        "The policy forbids it (licenses): it names no known licence."
        "Die Richtlinie verbietet ihn (licenses): Er nennt keine bekannte Lizenz.";
    pub(crate) policy_too_young(package, date, days)
        "The policy forbids it for now (min_age_days): {package} was published on {date}, less \
         than {days} days ago."
        "Die Richtlinie verbietet ihn vorerst (min_age_days): {package} erschien am {date}, vor \
         weniger als {days} Tagen.";
    pub(crate) policy_undated(package)
        "The policy forbids it (min_age_days): the age of {package} is not known."
        "Die Richtlinie verbietet ihn (min_age_days): Das Alter von {package} ist nicht bekannt.";
    pub(crate) policy_capability(capability)
        "The policy forbids it (forbid_capabilities): {capability}."
        "Die Richtlinie verbietet ihn (forbid_capabilities): {capability}.";
    pub(crate) policy_code_unread()
        "The policy forbids it (forbid_capabilities): none of its code could be read."
        "Die Richtlinie verbietet ihn (forbid_capabilities): Von seinem Code ließ sich nichts \
         lesen.";
    pub(crate) policy_advisories(ids)
        "The policy forbids it (fail_on_severity): {ids}."
        "Die Richtlinie verbietet ihn (fail_on_severity): {ids}.";
    pub(crate) policy_strict(new_warning)
        "The policy forbids it (strict): {new_warning}."
        "Die Richtlinie verbietet ihn (strict): {new_warning}.";
    pub policy_unknown_license(license)
        "policy.licenses has {license}, which is no SPDX id."
        "policy.licenses enthält {license}, was keine SPDX-Kennung ist.";
    pub(crate) gate_malware(reason)
        "It is known malware, which no waiver can cover. Remove it. {reason}"
        "Das ist bekannte Schadsoftware, die keine Ausnahme decken kann. Bitte \
         entfernen.{reason:.0}";
    pub(crate) gate_not_published()
        "It is not published, so anyone could put code there. It cannot be approved."
        "Er ist nicht veröffentlicht; jeder könnte dort Code ablegen. Er lässt sich nicht \
         freigeben.";
    pub(crate) gate_commit(approved, now)
        "Its branch or tag has moved. Approved: {approved}. Now: {now}."
        "Sein Zweig oder Tag wurde bewegt. Freigegeben: {approved}. Jetzt: {now}.";
    pub(crate) gate_files(digests)
        "Files were added to the approved version: {digests}."
        "Der freigegebenen Version wurden Dateien hinzugefügt: {digests}.";
    pub(crate) gate_hosts(hosts)
        "Its code names new hosts: {hosts}."
        "Sein Code nennt neue Hosts: {hosts}.";
    pub(crate) gate_install_code(code)
        "It runs new code when it is installed: {code}."
        "Er führt bei der Installation neuen Code aus: {code}.";
    pub(crate) gate_fresh(package)
        "{package} is under 48 hours old. It passes once it is older, or when you pin the \
         approved version."
        "{package} ist keine 48 Stunden alt. Die Version besteht, sobald sie älter ist; oder \
         legen Sie die freigegebene fest.";
    pub(crate) gate_more_than_approved()
        "Only the server itself is approved, and this entry gives it more: see the warnings of \
         mcp-vet check."
        "Nur der Server selbst ist freigegeben, und dieser Eintrag gibt ihm mehr: siehe die \
         Warnungen von mcp-vet check.";
    pub(crate) gate_sign_in()
        "Its endpoint now asks for sign-in, so the approved tools could not be compared. Give a \
         token with --token-env."
        "Sein Endpunkt verlangt jetzt eine Anmeldung; die freigegebenen Werkzeuge ließen sich \
         daher nicht vergleichen. Ein Token mit --token-env angeben.";
    pub(crate) approved_unverified()
        "It is approved, and is not verified."
        "Er ist freigegeben und nicht verifiziert.";
    pub(crate) approved_unseen()
        "Its tools were not all seen, so the gate cannot tell when they change."
        "Nicht alle seine Werkzeuge waren zu sehen; ihre Änderung fiele daher nicht auf.";
    pub(crate) export_secret()
        "Its command or address holds a secret. Refer to a variable instead."
        "Sein Befehl oder seine Adresse enthält ein Geheimnis. Besser auf eine Variable \
         verweisen.";
    pub(crate) export_unpinned()
        "It runs whatever is newest, and its line cannot be pinned for you. Name a version or a \
         commit."
        "Er startet stets das Neueste, und seine Zeile lässt sich nicht selbsttätig festlegen. \
         Eine Version oder einen Commit nennen.";
    pub(crate) export_no_command()
        "The clients match a whole command. Name the configuration that starts it."
        "Die Clients vergleichen den ganzen Befehl. Nennen Sie die Konfiguration, die ihn \
         startet.";
    pub(crate) export_wildcard()
        "Its address holds a *, which the clients would take for any text."
        "Seine Adresse enthält ein *, das die Clients für beliebigen Text hielten.";
}
