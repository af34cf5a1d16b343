use std::io::{self, Write};

use crate::{Colour, Page, Style, Table, Text, escape};

/// A report for people: headings, paragraphs, tables and listings, in order.
#[derive(Clone, Debug, Default)]
pub struct Document {
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Block {
    Heading(Text),
    Paragraph(Text),
    Listing(Text),
    Table(Table),
}

impl Document {
    /// An empty document.
    pub fn new() -> Document {
        Document::default()
    }

    /// Adds the heading of what follows.
    pub fn heading(&mut self, title: &str) -> &mut Document {
        self.add(Block::Heading(Text::styled(Style::Strong, title)))
    }

    /// Adds lines of prose.
    pub fn paragraph(&mut self, text: impl Into<Text>) -> &mut Document {
        self.add(Block::Paragraph(text.into()))
    }

    /// Adds lines whose spacing matters.
    pub fn listing(&mut self, text: Text) -> &mut Document {
        self.add(Block::Listing(text))
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Document {
        self.add(Block::Table(table))
    }

    /// The tables, in order.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Table(table) => Some(table),
            _ => None,
        })
    }

    /// Writes the document for a terminal or a pipe.
    pub fn write_text(&self, out: &mut dyn Write, colour: Colour) -> io::Result<()> {
        let mut gap = "";
        for block in &self.blocks {
            write!(out, "{gap}")?;
            match block {
                Block::Table(table) => table.write_text(out, colour)?,
                Block::Heading(text) | Block::Paragraph(text) | Block::Listing(text) => {
                    text.write_text(out, colour)?;
                    if !text.as_str().ends_with('\n') {
                        writeln!(out)?;
                    }
                }
            }
            gap = if matches!(block, Block::Heading(_)) { "" } else { "\n" };
        }
        Ok(())
    }

    /// Writes only the tables as CSV, with an empty line between two.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, table) in self.tables().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            table.write_csv(out)?;
        }
        Ok(())
    }

    /// Writes GitHub's Markdown.
    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, block) in self.blocks.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            match block {
                Block::Table(table) => table.write_markdown(out)?,
                Block::Heading(text) => writeln!(out, "### {}", escape::markdown(text.as_str()))?,
                Block::Paragraph(text) => {
                    let lines: Vec<_> = text.as_str().lines().map(escape::markdown).collect();
                    writeln!(out, "{}", lines.join("\\\n"))?;
                }
                Block::Listing(text) => {
                    let fence = escape::markdown_fence(text.as_str());
                    writeln!(out, "{fence}\n{}\n{fence}", text.as_str().trim_end_matches('\n'))?;
                }
            }
        }
        Ok(())
    }

    /// Writes a self-contained page.
    pub fn write_html(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        let element = |block: &Block| match block {
            Block::Table(table) => table.to_html(),
            Block::Heading(text) => format!("<h2>{}</h2>\n", text.to_html()),
            Block::Paragraph(text) => format!("<p>{}</p>\n", text.to_html()),
            Block::Listing(text) => format!("<pre>{}</pre>\n", text.to_html()),
        };
        let elements: String = self.blocks.iter().map(element).collect();
        Page::new(title).body(&format!("<article>\n{elements}</article>")).write(out)
    }

    fn add(&mut self, block: Block) -> &mut Document {
        self.blocks.push(block);
        self
    }
}

impl From<Table> for Document {
    fn from(table: Table) -> Document {
        Document { blocks: vec![Block::Table(table)] }
    }
}

impl From<Text> for Document {
    fn from(text: Text) -> Document {
        Document { blocks: vec![Block::Listing(text)] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_set_apart_and_stay_text() {
        let mut document = Document::new();
        document.heading("<b>").paragraph("*a*").listing("```".into());
        let (mut text, mut markdown, mut html) = (Vec::new(), Vec::new(), Vec::new());
        document.write_text(&mut text, Colour::Off).unwrap();
        document.write_markdown(&mut markdown).unwrap();
        document.write_html(&mut html, "<b>").unwrap();
        assert_eq!(text, b"<b>\n*a*\n\n```\n");
        assert_eq!(markdown, b"### \\<b\\>\n\n\\*a\\*\n\n````\n```\n````\n");
        assert!(!String::from_utf8(html).unwrap().contains("<b>"));
    }
}
