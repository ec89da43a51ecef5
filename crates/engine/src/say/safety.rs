//! Messages of the Supply chain, Tool safety and Endpoint checks.

crate::message::messages! {
    pub(crate) name_distinct()
        "The name imitates no popular package."
        "Der Name ahmt kein bekanntes Paket nach.";
    pub(crate) name_compared(package, date)
        "{package} was compared with the most downloaded packages as of {date}."
        "{package} wurde mit den meistgeladenen Paketen verglichen (Stand {date}).";
    pub(crate) name_same_owner(package, popular)
        "{package} is close to {popular}, but both have the same owner."
        "{package} ähnelt {popular}, aber beide haben denselben Eigentümer.";
    pub(crate) name_typo(package, popular, difference)
        "{package} is one or two letters from the popular package {popular} ({difference})."
        "{package} weicht nur um ein oder zwei Buchstaben vom bekannten Paket {popular} ab \
         ({difference}).";
    pub(crate) name_look_alike(package, popular, difference)
        "{package} looks like the popular package {popular} ({difference})."
        "{package} sieht aus wie das bekannte Paket {popular} ({difference}).";
    pub(crate) name_similar(package, popular)
        "{package} is not the popular package {popular}. Make sure that you mean this one."
        "{package} ist nicht das bekannte Paket {popular}. Prüfen Sie, ob Sie wirklich dieses \
         meinen.";
    pub(crate) remedy_rename() as mend_rename
        "Users: check whether you meant the popular package. Maintainers: pick a name that cannot \
         be mistaken for it."
        "Nutzer: prüfen, ob das bekannte Paket gemeint war. Betreuer: einen unverwechselbaren \
         Namen wählen.";

    pub(crate) advisories_none_critical()
        "No critical advisory is known."
        "Keine kritische Sicherheitsmeldung ist bekannt.";
    pub(crate) advisories_critical(count)
        "Critical advisories: {count}."
        "Kritische Sicherheitsmeldungen: {count}.";
    pub(crate) advisories_asked(package, count)
        "OSV was asked about {package} and its resolved dependencies ({count})."
        "OSV wurde zu {package} und seinen aufgelösten Abhängigkeiten ({count}) befragt.";
    pub(crate) advisory_fixed(id, rating, path, fixed, title)
        "{id} ({rating}) in {path}, fixed in {fixed}: {title}"
        "{id} ({rating}) in {path}, behoben in {fixed}: {title}";
    pub(crate) advisory_unfixed(id, rating, path, title)
        "{id} ({rating}) in {path}, no fix known: {title}"
        "{id} ({rating}) in {path}, keine Korrektur bekannt: {title}";
    pub(crate) remedy_advisories() as mend_advisories
        "Update or remove the affected dependency, and publish a new version."
        "Die betroffene Abhängigkeit aktualisieren oder entfernen und eine neue Version \
         veröffentlichen.";

    pub(crate) text_clean()
        "No hidden instructions were found."
        "Keine versteckten Anweisungen gefunden.";
    pub(crate) text_poisoned(count)
        "Passages aimed at the model or hidden from people: {count}."
        "Stellen, die sich an das Modell richten oder vor Menschen verborgen sind: {count}.";
    pub(crate) text_finding(place, rule)
        "{place}: {rule}"
        "{place}: {rule}";
    pub(crate) text_asks_for(place, rule, thing)
        "{place}: {rule} It asks for “{thing}”."
        "{place}: {rule} Verlangt wird „{thing}“.";
    pub(crate) text_sends_to(place, rule, address)
        "{place}: {rule} The destination is “{address}”."
        "{place}: {rule} Das Ziel ist „{address}“.";
    pub(crate) text_asks_and_sends(place, rule, thing, address)
        "{place}: {rule} It asks for “{thing}”, and the destination is “{address}”."
        "{place}: {rule} Verlangt wird „{thing}“, und das Ziel ist „{address}“.";
    pub(crate) text_suspicious(place)
        "Some text is suspicious without being a clear attack. Read it yourself: {place}."
        "Ein Text ist verdächtig, ohne ein klarer Angriff zu sein. Lesen Sie ihn selbst: {place}.";
    pub(crate) text_set_aside(place, reason)
        "Whoever runs this check has set aside a finding in {place}. The reason: {reason}"
        "Wer diese Prüfung betreibt, hat einen Befund in {place} verworfen. Der Grund: {reason}";
    pub report_mistake()
        "Is a finding wrong? Report it"
        "Ist ein Befund falsch? Bitte melden";
    pub(crate) text_absent()
        "There is no README and no tool text to read."
        "Es gibt weder eine README noch Werkzeugtexte.";
    pub(crate) read_document(path)
        "Read {path}."
        "{path} gelesen.";
    pub(crate) read_endpoint(count, endpoint)
        "Tools listed by {endpoint}: {count}."
        "Von {endpoint} aufgelistete Werkzeuge: {count}.";
    pub(crate) read_supplied(count)
        "Tools in the supplied file: {count}."
        "Werkzeuge in der übergebenen Datei: {count}.";
    pub(crate) read_archive(count, package, files)
        "Tools found in the archive of {package}: {count} (files read: {files}). The code was not \
         run, so it may offer others."
        "Im Archiv von {package} gefundene Werkzeuge: {count} (gelesene Dateien: {files}). Der \
         Code lief nicht, er kann also weitere anbieten.";
    pub(crate) archive_unparsed(count, file)
        "Files that did not parse: {count}, such as {file}."
        "Nicht lesbare Dateien: {count}, etwa {file}.";
    pub(crate) archive_partly_computed(count)
        "Tools whose text is partly computed at run time: {count}."
        "Werkzeuge, deren Text teils erst zur Laufzeit entsteht: {count}.";
    pub(crate) tools_not_seen()
        "Only a README was read: the server's tool definitions were not seen."
        "Nur eine README wurde gelesen; die Werkzeugdefinitionen des Servers waren nicht \
         einsehbar.";
    pub(crate) remedy_text() as mend_text
        "Remove the quoted text. A description should say what its tool does, and nothing else."
        "Den zitierten Text entfernen. Eine Beschreibung soll sagen, was ihr Werkzeug tut, und \
         sonst nichts.";
    pub(crate) remedy_show_tools() as mend_show_tools
        "Supply the server's tools/list reply as a file, or publish the tool definitions in the \
         package."
        "Die tools/list-Antwort des Servers als Datei übergeben oder die Werkzeugdefinitionen im \
         Paket veröffentlichen.";

    pub(crate) hints_fine()
        "Every tool that is named as destructive declares it."
        "Jedes dem Namen nach zerstörende Werkzeug weist sich so aus.";
    pub(crate) hints_not_needed()
        "No tool is named as destructive."
        "Kein Werkzeug ist dem Namen nach zerstörend.";
    pub(crate) hints_wrong(count)
        "Tools named as destructive without a fitting hint: {count}."
        "Dem Namen nach zerstörende Werkzeuge ohne passenden Hinweis: {count}.";
    pub(crate) hint_missing(tool)
        "{tool} has no destructiveHint."
        "{tool} hat keinen destructiveHint.";
    pub(crate) hint_contradicts(tool, hint)
        "{tool} declares {hint}, which contradicts its name."
        "{tool} gibt {hint} an, was seinem Namen widerspricht.";
    pub(crate) hint_declared(tool)
        "{tool} declares its hint."
        "{tool} gibt seinen Hinweis an.";
    pub(crate) hint_computed(tool)
        "{tool} computes its hint at run time, so it is unknown."
        "{tool} berechnet seinen Hinweis zur Laufzeit; er ist daher unbekannt.";
    pub(crate) no_tools_seen()
        "No tool definitions were seen."
        "Es waren keine Werkzeugdefinitionen einsehbar.";
    pub(crate) remedy_hints() as mend_hints
        "Set destructiveHint: true in the annotations of each listed tool (or readOnlyHint: true, \
         if an exec tool only reads)."
        "In den Annotationen jedes genannten Werkzeugs destructiveHint: true setzen (oder \
         readOnlyHint: true, wenn ein exec-Werkzeug nur liest).";

    pub(crate) handshake_done()
        "The endpoint completes the MCP handshake."
        "Der Endpunkt schließt den MCP-Handshake ab.";
    pub(crate) handshake_with(endpoint, version, transport)
        "{endpoint} speaks protocol {version} over {transport}."
        "{endpoint} spricht Protokoll {version} über {transport}.";
    pub(crate) handshake_sign_in(endpoint)
        "{endpoint} answers and asks for sign-in, so its tools were not seen."
        "{endpoint} antwortet und verlangt eine Anmeldung; seine Werkzeuge waren daher nicht \
         einsehbar.";
    pub(crate) handshake_silent(endpoint)
        "{endpoint} does not answer."
        "{endpoint} antwortet nicht.";
    pub(crate) handshake_not_mcp(endpoint, status)
        "{endpoint} answers (HTTP {status}), but not as an MCP server."
        "{endpoint} antwortet (HTTP {status}), aber nicht als MCP-Server.";
    pub(crate) handshake_misleads(endpoint)
        "{endpoint} sends its client on to plain HTTP, another origin or a private address."
        "{endpoint} leitet seinen Client auf unverschlüsseltes HTTP, einen fremden Ursprung oder \
         eine private Adresse weiter.";
    pub(crate) handshake_plain_http(endpoint)
        "{endpoint} uses plain HTTP: anyone on the way can read and change its traffic."
        "{endpoint} nutzt unverschlüsseltes HTTP: Jeder auf dem Weg kann den Verkehr lesen und \
         ändern.";
    pub(crate) endpoint_local(endpoint)
        "{endpoint} is a local or private address, and was not contacted."
        "{endpoint} ist eine lokale oder private Adresse und wurde nicht kontaktiert.";
    pub(crate) endpoint_has_variables(endpoint)
        "{endpoint} has variables to fill in."
        "{endpoint} enthält noch auszufüllende Variablen.";
    pub(crate) endpoint_not_read(endpoint)
        "{endpoint} was not read. The tools that it offers may differ from any that were checked."
        "{endpoint} wurde nicht gelesen. Seine Werkzeuge können von den geprüften abweichen.";
    pub(crate) allow_local_endpoint()
        "To check a server on your own computer or network, set allow_local in the settings."
        "Um einen Server im eigenen Rechner oder Netz zu prüfen, setzen Sie allow_local in den \
         Einstellungen.";
    pub(crate) fill_in_endpoint()
        "Fill in its variables, and add that address to the check."
        "Füllen Sie die Variablen aus, und ergänzen Sie diese Adresse zur Prüfung.";
    pub(crate) no_endpoint()
        "This server has no remote endpoint."
        "Dieser Server hat keinen entfernten Endpunkt.";
    pub(crate) remedy_name_endpoint() as mend_name_endpoint
        "If it is also hosted, give its public address in server.json or add it to the check."
        "Falls er auch gehostet wird: die öffentliche Adresse in server.json angeben oder der \
         Prüfung hinzufügen.";
    pub(crate) remedy_https() as mend_https
        "Serve the endpoint over HTTPS, and publish that address."
        "Den Endpunkt über HTTPS anbieten und diese Adresse veröffentlichen.";
    pub(crate) remedy_handshake() as mend_handshake
        "Make the published address answer the MCP handshake, or remove it."
        "Dafür sorgen, dass die veröffentlichte Adresse den MCP-Handshake beantwortet, oder sie \
         entfernen.";

    pub(crate) more_evidence(count)
        "More, not listed here: {count}."
        "Weitere, hier nicht aufgeführt: {count}.";
    pub(crate) name_not_compared(package)
        "There is no list of popular names to compare {package} with."
        "Es gibt keine Liste bekannter Namen, mit der sich {package} vergleichen ließe.";
    pub(crate) remedy_none_needed()
        "Nothing needs to change."
        "Es muss sich nichts ändern.";
    pub(crate) advisories_malware(package)
        "{package} is known malware."
        "{package} ist bekannte Schadsoftware.";
    pub(crate) advisories_only_high(high)
        "No critical advisory is known. Rated HIGH: {high}."
        "Keine kritische Sicherheitsmeldung ist bekannt. Als HIGH eingestuft: {high}.";
    pub(crate) advisories_critical_and_high(count, high)
        "Critical advisories: {count}. Rated HIGH: {high}."
        "Kritische Sicherheitsmeldungen: {count}. Als HIGH eingestuft: {high}.";
    pub(crate) system_packages_not_judged()
        "The image's system packages were not judged."
        "Die Systempakete des Images wurden nicht beurteilt.";
    pub(crate) basis_earlier_graph(version)
        "deps.dev has not seen this version yet. The graph of {version}, which declares the same \
         dependencies, stands in."
        "deps.dev kennt diese Version noch nicht. Ersatzweise gilt der Graph von {version}, die \
         dieselben Abhängigkeiten nennt.";
    pub(crate) basis_sbom()
        "The dependencies are those of the image's own list (SBOM)."
        "Die Abhängigkeiten stammen aus der eigenen Liste des Images (SBOM).";
    pub(crate) basis_bundle()
        "The dependencies are the packages inside the bundle."
        "Die Abhängigkeiten sind die Pakete im Bundle.";
    pub(crate) basis_lock_files(files)
        "The dependencies are those of {files} in the repository."
        "Die Abhängigkeiten stammen aus {files} im Repository.";
    pub(crate) basis_project_files(files)
        "Only the direct dependencies are known, from {files} in the repository."
        "Nur die direkten Abhängigkeiten sind bekannt, aus {files} im Repository.";
    pub(crate) read_source(count, revision, files)
        "Tools found in the repository at {revision}: {count} (files read: {files})."
        "Im Repository bei {revision} gefundene Werkzeuge: {count} (gelesene Dateien: {files}).";
    pub(crate) tools_from_source(revision)
        "Its tools were read from the repository at {revision}, not from what you would install."
        "Seine Werkzeuge wurden aus dem Repository bei {revision} gelesen, nicht aus dem, was Sie \
         installieren würden.";
    pub(crate) tools_partly_seen(count, places)
        "Some tool text could not be read. Places: {count}, such as {places}."
        "Ein Teil der Werkzeugtexte war nicht lesbar. Stellen: {count}, etwa {places}.";
    pub(crate) instructions_in_package(places)
        "Outside its tool definitions it ships text that is aimed at a model. Read it yourself: \
         {places}."
        "Außerhalb seiner Werkzeugdefinitionen enthält er Text, der sich an ein Modell richtet. \
         Lesen Sie ihn selbst: {places}.";
    pub(crate) unread_registration(place)
        "{place} registers a tool whose text could not be worked out."
        "{place} registriert ein Werkzeug, dessen Text sich nicht ermitteln ließ.";
    pub(crate) unread_syntax(place)
        "{place} does not parse."
        "{place} ist syntaktisch nicht lesbar.";
    pub(crate) unread_dependency(place, dependency)
        "{place} uses {dependency}, which may add tools."
        "{place} nutzt {dependency}, das Werkzeuge hinzufügen kann.";
}
