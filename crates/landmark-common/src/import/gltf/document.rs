//! Opens a glTF or GLB file: its JSON, cut down to what shapes geometry, and its buffers.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::root::Get;
use gltf::json::{self, Index, Material, Root, Value};
use percent_encoding::percent_decode_str;

use super::container::Container;
use super::invalid;
use crate::import::references::References;
use crate::text::excerpt;
use crate::{MeshError, decode_text};

/// All else is dropped unread, so that no fault in a material or an animation can refuse a level.
const GEOMETRY_KEYS: [&str; 10] = [
    "accessors",
    "asset",
    "bufferViews",
    "buffers",
    "extensionsRequired",
    "meshes",
    "nodes",
    "scene",
    "scenes",
    "skins",
];

/// An extension with one of these in its name is understood, or has no bearing on the triangles.
const HARMLESS: &[&str] = &[
    // Understood.
    "EXT_mesh_gpu_instancing",
    "KHR_mesh_quantization",
    // Looks and sounds.
    "animation",
    "audio",
    "camera",
    "light",
    "material",
    "technique",
    "texture",
    "unlit",
    // Behaviour in an engine.
    "GODOT_single_root",
    "KHR_implicit_shapes",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_node_visibility",
    "OMI_",
    "collider",
    "collision",
    "interactivity",
    "physics",
    // Data beside the triangles, which are whole without it.
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "MSFT_lod",
    "metadata",
    "xmp",
];

pub(super) struct Document<'a> {
    pub(super) root: Root,
    /// For each material.
    double_sided: Vec<bool>,
    /// A buffer that cannot be had is an error only for geometry that lies in it.
    buffers: Vec<Result<Cow<'a, [u8]>, Missing>>,
}

struct Missing {
    path: String,
    detail: String,
}

impl<'a> Document<'a> {
    pub(super) fn parse(bytes: &'a [u8], references: &mut References) -> Result<Self, MeshError> {
        let Container { json, mut binary } = Container::open(bytes)?;
        let value = json::deserialize::from_str(decode_text(json).trim_end_matches('\0'))
            .map_err(malformed)?;
        let (double_sided, root) = (double_sided_materials(&value), geometry_of(value)?);
        let matters = |name: &&String| !HARMLESS.iter().any(|word| name.contains(word));
        if let Some(name) = root.extensions_required.iter().find(matters) {
            return Err(MeshError::UnsupportedExtension { name: excerpt(name) });
        }
        let buffers = root.buffers.iter().enumerate().map(|(i, buffer)| {
            let content = match &buffer.uri {
                Some(uri) => read_uri(uri, references).map(Cow::Owned),
                None => {
                    binary.take().map(Cow::Borrowed).ok_or_else(|| invalid("it has no content"))
                }
            };
            let file = buffer.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
            let name = || file.cloned().unwrap_or_else(|| format!("buffer {i}"));
            match content {
                Ok(bytes) if bytes.len() < size(buffer.byte_length.0) => {
                    let (found, length) = (bytes.len(), buffer.byte_length.0);
                    let detail = format!(
                        "it is too short, with {found} of its {length} bytes, so it is cut off or \
                         belongs to another model; export the level again"
                    );
                    Err(Missing { path: name(), detail })
                }
                Ok(bytes) => Ok(bytes),
                Err(MeshError::Referenced { path, detail }) => Err(Missing { path, detail }),
                Err(other) => Err(Missing { path: name(), detail: format!("{other}") }),
            }
        });
        Ok(Self { buffers: buffers.collect(), root, double_sided })
    }

    pub(super) fn is_double_sided(&self, material: Option<Index<Material>>) -> bool {
        material.is_some_and(|index| self.double_sided.get(index.value()) == Some(&true))
    }

    /// The object at an index, which the file may have got wrong. `kind` names it in the error.
    pub(super) fn get<T>(&self, index: Index<T>, kind: &str) -> Result<&T, MeshError>
    where
        Root: Get<T>,
    {
        let missing = || invalid(format!("{kind} {index} is used but does not exist"));
        self.root.get(index).ok_or_else(missing)
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(
        &self,
        index: Index<json::buffer::View>,
    ) -> Result<(&[u8], Option<usize>), MeshError> {
        let view = self.get(index, "buffer view")?;
        self.get(view.buffer, "buffer")?;
        let buffer = self.buffers[view.buffer.value()].as_ref().map_err(|missing| {
            MeshError::Referenced { path: missing.path.clone(), detail: missing.detail.clone() }
        })?;
        let start = size(view.byte_offset.unwrap_or_default().0);
        let bytes = buffer.get(start..start.saturating_add(size(view.byte_length.0)));
        let bytes = bytes.ok_or_else(|| {
            let length = buffer.len();
            invalid(format!("buffer view {index} ends beyond the {length} bytes of its buffer"))
        })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
}

/// A size from the file. One too large for this machine fails the range check that follows.
pub(super) fn size(value: u64) -> usize {
    usize::try_from(value).unwrap_or(usize::MAX)
}

fn malformed(error: json::Error) -> MeshError {
    invalid(format!("bad glTF JSON: {error}"))
}

/// The one thing that is read of a material. Whatever else stands there counts as one-sided.
fn double_sided_materials(value: &Value) -> Vec<bool> {
    let materials = value["materials"].as_array().into_iter().flatten();
    materials.map(|material| material["doubleSided"] == true).collect()
}

fn geometry_of(mut value: Value) -> Result<Root, MeshError> {
    match value.pointer("/asset/version").and_then(Value::as_str) {
        Some(version) if version.starts_with('2') => {}
        Some(_) => return Err(MeshError::UnsupportedFormat { found: "not version 2 of glTF" }),
        None => return Err(MeshError::UnsupportedFormat { found: "JSON, but not a glTF scene" }),
    }
    if let Some(object) = value.as_object_mut() {
        object.retain(|key, _| GEOMETRY_KEYS.contains(&key.as_str()));
    }
    decimals_to_integers(&mut value);
    // An empty scene may leave out its list of nodes, which the crate insists on.
    let scenes = value.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    json::deserialize::from_value(value).map_err(malformed)
}

/// The format lets an integer be written as `4.0` or `4e0`, and the crate does not. The JSON parser
/// has bounded the depth.
fn decimals_to_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(decimals_to_integers),
        Value::Object(fields) => fields.values_mut().for_each(decimals_to_integers),
        Value::Number(number) if number.is_f64() => {
            let decimal = number.as_f64().unwrap_or(f64::NAN);
            // Comparing the bits keeps the sign of a negative zero.
            if (decimal as u64 as f64).to_bits() == decimal.to_bits() {
                *number = (decimal as u64).into();
            }
        }
        _ => {}
    }
}

fn read_uri(uri: &str, references: &mut References) -> Result<Vec<u8>, MeshError> {
    let Some(data) = uri.strip_prefix("data:") else {
        return references.buffer(&percent_decode_str(uri).decode_utf8_lossy());
    };
    let (_, encoded) = data.split_once(";base64,").ok_or_else(|| invalid("it is not base64"))?;
    let encoded: Cow<[u8]> = percent_decode_str(encoded).into();
    let padding = encoded.iter().rev().take_while(|&&byte| byte == b'=').count();
    let bytes = STANDARD_NO_PAD.decode(&encoded[..encoded.len() - padding]);
    bytes.map_err(|error| invalid(format!("bad base64: {error}")))
}
