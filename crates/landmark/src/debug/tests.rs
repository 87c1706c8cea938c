use alloc::collections::BTreeSet;

use landmark_common::{Color, DebugDraw, DebugVisualize};
use recast_test_levels::Scene;

use crate::{
    CompactHeightfield, ContourSet, RecastBuilder, RecastConfig, RecastContext, SpanColor, Vec3,
    build_distance_field, build_regions_watershed, erode_walkable_area,
};

/// The area from above of the upward triangles that are not grey.
fn ground_area(thing: &impl DebugVisualize) -> f32 {
    let draw = DebugDraw::of(thing);
    let ground = draw.triangles().iter().filter(|triangle| triangle.color != Color::BLOCKED);
    ground.map(|t| t.corners).map(|[a, b, c]| (b - a).cross(c - a).y.max(0.0) / 2.0).sum()
}

fn heavy_length(thing: &impl DebugVisualize) -> f32 {
    let draw = DebugDraw::of(thing);
    draw.lines().iter().filter(|line| line.width > 1.0).map(|l| l.start.distance(l.end)).sum()
}

/// Two floors of 10 by 10 cells of 1. A ledge takes one cell from each side, and the radius two.
#[test]
fn each_stage_draws_the_ground_that_it_has_left() {
    let level =
        Scene::new().floor([5.0; 2], [15.0; 2], 0.0).floor([5.0; 2], [15.0; 2], 8.0).build();
    let config = RecastConfig::default().with_cell_size(1.0).with_min_region_area(0);
    let (builder, ctx) = (RecastBuilder::new(config), RecastContext::new());
    let solid = builder.build_heightfield(&level.vertices, &level.indices).unwrap();
    assert_eq!(ground_area(&solid), 2.0 * 64.0);

    let mut open = CompactHeightfield::build(&ctx, &solid, 10, 4).unwrap();
    erode_walkable_area(&ctx, &mut open, 2);
    build_distance_field(&ctx, &mut open);
    build_regions_watershed(&ctx, &mut open, 0, 0, 400).unwrap();
    assert_eq!(ground_area(&open), 2.0 * 16.0);
    let colors = |view| -> BTreeSet<_> {
        DebugDraw::of(&open.debug_view(view)).triangles().iter().map(|t| t.color).collect()
    };
    assert_eq!(colors(SpanColor::Region).len(), 3);
    assert!(colors(SpanColor::Distance).is_superset(&[Color::BLACK, Color::WHITE].into()));

    let contours = ContourSet::build(&ctx, &open, 1.3, 40).unwrap();
    let (polygons, detail) = builder.build_mesh(&level.vertices, &level.indices).unwrap();
    assert_eq!([heavy_length(&contours), heavy_length(&polygons)], [32.0; 2]);
    assert_eq!([ground_area(&polygons), ground_area(&detail)], [32.0; 2]);
    let (min, max) = DebugDraw::of(&contours).extent().unwrap();
    assert!(
        min.abs_diff_eq(Vec3::new(8.0, 0.2, 8.0), 0.21)
            && max.abs_diff_eq(Vec3::new(12.0, 8.2, 12.0), 0.21)
    );
}
