//! Wavefront OBJ: text in, the triangles of its `v` and `f` records out.
//!
//! The parser is our own because the general ones (`tobj`, `obj`, `wavefront_obj`) build the
//! materials, normals and groups that a bake ignores, and none takes all that level files hold:
//! continued lines, bare CR, names in other encodings, faces before their vertices.
//!
//! One pass reads the records and fans each face. Whatever needs all vertices waits for the end:
//! indices that point ahead, vertices that are not finite, and concave faces.

mod concave;
mod cut;
mod plain;
mod scanner;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::text::{excerpt, plain_punctuation};
use crate::{MeshError, TriMesh};
use concave::Fan;
use scanner::Scanner;

pub(super) fn read(text: &str, compat: bool) -> Result<TriMesh, MeshError> {
    let text = plain_punctuation(text);
    let mut scanner = Scanner::new(&text);
    let mut records = Records { compat, ..Records::default() };
    while scanner.next_record() {
        if records.read_plain(&mut scanner) {
            continue;
        }
        if scanner.take_keyword(b'v') {
            records.read_vertex(&mut scanner)?;
        } else if scanner.take_keyword(b'f') {
            records.read_face(&mut scanner)?;
        } else {
            records.check_ignorable(&scanner)?;
            scanner.skip_record();
            continue;
        }
        scanner.skip_line();
    }
    records.finish(&scanner)
}

/// A vertex index, and the offset of the text that gave cause to remember it.
struct Mention {
    vertex: usize,
    offset: usize,
}

#[derive(Default)]
struct Records {
    compat: bool,
    vertices: Vec<f32>,
    indices: Vec<u32>,
    fans: Vec<Fan>,
    /// Corners that point past the vertices read until then, each further than the one before.
    ahead: Vec<Mention>,
    non_finite: Vec<Mention>,
    /// Whether the last record was a vertex or a face.
    after_geometry: bool,
}

impl Records {
    /// Takes the records at the cursor that have their commonest spelling. False if there is none.
    #[inline]
    fn read_plain(&mut self, scanner: &mut Scanner) -> bool {
        let text = scanner.rest();
        let rest = match text {
            [b'v', b' ', ..] => plain::vertices(text, &mut self.vertices),
            [b'f', ..] => plain::triangles(text, self.vertices.len() / 3, &mut self.indices),
            _ => text,
        };
        let length = text.len() - rest.len();
        scanner.advance(length);
        self.after_geometry |= length > 0;
        length > 0
    }

    #[inline]
    fn read_vertex(&mut self, scanner: &mut Scanner) -> Result<(), MeshError> {
        let mut position = [0.0; 3];
        for (found, coordinate) in position.iter_mut().enumerate() {
            if !scanner.next_word() {
                let detail = format!(
                    "a vertex needs 3 numbers with blanks between them, but this one has {found}"
                );
                return Err(scanner.error(detail));
            }
            *coordinate = scanner.number().ok_or_else(|| {
                let word = excerpt(scanner.word());
                scanner.error(format!("`{word}` is not a number; write a vertex as `v 1.5 0 -2`"))
            })?;
        }
        // A weight or a colour may follow. Anything else is a record that lost its line break.
        while scanner.next_word() {
            if scanner.number().is_none() {
                let word = excerpt(scanner.word());
                let detail = format!("`{word}` follows a vertex; give each record its own line");
                return Err(scanner.error(detail));
            }
        }
        if !position.iter().all(|v| v.is_finite()) {
            let vertex = self.vertices.len() / 3;
            self.non_finite.push(Mention { vertex, offset: scanner.offset() });
        }
        self.vertices.extend_from_slice(&position);
        self.after_geometry = true;
        Ok(())
    }

    #[inline]
    fn read_face(&mut self, scanner: &mut Scanner) -> Result<(), MeshError> {
        let start = self.indices.len();
        let (mut first, mut previous, mut corners) = (0, 0, 0_usize);
        while scanner.next_word() {
            let corner = self.read_corner(scanner)?;
            match corners {
                0 => first = corner,
                1 => {}
                _ => self.indices.extend_from_slice(&[first, previous, corner]),
            }
            previous = corner;
            corners += 1;
        }
        self.after_geometry = true;
        match corners {
            _ if self.compat => {}
            0..3 => {
                return Err(scanner.error(format!(
                    "a face needs at least 3 corners, but this one has {corners}; \
                     repair the line or export the level again"
                )));
            }
            3 => {}
            _ => {
                self.fans
                    .push(Fan { indices: start..self.indices.len(), offset: scanner.offset() });
            }
        }
        Ok(())
    }

    #[inline]
    fn read_corner(&mut self, scanner: &mut Scanner) -> Result<u32, MeshError> {
        let Some(number) = scanner.corner() else {
            let word = excerpt(scanner.word());
            let detail = format!("`{word}` is not a vertex number; write a face as `f 1 2 3`");
            return Err(scanner.error(detail));
        };
        let known = self.vertices.len() / 3;
        let index = if number < 0 { known as i64 + number } else { number - 1 };
        let Ok(index) = u32::try_from(index) else {
            return Err(scanner.error(no_such_vertex(number, known)));
        };
        let vertex = index as usize;
        if vertex >= known && self.ahead.last().is_none_or(|last| vertex > last.vertex) {
            self.ahead.push(Mention { vertex, offset: scanner.offset() });
        }
        Ok(index)
    }

    /// Other records are skipped, except damaged geometry: to skip that would change the level.
    fn check_ignorable(&mut self, scanner: &Scanner) -> Result<(), MeshError> {
        let after_geometry = core::mem::take(&mut self.after_geometry);
        let word = scanner.word();
        let advice = match word.as_bytes() {
            [b'v' | b'f', b'0'..=b'9' | b'-' | b'.' | b',' | b';', ..] => {
                "put a blank after the `v` or `f`, and between the numbers"
            }
            [b'0'..=b'9', ..] | [b'-' | b'.', b'0'..=b'9', ..] if after_geometry => {
                "if it continues the line above, end that line with `\\`"
            }
            _ => return Ok(()),
        };
        Err(scanner.error(format!("a record cannot start with `{}`; {advice}", excerpt(word))))
    }

    fn finish(self, scanner: &Scanner) -> Result<TriMesh, MeshError> {
        let mut mesh = TriMesh::from_arrays(self.vertices, self.indices);
        if let Some(missing) = self.ahead.iter().find(|m| m.vertex >= mesh.vert_count) {
            let detail = no_such_vertex(missing.vertex as i64 + 1, mesh.vert_count);
            return Err(scanner.error_at(missing.offset, detail));
        }
        if !self.non_finite.is_empty() {
            let used = mesh.used_vertices();
            if let Some(bad) = self.non_finite.iter().find(|m| used[m.vertex]) {
                let detail = format!(
                    "vertex {} is not finite; repair it or remove the faces that use it",
                    bad.vertex + 1
                );
                return Err(scanner.error_at(bad.offset, detail));
            }
        }
        concave::triangulate(&mut mesh, &self.fans).map_err(|(fan, excess)| {
            scanner.error_at(fan.offset, format!("{excess}; export the level triangulated"))
        })?;
        if mesh.tri_count == 0 {
            return Err(MeshError::NoFaces { vertex_count: mesh.vert_count });
        }
        if !self.compat {
            mesh.remove_unused_vertices();
        }
        Ok(mesh)
    }
}

#[cold]
fn no_such_vertex(number: i64, count: usize) -> String {
    format!(
        "a face uses vertex {number}, but there are {count} vertices; \
         they count up from 1, or back from -1"
    )
}
