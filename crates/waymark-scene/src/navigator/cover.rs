//! A walker and a threat in, the nearest place at which the one is hidden from the other out.

use super::arguments::{cost, position};
use super::{Worker, finite};
use crate::scene::check::MAX_COORDINATE;
use crate::solids::SolidScene;
use crate::{AgentProfile, IntoVec3, Navigator, Place, Request, Result, SceneError, Vec3};

/// An agent's eyes are at this share of its height.
const EYE_LEVEL: f32 = 0.9;

/// The points of a body that must all be hidden, as shares of its height and of its radius to the side.
/// The top of the head comes first, since on open ground that one ray settles it.
const SILHOUETTE: [[f32; 2]; 7] =
    [[1.0, 0.0], [0.8, -1.0], [0.8, 1.0], [0.5, 0.0], [0.25, -1.0], [0.25, 1.0], [0.1, 0.0]];

/// Who is to be hidden from, and how large a body has to hide.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Threat {
    /// Where it stands. It need not be on the mesh.
    pub position: Vec3,
    /// How far above that its eye is. Default: nine tenths of the profile's height.
    pub eye_height: Option<f32>,
    /// The height of the body that hides, which is less if it crouches. Default: the profile's.
    pub body_height: Option<f32>,
    /// Half that body's width. Default: the profile's radius.
    pub body_radius: Option<f32>,
}

impl Threat {
    /// One that stands here, with the profile's sizes.
    pub fn at(position: impl IntoVec3) -> Self {
        Self {
            position: position.into_vec3(),
            eye_height: None,
            body_height: None,
            body_radius: None,
        }
    }

    landmark_common::setters! {
        with_eye_height => eye_height: f32,
        with_body_height => body_height: f32,
        with_body_radius => body_radius: f32,
    }

    fn check(&self) -> Result<()> {
        position("threat", self.position)?;
        let sizes = [
            ("eye_height", self.eye_height),
            ("body_height", self.body_height),
            ("body_radius", self.body_radius),
        ];
        sizes.into_iter().try_for_each(|(name, size)| match size {
            Some(size) if !(0.0..=MAX_COORDINATE).contains(&size) => Err(SceneError::invalid(
                name,
                format_args!("it is {size}; give 0 to {MAX_COORDINATE:e}"),
            )),
            _ => Ok(()),
        })
    }

    /// Whether it sees any part of a body of this profile that stands at `feet`.
    fn sees(&self, feet: Vec3, agent: &AgentProfile, solids: &SolidScene) -> Result<bool> {
        let eye = self.position + Vec3::Y * self.eye_height.unwrap_or(EYE_LEVEL * agent.height);
        let up = Vec3::Y * self.body_height.unwrap_or(agent.height);
        let side = Vec3::Y.cross(feet - eye).normalize_or(Vec3::X);
        let side = side * self.body_radius.unwrap_or(agent.radius);
        for [height, offset] in SILHOUETTE {
            if solids.sight(eye, feet + up * height + side * offset)?.is_clear() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Navigator {
    /// The place nearest to `start` by walking at which the threat sees no part of the walker, if a path to it
    /// costs no more than `max_cost`. It is the start itself if that is hidden, and `None` if that is not near
    /// the mesh. Among profiles, the one whose mesh is nearest to the start counts.
    ///
    /// Seven [lines of sight](Self::line_of_sight) to the head, the sides and the legs must be blocked. The
    /// ground is sampled at the agent's radius, so cover that is smaller can be missed. The way there may lead
    /// past the threat.
    ///
    /// # Errors
    /// The profile is not baked, a number is out of range, or a line of sight comes to a bounds without triangles.
    pub fn find_cover(
        &self,
        start: impl IntoVec3,
        threat: Threat,
        max_cost: f32,
        request: &Request,
    ) -> Result<Option<Place>> {
        let (start, max_cost) = (finite("start", start)?, cost("max_cost", max_cost)?);
        threat.check()?;
        self.with_session(|session| {
            let snapshot = session.snapshot.clone();
            let Some((Worker { query, profile, .. }, (poly, at))) =
                session.nearest(start, request)?
            else {
                return Ok(None);
            };
            let mut failure = None;
            // An error counts as cover, which ends the search.
            let is_hidden = |feet| match threat.sees(feet, &profile.agent, &snapshot.solids) {
                Ok(is_seen) => !is_seen,
                Err(error) => {
                    failure.get_or_insert(error);
                    true
                }
            };
            let filter = profile.filter_for(request);
            let place = query.find_nearest_place(poly, at, max_cost, &filter, is_hidden)?;
            failure.map_or(Ok(place), Err)
        })
    }
}
