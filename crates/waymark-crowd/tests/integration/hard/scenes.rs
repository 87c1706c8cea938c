//! Seeded scenes in which crowds jam. The comparison with DetourCrowd walks the same ones.
//!
//! Widths are in bodies of the default agent. Walls are cut from a floor, so the widths are exact.

use std::f32::consts::TAU;

use landmark::{RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_test_levels::{Random, Scene};
use waymark::{Cut, NavMesh, OffMeshConnection, Vec3};

pub(crate) const RADIUS: f32 = 0.6;
const BODY: f32 = 2.0 * RADIUS;

/// The space between the centres of those who start or end beside each other.
const SPACING: f32 = 2.6;

/// A mesh, and a start and a goal for each agent.
pub(crate) struct HardScene {
    pub(crate) mesh: NavMesh,
    pub(crate) trips: Vec<[Vec3; 2]>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Traffic {
    OneWay,
    BothWays,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Sixty agents and a door of this width.
    Door(f32, Traffic),
    /// Twelve meet in a corridor 20 m long and 1.2 bodies wide, with one bay.
    CorridorWithBay,
    /// Two swap the ends of that corridor, which are closed.
    DeadEndsWithBay,
    /// Twenty-four cross between three rooms, by corridors 1.5 bodies wide.
    TJunction,
    /// Twenty on two turns of a stair for one.
    SpiralStair(Traffic),
    /// Twenty and a ladder 4 m high.
    Ladder(Traffic),
    /// Fifty cross the village's bridge.
    Bridge,
}

impl Kind {
    pub(crate) fn all() -> Vec<Self> {
        let mut all =
            vec![Self::CorridorWithBay, Self::DeadEndsWithBay, Self::TJunction, Self::Bridge];
        for traffic in [Traffic::OneWay, Traffic::BothWays] {
            all.extend([Self::SpiralStair(traffic), Self::Ladder(traffic)]);
            all.extend([1.1, 1.5, 2.0, 3.0].map(|width| Self::Door(width, traffic)));
        }
        all
    }

    /// The seed turns the scene, moves the starts and deals out the goals.
    pub(crate) fn scene(self, seed: u64) -> HardScene {
        let mut random = Random::new(seed);
        let mut layout = Layout { angle: random.range(0.0, TAU), random };
        match self {
            Self::Door(width, traffic) => layout.door(width * BODY, traffic),
            Self::CorridorWithBay => layout.corridor(false),
            Self::DeadEndsWithBay => layout.corridor(true),
            Self::TJunction => layout.t_junction(),
            Self::SpiralStair(traffic) => layout.spiral_stair(traffic),
            Self::Ladder(traffic) => layout.ladder(traffic),
            Self::Bridge => layout.bridge(),
        }
    }
}

/// A frame round the origin, turned by a random angle.
struct Layout {
    angle: f32,
    random: Random,
}

impl Layout {
    fn door(&mut self, width: f32, traffic: Traffic) -> HardScene {
        let jambs = [[-0.15, width / 2.0, 0.15, 60.0], [-0.15, -60.0, 0.15, -width / 2.0]];
        let trips = self.crossing(60, traffic, [at(-12.0, 0.0), at(12.0, 0.0)]);
        HardScene { mesh: self.floor_with_walls(&jambs), trips }
    }

    fn corridor(&mut self, has_dead_ends: bool) -> HardScene {
        let (half, bay) = (0.6 * BODY, self.random.range(-4.0, 4.0));
        let mut walls = vec![
            [-10.0, -60.0, 10.0, -half],
            [-10.0, half, bay - 0.9, 60.0],
            [bay + 0.9, half, 10.0, 60.0],
            [-10.0, half + 1.6, 10.0, 60.0],
        ];
        let trips = if has_dead_ends {
            walls.extend([[-11.0, -60.0, -10.0, 60.0], [10.0, -60.0, 11.0, 60.0]]);
            let [west, east] = [at(-9.0, 0.0), at(9.0, 0.0)].map(|end| self.turned(end));
            vec![[west, east], [east, west]]
        } else {
            self.crossing(12, Traffic::BothWays, [at(-18.0, 0.0), at(18.0, 0.0)])
        };
        HardScene { mesh: self.floor_with_walls(&walls), trips }
    }

    fn t_junction(&mut self) -> HardScene {
        let half = 0.75 * BODY;
        let walls = [
            [-8.0, -60.0, 8.0, -half],
            [-8.0, half, -half, 8.0],
            [half, half, 8.0, 8.0],
            [-60.0, 7.0, -half, 8.0],
            [half, 7.0, 60.0, 8.0],
        ];
        let rooms = [at(-16.0, -1.0), at(16.0, -1.0), at(0.0, 16.0)];
        let places = rooms.map(|room| self.block(room, 8));
        let trip = |i: usize| [places[i % 3][i / 3], places[(i % 3 + 1 + i / 3 % 2) % 3][i / 3]];
        HardScene { mesh: self.floor_with_walls(&walls), trips: (0..24).map(trip).collect() }
    }

    fn spiral_stair(&mut self, traffic: Traffic) -> HardScene {
        const STEPS: u8 = 40;
        let (rise, turn) = (0.2, 2.0 * TAU / f32::from(STEPS));
        let top = f32::from(STEPS) * rise;
        let mut level = Scene::new().floor([-24.0, -12.0], [8.0, 12.0], 0.0);
        for step in (0..STEPS).map(f32::from) {
            let ring = |y: f32| {
                let point = |radius: f32, edge: f32| {
                    [radius * (edge * turn).cos(), y, radius * (edge * turn).sin()]
                };
                [(1.5, step), (1.5, step + 1.0), (4.2, step + 1.0), (4.2, step)]
                    .map(|(radius, edge)| point(radius, edge))
            };
            level = level.prism(&ring(step * rise), &ring((step + 1.0) * rise));
        }
        let level = level.floor([1.5, 0.0], [24.0, 18.0], top);
        let level = Scene::new().place(level, self.angle, [0.0; 3]).build();
        let trips = self.crossing(20, traffic, [at(-14.0, 0.0), at(14.0, 9.0).with_y(top)]);
        HardScene { mesh: bake(&level), trips }
    }

    fn ladder(&mut self, traffic: Traffic) -> HardScene {
        let level = Scene::new().floor([-20.0, -10.0], [0.0, 10.0], 0.0);
        let level = level.cuboid([0.0, 0.0, -10.0], [20.0, 4.0, 10.0]);
        let mut mesh = bake(&Scene::new().place(level, self.angle, [0.0; 3]).build());
        let [foot, head] = [at(-1.1, 0.0), at(1.1, 0.0).with_y(4.0)].map(|end| self.turned(end));
        mesh.add_off_mesh_connection(OffMeshConnection::new(foot, head)).unwrap();
        let trips = self.crossing(20, traffic, [at(-11.0, 0.0), at(11.0, 0.0).with_y(4.0)]);
        HardScene { mesh, trips }
    }

    fn bridge(&mut self) -> HardScene {
        let file = std::fs::read_to_string(recast_test_levels::mesh_path("village.obj")).unwrap();
        let mesh = bake(&TriMesh::from_obj_str(&file).unwrap());
        let (query, filter) = (waymark::NavMeshQuery::new(&mesh), waymark::QueryFilter::default());
        let islands = waymark::Islands::new(&mesh, &filter).unwrap();
        let home = query.snap(at(28.0, 30.0), &filter).unwrap().0;
        self.angle = 0.0;
        // Houses stand in both blocks, so each has places to spare.
        let [starts, goals] = [at(26.0, 30.0), at(72.0, 38.0)].map(|center| {
            let ground = |place: Vec3| {
                let (poly, point) =
                    query.find_nearest_poly(place, [0.1, 3.0, 0.1], &filter).ok()?;
                let is_under = (point - place).with_y(0.0).length() < 0.01;
                (is_under && islands.can_reach(home, poly).unwrap()).then_some(point)
            };
            self.block(center, 100).into_iter().filter_map(ground).collect::<Vec<_>>()
        });
        let trips: Vec<_> = starts.into_iter().zip(goals).map(Into::into).take(50).collect();
        assert_eq!(trips.len(), 50);
        HardScene { mesh, trips }
    }

    /// Trips from a block round one point to a block round the other, or half of them back.
    fn crossing(&mut self, count: usize, traffic: Traffic, ends: [Vec3; 2]) -> Vec<[Vec3; 2]> {
        let each_way = if traffic == Traffic::OneWay { count } else { count / 2 };
        let mut trips = Vec::new();
        for [from, to] in [ends, [ends[1], ends[0]]].into_iter().take(count / each_way) {
            let (starts, goals) = (self.block(from, each_way), self.block(to, each_way));
            trips.extend(starts.into_iter().zip(goals).map(<[Vec3; 2]>::from));
        }
        self.shuffle(&mut trips);
        trips
    }

    /// Places on a rough square grid, in a random order.
    fn block(&mut self, center: Vec3, count: usize) -> Vec<Vec3> {
        let side = (count as f32).sqrt().ceil() as usize;
        let mut places = Vec::new();
        for index in 0..count {
            let [x, z] = [index / side, index % side].map(|line| {
                (line as f32 - (side - 1) as f32 / 2.0) * SPACING + self.random.range(-0.1, 0.1)
            });
            places.push(self.turned(center + at(x, z)));
        }
        self.shuffle(&mut places);
        places
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|index| items.swap(index, self.random.below(index + 1)));
    }

    /// Each wall is its least x and z, and then its greatest.
    fn floor_with_walls(&self, walls: &[[f32; 4]]) -> NavMesh {
        let floor = bake(&Scene::new().floor([-30.0, -30.0], [30.0, 30.0], 0.0).build());
        let cut = |&[x0, z0, x1, z1]: &[f32; 4]| {
            let corners = [at(x0, z0), at(x0, z1), at(x1, z1), at(x1, z0)];
            Cut::around(corners.map(|corner| self.turned(corner)), RADIUS, 0.02).unwrap()
        };
        let cuts: Vec<_> = walls.iter().map(cut).collect();
        let tile = floor.tiles().next().unwrap().data().cut(&cuts).unwrap().unwrap();
        NavMesh::from_tile(tile).unwrap()
    }

    /// As [`Scene::place`] turns it.
    fn turned(&self, point: Vec3) -> Vec3 {
        let (sin, cos) = self.angle.sin_cos();
        Vec3::new(point.x * cos + point.z * sin, point.y, point.z * cos - point.x * sin)
    }
}

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn bake(level: &TriMesh) -> NavMesh {
    let builder = RecastBuilder::new(RecastConfig { tile_size: 0, ..Default::default() });
    NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap()
}
