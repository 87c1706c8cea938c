//! Fingerprints of a crowd and of a mesh. A crowd's is taken of just what a save holds, so the two
//! cannot drift apart.

use alloc::format;
use alloc::vec::Vec;

use postcard::ser_flavors::Flavor;
use waymark::{LinkKind, NavMesh};

use super::description::Description;
use super::working_state::WorkingState;
use crate::{Crowd, SavedBehavior, Vec3};

impl Crowd {
    /// A hash of all that decides the crowd's future: agents, orders, routes, queues, settings and meshes.
    /// It takes about as long as saving does.
    ///
    /// The same calls on the same mesh give the same hash on every platform and for any number of
    /// threads, so peers in a lockstep game can compare it. It may differ between releases. A behaviour
    /// that does not [save](crate::SteeringBehavior::save) itself counts by what its `Debug` prints.
    pub fn state_hash(&self) -> u64 {
        let description = Description::of(self, |behavior| {
            Ok(SavedBehavior { name: format!("{behavior:?}"), data: Vec::new() })
        });
        let meshes: Vec<_> = self.meshes.iter().map(of_mesh).collect();
        let whole = (description.ok(), meshes, WorkingState::of(self));
        // Neither describing nor hashing can fail.
        postcard::serialize_with_flavor(&whole, Hasher::default()).unwrap_or_default()
    }
}

/// Covers what a crowd reads of a mesh, and not the edits that led to it.
pub(super) fn of_mesh(mesh: &NavMesh) -> u64 {
    let mut hasher = Hasher::default();
    mesh.area_costs().iter().chain(mesh.area_speeds()).for_each(|&factor| hasher.number(factor));
    let links = mesh.off_mesh_connections().filter_map(|(link, _)| mesh.poly(link).ok());
    for poly in mesh.polys().chain(links) {
        hasher.word(poly.reference().to_bits());
        hasher.word(u64::from(poly.flags().bits()) << 8 | u64::from(poly.area()));
        poly.corners().iter().for_each(|&corner| hasher.point(corner));
        poly.detail_triangles().flatten().for_each(|corner| hasher.number(corner.y));
        poly.links().iter().for_each(|link| hasher.word(link.target().to_bits()));
        poly.gates().iter().for_each(|&gate| hasher.word(gate));
        if let Some(link) = poly.off_mesh_connection() {
            hasher.word(link.id.into());
            hasher.number(link.cost);
            hasher.word(link.capacity.unwrap_or(0).into());
            if link.is_wide() || link.kind != LinkKind::Plain || link.arc.is_some() {
                let form = (link.start, link.end, link.spans, link.kind, link.arc);
                hasher.word(
                    postcard::serialize_with_flavor(&form, Hasher::default()).unwrap_or_default(),
                );
            }
        }
    }
    for (number, gate) in mesh.gates() {
        hasher.word(number);
        hasher.word((gate.key().len() as u64) << 1 | u64::from(gate.is_locked()));
        gate.key().bytes().for_each(|byte| hasher.word(byte.into()));
    }
    for (gate, cost) in mesh.breakables() {
        hasher.word(gate);
        hasher.number(cost);
    }
    hasher.0
}

#[derive(Default)]
struct Hasher(u64);

impl Hasher {
    #[inline]
    fn word(&mut self, word: u64) {
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = mixed ^ mixed >> 32;
    }

    /// Platforms differ in the sign of a zero from `min` or `max`. Adding zero makes it a plain one.
    #[inline]
    fn number(&mut self, number: f32) {
        self.word((number + 0.0).to_bits().into());
    }

    fn point(&mut self, point: Vec3) {
        point.to_array().into_iter().for_each(|number| self.number(number));
    }
}

impl Flavor for Hasher {
    type Output = u64;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.word(byte.into());
        Ok(())
    }

    /// Postcard hands over each number whole, and no integer has the bytes of a negative zero.
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        let bytes = if bytes == (-0.0_f32).to_le_bytes() { &[0; 4] } else { bytes };
        for chunk in bytes.chunks(7) {
            self.word(chunk.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0)
    }
}
