//! A geometry in, a BLAKE3 hash of all that it holds out. Equal geometries have the same one, wherever
//! they are in memory. That of a mesh is found once, and shared by its copies.

use alloc::boxed::Box;
use alloc::vec::Vec;

use landmark_common::{ImportOptions, UpAxis};

use super::{Details, Geometry};
use crate::Rotation;
use crate::shared_map::Key;

/// It is never stored, so it may change between releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity(u128);

impl Key for Identity {
    fn to_bits(self) -> u128 {
        self.0
    }

    fn from_bits(bits: u128) -> Self {
        Self(bits)
    }
}

impl Geometry {
    pub(crate) fn identity(&self) -> Identity {
        let mut hasher = Hasher::default();
        hasher.identity(self.identity_of_shape());
        hasher.floats(&self.scale.to_array());
        hasher.floats(&self.transform.translation.to_array());
        match self.transform.rotation {
            Rotation::Degrees(angles) => hasher.floats(&angles.to_array()),
            other => hasher.list(&other.to_quaternion(), |part| (part + 0.0).to_le_bytes()),
        }
        hasher.bytes(&[self.solid, self.file.is_some()].map(u8::from));
        if let Some((file, options)) = self.file() {
            let ImportOptions { up, scale, flip, compat, nodes, allow_outside_files, _more } =
                options;
            hasher.bytes(file.as_bytes());
            hasher.bytes(&[*up == UpAxis::Z, *flip, *compat, *allow_outside_files].map(u8::from));
            hasher.floats(&[*scale]);
            hasher.length(nodes.len());
            nodes.iter().for_each(|node| hasher.bytes(node.as_bytes()));
        }
        if !self.links.is_empty() {
            hasher.identity(self.identity_of_links());
        }
        hasher.finish()
    }

    /// That of its mesh and its [`Details`].
    pub(super) fn identity_of_shape(&self) -> Identity {
        let Details { sides, roles, volumes, identity, .. } = &*self.details;
        *identity.get_or_init(|| {
            let mut hasher = Hasher::default();
            hasher.floats(&self.mesh.vertices);
            hasher.list(&self.mesh.indices, u32::to_le_bytes);
            hasher.list(sides, |sides| [sides as u8]);
            hasher.list(roles, |role| [role.only_blocks, role.is_sheet].map(u8::from));
            for volume in volumes {
                hasher.length(volume.outline.len());
                volume.outline.iter().for_each(|corner| hasher.floats(&corner.to_array()));
                hasher.floats(&[volume.min_y, volume.max_y, volume.area.into()]);
            }
            Box::new(hasher.finish())
        })
    }

    pub(super) fn identity_of_links(&self) -> Identity {
        let mut hasher = Hasher::default();
        for link in self.links.iter() {
            let settings =
                [link.id, link.bidirectional.into(), link.area.into(), link.flags.into()];
            hasher.list(&settings, u32::to_le_bytes);
            hasher.floats([link.start, link.end].map(|end| end.to_array()).as_flattened());
            hasher.floats(&[link.radius]);
        }
        hasher.finish()
    }
}

/// Each list goes in with its length, so that no two contents give the same bytes.
struct Hasher {
    /// When it is full, its hash takes the place of its content. One call of BLAKE3 then does for a
    /// placed copy, and a mesh goes in long pieces, on which that is several times as fast.
    buffer: Vec<u8>,
}

impl Default for Hasher {
    fn default() -> Self {
        Self { buffer: Vec::with_capacity(128) }
    }
}

impl Hasher {
    const FULL: usize = 1 << 16;

    fn list<T: Copy, const N: usize>(&mut self, items: &[T], bytes: impl Fn(T) -> [u8; N]) {
        self.length(items.len());
        for piece in items.chunks(Self::FULL / N) {
            self.buffer.extend(piece.iter().copied().flat_map(&bytes));
            if self.buffer.len() >= Self::FULL {
                let hash = blake3::hash(&self.buffer);
                self.buffer.clear();
                self.buffer.extend(hash.as_bytes());
            }
        }
    }

    /// Adding zero makes a negative zero plain.
    fn floats(&mut self, numbers: &[f32]) {
        self.list(numbers, |number| (number + 0.0).to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.list(bytes, |byte| [byte]);
    }

    fn length(&mut self, length: usize) {
        self.buffer.extend((length as u32).to_le_bytes());
    }

    fn identity(&mut self, identity: Identity) {
        self.buffer.extend(identity.0.to_le_bytes());
    }

    fn finish(self) -> Identity {
        let hash = blake3::hash(&self.buffer);
        Identity(u128::from_le_bytes(hash.as_bytes().as_chunks().0[0]))
    }
}
