//! A command's words, sorted into options and operands.

/// Where a program stops looking for options of its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OptionsEnd {
    AtFirstOperand,
    AtDoubleDash,
}

#[derive(Default)]
pub(crate) struct Arguments {
    options: Vec<(String, Option<String>)>,
    pub(crate) operands: Vec<String>,
}

impl Arguments {
    /// None if the first operands are not these subcommands.
    ///
    /// `switches` are the flags without a value, separated by spaces. Every other flag takes one,
    /// so the value of an unknown flag, which may be a key, is never taken for a package.
    pub(crate) fn parse(
        words: &[String],
        mut subcommands: &[&str],
        switches: &str,
        end: OptionsEnd,
    ) -> Option<Self> {
        let mut parsed = Self::default();
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            if word == "--" {
                break;
            } else if let Some((flag, value)) = with_attached_value(word, switches) {
                parsed
                    .options
                    .push((flag.to_owned(), Some(value.to_owned())));
            } else if is_flag(word) {
                let value = words.next_if(|next| !is_switch(word, switches) && !is_flag(next));
                parsed.options.push((word.clone(), value.cloned()));
            } else if let [expected, later @ ..] = subcommands {
                subcommands = (word == expected).then_some(later)?;
            } else {
                parsed.operands.push(word.clone());
                if end == OptionsEnd::AtFirstOperand {
                    break;
                }
            }
        }
        parsed.operands.extend(words.cloned());
        subcommands.is_empty().then_some(parsed)
    }

    /// Each flag that has a value, with it.
    pub(crate) fn options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.options
            .iter()
            .filter_map(|(flag, value)| Some((flag.as_str(), value.as_deref()?)))
    }

    /// The values of these flags, which are separated by spaces.
    pub(crate) fn values<'a>(&'a self, flags: &'a str) -> impl Iterator<Item = &'a str> {
        self.options()
            .filter(|(flag, _)| lists(flags, flag))
            .map(|(_, value)| value)
    }

    pub(crate) fn value<'a>(&'a self, flags: &'a str) -> Option<&'a str> {
        self.values(flags).next()
    }
}

/// Whether a list that is separated by spaces has this word.
pub(crate) fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word.len() > 1
}

fn is_switch(flag: &str, switches: &str) -> bool {
    let is_short_switch = |letter| lists(switches, &format!("-{letter}"));
    flag.starts_with("--no-") || lists(switches, flag) || flag.chars().skip(1).all(is_short_switch)
}

/// `--flag=value`, `-f=value` or `-fvalue`.
fn with_attached_value<'a>(word: &'a str, switches: &str) -> Option<(&'a str, &'a str)> {
    if word.starts_with("--") {
        return word.split_once('=');
    }
    let (flag, value) = word.split_at_checked(2).filter(|_| is_flag(word))?;
    let is_attached = !value.is_empty() && !lists(switches, flag);
    is_attached.then(|| (flag, value.strip_prefix('=').unwrap_or(value)))
}
