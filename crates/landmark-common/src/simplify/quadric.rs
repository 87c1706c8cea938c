//! The sum of squared distances to a set of planes, kept in ten numbers however many there are.

use core::ops::AddAssign;

use glam::DVec3;

/// `p·Ap + 2 b·p + c`, with the symmetric `A` as its diagonal and its xy, yz and zx entries.
#[derive(Clone, Copy, Default)]
pub(super) struct Quadric {
    diagonal: DVec3,
    mixed: DVec3,
    b: DVec3,
    c: f64,
}

impl Quadric {
    /// The plane through `point`. A normal of no length adds nothing.
    pub(super) fn of_plane(point: DVec3, normal: DVec3) -> Self {
        let n = normal.normalize_or_zero();
        let d = -n.dot(point);
        Self { diagonal: n * n, mixed: n * rotated(n), b: n * d, c: d * d }
    }

    pub(super) fn error(&self, p: DVec3) -> f64 {
        let square = self.diagonal.dot(p * p) + 2.0 * self.mixed.dot(p * rotated(p));
        (square + 2.0 * self.b.dot(p) + self.c).max(0.0)
    }
}

fn rotated(v: DVec3) -> DVec3 {
    DVec3::new(v.y, v.z, v.x)
}

impl AddAssign for Quadric {
    fn add_assign(&mut self, other: Self) {
        self.diagonal += other.diagonal;
        self.mixed += other.mixed;
        self.b += other.b;
        self.c += other.c;
    }
}
