//! The things that a game adds to a navigator one by one, and the ids that it knows them by.

use std::fmt::{self, Display};

use crate::artifact::content_hash;
use crate::file::as_in_a_file;
use crate::scene::{check, extent_with_volumes};
use crate::{
    Area, Bounds, Geometry, Link, Obstacle, Platform, Result, Rotation, SceneError, Transform, Vec3,
};

/// The least and the greatest corner of a box.
pub(crate) type Extent = (Vec3, Vec3);

/// The id of an item. A navigator never gives out the same one twice, and saves keep it.
///
/// An obstacle of the level that [can be broken](Obstacle::with_break_cost) has one too, which follows from
/// its shape and its place. [`item`](crate::Navigator::item) and [`remove`](crate::Navigator::remove) take it.
/// So has a [`Platform`] of the level, by its name.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct ItemId(u64);

impl ItemId {
    /// Every id is below this, which leaves room in a `u64` to number each item's obstacles.
    const LIMIT: u64 = 1 << 53;

    /// The ids that a navigator gives out are below this, and those of the level are not.
    pub(crate) const FIRST_OF_LEVEL: u64 = Self::LIMIT / 2;

    /// That of an obstacle of the level, if it can be broken. Artifacts that share one agree on it, and
    /// it outlasts a patch that changes only the cost.
    pub(crate) fn of_level(obstacle: &Obstacle) -> Option<Self> {
        obstacle.break_cost()?;
        let hash = content_hash(&as_in_a_file(obstacle).with_break_cost(0.0));
        Some(Self(Self::FIRST_OF_LEVEL + hash % Self::FIRST_OF_LEVEL))
    }

    pub(crate) fn of_level_platform(name: &str) -> Self {
        Self(Self::FIRST_OF_LEVEL + content_hash(&("platform", name)) % Self::FIRST_OF_LEVEL)
    }

    /// The id as a number, which is never 0 and is exact in an `f64`.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that gave this number.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "item {}", self.0)
    }
}

/// What [`Navigator::add`](crate::Navigator::add) takes. Each of a scene's six types converts into it.
///
/// ```
/// use waymark_scene::{Item, Navigator, Obstacle};
///
/// let navigator = Navigator::new();
/// let cart = navigator.add(Item::from(Obstacle::cylinder([0.0; 3], 0.8, 1.0)).with_user_data(42))?;
/// assert_eq!(navigator.item(cart)?.user_data, 42);
/// # Ok::<(), waymark_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// What it is.
    pub kind: ItemKind,
    /// A number of the game's, such as an entity. Events and saves carry it. Default: 0.
    pub user_data: u64,
}

/// The kinds of [`Item`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ItemKind {
    /// A volume that gets a mesh. Its name must be unique in the navigator.
    Bounds(Bounds),
    /// Triangles, which are baked. The links of a `.gset` are left out.
    Geometry(Geometry),
    /// A shape that is cut from the mesh, which is many times as fast as a bake.
    Obstacle(Obstacle),
    /// Ground with a cost, a speed or a key. It wins over the level's areas, and over those added before it.
    Area(Area),
    /// A way that is not a walk. Its id must be unique among the items.
    Link(Link),
    /// Ground that moves. Its name must be unique among the platforms.
    Platform(Platform),
}

macro_rules! conversions {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Item {
            fn from(value: $kind) -> Self {
                Self { kind: ItemKind::$kind(value), user_data: 0 }
            }
        }
    )*};
}

conversions!(Bounds, Geometry, Obstacle, Area, Link, Platform);

impl Item {
    landmark_common::setters! { with_user_data => user_data: u64, }

    pub(crate) fn check(&self) -> Result<()> {
        let named = |kind: &str, name: &str, problem| {
            SceneError::invalid(format_args!("{kind} {name:?}"), problem)
        };
        match &self.kind {
            ItemKind::Bounds(bounds) => {
                bounds.check().map(drop).map_err(|problem| named("bounds", &bounds.name, problem))
            }
            ItemKind::Geometry(geometry) => {
                geometry.validate().map_err(|problem| SceneError::invalid("geometry", problem))
            }
            ItemKind::Obstacle(obstacle) => check::obstacle(obstacle)
                .map_err(|problem| SceneError::invalid("obstacle", problem)),
            ItemKind::Area(area) => {
                area.check().map_err(|problem| named("area", &area.name, problem))
            }
            ItemKind::Link(link) => {
                link.check().map_err(|problem| named("link", &link.id, problem))
            }
            ItemKind::Platform(platform) => {
                platform.check().map_err(|problem| named("platform", &platform.name, problem))
            }
        }
    }

    /// The ends of a link or the corners of a bounds. Those have no transform of their own.
    pub(crate) fn points(&self) -> Option<Vec<Vec3>> {
        match &self.kind {
            ItemKind::Bounds(bounds) => bounds.extent.map(|(min, max)| vec![min, max]),
            ItemKind::Link(link) => Some(link.points().collect()),
            _ => None,
        }
    }

    /// The same item under `transform`. `origin` is its [`points`](Self::points) as it was added.
    pub(crate) fn placed(&self, transform: Transform, origin: Option<&[Vec3]>) -> Result<Self> {
        transform.validate().map_err(|problem| SceneError::invalid("transform", problem))?;
        let mut points = origin.into_iter().flatten().map(|&point| transform.apply(point));
        let mut item = self.clone();
        match &mut item.kind {
            ItemKind::Geometry(geometry) => geometry.transform = transform,
            ItemKind::Obstacle(obstacle) => obstacle.transform = transform,
            ItemKind::Area(area) => area.transform = transform,
            ItemKind::Platform(platform) => platform.transform = transform,
            ItemKind::Link(link) => link.points_mut().zip(points).for_each(|(own, new)| *own = new),
            ItemKind::Bounds(bounds) if is_turn(transform.rotation) => {
                let problem = "its sides lie along the axes; move it without a rotation";
                return Err(SceneError::in_bounds(&bounds.name, problem));
            }
            ItemKind::Bounds(bounds) => bounds.extent = points.next().zip(points.next()),
        }
        item.check().map(|()| item)
    }

    /// A box around all that it bears on; `None` for geometry without triangles.
    pub(crate) fn extent(&self) -> Option<Extent> {
        match &self.kind {
            // Bounds of one name must come and go in order, wherever they are.
            ItemKind::Bounds(_) => Some((Vec3::splat(-1e30), Vec3::splat(1e30))),
            ItemKind::Geometry(geometry) => extent_with_volumes(geometry),
            ItemKind::Obstacle(obstacle) => Some(obstacle.bounds()),
            ItemKind::Area(area) => Some(area.volume().bounds()),
            ItemKind::Link(link) => Some(link.extent()),
            ItemKind::Platform(platform) => platform.extent(),
        }
    }

    pub(crate) fn needs_bake(&self) -> bool {
        matches!(self.kind, ItemKind::Bounds(_) | ItemKind::Geometry(_))
    }

    pub(crate) fn bounds(&self) -> Option<&Bounds> {
        if let ItemKind::Bounds(bounds) = &self.kind { Some(bounds) } else { None }
    }

    pub(crate) fn geometry(&self) -> Option<&Geometry> {
        if let ItemKind::Geometry(geometry) = &self.kind { Some(geometry) } else { None }
    }

    pub(crate) fn link(&self) -> Option<&Link> {
        if let ItemKind::Link(link) = &self.kind { Some(link) } else { None }
    }

    pub(crate) fn platform(&self) -> Option<&Platform> {
        if let ItemKind::Platform(platform) = &self.kind { Some(platform) } else { None }
    }

    /// The name and the key of a gate.
    pub(crate) fn gate(&self) -> Option<(&str, &str)> {
        match &self.kind {
            ItemKind::Area(area) => Some((&area.name, area.key.as_ref()?)),
            ItemKind::Link(link) => Some((&link.id, link.key.as_ref()?)),
            _ => None,
        }
    }
}

fn is_turn(rotation: Rotation) -> bool {
    rotation.to_quaternion()[..3] != [0.0; 3]
}

/// Names a gate for [`Navigator::set_locked`](crate::Navigator::set_locked). An [`ItemId`] or a
/// `&str` converts into it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum GateName {
    /// An area or a link that the game has added.
    Item(ItemId),
    /// Every area with this name and every link with this id, if it has a key.
    Named(String),
}

impl From<ItemId> for GateName {
    fn from(item: ItemId) -> Self {
        Self::Item(item)
    }
}

impl From<&str> for GateName {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

impl Display for GateName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(item) => item.fmt(f),
            Self::Named(name) => write!(f, "{name:?}"),
        }
    }
}
