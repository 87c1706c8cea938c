//! A layer of ground as version 1 of a tile cache stores it: where it lies, and its body in LZ4.

use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::Vec3;

use super::strip::Body;
use super::unpack::{check, damaged};
use crate::buffer::resize;
use crate::config::MAX_COORDINATE;
use crate::frame::{Frame, VoxelRules};
use crate::quirks::Quirks;
use crate::{AgentSize, BuildError, GridLimits, Lattice};

/// The magic and the version.
const START: [u8; 4] = *b"GRD1";
/// The 32-bit words of the head that follow it: eight floats, then seven integers.
const WORDS: usize = 15;
/// LZ4 cannot shrink anything further than this.
const MAX_RATIO: usize = 255;
const MAX_BODY: usize = 1 << 28;

/// An island of walkable ground in one tile, eroded, marked and compressed with LZ4.
///
/// Version 1 of a tile cache's files holds these, and [`Rebaker::bake_layer`](crate::Rebaker::bake_layer)
/// turns one into polygons. Clones share their data.
#[derive(Clone, Debug)]
pub struct GroundLayer {
    /// The tile with a border of one cell.
    pub(super) frame: Frame,
    bounds: (Vec3, Vec3),
    body_len: usize,
    packed: Arc<[u8]>,
}

/// Layers are equal if they hold the same ground, wherever they were packed.
impl PartialEq for GroundLayer {
    fn eq(&self, other: &Self) -> bool {
        let body = |layer: &Self| lz4_flex::block::decompress(&layer.packed, layer.body_len).ok();
        self.frame == other.frame && (self.packed == other.packed || body(self) == body(other))
    }
}

impl GroundLayer {
    /// Sets the bounds, and the frame's from its lattice.
    fn fitted_to(mut self, body: &Body) -> Self {
        let (mut min, mut max) = ([i32::MAX; 3], [0; 3]);
        for (z, strip) in body.strips() {
            (min[0], max[0]) =
                (min[0].min(strip.x.into()), max[0].max((strip.x + strip.len).into()));
            (min[2], max[2]) = (min[2].min(z as i32), max[2].max(z as i32 + 1));
        }
        // The border is not the layer's own ground.
        for (axis, cells) in [(0, self.frame.width), (2, self.frame.height)] {
            (min[axis], max[axis]) = (min[axis].max(1), max[axis].min(cells as i32 - 1));
        }
        let mut gaps = Vec::new();
        body.add_gaps(&mut gaps);
        for floor in gaps.into_iter().map(|[floor, _]| i32::from(floor)) {
            (min[1], max[1]) = (min[1].min(floor), max[1].max(floor));
        }
        self.bounds = [min, max].map(|[x, y, z]| self.frame.lattice.position(x, y, z)).into();
        self.frame.bmax.y = self.bounds.1.y + self.frame.agent.height;
        self.frame = self.frame.moved_to(self.frame.lattice.offset);
        self
    }

    pub(super) fn body<'a>(&self, buffer: &'a mut Vec<u8>) -> Result<Body<'a>, BuildError> {
        resize(buffer, self.body_len);
        let len = lz4_flex::block::decompress_into(&self.packed, buffer);
        let whole = len.is_ok_and(|len| len == self.body_len);
        Body::new(buffer).filter(|_| whole).ok_or(damaged("it does not decompress"))
    }

    /// Its tile's place in the grid, on x and z.
    pub fn tile(&self) -> [i32; 2] {
        self.frame.tile
    }

    /// The agent that it was eroded for.
    pub fn agent(&self) -> AgentSize {
        self.frame.agent
    }

    /// The box around its floors.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.bounds
    }

    /// The length of [`to_bytes`](Self::to_bytes), which is about the memory that it takes.
    pub fn byte_len(&self) -> usize {
        START.len() + 4 * WORDS + self.packed.len()
    }

    /// The layer as bytes that every platform reads as the same ground. LZ4 packs a large layer
    /// differently where pointers have 32 bits, so compare layers and not their bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Frame { lattice: Lattice { origin, offset, cs, ch }, tile, agent, .. } = self.frame;
        let floats =
            [origin.x, origin.y, origin.z, cs, ch, agent.height, agent.radius, agent.climb];
        let places = offset.into_iter().chain(tile).map(|place| place as u32);
        let sizes = [self.frame.width, self.frame.height, self.body_len].map(|size| size as u32);
        let words = floats.into_iter().map(f32::to_bits).chain(places).chain(sizes);
        let head = START.into_iter().chain(words.flat_map(u32::to_le_bytes));
        head.chain(self.packed.iter().copied()).collect()
    }

    /// Reads and checks what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// The bytes are not a layer, or its tile is above the default [`GridLimits`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BuildError> {
        let rest = bytes.strip_prefix(&START).ok_or(damaged("it does not start with GRD1"))?;
        let (head, packed) = rest.split_at_checked(4 * WORDS).ok_or(damaged("it is cut short"))?;
        let words: [u32; WORDS] =
            core::array::from_fn(|at| u32::from_le_bytes(head.as_chunks().0[at]));
        let body_len = words[WORDS - 1] as usize;
        if body_len > packed.len().saturating_mul(MAX_RATIO).min(MAX_BODY) {
            return Err(damaged("it claims more data than it can hold"));
        }
        let (frame, mut buffer) = (read_frame(words)?, Vec::new());
        let layer = Self { frame, bounds: Default::default(), body_len, packed: packed.into() };
        let body = layer.body(&mut buffer)?;
        check(&frame, &body)?;
        Ok(layer.fitted_to(&body))
    }
}

fn read_frame(words: [u32; WORDS]) -> Result<Frame, BuildError> {
    let [floats @ .., offset_x, offset_z, tile_x, tile_z, width, height, _] = words;
    let [x, y, z, cs, ch, headroom, radius, climb] = floats.map(f32::from_bits);
    let (origin, offset) = (Vec3::new(x, y, z), [offset_x as i32, offset_z as i32]);
    GridLimits::default().check_heightfield(width, height)?;
    let sound = [x, y, z].iter().all(|at| at.abs() <= MAX_COORDINATE)
        && [cs, ch].iter().all(|size| (1e-9..=1e9).contains(size))
        && [headroom, radius, climb].iter().all(|size| (0.0..=MAX_COORDINATE).contains(size))
        && offset.iter().all(|cell| cell.unsigned_abs() <= 1 << 23)
        && width.min(height) > 2;
    let frame = Frame {
        lattice: Lattice { origin, offset, cs, ch },
        width: width as usize,
        height: height as usize,
        bmin: origin,
        bmax: origin,
        tile: [tile_x as i32, tile_z as i32],
        agent: AgentSize { height: headroom, radius, climb },
        quirks: Quirks::None,
        voxel_rules: VoxelRules::default(),
    };
    sound.then_some(frame).ok_or(damaged("its place or its sizes are out of range"))
}
