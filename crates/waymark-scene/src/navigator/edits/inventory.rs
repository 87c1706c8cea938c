//! The items as the game has last given them, whether or not the meshes show them yet.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::Arc;

use crate::scene::Terrain;
use crate::scene::check::MAX_COSTS;
use crate::{Item, ItemId, ItemKind, Result, SceneError, Transform, Vec3};

#[derive(Default)]
pub(crate) struct Inventory {
    pub(crate) entries: BTreeMap<ItemId, Entry>,
    /// Those that were added, moved or removed since the queue last took them.
    pub(crate) edited: BTreeSet<ItemId>,
    pub(crate) last_id: u64,
    /// The names of bounds, links, platforms and gates.
    names: BTreeSet<(String, ItemId)>,
    /// For each cost and speed but those of plain ground: how many areas have them.
    costs: BTreeMap<Terrain, usize>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) item: Arc<Item>,
    /// Its [`points`](Item::points) as it was added. Moves start from those, or their rounding would add up.
    pub(crate) origin: Option<Vec<Vec3>>,
    /// The step in which it was last moved.
    pub(crate) moved_at: Option<u64>,
}

impl Entry {
    pub(crate) fn new(item: Arc<Item>) -> Self {
        Self { origin: item.points(), item, moved_at: None }
    }
}

impl Inventory {
    pub(crate) fn get(&self, id: ItemId) -> Option<&Arc<Item>> {
        self.entries.get(&id).map(|entry| &entry.item)
    }

    pub(crate) fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (ItemId, &'a Item)> {
        let from_first = self.names.range((name.to_owned(), ItemId::from_bits(0))..);
        let ids = from_first.take_while(move |(other, _)| other == name);
        ids.filter_map(|&(_, id)| Some((id, &**self.get(id)?)))
    }

    /// `item` has been checked by itself.
    pub(crate) fn add(&mut self, item: Item) -> Result<ItemId> {
        self.check_room_for(&item)?;
        if self.last_id + 1 >= ItemId::FIRST_OF_LEVEL {
            return Err(SceneError::invalid("the item", "all 2^52 ids have been given out"));
        }
        self.last_id += 1;
        let id = ItemId::from_bits(self.last_id);
        self.insert(id, Entry::new(Arc::new(item)));
        self.edited.insert(id);
        Ok(id)
    }

    pub(crate) fn check_room_for(&self, item: &Item) -> Result<()> {
        if let Some(name) = name_of(item).filter(|_| !matches!(item.kind, ItemKind::Area(_)))
            && let Some((twin, _)) = self
                .named(name)
                .find(|(_, other)| discriminant(&other.kind) == discriminant(&item.kind))
        {
            let problem = format_args!("{twin} has this name too; rename one");
            return Err(SceneError::invalid(format_args!("{name:?}"), problem));
        }
        match cost_of(item) {
            Some(cost) if self.costs.len() >= MAX_COSTS && !self.costs.contains_key(&cost) => {
                let problem = format_args!(
                    "with it, areas have over {MAX_COSTS} costs and speeds; use fewer"
                );
                Err(SceneError::invalid("the area", problem))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn set_transform(&mut self, id: ItemId, transform: Transform) -> Result<()> {
        let entry = self.entries.get_mut(&id).ok_or(SceneError::UnknownItem(id))?;
        let placed = entry.item.placed(transform, entry.origin.as_deref())?;
        if placed != *entry.item {
            entry.item = Arc::new(placed);
            self.edited.insert(id);
        }
        Ok(())
    }

    /// It takes the place of any with this id, and does not count as an edit.
    pub(crate) fn insert(&mut self, id: ItemId, entry: Entry) {
        self.take(id);
        self.names.extend(name_of(&entry.item).map(|name| (name.to_owned(), id)));
        if let Some(cost) = cost_of(&entry.item) {
            *self.costs.entry(cost).or_default() += 1;
        }
        self.entries.insert(id, entry);
    }

    /// It does not count as an edit.
    pub(crate) fn take(&mut self, id: ItemId) -> Option<Entry> {
        let entry = self.entries.remove(&id)?;
        if let Some(name) = name_of(&entry.item) {
            self.names.remove(&(name.to_owned(), id));
        }
        if let Some(cost) = cost_of(&entry.item) {
            self.costs.entry(cost).and_modify(|users| *users -= 1);
            self.costs.retain(|_, users| *users > 0);
        }
        Some(entry)
    }
}

fn name_of(item: &Item) -> Option<&str> {
    match &item.kind {
        ItemKind::Bounds(bounds) => Some(&bounds.name),
        ItemKind::Link(link) => Some(&link.id),
        ItemKind::Platform(platform) => Some(&platform.name),
        _ => item.gate().map(|(name, _)| name),
    }
}

fn cost_of(item: &Item) -> Option<Terrain> {
    let ItemKind::Area(area) = &item.kind else { return None };
    area.terrain().filter(|&terrain| terrain != Terrain::PLAIN)
}
