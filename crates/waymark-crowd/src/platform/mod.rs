//! Moving platforms: what they are, and where. `crowd::platforms` takes agents over them.
//!
//! A deck is a mesh in the platform's own `frame`, and so is everything about the agents on it: their
//! positions, velocities and routes. Moving the platform changes none of that. It only changes what
//! the game reads of a `passenger`.
//!
//! ```text
//!       ground          gangway           deck
//!   ==============o- - - - - - - -o================       a `dock`, while it is open
//!               foot             head
//! ```
//!
//! Searches know a platform only as links of the kind `Ride` between the feet of its docks. An agent
//! does not cross such a link. It starts a `journey` there.

mod dock;
mod frame;
mod journey;
mod params;
mod passenger;
mod rides;
mod spots;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use landmark_common::Transform;

pub use dock::Dock;
pub(crate) use frame::Frame;
pub(crate) use journey::{Doing, Gangway, Journey, Place, Queueing, Review, Riding, Stage, Stop};
pub use params::{Deck, DockStatus, PlatformParams, PlatformStatus};
pub(crate) use passenger::Aboard;
pub(crate) use rides::Ride;
pub(crate) use spots::{Occupant, SpotSearch};

use crate::{MeshId, Vec3};

#[derive(Debug, Clone)]
pub(crate) struct Platform {
    pub params: PlatformParams,
    pub frame: Frame,
    /// Its pose at the end of the last update in which time passed.
    pub earlier_pose: Transform,
    /// The slots of the agents in its frame, in order.
    pub riders: Vec<usize>,
    /// The step before which nobody looks for room on it, since somebody has just found none.
    pub full_until: u64,
    /// By dock.
    open: Vec<bool>,
    /// The frame of each dock's pose.
    docked: Vec<Frame>,
}

impl Platform {
    pub(crate) fn new(params: PlatformParams) -> Self {
        let mut platform = Self {
            frame: Frame::of(&params.pose),
            earlier_pose: params.pose,
            riders: Vec::new(),
            full_until: 0,
            open: Vec::new(),
            docked: params.docks.iter().map(|dock| Frame::of(&dock.pose)).collect(),
            params,
        };
        platform.set_pose(platform.params.pose);
        platform
    }

    pub(crate) fn set_pose(&mut self, pose: Transform) {
        (self.params.pose, self.frame) = (pose, Frame::of(&pose));
        let docks = self.params.docks.iter().zip(&self.docked);
        self.open.clear();
        self.open.extend(docks.map(|(dock, docked)| dock.is_met_by(&self.frame, docked)));
    }

    pub(crate) fn is_open(&self, dock: usize) -> bool {
        self.open.get(dock) == Some(&true)
    }

    /// Its mesh for those who walk on this one ashore.
    pub(crate) fn deck_for(&self, ground: MeshId) -> Option<MeshId> {
        self.params.decks.iter().find(|deck| deck.ground == ground).map(|deck| deck.mesh)
    }

    /// The first of its docks that has this foot.
    pub(crate) fn dock_at(&self, foot: Vec3) -> Option<usize> {
        self.params.docks.iter().position(|dock| dock.on_ground == foot)
    }
}

/// All the platforms of a crowd.
#[derive(Debug, Clone, Default)]
pub(crate) struct Platforms {
    by_number: BTreeMap<u64, Platform>,
    /// For each deck's mesh, its platform and the mesh that its agents walk on ashore.
    decks: BTreeMap<MeshId, (u64, MeshId)>,
    /// Every dock, by the bits of its foot.
    feet: BTreeSet<([u32; 3], Stop)>,
    /// By slot, the platform that each agent is on. Slots beyond its end are on none.
    of_slots: Vec<Option<u64>>,
}

impl Platforms {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    pub(crate) fn get(&self, number: u64) -> Option<&Platform> {
        self.by_number.get(&number)
    }

    pub(crate) fn get_mut(&mut self, number: u64) -> Option<&mut Platform> {
        self.by_number.get_mut(&number)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, &Platform)> {
        self.by_number.iter().map(|(&number, platform)| (number, platform))
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Platform> {
        self.by_number.values_mut()
    }

    /// No other has its number or any of its decks.
    pub(crate) fn insert(&mut self, number: u64, platform: Platform) {
        let PlatformParams { decks, docks, .. } = &platform.params;
        self.decks.extend(decks.iter().map(|deck| (deck.mesh, (number, deck.ground))));
        for (index, dock) in docks.iter().enumerate() {
            self.feet.insert((bits(dock.on_ground), Stop { platform: number, dock: index }));
        }
        self.by_number.insert(number, platform);
    }

    pub(crate) fn remove(&mut self, number: u64) -> Option<Platform> {
        let platform = self.by_number.remove(&number)?;
        platform.params.decks.iter().for_each(|deck| _ = self.decks.remove(&deck.mesh));
        for (index, dock) in platform.params.docks.iter().enumerate() {
            self.feet.remove(&(bits(dock.on_ground), Stop { platform: number, dock: index }));
        }
        Some(platform)
    }

    /// The platform whose deck a mesh is.
    pub(crate) fn with_deck(&self, mesh: MeshId) -> Option<u64> {
        self.decks.get(&mesh).map(|&(number, _)| number)
    }

    /// The mesh on which those who are on this one walk ashore. Any but a deck is its own.
    pub(crate) fn ground_of(&self, mesh: MeshId) -> MeshId {
        self.decks.get(&mesh).map_or(mesh, |&(_, ground)| ground)
    }

    pub(crate) fn dock(&self, Stop { platform, dock }: Stop) -> Option<&Dock> {
        self.get(platform)?.params.docks.get(dock)
    }

    pub(crate) fn is_open(&self, Stop { platform, dock }: Stop) -> bool {
        self.get(platform).is_some_and(|platform| platform.is_open(dock))
    }

    /// The docks that have this foot.
    pub(crate) fn stops_at(&self, foot: Vec3) -> impl Iterator<Item = Stop> {
        let from_first = self.feet.range((bits(foot), Stop { platform: 0, dock: 0 })..);
        from_first.take_while(move |(other, _)| *other == bits(foot)).map(|&(_, stop)| stop)
    }

    /// That of a platform, or else the world's.
    pub(crate) fn frame(&self, platform: Option<u64>) -> Frame {
        platform.and_then(|number| self.get(number)).map_or_else(Frame::world, |one| one.frame)
    }

    /// A place as seen from a platform, or from the ground.
    pub(crate) fn convert(&self, place: Place, to: Option<u64>) -> Vec3 {
        match place.platform == to {
            true => place.point,
            false => self.frame(to).to_local(self.frame(place.platform).to_world(place.point)),
        }
    }

    #[inline]
    pub(crate) fn of_slot(&self, slot: usize) -> Option<u64> {
        self.of_slots.get(slot).copied().flatten()
    }

    /// Lists the agent in a slot among the riders of this platform, and of no other.
    pub(crate) fn set_rider(&mut self, slot: usize, platform: Option<u64>) {
        if self.of_slot(slot) == platform {
            return;
        }
        self.of_slots.resize(self.of_slots.len().max(slot + 1), None);
        let earlier = core::mem::replace(&mut self.of_slots[slot], platform);
        if let Some(left) = earlier.and_then(|number| self.get_mut(number)) {
            left.riders.retain(|&other| other != slot);
        }
        if let Some(Platform { riders, .. }) = platform.and_then(|number| self.get_mut(number)) {
            riders.insert(riders.partition_point(|&other| other < slot), slot);
        }
    }
}

/// Adding zero makes a negative zero plain.
fn bits(point: Vec3) -> [u32; 3] {
    (point + Vec3::ZERO).to_array().map(f32::to_bits)
}
