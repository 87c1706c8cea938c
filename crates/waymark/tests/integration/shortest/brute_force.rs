//! Dijkstra's search over every pair of corners that see each other, on a mesh with one storey.

use waymark::{NavMesh, NavMeshQuery, QueryFilter, Vec3};

type Point = [f64; 2];

/// One direction of a connection.
struct Jump {
    ends: [Point; 2],
    cost: f64,
}

fn plain(point: Vec3) -> Point {
    [point.x.into(), point.z.into()]
}

fn distance(a: Point, b: Point) -> f64 {
    (b[0] - a[0]).hypot(b[1] - a[1])
}

fn jumps(mesh: &NavMesh) -> Vec<Jump> {
    let mut jumps = Vec::new();
    for (reference, connection) in mesh.off_mesh_connections() {
        let poly = mesh.poly(reference).unwrap();
        let [start, end] = [0, 1].map(|end| plain(poly.corners()[end]));
        let cost = distance(start, end) * f64::from(connection.cost);
        let directions =
            if poly.links().is_empty() { 0 } else { 1 + usize::from(connection.bidirectional) };
        jumps.extend(
            [[start, end], [end, start]]
                .map(|ends| Jump { ends, cost })
                .into_iter()
                .take(directions),
        );
    }
    jumps
}

/// Infinity if there is no way that is shorter than `limit`.
pub(super) fn shortest_length_below(mesh: &NavMesh, ends: [Vec3; 2], limit: f64) -> f64 {
    let (query, filter, jumps) = (NavMeshQuery::new(mesh), QueryFilter::default(), jumps(mesh));
    let open = mesh.polys().filter(|poly| query.is_valid_poly_ref(poly.reference(), &filter));
    let shapes: Vec<Vec<Point>> =
        open.map(|poly| poly.corners().iter().copied().map(plain).collect()).collect();
    let mut corners = shapes.concat();
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    corners.dedup();
    // A path turns only where some ground is missing close by.
    corners.retain(|&[x, z]| {
        let ring = [[1.0, 0.3], [-0.3, 1.0], [-1.0, -0.3], [0.3, -1.0]]
            .map(|[a, b]| [x + 0.01 * a, z + 0.01 * b]);
        (0..4).any(|at| !is_covered(ring[at], ring[(at + 1) % 4], &shapes))
    });
    let points =
        [&ends.map(plain)[..], &Vec::from_iter(jumps.iter().flat_map(|jump| jump.ends)), &corners]
            .concat();
    // The rest of any way is a straight walk at least, or leads to a jump and from one.
    let after_jump =
        jumps.iter().map(|jump| distance(jump.ends[1], points[1])).fold(f64::INFINITY, f64::min);
    let least_rest = |point: Point| {
        let by_jumps =
            jumps.iter().map(|jump| distance(point, jump.ends[0]) + jump.cost + after_jump);
        by_jumps.fold(distance(point, points[1]), f64::min)
    };
    let rests = Vec::from_iter(points.iter().copied().map(least_rest));
    let (mut lengths, mut done) = (vec![f64::INFINITY; points.len()], vec![false; points.len()]);
    lengths[0] = 0.0;
    while let Some(i) = (0..points.len())
        .filter(|&i| !done[i] && lengths[i] < lengths[1])
        .min_by(|&a, &b| lengths[a].total_cmp(&lengths[b]))
    {
        done[i] = true;
        for (j, &b) in points.iter().enumerate() {
            let is_gain =
                |length: f64| length < lengths[j] && length + rests[j] < limit.min(lengths[1]);
            let by_jump = jumps
                .iter()
                .filter(|jump| jump.ends == [points[i], b])
                .map(|jump| lengths[i] + jump.cost);
            let walk = Some(lengths[i] + distance(points[i], b))
                .filter(|&walk| is_gain(walk) && is_covered(points[i], b, &shapes));
            lengths[j] = by_jump.chain(walk).fold(lengths[j], f64::min);
        }
    }
    lengths[1]
}

/// Whether the parts of a segment that are in the convex shapes make up all of it.
fn is_covered(a: Point, b: Point, shapes: &[Vec<Point>]) -> bool {
    let clip = |shape: &Vec<Point>| {
        let edges = shape.iter().zip(shape.iter().cycle().skip(1));
        edges.into_iter().try_fold((0f64, 1f64), |(low, high), (p, q)| {
            let depth =
                |x: Point| (q[1] - p[1]) * (x[0] - p[0]) - (q[0] - p[0]) * (x[1] - p[1]) + 1e-4;
            let (from, to) = (depth(a), depth(b));
            let part = (
                if from < 0.0 { low.max(from / (from - to)) } else { low },
                if to < 0.0 { high.min(from / (from - to)) } else { high },
            );
            (from.max(to) >= 0.0 && part.0 <= part.1).then_some(part)
        })
    };
    let is_near = |shape: &&Vec<Point>| {
        let is_beside = |axis: usize, sign: f64| {
            shape.iter().all(|p| sign * p[axis] > (sign * a[axis]).max(sign * b[axis]) + 0.01)
        };
        !(is_beside(0, 1.0) || is_beside(0, -1.0) || is_beside(1, 1.0) || is_beside(1, -1.0))
    };
    let mut parts: Vec<_> = shapes.iter().filter(is_near).filter_map(clip).collect();
    parts.sort_by(|x, y| x.0.total_cmp(&y.0));
    parts.iter().fold(0.0, |reach, part| if part.0 <= reach { part.1.max(reach) } else { reach })
        >= 1.0
}
