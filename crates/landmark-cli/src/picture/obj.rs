//! A picture as OBJ: an object for each layer, with faces, lines and a colour at each vertex.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::{Error, Write};

use landmark_common::{Color, Vec3};

use super::{Picture, printable};

pub(super) const START: &str = "# An overlay of ";

pub(super) fn encode(picture: &Picture, to_level: &dyn Fn(Vec3) -> Vec3) -> Result<String, Error> {
    // The full stop keeps a backslash at the end of the title from continuing the comment.
    let text = format!("{START}{}.\n", printable(&picture.title));
    let mut obj = Obj { text, numbers: HashMap::new(), count: 0 };
    for (name, draw) in picture.overlays().into_iter().filter(|(_, draw)| draw.extent().is_some()) {
        writeln!(obj.text, "o {name}")?;
        obj.numbers.clear();
        for triangle in draw.triangles() {
            obj.element("f", &triangle.corners.map(to_level), triangle.color)?;
        }
        for line in draw.lines() {
            obj.element("l", &[line.start, line.end].map(to_level), line.color)?;
        }
    }
    Ok(obj.text)
}

struct Obj {
    text: String,
    /// The number of each vertex that this object has written, so that faces share them.
    numbers: HashMap<([u32; 3], Color), usize>,
    count: usize,
}

impl Obj {
    fn element(&mut self, keyword: &str, corners: &[Vec3], color: Color) -> Result<(), Error> {
        let mut element = keyword.to_owned();
        for &corner in corners {
            write!(element, " {}", self.vertex(corner, color)?)?;
        }
        writeln!(self.text, "{element}")
    }

    fn vertex(&mut self, point: Vec3, color: Color) -> Result<usize, Error> {
        match self.numbers.entry((point.to_array().map(f32::to_bits), color)) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) => {
                let ([x, y, z], [r, g, b, _]) = (point.to_array(), color.to_array().map(f32::from));
                let [r, g, b] = [r, g, b].map(|channel| channel / 255.0);
                writeln!(self.text, "v {x} {y} {z} {r:.3} {g:.3} {b:.3}")?;
                self.count += 1;
                Ok(*new.insert(self.count))
            }
        }
    }
}
