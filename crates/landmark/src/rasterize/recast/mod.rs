//! Triangles in, Recast's spans out, to the bit: each cut starts from what the last one left.
//!
//! A triangle is cut into [`strips`], one a row. Strips wait in a [`batch`] until eight can be cut into
//! cells at once ([`lanes`]). The cells' spans then join their columns in the order of the input.

mod batch;
mod clip;
mod corners;
mod lanes;
mod strips;
mod window;

use super::Areas;
use crate::heightfield::Band;
use crate::input::Triangles;
use batch::Batch;
use window::Window;

pub(super) fn fill(band: Band, triangles: Triangles, areas: Areas, merge_threshold: u16) {
    let window = Window::new(band.frame, band.range());
    let mut batch = Batch::new(&window, band.rows, merge_threshold);
    for (index, corners) in triangles.iter().enumerate() {
        let Some(placed) = window.place(corners) else { continue };
        let area = match areas {
            Areas::Given(areas) => areas[index],
            Areas::BySlope(limit) => limit.area(corners),
        };
        strips::cut(&placed, area, &mut batch);
    }
    batch.flush();
}
