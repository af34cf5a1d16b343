//! The formats that libraries make from the SVG.

use resvg::usvg;

use super::svg::Svg;
use crate::{Error, Layout};

/// The SVG with its text set in the built-in fonts. The system's are never looked at.
fn tree(layout: &Layout) -> Result<usvg::Tree, Error> {
    let mut options = usvg::Options::default();
    for font in [dejavu::sans::regular(), dejavu::sans_mono::regular()] {
        options
            .fontdb_mut()
            .load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(font)));
    }
    usvg::Tree::from_str(&Svg(layout).to_string(), &options).map_err(unsuitable)
}

fn unsuitable(cause: impl std::fmt::Display) -> Error {
    Error::Unsuitable(format!("cannot make the picture: {cause}; write .svg or .html instead"))
}

#[cfg(feature = "png")]
pub(crate) fn png(layout: &Layout) -> Result<Vec<u8>, Error> {
    use resvg::tiny_skia::{Pixmap, Transform};

    const BEST_SCALE: f32 = 2.0;
    /// Below this, no label can be read.
    const LEAST_SCALE: f32 = 0.3;
    const MOST_PIXELS: f32 = 50e6;
    /// Many viewers open nothing wider or higher.
    const LONGEST_SIDE: f32 = 32_000.0;

    let (width, height) = (layout.bounds.width as f32, layout.bounds.height as f32);
    let scale = BEST_SCALE
        .min((MOST_PIXELS / (width * height)).sqrt())
        .min(LONGEST_SIDE / width.max(height));
    if scale < LEAST_SCALE {
        return Err(unsuitable(format!(
            "{width} by {height} points is too large for a PNG that can be read"
        )));
    }
    let mut pixels = Pixmap::new((width * scale) as u32, (height * scale) as u32)
        .ok_or_else(|| unsuitable("it has no area"))?;
    resvg::render(&tree(layout)?, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    pixels.encode_png().map_err(unsuitable)
}

#[cfg(feature = "pdf")]
pub(crate) fn pdf(layout: &Layout) -> Result<Vec<u8>, Error> {
    /// In points. Readers refuse or crop a larger page.
    const LONGEST_SIDE: f32 = 14_400.0;

    let longest = layout.bounds.width.max(layout.bounds.height) as f32;
    let page = svg2pdf::PageOptions { dpi: 72.0 * (longest / LONGEST_SIDE).max(1.0) };
    svg2pdf::to_pdf(&tree(layout)?, svg2pdf::ConversionOptions::default(), page).map_err(unsuitable)
}
