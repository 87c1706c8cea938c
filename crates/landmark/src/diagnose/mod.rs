//! Triangles and settings in, the likely reason for an empty or odd mesh out.
//!
//! The area that faces each way shows a wrong axis, winding or slope limit, and the level's size
//! beside the agent's shows a wrong unit. What is left is found by trial bakes of a small patch.

mod diagnosis;
mod survey;
#[cfg(test)]
mod tests;
mod trial;

use alloc::vec::Vec;

pub use diagnosis::Diagnosis;
use survey::Survey;

use crate::RecastConfig;

/// What looks wrong with a level, before any bake: its up axis, winding or unit, or geometry far
/// from the rest. Such a level often bakes without an error, to the wrong mesh. These are guesses,
/// fit for warnings, and cost one pass over the triangles.
pub fn diagnose_level(vertices: &[f32], indices: &[u32], config: &RecastConfig) -> Vec<Diagnosis> {
    let survey = Survey::new(vertices, indices, config);
    let size = survey.stray_geometry().or_else(|| survey.too_large());
    survey.wrong_way_up().into_iter().chain(size).collect()
}

/// The likeliest reason why a bake of these triangles with these settings gave no polygons.
///
/// ```
/// use landmark::{Diagnosis, RecastBuilder, RecastConfig, diagnose_empty_bake};
///
/// let vertices = [0.0, 0.0, 0.0, 20.0, 0.0, 0.0, 0.0, 0.0, 20.0];
/// let (indices, config) = ([0, 1, 2], RecastConfig::default());
/// let (mesh, _) = RecastBuilder::new(config.clone()).build_mesh(&vertices, &indices)?;
/// assert!(mesh.is_empty());
/// assert_eq!(diagnose_empty_bake(&vertices, &indices, &config), Diagnosis::WoundTheOtherWay);
/// # Ok::<(), landmark::BuildError>(())
/// ```
pub fn diagnose_empty_bake(vertices: &[f32], indices: &[u32], config: &RecastConfig) -> Diagnosis {
    let survey = Survey::new(vertices, indices, config);
    survey
        .no_area()
        .or_else(|| survey.wrong_way_up())
        .or_else(|| survey.too_small())
        .or_else(|| survey.too_steep())
        .or_else(|| survey.outside_bounds())
        .or_else(|| trial::loosen_settings(&survey))
        .unwrap_or(Diagnosis::Unknown)
}
