//! A picture from above as PNG: surfaces through a depth test, then smooth lines over them.

use anyhow::{Context, Result};
use landmark_common::Color;
use tiny_skia::{ColorU8, LineCap, Paint, PathBuilder, Pixmap, Transform};

use super::Picture;
use super::depth::{Stroke, TopSurface};
use super::view::{BACKGROUND, Shading, View};

/// Up to this size, surfaces get four samples a pixel to smooth their edges.
const SMOOTHED_SIZE: u32 = 2048;

pub(super) fn encode(picture: &Picture) -> Result<Vec<u8>> {
    let view = View::framing(picture);
    let factor = if picture.size <= SMOOTHED_SIZE { 2 } else { 1 };
    let fine = view.magnified(factor);
    let mut samples = vec![BACKGROUND; fine.width as usize * fine.height as usize];
    let mut paint = |draw, shading| {
        let surface = TopSurface::new(draw, fine, shading);
        for (sample, color) in samples.iter_mut().zip(surface.colors()) {
            *sample = color.unwrap_or(*sample);
        }
        surface.visible(draw.lines(), picture.line_depth, view)
    };
    paint(&picture.level, Shading::of_level(picture));
    let edges = paint(&picture.mesh, Shading::of_mesh(picture));

    let mut pixmap = averaged(&samples, view, factor)?;
    let path = picture.path.lines().iter().map(|line| Stroke::whole(line, view));
    edges.into_iter().chain(path).for_each(|stroke| draw_stroke(&mut pixmap, &stroke));
    Ok(pixmap.encode_png()?)
}

fn averaged(samples: &[Color], view: View, factor: u32) -> Result<Pixmap> {
    let mut pixmap = Pixmap::new(view.width, view.height).context("the picture is too large")?;
    for (pixel, i) in pixmap.pixels_mut().iter_mut().zip(0..) {
        let (x, y) = (i % view.width * factor, i / view.width * factor);
        let mut sum = [0; 4];
        for k in 0..factor * factor {
            let sample =
                samples[((y + k / factor) * view.width * factor + x + k % factor) as usize];
            sum.iter_mut().zip(sample.to_array()).for_each(|(sum, c)| *sum += u32::from(c));
        }
        let [r, g, b, _] = sum.map(|channel| (channel / (factor * factor)) as u8);
        *pixel = ColorU8::from_rgba(r, g, b, 255).premultiply();
    }
    Ok(pixmap)
}

fn draw_stroke(pixmap: &mut Pixmap, &Stroke { ends: [from, to], color, width }: &Stroke) {
    let mut path = PathBuilder::new();
    path.move_to(from.x, from.y);
    path.line_to(to.x, to.y);
    let mut paint = Paint::default();
    paint.set_color_rgba8(color.r, color.g, color.b, color.a);
    // Round ends overlap at each joint, which would show in a line that is not opaque.
    let line_cap = if color.a == 255 { LineCap::Round } else { LineCap::Butt };
    let style = tiny_skia::Stroke { width, line_cap, ..Default::default() };
    if let Some(path) = path.finish() {
        pixmap.stroke_path(&path, &paint, &style, Transform::identity(), None);
    }
}
