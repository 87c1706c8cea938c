//! The entries of a document that name no other file, as checked items of a scene.

use super::document::{self, Corner, Numbers, Point};
use super::link_keys::LinkEnd;
use super::write::breakable_at;
use crate::scene::check;
use crate::{
    AgentProfile, ArcShape, Area, Bounds, Dock, Link, Obstacle, Result, Rotation, Sample,
    SceneError, Shape, Transform, Vec3,
};

pub(super) fn transform(
    translation: Option<Point>,
    rotation: Option<Numbers>,
) -> Result<Transform, String> {
    let moved = Transform::at(translation.map_or([0.0; 3], |point| point.0));
    let turned = |rotation| Transform { rotation, ..moved };
    let transform = match rotation.unwrap_or(Numbers::One(0.0)) {
        Numbers::One(degrees) => moved.with_yaw(degrees as f32),
        Numbers::Many(numbers) => match numbers[..] {
            [x, y, z] => turned(Rotation::Degrees(Vec3::new(x as f32, y as f32, z as f32))),
            [x, y, z, w] => turned(Rotation::Quaternion([x, y, z, w])),
            _ => {
                return Err("rotation must be degrees about y, [x, y, z] in degrees, or a \
                            quaternion [x, y, z, w]"
                    .into());
            }
        },
    };
    transform.validate().map(|()| transform).map_err(|error| error.to_string())
}

impl TryFrom<document::Bounds> for Bounds {
    type Error = SceneError;

    fn try_from(entry: document::Bounds) -> Result<Self> {
        let invalid = |problem| SceneError::in_bounds(&entry.name, problem);
        let extent = match (entry.min, entry.max) {
            (Some(min), Some(max)) => Some((min.0.into(), max.0.into())),
            (None, None) => None,
            _ => return Err(invalid("give both min and max, or neither for everywhere".into())),
        };
        let sample = |sample: document::Sample| {
            Sample::new(sample.name, sample.start.0, sample.end.0)
                .with_enabled(sample.enabled.unwrap_or(true))
        };
        let bounds = Self {
            extent,
            agent: entry.agent.map(agent).unwrap_or_default(),
            output: entry.output.map(|output| output.0),
            samples: entry.samples.into_iter().flatten().map(sample).collect(),
            max_cells: entry.max_cells.unwrap_or(Self::DEFAULT_MAX_CELLS),
            ..Self::everywhere(&entry.name)
        };
        bounds.check().map(|_| bounds).map_err(invalid)
    }
}

fn agent(entry: document::Agent) -> AgentProfile {
    let usual = AgentProfile::default();
    AgentProfile {
        radius: entry.radius.unwrap_or(usual.radius),
        height: entry.height.unwrap_or(usual.height),
        max_climb: entry.max_climb.unwrap_or(usual.max_climb),
        max_slope: entry.max_slope.unwrap_or(usual.max_slope),
        cell_size: entry.cell_size.unwrap_or(usual.cell_size),
        cell_height: entry.cell_height.unwrap_or(usual.cell_height),
        precision: entry.precision.map_or(usual.precision, Into::into),
        jump_distance: entry.jump_distance.unwrap_or(usual.jump_distance),
        drop_height: entry.drop_height.unwrap_or(usual.drop_height),
        climb_height: entry.climb_height.unwrap_or(usual.climb_height),
        ..usual
    }
}

fn placed_shape(entry: document::Volume) -> Result<(Shape, Transform), String> {
    let document::Volume { min, max, base, radius, height, outline, min_y, max_y, .. } = entry;
    let shape = match ((min, max), (base, radius, height), (outline, min_y, max_y)) {
        ((Some(min), Some(max)), (None, None, None), (None, None, None)) => {
            Shape::Box { min: min.0.into(), max: max.0.into() }
        }
        ((None, None), (Some(base), Some(radius), Some(height)), (None, None, None)) => {
            Shape::Cylinder { base: base.0.into(), radius, height }
        }
        ((None, None), (None, None, None), (Some(outline), Some(min_y), Some(max_y))) => {
            Shape::prism(outline.iter().map(|&Corner([x, z])| [x, 0.0, z]), min_y, max_y)
        }
        _ => {
            return Err("give it one shape: min and max for a box; base, radius and height for a \
                        cylinder; or outline, min_y and max_y for a prism"
                .into());
        }
    };
    Ok((shape, transform(entry.translation, entry.rotation)?))
}

impl TryFrom<document::Volume> for Obstacle {
    type Error = SceneError;

    fn try_from(entry: document::Volume) -> Result<Self> {
        let invalid = |problem| SceneError::invalid("obstacle", problem);
        if entry.name.is_some() || entry.cost.is_some() || entry.blocked.is_some() {
            return Err(invalid("`name`, `cost` and `blocked` are keys of [[areas]]".into()));
        }
        if entry.speed.is_some() {
            return Err(invalid(
                "nobody walks on it, so it has no `speed`; that is a key of [[areas]]".into(),
            ));
        }
        if entry.key.is_some() {
            return Err(invalid("no `key` opens it; to make a gate, move it to [[areas]]".into()));
        }
        let break_cost = entry.break_cost;
        let (shape, transform) = placed_shape(entry).map_err(invalid)?;
        let obstacle = breakable_at(Self::from(shape).with_transform(transform), break_cost);
        check::obstacle(&obstacle).map(|()| obstacle).map_err(invalid)
    }
}

impl TryFrom<document::Volume> for Area {
    type Error = SceneError;

    fn try_from(entry: document::Volume) -> Result<Self> {
        let name = entry.name.clone().unwrap_or_default();
        let invalid = |problem| SceneError::invalid(format!("area {name:?}"), problem);
        match (entry.cost, entry.blocked) {
            _ if entry.break_cost.is_some() => {
                return Err(invalid("`break_cost` is a key of [[obstacles]]".into()));
            }
            (None, None) if entry.key.is_none() && entry.speed.is_none() => {
                return Err(invalid(
                    "give it a cost, or blocked = true, or a key, or a speed".into(),
                ));
            }
            (Some(_), Some(true)) => {
                return Err(invalid("it has a cost and is blocked; keep one of the two".into()));
            }
            (_, Some(true)) if entry.speed.is_some() => {
                return Err(invalid("it has a speed and is blocked; keep one of the two".into()));
            }
            _ => {}
        }
        let (cost, blocked) = (entry.cost.unwrap_or(1.0), entry.blocked.unwrap_or(false));
        let (speed, key) = (entry.speed.unwrap_or(1.0), entry.key.clone());
        let (shape, transform) = placed_shape(entry).map_err(invalid)?;
        let area = Self { transform, cost, speed, blocked, key, ..Self::of_shape(&name, shape) };
        area.check().map(|()| area).map_err(invalid)
    }
}

impl TryFrom<document::Link> for Link {
    type Error = SceneError;

    fn try_from(entry: document::Link) -> Result<Self> {
        let edge = |end| match end {
            LinkEnd::Point(point) => [point.0; 2],
            LinkEnd::Edge(points) => points.map(|point| point.0),
        };
        let usual = match (entry.start, entry.end) {
            (LinkEnd::Point(start), LinkEnd::Point(end)) => Self::new(entry.id, start.0, end.0),
            (start, end) => Self::between_edges(entry.id, edge(start), edge(end)),
        };
        let arc = |arc: document::Arc| ArcShape {
            height: arc.height.unwrap_or(0.0),
            lead: arc.lead.unwrap_or(0.0),
        };
        let link = Self {
            kind: entry.kind.map_or(usual.kind, |name| name.0),
            arc: entry.arc.map(arc),
            bidirectional: entry.bidirectional.unwrap_or(usual.bidirectional),
            cost: entry.cost.unwrap_or(usual.cost),
            enabled: entry.enabled.unwrap_or(usual.enabled),
            max_radius: entry.max_radius,
            key: entry.key,
            capacity: entry.capacity,
            ..usual
        };
        link.check()
            .map_err(|problem| SceneError::invalid(format!("link {:?}", link.id), problem))?;
        Ok(link)
    }
}

pub(super) fn dock(entry: document::Dock) -> Result<Dock, String> {
    let pose = transform(entry.translation, entry.rotation)?;
    let usual = Dock::new(pose, entry.on_deck.0, entry.on_ground.0);
    Ok(usual
        .with_tolerance(entry.tolerance.unwrap_or(usual.tolerance))
        .with_max_angle(entry.max_angle.unwrap_or(usual.max_angle)))
}
