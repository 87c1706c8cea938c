//! Writes a navmesh set (MSET version 1), as RecastDemo does.

use alloc::format;
use alloc::vec::Vec;

use super::bytes::Writer;
use super::export::{self, ExportLoss};
use super::read_set::{MAGIC, VERSION};
use super::write_tile::TileFile;
use super::{NarrowRefs, RefWidth, trailer};
use crate::{DetourError, NavMesh, NavMeshParams, Result, TileRef};

impl NavMesh {
    /// The mesh as a C++ navmesh set, with 32-bit handles if it fits them.
    ///
    /// It fails if the set cannot hold all of the mesh: see [`ExportLoss`].
    pub fn to_binary_bytes(&self) -> Result<Vec<u8>> {
        self.to_binary_bytes_with(RefWidth::Auto)
    }

    /// Like [`to_binary_bytes`](Self::to_binary_bytes), with a choice of handle size.
    pub fn to_binary_bytes_with(&self, refs: RefWidth) -> Result<Vec<u8>> {
        let (bytes, losses) = self.to_binary_bytes_lossy(refs)?;
        export::refuse(&losses).map(|()| bytes)
    }

    /// A C++ navmesh set of as much as it can hold, and a list of the rest.
    pub fn to_binary_bytes_lossy(&self, refs: RefWidth) -> Result<(Vec<u8>, Vec<ExportLoss>)> {
        let (shares, mut losses) = export::distribute(&self.0);
        losses.extend(self.priced_areas().map(|(area, cost)| ExportLoss::AreaCost { area, cost }));
        let speeds = self.areas_with_a_speed();
        losses.extend(speeds.map(|(area, speed)| ExportLoss::AreaSpeed { area, speed }));
        losses.extend(self.first_gate().map(ExportLoss::Gates));
        let files = self.tiles().map(|tile| {
            let (connections, landings) = shares
                .get(&tile.reference)
                .map_or((&[][..], 0), |share| (&share.stored, share.landings));
            (
                tile.reference,
                TileFile {
                    data: &tile.data,
                    connections,
                    landings,
                    links_in_use: tile.links.len(),
                },
            )
        });
        let mut files: Vec<_> = files.collect();
        let (params, narrow) = fit(*self.params(), &mut files, refs)?;

        let mut out = Writer::default();
        out.magic(MAGIC).u32s([VERSION, files.len() as u32]);
        out.f32s(params.origin).f32s([params.tile_width, params.tile_height]);
        out.u32s([params.max_tiles as u32, params.max_polys_per_tile as u32]);
        let mut tile = Writer::default();
        for (reference, file) in &files {
            tile.0.clear();
            file.write(narrow.is_none(), &mut tile)?;
            let size = tile.0.len() as u32;
            match narrow {
                Some(narrow) => out.u32s([narrow.narrow(*reference), size]),
                None => out.bytes(reference.to_bits().to_le_bytes()).u32s([size, 0]),
            };
            out.0.extend_from_slice(&tile.0);
        }
        trailer::write(self, &mut out);
        Ok((out.0, losses))
    }
}

/// The capacities to write, and the layout of handles if they are to have 32 bits.
///
/// To fit 32 bits it gives up first the spare capacity, and then the gaps between tile slots.
fn fit(
    params: NavMeshParams,
    files: &mut [(TileRef, TileFile<'_>)],
    refs: RefWidth,
) -> Result<(NavMeshParams, Option<NarrowRefs>)> {
    let slots = files.last().map_or(1, |(tile, _)| tile.slot() as i32 + 1);
    let polys = files.iter().map(|(_, file)| file.poly_count() as i32).fold(1, i32::max);
    let with =
        |max_tiles, max_polys_per_tile| NavMeshParams { max_tiles, max_polys_per_tile, ..params };
    let roomy = with(params.max_tiles.max(slots), params.max_polys_per_tile.max(polys));
    if refs == RefWidth::Bits64 {
        return Ok((roomy, None));
    }
    let packed = with(files.len().max(1) as i32, polys);
    let candidates = [roomy, with(roomy.max_tiles, polys), with(slots, polys), packed];
    let Some((params, narrow)) =
        candidates.into_iter().find_map(|params| Some((params, NarrowRefs::new(&params)?)))
    else {
        if refs == RefWidth::Auto {
            return Ok((roomy, None));
        }
        return Err(DetourError::Unrepresentable(format!(
            "{} tiles of up to {polys} polygons need more than the 22 bits that a 32-bit handle has \
             for them; write 64-bit handles",
            files.len()
        )));
    };
    if params.max_tiles < slots {
        files
            .iter_mut()
            .zip(0..)
            .for_each(|((tile, _), slot)| *tile = TileRef::new(tile.salt(), slot));
    }
    Ok((params, Some(narrow)))
}
