use std::sync::LazyLock;

use landmark::{RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_test_levels::Scene;
use waymark::rand_core::SeedableRng;
use waymark::{Islands, NavMesh, NavMeshQuery, QueryFilter};
use waymark_crowd::{AgentId, AgentParams, AgentState, Crowd, CrowdEventKind, MoveState, Vec3};

pub(crate) const DT: f32 = 1.0 / 60.0;

pub(crate) fn bake_mesh(level: &TriMesh, tile_size: i32) -> NavMesh {
    let builder = RecastBuilder::new(RecastConfig { tile_size, ..Default::default() });
    NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap()
}

pub(crate) fn bake(scene: Scene, tile_size: i32) -> NavMesh {
    bake_mesh(&scene.build(), tile_size)
}

pub(crate) fn floor(width: f32, depth: f32) -> Scene {
    Scene::new().floor([0.0, 0.0], [width, depth], 0.0)
}

/// A floor of 60 by 30, and a wall across it at x 29..31 with a door in the middle.
pub(crate) fn two_rooms(door: f32) -> Scene {
    floor(60.0, 30.0)
        .cuboid([29.0, 0.0, 0.0], [31.0, 1.5, 15.0 - door / 2.0])
        .cuboid([29.0, 0.0, 15.0 + door / 2.0], [31.0, 1.5, 30.0])
}

pub(crate) fn small_town() -> &'static NavMesh {
    static TOWN: LazyLock<NavMesh> =
        LazyLock::new(|| bake_mesh(&recast_test_levels::town(100.0, 2), 32));
    &TOWN
}

pub(crate) fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub(crate) fn gap(a: Vec3, b: Vec3) -> f32 {
    (a - b).with_y(0.0).length()
}

/// Seeded starts, each with a goal that it can reach and that is at least `apart` away.
pub(crate) fn trips(mesh: &NavMesh, count: usize, apart: f32) -> Vec<[Vec3; 2]> {
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::default());
    let (islands, mut rng) =
        (Islands::new(mesh, &filter).unwrap(), rand_pcg::Pcg32::seed_from_u64(1));
    std::iter::repeat_with(|| [(); 2].map(|()| query.find_random_point(&filter, &mut rng).unwrap()))
        .filter(|[from, to]| gap(from.1, to.1) >= apart && islands.can_reach(from.0, to.0).unwrap())
        .map(|[from, to]| [from.1, to.1])
        .take(count)
        .collect()
}

pub(crate) fn empty_crowd(mesh: &NavMesh) -> Crowd {
    Crowd::new(mesh, usize::MAX, 0.6)
}

pub(crate) fn stand(crowd: &mut Crowd, position: Vec3) -> AgentId {
    crowd.add_agent(position, AgentParams::default()).unwrap()
}

pub(crate) fn send_with(crowd: &mut Crowd, from: Vec3, to: Vec3, params: AgentParams) -> AgentId {
    let id = crowd.add_agent(from, params).unwrap();
    crowd.move_to(id, to).unwrap();
    id
}

pub(crate) fn send(crowd: &mut Crowd, from: Vec3, to: Vec3) -> AgentId {
    send_with(crowd, from, to, AgentParams::default())
}

pub(crate) fn crowd_on(mesh: &NavMesh, trips: &[[Vec3; 2]]) -> Crowd {
    let mut crowd = empty_crowd(mesh);
    for &[from, to] in trips {
        send(&mut crowd, from, to);
    }
    crowd
}

pub(crate) fn position(crowd: &Crowd, id: AgentId) -> Vec3 {
    crowd.get_agent(id).unwrap().get_pos()
}

pub(crate) fn state(crowd: &Crowd, id: AgentId) -> MoveState {
    crowd.get_agent(id).unwrap().move_state()
}

/// Runs, calls `watch` after each step, and returns all events.
pub(crate) fn watch(
    crowd: &mut Crowd,
    seconds: f32,
    mut watch: impl FnMut(&mut Crowd),
) -> Vec<CrowdEventKind> {
    let mut events = Vec::new();
    for _ in 0..(seconds / DT).round() as usize {
        crowd.update(DT).unwrap();
        events.extend(crowd.events().iter().map(|event| event.kind));
        watch(crowd);
    }
    events
}

pub(crate) fn run(crowd: &mut Crowd, seconds: f32) -> Vec<CrowdEventKind> {
    watch(crowd, seconds, |_| {})
}

/// Runs until all have arrived, which must be within `seconds`. Returns the deepest overlap.
#[track_caller]
pub(crate) fn run_until_all_arrive(crowd: &mut Crowd, seconds: f32) -> f32 {
    let mut deepest = 0.0_f32;
    for _ in 0..(seconds * 10.0) as usize {
        run(crowd, 0.1);
        assert_on_mesh(crowd);
        deepest = deepest.max(overlap(crowd));
        if crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived && agent.is_active())
        {
            return deepest;
        }
    }
    let late = crowd.agents().filter(|agent| agent.move_state() != MoveState::Arrived);
    let late: Vec<_> =
        late.map(|agent| (agent.get_pos(), agent.target(), agent.move_state())).collect();
    panic!("{} have not arrived: {late:.2?}", late.len());
}

pub(crate) fn overlap(crowd: &Crowd) -> f32 {
    let bodies: Vec<_> =
        crowd.agents().map(|agent| (agent.get_pos(), agent.params().radius)).collect();
    let pairs =
        bodies.iter().enumerate().flat_map(|(i, a)| bodies[..i].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| a.1 + b.1 - a.0.distance(b.0)).fold(0.0, f32::max)
}

#[track_caller]
pub(crate) fn assert_on_mesh(crowd: &Crowd) {
    for agent in crowd.agents().filter(|agent| agent.get_state() == AgentState::Walking) {
        let query = NavMeshQuery::new(crowd.nav_mesh_of(agent.params().mesh).unwrap());
        let (poly, here) = (agent.corridor().first_poly(), agent.get_pos());
        let (ground, _) = query.closest_point_on_poly(poly, here).unwrap();
        assert!(
            gap(ground, here) < 1e-3 && (ground.y - here.y).abs() < 0.05,
            "{here} for {ground}"
        );
    }
}

#[track_caller]
pub(crate) fn assert_at(crowd: &Crowd, id: AgentId, place: Vec3, tolerance: f32) {
    let here = position(crowd, id);
    assert!(gap(here, place) <= tolerance && (here.y - place.y).abs() < 0.5, "{here}, not {place}");
}

/// The crowd as it is, and with ORCA.
pub(crate) fn with_each_method(crowd: Crowd) -> [Crowd; 2] {
    let mut orca = crowd.clone();
    orca.enable_rvo();
    [crowd, orca]
}

/// One polygon, whose edges are where an agent's centre can go.
pub(crate) fn rectangle(width: f32, depth: f32) -> NavMesh {
    let corners = [at(0.0, 0.0), at(0.0, depth), at(width, depth), at(width, 0.0)];
    let tile = waymark::NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]);
    NavMesh::from_tile(tile.build().unwrap()).unwrap()
}

pub(crate) fn sized(radius: f32) -> AgentParams {
    AgentParams::builder().radius(radius).build().unwrap()
}

pub(crate) fn pin(crowd: &mut Crowd, position: Vec3, radius: f32) -> AgentId {
    crowd.add_agent(position, sized(radius).with_pinned(true)).unwrap()
}

/// Runs at 20 Hz until nobody with a target is on its way, which must be within `seconds`.
#[track_caller]
pub(crate) fn run_until_at_rest(crowd: &mut Crowd, seconds: f32) {
    let on_their_way = |crowd: &Crowd| -> Vec<_> {
        let moving = crowd.agents().filter(|agent| {
            matches!(agent.move_state(), MoveState::Moving | MoveState::WaitingForPath)
        });
        moving.map(|agent| (agent.get_pos(), agent.target())).collect()
    };
    for _ in 0..seconds as usize {
        crowd.update(1.0).unwrap();
        if on_their_way(crowd).is_empty() {
            return;
        }
    }
    panic!("still on their way: {:.2?}", on_their_way(crowd));
}
