//! Messages of the Origin and Practices checks.

crate::message::messages! {
    pub(crate) no_package()
        "This server has no published package or image."
        "Dieser Server hat kein veröffentlichtes Paket oder Image.";
    pub(crate) remedy_name_package() as mend_name_package
        "If it is published, name the package or image in server.json or add it to the check."
        "Falls er veröffentlicht ist: das Paket oder Image in server.json nennen oder der Prüfung \
         hinzufügen.";
    pub(crate) no_readable_repository()
        "There is no repository that can be read."
        "Es gibt kein lesbares Repository.";
    pub(crate) remedy_publish_source() as mend_publish_source
        "Publish the source on GitHub, GitLab or Codeberg, and link it from the package or \
         server.json."
        "Den Quellcode auf GitHub, GitLab oder Codeberg veröffentlichen und im Paket oder in \
         server.json verlinken.";

    pub(crate) repository_public()
        "The source is public."
        "Der Quellcode ist öffentlich.";
    pub(crate) repository_is(repository)
        "The repository is {repository}."
        "Das Repository ist {repository}.";
    pub(crate) repository_renamed(former, repository)
        "{former} is now called {repository}."
        "{former} heißt jetzt {repository}.";
    pub(crate) repository_missing(repository)
        "{repository} is missing, private or taken down."
        "{repository} fehlt, ist privat oder wurde gesperrt.";
    pub(crate) repository_not_linked(package)
        "{package} links no repository."
        "{package} verlinkt kein Repository.";
    pub(crate) repository_not_named()
        "Neither a package nor a repository was named."
        "Weder ein Paket noch ein Repository wurde genannt.";
    pub(crate) forge_unsupported(host)
        "Repositories on {host} cannot be read."
        "Repositorys auf {host} können nicht gelesen werden.";
    pub(crate) package_missing(package)
        "The package {package} is not published."
        "Das Paket {package} ist nicht veröffentlicht.";
    pub(crate) remedy_package_name() as mend_package_name
        "Check the spelling and the version. Do not install a name that anyone could register."
        "Schreibweise und Version prüfen. Keinen Namen installieren, den jeder registrieren \
         könnte.";

    pub(crate) package_matches()
        "The package names this repository."
        "Das Paket nennt dieses Repository.";
    pub(crate) package_names(package, repository)
        "{package} names {repository}."
        "{package} nennt {repository}.";
    pub(crate) package_confirmed(package)
        "The repository declares {package} in a manifest or server.json."
        "Das Repository führt {package} in einem Manifest oder in server.json.";
    pub(crate) package_confirmed_by_provenance(package)
        "Provenance shows that {package} was built from this repository."
        "Der Herkunftsnachweis zeigt, dass {package} aus diesem Repository gebaut wurde.";
    pub(crate) package_names_other(package, named, repository)
        "{package} names {named}, not {repository}."
        "{package} nennt {named}, nicht {repository}.";
    pub(crate) repository_unconfirmed(name, repository)
        "{name} names {repository}, but nothing there confirms it. Anyone can name any \
         repository."
        "{name} nennt {repository}, doch dort bestätigt das nichts. Jeder kann ein beliebiges \
         Repository angeben.";
    pub(crate) remedy_link_repository() as mend_link_repository
        "Name this repository in the package's metadata, and publish a new version."
        "Dieses Repository in den Metadaten des Pakets nennen und eine neue Version \
         veröffentlichen.";
    pub(crate) remedy_confirm_repository() as mend_confirm_repository
        "Keep the package's manifest or a server.json in the repository, or publish with \
         provenance."
        "Das Manifest des Pakets oder eine server.json im Repository ablegen oder mit \
         Herkunftsnachweis veröffentlichen.";

    pub(crate) provenance_verified()
        "The attestation verifies: signature, certificate, log entry and digest."
        "Der Nachweis ist gültig: Signatur, Zertifikat, Protokolleintrag und Prüfsumme.";
    pub(crate) provenance_vouched()
        "The attestation could not be verified here, so deps.dev's verification stands in."
        "Der Nachweis ließ sich hier nicht prüfen; ersatzweise gilt die Prüfung von deps.dev.";
    pub(crate) attestation_of(package)
        "The attestation of {package}."
        "Der Nachweis von {package}.";
    pub(crate) built_from(repository, commit)
        "Built from {repository} at commit {commit}."
        "Gebaut aus {repository}, Commit {commit}.";
    pub(crate) built_by(workflow)
        "Built by the workflow {workflow}."
        "Gebaut vom Workflow {workflow}.";
    pub(crate) logged_as(index)
        "Entry {index} of Sigstore's transparency log."
        "Eintrag {index} im Transparenzprotokoll von Sigstore.";
    pub(crate) provenance_absent(package)
        "{package} has no provenance attestation."
        "{package} hat keinen Herkunftsnachweis.";
    pub(crate) provenance_without_source(package)
        "The attestation of {package} verifies, but names no source repository."
        "Der Nachweis von {package} ist gültig, nennt aber kein Quell-Repository.";
    pub(crate) provenance_invalid(package, detail)
        "The attestation of {package} does not verify ({detail})."
        "Die Signatur des Nachweises von {package} ist ungültig{detail:.0}.";
    pub(crate) provenance_other_subject(package)
        "The attestation of {package} is for another file."
        "Der Nachweis von {package} gilt für eine andere Datei.";
    pub(crate) provenance_other_repository(package, attested)
        "{package} was built from another repository: {attested}."
        "{package} wurde aus einem anderen Repository gebaut: {attested}.";
    pub(crate) remedy_provenance() as mend_provenance
        "Publish from this repository's CI with signed provenance, such as trusted publishing or \
         an artifact attestation."
        "Aus der CI dieses Repositorys mit signiertem Herkunftsnachweis veröffentlichen, etwa per \
         Trusted Publishing oder Artifact Attestation.";

    pub(crate) license_approved(license)
        "{license} is an OSI-approved licence."
        "{license} ist eine OSI-anerkannte Lizenz.";
    pub(crate) license_not_approved(license)
        "{license} is not an OSI-approved licence."
        "{license} ist keine OSI-anerkannte Lizenz.";
    pub(crate) license_none()
        "The repository has no licence."
        "Das Repository hat keine Lizenz.";
    pub(crate) license_unnamed()
        "There is a licence file, but neither the forge nor a manifest names its licence."
        "Es gibt eine Lizenzdatei, aber weder die Plattform noch ein Manifest benennt die Lizenz.";
    pub(crate) license_from_forge(repository)
        "Read from {repository}."
        "Gelesen aus {repository}.";
    pub(crate) license_from_manifest(license)
        "The licence file is not named by the forge, so the manifest decides: {license}."
        "Die Plattform benennt die Lizenzdatei nicht, daher entscheidet das Manifest: {license}.";
    pub(crate) remedy_license() as mend_license
        "Add an OSI-approved licence as a LICENSE file, and its SPDX expression to the manifest."
        "Eine OSI-anerkannte Lizenz als Datei LICENSE hinzufügen und ihren SPDX-Ausdruck ins \
         Manifest schreiben.";

    pub(crate) maintained(date)
        "Last activity on {date}."
        "Letzte Aktivität am {date}.";
    pub(crate) unmaintained()
        "No commit and no release in the last 365 days."
        "Kein Commit und kein Release in den letzten 365 Tagen.";
    pub(crate) last_commit(commit, date)
        "Last commit on the default branch: {commit}, {date}."
        "Letzter Commit im Hauptzweig: {commit}, {date}.";
    pub(crate) last_release(tag, date)
        "Last release: {tag}, {date}."
        "Letztes Release: {tag}, {date}.";
    pub(crate) no_commits()
        "The repository has no commits."
        "Das Repository hat keine Commits.";
    pub(crate) remedy_maintenance() as mend_maintenance
        "Commit to the default branch, or publish a release."
        "In den Hauptzweig committen oder ein Release veröffentlichen.";

    pub(crate) scorecard_score(score)
        "OpenSSF Scorecard gives {score} of 10."
        "OpenSSF Scorecard vergibt {score} von 10.";
    pub(crate) scorecard_dated(date)
        "Analysed on {date}."
        "Analysiert am {date}.";
    pub(crate) scorecard_at_commit(date, commit)
        "Analysed on {date}, at commit {commit}."
        "Analysiert am {date}, Commit {commit}.";
    pub(crate) scorecard_weak(name, score)
        "{name}: {score} of 10."
        "{name}: {score} von 10.";
    pub(crate) scorecard_absent()
        "OpenSSF Scorecard has no result for this repository."
        "OpenSSF Scorecard hat kein Ergebnis für dieses Repository.";
    pub(crate) remedy_scorecard_publish() as mend_scorecard_publish
        "Run the Scorecard action in the repository, with publish_results switched on."
        "Die Scorecard-Action im Repository ausführen, mit eingeschaltetem publish_results.";
    pub(crate) remedy_scorecard_raise() as mend_scorecard_raise
        "Raise the Scorecard result to 7.0, starting with its weakest checks."
        "Das Scorecard-Ergebnis auf 7,0 heben, beginnend bei den schwächsten Prüfungen.";
    pub(crate) package_belongs(package)
        "{package} is published under this repository's owner, or is listed as built from it."
        "{package} wird vom Eigentümer dieses Repositorys veröffentlicht oder ist als daraus \
         gebaut verzeichnet.";
}
