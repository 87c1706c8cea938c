//! Draws lists of shapes with `three-d`: lit triangles with a shadow, and lines of any width.

mod orbit;
mod shapes;

use anyhow::Result;
use landmark_common::{DebugDraw, Vec3};
use three_d::{
    Blend, ClearState, Context, Cull, DepthTest, DepthTexture2D, Mat4, Program, RenderStates,
    Viewport, Wrapping, WriteMask, vec2, vec3, vec4,
};

pub(crate) use orbit::Orbit;
use shapes::Shapes;

use crate::picture::Overlay;

const SUN: Vec3 = Vec3::new(0.52, 0.72, 0.46);
const SHADOW_SIZE: u32 = 2048;

/// How one list of shapes is laid into the picture.
#[derive(Clone, Copy)]
struct Style {
    opacity: f32,
    /// How far it is moved towards the eye, so that ground which it lies in does not hide it.
    lift: f32,
    /// From 0 (flat colour) to 1 (lit, with shadows).
    light: f32,
    depth_test: DepthTest,
    is_solid: bool,
}

const SOLID: Style =
    Style { opacity: 1.0, lift: 0.0, light: 1.0, depth_test: DepthTest::Less, is_solid: true };

/// Where and from where a frame is drawn.
pub(crate) struct Shot {
    pub orbit: Orbit,
    pub viewport: Viewport,
    pub pixels_per_point: f32,
    /// About the height by which the mesh can differ from the level.
    pub lift: f32,
    pub shows_level: bool,
}

pub(crate) struct Renderer {
    context: Context,
    triangles: Program,
    lines: Program,
    depth: Program,
    shadow: DepthTexture2D,
    /// The centre of the level, and the way from there into the shadow map.
    sun: (Vec3, Mat4),
    level: Shapes,
    view: Shapes,
}

impl Renderer {
    pub(crate) fn new(context: &Context) -> Result<Self> {
        let program = |vertex, fragment| Program::from_source(context, vertex, fragment);
        let edge = Wrapping::ClampToEdge;
        Ok(Self {
            context: context.clone(),
            triangles: program(include_str!("triangle.vert"), include_str!("triangle.frag"))?,
            lines: program(include_str!("line.vert"), include_str!("line.frag"))?,
            depth: program(include_str!("shadow.vert"), "void main() {}")?,
            shadow: DepthTexture2D::new::<f32>(context, SHADOW_SIZE, SHADOW_SIZE, edge, edge),
            sun: (Vec3::ZERO, Mat4::from_scale(1.0)),
            level: Shapes::new(context, &DebugDraw::new()),
            view: Shapes::new(context, &DebugDraw::new()),
        })
    }

    /// Takes the level, and casts its shadow once.
    pub(crate) fn set_level(&mut self, level: &DebugDraw) -> Result<()> {
        self.level = Shapes::new(&self.context, level);
        let (min, max) = level.extent().unwrap_or((Vec3::ZERO, Vec3::ONE));
        let (back, scale) = (SUN.normalize(), 2.0 / min.distance(max).max(1e-3));
        let right = Vec3::Y.cross(back).normalize();
        let fit = Mat4::from_nonuniform_scale(scale, scale, -scale);
        self.sun = (min.midpoint(max), fit * looking_along([right, back.cross(right), back]));
        let target = self.shadow.as_depth_target();
        target.clear(ClearState::depth(1.0)).write::<three_d::CoreError>(|| {
            self.use_sun(&self.depth);
            let states = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
            self.level.draw_triangles(
                &self.depth,
                states,
                Viewport::new_at_origo(SHADOW_SIZE, SHADOW_SIZE),
            );
            Ok(())
        })?;
        Ok(())
    }

    /// Takes the picture of the mesh or of a stage.
    pub(crate) fn set_view(&mut self, view: &DebugDraw) {
        self.view = Shapes::new(&self.context, view);
    }

    /// Draws into the target that is being written.
    pub(crate) fn draw(&self, shot: &Shot, overlay: &Overlay) {
        let [solids, marks] =
            [&overlay.solids, &overlay.marks].map(|draw| Shapes::new(&self.context, draw));
        let decal = Style { opacity: 0.86, lift: shot.lift, light: 0.8, is_solid: false, ..SOLID };
        if shot.shows_level {
            self.layer(shot, &self.level, SOLID);
        }
        self.layer(shot, &self.view, if shot.shows_level { decal } else { SOLID });
        let mark = Style { opacity: 1.0, lift: 1.5 * shot.lift, light: 0.0, ..decal };
        self.layer(shot, &marks, Style { opacity: 0.22, depth_test: DepthTest::Greater, ..mark });
        self.layer(shot, &marks, mark);
        self.layer(shot, &solids, SOLID);
    }

    fn layer(&self, shot: &Shot, shapes: &Shapes, style: Style) {
        let Shot { orbit, viewport, .. } = *shot;
        let states = RenderStates {
            write_mask: WriteMask { depth: style.is_solid, alpha: false, ..WriteMask::COLOR },
            depth_test: style.depth_test,
            blend: if style.is_solid { Blend::Disabled } else { Blend::TRANSPARENCY },
            cull: if style.is_solid { Cull::Back } else { Cull::None },
        };
        for program in [&self.triangles, &self.lines] {
            program.use_uniform("eye", vector(orbit.eye()));
            program.use_uniform("toClip", orbit.matrix(viewport.aspect()));
            program.use_uniform("opacity", style.opacity);
        }
        self.use_sun(&self.triangles);
        self.triangles.use_uniform("sun", vector(SUN.normalize()));
        self.triangles.use_uniform("lift", style.lift);
        self.triangles.use_uniform("light", style.light);
        self.triangles.use_depth_texture("shadow", &self.shadow);
        shapes.draw_triangles(&self.triangles, states, viewport);
        // Lines lie in their triangles, which must not hide them.
        self.lines.use_uniform("lift", style.lift.max(0.5 * shot.lift));
        let size = vec2(viewport.width as f32, viewport.height as f32);
        self.lines.use_uniform("halfSize", size / (2.0 * shot.pixels_per_point));
        let states = RenderStates { blend: Blend::TRANSPARENCY, cull: Cull::None, ..states };
        shapes.draw_lines(&self.lines, states, viewport);
    }

    fn use_sun(&self, program: &Program) {
        program.use_uniform("centre", vector(self.sun.0));
        program.use_uniform("toShadow", self.sun.1);
    }
}

fn vector(v: Vec3) -> three_d::Vec3 {
    vec3(v.x, v.y, v.z)
}

/// The turn that takes three axes to x, y and z.
fn looking_along([x, y, z]: [Vec3; 3]) -> Mat4 {
    let column = |axis: usize| vec4(x[axis], y[axis], z[axis], 0.0);
    Mat4::from_cols(column(0), column(1), column(2), vec4(0.0, 0.0, 0.0, 1.0))
}
