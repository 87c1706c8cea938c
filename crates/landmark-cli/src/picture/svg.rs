//! A picture from above as SVG: triangles from low to high, the lines that show, then labels.

use std::collections::BTreeMap;
use std::fmt::{Error, Result, Write};

use landmark_common::{Color, DebugDraw, DebugText, DebugTriangle};

use super::depth::{Stroke, TopSurface};
use super::view::{BACKGROUND, Shading, View, facing_up};
use super::{Picture, printable};

const CAPTION_HEIGHT: u32 = 24;

pub(super) fn encode(picture: &Picture) -> std::result::Result<String, Error> {
    let (view, shading) = (View::framing(picture), Shading::of_mesh(picture));
    let (width, height) = (view.width, view.height + CAPTION_HEIGHT);
    let mut svg = Svg { text: String::new(), view };
    writeln!(
        svg.text,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">"#
    )?;
    writeln!(svg.text, "<title>{}</title>", escaped(&picture.title))?;
    svg.background(0, height)?;
    svg.surfaces("level", &picture.level, Shading::of_level(picture))?;
    svg.surfaces("navmesh", &picture.mesh, shading)?;
    let surface = TopSurface::new(&picture.mesh, view, shading);
    svg.strokes("edges", surface.visible(picture.mesh.lines(), picture.line_depth, view))?;
    svg.strokes("path", picture.path.lines().iter().map(|l| Stroke::whole(l, view)).collect())?;
    picture.mesh.texts().iter().chain(picture.path.texts()).try_for_each(|text| svg.label(text))?;
    svg.caption(&picture.title, shading)?;
    Ok(svg.text + "</svg>\n")
}

struct Svg {
    text: String,
    view: View,
}

impl Svg {
    fn background(&mut self, y: u32, height: u32) -> Result {
        let fill = hex(BACKGROUND);
        writeln!(self.text, r#"<rect y="{y}" width="100%" height="{height}" fill="{fill}"/>"#)
    }

    fn surfaces(&mut self, id: &str, draw: &DebugDraw, shading: Shading) -> Result {
        let height = |t: &DebugTriangle| t.corners.iter().map(|p| p.y).sum::<f32>() / 3.0;
        let mut triangles: Vec<_> = facing_up(draw).collect();
        triangles.sort_by(|a, b| height(a).total_cmp(&height(b)));
        // Smoothed edges would let the background show between neighbours.
        writeln!(self.text, r#"<g id="{id}" shape-rendering="crispEdges">"#)?;
        for triangle in triangles {
            let [a, b, c] = triangle.corners.map(|p| self.view.pixel(p));
            let fill = hex(shading.at_height(shading.lit(triangle), height(triangle)));
            writeln!(
                self.text,
                r#"<path d="M{:.1} {:.1} {:.1} {:.1} {:.1} {:.1}z" fill="{fill}"/>"#,
                a.x, a.y, b.x, b.y, c.x, c.y
            )?;
        }
        writeln!(self.text, "</g>")
    }

    /// One element for each colour and width, in the order in which they first appear.
    fn strokes(&mut self, id: &str, strokes: Vec<Stroke>) -> Result {
        let (mut styles, mut paths) = (BTreeMap::new(), Vec::new());
        for Stroke { ends: [a, b], color, width } in strokes {
            let index = *styles.entry((color, width.to_bits())).or_insert_with(|| {
                paths.push((color, width, String::new()));
                paths.len() - 1
            });
            write!(paths[index].2, "M{:.1} {:.1} {:.1} {:.1}", a.x, a.y, b.x, b.y)?;
        }
        writeln!(self.text, r#"<g id="{id}" fill="none" stroke-linecap="round">"#)?;
        for (color, width, data) in paths {
            let (stroke, opacity) = (hex(color), f32::from(color.a) / 255.0);
            writeln!(
                self.text,
                r#"<path stroke="{stroke}" stroke-opacity="{opacity:.2}" stroke-width="{width}" d="{data}"/>"#
            )?;
        }
        writeln!(self.text, "</g>")
    }

    fn label(&mut self, label: &DebugText) -> Result {
        let at = self.view.pixel(label.position);
        let (x, y, fill, text) = (at.x + 8.0, at.y - 8.0, hex(label.color), escaped(&label.text));
        writeln!(self.text, r#"<text x="{x:.1}" y="{y:.1}" fill="{fill}">{text}</text>"#)
    }

    fn caption(&mut self, title: &str, Shading { low, high, .. }: Shading) -> Result {
        self.background(self.view.height, CAPTION_HEIGHT)?;
        let (y, across) = (self.view.height + 16, self.view.width as f32 / self.view.scale);
        writeln!(
            self.text,
            r#"<text x="8" y="{y}">{}: {across:.1} across, from y = {low:.1} (dark) to {high:.1} (light)</text>"#,
            escaped(title)
        )
    }
}

fn hex(Color { r, g, b, .. }: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
