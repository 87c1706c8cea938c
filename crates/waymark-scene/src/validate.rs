//! Artifacts in, what a player would stumble on out: loose links, failed samples, cut-off ground.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use landmark_common::geometry::polygon_area_xz;
use waymark::{Islands, OffMeshConnection};

use crate::artifact::BakedLink;
use crate::scene::check::MAX_COORDINATE;
use crate::{
    Artifact, BakedProfile, Bounds, ItemId, Navigator, PathStatus, Request, Result, Sample,
    SceneError, Vec3,
};

/// What [`validate`] found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The links, samples and docks that do not work. With none, the check has passed.
    pub failures: Vec<Failure>,
    /// The number of links that were checked.
    pub links: usize,
    /// The number of samples that were checked.
    pub samples: usize,
    /// The number of platforms whose docks were checked.
    pub platforms: usize,
    /// The links that lead into a bounds that was not given, each with the name of that bounds.
    pub unchecked_ends: Vec<(String, String)>,
    /// The parts of each profile's mesh that no open link joins, whichever its direction. Within a
    /// profile the largest is first. Several are no failure: roofs are such parts.
    pub components: Vec<Component>,
}

/// A link, a sample or a platform that does not work. It displays as the cause and the remedy.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// The bounds that it belongs to.
    pub bounds: String,
    /// The link's id, or the name of the sample or the platform.
    pub name: String,
    /// Whether it is a link.
    pub is_link: bool,
    /// Whether it is a platform.
    pub is_platform: bool,
    /// What is wrong.
    pub problem: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self {
            Self { is_link: true, .. } => "link",
            Self { is_platform: true, .. } => "platform",
            _ => "sample",
        };
        write!(f, "{kind} {:?}: {}", self.name, self.problem)
    }
}

/// A part of a mesh that nothing joins to the rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Component {
    /// The first bounds of its profile, by name.
    pub profile: String,
    /// The number of its polygons.
    pub polygons: usize,
    /// Its area as seen from above.
    pub area: f32,
    /// A point on it.
    pub point: Vec3,
}

/// Checks artifacts as one world: that each link's ends are near the mesh, whether it is open or
/// not, that some profile can use each dock of a platform, and that each enabled sample has a full path.
///
/// # Errors
/// Two of them have one name, or they cannot be loaded together.
pub fn validate(artifacts: &[Artifact]) -> Result<Report> {
    let (navigator, mut names) = (Navigator::new(), BTreeSet::new());
    for artifact in artifacts {
        let name = artifact.bounds().name.as_str();
        if !names.insert(name) {
            let problem = "two artifacts have this name; check each world by itself";
            return Err(SceneError::invalid(format_args!("bounds {name:?}"), problem));
        }
        navigator.load(artifact)?;
    }
    let mut report = Report::default();
    for artifact in artifacts {
        let bounds = artifact.bounds();
        let (profile, request) =
            (navigator.profile(bounds.agent).ok(), Request::for_profile(bounds.agent));
        let world = World { artifacts, bounds, navigator: &navigator, profile, request };
        artifact.baked_links().iter().try_for_each(|link| world.check_link(link, &mut report))?;
        let mut samples = bounds.samples.iter().filter(|sample| sample.enabled);
        samples.try_for_each(|sample| world.check_sample(sample, &mut report))?;
    }
    let links = artifacts.iter().flat_map(Artifact::baked_links);
    report.links = links.map(|link| &link.id).collect::<BTreeSet<_>>().len();
    check_platforms(artifacts, &navigator, &mut report);
    for profile in navigator.profiles() {
        report.components.extend(components(&profile)?);
    }
    Ok(report)
}

fn check_platforms(artifacts: &[Artifact], navigator: &Navigator, report: &mut Report) {
    let (registry, mut seen) = (&navigator.state().registry, BTreeSet::new());
    let all = artifacts.iter().flat_map(|one| one.platforms().iter().map(move |it| (one, it)));
    for (artifact, platform) in all.filter(|(_, platform)| seen.insert(&platform.name)) {
        report.platforms += 1;
        for (index, dock) in platform.docks.iter().enumerate() {
            let id = ItemId::of_level_platform(&platform.name);
            let Some(mut problem) = registry.loose_dock(id, index) else { continue };
            if !artifacts.iter().any(|given| given.bounds().contains(dock.on_ground)) {
                problem += ", or add the artifact of the bounds that it is in";
            }
            let (bounds, name) = (artifact.bounds().name.clone(), platform.name.clone());
            report.failures.push(Failure {
                bounds,
                name,
                is_link: false,
                is_platform: true,
                problem,
            });
        }
    }
}

/// The world that is being checked, as one of its bounds sees it.
struct World<'a> {
    artifacts: &'a [Artifact],
    bounds: &'a Bounds,
    navigator: &'a Navigator,
    /// `None` if all its bounds are empty.
    profile: Option<Arc<BakedProfile>>,
    request: Request,
}

impl World<'_> {
    fn check_link(&self, link: &BakedLink, report: &mut Report) -> Result<()> {
        let is_given = |name: &String| self.artifacts.iter().any(|a| a.bounds().name == *name);
        for (at, key) in ["start", "end"].into_iter().enumerate() {
            match &link.elsewhere[at] {
                Some(other) if is_given(other) => {}
                Some(other) => report.unchecked_ends.push((link.id.clone(), other.clone())),
                None => {
                    let problem = self.loose_end(key, link.link().edges()[at])?;
                    report.failures.extend(problem.map(|p| self.failure(&link.id, true, p)));
                }
            }
        }
        Ok(())
    }

    fn check_sample(&self, sample: &Sample, report: &mut Report) -> Result<()> {
        report.samples += 1;
        let Some(mut problem) = self.failed_sample(sample)? else { return Ok(()) };
        let is_held = |point| self.artifacts.iter().any(|given| given.bounds().contains(point));
        if !(is_held(sample.start) && is_held(sample.end)) {
            problem += ", or add the artifact of the bounds that it is in";
        }
        report.failures.push(self.failure(&sample.name, false, problem));
        Ok(())
    }

    fn failure(&self, name: &str, is_link: bool, problem: String) -> Failure {
        Failure {
            bounds: self.bounds.name.clone(),
            name: name.into(),
            is_link,
            is_platform: false,
            problem,
        }
    }

    /// The mesh itself is asked, with a link from the end to itself, so no other rule can disagree.
    fn loose_end(&self, key: &str, edge: [Vec3; 2]) -> Result<Option<String>> {
        if let Some(profile) = &self.profile {
            let mut mesh = profile.nav_mesh().clone();
            let probe = OffMeshConnection::between_edges(edge, edge).with_radius(0.0);
            let probe = mesh.add_off_mesh_connection(probe)?;
            if !mesh.poly(probe)?.links().is_empty() {
                return Ok(None);
            }
        }
        self.off_mesh(key, edge[0].midpoint(edge[1])).map(Some)
    }

    fn failed_sample(&self, sample: &Sample) -> Result<Option<String>> {
        for (key, point) in [("start", sample.start), ("end", sample.end)] {
            if self.profile.is_none()
                || self.navigator.project_point(point, &self.request)?.is_none()
            {
                return self.off_mesh(key, point).map(Some);
            }
        }
        let path = self.navigator.find_path(sample.start, sample.end, &self.request)?;
        let stop = path.points.last().copied().unwrap_or(sample.start);
        Ok((path.status != PathStatus::Full).then(|| {
            format!(
                "no full path: it stops at {stop:.2}, {:.2} from the end; clear the way, or add or \
                 enable a link",
                stop.distance(sample.end)
            )
        }))
    }

    fn off_mesh(&self, key: &str, point: Vec3) -> Result<String> {
        let anywhere = self.request.clone().with_snap_extents(Vec3::splat(MAX_COORDINATE));
        let nearest = self.profile.as_ref().map(|_| self.navigator.project_point(point, &anywhere));
        Ok(match nearest.transpose()?.flatten() {
            Some(nearest) => format!(
                "its {key} {point} is {:.2} from the mesh, which is nearest at {nearest:.2}; move it",
                nearest.distance(point)
            ),
            None => format!("its {key} {point} has no mesh near it: nothing is walkable"),
        })
    }
}

fn components(profile: &BakedProfile) -> Result<Vec<Component>> {
    let mut mesh = profile.nav_mesh().clone();
    let one_way = profile.nav_mesh().off_mesh_connections().filter(|(_, link)| !link.bidirectional);
    mesh.add_off_mesh_connections(one_way.map(|(_, link)| link.with_bidirectional(true)))?;
    let islands = Islands::new(&mesh, profile.filter())?;
    let mut parts = BTreeMap::new();
    for poly in mesh.polys().filter(|&poly| !mesh.is_under_breakable(poly)) {
        let part = parts.entry(islands.island(poly.reference())?).or_insert_with(|| Component {
            profile: profile.bounds().next().map(String::from).unwrap_or_default(),
            polygons: 0,
            area: 0.0,
            point: poly.center(),
        });
        part.polygons += 1;
        part.area += polygon_area_xz(&poly.corners()).abs();
    }
    let mut parts: Vec<Component> = parts.into_values().collect();
    parts.sort_by(|a, b| b.area.total_cmp(&a.area));
    Ok(parts)
}
