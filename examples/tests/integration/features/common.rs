//! `landmark-common`.

use landmark_common::geometry::{
    bounds, convex_hull_xz, grid_size, intersect_ray_triangle, triangle_area,
};
use landmark_common::{Color, DebugDraw, DebugVisualize, IntoVec3, MeshError, TriMesh, Vec3};

use super::{Outcome, floor};

#[test]
fn triangle_meshes_and_their_geometry() -> Outcome {
    let mesh = floor()?;
    let TriMesh { vertices, indices, vert_count, tri_count } = mesh.clone();
    assert_eq!((&vertices[3..6], indices), (&[0.0, 0.0, 20.0][..], vec![0_u32, 1, 2, 0, 2, 3]));
    assert_eq!((vert_count, tri_count), (4_usize, 2_usize));
    let (min, max) = mesh.calculate_bounds();
    assert_eq!((min, max), ([0.0; 3].into_vec3(), Vec3::new(20.0, 0.0, 20.0)));
    assert_eq!(bounds([&min, &max]), Some((min, max)));
    assert_eq!(grid_size(&[0.0; 3], max, 0.5), [40, 40]);
    assert_eq!(convex_hull_xz(mesh.positions()).len(), 4);
    let triangle = [Vec3::ZERO, Vec3::Z, Vec3::X];
    assert_eq!(triangle_area(triangle), 0.5);
    assert_eq!(intersect_ray_triangle([0.25, 2.0, 0.25], Vec3::NEG_Y, triangle), Some(2.0));
    assert_eq!(mesh.simplify(2, 0.0)?.surface_area(), 400.0);

    assert!(matches!(TriMesh::from_obj("no such file.obj"), Err(MeshError::Io(_))));
    assert!(matches!(
        [(&[0.0; 8][..], &[][..]), (&[0.0; 9], &[0, 1]), (&[0.0; 9], &[0, 1, 3])]
            .map(|(vertices, indices)| landmark_common::validate_triangles(vertices, indices)),
        [
            Err(MeshError::VertexArrayNotTripled { len: 8 }),
            Err(MeshError::IndexArrayNotTripled { len: 2 }),
            Err(MeshError::TriangleIndexOutOfBounds { i0: 0, i1: 1, i2: 3, vertex_count: 3 }),
        ]
    ));
    Ok(())
}

#[test]
fn debug_drawing() {
    struct Marker;
    impl DebugVisualize for Marker {
        fn debug_draw(&self, draw: &mut DebugDraw) {
            draw.line(Vec3::ZERO, Vec3::X, Color::for_poly_flags(1));
            draw.triangle([Vec3::ZERO, Vec3::Z, Vec3::X], Color::AGENT_WALKING);
            draw.text(Vec3::ZERO, "here", Color::for_formation(0, true));
            draw.sphere(Vec3::ZERO, 1.0, Color::WHITE);
            draw.bounds(Vec3::ZERO, Vec3::ONE, Color::WHITE);
            draw.arrow(Vec3::ZERO, Vec3::Y, Color::WHITE);
        }
    }
    let draw = DebugDraw::of(&Marker);
    assert!(draw.lines().len() > 13 && draw.triangles().len() == 1 && draw.texts().len() == 1);
}
