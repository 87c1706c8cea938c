//! The link tool: two clicks join two places by a jump, a ladder or a teleporter.

use landmark_common::Vec3;
use waymark_scene::Link;

use super::Click;
use crate::model::Markup;

/// How near to a link's end a click removes it.
const REACH: f32 = 2.0;

/// The next link.
#[derive(Debug, Clone, Default)]
pub struct LinkTool {
    /// Its start, after the first click.
    pub start: Option<Vec3>,
    /// Whether it can be taken only from its start.
    pub is_one_way: bool,
}

impl LinkTool {
    pub(super) fn click(&mut self, click: Click, markup: &mut Markup) {
        match (click, self.start.take()) {
            (Click::Primary(end), Some(start)) if start != end => {
                markup.add_link(start, end, !self.is_one_way);
            }
            (Click::Primary(point), _) => self.start = Some(point),
            (Click::Secondary(point), None) => {
                let gap = |link: &Link| link.start.distance(point).min(link.end.distance(point));
                let nearest = markup.links.iter().map(gap).fold(REACH, f32::min);
                markup.links.retain(|link| gap(link) > nearest);
            }
            (Click::Secondary(_), Some(_)) => {}
        }
    }
}
