//! Which view the address asks for. An address can start a check, but never carries a result.

use mcp_vet_engine::encode_component;

/// Static hosts refuse much longer addresses.
const LINK_BYTES: usize = 7000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Route {
    #[default]
    Home,
    Check {
        target: String,
        strict: bool,
        /// Whether it was made of a configuration or with a lock file, which it does not carry.
        is_partial: bool,
    },
    Demo {
        id: String,
        strict: bool,
    },
    /// All stored servers, or the one with this target.
    History(Option<String>),
    /// The watch folder, or the server in this folder of it.
    Directory(Option<String>),
    Method,
    Sources,
}

impl Route {
    /// The check of a target.
    pub fn check(target: String, strict: bool) -> Self {
        Self::Check {
            target,
            strict,
            is_partial: false,
        }
    }

    /// `parameter` reads a decoded value of the query.
    pub fn from_query(parameter: impl Fn(&str) -> Option<String>) -> Self {
        let strict = parameter("strict").is_some_and(|value| {
            !matches!(value.to_lowercase().as_str(), "false" | "0" | "no" | "off")
        });
        match (
            parameter("view").as_deref(),
            parameter("target"),
            parameter("demo"),
        ) {
            (Some("history"), ..) => Self::History(parameter("server")),
            (Some("directory"), ..) => Self::Directory(parameter("server")),
            (Some("method"), ..) => Self::Method,
            (Some("sources"), ..) => Self::Sources,
            (_, Some(target), _) => Self::Check {
                target,
                strict,
                is_partial: parameter("partial").is_some(),
            },
            (_, _, Some(id)) => Self::Demo { id, strict },
            _ => Self::Home,
        }
    }

    /// The address, relative to the page.
    pub fn href(&self) -> String {
        let strictly = |strict: &bool| if *strict { "&strict" } else { "" };
        let server = |server: &Option<String>| {
            server
                .as_ref()
                .map(|server| format!("&server={}", encode_component(server)))
                .unwrap_or_default()
        };
        match self {
            Self::Home => "?".to_owned(),
            Self::Check {
                target,
                strict,
                is_partial,
            } => {
                let partial = if *is_partial { "&partial" } else { "" };
                format!(
                    "?target={}{}{partial}",
                    encode_component(target),
                    strictly(strict)
                )
            }
            Self::Demo { id, strict } => {
                format!("?demo={}{}", encode_component(id), strictly(strict))
            }
            Self::History(target) => format!("?view=history{}", server(target)),
            Self::Directory(folder) => format!("?view=directory{}", server(folder)),
            Self::Method => "?view=method".to_owned(),
            Self::Sources => "?view=sources".to_owned(),
        }
    }

    pub fn fits_in_a_link(&self) -> bool {
        self.href().len() <= LINK_BYTES
    }

    /// Routes with the same section share an entry in the navigation.
    pub fn section(&self) -> Self {
        match self {
            Self::Check { .. } | Self::Demo { .. } => Self::Home,
            Self::History(_) => Self::History(None),
            Self::Directory(_) => Self::Directory(None),
            other => other.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Route;

    #[test]
    fn strict_mode_is_on_unless_its_value_says_no() {
        let values = [
            None,
            Some(""),
            Some("true"),
            Some("1"),
            Some("False"),
            Some("0"),
        ];
        let is_strict = values.map(|value| {
            let route = Route::from_query(|name| match name {
                "target" => Some("a/b".to_owned()),
                "strict" => value.map(str::to_owned),
                _ => None,
            });
            matches!(route, Route::Check { strict: true, .. })
        });
        assert_eq!(is_strict, [false, true, true, true, false, false]);
    }
}
