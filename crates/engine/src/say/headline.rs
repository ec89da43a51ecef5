//! What someone about to install a server is told.

crate::message::messages! {
    pub(crate) advice_malware()
        "Do not install it. If you already have, remove it and change every key that it could \
         reach."
        "Nicht installieren. Falls schon geschehen: entfernen und jeden Schlüssel ändern, den er \
         erreichen konnte.";
    pub(crate) advice_poisoned()
        "Do not install it: its text tries to steer your assistant behind your back."
        "Nicht installieren: Sein Text versucht, Ihren Assistenten hinter Ihrem Rücken zu steuern.";
    pub(crate) advice_look_alike()
        "Do not install it before you have checked the name: it imitates a popular package."
        "Nicht installieren, bevor Sie den Namen geprüft haben: Er ahmt ein bekanntes Paket nach.";
    pub(crate) advice_critical()
        "Do not install this version: it brings a known critical flaw with it."
        "Diese Version nicht installieren: Sie bringt eine bekannte kritische Schwachstelle mit.";
    pub(crate) advice_plain_http()
        "Do not connect to it: anyone on the way can read and change what it says."
        "Nicht verbinden: Jeder auf dem Weg kann lesen und ändern, was er sagt.";
    pub(crate) advice_no_package()
        "Do not run this: no such package is published, and anyone could take the name."
        "Nicht ausführen: Dieses Paket ist nicht veröffentlicht, und jeder könnte den Namen \
         belegen.";
    pub(crate) advice_no_version()
        "Check the version and the name: this version is not published, so it could not be read."
        "Prüfen Sie Version und Namen: Diese Version ist nicht veröffentlicht und war daher nicht \
         zu lesen.";
    pub(crate) advice_no_repository()
        "Check the address: no public repository has it, so nothing is known of this server."
        "Prüfen Sie die Adresse: Kein öffentliches Repository hat sie; über diesen Server ist \
         daher nichts bekannt.";
    pub(crate) advice_endpoint_unread()
        "Its endpoint was not read, so nothing is known of the tools that it offers there."
        "Sein Endpunkt wurde nicht gelesen; über die Werkzeuge dort ist daher nichts bekannt.";
    pub(crate) advice_offline()
        "Nothing is known of this server yet."
        "Über diesen Server ist noch nichts bekannt.";
    pub(crate) advice_weak_and_open()
        "It falls short, and what could not be checked may hide more, so wait before you install \
         it."
        "Er hat Mängel, und im Ungeprüften kann sich mehr verbergen; warten Sie daher mit der \
         Installation.";
    pub(crate) advice_file_without_server()
        "It holds no code, no tools and no README. Check that it is the right file."
        "Sie enthält keinen Code, keine Werkzeuge und keine README. Ist es die richtige Datei?";
    pub(crate) left_open(checks)
        "That leaves open: {checks}."
        "Offen bleibt daher: {checks}.";
    pub(crate) advice_wait()
        "Wait before you install this version: it changed in a way that hijacked releases do. It \
         may well be honest."
        "Warten Sie mit dieser Version: Sie hat sich so verändert, wie es gekaperte Versionen tun. \
         Sie kann durchaus ehrlich sein.";
    pub(crate) advice_unconfirmed()
        "Make sure that this is the server you mean: anyone can name a repository, and this one \
         does not confirm it."
        "Vergewissern Sie sich, dass Sie diesen Server meinen: Jeder kann ein Repository nennen, \
         und dieses bestätigt ihn nicht.";
    pub(crate) advice_bad_provenance()
        "Ask its publisher before you install it: its proof of where it was built does not hold."
        "Fragen Sie vor der Installation den Herausgeber: Sein Herkunftsnachweis ist nicht \
         stichhaltig.";
    pub(crate) advice_instructions()
        "Read the quoted text before you install it: it gives orders to an assistant, and a tool \
         could pass it on."
        "Lesen Sie vor der Installation den zitierten Text: Er gibt einem Assistenten Befehle, und \
         ein Werkzeug könnte ihn weitergeben.";
    pub(crate) advice_unchecked()
        "What would run may not be what was checked, so install it only if you trust the rest too."
        "Was liefe, ist womöglich nicht das Geprüfte; nur installieren, wenn Sie auch dem Rest \
         vertrauen.";
    pub(crate) advice_weak()
        "No attack was found, but it falls short, so install it only if you trust its publisher."
        "Es wurde kein Angriff gefunden, aber er hat Mängel; nur installieren, wenn Sie dem \
         Herausgeber vertrauen.";
    pub(crate) advice_too_little()
        "Too little about it is public to judge, so install it only if you trust its publisher."
        "Über ihn ist zu wenig öffentlich, um zu urteilen; nur installieren, wenn Sie dem \
         Herausgeber vertrauen.";
    pub(crate) advice_incomplete()
        "Wait before you install it: part of the check could not be done."
        "Warten Sie mit der Installation: Ein Teil der Prüfung war nicht möglich.";
    pub(crate) advice_verified()
        "Its public data shows no obvious problem; give it only the access that it needs."
        "Seine öffentlichen Daten zeigen kein offensichtliches Problem; geben Sie ihm nur den \
         nötigen Zugriff.";
    pub(crate) advice_verified_with_warnings()
        "Its public data shows no obvious problem, but read the warnings before you install it."
        "Seine öffentlichen Daten zeigen kein offensichtliches Problem, aber lesen Sie vor der \
         Installation die Warnungen.";
    pub(crate) advice_file()
        "Only this file was judged; name its server to learn who publishes it and what it depends \
         on."
        "Nur diese Datei wurde beurteilt; nennen Sie ihren Server, um Herausgeber und \
         Abhängigkeiten zu prüfen.";
    pub(crate) advice_file_unread()
        "This file could not be read whole, so nothing is known of what it holds."
        "Diese Datei ließ sich nicht ganz lesen; über ihren Inhalt ist daher nichts bekannt.";
    pub(crate) cause_strict(warning)
        "Strict mode rejects it for a warning: {warning}."
        "Der strenge Modus lehnt ihn wegen einer Warnung ab: {warning}.";
    pub(crate) cause_practices(percent)
        "An outside rating of its development practices (OpenSSF Scorecard) gives it only \
         {percent} of 100."
        "Eine externe Bewertung seiner Arbeitsweise (OpenSSF Scorecard) gibt ihm nur {percent} \
         von 100.";
    pub(crate) cause_nothing_checked()
        "None of the checks had any data."
        "Keine der Prüfungen hatte Daten.";
    pub(crate) cause_only_checked(checks)
        "Only this could be checked: {checks}."
        "Nur dies ließ sich prüfen: {checks}.";
    pub(crate) add_repository()
        "If you know its repository, add that: under More options in the page, or with --repo."
        "Falls Sie sein Repository kennen, ergänzen Sie es: auf der Seite unter Weitere Optionen, \
         oder mit --repo.";
    pub(crate) add_token()
        "It shows its tools only after sign-in. In a terminal, --token-env names the variable that \
         holds your token."
        "Er zeigt seine Werkzeuge erst nach der Anmeldung. Im Terminal nennt --token-env die \
         Variable mit Ihrem Token.";
    pub(crate) add_tools()
        "To have its tools judged, add its tools/list reply as a file."
        "Damit seine Werkzeuge beurteilt werden, fügen Sie seine tools/list-Antwort als Datei \
         hinzu.";
    pub(crate) add_package()
        "If it is published as a package or an image, add that to the check."
        "Falls er als Paket oder Image veröffentlicht ist, fügen Sie dieses der Prüfung hinzu.";
    pub(crate) capabilities_unknown()
        "None of its code was read, so what it can do is not known."
        "Von seinem Code wurde nichts gelesen; was er kann, ist daher nicht bekannt.";
    pub(crate) capabilities_none_seen()
        "Its own code was not seen to run commands, write files or use the network. Its \
         dependencies were not read, so it may still do so."
        "In seinem eigenen Code waren keine Befehle, Schreibzugriffe oder Netzzugriffe zu sehen. \
         Seine Abhängigkeiten wurden nicht gelesen; er kann es also trotzdem tun.";
    pub(crate) capabilities_of_dependency()
        "This was seen in its own code and in what it hands over to. Its other dependencies were \
         not read, so it may do more."
        "Das war in seinem Code und in dem zu sehen, an den er übergibt. Seine übrigen \
         Abhängigkeiten wurden nicht gelesen; er kann also mehr tun.";
    pub(crate) capabilities_limits()
        "This was seen in its own code. Its dependencies were not read, so it may do more."
        "Das war in seinem eigenen Code zu sehen. Seine Abhängigkeiten wurden nicht gelesen; er \
         kann also mehr tun.";
    pub(crate) together_they_can(private, outside, sending)
        "Together these servers can read private data ({private}), take in outside content \
         ({outside}) and send data out ({sending}). An instruction planted in such content could \
         have your data sent away, so confirm their calls yourself, or do not use them together."
        "Zusammen können diese Server private Daten lesen ({private}), fremde Inhalte aufnehmen \
         ({outside}) und Daten versenden ({sending}). Eine dort versteckte Anweisung könnte Ihre \
         Daten abfließen lassen; bestätigen Sie ihre Aufrufe daher selbst, oder nutzen Sie sie \
         nicht zusammen.";
    pub(crate) unpinned_servers(servers)
        "These run whatever is newest, not the version that was checked: {servers}."
        "Bei diesen läuft stets das Neueste, nicht die geprüfte Version: {servers}.";
    pub(crate) unpinned_without_offer()
        "This runs whatever is newest, not the version that was checked."
        "So läuft stets das Neueste, nicht die geprüfte Version.";
    pub(crate) tally_unscored(checked, date)
        "{checked} of 100 points were checked on {date}."
        "{checked} von 100 Punkten wurden am {date} geprüft.";
    pub(crate) tally_unscored_strict(checked, date)
        "{checked} of 100 points were checked on {date}, in strict mode."
        "{checked} von 100 Punkten wurden am {date} geprüft, im strengen Modus.";
    pub(crate) tally(score, checked, date)
        "Score {score}, with {checked} of 100 points checked on {date}."
        "Wertung {score}, bei {checked} von 100 geprüften Punkten am {date}.";
    pub(crate) tally_strict(score, checked, date)
        "Score {score}, with {checked} of 100 points checked on {date}, in strict mode."
        "Wertung {score}, bei {checked} von 100 geprüften Punkten am {date}, im strengen Modus.";
}
