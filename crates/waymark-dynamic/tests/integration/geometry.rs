//! Boxes, heightmaps and colliders as geometry, and geometry as a save holds it.

use std::sync::Arc;

use landmark_common::{ImportOptions, UpAxis};
use recast_test_levels::{Random, Scene};
use waymark::{NavMeshQuery, QueryFilter};
use waymark_dynamic::colliders::*;
use waymark_dynamic::{
    AgentProfile, DynamicNavMesh, Geometry, GeometryTable, Result, Rotation, Transform, Vec3, Zone,
    ZoneGrid,
};

use crate::support::*;

/// A collider of which only the voxels are known, as a user's own.
#[derive(Debug)]
struct Opaque(Arc<dyn Collider>);

impl Collider for Opaque {
    fn bounds(&self) -> (Vec3, Vec3) {
        self.0.bounds()
    }

    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        self.0.rasterize(canvas)
    }
}

fn floor() -> Geometry {
    Geometry::new(Scene::new().floor([0.0; 2], [40.0, 20.0], 0.0).build())
}

/// On a floor: as a collider, as its own triangles and as those of its voxels.
fn three_ways(collider: Arc<dyn Collider>) -> [DynamicNavMesh; 3] {
    let mut world = world_of(&zone_of(&[floor()]));
    world.add_collider(collider.clone()).and(world.update()).unwrap();
    let [exact, voxels] = [&*collider, &Opaque(collider.clone())]
        .map(|collider| world_of(&zone_of(&[floor(), Geometry::from_collider(collider).unwrap()])));
    [world, exact, voxels]
}

/// By the divergence theorem, so it is right only if the faces are closed and face out.
fn volume(geometry: &Geometry) -> f32 {
    let origin = geometry.bounds().unwrap().0;
    let cones = geometry.triangles().map(|corners| corners.map(|at| (at - origin).as_dvec3()));
    cones.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f64>() as f32
}

/// How far the ground of `one` strays from that of `other`, at the middles of its polygons' triangles.
fn stray(one: &DynamicNavMesh, other: &DynamicNavMesh) -> f32 {
    let (query, filter) = (NavMeshQuery::new(other.nav_mesh()), QueryFilter::default());
    let middles = one.nav_mesh().polys().flat_map(|poly| poly.detail_triangles());
    let distances = middles.map(|[a, b, c]| (a + b + c) / 3.0).map(|middle| {
        let (_, nearest) = query.find_nearest_poly(middle, [9.0; 3], &filter).unwrap();
        nearest.distance(middle)
    });
    distances.fold(0.0, f32::max)
}

#[test]
fn solids_enclose_the_volume_that_their_formula_gives() {
    use std::f32::consts::PI;
    let (start, end) = (Vec3::new(-3.0, 1.0, 2.0), Vec3::new(-1.0, 2.0, 4.0));
    let turned =
        BoxCollider::new(start, [1.0, 2.0, 3.0], 63, 0.0).with_rotation([0.1, 0.7, 0.1, 0.7]);
    let shapes: [(Arc<dyn Collider>, f32, f32); 4] = [
        (Arc::new(turned), 48.0, 88.0),
        (Arc::new(SphereCollider::new(start, 2.0, 63, 0.0)), 32.0 / 3.0 * PI, 16.0 * PI),
        (Arc::new(CylinderCollider::new(start, end, 1.0, 63, 0.0)), 3.0 * PI, 8.0 * PI),
        (Arc::new(CapsuleCollider::new(start, end, 1.0, 63, 0.0)), 13.0 / 3.0 * PI, 10.0 * PI),
    ];
    for (collider, expected, surface) in shapes {
        let exact = Geometry::from_collider(&*collider).unwrap();
        let lacking = (expected - volume(&exact)) / surface;
        assert!(exact.solid && (-1e-4..=0.0125).contains(&lacking), "{collider:?}: {lacking}");
        let voxels = Geometry::from_collider(&Opaque(collider.clone())).unwrap();
        let [(min, max), (low, high)] = [voxels.bounds().unwrap(), collider.bounds()];
        assert!((min - low).abs().max((max - high).abs()).max_element() <= 0.051, "{collider:?}");
        // Tilted tops leave slivers open at their sides, so this counts only the tops and bottoms.
        let columns =
            voxels.triangles().map(|[a, b, c]| (b - a).cross(c - a).y * (a + b + c).y / 6.0);
        let surplus = (columns.map(f64::from).sum::<f64>() as f32 - expected) / surface;
        assert!((0.0..=0.05).contains(&surplus), "{collider:?}: {surplus}");
    }
    assert_eq!(volume(&Geometry::cuboid([1.0, 2.0, 3.0], [2.0, 4.0, 6.0])), 6.0);
    let block = BoxCollider::new([0.0; 3], [9.01, 1.0, 9.01], 63, 0.0);
    assert_eq!(Geometry::from_collider(&Opaque(Arc::new(block))).unwrap().triangles().count(), 12);
}

/// Their tops are wide, since a patch near the size of a small island comes and goes with a single cell.
fn wide_colliders(random: &mut Random) -> [Arc<dyn Collider>; 7] {
    let at = Vec3::new(random.range(15.0, 25.0), random.range(1.0, 2.0), random.range(9.0, 11.0));
    let (lean, along) = (Vec3::new(0.3, 2.0, -0.2), Vec3::new(2.0, 0.2, 1.0));
    let tilted =
        BoxCollider::new(at, [5.0, 2.0, 3.0], 63, 0.0).with_rotation([0.05, 0.3, 0.05, 0.95]);
    let tower = |x: f32| Scene::new().cuboid([x, 0.0, 5.0], [x + 6.0, 3.0, 12.0]);
    let (one, two) = (tower(at.x).build(), tower(at.x).place(tower(4.0), 0.0, [0.0; 3]).build());
    // Closed triangles are solid as geometry and hollow as a collider, so these lack half a bottom.
    let open = &one.indices[3..];
    [
        Arc::new(tilted),
        Arc::new(SphereCollider::new(at, 5.0, 4, 0.0)),
        Arc::new(CapsuleCollider::new(at, at + along, 4.0, 63, 0.0)),
        Arc::new(CylinderCollider::new(at - lean, at + lean, 4.0, 63, 0.0)),
        Arc::new(TrimeshCollider::new(&one.vertices, open, 63, 0.0)),
        Arc::new(ConvexTrimeshCollider::new(&one.vertices, &one.indices, 63, 0.0)),
        Arc::new(ConvexTrimeshCollider::new(&two.vertices, &two.indices, 63, 0.0)),
    ]
}

#[test]
fn any_collider_gives_the_ground_that_it_gives_in_a_dynamic_mesh() {
    for collider in (0..2).flat_map(|seed| wide_colliders(&mut Random::new(seed))) {
        let [world, exact, voxels] = three_ways(collider.clone());
        for (way, other) in [("triangles", &exact), ("voxels", &voxels)] {
            // An outline may move by a cell, and is then simplified by up to 1.3 cells.
            let distance = stray(&world, other).max(stray(other, &world));
            assert!(distance < 0.7, "as {way}: {distance} for {collider:?}");
        }
    }
}

#[test]
fn area_0_only_blocks_however_low_and_any_other_is_plain_ground() {
    for (height, area) in [0.1, 0.6, 3.0].into_iter().flat_map(|h| [0, 7, 63].map(|area| (h, area)))
    {
        let half = height / 2.0;
        let slab = BoxCollider::new([20.0, half, 10.0], [3.0, half, 11.0], area, 0.0);
        for world in &three_ways(Arc::new(slab))[1..] {
            let top = area_at(world.nav_mesh(), [20.0, height, 10.0]);
            assert_eq!(top, (area != 0).then_some(0), "{height} {area}");
            assert_eq!(can_cross(world), area != 0 && height < 0.9, "{height} {area}");
            assert!(height < 0.9 || area_at(world.nav_mesh(), [20.0, 0.0, 10.0]).is_none());
        }
    }
}

#[test]
fn a_voxelised_slope_is_walkable_for_just_the_agents_that_can_climb_it() {
    for (degrees, max_slope) in [(20, 30), (40, 30), (40, 50), (60, 50), (55, 65)] {
        let rise = 8.0 * (degrees as f32).to_radians().tan();
        let ramp = Scene::new().ramp([0.0; 3], [6.4, rise, 4.8], 8.0).build();
        let ramp = TrimeshCollider::new(&ramp.vertices, &ramp.indices, 63, 0.0);
        let geometry = Geometry::from_collider(&Opaque(Arc::new(ramp))).unwrap();
        let grid = ZoneGrid::new(AgentProfile::default().with_max_slope(max_slope as f32)).unwrap();
        let bounds = zone_of(&[]).sources().unwrap().bounds;
        let zone = Zone::new(&grid, bounds, vec![], vec![geometry], None).unwrap();
        let mut world = DynamicNavMesh::on_grid(&grid).unwrap();
        world.set_zone(&zone).and(world.update()).unwrap();
        assert_eq!(world.nav_mesh().poly_count() > 0, degrees < max_slope, "{degrees} {max_slope}");
    }
}

fn pavilion() -> CompositeCollider {
    let roof = Scene::new().floor([10.0, 2.0], [30.0, 18.0], 4.0).build();
    CompositeCollider::new(vec![
        Arc::new(TrimeshCollider::new(&roof.vertices, &roof.indices, 63, 0.0)),
        Arc::new(BoxCollider::new([5.0, 1.5, 15.0], [2.5, 1.5, 2.5], 0, 0.0)),
    ])
}

#[test]
fn each_part_of_a_composite_keeps_its_nature() {
    for world in three_ways(Arc::new(pavilion())) {
        let points = [[20.0, 0.0, 10.0], [20.0, 4.0, 10.0], [5.0, 0.0, 15.0], [5.0, 3.0, 15.0]];
        assert_eq!(
            points.map(|at| area_at(world.nav_mesh(), at).is_some()),
            [true, true, false, false]
        );
    }
}

#[test]
fn a_heightmap_has_its_heights_where_its_columns_and_rows_say() {
    let height = |x: f32, z: f32| 0.2 * x - 0.1 * z;
    let heights =
        (0..11_u8).flat_map(|row| (0..21_u8).map(move |column| [column, row].map(f32::from)));
    let heights: Vec<_> = heights.map(|[column, row]| height(2.0 * column, 1.5 * row)).collect();
    let terrain = Geometry::heightmap(&heights, [21, 11], [2.0, 1.5]);
    assert_eq!(
        terrain.triangles().map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum::<f32>(),
        600.0
    );
    let world = world_of(&zone_of(&[terrain]));
    for [x, z] in [[2.0, 2.0], [38.0, 2.0], [20.0, 13.0]] {
        assert!(area_at(world.nav_mesh(), [x, height(x, z), z]).is_some());
    }
}

#[test]
fn mistakes_are_named() {
    let huge = |half: [f32; 3]| Opaque(Arc::new(BoxCollider::new([0.0; 3], half, 63, 0.0)));
    let mistakes = [
        (Geometry::cuboid([0.0, 0.0, 2.0], [1.0; 3]).validate(), "on z"),
        (Geometry::cuboid([0.0; 3], [f32::INFINITY; 3]).validate(), "max is"),
        (Geometry::heightmap([0.0; 5], [2, 3], [1.0; 2]).validate(), "5 heights"),
        (Geometry::heightmap([], [usize::MAX, 2], [1.0; 2]).validate(), "0 heights"),
        (Geometry::heightmap([0.0; 4], [2, 2], [1.0, 0.0]).validate(), "spacing"),
        (Geometry::heightmap([0.0, 0.0, f32::NAN, 0.0], [2, 2], [1.0; 2]).validate(), "row 1"),
        (Geometry::from_collider(&SphereCollider::new([0.0; 3], -1.0, 0, 0.0)).map(drop), "radius"),
        (Geometry::from_collider(&huge([26.0, 1.0, 26.0])).map(drop), "larger one"),
        (Geometry::from_collider(&huge([1.0, 201.0, 1.0])).map(drop), "larger one"),
        (Geometry::from_collider_with_cell_size(&pavilion(), f32::NAN).map(drop), "cell_size"),
    ];
    for (outcome, cause) in mistakes {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    Geometry::from_collider(&huge([0.1, 199.0, 0.1])).unwrap();
    for cell_size in [1e-4, 1e4] {
        Geometry::from_collider_with_cell_size(&huge([9.0 * cell_size; 3]), cell_size).unwrap();
    }
}

fn assorted() -> Vec<Geometry> {
    let options = ImportOptions { up: UpAxis::Z, nodes: vec!["keep".into()], ..Default::default() };
    let turn = Transform {
        rotation: Rotation::Quaternion([0.0, 0.6, 0.0, 0.8]),
        ..Transform::at([1.0; 3])
    };
    let level = level_with_markup().with_file("keep.gset", options);
    let copy = level.clone().with_transform(turn).with_scale(Vec3::new(-1.0, 2.0, 1.0));
    let pavilion = Geometry::from_collider(&pavilion()).unwrap();
    vec![level.clone(), copy.with_solid(true), level.without_links(), pavilion, floor()]
}

fn stored(geometry: &[Geometry]) -> (Vec<u32>, Vec<u8>) {
    let mut table = GeometryTable::default();
    let indices = geometry.iter().map(|one| table.insert(one)).collect();
    (indices, postcard::to_allocvec(&table).unwrap())
}

#[test]
fn a_table_gives_back_equal_geometry_and_stores_each_mesh_once() {
    let (indices, bytes) = stored(&[assorted(), assorted()].concat());
    assert_eq!(indices, [0, 1, 2, 3, 4, 0, 1, 2, 3, 4]);
    assert_eq!(bytes, stored(&assorted()).1);
    let load = |bytes: &[u8]| postcard::from_bytes(bytes).ok().map(GeometryTable::into_geometry);
    let loaded = load(&bytes).unwrap().unwrap();
    assert!(loaded == assorted() && Arc::ptr_eq(loaded[0].mesh(), loaded[1].mesh()));
    assert!(zone_of(&loaded).hashes().eq(zone_of(&assorted()).hashes()));

    assert!(load(&stored(&[Geometry::cuboid([1.0; 3], [0.0; 3])]).1).unwrap().is_err());
    for (at, byte) in (0..bytes.len()).flat_map(|at| [(at, 0x09), (at, 0xff)]) {
        let mut damaged = bytes.clone();
        damaged[at] = byte;
        for geometry in load(&damaged).into_iter().flatten().flatten() {
            let blockers = geometry.blockers(AgentProfile::default());
            assert!(blockers.iter().all(|blocker| blocker.validate().is_ok()));
        }
    }
}

#[test]
fn an_agent_of_any_size_walks_a_slope_to_its_scale() {
    assert_eq!(AgentProfile::sized(0.6, 2.0), AgentProfile::default());
    for (radius, height) in [(0.0, 1.8), (0.02, 0.05), (0.4, 1.8), (4.0, 1.0), (30.0, 90.0)] {
        let grid = ZoneGrid::new(AgentProfile::sized(radius, height)).unwrap();
        let side = 8.0 * f32::max(radius, height);
        let slope = Geometry::heightmap([0.0, 0.0, 0.8 * side, 0.8 * side], [2, 2], [side; 2]);
        let bounds = zone_of(&[]).sources().unwrap().bounds;
        let zone = Zone::new(&grid, bounds, vec![], vec![slope], None).unwrap();
        let mut world = DynamicNavMesh::on_grid(&grid).unwrap();
        world.set_zone(&zone).and(world.update()).unwrap();
        assert!(world.nav_mesh().poly_count() > 0, "{radius} {height}");
    }
    assert!(AgentProfile::sized(f32::NAN, 2.0).validate().is_err());
}
