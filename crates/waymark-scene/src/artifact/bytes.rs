//! Schema 1 of an artifact's bytes. Numbers are little-endian.
//!
//! | Offset | Holds |
//! |---|---|
//! | 0 | `WNAV` |
//! | 4, 8 | the schema and the generator, as `u32` |
//! | 12 | the fingerprint |
//! | 44 | BLAKE3 of all the other bytes |
//! | 76 | the payload: the head and the pieces as postcard, then their tiles as a postcard navmesh |

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymark::NavMesh;

use super::{Artifact, Contents, Fingerprint, Head, Piece, PieceHash};
use crate::bake::Grid;
use crate::scene::check;
use crate::{Result, SceneError};

const MAGIC: [u8; 4] = *b"WNAV";
const HEADER: usize = 44;

#[derive(Serialize, Deserialize)]
struct PieceRecord {
    hash: PieceHash,
    costs: Vec<f32>,
    tiles: u32,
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
        let Contents { generator, fingerprint, bounds, head, pieces } = &*self.0;
        let record = |Piece { hash, costs, tiles }: &Piece| PieceRecord {
            hash: *hash,
            costs: costs.clone(),
            tiles: tiles.len() as u32,
        };
        let mut mesh = NavMesh::new(Grid::new(bounds.agent).map_err(malformed)?.params())?;
        mesh.add_tiles(self.tiles().cloned())?;
        let mut payload = encode(&(head, pieces.iter().map(record).collect::<Vec<_>>()))?;
        payload.extend(mesh.to_postcard_bytes()?);
        let numbers = [MAGIC, Self::SCHEMA.to_le_bytes(), generator.to_le_bytes()];
        let header = [numbers.as_flattened(), &fingerprint.0].concat();
        Ok([&header[..], &hash(&header, &payload), &payload].concat())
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
        if schema != Self::SCHEMA {
            return Err(SceneError::UnsupportedSchema(schema));
        }
        let fingerprint = Fingerprint(*header.last_chunk().ok_or_else(short)?);
        let ((head, records), mesh): ((Head, Vec<PieceRecord>), _) =
            postcard::take_from_bytes(payload).map_err(malformed)?;
        let pieces = pieces(records, &NavMesh::from_postcard_bytes(mesh).map_err(malformed)?)?;
        let bounds = head.bounds();
        bounds.check().map_err(malformed)?;
        head.links.iter().try_for_each(|link| link.link().check()).map_err(malformed)?;
        Ok(Self(Arc::new(Contents { generator, fingerprint, bounds, head, pieces })))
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

fn pieces(records: Vec<PieceRecord>, mesh: &NavMesh) -> Result<Vec<Piece>> {
    if records.iter().map(|r| u64::from(r.tiles)).sum::<u64>() != mesh.tile_count() as u64 {
        return Err(malformed("its pieces and its tiles differ in number"));
    }
    let mut all = mesh.tiles();
    let piece = |PieceRecord { hash, costs, tiles }| {
        let tiles: Vec<_> = all.by_ref().take(tiles as usize).collect();
        let mut polys = tiles.iter().flat_map(|tile| tile.polys());
        if polys.any(|poly| usize::from(poly.area()) > costs.len()) {
            return Err(malformed("a polygon has an area without a cost"));
        }
        costs.iter().copied().try_for_each(check::cost).map_err(malformed)?;
        Ok(Piece { hash, costs, tiles: tiles.iter().map(|tile| tile.data().clone()).collect() })
    };
    records.into_iter().map(piece).collect()
}

fn hash(header: &[u8], payload: &[u8]) -> [u8; 32] {
    blake3::Hasher::new().update(header).update(payload).finalize().into()
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(malformed)
}

fn malformed(problem: impl Display) -> SceneError {
    SceneError::MalformedArtifact(problem.to_string())
}
