//! Walks a glTF scene's nodes, depth first and in file order, to find where each mesh stands.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use glam::{DMat4, DQuat, DVec3, DVec4};
use gltf::json::{Accessor, Index, Mesh, Node, Skin};

use super::document::Document;
use super::{accessor, invalid};
use crate::MeshError;
use crate::text::excerpt;

/// A mesh at a node.
pub(super) struct Placement<'a> {
    pub(super) mesh: Index<Mesh>,
    pub(super) to_world: DMat4,
    /// The node's own, or else the mesh's. Empty if neither has any.
    pub(super) morph_weights: &'a [f32],
    pub(super) skin: Option<Index<Skin>>,
    /// The translations, rotations and scales of `EXT_mesh_gpu_instancing`.
    instances: [Option<Index<Accessor>>; 3],
}

/// The meshes at and below the nodes with these names; all of them if there are no names.
pub(super) fn placements<'a>(
    document: &'a Document,
    names: &[String],
) -> Result<Vec<Placement<'a>>, MeshError> {
    let roots = roots(document)?.into_iter().rev();
    let mut stack: Vec<_> = roots.map(|root| (root, DMat4::IDENTITY, names.is_empty())).collect();
    let mut visited = vec![false; document.root.nodes.len()];
    let (mut placements, mut known) = (Vec::new(), Vec::new());
    while let Some((index, parent, selected)) = stack.pop() {
        let node = document.get(index, "node")?;
        if core::mem::replace(&mut visited[index.value()], true) {
            return Err(invalid(format!("node {index} has two parents or is its own ancestor")));
        }
        known.extend(node.name.as_ref());
        let selected = selected || node.name.as_ref().is_some_and(|name| names.contains(name));
        let to_world = parent * local_matrix(node);
        if let Some(mesh) = node.mesh.filter(|_| selected) {
            let weights = node.weights.as_ref().or(document.get(mesh, "mesh")?.weights.as_ref());
            let morph_weights = weights.map(Vec::as_slice).unwrap_or_default();
            let (skin, instances) = (node.skin, instances(node));
            placements.push(Placement { mesh, to_world, morph_weights, skin, instances });
        }
        stack.extend(node.children.iter().flatten().rev().map(|&c| (c, to_world, selected)));
    }
    match names.iter().find(|name| !known.contains(name)) {
        Some(name) => Err(MeshError::NodeNotFound { name: name.clone(), known: list(&known) }),
        None => Ok(placements),
    }
}

/// The top nodes of the default scene, or else of the first, or else of the whole file.
fn roots(document: &Document) -> Result<Vec<Index<Node>>, MeshError> {
    let root = &document.root;
    if !root.scenes.is_empty() {
        return Ok(document.get(root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    Ok(without_parent(document))
}

fn without_parent(document: &Document) -> Vec<Index<Node>> {
    let nodes = &document.root.nodes;
    let mut children: Vec<_> = nodes.iter().flat_map(|n| n.children.iter().flatten()).collect();
    children.sort_unstable();
    let all = (0..nodes.len() as u32).map(Index::new);
    all.filter(|node| children.binary_search(&node).is_err()).collect()
}

/// Where each node of the file stands, in the scene or not. One in a cycle stands nowhere.
pub(super) fn world_matrices(document: &Document) -> Vec<Option<DMat4>> {
    let nodes = &document.root.nodes;
    let mut matrices = vec![None; nodes.len()];
    let tops = without_parent(document).into_iter();
    let mut stack: Vec<_> = tops.map(|top| (top.value(), DMat4::IDENTITY)).collect();
    while let Some((index, parent)) = stack.pop() {
        if let (Some(node), Some(slot @ None)) = (nodes.get(index), matrices.get_mut(index)) {
            let to_world = *slot.insert(parent * local_matrix(node));
            stack.extend(node.children.iter().flatten().map(|child| (child.value(), to_world)));
        }
    }
    matrices
}

fn list(names: &[&String]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| excerpt(name)).collect();
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => shown.join(", "),
        count => format!("{} and {} more", shown.join(", "), count - SHOWN),
    }
}

fn local_matrix(node: &Node) -> DMat4 {
    match node.matrix {
        Some(columns) => DMat4::from_cols_array(&columns.map(f64::from)),
        None => compose(
            node.translation.unwrap_or_default().map(f64::from),
            node.rotation.unwrap_or_default().0.map(f64::from),
            node.scale.unwrap_or([1.0; 3]).map(f64::from),
        ),
    }
}

fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> DMat4 {
    let rotation = DQuat::from_vec4(DVec4::from_array(rotation).normalize_or(DVec4::W));
    DMat4::from_scale_rotation_translation(DVec3::from_array(scale), rotation, translation.into())
}

fn instances(node: &Node) -> [Option<Index<Accessor>>; 3] {
    ["TRANSLATION", "ROTATION", "SCALE"].map(|name| {
        let extension = node.extensions.as_ref()?.others.get("EXT_mesh_gpu_instancing")?;
        let index = extension.get("attributes")?.get(name)?.as_u64()?;
        Some(Index::new(u32::try_from(index).unwrap_or(u32::MAX)))
    })
}

impl Placement<'_> {
    pub(super) fn instance_count(&self, document: &Document) -> Result<u64, MeshError> {
        match self.instances.into_iter().flatten().next() {
            Some(first) => Ok(document.get(first, "accessor")?.count.0),
            None => Ok(1),
        }
    }

    /// Visits the transform of each instance, which applies before the node's.
    pub(super) fn for_each_instance(
        &self,
        document: &Document,
        mut visit: impl FnMut(DMat4),
    ) -> Result<(), MeshError> {
        let [translations, rotations, scales] = self.instances;
        let translations = translations.map_or(Ok(vec![]), |a| accessor::read(document, a))?;
        let rotations = rotations.map_or(Ok(vec![]), |a| accessor::read(document, a))?;
        let scales = scales.map_or(Ok(vec![]), |a| accessor::read(document, a))?;
        for i in 0..self.instance_count(document)? as usize {
            let instance = compose(
                translations.get(i).copied().unwrap_or_default(),
                rotations.get(i).copied().unwrap_or(DVec4::W.into()),
                scales.get(i).copied().unwrap_or([1.0; 3]),
            );
            visit(instance);
        }
        Ok(())
    }
}
