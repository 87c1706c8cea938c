//! The values of a link's keys that can be written in two ways.

use serde::{Deserialize, Serialize};
use toml::Value;

use super::document::Point;
use crate::LinkKind;

/// A point, or an edge as two points.
#[derive(Serialize, Deserialize)]
#[serde(untagged, try_from = "Vec<Value>")]
pub(super) enum LinkEnd {
    Point(Point),
    Edge([Point; 2]),
}

impl TryFrom<Vec<Value>> for LinkEnd {
    type Error = String;

    fn try_from(list: Vec<Value>) -> Result<Self, String> {
        let point =
            |value: Value| value.try_into::<Point>().map_err(|why| why.message().to_owned());
        if !list.iter().any(Value::is_array) {
            return point(Value::Array(list)).map(Self::Point);
        }
        match <[Value; 2]>::try_from(list) {
            Ok([first, second]) => Ok(Self::Edge([point(first)?, point(second)?])),
            Err(_) => Err("an edge is two points: [[x, y, z], [x, y, z]]".into()),
        }
    }
}

/// A name, or the number of one of the game's own kinds.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub(super) struct KindName(pub(super) LinkKind);

const NAMES: [(&str, LinkKind); 4] = [
    ("plain", LinkKind::Plain),
    ("jump", LinkKind::Jump),
    ("drop", LinkKind::Drop),
    ("climb", LinkKind::Climb),
];

impl TryFrom<Value> for KindName {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let named =
            |text: &str| NAMES.iter().find(|(name, _)| text.trim().eq_ignore_ascii_case(name));
        let numbered = |number| u32::try_from(number).ok().map(LinkKind::Custom);
        let kind = value.as_str().and_then(named).map(|&(_, kind)| kind);
        kind.or_else(|| value.as_integer().and_then(numbered)).map(Self).ok_or_else(|| {
            format!(
                "kind is {value}; give \"jump\", \"drop\", \"climb\", or a number from 0 up for a \
                 kind of your own"
            )
        })
    }
}

impl From<KindName> for Value {
    fn from(KindName(kind): KindName) -> Self {
        match kind {
            LinkKind::Custom(number) => number.into(),
            _ => NAMES.iter().find(|named| named.1 == kind).map_or("plain", |named| named.0).into(),
        }
    }
}
