//! The output of each C++ stage as a list of words, to compare with ours.
//!
//! Every function here needs an object that its stage has filled.

use recastnavigation_sys::*;

const NONE: u32 = u32::MAX;

pub(super) unsafe fn array<'a, T>(start: *const T, len: i32) -> &'a [T] {
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, len as usize) } }
}

unsafe fn widened<T: Copy + Into<u32>>(start: *const T, len: i32) -> Vec<u32> {
    unsafe { array(start, len) }.iter().map(|&value| value.into()).collect()
}

fn bounds(min: [f32; 3], max: [f32; 3]) -> Vec<u32> {
    min.into_iter().chain(max).map(f32::to_bits).collect()
}

pub(super) unsafe fn spans(field: &rcHeightfield) -> Vec<u32> {
    let mut words = bounds(field.bmin, field.bmax);
    for (cell, &lowest) in
        unsafe { array(field.spans, field.width * field.height) }.iter().enumerate()
    {
        let mut next = lowest;
        while let Some(span) = unsafe { next.as_ref() } {
            words.extend([cell as u32, span.smin(), span.smax(), span.area()]);
            next = span.next;
        }
    }
    words
}

pub(super) unsafe fn compact(field: &rcCompactHeightfield) -> Vec<u32> {
    let cells = unsafe { array(field.cells, field.width * field.height) };
    let spans = unsafe { array(field.spans, field.spanCount) };
    let mut words = bounds(field.bmin, field.bmax);
    for (at, cell) in cells.iter().enumerate() {
        for span in &spans[cell.index() as usize..][..cell.count() as usize] {
            words.extend([at as u32, span.y.into(), span.h()]);
            for (dir, step) in [-1, field.width, 1, -field.width].into_iter().enumerate() {
                let layer = span.con() >> (6 * dir) & 63;
                words.push(if layer == 63 {
                    NONE
                } else {
                    cells[(at as i32 + step) as usize].index() + layer
                });
            }
        }
    }
    words
}

pub(super) unsafe fn areas(field: &rcCompactHeightfield) -> Vec<u32> {
    unsafe { widened(field.areas, field.spanCount) }
}

pub(super) unsafe fn distances(field: &rcCompactHeightfield) -> Vec<u32> {
    [vec![field.maxDistance.into()], unsafe { widened(field.dist, field.spanCount) }].concat()
}

pub(super) unsafe fn regions(field: &rcCompactHeightfield) -> Vec<u32> {
    let spans = unsafe { array(field.spans, field.spanCount) };
    [field.maxRegions].into_iter().chain(spans.iter().map(|span| span.reg)).map(u32::from).collect()
}

pub(super) unsafe fn layers(set: &rcHeightfieldLayerSet) -> Vec<u32> {
    let mut words = vec![set.nlayers as u32];
    for layer in unsafe { array(set.layers, set.nlayers) } {
        words.extend(bounds(layer.bmin, layer.bmax));
        let rcHeightfieldLayer { width, height, minx, maxx, miny, maxy, hmin, hmax, .. } = *layer;
        words.extend([width, height, minx, maxx, miny, maxy, hmin, hmax].map(|value| value as u32));
        for plane in [layer.heights, layer.areas, layer.cons] {
            words.extend(unsafe { widened(plane, width * height) });
        }
    }
    words
}

pub(super) unsafe fn contours(set: &rcContourSet) -> Vec<u32> {
    let mut words = bounds(set.bmin, set.bmax);
    for contour in unsafe { array(set.conts, set.nconts) } {
        words.extend([
            contour.reg.into(),
            contour.area.into(),
            contour.nverts as u32,
            contour.nrverts as u32,
        ]);
        for (start, count) in [(contour.verts, contour.nverts), (contour.rverts, contour.nrverts)] {
            words.extend(unsafe { array(start, count * 4) }.iter().map(|&value| value as u32));
        }
    }
    words
}

pub(super) unsafe fn polygons(mesh: &rcPolyMesh) -> Vec<u32> {
    let mut words = bounds(mesh.bmin, mesh.bmax);
    words.extend([mesh.npolys as u32, mesh.nverts as u32]);
    let count = mesh.npolys;
    let (regions, areas) = unsafe { (array(mesh.regs, count), array(mesh.areas, count)) };
    words.extend(unsafe { widened(mesh.verts, mesh.nverts * 3) });
    let polys = unsafe { widened(mesh.polys, count * mesh.nvp * 2) };
    for (index, poly) in polys.chunks(mesh.nvp as usize * 2).enumerate() {
        let (corners, neighbors) = poly.split_at(mesh.nvp as usize);
        let len = corners.iter().take_while(|&&corner| corner != 0xffff).count();
        words.extend([regions[index].into(), areas[index].into(), len as u32]);
        words.extend(corners[..len].iter().chain(&neighbors[..len]));
    }
    words
}

pub(super) unsafe fn detail(mesh: &rcPolyMeshDetail) -> Vec<u32> {
    let mut words = vec![mesh.nverts as u32, mesh.ntris as u32];
    words.extend(
        unsafe { array(mesh.meshes, mesh.nmeshes * 4) }.chunks(4).flat_map(|sub| [sub[1], sub[3]]),
    );
    words.extend(unsafe { array(mesh.verts, mesh.nverts * 3) }.iter().map(|value| value.to_bits()));
    words.extend(unsafe { widened(mesh.tris, mesh.ntris * 4) });
    words
}
