//! Writes VOXL files as recast4j does: big-endian, with one LZ4 block a tile.

use alloc::vec::Vec;

use landmark::{GridLimits, Partition, RecastConfig, Span};
use landmark_common::geometry::bounds;

use super::read::{FROM_RECAST4J, LZ4, MAGIC, MAX_PAYLOAD};
use super::tile::{Shape, span};
use super::trailer;
use crate::mesh::Space;
use crate::{DynamicError, Result, Vec3, VoxelFile, VoxelTile};

impl VoxelFile {
    /// The file with LZ4, as recast4j reads it.
    ///
    /// # Errors
    /// The file would not load as the same world: the settings are bad, name a partition other than
    /// watershed, or need more than the default [`GridLimits`].
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.write(true)
    }

    /// The file without compression, which DotRecast reads too. It wraps LZ4 in another way.
    pub fn to_uncompressed_bytes(&self) -> Result<Vec<u8>> {
        self.write(false)
    }

    fn check_that_it_would_load(&self, recast: &RecastConfig) -> Result<()> {
        if recast.partition != Partition::Watershed {
            return Err(DynamicError::InvalidPartitionType);
        }
        let mut as_loaded = self.config.clone();
        as_loaded.recast.limits = GridLimits::default();
        Space::new(as_loaded, self.tile_size).map_err(|error| {
            DynamicError::invalid(
                "recast.limits",
                format_args!("are not saved, and without them {error}"),
            )
        })?;
        self.check_tiles(recast)
    }

    /// The bounds that the file states. Those ports need some, and count tiles from their corner, so a
    /// world without bounds gets those of its tiles, and the x and z of the first come with them.
    fn stated_bounds(&self, recast: &RecastConfig) -> ([Vec3; 2], Option<[i32; 2]>) {
        if !self.config.is_endless() {
            return ([recast.bmin, recast.bmax], None);
        }
        let along = |axis: usize| self.tiles.iter().map(move |tile| tile.tile()[axis]);
        let first = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
        let end = [0, 1].map(|axis| along(axis).max().unwrap_or(0).saturating_add(1));
        let (low, high) =
            bounds(self.tiles.iter().flat_map(|tile| <[Vec3; 2]>::from(tile.bounds())))
                .unwrap_or_default();
        let corner = |tile: [i32; 2], y: f32| {
            let [x, z] =
                [0, 1].map(|axis| tile[axis] as f32 * self.tile_size[axis] as f32 * recast.cs);
            Vec3::new(x, y, z)
        };
        ([corner(first, low.y), corner(end, high.y)], Some(first))
    }

    fn write(&self, compress: bool) -> Result<Vec<u8>> {
        let (config, recast, cs) = (&self.config, self.config.in_cells()?, self.config.cell_size);
        self.check_that_it_would_load(&recast)?;
        let mut file = Vec::from(MAGIC);
        words(&mut file, [FROM_RECAST4J | if compress { LZ4 } else { 0 }]);
        floats(&mut file, [config.walkable_radius, config.walkable_height, config.walkable_climb]);
        floats(&mut file, [config.walkable_slope_angle, cs, recast.max_simplification_error]);
        floats(&mut file, [recast.max_edge_len as f32 * cs]);
        floats(
            &mut file,
            [recast.min_region_area, recast.merge_region_area].map(|cells| cells as f32 * cs * cs),
        );
        words(&mut file, [recast.max_vertices_per_polygon as u32]);
        file.push((recast.detail_sample_dist >= 0.9).into());
        floats(&mut file, [recast.detail_sample_dist, recast.detail_sample_max_error]);
        file.push(true.into());
        words(&mut file, self.tile_size.map(|cells| cells as u32));
        let ([min, max], first_tile) = self.stated_bounds(&recast);
        floats(&mut file, [self.rotation, min.into(), max.into()].concat());
        words(&mut file, [self.tiles.len() as u32]);
        for tile in &self.tiles {
            write_tile(&mut file, tile, first_tile.unwrap_or_default(), compress)?;
        }
        trailer::write(self, first_tile, &mut file);
        Ok(file)
    }
}

fn write_tile(
    file: &mut Vec<u8>,
    tile: &VoxelTile,
    first_tile: [i32; 2],
    compress: bool,
) -> Result<()> {
    let mut payload = Vec::new();
    tile.for_each_column(|_, spans| {
        payload.extend((spans.len() as u16).to_be_bytes());
        for Span { min, max, area } in spans.iter().map(span) {
            words(&mut payload, [min.into(), max.into(), area.into()]);
        }
        Ok(())
    })?;
    let Shape { tile: place @ [x, z], size: [width, depth], border, bounds: (min, max), cs, ch } =
        tile.shape;
    if payload.len() > MAX_PAYLOAD {
        return Err(DynamicError::bad_spans(
            place,
            "they take more than 256 MB; use smaller tiles",
        ));
    }
    let len = |bytes: &[u8]| (bytes.len() as u32).to_be_bytes();
    if compress {
        payload = [&len(&payload)[..], &lz4_flex::block::compress(&payload)].concat();
    }
    let [x, z] = [x.wrapping_sub(first_tile[0]), z.wrapping_sub(first_tile[1])];
    words(file, [x as u32, z as u32, width as u32, depth as u32, border as u32]);
    floats(file, [min.x, min.y, min.z, max.x, max.y, max.z, cs, ch]);
    file.extend(len(&payload));
    file.extend(payload);
    Ok(())
}

pub(super) fn words(bytes: &mut Vec<u8>, values: impl IntoIterator<Item = u32>) {
    bytes.extend(values.into_iter().flat_map(u32::to_be_bytes));
}

fn floats(bytes: &mut Vec<u8>, values: impl IntoIterator<Item = f32>) {
    words(bytes, values.into_iter().map(f32::to_bits));
}
