//! The cutter, against geometry and brute force.

mod oracle;

use recast_test_levels::Random;
use waymark::{
    Cut, Effect, Islands, NavMesh, NavMeshCreateParamsBuilder, NavMeshQuery, PolyFlags,
    QueryFilter, TileData, Vec3,
};

use crate::support::*;
use oracle::{Prism, assert_true_to, cut_mesh, plan_area};

fn mark(area: u8, priority: u64) -> Effect {
    Effect::Mark { area: Some(area), flags: None, priority }
}

fn rectangle([x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Cut {
    Cut::new([at(x0, z0), at(x1, z0), at(x1, z1), at(x0, z1)]).unwrap()
}

/// Of every size, and often through the mesh's own corners or along its edges, or a hair beside them.
fn random_prisms(mesh: &NavMesh, count: usize, seed: u64) -> Vec<Prism> {
    let (mut random, mut prisms) = (Random::new(seed), Vec::<Prism>::new());
    for (poly, spot) in spots(mesh, count, seed) {
        let size = [0.05, 1.0, 1.0, 3.0, 12.0][random.below(5)];
        let mut near = || spot + at(random.range(-size, size), random.range(-size, size));
        let scattered: Vec<Vec3> = (0..5).map(|_| near()).collect();
        let (points, radius) = match random.below(7) {
            0 => (vec![spot], size),
            1 => (vec![spot, scattered[0]], 0.01),
            2 => (mesh.poly(poly).unwrap().corners().to_vec(), 0.0),
            3 => {
                (vec![spot, spot + at(size, 0.0), spot + at(size, size), spot + at(0.0, size)], 0.0)
            }
            4 => prisms.last().map_or((scattered, 0.0), |last| (last.points.clone(), last.radius)),
            5 => (scattered, 0.6),
            _ => (scattered, 0.0),
        };
        let hair = [0.0, 0.0, 6e-4, 2e-3][random.below(4)];
        let nudged = |point: Vec3| point + at(random.range(-hair, hair), random.range(-hair, hair));
        let points = points.into_iter().map(nudged).collect();
        let area = (random.below(2) == 0).then(|| 1 + random.below(4) as u8);
        prisms.push(Prism { points, radius, heights: [spot.y - 2.0, spot.y + 1.5], area });
    }
    prisms
}

fn shifted_town(shift: f32) -> NavMesh {
    let mut level = recast_test_levels::town(50.0, 4);
    level.vertices.iter_mut().step_by(3).for_each(|x| *x += shift);
    bake_mesh(&level, landmark::RecastConfig::default().with_tile_size(48))
}

#[test]
fn random_cuts_leave_exactly_the_ground_outside_them() {
    for mesh in towns().iter().chain([&shifted_town(100_000.0)]) {
        for seed in 0..12 {
            let prisms = random_prisms(mesh, [1, 10, 60][seed as usize % 3], seed);
            let cut = cut_mesh(mesh, &Prism::cuts(&prisms));
            assert_true_to(&cut, mesh, &prisms, seed);
            exercise(&cut);
        }
    }
}

#[test]
fn the_order_of_cuts_and_their_items_do_not_matter() {
    for (mesh, seed) in towns().iter().zip(0..) {
        let mut prisms = random_prisms(mesh, 80, seed);
        let forwards = cut_mesh(mesh, &Prism::cuts(&prisms));
        prisms.reverse();
        let backwards = cut_mesh(mesh, &Prism::cuts(&prisms));
        assert!(forwards.tiles().map(|tile| tile.data()).eq(backwards.tiles().map(|t| t.data())));
    }
}

/// Marks take no ground away, so any change to these is a link that was lost or made up.
fn assert_marks_change_no_answer(mesh: &NavMesh, seed: u64) {
    let mut prisms = random_prisms(mesh, 60, seed);
    prisms.iter_mut().for_each(|prism| prism.area = prism.area.or(Some(9)));
    let (marked, filter) = (cut_mesh(mesh, &Prism::cuts(&prisms)), QueryFilter::all());
    let corner = mesh.polys().next().unwrap().center();
    let area = plan_area(mesh.polys());
    assert_near(plan_area(marked.polys()), area, area.sqrt() * 10.0 * tolerance(corner));
    assert_eq!(
        Islands::new(&marked, &filter).unwrap().count(),
        Islands::new(mesh, &filter).unwrap().count()
    );

    let (mut query, mut random) = (NavMeshQuery::new(mesh), rng(seed));
    let mut inner_point = || {
        let (poly, point) = query.find_random_point(&filter, &mut random).unwrap();
        query
            .closest_point_on_poly(poly, point.lerp(mesh.poly(poly).unwrap().center(), 0.1))
            .unwrap()
            .0
    };
    for _ in 0..60 {
        let (start, end) = (inner_point(), inner_point());
        let [before, after] = [mesh, &marked].map(|mesh| {
            let mut query = NavMeshQuery::new(mesh);
            let [from, to] = [start, end].map(|point| query.snap(point, &filter).unwrap().0);
            let path = query.find_shortest_path(from, to, start, end, &filter).unwrap();
            (!path.corridor().is_partial()).then(|| {
                [
                    plan_length(path.straight()),
                    query.find_waypoints(&path, waymark::Crossings::Ground).unwrap().length(),
                ]
            })
        });
        // A portal across a tile's border is rounded to a 255th of its edge.
        let allowed = 0.1 + 10.0 * tolerance(start);
        // Where the slopes matter, either path may be up to 3% over the least.
        let is_near = |a: [f32; 2], b: [f32; 2]| {
            (a[0] - b[0]).abs() <= allowed
                || (a[1] > 1.03 * a[0].min(b[0]) && (a[1] / b[1] - 1.0).abs() < 0.03)
        };
        let is_same = before.zip(after).map_or(before == after, |(a, b)| is_near(a, b));
        assert!(is_same, "seed {seed}: {start} to {end} was {before:?}, and is {after:?}");
    }
}

#[test]
fn marks_keep_the_area_the_islands_and_every_shortest_path() {
    for mesh in towns() {
        (0..24).for_each(|seed| assert_marks_change_no_answer(mesh, seed));
    }
}

#[test]
#[cfg(feature = "std")]
#[ignore = "needs RECAST_DATA"]
fn tiles_from_cpp_are_cut_like_ours() {
    for name in ["all_tiles_navmesh", "dungeon_all_tiles_navmesh", "mesh2", "solo_navmesh"] {
        let path = crate::real_files::data(&format!("navmeshes/{name}.bin"));
        let mesh = NavMesh::load_from_binary(path).unwrap();
        for seed in 0..6 {
            let prisms = random_prisms(&mesh, 30, seed);
            assert_true_to(&cut_mesh(&mesh, &Prism::cuts(&prisms)), &mesh, &prisms, seed);
            assert_marks_change_no_answer(&mesh, seed);
        }
    }
}

#[test]
fn a_box_in_a_square_leaves_four_pieces_that_name_it() {
    let cut = cut_mesh(&quad(10.0, 10.0), &[rectangle([3.0, 4.0], [6.0, 6.0]).with_item(77)]);
    assert_eq!(cut.poly_count(), 4);
    assert_near(plan_area(cut.polys()), 94.0, 0.02);
    for poly in cut.polys() {
        let corners = poly.corners();
        for edge in 0..corners.len() {
            let middle = corners[edge].midpoint(corners[(edge + 1) % corners.len()]);
            let is_on_box = (2.99..6.01).contains(&middle.x) && (3.99..6.01).contains(&middle.z);
            assert_eq!(poly.blocked_by(edge), is_on_box.then_some(77));
        }
    }
}

#[test]
fn outlines_that_only_touch_leave_no_slit() {
    let cuts = [rectangle([4.0, -1.0], [6.0, 5.0]), rectangle([4.0, 5.0], [6.0, 11.0])];
    let mesh = cut_mesh(&quad(10.0, 10.0), &cuts);
    assert!(route(&mesh, at(1.0, 5.0), at(9.0, 5.0)).0.is_partial());
    let fence = Cut::new([at(5.0, -1.0), at(5.5, 11.0)]).unwrap();
    assert!(
        route(&cut_mesh(&quad(10.0, 10.0), &[fence]), at(1.0, 5.0), at(9.0, 5.0)).0.is_partial()
    );
}

#[test]
fn a_cut_that_misses_returns_the_same_tile_and_one_that_covers_it_none() {
    let tile = square_tile(0, 0, 0, 0.0);
    let misses =
        [rectangle([40.0, 0.0], [50.0, 9.0]), rectangle([0.0; 2], [9.0; 2]).between(1.0, 2.0)];
    assert_eq!(tile.cut(&misses).unwrap().as_ref(), Some(&tile));
    assert_eq!(tile.cut(&[rectangle([-1e9; 2], [1e9; 2])]).unwrap(), None);
    assert_eq!(tile.cut(&[Cut::around([at(0.0, 0.0)], 1e9, 0.01).unwrap()]).unwrap(), None);
}

#[test]
fn each_storey_is_cut_alone() {
    let mesh = bake(floor_with_deck(), 0);
    let area_at = |mesh: &NavMesh, y: f32| {
        plan_area(mesh.polys().filter(|poly| poly.corners().iter().all(|c| (c.y - y).abs() < 0.3)))
    };
    let cut = cut_mesh(&mesh, &[rectangle([4.0, 3.0], [8.0, 6.0]).between(3.0, 6.0)]);
    assert_near(area_at(&cut, 5.0), area_at(&mesh, 5.0) - 12.0, 0.03);
    assert_near(plan_area(cut.polys()), plan_area(mesh.polys()) - 12.0, 0.03);
}

#[test]
fn a_ramp_is_cut_only_where_it_is_in_range() {
    let corners =
        [at(0.0, 0.0), at(0.0, 4.0), Vec3::new(20.0, 10.0, 4.0), Vec3::new(20.0, 10.0, 0.0)];
    let ramp = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]).build().unwrap();
    let beam = rectangle([-5.0; 2], [25.0; 2]).between(3.0, 5.0);
    let cut = cut_mesh(&NavMesh::from_tile(ramp).unwrap(), &[beam]);
    assert_near(plan_area(cut.polys().filter(|poly| poly.center().x < 8.0)), 24.0, 0.01);
    assert_near(plan_area(cut.polys().filter(|poly| poly.center().x > 8.0)), 40.0, 0.01);
}

#[test]
fn the_area_and_the_flags_each_come_from_the_highest_mark_that_sets_them() {
    let lock = Effect::Mark { area: None, flags: Some(PolyFlags::DISABLED), priority: 9 };
    let cuts = [
        rectangle([0.0, 0.0], [6.0, 1.0]).with_effect(mark(7, 1)),
        rectangle([4.0, 0.0], [8.0, 1.0]).with_effect(mark(3, 2)),
        rectangle([5.0, 0.0], [9.0, 1.0]).with_effect(lock),
    ];
    let mesh = cut_mesh(&quad(10.0, 1.0), &cuts);
    let (open, locked) = (PolyFlags::WALK, PolyFlags::DISABLED);
    let expected =
        [(7, open, 4.0), (3, open, 1.0), (3, locked, 3.0), (0, locked, 1.0), (0, open, 1.0)];
    for (area, flags, size) in expected {
        let polys = mesh.polys().filter(|poly| (poly.area(), poly.flags()) == (area, flags));
        assert_near(plan_area(polys), size, 1e-4);
    }
}

/// The JSON of a mesh of one polygon, whose surface is a grid of `side` by `side` bumpy squares.
#[cfg(feature = "serialization")]
fn bumpy_square(side: usize) -> Vec<u8> {
    let grid = || (0..=side).flat_map(|x| (0..=side).map(move |z| [x, z]));
    let corners = [[0, 0], [0, side], [side, side], [side, 0]];
    let all: Vec<_> =
        corners.into_iter().chain(grid().filter(|at| !corners.contains(at))).collect();
    let point = |&[x, z]: &[usize; 2]| [x as f32, ((x * 7 + z * z * 3) % 5) as f32 * 0.1, z as f32];
    let index = |wanted: [usize; 2]| all.iter().position(|&at| at == wanted).unwrap();
    let triangles: Vec<_> = (grid().filter(|&[x, z]| x < side && z < side))
        .flat_map(|[x, z]| [[x, z + 1], [x + 1, z]].map(|third| [[x, z], third, [x + 1, z + 1]]))
        .map(|[a, b, c]| [index(a), index(b), index(c), 0])
        .collect();
    let points: Vec<_> = all.iter().map(point).collect();
    let text = String::from_utf8(quad(side as f32, side as f32).to_json_bytes().unwrap()).unwrap();
    let (head, _) = text.split_once("\"vertices\"").unwrap();
    format!(
        r#"{head}"vertices":{:?},"polygons":[{{"vertices":[0,1,2,3],"neighbors":[0,0,0,0],"flags":1,
        "area":0,"detail_vertices":[0,{}],"detail_triangles":[0,{}]}}],"detail_vertices":{:?},
        "detail_triangles":{triangles:?},"bv_nodes":[]}}],"off_mesh_connections":[]}}}}"#,
        &points[..4],
        points.len() - 4,
        triangles.len(),
        &points[4..],
    )
    .into_bytes()
}

#[test]
#[cfg(feature = "serialization")]
fn pieces_of_the_most_detailed_polygons_keep_their_heights() {
    // One square with 242 triangles, which a bake never makes. Its pieces need more than 255.
    let mesh = NavMesh::from_bytes(&bumpy_square(11)).unwrap();
    let corner = vec![at(-1.0, -1.0), at(2.6, -1.0), at(-1.0, 2.3)];
    let nick = [Prism { points: corner, radius: 0.0, heights: [-1.0, 1.0], area: None }];
    let nicked = cut_mesh(&mesh, &Prism::cuts(&nick));
    assert_true_to(&nicked, &mesh, &nick, 0);
    let sliver = vec![at(-1.0, -1.0), at(12.0, -1.0), at(12.0, 0.9), at(-1.0, 0.1)];
    let strip = [Prism { points: sliver, ..nick[0].clone() }];
    let stripped = cut_mesh(&mesh, &Prism::cuts(&strip));
    assert_true_to(&stripped, &mesh, &strip, 0);
    for seed in 0..6 {
        let prisms = random_prisms(&mesh, 1, seed);
        assert_true_to(&cut_mesh(&mesh, &Prism::cuts(&prisms)), &mesh, &prisms, seed);
    }
}

#[test]
fn a_thousand_pillars_leave_one_island_of_few_polygons() {
    let pillar = |i: usize| at(0.5 + (i % 32) as f32, 0.5 + (i / 32) as f32);
    let cuts: Vec<Cut> = (0..1024).map(|i| Cut::around([pillar(i)], 0.3, 0.03).unwrap()).collect();
    let tile: TileData = square_tile(0, 0, 0, 0.0).cut(&cuts).unwrap().unwrap();
    // Each pillar is an octagon, and each of its corners needs about one polygon.
    assert!(tile.vertices().len() <= 1024 * 8 + 64, "{}", tile.vertices().len());
    assert!(tile.poly_count() <= 1024 * 8, "{}", tile.poly_count());
    let mesh = NavMesh::from_tile(tile).unwrap();
    assert_eq!(Islands::new(&mesh, &QueryFilter::all()).unwrap().count(), 1);
}

#[test]
fn bad_outlines_are_refused_by_name() {
    assert_names(Cut::new([Vec3::NAN]), "points");
    assert_names(Cut::new([Vec3::ZERO; 0]), "points");
    assert_names(Cut::around([Vec3::ZERO], -1.0, 0.1), "radius");
    assert_names(Cut::around([Vec3::ZERO], 1.0, f32::NAN), "tolerance");
    let cut = rectangle([0.0; 2], [1.0; 2]).with_effect(mark(64, 0));
    assert_names(square_tile(0, 0, 0, 0.0).cut(&[cut]), "area");
}

/// Files can hold polygons that have no area, face down, cross themselves or name the wrong neighbour.
#[test]
fn any_tile_that_loads_can_be_cut() {
    let files: Vec<_> =
        towns()[1].tiles().map(|tile| tile.data().to_bytes(Default::default()).unwrap()).collect();
    let mut random = Random::new(1);
    for seed in 0..4000 {
        let mut file = files[random.below(files.len())].clone();
        let [polygons, vertices] = [24, 28].map(|at| usize::from(file[at]));
        for _ in 0..=random.below(6) {
            let [vertex, other] = [(); 2].map(|()| 100 + 12 * random.below(vertices));
            let corner =
                100 + 12 * vertices + 32 * random.below(polygons) + 4 + 2 * random.below(6);
            match random.below(3) {
                0 => file.copy_within(other..other + 12, vertex),
                1 => file[corner] = random.below(vertices) as u8,
                _ => {
                    file[corner + 12..][..2]
                        .copy_from_slice(&[random.below(polygons + 1) as u8, 0]);
                }
            }
        }
        let tile = TileData::from_bytes(&file).unwrap();
        let near = |_| {
            let spot = tile.vertices()[random.below(vertices)];
            let points = vec![spot, spot + at(random.range(-4.0, 4.0), random.range(-4.0, 4.0))];
            let area = random.chance(0.5).then_some(3);
            Prism {
                points,
                radius: random.range(0.0, 1.5),
                heights: [spot.y - 2.0, spot.y + 1.0],
                area,
            }
        };
        let prisms: Vec<_> = (0..=seed % 4).map(near).collect();
        assert!(tile.cut(&Prism::cuts(&prisms)).is_ok(), "seed {seed}");
    }
}
