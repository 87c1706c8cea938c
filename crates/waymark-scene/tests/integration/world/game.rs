//! A game that makes random calls, of every kind that a world takes.

use recast_test_levels::Random;

use super::*;

const SIDE: f32 = 48.0;
const KEYS: [&str; 3] = ["red", "green", "blue"];
pub(super) const PROFILES: [&str; 2] = ["human", "ogre"];

/// It has a little of everything, and a bounds for the human only.
pub(super) fn level() -> Scene {
    Scene::new()
        .with_geometry(slab(SIDE, SIDE))
        .with_geometry(wall(24.0, 10.0, 30.0))
        .with_bounds(Bounds::everywhere("human").with_agent(human()))
        .with_obstacle(Obstacle::cylinder([10.0, 0.0, 10.0], 1.5, 2.0))
        .with_area(Area::new("mud", [5.0, -1.0, 30.0], [15.0, 1.0, 40.0]).with_cost(3.0))
        .with_area(Area::new("toll", [20.0, -1.0, 32.0], [28.0, 1.0, 38.0]).with_key("red"))
        .with_link(Link::new("vault", [22.0, 0.0, 20.0], [27.0, 0.0, 20.0]))
}

/// Its calls follow from its seed and from what the world says, so a clone plays the same on a loaded world.
#[derive(Clone)]
pub(super) struct Game {
    random: Random,
    /// It moves in most frames.
    cart: ItemId,
}

impl Game {
    pub(super) fn start(seed: u64) -> (Self, World) {
        let mut world = with_budget(World::from_scene(&level()).unwrap(), 2 + seed as usize % 7);
        world.add(Bounds::everywhere("ogre").with_agent(ogre())).unwrap();
        let cart = world.add(Obstacle::new([-1.0, 0.0, -0.5], [1.0, 1.0, 0.5])).unwrap();
        world.update().unwrap();
        (Self { random: Random::new(seed), cart }, world)
    }

    fn place(&mut self) -> Vec3 {
        at(self.random.range(4.0, SIDE - 4.0), self.random.range(4.0, SIDE - 4.0))
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> Option<T> {
        all.get(self.random.below(all.len().max(1))).copied()
    }

    fn transform(&mut self) -> Transform {
        Transform::at(self.place()).with_yaw(self.random.range(0.0, 360.0))
    }

    fn item(&mut self) -> Item {
        let (transform, key) = (self.transform(), KEYS[self.random.below(3)]);
        let (min, max) = (Vec3::new(-3.0, -0.1, -0.5), Vec3::new(3.0, 2.5, 0.5));
        let area = Area::new("patch", min, max.with_z(3.0)).with_transform(transform);
        let link = Link::new(format!("{}", self.random.next_u64()), self.place(), self.place());
        let item: Item = match self.random.below(8) {
            0 | 1 => Geometry::cuboid(min, max).with_transform(transform).into(),
            2 => Obstacle::new(min, max).with_transform(transform).into(),
            3 => area.with_cost(self.random.below(4) as f32 + 0.5).into(),
            4 => area.with_key(key).into(),
            5 => area.with_blocked(true).into(),
            6 => link.with_key(key).into(),
            _ => link.with_max_radius(0.5).into(),
        };
        item.with_user_data(self.random.next_u64())
    }

    /// A call may be refused, as for an agent that is put inside a wall.
    pub(super) fn call(&mut self, world: &mut World) {
        let items = world.navigator().items();
        let item = self.pick(&items[2..]);
        let agents: Vec<_> = world.crowd().agents().map(CrowdAgent::id).collect();
        let (agent, place, flag) = (self.pick(&agents), self.place(), self.random.chance(0.5));
        match (self.random.below(12), item, agent) {
            (0..=2, ..) if items.len() < 16 => _ = world.add(self.item()).unwrap(),
            (3, Some(item), _) => world.remove(item).unwrap(),
            (4, Some(item), _) => match world.navigator().item(item).unwrap().kind {
                ItemKind::Link(_) => {
                    world.set_transform(item, Transform::at(place / 20.0)).unwrap();
                }
                _ => world.set_transform(item, self.transform()).unwrap(),
            },
            (5, Some(item), _) => _ = world.set_locked(item, flag),
            (6, ..) if self.random.chance(0.5) => world.set_locked("toll", flag).unwrap(),
            (6, ..) => world.navigator().set_link_enabled("vault", flag).unwrap(),
            (7, _, Some(agent)) => {
                let keys: Keys = KEYS.into_iter().filter(|_| self.random.chance(0.5)).collect();
                world.crowd_mut().set_keys(agent, keys).unwrap();
            }
            (8 | 9, ..) if agents.len() < 12 => {
                _ = world.add_agent(PROFILES[usize::from(flag)], place);
            }
            (_, _, Some(agent)) => _ = world.crowd_mut().move_to(agent, place),
            _ => {}
        }
    }

    /// The calls of one frame, without its step.
    pub(super) fn frame(&mut self, world: &mut World) {
        if self.random.chance(0.7) {
            let place = at(30.0, 8.0) + self.place() / 10.0;
            world.set_transform(self.cart, Transform::at(place)).unwrap();
        }
        while self.random.chance(0.5) {
            self.call(world);
        }
    }
}

pub(super) fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("RECAST_SEEDS").map_or(1, |times| times.parse().unwrap())
}
