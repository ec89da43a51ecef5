//! What a maintainer pastes into a README or a docs site.

use mcp_vet_engine::encode_component;

/// Each format's name and its snippet. `site` ends in a slash; with `is_live` it serves badges
/// itself.
pub fn snippets(site: &str, target: &str, is_live: bool) -> [(&'static str, String); 4] {
    let query = format!("?target={}", encode_component(target));
    let link = format!("{site}{query}");
    let image = if is_live {
        format!("{site}badge.svg{query}")
    } else {
        "badge.svg".to_owned()
    };
    let attribute = |text: &str| {
        text.replace('&', "&amp;")
            .replace('"', "&quot;")
            .replace('<', "&lt;")
    };
    let widget = format!(
        "<script src=\"{}widget.js\" async></script>\n<mcp-vet-badge target=\"{}\"></mcp-vet-badge>",
        attribute(site),
        attribute(target)
    );
    [
        ("Markdown", format!("[![mcp-vet]({image})]({link})")),
        (
            "HTML",
            format!(
                "<a href=\"{}\"><img src=\"{}\" alt=\"mcp-vet\"></a>",
                attribute(&link),
                attribute(&image)
            ),
        ),
        (
            "reStructuredText",
            format!(".. image:: {image}\n   :target: {link}\n   :alt: mcp-vet"),
        ),
        ("Widget", widget),
    ]
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hostile_target_stays_inside_its_link_and_attribute() {
        let [(_, markdown), _, _, (_, widget)] =
            super::snippets("https://vet.example/", "a)\"><b>", true);
        let query = "?target=a%29%22%3E%3Cb%3E";
        assert_eq!(
            markdown,
            format!(
                "[![mcp-vet](https://vet.example/badge.svg{query})](https://vet.example/{query})"
            )
        );
        assert!(widget.ends_with("<mcp-vet-badge target=\"a)&quot;>&lt;b>\"></mcp-vet-badge>"));
    }
}
