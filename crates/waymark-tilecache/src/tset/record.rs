//! One layer of a tile cache set: a header, then planes of heights, areas and connections.

use alloc::vec::Vec;

use landmark::{Direction, Heightfield, NULL_AREA, Span, WALKABLE_AREA};
use landmark_common::math::round;
use waymark::file_kit::Reader;

use super::fastlz;
use crate::TileCacheError::{InvalidAreaData, InvalidRegionData};
use crate::{Result, TileCacheParams};

pub(super) struct Record<'a> {
    pub(super) tile: [i32; 2],
    /// The world's y at height 0.
    pub(super) base: f32,
    size: [usize; 2],
    packed: &'a [u8],
    may_be_lz4: bool,
}

impl<'a> Record<'a> {
    /// `None` at a record that ends the list early.
    pub(super) fn read(
        file: &mut Reader<'a>,
        from_port: bool,
        params: &TileCacheParams,
    ) -> Result<Option<Self>> {
        let mut prefix = file.take("a layer's handle and size", 8)?;
        let (handle, len) = (prefix.u32(), prefix.u32());
        if handle == 0 || len == 0 {
            return Ok(None);
        }
        let mut data = file.take("a layer", len.into())?;
        let mut head = data.take("a layer's header", if from_port { 54 } else { 56 })?;
        if [head.u32(), head.u32()] != [u32::from_be_bytes(*b"DTLR"), 1] {
            return Err(InvalidRegionData("it does not start with DTLR and version 1"));
        }
        let (tile, base) = ([head.i32(), head.i32()], head.skip(4).vec3().y);
        let size = [head.skip(16).u8(), head.u8()];
        if size.map(i32::from) != [params.width, params.height] || !base.is_finite() {
            return Err(InvalidRegionData("its size or its height does not fit the set's grid"));
        }
        let size = size.map(usize::from);
        Ok(Some(Self { tile, base, size, packed: data.rest, may_be_lz4: from_port }))
    }

    fn planes(&self) -> Result<Vec<u8>> {
        let len = 3 * self.size[0] * self.size[1];
        let lz4 = || {
            let mut planes = alloc::vec![0; len];
            let written = lz4_flex::block::decompress_into(self.packed, &mut planes).ok()?;
            (written == len).then_some(planes)
        };
        (self.may_be_lz4.then(lz4).flatten())
            .or_else(|| fastlz::expand(self.packed, len))
            .ok_or(InvalidRegionData("it is compressed with neither FastLZ nor LZ4"))
    }

    /// Adds a thin span under each cell, and one in the border where a portal leads out of the tile.
    pub(super) fn add_to(&self, field: &mut Heightfield, border: i32) -> Result<()> {
        let (planes, [width, depth], lattice) = (self.planes()?, self.size, field.lattice());
        let (heights, rest) = planes.split_at(width * depth);
        let (areas, connections) = rest.split_at(width * depth);
        let base = (round((self.base - lattice.origin().y) / lattice.ch()) as u16).max(1);
        for (cell, &area) in areas.iter().enumerate().filter(|&(_, &area)| area != NULL_AREA) {
            if area > WALKABLE_AREA {
                return Err(InvalidAreaData(area));
            }
            let top = base.saturating_add(heights[cell].into());
            let (span, at) = (Span { min: top - 1, max: top, area }, [cell % width, cell / width]);
            let portals =
                Direction::ALL.into_iter().filter(|&dir| connections[cell] & 16 << dir as u8 != 0);
            let step = |[dx, dz]: [i32; 2]| [at[0] as i32 + dx, at[1] as i32 + dz];
            let is_outside = |&[x, z]: &[i32; 2]| x as usize >= width || z as usize >= depth;
            for [x, z] in
                portals.map(|dir| step(dir.step())).filter(is_outside).chain([step([0, 0])])
            {
                field.add_span(x + border, z + border, span, 0)?;
            }
        }
        Ok(())
    }
}
