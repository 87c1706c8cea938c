//! A camera that turns about a point.

use landmark_common::{Vec2, Vec3};

const HALF_FIELD_OF_VIEW: f32 = 0.3;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Orbit {
    pub focus: Vec3,
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// Half the diagonal of what was framed.
    radius: f32,
}

impl Orbit {
    /// Shows a whole box from above its +z side, in a picture of this width over height.
    pub(crate) fn framing((min, max): (Vec3, Vec3), aspect: f32) -> Self {
        let radius = (min.distance(max) / 2.0).max(0.1);
        let mut orbit =
            Self { focus: min.midpoint(max), yaw: -0.3, pitch: 0.85, distance: 0.0, radius };
        let (axes, slope) = (orbit.axes(), HALF_FIELD_OF_VIEW.tan());
        for bits in 0..8 {
            let corner = Vec3::from_array([0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]));
            let [x, y, toward] = axes.map(|axis| axis.dot(corner - orbit.focus));
            orbit.distance = orbit.distance.max(toward + (x.abs() / aspect).max(y.abs()) / slope);
        }
        orbit.distance = orbit.distance.max(radius);
        orbit
    }

    /// Right, up and towards the eye.
    fn axes(&self) -> [Vec3; 3] {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) =
            (self.yaw.sin_cos(), self.pitch.sin_cos());
        let back = Vec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch);
        let right = Vec3::new(cos_yaw, 0.0, -sin_yaw);
        [right, back.cross(right), back]
    }

    pub(crate) fn eye(&self) -> Vec3 {
        self.focus + self.axes()[2] * self.distance
    }

    /// Drags, like the positions below, count in half heights of the picture, with y up.
    pub(crate) fn turn(&mut self, drag: Vec2) {
        self.yaw -= 2.0 * drag.x;
        self.pitch = (self.pitch - 2.0 * drag.y).clamp(-0.2, 1.55);
    }

    /// Slides over the ground, so that the focus keeps its height.
    pub(crate) fn pan(&mut self, drag: Vec2) {
        let ([right, ..], reach) = (self.axes(), self.distance * HALF_FIELD_OF_VIEW.tan());
        let forward = Vec3::Y.cross(right) / self.pitch.sin().max(0.3);
        self.focus -= (right * drag.x + forward * drag.y) * reach;
    }

    /// What is at `position` stays there.
    pub(crate) fn zoom(&mut self, factor: f32, position: Vec2) {
        let factor =
            (self.distance * factor).clamp(1e-3 * self.radius, 20.0 * self.radius) / self.distance;
        self.pan(position * (factor - 1.0));
        self.distance *= factor;
    }

    /// The direction from the eye through a position, measured from the picture's centre.
    pub(crate) fn ray(&self, position: Vec2) -> Vec3 {
        let [right, up, back] = self.axes();
        (right * position.x + up * position.y) * HALF_FIELD_OF_VIEW.tan() - back
    }

    /// A point's offset from the eye along these is its position times its depth, and its depth.
    pub(crate) fn screen_axes(&self) -> [Vec3; 3] {
        let ([right, up, back], slope) = (self.axes(), HALF_FIELD_OF_VIEW.tan());
        [right / slope, up / slope, -back]
    }

    /// The inverse of [`ray`](Self::ray); `None` behind the eye.
    pub(crate) fn project(&self, point: Vec3) -> Option<Vec2> {
        let [x, y, depth] = self.screen_axes().map(|axis| axis.dot(point - self.eye()));
        (depth > 0.0).then(|| Vec2::new(x, y) / depth)
    }

    /// From positions relative to the eye, which keeps far-off levels steady, to clip space.
    pub(super) fn matrix(&self, aspect: f32) -> three_d::Mat4 {
        let (near, far) = (0.02 * self.distance, 2.0 * self.distance + 4.0 * self.radius);
        let projection =
            three_d::perspective(three_d::radians(2.0 * HALF_FIELD_OF_VIEW), aspect, near, far);
        projection * super::looking_along(self.axes())
    }
}
