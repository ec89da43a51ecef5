//! What a maintainer pastes into a README or a docs site. The page and `mcp-vet badge` share it.

use crate::encode_component;

/// Where `mcp-vet badge` and its workflow put a badge, from the README's folder.
pub const BADGE_FOLDER: &str = ".mcp-vet";
/// The image in that folder.
pub const BADGE_FILE: &str = "badge.svg";

/// A badge's place in a document.
pub struct Snippets<'a> {
    /// The page's public address, where there is one.
    pub site: Option<&'a str>,
    /// The server.
    pub target: &'a str,
    /// The folder of the image. None if the site serves it.
    pub folder: Option<&'a str>,
}

impl Snippets<'_> {
    fn on_site(&self, path: &str) -> Option<String> {
        Some(format!("{}/{path}", self.site?.trim_end_matches('/')))
    }

    fn query(&self) -> String {
        format!("?target={}", encode_component(self.target))
    }

    fn link(&self) -> Option<String> {
        self.on_site(&self.query())
    }

    fn image(&self) -> String {
        let Some(folder) = self.folder else {
            let served = self.on_site(&format!("{BADGE_FILE}{}", self.query()));
            return served.unwrap_or_default();
        };
        let parts = folder.split(['/', '\\']).chain([BADGE_FILE]);
        let parts = parts.filter(|part| !matches!(*part, "" | "."));
        Vec::from_iter(parts.map(encode_component)).join("/")
    }

    /// For a README in Markdown.
    pub fn markdown(&self) -> String {
        let image = format!("![mcp-vet]({})", self.image());
        self.link()
            .map_or(image.clone(), |link| format!("[{image}]({link})"))
    }

    /// The command that writes the image, and keeps it fresh.
    pub fn command(&self) -> String {
        format!("mcp-vet badge {}", shell_words::quote(self.target))
    }

    /// Each format's name and its snippet.
    pub fn all(&self) -> [(&'static str, String); 4] {
        let (image, link) = (self.image(), self.link().unwrap_or_default());
        let html = format!(
            "<a href=\"{}\"><img src=\"{}\" alt=\"mcp-vet\"></a>",
            attribute(&link),
            attribute(&image)
        );
        let widget = format!(
            "<script src=\"{}\" async></script>\n<mcp-vet-badge target=\"{}\"></mcp-vet-badge>",
            attribute(&self.on_site("widget.js").unwrap_or_default()),
            attribute(self.target)
        );
        [
            ("Markdown", self.markdown()),
            ("HTML", html),
            (
                "reStructuredText",
                format!(".. image:: {image}\n   :target: {link}\n   :alt: mcp-vet"),
            ),
            ("Widget", widget),
        ]
    }
}

fn attribute(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('"', "&quot;")
        .replace('<', "&lt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hostile_target_stays_inside_its_link_its_attribute_and_its_argument() {
        let snippets = Snippets {
            site: Some("https://vet.example/"),
            target: "a)\"><b>",
            folder: None,
        };
        let [(_, markdown), _, _, (_, widget)] = snippets.all();
        let query = "?target=a%29%22%3E%3Cb%3E";
        assert_eq!(
            markdown,
            format!(
                "[![mcp-vet](https://vet.example/badge.svg{query})](https://vet.example/{query})"
            )
        );
        assert!(widget.ends_with("<mcp-vet-badge target=\"a)&quot;>&lt;b>\"></mcp-vet-badge>"));
        assert_eq!(snippets.command(), "mcp-vet badge 'a)\"><b>'");
    }

    #[test]
    fn a_file_needs_no_site() {
        let snippets = Snippets {
            site: None,
            target: "npm:tides",
            folder: Some("./my docs\\b/"),
        };
        assert_eq!(snippets.markdown(), "![mcp-vet](my%20docs/b/badge.svg)");
    }
}
