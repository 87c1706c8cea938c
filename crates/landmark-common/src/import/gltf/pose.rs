//! A primitive's positions in, those of its default pose out: morph targets by their default
//! weights, and then the skin by where its joints stand (glTF 2.0, sections 3.7.2.2 and 3.7.3).

use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;
use alloc::vec::Vec;
use alloc::{format, vec};

use glam::{DMat4, DVec3};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Skin};

use super::document::Document;
use super::{accessor, invalid, scene};
use crate::MeshError;

/// The displacements of the morph targets that have a weight, each with that weight.
pub(super) fn active_targets(
    primitive: &Primitive,
    weights: &[f32],
) -> impl Iterator<Item = (Index<Accessor>, f64)> {
    let targets = primitive.targets.iter().flatten().zip(weights).filter(|(_, w)| **w != 0.0);
    targets.filter_map(|(target, &weight)| Some((target.positions?, weight.into())))
}

/// The joints and the weights of each set of four.
pub(super) fn joint_sets(primitive: &Primitive) -> impl Iterator<Item = [Index<Accessor>; 2]> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    (0..).map_while(move |set| {
        Some([attribute(Semantic::Joints(set))?, attribute(Semantic::Weights(set))?])
    })
}

pub(super) fn morph(
    document: &Document,
    primitive: &Primitive,
    weights: &[f32],
    positions: &mut [[f64; 3]],
) -> Result<(), MeshError> {
    for (target, weight) in active_targets(primitive, weights) {
        let moves = accessor::read_first::<3>(document, target, positions.len() as u64)?;
        for (position, shift) in positions.as_flattened_mut().iter_mut().zip(moves.as_flattened()) {
            *position += weight * shift;
        }
    }
    Ok(())
}

/// Moves the positions into world space, and returns for each whether its joints mirror it.
pub(super) fn skin(
    document: &Document,
    primitive: &Primitive,
    joints: &[Joint],
    positions: &mut [[f64; 3]],
) -> Result<Vec<bool>, MeshError> {
    let count = positions.len() as u64;
    let mut blends = vec![Blend::default(); positions.len()];
    for [numbers, weights] in joint_sets(primitive) {
        let sets = accessor::read_first::<4>(document, numbers, count)?;
        let sets = sets.into_iter().zip(accessor::read_first::<4>(document, weights, count)?);
        for ((blend, &position), (set, weights)) in blends.iter_mut().zip(&*positions).zip(sets) {
            for (number, weight) in set.into_iter().zip(weights).filter(|&(_, w)| w > 0.0) {
                let joint = joints.get(number as usize).ok_or_else(|| {
                    let count = joints.len();
                    invalid(format!("accessor {numbers} names joint {number} of a skin of {count}"))
                })?;
                blend.add(joint, position, weight);
            }
        }
    }
    for (blend, position) in blends.iter_mut().zip(positions) {
        // Exporters leave some vertices without weights. They go with the skin's first joint.
        if let Some(first) = joints.first().filter(|_| blend.weight == 0.0) {
            blend.add(first, *position, 1.0);
        }
        *position = (blend.position / blend.weight).into();
    }
    Ok(blends.iter().map(|blend| 2.0 * blend.mirrored_weight > blend.weight).collect())
}

/// Sums over the joints of one vertex. Quantized weights do not add up to exactly 1.
#[derive(Clone, Default)]
struct Blend {
    position: DVec3,
    weight: f64,
    mirrored_weight: f64,
}

impl Blend {
    fn add(&mut self, joint: &Joint, position: [f64; 3], weight: f64) {
        self.position += joint.to_world.transform_point3(position.into()) * weight;
        self.weight += weight;
        self.mirrored_weight += if joint.mirrors { weight } else { 0.0 };
    }
}

pub(super) struct Joint {
    /// From the mesh's own space, through the inverse bind matrix.
    to_world: DMat4,
    mirrors: bool,
}

/// The joints of the skins in use, each worked out once.
#[derive(Default)]
pub(super) struct Skins {
    node_matrices: Option<Vec<Option<DMat4>>>,
    joints: BTreeMap<Index<Skin>, Vec<Joint>>,
}

impl Skins {
    pub(super) fn joints(
        &mut self,
        document: &Document,
        index: Index<Skin>,
    ) -> Result<&[Joint], MeshError> {
        let entry = match self.joints.entry(index) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(entry) => entry,
        };
        let nodes = self.node_matrices.get_or_insert_with(|| scene::world_matrices(document));
        let skin = document.get(index, "skin")?;
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(matrices) => accessor::read_first(document, matrices, skin.joints.len() as u64)?,
            None => vec![DMat4::IDENTITY.to_cols_array(); skin.joints.len()],
        };
        let joints = skin.joints.iter().zip(&inverse_binds).map(|(node, inverse_bind)| {
            let matrix = nodes.get(node.value()).copied().flatten().ok_or_else(|| {
                invalid(format!("node {node}, a joint of skin {index}, is missing or in a cycle"))
            })?;
            let to_world = matrix * DMat4::from_cols_array(inverse_bind);
            Ok(Joint { to_world, mirrors: to_world.determinant() < 0.0 })
        });
        Ok(entry.insert(joints.collect::<Result<_, MeshError>>()?))
    }
}
