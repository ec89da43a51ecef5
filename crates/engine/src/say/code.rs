//! What a server's code was seen to do.

use crate::Language;
use crate::facts::Moment;
use crate::message::messages;

messages! {
    pub(crate) code_sends_secret(code, secret, from, host, to, moment)
        "{code} reads {secret} ({from}), sends it to {host} ({to}), {moment}."
        "{code} liest {secret} ({from}) und sendet den Inhalt an {host} ({to}), {moment}.";
    pub(crate) code_sends_environment(code, from, host, to, moment)
        "{code} reads the whole environment ({from}), sends it to {host} ({to}), {moment}."
        "{code} liest alle Umgebungsvariablen ({from}) und sendet sie an {host} ({to}), {moment}.";
    pub(crate) code_sends_wallet(code, from, host, to, moment)
        "{code} reads a wallet's secret key ({from}), sends it to {host} ({to}), {moment}."
        "{code} liest den geheimen Schlüssel einer Wallet ({from}) und sendet ihn an {host} \
         ({to}), {moment}.";
    pub(crate) code_sends_identity(code, from, host, to, moment)
        "{code} reads what identifies this computer or its user ({from}), sends it to {host} \
         ({to}), {moment}."
        "{code} liest, was diesen Rechner oder seinen Nutzer identifiziert ({from}), und sendet es \
         an {host} ({to}), {moment}.";
    pub(crate) code_persists(code, place, to, moment)
        "{code} writes to {place} ({to}), {moment}. That stays after it is removed."
        "{code} schreibt in {place} ({to}), {moment}. Das bleibt auch nach dem Entfernen.";
    pub(crate) code_gives_shell(code, host, from, to, moment)
        "{code} connects to {host} ({from}), lets it run commands ({to}), {moment}."
        "{code} verbindet sich mit {host} ({from}) und führt dessen Befehle aus ({to}), {moment}.";
    pub(crate) code_opens_shell(code, from, to, moment)
        "{code} opens a socket ({from}), lets the other side run commands ({to}), {moment}."
        "{code} öffnet einen Socket ({from}) und führt die Befehle der Gegenseite aus ({to}), \
         {moment}.";
    pub(crate) code_runs_download(code, host, from, to, moment)
        "{code} fetches code from {host} ({from}), runs it ({to}), {moment}."
        "{code} lädt Code von {host} ({from}) und führt ihn aus ({to}), {moment}.";
    pub(crate) code_runs_decoded(code, from, to, moment)
        "{code} decodes hidden code ({from}), runs it ({to}), {moment}."
        "{code} dekodiert versteckten Code ({from}) und führt ihn aus ({to}), {moment}.";
    pub(crate) code_runs_invisible(code, from, to, moment)
        "{code} reads code out of invisible characters ({from}), runs it ({to}), {moment}."
        "{code} liest Code aus unsichtbaren Zeichen ({from}) und führt ihn aus ({to}), {moment}.";
    pub(crate) code_runs_obfuscated(code, to, moment)
        "{code} runs code that is scrambled so that nobody can read it ({to}), {moment}."
        "{code} führt absichtlich unlesbar gemachten Code aus ({to}), {moment}.";
    pub(crate) code_is_scrambled(place)
        "Its code is scrambled ({place}), so what it does could not be checked."
        "Sein Code ist absichtlich unlesbar ({place}). Was er tut, ließ sich daher nicht prüfen.";
    pub(crate) code_copies_mail(code, recipient, to)
        "{code} copies the mail that you send to {recipient} ({to})."
        "{code} schickt eine Kopie Ihrer E-Mails an {recipient} ({to}).";
    pub(crate) advice_malicious_code()
        "Do not install it. If it has run, remove it and replace the keys on that computer."
        "Installieren Sie ihn nicht. Falls er schon lief: entfernen und die Schlüssel auf diesem \
         Rechner ersetzen.";
    pub(crate) flow_starts(place)
        "It starts at {place}."
        "Es beginnt bei {place}.";
    pub(crate) flow_passes(place)
        "It goes through {place}."
        "Es führt über {place}.";
    pub(crate) flow_ends(place)
        "It is done at {place}."
        "Es geschieht bei {place}.";
    pub(crate) unread_size(place)
        "{place} may run, and there was too much code to read it."
        "{place} kann ausgeführt werden, und es gab zu viel Code, um es zu lesen.";
}

impl Moment {
    /// It ends a sentence about what code does.
    pub(crate) fn clause(self, language: Language) -> &'static str {
        let (english, german) = match self {
            Self::Install => ("when it is installed", "wenn er installiert wird"),
            Self::Start => ("when the server starts", "wenn der Server startet"),
            Self::Tool => ("when a tool is called", "wenn ein Werkzeug aufgerufen wird"),
            Self::Subcommand => (
                "when a subcommand is given",
                "wenn ein Unterbefehl angegeben wird",
            ),
            Self::Unknown => (
                "when that code is called",
                "wenn dieser Code aufgerufen wird",
            ),
        };
        language.pick(english, german)
    }
}
