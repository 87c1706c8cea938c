//! A mesh that is edited as a tile cache edits it: by cutting outlines from its base tiles.

use waymark::{Cut, NavMesh};
use waymark_crowd::Crowd;

use crate::support::at;

/// Blocks exactly this rectangle, at every height.
pub(crate) fn block([x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Cut {
    Cut::new([at(x0, z0), at(x0, z1), at(x1, z1), at(x1, z0)]).unwrap()
}

pub(crate) struct Level {
    base: NavMesh,
    pub mesh: NavMesh,
}

impl Level {
    pub(crate) fn new(base: NavMesh, cuts: &[Cut]) -> Self {
        let mut level = Self { mesh: base.clone(), base };
        level.cut(cuts);
        level
    }

    /// Leaves only these cuts, and replaces only the tiles that they change.
    pub(crate) fn cut(&mut self, cuts: &[Cut]) {
        for tile in self.base.tiles() {
            let (header, wanted) = (tile.header(), tile.data().cut(cuts).unwrap());
            let present = self.mesh.tile_at(header.x, header.z, header.layer);
            if present.map(|tile| tile.data()) != wanted.as_ref() {
                let removed = present.map(|tile| tile.reference());
                self.mesh.exchange_ground(removed, wanted).unwrap();
            }
        }
    }

    pub(crate) fn show(&mut self, crowd: &mut Crowd, cuts: &[Cut]) {
        self.cut(cuts);
        crowd.set_nav_mesh(&self.mesh);
    }
}
