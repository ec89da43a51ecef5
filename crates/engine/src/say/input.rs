//! Messages about what the user gave. None quotes pasted text, which may hold secrets.

crate::message::messages! {
    pub input_empty()
        "Nothing was given. Try a repository such as https://github.com/owner/name."
        "Es wurde nichts angegeben. Zum Beispiel ein Repository wie \
         https://github.com/owner/name.";
    pub input_not_one_server()
        "This takes exactly one server: its repository, its package, its endpoint or its name in \
         the MCP Registry."
        "Hier ist genau ein Server anzugeben: sein Repository, sein Paket, sein Endpunkt oder sein \
         Name in der MCP Registry.";
    pub input_unrecognised()
        "This is no repository, package, command, endpoint or client configuration. Try \
         https://github.com/owner/name, npm:NAME or pypi:NAME."
        "Das ist weder Repository noch Paket, Befehl, Endpunkt oder Client-Konfiguration. Zum \
         Beispiel https://github.com/owner/name, npm:NAME oder pypi:NAME.";
    pub input_bad_package()
        "That is no valid package name. Try npm:@scope/name@1.2.0 or pypi:name."
        "Das ist kein gültiger Paketname. Zum Beispiel npm:@scope/name@1.2.0 oder pypi:name.";
    pub input_bad_repository()
        "This address names no repository. Try https://github.com/owner/name."
        "Diese Adresse nennt kein Repository. Zum Beispiel https://github.com/owner/name.";
    pub input_bad_endpoint()
        "That is no HTTP or HTTPS address. Try https://mcp.example.com/mcp."
        "Das ist keine HTTP- oder HTTPS-Adresse. Zum Beispiel https://mcp.example.com/mcp.";
    pub input_syntax(format, line, column, detail)
        "The {format} is broken at line {line}, column {column}: {detail}."
        "Das {format} ist in Zeile {line}, Spalte {column} fehlerhaft{detail:.0}.";
    pub input_config_empty()
        "This configuration lists no MCP server: its list is empty."
        "Diese Konfiguration nennt keinen MCP-Server: Ihre Liste ist leer.";
    pub input_no_servers()
        "This configuration lists no MCP server. They are expected under a key such as mcpServers \
         or servers."
        "Diese Konfiguration enthält keinen MCP-Server. Erwartet werden sie unter einem Schlüssel \
         wie mcpServers oder servers.";
    pub input_no_tools()
        "This is no tools/list reply: a list of tools, each with a name, is expected under the \
         key tools."
        "Das ist keine tools/list-Antwort: Erwartet wird unter dem Schlüssel tools eine Liste von \
         Werkzeugen, jedes mit name.";
    pub input_not_text()
        "This file is not text."
        "Diese Datei ist kein Text.";
    pub input_too_large(megabytes)
        "The input is larger than {megabytes} MB."
        "Die Eingabe ist größer als {megabytes} MB.";
    pub input_too_many_blocks(limit)
        "The text has more than {limit} code blocks. Paste the ones that install the server."
        "Der Text hat mehr als {limit} Codeblöcke. Bitte die einfügen, die den Server \
         installieren.";
    pub input_line(line)
        "Line {line} is no repository, package, command or endpoint. Try \
         https://github.com/owner/name."
        "Zeile {line} ist weder Repository noch Paket, Befehl oder Endpunkt. Zum Beispiel \
         https://github.com/owner/name.";
    pub input_one_server(count)
        "An added repository, package, endpoint or tools file belongs to one server, but {count} \
         were given."
        "Ein ergänztes Repository, Paket, ein Endpunkt oder eine Werkzeugdatei gehört zu einem \
         Server, angegeben wurden aber {count}.";
    pub settings_invalid(detail)
        "The settings are unusable: {detail}."
        "Die Einstellungen sind unbrauchbar: Ein Wert hat nicht die erwartete Form{detail:.0}.";
    pub file_damaged(detail)
        "This file is damaged or not from mcp-vet: {detail}."
        "Diese Datei ist beschädigt oder stammt nicht von mcp-vet{detail:.0}.";
    pub file_too_new(format)
        "This file has format {format}, which needs a newer mcp-vet."
        "Diese Datei hat Format {format} und braucht ein neueres mcp-vet.";
    pub file_without_facts()
        "This report was saved without its facts, so it cannot be judged again."
        "Dieser Bericht wurde ohne seine Fakten gespeichert und lässt sich daher nicht neu \
         beurteilen.";


    pub pick_registry(name)
        "Both npm and PyPI may have a package named {name}. Pick one."
        "Sowohl npm als auch PyPI führen womöglich ein Paket namens {name}. Bitte eines wählen.";
    pub pick_server(count)
        "This repository holds {count} servers."
        "Dieses Repository enthält {count} Server.";
    pub import_damaged(server)
        "The history of {server} is damaged in this file, and was not imported."
        "Der Verlauf von {server} ist in dieser Datei beschädigt und wurde nicht importiert.";
    pub import_too_new(server)
        "The history of {server} needs a newer mcp-vet, and was not imported."
        "Der Verlauf von {server} braucht ein neueres mcp-vet und wurde nicht importiert.";
    pub import_cut_short()
        "The file is cut short, so histories may be missing from its end."
        "Die Datei ist abgeschnitten; an ihrem Ende können also Verläufe fehlen.";
    pub import_of_report()
        "This is a saved report and no history. Drop it on the page to open it."
        "Das ist ein gespeicherter Bericht und kein Verlauf. Zum Öffnen auf die Seite ziehen.";
    pub input_file_empty(file)
        "{file} is empty."
        "{file} ist leer.";
    pub input_folder(folder)
        "{folder} is a folder. Give its package archive, its configuration or its repository's URL."
        "{folder} ist ein Ordner. Bitte sein Paketarchiv, seine Konfiguration oder die URL seines \
         Repositorys angeben.";
    pub input_folder_without_server(folder)
        "{folder} holds neither source code nor the manifest of a server."
        "{folder} enthält weder Quellcode noch das Manifest eines Servers.";
    pub input_saved_among_others()
        "A saved report is opened by itself, without other files."
        "Ein gespeicherter Bericht wird für sich geöffnet, ohne weitere Dateien.";
    pub settings_unknown_key(key, known)
        "The settings have an unknown key, {key}. Known are: {known}."
        "Die Einstellungen enthalten einen unbekannten Schlüssel, {key}. Bekannt sind: {known}.";
    pub settings_bad_set_aside(server, key)
        "The entry of set_aside for {server} has no usable {key}. It needs a target, the 64 digits \
         of the finding's digest, and a reason."
        "Der Eintrag von set_aside für {server} hat kein brauchbares Feld {key}. Er braucht ein \
         Ziel, die 64 Stellen der Prüfsumme des Befunds und einen Grund.";
    pub settings_bad_address(key)
        "In the settings, {key} must be an HTTPS URL, or HTTP on loopback."
        "In den Einstellungen muss {key} eine HTTPS-URL sein, oder HTTP auf Loopback.";
}
