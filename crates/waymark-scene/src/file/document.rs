//! The scene file, key for key. A key that is left out has its default.

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::link_keys::{KindName, LinkEnd};
use super::text::BACKSLASH_ADVICE;
use crate::stored_precision::StoredPrecision;

/// The latest. In version 1, every obstacle and area is a box, before version 3 nothing has a `key`,
/// before version 4 no agent has a `precision`, version 5 adds `speed`, `capacity` and `break_cost`,
/// and version 6 platforms, an agent's jumps and a link's edges, `kind` and `arc`.
pub(super) const VERSION: u32 = 6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    pub(super) version: Option<Spanned<u32>>,
    #[serde(default)]
    pub(super) geometry: Vec<Spanned<Geometry>>,
    #[serde(default)]
    pub(super) include: Vec<Spanned<Include>>,
    #[serde(default)]
    pub(super) bounds: Vec<Spanned<Bounds>>,
    #[serde(default)]
    pub(super) obstacles: Vec<Spanned<Volume>>,
    #[serde(default)]
    pub(super) areas: Vec<Spanned<Volume>>,
    #[serde(default)]
    pub(super) links: Vec<Spanned<Link>>,
    #[serde(default)]
    pub(super) platforms: Vec<Spanned<Platform>>,
}

macro_rules! tables {
    ($($(#[$note:meta])* $name:ident { $($key:ident: $type:ty,)* })*) => {$(
        $(#[$note])*
        #[derive(Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name { $(pub(super) $key: $type,)* }
    )*};
}

tables! {
    Geometry {
        file: Spanned<String>,
        up: Option<String>,
        scale: Option<Numbers>,
        flip: Option<bool>,
        nodes: Option<Vec<String>>,
        allow_outside_files: Option<bool>,
        translation: Option<Point>,
        rotation: Option<Numbers>,
        solid: Option<bool>,
    }
    Include {
        file: Spanned<String>,
        prefix: Option<String>,
        translation: Option<Point>,
        rotation: Option<Numbers>,
    }
    Bounds {
        name: String,
        min: Option<Point>,
        max: Option<Point>,
        output: Option<Output>,
        max_cells: Option<u64>,
        agent: Option<Agent>,
        samples: Option<Vec<Sample>>,
    }
    Agent {
        radius: Option<f32>,
        height: Option<f32>,
        max_climb: Option<f32>,
        max_slope: Option<f32>,
        cell_size: Option<f32>,
        cell_height: Option<f32>,
        precision: Option<StoredPrecision>,
        jump_distance: Option<f32>,
        drop_height: Option<f32>,
        climb_height: Option<f32>,
    }
    Sample {
        name: String,
        start: Point,
        end: Point,
        enabled: Option<bool>,
    }
    /// An area, or without a name, a cost, a speed, `blocked` and `key` an obstacle.
    #[derive(Default)]
    Volume {
        name: Option<String>,
        min: Option<Point>,
        max: Option<Point>,
        base: Option<Point>,
        radius: Option<f32>,
        height: Option<f32>,
        outline: Option<Vec<Corner>>,
        min_y: Option<f32>,
        max_y: Option<f32>,
        translation: Option<Point>,
        rotation: Option<Numbers>,
        cost: Option<f32>,
        speed: Option<f32>,
        blocked: Option<bool>,
        key: Option<String>,
        break_cost: Option<f32>,
    }
    Platform {
        name: String,
        translation: Option<Point>,
        rotation: Option<Numbers>,
        cost: Option<f32>,
        capacity: Option<u32>,
        geometry: Vec<Spanned<Geometry>>,
        obstacles: Option<Vec<Spanned<Volume>>>,
        docks: Option<Vec<Dock>>,
    }
    Dock {
        translation: Option<Point>,
        rotation: Option<Numbers>,
        on_deck: Point,
        on_ground: Point,
        tolerance: Option<f32>,
        max_angle: Option<f32>,
    }
    Link {
        id: String,
        start: LinkEnd,
        end: LinkEnd,
        kind: Option<KindName>,
        arc: Option<Arc>,
        bidirectional: Option<bool>,
        cost: Option<f32>,
        enabled: Option<bool>,
        max_radius: Option<f32>,
        key: Option<String>,
        capacity: Option<u32>,
    }
    Arc {
        height: Option<f32>,
        lead: Option<f32>,
    }
}

/// An array of three would let a fourth number pass unseen, which is what a decimal comma makes.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub(super) struct Point(pub(super) [f32; 3]);

impl TryFrom<Vec<f32>> for Point {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        exactly(numbers, "a point is [x, y, z]").map(Self)
    }
}

/// A corner of an outline, as `[x, z]`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub(super) struct Corner(pub(super) [f32; 2]);

impl TryFrom<Vec<f32>> for Corner {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        exactly(numbers, "a corner is [x, z]").map(Self)
    }
}

fn exactly<const N: usize>(numbers: Vec<f32>, form: &str) -> Result<[f32; N], String> {
    let count = numbers.len();
    numbers
        .try_into()
        .map_err(|_| format!("{form}, but this has {count} numbers; write decimals as 1.5"))
}

/// The path of an artifact, with `/` between its parts.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Output(pub(super) String);

impl TryFrom<String> for Output {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        if path.trim_end().contains(char::is_control) {
            return Err(format!("output {path:?} holds a control character; {BACKSLASH_ADVICE}"));
        }
        Ok(Self(path.trim().replace('\\', "/")))
    }
}

/// A number, or a list of them.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Numbers {
    One(f64),
    Many(Vec<f64>),
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumbersVisitor)
    }
}

struct NumbersVisitor;

impl<'de> Visitor<'de> for NumbersVisitor {
    type Value = Numbers;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a number or a list of numbers")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Numbers, E> {
        Ok(Numbers::One(number as f64))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Numbers, E> {
        Ok(Numbers::One(number))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Numbers, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Numbers::Many)
    }
}
