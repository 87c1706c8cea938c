//! A scene in, the TOML that reads back to the same bake out. Defaults are left out.

use serde::Serialize;
use toml::Spanned;

use super::document::{self, Corner, Numbers, Point, VERSION};
use super::link_keys::{KindName, LinkEnd};
use crate::stored_link_form::StoredLinkForm;
use crate::{
    Area, Bounds, Dock, Geometry, Include, Link, LinkKind, Obstacle, Platform, Precision, Result,
    Rotation, Sample, Scene, SceneError, Shape, Transform, UpAxis, Vec3,
};

#[derive(Serialize)]
struct Document {
    version: u32,
    geometry: Option<Vec<document::Geometry>>,
    include: Option<Vec<document::Include>>,
    bounds: Option<Vec<document::Bounds>>,
    obstacles: Option<Vec<document::Volume>>,
    areas: Option<Vec<document::Volume>>,
    links: Option<Vec<document::Link>>,
    platforms: Option<Vec<document::Platform>>,
}

impl Scene {
    /// The scene as the text of a scene file. Geometry and includes are written as their files' names.
    ///
    /// # Errors
    /// The scene is not valid, or has geometry or an include without a file.
    pub fn to_toml(&self) -> Result<String> {
        self.validate()?;
        let document = Document {
            version: self.lowest_version(),
            geometry: list(self.geometry.iter().map(geometry).collect::<Result<_>>()?),
            include: list(self.includes.iter().map(include).collect::<Result<_>>()?),
            bounds: list(self.bounds.iter().map(bounds).collect()),
            obstacles: list(self.obstacles.iter().map(obstacle).collect()),
            areas: list(self.areas.iter().map(area).collect()),
            links: list(self.links.iter().map(link).collect()),
            platforms: list(self.platforms.iter().map(platform).collect::<Result<_>>()?),
        };
        toml::to_string(&document).map_err(|error| SceneError::invalid("the scene", error))
    }

    /// The lowest that can hold it, so that earlier releases read what they can.
    fn lowest_version(&self) -> u32 {
        if !self.platforms.is_empty() {
            return VERSION;
        }
        if self.bounds.iter().any(|bounds| bounds.agent.generates_links())
            || self.links.iter().any(|link| !StoredLinkForm::of(link).is_plain())
        {
            return VERSION;
        }
        if self.areas.iter().any(|area| !area.blocked && area.speed != 1.0)
            || self.links.iter().any(|link| link.capacity.is_some())
            || self.obstacles.iter().any(|obstacle| obstacle.break_cost().is_some())
        {
            return 5;
        }
        if self.bounds.iter().any(|bounds| bounds.agent.precision != Precision::default()) {
            return 4;
        }
        let has_keys = self.areas.iter().any(|area| area.key.is_some())
            || self.links.iter().any(|link| link.key.is_some());
        let is_box = |shape: &Shape| matches!(shape, Shape::Box { .. });
        let has_only_boxes = self.obstacles.iter().all(|obstacle| is_box(&obstacle.shape()))
            && self.areas.iter().all(|area| is_box(&area.shape));
        match (has_keys, has_only_boxes) {
            (true, _) => 3,
            (false, false) => 2,
            (false, true) => 1,
        }
    }
}

fn list<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

fn unless<T: PartialEq>(value: T, usual: T) -> Option<T> {
    (value != usual).then_some(value)
}

fn point(point: Vec3) -> Point {
    Point(point.into())
}

/// The `f64` that prints as the `f32` does: 0.1, and not 0.10000000149011612.
fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

fn place(transform: &Transform) -> (Option<Point>, Option<Numbers>) {
    let rotation = unless(transform.rotation, Rotation::default()).map(|turn| match turn {
        Rotation::Degrees(Vec3 { x: 0.0, y, z: 0.0 }) => Numbers::One(short(y)),
        Rotation::Degrees(angles) => Numbers::Many(angles.to_array().map(short).into()),
        other => Numbers::Many(other.to_quaternion().into()),
    });
    (unless(transform.translation, Vec3::ZERO).map(point), rotation)
}

fn no_file(item: &str) -> SceneError {
    SceneError::invalid(item, "it has no file to name; save it, and call `with_file`")
}

fn geometry(geometry: &Geometry) -> Result<document::Geometry> {
    let (file, options) = geometry.file().ok_or_else(|| no_file("geometry"))?;
    let (translation, rotation) = place(&geometry.transform);
    let scale = unless(geometry.scale * options.scale, Vec3::ONE).map(|scale| {
        match scale == Vec3::splat(scale.x.abs()) {
            true => Numbers::One(short(scale.x)),
            false => Numbers::Many(scale.to_array().map(short).into()),
        }
    });
    Ok(document::Geometry {
        file: Spanned::new(0..0, file.into()),
        up: (options.up == UpAxis::Z).then(|| "z".into()),
        scale,
        flip: unless(options.flip, false),
        nodes: list(options.nodes.clone()),
        allow_outside_files: unless(options.allow_outside_files, false),
        translation,
        rotation,
        solid: unless(geometry.solid, false),
    })
}

fn include(include: &Include) -> Result<document::Include> {
    let file = include.file.clone().ok_or_else(|| no_file("include"))?;
    let (translation, rotation) = place(&include.transform);
    Ok(document::Include {
        file: Spanned::new(0..0, file),
        prefix: Some(include.prefix.clone()),
        translation,
        rotation,
    })
}

fn bounds(bounds: &Bounds) -> document::Bounds {
    let agent = unless(bounds.agent, Default::default()).map(|agent| document::Agent {
        radius: Some(agent.radius),
        height: Some(agent.height),
        max_climb: Some(agent.max_climb),
        max_slope: Some(agent.max_slope),
        cell_size: Some(agent.cell_size),
        cell_height: Some(agent.cell_height),
        precision: unless(agent.precision, Precision::default()).map(Into::into),
        jump_distance: unless(agent.jump_distance, 0.0),
        drop_height: unless(agent.drop_height, 0.0),
        climb_height: unless(agent.climb_height, 0.0),
    });
    let sample = |sample: &Sample| document::Sample {
        name: sample.name.clone(),
        start: point(sample.start),
        end: point(sample.end),
        enabled: unless(sample.enabled, true),
    };
    document::Bounds {
        name: bounds.name.clone(),
        min: bounds.extent.map(|(min, _)| point(min)),
        max: bounds.extent.map(|(_, max)| point(max)),
        output: bounds.output.clone().map(document::Output),
        max_cells: unless(bounds.max_cells.min(i64::MAX as u64), Bounds::DEFAULT_MAX_CELLS),
        agent,
        samples: list(bounds.samples.iter().map(sample).collect()),
    }
}

/// The same solid as a scene file gives it back: at its position, and a turned box as the prism that it
/// is. Bakes use this form too, so that writing a scene leaves its artifacts fresh.
pub(crate) fn as_in_a_file(obstacle: &Obstacle) -> Obstacle {
    let shape = match &*obstacle.shape() {
        shape @ (Shape::Box { .. } | Shape::Cylinder { .. }) => shape.clone(),
        prism => {
            let [min_y, max_y] = prism.heights();
            Shape::prism(prism.outline(), min_y, max_y)
        }
    };
    breakable_at(Obstacle::from(shape).with_transform(obstacle.transform), obstacle.break_cost())
}

pub(super) fn breakable_at(obstacle: Obstacle, break_cost: Option<f32>) -> Obstacle {
    match break_cost {
        Some(cost) => obstacle.with_break_cost(cost),
        None => obstacle,
    }
}

fn obstacle(obstacle: &Obstacle) -> document::Volume {
    let (translation, rotation) = place(&obstacle.transform);
    let entry = document::Volume {
        translation,
        rotation,
        break_cost: obstacle.break_cost(),
        ..Default::default()
    };
    match *obstacle.shape() {
        Shape::Box { min, max } => {
            document::Volume { min: Some(point(min)), max: Some(point(max)), ..entry }
        }
        Shape::Cylinder { base, radius, height } => {
            let (base, radius, height) = (Some(point(base)), Some(radius), Some(height));
            document::Volume { base, radius, height, ..entry }
        }
        ref prism => {
            let outline = prism.outline().iter().map(|at| Corner([at.x, at.z])).collect();
            let [min_y, max_y] = prism.heights().map(Some);
            document::Volume { outline: Some(outline), min_y, max_y, ..entry }
        }
    }
}

fn area(area: &Area) -> document::Volume {
    document::Volume {
        name: Some(area.name.clone()),
        cost: (!area.blocked).then_some(area.cost),
        speed: unless(area.speed, 1.0).filter(|_| !area.blocked),
        blocked: unless(area.blocked, false),
        key: area.key.clone(),
        ..obstacle(&area.volume())
    }
}

fn link(link: &Link) -> document::Link {
    let [start, end] = link.edges().map(|edge| match link.last_lane {
        Some(_) => LinkEnd::Edge(edge.map(point)),
        None => LinkEnd::Point(point(edge[0])),
    });
    document::Link {
        id: link.id.clone(),
        start,
        end,
        kind: unless(link.kind, LinkKind::Plain).map(KindName),
        arc: link
            .arc
            .map(|arc| document::Arc { height: Some(arc.height), lead: unless(arc.lead, 0.0) }),
        bidirectional: unless(link.bidirectional, true),
        cost: unless(link.cost, 1.0),
        enabled: unless(link.enabled, true),
        max_radius: link.max_radius,
        key: link.key.clone(),
        capacity: link.capacity,
    }
}

fn platform(platform: &Platform) -> Result<document::Platform> {
    let (translation, rotation) = place(&platform.transform);
    let geometry = platform.geometry.iter().map(|one| Ok(Spanned::new(0..0, geometry(one)?)));
    Ok(document::Platform {
        name: platform.name.clone(),
        translation,
        rotation,
        cost: unless(platform.cost, 1.0),
        capacity: platform.capacity,
        geometry: geometry.collect::<Result<_>>()?,
        obstacles: list(
            platform.obstacles.iter().map(|one| Spanned::new(0..0, obstacle(one))).collect(),
        ),
        docks: list(platform.docks.iter().map(dock).collect()),
    })
}

fn dock(dock: &Dock) -> document::Dock {
    let (translation, rotation) = place(&dock.pose);
    let usual = Dock::new(dock.pose, dock.on_deck, dock.on_ground);
    document::Dock {
        translation,
        rotation,
        on_deck: point(dock.on_deck),
        on_ground: point(dock.on_ground),
        tolerance: unless(dock.tolerance, usual.tolerance),
        max_angle: unless(dock.max_angle, usual.max_angle),
    }
}
