//! Runs the public stages one by one, and lists each one's output as words.
//!
//! The C++ oracle in `benches/` includes this file, and lists Recast's output in the same layout.

#![allow(unreachable_pub, reason = "`benches/` exports these items")]

use landmark::*;

/// A stage's name and its output.
pub type Stage = (&'static str, Vec<u32>);

/// Shapes for the stages that a plain bake leaves out. They mark areas 1, 2 and 3.
pub struct Marks {
    pub cuboid: [[f32; 3]; 2],
    /// The centre of its base, its radius and its height.
    pub cylinder: ([f32; 3], f32, f32),
    /// Its outline, its bottom and its top.
    pub prism: (Vec<[f32; 3]>, f32, f32),
}

impl Marks {
    /// Shapes that overlap each other and the rim of a level with these bounds.
    pub fn within((min, max): (Vec3, Vec3)) -> Self {
        let at = |x: f32, y: f32, z: f32| (min + (max - min) * Vec3::new(x, y, z)).to_array();
        let outline =
            vec![at(0.3, 0.0, 0.5), at(0.45, 0.0, 0.9), at(1.1, 0.0, 0.8), at(0.6, 0.0, 0.45)];
        Self {
            cuboid: [at(-0.1, -0.1, 0.2), at(0.45, 0.6, 0.55)],
            cylinder: (at(0.55, 0.0, 0.4), (max.x - min.x) * 0.17, (max.y - min.y) * 0.8),
            prism: (outline, min.y, max.y),
        }
    }
}

/// Every stage on one heightfield, whose bounds `config` gives; with `marks` the optional ones too.
pub fn run(
    vertices: &[f32],
    indices: &[u32],
    config: &RecastConfig,
    marks: Option<&Marks>,
) -> Vec<Stage> {
    let (ctx, mut stages) = (&RecastContext::new(), Vec::new());
    let mut field = voxels(ctx, vertices, indices, config, &mut stages);
    if let Some(marks) = marks {
        optional_stages(ctx, &mut field, config, marks, &mut stages);
    }
    let (border, min, merge) =
        (config.border_size, config.min_region_area, config.merge_region_area);
    match config.partition {
        Partition::Monotone => build_regions_monotone(ctx, &mut field, border, min, merge).unwrap(),
        Partition::Layers => build_layer_regions(ctx, &mut field, border, min).unwrap(),
        _ => {
            build_distance_field(ctx, &mut field);
            stages.push((
                "distance field",
                each_span(&field, field.max_distance(), |span| span.distance),
            ));
            build_regions_watershed(ctx, &mut field, border, min, merge).unwrap();
        }
    }
    stages.push(("regions", each_span(&field, Some(field.max_region()), |span| span.region)));
    let set = ContourSet::build(ctx, &field, config.max_simplification_error, config.max_edge_len)
        .unwrap();
    stages.push(("contours", contours(&set)));
    let mesh = PolyMesh::build(ctx, &set, config.max_vertices_per_polygon).unwrap();
    let (spacing, error) = (config.detail_sample_dist, config.detail_sample_max_error);
    stages
        .extend(meshes(&mesh, &PolyMeshDetail::build(ctx, &mesh, &field, spacing, error).unwrap()));
    stages
}

/// The last two stages of [`run`].
pub fn meshes(mesh: &PolyMesh, detail_mesh: &PolyMeshDetail) -> [Stage; 2] {
    [("polygons", polygons(mesh)), ("detail", detail(detail_mesh))]
}

/// FNV-1a over words.
pub fn hash(words: &[u32]) -> u64 {
    words.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &word| {
        (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3)
    })
}

fn voxels(
    ctx: &RecastContext,
    vertices: &[f32],
    indices: &[u32],
    config: &RecastConfig,
    stages: &mut Vec<Stage>,
) -> CompactHeightfield {
    let (height, climb) = (config.walkable_height, config.walkable_climb);
    let mut solid = Heightfield::new(config).unwrap();
    let areas = mark_walkable_triangles(config.walkable_slope_angle, vertices, indices).unwrap();
    rasterize_triangles(ctx, &mut solid, vertices, indices, &areas, climb).unwrap();
    stages.push(("rasterize", spans(&solid)));
    filter_low_hanging_walkable_obstacles(ctx, &mut solid, climb);
    stages.push(("low obstacles", spans(&solid)));
    filter_ledge_spans(ctx, &mut solid, height, climb);
    stages.push(("ledges", spans(&solid)));
    filter_walkable_low_height_spans(ctx, &mut solid, height);
    stages.push(("low ceilings", spans(&solid)));
    let mut field = CompactHeightfield::build(ctx, &solid, height, climb).unwrap();
    stages.push(("compact", compact(&field)));
    erode_walkable_area(ctx, &mut field, config.walkable_radius);
    stages.push(("erode", areas_of(&field)));
    field
}

fn optional_stages(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    config: &RecastConfig,
    marks: &Marks,
    stages: &mut Vec<Stage>,
) {
    let Marks {
        cuboid: [min, max],
        cylinder: (base, radius, height),
        prism: (outline, bottom, top),
    } = marks;
    mark_box_area(ctx, field, min, max, 1).unwrap();
    stages.push(("mark box", areas_of(field)));
    mark_cylinder_area(ctx, field, base, *radius, *height, 2).unwrap();
    stages.push(("mark cylinder", areas_of(field)));
    mark_convex_poly_area(ctx, field, &ConvexVolume::new(outline, *bottom, *top, 3).unwrap());
    stages.push(("mark prism", areas_of(field)));
    median_filter_walkable_area(ctx, field);
    stages.push(("median", areas_of(field)));
    // Recast cannot make layers of a wider grid.
    if field.width() < 256 {
        let built =
            build_heightfield_layers(ctx, field, config.border_size, config.walkable_height);
        stages.push(("layers", built.as_deref().map(layers).unwrap_or_default()));
    }
}

fn bounds((min, max): (Vec3, Vec3)) -> Vec<u32> {
    [min, max].iter().flat_map(Vec3::to_array).map(f32::to_bits).collect()
}

fn spans(field: &Heightfield) -> Vec<u32> {
    let mut words = bounds(field.bounds());
    for cell in 0..field.width() * field.height() {
        for span in field.column(cell % field.width(), cell / field.width()) {
            words.extend([cell as u32, span.min.into(), span.max.into(), span.area.into()]);
        }
    }
    words
}

fn compact_spans(field: &CompactHeightfield) -> impl Iterator<Item = (usize, CompactSpan)> {
    let cells = 0..field.width() * field.height();
    cells.flat_map(|cell| {
        field.column(cell % field.width(), cell / field.width()).map(move |span| (cell, span))
    })
}

fn compact(field: &CompactHeightfield) -> Vec<u32> {
    let mut words = bounds(field.bounds());
    compact_spans(field).for_each(|(cell, span)| {
        words.extend([cell as u32, span.y.into(), span.clearance.into()]);
        words.extend(
            Direction::ALL
                .map(|direction| span.neighbor(direction).map_or(u32::MAX, |index| index as u32)),
        );
    });
    words
}

fn each_span(
    field: &CompactHeightfield,
    first: Option<u16>,
    value: impl Fn(CompactSpan) -> u16,
) -> Vec<u32> {
    first
        .into_iter()
        .chain(compact_spans(field).map(|(_, span)| value(span)))
        .map(u32::from)
        .collect()
}

fn areas_of(field: &CompactHeightfield) -> Vec<u32> {
    each_span(field, None, |span| span.area.into())
}

fn layers(layers: &[HeightfieldLayer]) -> Vec<u32> {
    let mut words = vec![layers.len() as u32];
    for layer in layers {
        let ([[min_x, min_z], [max_x, max_z]], [low, high]) =
            (layer.used_cells(), layer.height_range());
        words.extend(bounds(layer.bounds()));
        words.extend(
            [layer.width(), layer.height(), min_x, max_x, min_z, max_z, low.into(), high.into()]
                .map(|value| value as u32),
        );
        words.extend(layer.heights().iter().map(|&height| u32::from(height.min(255))));
        words.extend(layer.areas().iter().chain(layer.connections()).map(|&byte| u32::from(byte)));
    }
    words
}

fn contours(set: &ContourSet) -> Vec<u32> {
    let mut words = bounds(set.bounds());
    for Contour { region, area, vertices, raw_vertices, .. } in set.contours() {
        words.extend([
            region.into(),
            area.into(),
            vertices.len() as u32,
            raw_vertices.len() as u32,
        ]);
        for vertex in vertices.iter().chain(raw_vertices) {
            let flags = u32::from(vertex.tile_border) << 16 | u32::from(vertex.area_border) << 17;
            words.extend([
                vertex.x as u32,
                vertex.y as u32,
                vertex.z as u32,
                u32::from(vertex.neighbor) | flags,
            ]);
        }
    }
    words
}

fn polygons(mesh: &PolyMesh) -> Vec<u32> {
    let mut words = bounds(mesh.bounds());
    words.extend([mesh.poly_count() as u32, mesh.vert_count() as u32]);
    words.extend(mesh.vertices().as_flattened().iter().map(|&cells| u32::from(cells)));
    for polygon in mesh.polygons() {
        words.extend([
            polygon.region().into(),
            polygon.area().into(),
            polygon.vertices().len() as u32,
        ]);
        words.extend(polygon.vertices().iter().map(|&index| u32::from(index)));
        words.extend(polygon.neighbors().map(|neighbor| match neighbor {
            Neighbor::Wall => 0xffff,
            Neighbor::Polygon(index) => index.into(),
            Neighbor::Portal(direction) => 0x8000 | direction as u32,
        }));
    }
    words
}

fn detail(mesh: &PolyMeshDetail) -> Vec<u32> {
    let mut words = vec![mesh.vert_count() as u32, mesh.tri_count() as u32];
    words.extend(
        mesh.sub_meshes().flat_map(|sub| [sub.vertices.len() as u32, sub.triangles.len() as u32]),
    );
    words.extend(mesh.vertices().iter().flat_map(Vec3::to_array).map(f32::to_bits));
    words.extend(mesh.triangles().as_flattened().iter().map(|&byte| u32::from(byte)));
    words
}
