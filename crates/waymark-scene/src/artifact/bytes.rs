//! An artifact's bytes. Numbers are little-endian.
//!
//! | Offset | Holds |
//! |---|---|
//! | 0 | `WNAV` |
//! | 4, 8 | the schema and the generator, as `u32` |
//! | 12 | the fingerprint |
//! | 44 | BLAKE3 of all the other bytes |
//! | 76 | the payload: the head, the markup and the pieces as postcard, then their tiles as a postcard navmesh |
//!
//! From schema 4 on, the payload starts with the precision. From schema 5 on, the names of the areas follow
//! that. In schema 6, the `jumps` come before them all, and in schema 7 the `platforms` before those.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymark::{NavMesh, TileData};
use waymark_dynamic::{BakedPiece, PieceHash, Zone, ZoneGrid};

use super::{Artifact, Contents, Fingerprint, Head, Jumps, Markup, Platforms, schema_1};
use crate::stored_precision::StoredPrecision;
use crate::{Result, SceneError};

const MAGIC: [u8; 4] = *b"WNAV";
const HEADER: usize = 44;
/// It has the layout of the latest schema, less the platforms.
const SCHEMA_WITHOUT_PLATFORMS: u32 = 6;
/// It has the layout of schema 6, less the jumps.
const SCHEMA_WITHOUT_JUMPS: u32 = 5;
/// It has the layout of schema 5, less the names of areas.
const SCHEMA_WITHOUT_NAMES: u32 = 4;
/// It has the layout of schema 4, less the precision.
const SCHEMA_WITHOUT_PRECISION: u32 = 3;
/// It has the layout of schema 3, as far as that is used without keys.
const SCHEMA_WITHOUT_KEYS: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct Payload {
    pub(super) head: Head,
    pub(super) markup: Markup,
    pub(super) pieces: Vec<PieceRecord>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PieceRecord {
    /// The x and z of its cell of the grid.
    pub(super) place: [i32; 2],
    pub(super) hash: PieceHash,
    /// How many of the mesh's tiles are its own.
    pub(super) tiles: u32,
}

impl Artifact {
    /// Whether `bytes` start as an artifact does.
    pub fn is_artifact(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC)
    }

    /// The content of an artifact file.
    ///
    /// # Errors
    /// The tiles do not fit in one mesh.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Contents { generator, head, zone, markup, .. } = &*self.0;
        let baked = zone.pieces().map_err(|error| SceneError::in_bounds(&head.name, error))?;
        let record = |piece: &BakedPiece| PieceRecord {
            place: piece.tile,
            hash: piece.hash,
            tiles: piece.polygons.len() as u32,
        };
        let pieces = baked.iter().map(record).collect();
        let jumps = Jumps::of(self);
        let platforms = Platforms::of(self.platforms());
        let schema = match (&platforms, &jumps) {
            (Some(_), _) => Self::SCHEMA,
            (None, Some(_)) => SCHEMA_WITHOUT_PLATFORMS,
            (None, None) => self.lowest_schema(),
        };
        let mut payload = platforms.as_ref().map_or(Ok(Vec::new()), encode)?;
        payload.extend(match schema {
            SCHEMA_WITHOUT_PLATFORMS.. => {
                encode(&(jumps.unwrap_or_default(), head.precision, markup.area_names()))?
            }
            SCHEMA_WITHOUT_JUMPS => encode(&(head.precision, markup.area_names()))?,
            SCHEMA_WITHOUT_NAMES => encode(&head.precision)?,
            _ => Vec::new(),
        });
        payload.extend(encode(&Payload {
            head: head.clone(),
            markup: markup.in_stored_order(),
            pieces,
        })?);
        let mut mesh = NavMesh::new(zone.grid().nav_mesh_params())?;
        mesh.add_tiles(baked.into_iter().flat_map(|piece| piece.polygons))?;
        payload.extend(mesh.to_postcard_bytes()?);
        let numbers = [MAGIC, schema.to_le_bytes(), generator.to_le_bytes()];
        let header = [numbers.as_flattened(), &self.fingerprint().0].concat();
        Ok([&header[..], &hash(&header, &payload), &payload].concat())
    }

    /// Of an artifact without platforms and jumps.
    fn lowest_schema(&self) -> u32 {
        let Contents { head, markup, .. } = &*self.0;
        if markup.has_area_names()
            || markup.terrains().any(|terrain| terrain.speed() != 1.0)
            || markup.obstacles.iter().any(|obstacle| obstacle.break_cost().is_some())
            || head.links.iter().any(|link| link.capacity.is_some())
        {
            return SCHEMA_WITHOUT_JUMPS;
        }
        if head.precision != StoredPrecision::default() {
            return SCHEMA_WITHOUT_NAMES;
        }
        let has_keys =
            markup.gates().next().is_some() || head.links.iter().any(|link| link.key.is_some());
        if has_keys { SCHEMA_WITHOUT_PRECISION } else { SCHEMA_WITHOUT_KEYS }
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave, in this version or an older one.
    ///
    /// # Errors
    /// [`SceneError::MalformedArtifact`] or [`SceneError::UnsupportedSchema`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if !Self::is_artifact(bytes) {
            return Err(malformed("it does not start as an artifact does"));
        }
        let short = || malformed("it is cut short");
        let (header, rest) = bytes.split_first_chunk::<HEADER>().ok_or_else(short)?;
        let (stored, payload) = rest.split_first_chunk().ok_or_else(short)?;
        let [schema, generator] = [1, 2].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        if hash(header, payload) != *stored {
            return Err(malformed("its hash does not match, so it was damaged or cut short"));
        }
        let (platforms, payload) = match schema {
            Self::SCHEMA => postcard::take_from_bytes(payload).map_err(malformed)?,
            _ => (Platforms::default(), payload),
        };
        let (jumps, payload) = match schema {
            SCHEMA_WITHOUT_PLATFORMS..=Self::SCHEMA => {
                postcard::take_from_bytes(payload).map_err(malformed)?
            }
            _ => (Jumps::default(), payload),
        };
        let (Payload { mut head, markup, pieces }, tiles) = match schema {
            1 => schema_1::read(payload)?,
            SCHEMA_WITHOUT_KEYS | SCHEMA_WITHOUT_PRECISION => read(payload)?,
            SCHEMA_WITHOUT_NAMES..=Self::SCHEMA => read_with_precision(payload, schema)?,
            _ => return Err(SceneError::UnsupportedSchema(schema)),
        };
        let solids = jumps.restore(&mut head)?;
        let (grid, _) = head.bounds().check().map_err(malformed)?;
        markup.check().map_err(malformed)?;
        head.links.iter().try_for_each(|link| link.link().check()).map_err(malformed)?;
        if !head.links.is_sorted_by(|a, b| a.id < b.id) {
            return Err(malformed("its links are not in the order of their ids"));
        }
        let zone = zone_of(&grid, &head.name, pieces, tiles)?;
        // The first generator dropped small islands in the bake, and what it kept stays.
        let zone = if generator == 1 { zone.keeping_small_islands() } else { zone };
        let fingerprint = Fingerprint(*header.last_chunk().ok_or_else(short)?).into();
        Ok(Self(Arc::new(Contents {
            fingerprint,
            solids,
            platforms: platforms.restore()?,
            ..Contents::new(generator, head, zone, markup)
        })))
    }

    /// Writes an artifact file. It is replaced whole or not at all.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(waymark::files::write(path, &self.to_bytes()?)?)
    }

    /// Reads an artifact file.
    ///
    /// # Errors
    /// The file cannot be read, or those of [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes =
            std::fs::read(path).map_err(|error| SceneError::Io { path: path.into(), error });
        Self::from_bytes(&bytes?).map_err(|error| error.in_file(path, None))
    }
}

fn read(bytes: &[u8]) -> Result<(Payload, Vec<TileData>)> {
    let (payload, mesh): (Payload, _) = postcard::take_from_bytes(bytes).map_err(malformed)?;
    let tiles = tiles_of(mesh, payload.pieces.iter().map(|piece| piece.tiles))?;
    Ok((payload, tiles))
}

fn read_with_precision(bytes: &[u8], schema: u32) -> Result<(Payload, Vec<TileData>)> {
    let (precision, rest) = postcard::take_from_bytes(bytes).map_err(malformed)?;
    let (names, rest) = match schema {
        SCHEMA_WITHOUT_NAMES => (Vec::new(), rest),
        _ => postcard::take_from_bytes(rest).map_err(malformed)?,
    };
    let (mut payload, tiles) = read(rest)?;
    payload.markup.set_area_names(names);
    payload.head.precision = precision;
    Ok((payload, tiles))
}

/// The tiles of a stored mesh, which must be as many as the pieces count.
pub(super) fn tiles_of(mesh: &[u8], counts: impl Iterator<Item = u32>) -> Result<Vec<TileData>> {
    let mesh = NavMesh::from_postcard_bytes(mesh).map_err(malformed)?;
    if counts.map(u64::from).sum::<u64>() != mesh.tile_count() as u64 {
        return Err(malformed("its pieces and its tiles differ in number"));
    }
    Ok(mesh.tiles().map(|tile| tile.data().clone()).collect())
}

fn zone_of(
    grid: &ZoneGrid,
    name: &str,
    pieces: Vec<PieceRecord>,
    tiles: Vec<TileData>,
) -> Result<Zone> {
    let mut tiles = tiles.into_iter();
    let pieces = pieces.into_iter().map(|PieceRecord { place, hash, tiles: count }| BakedPiece {
        tile: place,
        hash,
        polygons: tiles.by_ref().take(count as usize).collect(),
    });
    Zone::from_pieces(grid, name, pieces).map_err(malformed)
}

fn hash(header: &[u8], payload: &[u8]) -> [u8; 32] {
    blake3::Hasher::new().update(header).update(payload).finalize().into()
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(malformed)
}

/// The same for equal values, on every platform and in every release.
pub(crate) fn content_hash(value: &impl Serialize) -> u64 {
    let mut bits = [0; 8];
    // Only a serializer that runs out of room fails, and this one grows.
    blake3::Hasher::new().update(&encode(value).unwrap_or_default()).finalize_xof().fill(&mut bits);
    u64::from_le_bytes(bits)
}

pub(super) fn malformed(problem: impl Display) -> SceneError {
    SceneError::MalformedArtifact(problem.to_string())
}
