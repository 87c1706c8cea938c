//! Exact tests on lattice points seen from above, after O'Rourke, "Computational Geometry in C".
//!
//! Outlines wind so that a convex corner has a negative [`area2`].

/// A lattice point's x and z.
pub(crate) type Point = [i32; 2];

/// Twice the signed area of a triangle.
#[inline]
pub(crate) fn area2(a: Point, b: Point, c: Point) -> i64 {
    let from_a = |p: Point, axis: usize| i64::from(p[axis] - a[axis]);
    from_a(b, 0) * from_a(c, 1) - from_a(c, 0) * from_a(b, 1)
}

#[inline]
pub(crate) fn distance_squared(a: Point, b: Point) -> i64 {
    i64::from(b[0] - a[0]).pow(2) + i64::from(b[1] - a[1]).pow(2)
}

/// What a test makes of points that are exactly in line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Touching {
    Blocks,
    Passes,
}

/// Whether the ray from `corner` to `target` starts into the outline.
#[inline]
pub(crate) fn heads_inside(
    [before, corner, after]: [Point; 3],
    target: Point,
    touching: Touching,
) -> bool {
    let (to_before, to_after) = (area2(corner, target, before), area2(target, corner, after));
    if area2(before, corner, after) > 0 {
        return to_before < 0 || to_after < 0;
    }
    let most = if touching == Touching::Passes { 0 } else { -1 };
    to_before <= most && to_after <= most
}

/// Whether an edge is in the way of a diagonal. One that shares an end with it never is.
#[inline]
pub(crate) fn blocks([a, b]: [Point; 2], [c, d]: [Point; 2], touching: Touching) -> bool {
    if a[1].max(b[1]) < c[1].min(d[1])
        || a[1].min(b[1]) > c[1].max(d[1])
        || a == c
        || a == d
        || b == c
        || b == d
    {
        return false;
    }
    let sides = [area2(a, b, c), area2(a, b, d), area2(c, d, a), area2(c, d, b)];
    if !sides.contains(&0) {
        return (sides[0] < 0) != (sides[1] < 0) && (sides[2] < 0) != (sides[3] < 0);
    }
    let ends = [(a, b, c), (a, b, d), (c, d, a), (c, d, b)];
    touching == Touching::Blocks
        && sides
            .into_iter()
            .zip(ends)
            .any(|(side, (from, to, end))| side == 0 && is_between(from, to, end))
}

/// For three points in line.
fn is_between(from: Point, to: Point, point: Point) -> bool {
    let axis = usize::from(from[0] == to[0]);
    (from[axis].min(to[axis])..=from[axis].max(to[axis])).contains(&point[axis])
}

/// Twice the signed area of an outline: negative round ground, positive round a hole.
pub(crate) fn twice_area(edges: impl Iterator<Item = [Point; 2]>) -> i64 {
    edges.map(|[from, to]| area2([0, 0], from, to)).sum()
}

/// Whether an outline holds `point`. A point on the outline can go either way.
pub(crate) fn contains(edges: impl Iterator<Item = [Point; 2]>, point: Point) -> bool {
    let passes = |&[from, to]: &[Point; 2]| {
        (from[1] > point[1]) != (to[1] > point[1])
            && (area2(from, to, point) > 0) == (to[1] > from[1])
    };
    edges.filter(passes).count() % 2 == 1
}
