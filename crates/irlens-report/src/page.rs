use std::io::{self, Write};

use base64::Engine;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::escape;

/// One self-contained HTML page, in light and dark.
///
/// Its content security policy lets only the page's own script run, and lets nothing reach the
/// network. Styles, body and script are trusted; whatever came from an input goes in as
/// [`Page::data`].
#[derive(Clone, Debug, Default)]
pub struct Page<'a> {
    title: &'a str,
    style: &'a str,
    body: &'a str,
    data: Vec<(String, String)>,
    script: String,
}

impl<'a> Page<'a> {
    /// An empty page.
    pub fn new(title: &'a str) -> Page<'a> {
        Page { title, ..Page::default() }
    }

    /// Sets CSS that follows the shell's. It can use the variables `--background`, `--panel`,
    /// `--text`, `--dim`, `--border`, `--accent`, `--mono` and six named colours such as `--red`.
    /// Setting the root's `data-theme` to `light` or `dark` overrides the reader's preference.
    #[must_use]
    pub fn style(self, style: &'a str) -> Page<'a> {
        Page { style, ..self }
    }

    /// Sets the HTML of the body.
    #[must_use]
    pub fn body(self, body: &'a str) -> Page<'a> {
        Page { body, ..self }
    }

    /// Adds `value` as JSON, which the script reads from the text of the element named `id`.
    pub fn data(mut self, id: &str, value: &impl Serialize) -> io::Result<Page<'a>> {
        // In JSON `<` occurs only within strings. Without it, nothing can end the element.
        self.data.push((id.to_owned(), serde_json::to_string(value)?.replace('<', "\\u003c")));
        Ok(self)
    }

    /// Sets the script from JavaScript modules, each after those that it imports.
    ///
    /// They are joined into one module by dropping their `import … from …;` statements, so that no
    /// bundler is needed. Top-level names must differ between modules, and imports not be renamed.
    #[must_use]
    pub fn modules(mut self, modules: &[&str]) -> Page<'a> {
        let mut in_import = false;
        for line in modules.iter().flat_map(|module| module.lines()) {
            in_import |= line.starts_with("import ");
            if !in_import {
                self.script.extend([line, "\n"]);
            }
            in_import &= !line.ends_with(';');
        }
        self
    }

    /// Writes the page.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Page { style, body, script, .. } = self;
        let title = escape::markup(self.title);
        let shell_style = include_str!("page.css");
        let hash = base64::prelude::BASE64_STANDARD.encode(Sha256::digest(script));
        let policy = format!(
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{hash}'"
        );
        writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
        writeln!(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">")?;
        writeln!(out, "<link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>")?;
        writeln!(out, "<style>\n{shell_style}{style}</style>\n</head>\n<body>\n{body}")?;
        for (id, json) in &self.data {
            let id = escape::markup(id);
            writeln!(out, "<script type=\"application/json\" id=\"{id}\">{json}</script>")?;
        }
        if !script.is_empty() {
            writeln!(out, "<script type=\"module\">{script}</script>")?;
        }
        writeln!(out, "</body>\n</html>")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_modules_and_keeps_data_inside_its_element() {
        let modules = ["export const a = 1;", "import {\n  a,\n} from './a.js';\nalert(a);"];
        let mut html = Vec::new();
        let page = Page::new("t").modules(&modules).data("d", &"</script>").unwrap();
        page.write(&mut html).unwrap();
        let html = String::from_utf8(html).unwrap();
        assert!(html.contains("\"module\">export const a = 1;\nalert(a);\n</script>"));
        assert!(html.contains(r#"id="d">"\u003c/script>"</script>"#));
    }
}
