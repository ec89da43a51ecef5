//! A target a line: names, addresses and commands, clients' `mcp add` commands among them.

use mcp_vet_engine::{Message, Subject, Unfollowed, UnfollowedKind, say};

use crate::launch::shell::{self, Dialect, Script};
use crate::launch::{self, Started, Surroundings, places};
use crate::plugin_command::Plugins;
use crate::setup::Entry;
use crate::{client_command, install_link, shown, text, word};

/// The lines so far. A command can prepare for those on later lines.
#[derive(Default)]
struct Lines {
    surroundings: Surroundings,
    subjects: Vec<Subject>,
    plugins: Plugins,
    /// What lines without a server have done that is not followed, and what to say of it alone.
    preparations: Vec<Unfollowed>,
    unchecked: Vec<Subject>,
}

/// Comments and blank lines are passed over.
pub(crate) fn resolve(text: &str) -> Result<Vec<Subject>, Message> {
    let (lines, mut read) = (text::logical_lines(text), Lines::default());
    for (number, line) in &lines {
        read.line(line).map_err(|reason| match lines.len() {
            1 => reason,
            _ => say::input_line(number),
        })?;
    }
    read.surroundings.move_clones(&mut read.subjects);
    let mut is_told = false;
    for launched in read.subjects.iter_mut().filter(|it| it.setup.is_some()) {
        launch::withhold(launched, &read.preparations);
        is_told |= launched.is_checkable();
    }
    read.subjects
        .extend(read.unchecked.into_iter().filter(|_| !is_told));
    read.subjects.extend(read.plugins.subjects());
    Some(read.subjects)
        .filter(|subjects| !subjects.is_empty())
        .ok_or_else(say::input_unrecognised)
}

impl Lines {
    fn line(&mut self, line: &str) -> Result<(), Message> {
        if let Some(servers) = install_link::servers(word::unwrap(line)) {
            self.subjects.extend(servers);
            return Ok(());
        }
        // `name==1.0` is a package, and `NAME=value` prepares a command.
        let sets_variable =
            shell::assignment(line).is_some_and(|(_, value)| !value.starts_with('='));
        if let Some(subject) = word::resolve(line).filter(|_| !sets_variable) {
            self.subjects.push(subject?);
            return Ok(());
        }
        let count = |lines: &Self| lines.subjects.len() + lines.plugins.count();
        let known = count(self);
        let read = self.commands(line);
        // A sentence may start with a word that is also a command.
        match word::repositories_in(line).filter(|_| count(self) == known) {
            Some(linked) => self.subjects.extend(linked),
            None => read?,
        }
        Ok(())
    }

    fn commands(&mut self, line: &str) -> Result<(), Message> {
        let script = Script::parse(line, Dialect::Pasted);
        if let [words] = script.commands.as_slice()
            && let [quoted] = words.as_slice()
            && quoted.len() < line.len()
            && quoted.contains(' ')
            && !places::is_path(quoted)
            && shell::assignment(quoted).is_none()
        {
            return self.commands(quoted);
        }
        let (mut entry, mut started) = (Entry::default(), Started::from(script.unfollowed));
        let (mut added, mut is_script) = (Vec::new(), false);
        for words in script.commands {
            let is_assignment = |word: &&String| shell::assignment(word).is_some();
            let command = &words[words.iter().take_while(is_assignment).count()..];
            if self.plugins.read(command) {
                is_script = true;
                continue;
            }
            if let Some(servers) = client_command::servers(command, &self.surroundings) {
                added.extend(servers?);
                is_script = true;
                continue;
            }
            is_script |= command.first().is_none_or(|first| self.is_program(first));
            started = started.and(self.surroundings.command(&words));
            entry
                .words
                .extend((!entry.words.is_empty()).then(|| "&&".to_owned()));
            entry.words.extend(words);
        }
        if !is_script {
            return Err(say::input_unrecognised());
        }
        shown::hide_pieces_of_values(&mut started.unfollowed, line);
        for server in &mut added {
            launch::withhold(server, &started.unfollowed);
        }
        let is_local = |part: &Unfollowed| part.kind == UnfollowedKind::LocalCode;
        let is_own_server = started.unfollowed.iter().any(is_local) || started.reason.is_some();
        let found = entry.subjects(&started);
        if started.servers.is_empty() && (!is_own_server || self.surroundings.has_own_code) {
            self.preparations.extend(started.unfollowed);
            self.unchecked.extend(found);
        } else {
            self.subjects.extend(found);
        }
        self.subjects.extend(added);
        Ok(())
    }

    /// Unlike a configuration's command, a pasted line may be no command at all.
    fn is_program(&self, word: &str) -> bool {
        places::is_path(word)
            || launch::is_known(word)
            || word.starts_with("$env:")
            || self.surroundings.is_installed(word)
    }
}
