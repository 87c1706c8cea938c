use std::collections::BTreeSet;

use landmark_common::{Color, DebugDraw, Vec3};

#[test]
fn a_box_has_twelve_edges_and_its_faces_point_outwards() {
    let mut draw = DebugDraw::new();
    draw.bounds([1.0; 3], [2.0, 3.0, 4.0], Color::BLACK);
    draw.solid_box([1.0; 3], [2.0, 3.0, 4.0], Color::BLACK);
    let length: f32 = draw.lines().iter().map(|line| line.start.distance(line.end)).sum();
    assert_eq!((draw.lines().len(), length), (12, 24.0));
    let volumes =
        draw.triangles().iter().map(|t| t.corners[0].dot(t.corners[1].cross(t.corners[2])));
    assert_eq!(volumes.sum::<f32>() / 6.0, 6.0);
}

#[test]
fn a_sphere_is_drawn_at_its_radius_and_an_upright_arrow_has_a_head() {
    let mut draw = DebugDraw::new();
    draw.sphere(Vec3::ONE, 2.0, Color::WHITE);
    assert!(draw.lines().iter().all(|line| (line.end.distance(Vec3::ONE) - 2.0).abs() < 1e-5));
    assert_eq!(draw.extent(), Some((Vec3::splat(-1.0), Vec3::splat(3.0))));
    draw.text(Vec3::ZERO, "goal", Color::BLACK);
    draw.clear();
    assert_eq!(draw.extent(), None);
    draw.arrow(Vec3::ZERO, Vec3::Y * 10.0, Color::PATH);
    assert_eq!(draw.extent(), Some((Vec3::X * -0.5, Vec3::new(0.5, 10.0, 0.0))));
}

#[test]
fn areas_and_flags_get_colours_of_their_own() {
    assert_eq!((0..63).map(Color::for_area).collect::<BTreeSet<_>>().len(), 63);
    assert_eq!((0..6).map(|bit| Color::for_poly_flags(1 << bit)).collect::<BTreeSet<_>>().len(), 6);
    assert_eq!(Color::for_poly_flags(1 | 2 | 16), Color::BLOCKED);
    assert_ne!(Color::for_formation(3, true), Color::for_formation(3, false));
}
