//! A picture as GLB: a node for each layer, with unlit triangles and lines in their own colours.

use anyhow::{Result, ensure};
use landmark_common::geometry::bounds;
use landmark_common::{Color, Vec3};
use serde_json::{Value, json};

use super::Picture;

// The format's codes.
const LINES: u32 = 1;
const TRIANGLES: u32 = 4;
const UNSIGNED_BYTE: u32 = 5121;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;

pub(super) fn encode(picture: &Picture, to_level: &dyn Fn(Vec3) -> Vec3) -> Result<Vec<u8>> {
    let mut buffer = Buffer::default();
    let (mut nodes, mut meshes) = (Vec::new(), Vec::new());
    for (name, draw) in picture.overlays() {
        let faces = draw.triangles().iter().flat_map(|t| t.corners.map(|p| (to_level(p), t.color)));
        let lines =
            draw.lines().iter().flat_map(|l| [l.start, l.end].map(|p| (to_level(p), l.color)));
        let primitives =
            [buffer.add(TRIANGLES, faces.collect()), buffer.add(LINES, lines.collect())];
        let primitives: Vec<_> = primitives.into_iter().flatten().collect();
        if !primitives.is_empty() {
            nodes.push(json!({ "name": name, "mesh": meshes.len() }));
            meshes.push(json!({ "name": name, "primitives": primitives }));
        }
    }
    let document = json!({
        "asset": { "version": "2.0", "generator": "landmark-cli" },
        "extensionsUsed": ["KHR_materials_unlit"],
        "scene": 0,
        "scenes": [{ "name": picture.title, "nodes": (0..nodes.len()).collect::<Vec<_>>() }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [{ "doubleSided": true, "extensions": { "KHR_materials_unlit": {} } }],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    let json = serde_json::to_vec(&document)?;
    let fits = u32::try_from(json.len() + buffer.bytes.len() + 64).is_ok();
    ensure!(fits, "the overlay is above the 4 GB that GLB holds; write .obj instead");
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    Ok(gltf::Glb { header, json: json.into(), bin: Some(buffer.bytes.into()) }.to_vec()?)
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Stores the vertices, 16 bytes each, and returns their primitive if there are any.
    fn add(&mut self, mode: u32, vertices: Vec<(Vec3, Color)>) -> Option<Value> {
        let (min, max) = bounds(vertices.iter().map(|vertex| vertex.0))?;
        let (view, first, count) = (self.views.len(), self.accessors.len(), vertices.len());
        self.views.push(json!({
            "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": count * 16,
            "byteStride": 16, "target": ARRAY_BUFFER,
        }));
        self.accessors.push(json!({
            "bufferView": view, "count": count, "type": "VEC3", "componentType": FLOAT,
            "min": min.to_array(), "max": max.to_array(),
        }));
        self.accessors.push(json!({
            "bufferView": view, "count": count, "type": "VEC4", "componentType": UNSIGNED_BYTE,
            "byteOffset": 12, "normalized": true,
        }));
        for (position, color) in vertices {
            self.bytes.extend(position.to_array().into_iter().flat_map(f32::to_le_bytes));
            self.bytes.extend([linear(color.r), linear(color.g), linear(color.b), color.a]);
        }
        let attributes = json!({ "POSITION": first, "COLOR_0": first + 1 });
        Some(json!({ "attributes": attributes, "mode": mode, "material": 0 }))
    }
}

/// glTF's vertex colours are linear. The square is close enough to the sRGB curve.
fn linear(channel: u8) -> u8 {
    (u16::from(channel).pow(2) / 255) as u8
}
