//! RecastDemo's geometry set: text in; the path of its mesh, its settings, links and volumes out.
//!
//! A line's first word says what it holds: `f` the mesh, `s` the settings, `c` a link, and `v` a
//! volume, whose corners follow on lines of their own.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use glam::Vec3;

use crate::text::{excerpt, lines, parse_number, plain_punctuation};
use crate::{DemoSettings, Level, LevelLink, LevelVolume, MeshError};

const FIRST_LINK_ID: u32 = 1000;

/// Whether a text that starts so is a set. OBJ has the same keywords, but its `f` is followed by a
/// vertex number and its `s` by one word.
pub(super) fn recognizes(head: &str) -> bool {
    let head = plain_punctuation(head);
    records(&head).enumerate().any(|(i, record)| match record.keyword() {
        ("f" | "F", rest) => {
            has_mesh_extension(rest.trim_end_matches('"'))
                || (i == 0 && rest.starts_with(char::is_alphabetic))
        }
        ("s" | "S", rest) => rest.split_whitespace().filter_map(parse_number).count() > 10,
        _ => false,
    })
}

pub(super) fn has_mesh_extension(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    [".obj", ".gltf", ".glb"].iter().any(|ending| path.ends_with(ending))
}

/// Returns the path of the mesh, and a level that lacks only the mesh.
pub(super) fn read(text: &str) -> Result<(String, Level), MeshError> {
    let text = plain_punctuation(text);
    let mut records = records(&text);
    let (mut path, mut level) = (None, Level::default());
    while let Some(record) = records.next() {
        match record.keyword() {
            ("f" | "F", _) if path.is_some() => {
                return Err(record.error("a set holds one mesh; remove this second `f`".into()));
            }
            ("f" | "F", rest) if rest.contains(char::REPLACEMENT_CHARACTER) => {
                return Err(
                    record.error("the mesh's path is not UTF-8; save the set as UTF-8".into())
                );
            }
            ("f" | "F", rest) => path = Some(rest.trim_matches('"').into()),
            ("s" | "S", rest) => level.settings = Some(record.settings(rest)?),
            ("c" | "C", rest) => {
                let id = FIRST_LINK_ID + level.links.len() as u32;
                level.links.push(record.link(rest, id)?);
            }
            ("v" | "V", rest) => level.volumes.push(record.volume(rest, &mut records)?),
            (word, _) if is_damaged_record(word) => {
                return Err(record.error(format!(
                    "`{}` starts no record; start the line with f, s, c or v and a blank, and give \
                     a volume as many lines as it has corners",
                    excerpt(word)
                )));
            }
            _ => {}
        }
    }
    let detail = "the set names no mesh; add a line such as `f level.obj`".into();
    Ok((path.ok_or(MeshError::Syntax { line: 1, detail })?, level))
}

/// Unknown lines are skipped, as in RecastDemo, but not those that hold a record's numbers.
fn is_damaged_record(word: &str) -> bool {
    let rest = word.strip_prefix(['s', 'c', 'v']).unwrap_or(word);
    rest.trim_start_matches(['-', '.', ',', ';']).starts_with(|c: char| c.is_ascii_digit())
}

/// The lines that hold anything, without their comments.
fn records(text: &str) -> impl Iterator<Item = Record<'_>> {
    let records = lines(text).enumerate().map(|(i, line)| {
        // A `#` inside a word may be part of a path.
        let starts_word = |&at: &usize| at == 0 || line[..at].ends_with(char::is_whitespace);
        let comment = line.match_indices('#').map(|(at, _)| at).find(starts_word);
        Record {
            line: i + 1,
            text: line[..comment.unwrap_or(line.len())].trim_matches(|c| c <= ' '),
        }
    });
    records.filter(|record| !record.text.is_empty())
}

struct Record<'a> {
    line: usize,
    text: &'a str,
}

impl<'a> Record<'a> {
    fn keyword(&self) -> (&'a str, &'a str) {
        let (keyword, rest) = self.text.split_once(char::is_whitespace).unwrap_or((self.text, ""));
        (keyword, rest.trim_start())
    }

    fn settings(&self, rest: &str) -> Result<DemoSettings, MeshError> {
        let n: [f32; 21] = self.numbers(rest, "the settings")?;
        Ok(DemoSettings {
            cell_size: n[0],
            cell_height: n[1],
            agent_height: n[2],
            agent_radius: n[3],
            agent_max_climb: n[4],
            agent_max_slope: n[5],
            region_min_size: n[6],
            region_merge_size: n[7],
            max_edge_len: n[8],
            max_edge_error: n[9],
            vertices_per_polygon: self.whole(n[10], "vertices per polygon", 3..=12)?.into(),
            detail_sample_dist: n[11],
            detail_sample_max_error: n[12],
            partition: self.whole(n[13], "the partition", 0..=2)? as u8,
            bounds: (Vec3::new(n[14], n[15], n[16]), Vec3::new(n[17], n[18], n[19])),
            tile_size: self.whole(n[20], "the tile size", 0..=u16::MAX)?.into(),
        })
    }

    fn link(&self, rest: &str, id: u32) -> Result<LevelLink, MeshError> {
        let n: [f32; 10] =
            self.numbers(rest, "a link (start, end, radius, two-way, area, flags)")?;
        Ok(LevelLink {
            id,
            start: Vec3::new(n[0], n[1], n[2]),
            end: Vec3::new(n[3], n[4], n[5]),
            radius: n[6],
            bidirectional: self.whole(n[7], "two-way", 0..=1)? == 1,
            area: self.whole(n[8], "the area", 0..=63)? as u8,
            flags: self.whole(n[9], "the flags", 0..=u16::MAX)?,
        })
    }

    fn volume(
        &self,
        rest: &str,
        records: &mut impl Iterator<Item = Self>,
    ) -> Result<LevelVolume, MeshError> {
        let [count, area, min_y, max_y] =
            self.numbers(rest, "a volume (corners, area, low, high)")?;
        let count = usize::from(self.whole(count, "the number of corners", 3..=u16::MAX)?);
        let area = self.whole(area, "the area", 0..=63)? as u8;
        let corner = |record: Self| record.numbers(record.text, "a corner").map(Vec3::from_array);
        let outline = records.take(count).map(corner).collect::<Result<Vec<_>, _>>()?;
        if outline.len() < count {
            let found = outline.len();
            return Err(self.error(format!("the file ends after {found} of {count} corners")));
        }
        Ok(LevelVolume { outline, min_y, max_y, area })
    }

    fn numbers<const N: usize>(&self, text: &str, what: &str) -> Result<[f32; N], MeshError> {
        let number = |word| {
            let wrong = || self.error(format!("`{}` in {what} is not a number", excerpt(word)));
            parse_number(word).filter(|n| n.is_finite()).ok_or_else(wrong)
        };
        let numbers = text.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()?;
        let found = numbers.len();
        let wrong = |_| self.error(format!("expected {N} numbers for {what}, but found {found}"));
        numbers.try_into().map_err(wrong)
    }

    /// RecastDemo writes some whole numbers with six decimals, so all are read as floats.
    fn whole(&self, value: f32, what: &str, range: RangeInclusive<u16>) -> Result<u16, MeshError> {
        let whole = value as u16;
        if f32::from(whole) == value && range.contains(&whole) {
            return Ok(whole);
        }
        let (low, high) = range.into_inner();
        Err(self
            .error(format!("{what} is {value}; it must be a whole number from {low} to {high}")))
    }

    fn error(&self, detail: String) -> MeshError {
        MeshError::Syntax { line: self.line, detail }
    }
}
