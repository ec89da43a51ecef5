//! Messages about sources that failed.

crate::message::messages! {
    pub(crate) source_timed_out(source)
        "{source} did not answer in time."
        "{source} hat nicht rechtzeitig geantwortet.";
    pub(crate) source_unreachable(source)
        "{source} could not be reached."
        "{source} war nicht erreichbar.";
    pub(crate) source_offline(source)
        "{source} could not be asked: there is no connection."
        "{source} ließ sich nicht befragen: Es besteht keine Verbindung.";
    pub(crate) no_connection()
        "This computer has no connection. Try again once it has one."
        "Dieser Rechner hat keine Verbindung. Bitte erneut versuchen, sobald er eine hat.";
    pub(crate) source_needs_proxy(source)
        "The browser could not read the reply of {source}, and this site has no proxy."
        "Der Browser konnte die Antwort von {source} nicht lesen, und diese Seite hat keinen \
         Proxy.";
    pub(crate) proxy_failed(source)
        "This site's proxy failed to ask {source}."
        "Der Proxy dieser Seite konnte {source} nicht befragen.";
    pub(crate) source_status(source, status)
        "{source} answered with HTTP {status}."
        "{source} antwortete mit HTTP {status}.";
    pub(crate) source_limited(source)
        "The rate limit of {source} is used up."
        "Das Abfragelimit von {source} ist aufgebraucht.";
    pub(crate) source_limited_until(source, time)
        "The rate limit of {source} is used up. It resets at {time}."
        "Das Abfragelimit von {source} ist aufgebraucht. Es wird zurückgesetzt: {time}.";
    pub(crate) source_bad_reply(source)
        "{source} sent a reply of an unexpected shape."
        "{source} sandte eine Antwort in unerwarteter Form.";
    pub(crate) source_too_large(source)
        "{source} sent more than the limits allow, so not all was read."
        "{source} sandte mehr, als die Grenzen erlauben; daher wurde nicht alles gelesen.";
    pub(crate) source_refused(source)
        "{source} pointed to an address that is not public, or not HTTPS."
        "{source} verwies auf eine Adresse, die nicht öffentlich oder nicht HTTPS ist.";
    pub(crate) graph_missing()
        "deps.dev has no complete dependency graph of this version. New versions take some hours."
        "deps.dev hat keinen vollständigen Abhängigkeitsgraphen dieser Version. Bei neuen \
         Versionen dauert das einige Stunden.";
    pub(crate) package_not_indexed(source)
        "{source} does not know this package. It is new, or its name is misspelt."
        "{source} kennt dieses Paket nicht. Es ist neu, oder sein Name ist falsch geschrieben.";
    pub(crate) attestation_unknown()
        "The attestation is of a kind that cannot be verified here."
        "Der Nachweis ist von einer Art, die sich hier nicht prüfen lässt.";
    pub(crate) reader_failed()
        "The code that reads archives and attestations did not load or did not finish."
        "Der Code, der Archive und Nachweise liest, wurde nicht geladen oder nicht fertig.";
    pub(crate) archive_wrong_digest()
        "The archive does not have the digest that the registry records."
        "Das Archiv hat nicht die Prüfsumme, die die Registry verzeichnet.";
    pub(crate) archive_too_large(megabytes)
        "The archive is larger than {megabytes} MB."
        "Das Archiv ist größer als {megabytes} MB.";
    pub(crate) archive_unpacks_too_large(megabytes)
        "The archive unpacks to more than {megabytes} MB."
        "Das Archiv ist entpackt größer als {megabytes} MB.";
    pub(crate) archive_needs_too_much_memory(megabytes)
        "Reading this code would take more than {megabytes} MB of memory."
        "Diesen Code zu lesen bräuchte mehr als {megabytes} MB Speicher.";
    pub(crate) archive_too_many_files(count)
        "The archive holds more than {count} files."
        "Das Archiv enthält mehr als {count} Dateien.";
    pub(crate) archive_file_too_large(file)
        "{file} in the archive is too large to read."
        "{file} im Archiv ist zu groß zum Lesen.";
    pub(crate) archive_too_deep(file)
        "{file} in the archive nests too deeply or is too complex to read."
        "{file} im Archiv ist zu tief verschachtelt oder zu komplex.";
    pub(crate) archive_damaged(detail)
        "The archive cannot be unpacked ({detail})."
        "Das Archiv ist beschädigt und lässt sich nicht entpacken{detail:.0}.";

    pub(crate) retry_soon()
        "Try again in a few minutes."
        "In einigen Minuten erneut versuchen.";
    pub(crate) retry_tomorrow()
        "Try again tomorrow."
        "Morgen erneut versuchen.";
    pub(crate) retry_at(time)
        "Try again at {time}."
        "Erneut versuchen: {time}.";
    pub(crate) retry_with_token(time)
        "Try again at {time}, or give a GitHub token."
        "Erneut versuchen: {time}, oder ein GitHub-Token angeben.";
    pub(crate) retry_elsewhere()
        "Use the command line, or a site with a proxy."
        "Die Kommandozeile oder eine Seite mit Proxy verwenden.";
    pub(crate) retry_after_change()
        "Trying again will not help until the publisher changes this."
        "Ein neuer Versuch hilft erst, wenn der Herausgeber dies ändert.";

    pub(crate) limit_of_time(seconds)
        "A check ends within {seconds} seconds."
        "Eine Prüfung endet binnen {seconds} Sekunden.";
    pub(crate) limit_of_archives(packed, unpacked, files)
        "An archive may have {packed} MB, and unpack to {unpacked} MB in {files} files."
        "Ein Archiv darf {packed} MB groß sein, entpackt {unpacked} MB in {files} Dateien.";
    pub(crate) limit_of_endpoints(megabytes, entries, pages)
        "An endpoint may send {megabytes} MB, in lists of up to {entries} entries on {pages} \
         pages."
        "Ein Endpunkt darf {megabytes} MB senden, in Listen mit bis zu {entries} Einträgen auf \
         {pages} Seiten.";

    pub source_healthy(source)
        "{source} answers as expected."
        "{source} antwortet wie erwartet.";
    pub sources_healthy(count)
        "All {count} sources answer as expected."
        "Alle {count} Quellen antworten wie erwartet.";
    pub sources_broken(broken, count, names)
        "{broken} of {count} sources do not work: {names}."
        "{broken} von {count} Quellen funktionieren nicht: {names}.";
    pub source_down(source)
        "{source} does not answer: it is down, or blocked on this network."
        "{source} antwortet nicht: ausgefallen oder in diesem Netz gesperrt.";
    pub source_answer_unreadable(source)
        "{source} sent a reply that a browser may not read. It is failing, or sends no CORS \
         headers; mcp-vet doctor tells which."
        "{source} sandte eine Antwort, die ein Browser nicht lesen darf. Die Quelle ist gestört \
         oder sendet keine CORS-Header; mcp-vet doctor klärt das.";
    pub proxy_refuses()
        "Something answers there, but not this site. Check the proxy's address, that it runs, and \
         that --allow-origin names this site."
        "Dort antwortet etwas, aber nicht dieser Seite. Bitte prüfen, ob die Adresse des Proxys \
         stimmt, ob er läuft und ob --allow-origin diese Seite nennt.";
    pub proxy_status(status)
        "It answered with HTTP {status}, and not as the proxy does. Check its address, and that \
         it runs."
        "Er antwortete mit HTTP {status} und nicht wie der Proxy. Bitte prüfen, ob seine Adresse \
         stimmt und ob er läuft.";
    pub(crate) token_refused(source)
        "{source} refused the token."
        "{source} hat das Token abgelehnt.";
    pub(crate) retry_other_token()
        "Give a valid token, or none."
        "Ein gültiges Token angeben, oder gar keines.";
    pub(crate) dependencies_unlisted()
        "Neither the package nor a lock file in its repository says what it depends on."
        "Weder das Paket noch eine Lock-Datei in seinem Repository sagt, wovon es abhängt.";
}
