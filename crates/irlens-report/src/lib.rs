//! Tables and styled text, built once and written as terminal text, CSV, Markdown or HTML.
//!
//! Whatever is put in stays text: no name from an input can become an escape code, a formula or
//! markup.
//!
//! ```
//! use irlens_report::{Cell, Colour, Column, Document, Table};
//!
//! let mut table = Table::new([Column::right("bytes"), Column::left("function")]);
//! table.row([Cell::number(12_345), "main".into()]);
//!
//! let mut text = Vec::new();
//! Document::from(table).write_text(&mut text, Colour::Off)?;
//! assert_eq!(text, b" bytes  function\n12,345  main\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod document;
pub mod escape;
mod number;
mod page;
mod style;
mod table;
mod text;

pub use document::Document;
pub use number::{counted, grouped};
pub use page::Page;
pub use style::{Colour, Style};
pub use table::{Cell, Column, Table};
pub use text::Text;
