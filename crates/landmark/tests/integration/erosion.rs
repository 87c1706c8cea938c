//! The ground that erosion leaves, against the distance to what blocks it.

use landmark::{
    CompactHeightfield, Heightfield, NULL_AREA, RecastBuilder, RecastConfig, RecastContext, Span,
    Vec3, WALKABLE_AREA, erode_walkable_area,
};
use recast_test_levels::{Random, Scene};

fn cells(field: &CompactHeightfield) -> impl Iterator<Item = [usize; 2]> + use<> {
    let width = field.width();
    (0..field.height()).flat_map(move |z| (0..width).map(move |x| [x, z]))
}

fn is_walkable(field: &CompactHeightfield, [x, z]: [usize; 2]) -> bool {
    field.column(x, z).any(|span| span.area != NULL_AREA)
}

#[test]
fn a_wall_at_any_angle_gets_the_radius_and_at_most_a_cells_diagonal_more() {
    let (ctx, config) = (RecastContext::new(), RecastConfig::default());
    for degrees in [0.0_f32, 7.0, 22.5, 30.0, 45.0, 63.0, 90.0, 135.0, 161.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let end = |along: f32| [0.1 + along * cos, 0.0, along * sin];
        let level =
            Scene::new().floor([-24.0; 2], [24.0; 2], 0.0).wall(end(-23.0), end(23.0), 3.0).build();
        let solid =
            RecastBuilder::new(config.clone()).build_heightfield(&level.vertices, &level.indices);
        let open = CompactHeightfield::build(&ctx, &solid.unwrap(), 10, 4).unwrap();
        for radius_in_cells in [1, 2, 3, 8, 34] {
            let (mut field, radius) = (open.clone(), radius_in_cells as f32 * config.cs);
            erode_walkable_area(&ctx, &mut field, radius_in_cells);
            for cell @ [x, z] in cells(&field) {
                let corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
                    .map(|[dx, dz]| field.lattice().position(x as i32 + dx, 0, z as i32 + dz));
                // The floor's own edge is further than the radius from these.
                if corners[0].length() > 12.5 {
                    continue;
                }
                let distances = corners.map(|at| ((at.x - 0.1) * sin - at.z * cos).abs());
                let distance = distances.into_iter().fold(f32::MAX, f32::min);
                // At a radius of two cells, only a cell's middle keeps it.
                let kept = if radius_in_cells == 2 {
                    distances.iter().sum::<f32>() / 4.0
                } else {
                    distance
                };
                let context = format!("{degrees} degrees, radius {radius}, {distance} away");
                match is_walkable(&field, cell) {
                    true => assert!(kept > radius - 1e-3, "{context}"),
                    false => assert!(distance < radius + config.cs * 1.42, "{context}"),
                }
            }
        }
    }
}

#[test]
fn exactly_the_cells_within_the_radius_of_a_hole_go() {
    const SIDE: i32 = 100;
    let config = RecastConfig::default()
        .with_cell_size(1.0)
        .with_bounds(Vec3::ZERO, Vec3::splat(SIDE as f32));
    let (ctx, mut random) = (RecastContext::new(), Random::new(3));
    for radius in [1, 3, 4, 5, 12] {
        let holes: Vec<_> =
            (0..20).map(|_| [(); 2].map(|()| random.below(SIDE as usize) as i32)).collect();
        let mut solid = Heightfield::new(&config).unwrap();
        for (x, z) in (0..SIDE * SIDE).map(|cell| (cell % SIDE, cell / SIDE)) {
            let area = if holes.contains(&[x, z]) { NULL_AREA } else { WALKABLE_AREA };
            solid.add_span(x, z, Span { min: 0, max: 1, area }, 1).unwrap();
        }
        let mut field = CompactHeightfield::build(&ctx, &solid, 10, 4).unwrap();
        erode_walkable_area(&ctx, &mut field, radius);
        for cell in cells(&field) {
            let [x, z] = cell.map(|at| at as i32);
            let gap = |a: i32, b: i32| ((a - b).abs() - 1).max(0);
            let is_clear = |&[hole_x, hole_z]: &[i32; 2]| {
                gap(x, hole_x).pow(2) + gap(z, hole_z).pow(2) >= radius * radius
            };
            let beyond_edges = [[-1, z], [SIDE, z], [x, -1], [x, SIDE]];
            assert_eq!(
                is_walkable(&field, cell),
                holes.iter().chain(&beyond_edges).all(is_clear),
                "{cell:?}, radius {radius}"
            );
        }
    }
}
