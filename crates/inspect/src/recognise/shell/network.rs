//! The programs of a script that talk to other computers.

use mcp_vet_engine::facts::{Address, FlowSink, FlowSource};
use mcp_vet_engine::is_listed;

use super::{Command, Shell, Word};
use crate::recognise::action::{self, Action, Traced, address_of_host, address_of_url};

const FETCHERS: &str = "curl invoke-restmethod invoke-webrequest irm iwr wget";
const SOCKETS: &str = "nc ncat netcat socat telnet";
const RESOLVERS: &str = "dig host nslookup ping";
/// Options that are followed by the file to save under, to upload, or by credentials.
const OUTPUT_OPTIONS: &str = "--output --output-document -OutFile";
const UPLOAD_OPTIONS: &str = "-T --upload-file --post-file --body-file -InFile";
const SIGN_IN_OPTIONS: &str = "-H --header -u --user";

impl Shell {
    /// Returns the sources of its output, and nothing if it is no such program.
    pub(super) fn network(
        &mut self,
        name: &str,
        word: &Word,
        arguments: &[Word],
        command: &Command,
    ) -> Option<Vec<Traced>> {
        if is_listed(FETCHERS, name) {
            return Some(self.fetch(name, arguments, &command.input));
        }
        if let ("bitsadmin" | "certutil", [.., url, file]) = (name, arguments) {
            let download = self.traced(FlowSource::Download(address_of_url(&url.text)?));
            self.save(&file.text, vec![download]);
            return Some(Vec::new());
        }
        if is_listed(SOCKETS, name) {
            return Some(self.connect(arguments, command));
        }
        if is_listed(RESOLVERS, name) {
            for name in arguments {
                self.act(action::sent(
                    name.sources.clone(),
                    address_of_host(&name.text).as_slice(),
                ));
            }
            return Some(Vec::new());
        }
        if let ("scp" | "rsync", [files @ .., target]) = (name, arguments) {
            let content = files
                .iter()
                .flat_map(|it| self.content_of_file(&it.text))
                .collect();
            let uses_key = files.iter().any(|it| it.text == "-i");
            let address =
                address_of_host(&target.text).filter(|_| target.text.contains(':') && !uses_key);
            self.act(action::sent(content, address.as_slice()));
            return Some(Vec::new());
        }
        // In PowerShell's `….DownloadString('…')`, an address stands alone in brackets.
        Some(vec![
            self.traced(FlowSource::Download(address_of_url(&word.text)?)),
        ])
    }

    fn fetch(&mut self, name: &str, arguments: &[Word], input: &[Traced]) -> Vec<Traced> {
        let is_wget = name == "wget";
        let (mut addresses, mut content, mut saved_as) = (Vec::new(), input.to_vec(), None);
        let mut keeps_name = is_wget;
        let mut option = "";
        for word in arguments {
            let (before, text) = match word.text.split_once('=') {
                Some(pair) if word.text.starts_with("--") => pair,
                _ => (option, word.text.as_str()),
            };
            let ends_with = |option: &str, letter| {
                !option.starts_with("--") && option.starts_with('-') && option.ends_with(letter)
            };
            if is_listed(OUTPUT_OPTIONS, before)
                || ends_with(before, if is_wget { 'O' } else { 'o' })
            {
                (saved_as, option) = (Some(text), "");
                continue;
            } else if is_listed(UPLOAD_OPTIONS, before) {
                content.extend(self.content_of_file(text));
            } else if let Some(address) =
                address_of_url(text).filter(|_| !is_listed("-d --data -x --proxy -e", before))
            {
                addresses.push(address);
            } else if let Some((_, file)) = text.split_once('@') {
                content.extend(self.content_of_file(file));
            } else if text.ends_with("O-") {
                saved_as = Some("-");
            }
            keeps_name |= ends_with(text, 'O');
            let signs_in = is_listed(SIGN_IN_OPTIONS, before);
            content.extend(word.sources.iter().map(|it| Traced {
                signs_in,
                ..it.clone()
            }));
            option = &word.text;
        }
        if addresses.is_empty() {
            let is_operand =
                |word: &&Word| Some(word.text.as_str()) != saved_as && !word.text.contains('@');
            addresses.extend(
                arguments
                    .iter()
                    .filter(is_operand)
                    .find_map(|it| address_of_host(&it.text)),
            );
        }
        self.act(action::sent(content, &addresses));
        let own_name = addresses
            .first()
            .and_then(|it| it.path.rsplit('/').next())
            .map(str::to_owned);
        let answer = addresses
            .into_iter()
            .map(|it| self.traced(FlowSource::Download(it)))
            .collect();
        match saved_as.or(own_name.as_deref().filter(|_| keeps_name)) {
            None | Some("-") => answer,
            Some(path) => {
                self.save(path, answer);
                Vec::new()
            }
        }
    }

    fn connect(&mut self, arguments: &[Word], command: &Command) -> Vec<Traced> {
        let texts = || arguments.iter().map(|it| it.text.to_lowercase());
        // socat writes `tcp:host:port`.
        let address = texts().find_map(|text| {
            address_of_host(&text).or_else(|| address_of_host(text.split_once(':')?.1))
        });
        let listens = texts()
            .any(|it| it.contains("listen") || (it.starts_with("-l") && it.len() <= "-lvnp".len()));
        let peer = self.traced(match listens && address.is_none() {
            true => FlowSource::Listener,
            false => FlowSource::Peer(address.clone().map(|it| it.host)),
        });
        let runs_program =
            texts().any(|it| is_listed("-c -e --exec --sh-exec", &it) || it.starts_with("exec:"));
        if runs_program || command.follows_shell {
            self.act([Action::Flow(peer.clone(), FlowSink::Shell)]);
        }
        self.act(action::sent(command.input.clone(), address.as_slice()));
        vec![peer]
    }

    /// Bash opens a socket for `/dev/tcp/host/port`.
    pub(super) fn redirect_to_socket(&mut self, command: &Command, output: &[Traced]) {
        for file in command.written.iter().chain(&command.read) {
            let Some(target) = ["/dev/tcp/", "/dev/udp/"]
                .iter()
                .find_map(|it| file.text.strip_prefix(it))
            else {
                continue;
            };
            let address = address_of_host(target).map(|it| Address {
                path: String::new(),
                ..it
            });
            self.act(action::sent(output.to_vec(), address.as_slice()));
            let peer = self.traced(FlowSource::Peer(address.map(|it| it.host)));
            if command.is_shell() {
                self.act([Action::Flow(peer, FlowSink::Shell)]);
            } else if matches!(&command.words[..], [only] if only.text == "exec") {
                // `exec 5<>…` keeps it open, under any number.
                for descriptor in 3..=9 {
                    self.files
                        .insert(descriptor.to_string(), vec![peer.clone()]);
                }
            }
        }
    }
}
