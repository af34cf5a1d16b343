use std::fmt::{self, Display, Formatter};

use irlens_report::escape::markup;

use super::figure::{Head, Line, Outline, dashes};
use crate::layout::{Caption, PlacedNode, PlacedWire};
use crate::typeset::CAPTION;
use crate::{Arrow, Cluster, Edge, Font, Layout, Node, Rect, Rgb};

/// A layout as an SVG document.
pub(crate) struct Svg<'a>(pub &'a Layout<'a>);

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Layout { diagram, bounds: Rect { width, height, .. }, nodes, lines, frames, .. } =
            self.0;
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}""#)?;
        // Half a point puts thin lines on whole pixels.
        write!(
            f,
            r#" viewBox="-0.5 -0.5 {width} {height}" font-family="{}""#,
            Font::Normal.family()
        )?;
        writeln!(f, r#" font-size="{}" xml:space="preserve">"#, CAPTION.size())?;
        writeln!(f, "<title>{}</title>", markup(&diagram.title))?;
        writeln!(
            f,
            r#"<rect x="-1" y="-1" width="{}" height="{}" fill="white"/>"#,
            width + 1,
            height + 1
        )?;
        for (cluster, frame) in diagram.clusters().iter().zip(frames) {
            if let Some(frame) = frame {
                write_frame(f, cluster, frame.rect, &frame.title)?;
            }
        }
        let mut lines: Vec<_> =
            lines.iter().map(|line| (&diagram.edges()[line.edge], line)).collect();
        lines.sort_by(|a, b| a.0.width.total_cmp(&b.0.width));
        lines.iter().try_for_each(|(edge, line)| write_edge(f, edge, line))?;
        diagram
            .nodes()
            .iter()
            .zip(nodes)
            .try_for_each(|(node, placed)| write_node(f, node, placed))?;
        writeln!(f, "</svg>")
    }
}

fn write_frame(
    f: &mut Formatter<'_>,
    cluster: &Cluster,
    rect: Rect,
    title: &Caption,
) -> fmt::Result {
    let Rect { x, y, width, height } = rect;
    let [fill, ink, outline] = cluster.colours();
    write!(
        f,
        r#"<g class="cluster"><rect x="{x}" y="{y}" width="{width}" height="{height}" rx="6""#
    )?;
    write!(f, r#" fill="{fill}" stroke="{outline}"/>"#)?;
    write_caption(f, title, ink)?;
    writeln!(f, "</g>")
}

fn write_edge(f: &mut Formatter<'_>, edge: &Edge, placed: &PlacedWire) -> fmt::Result {
    let [colour, ink] = edge.colours();
    let line = Line(edge, &placed.path);
    write!(f, r#"<g class="edge">"#)?;
    if let Some(halo) = edge.mark.halo() {
        let width = edge.width + 4.0;
        write!(
            f,
            r#"<path d="{line}" fill="none" stroke="{halo}" stroke-width="{width}" stroke-opacity="0.4"/>"#
        )?;
    }
    write!(f, r#"<path d="{line}" fill="none" stroke="{colour}" stroke-width="{}""#, edge.width)?;
    if let Some([dash, gap]) = dashes(edge) {
        write!(f, r#" stroke-dasharray="{dash} {gap}""#)?;
    }
    write!(f, "/>")?;
    if edge.arrow != Arrow::None {
        write!(f, r#"<path d="{}" fill="{colour}"/>"#, Head(edge, &placed.path))?;
    }
    placed.label.iter().try_for_each(|label| write_caption(f, label, ink))?;
    writeln!(f, "</g>")
}

fn write_node(f: &mut Formatter<'_>, node: &Node, placed: &PlacedNode) -> fmt::Result {
    let [fill, ink, outline] = node.colours();
    let figure = Outline(node.shape, placed.rect);
    write!(f, r#"<g class="node" id="{}">"#, markup(&node.id))?;
    if placed.text.cut {
        write!(f, "<title>{}</title>", markup(&node.full_label()))?;
    }
    if let Some(halo) = node.mark.halo() {
        write!(f, r#"<path d="{figure}" fill="none" stroke="{halo}" stroke-width="10"/>"#)?;
        // A gap keeps the halo apart from a fill of its own colour.
        write!(f, r#"<path d="{figure}" fill="none" stroke="white" stroke-width="4"/>"#)?;
    }
    write!(f, r#"<path d="{figure}" fill="{fill}" stroke="{outline}"/>"#)?;
    let start = placed.text_start(node);
    for (index, line) in placed.text.lines.iter().enumerate() {
        let y = start.y + index as i32 * node.font.line_height();
        write!(
            f,
            r#"<text x="{}" y="{y}" fill="{ink}" font-size="{}""#,
            start.x,
            node.font.size()
        )?;
        match node.font {
            Font::Code => write!(f, r#" font-family="{}">"#, node.font.family())?,
            _ => write!(f, r#" text-anchor="middle">"#)?,
        }
        if index == 0 && !placed.text.tag.is_empty() {
            write!(f, r#"<tspan fill-opacity="0.65">{}</tspan>"#, markup(&placed.text.tag))?;
        }
        write!(f, "{}</text>", markup(line))?;
    }
    placed.port_names.iter().try_for_each(|name| write_caption(f, name, ink.mix(fill, 0.3)))?;
    writeln!(f, "</g>")
}

fn write_caption(f: &mut Formatter<'_>, caption: &Caption, ink: Rgb) -> fmt::Result {
    let start = caption.start();
    write!(
        f,
        r#"<text x="{}" y="{}" fill="{ink}">{}</text>"#,
        start.x,
        start.y,
        markup(&caption.text)
    )
}
