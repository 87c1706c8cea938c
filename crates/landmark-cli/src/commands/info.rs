//! `info`: what a mesh file holds. Loading it checks every count, index and number.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use waymark::{LinkKind, NavMesh, OffMeshConnection};

use crate::mesh_file::{self, Loaded};
use crate::output::{counted, report, warn};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The mesh file or artifact, in any format; several are joined
    #[arg(long, value_name = "MESH", required = true, num_args = 1..)]
    mesh: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<()> {
    let Loaded { mesh, format, .. } = mesh_file::read(&args.mesh)?;
    describe(&mesh, format, json)
}

pub(super) fn describe(mesh: &NavMesh, format: String, json: bool) -> Result<()> {
    let summary = mesh.summary();
    warn_of_loose_links(summary.unattached_connections);
    let info = Info {
        format,
        tiles: summary.tiles,
        polygons: summary.polygons,
        vertices: summary.vertices,
        links: summary.off_mesh_connections,
        link_forms: LinkForms::of(mesh),
        islands: summary.islands,
        area: summary.area,
        bounds: summary.bounds.map(|(min, max)| [min.to_array(), max.to_array()]),
    };
    report(&info, json)
}

pub(super) fn warn_of_loose_links(count: usize) {
    if count > 0 {
        let links = counted(count, "off-mesh link");
        warn(format_args!(
            "no ground at an end of {links}, which no path can take; move the end onto the mesh \
             or raise the link's radius"
        ));
    }
}

#[derive(Serialize)]
struct Info {
    format: String,
    tiles: usize,
    polygons: usize,
    vertices: usize,
    links: usize,
    #[serde(flatten)]
    link_forms: Option<LinkForms>,
    islands: usize,
    area: f64,
    bounds: Option<[[f32; 3]; 2]>,
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "format    {}", self.format)?;
        writeln!(f, "tiles     {}", self.tiles)?;
        writeln!(f, "polygons  {}", self.polygons)?;
        writeln!(f, "vertices  {}", self.vertices)?;
        match &self.link_forms {
            Some(forms) => writeln!(f, "links     {} ({forms})", self.links)?,
            None => writeln!(f, "links     {}", self.links)?,
        }
        writeln!(f, "islands   {}", self.islands)?;
        writeln!(f, "area      {:.1}", self.area)?;
        match self.bounds {
            Some([min, max]) => write!(f, "bounds    {min:.2?} to {max:.2?}"),
            None => write!(f, "bounds    none"),
        }
    }
}

/// How many of the links are of each sort.
#[derive(Serialize)]
struct LinkForms {
    wide_links: usize,
    generated_links: usize,
    link_kinds: BTreeMap<String, usize>,
}

impl LinkForms {
    /// `None` if all are plain links between points.
    fn of(mesh: &NavMesh) -> Option<Self> {
        let links = mesh.off_mesh_connections().map(|(_, link)| link);
        links.clone().find(|link| link.is_wide() || link.kind != LinkKind::Plain)?;
        let mut forms = Self { wide_links: 0, generated_links: 0, link_kinds: BTreeMap::new() };
        for link in links {
            forms.wide_links += usize::from(link.is_wide());
            forms.generated_links += usize::from(link.id == OffMeshConnection::GENERATED);
            *forms.link_kinds.entry(link.kind.to_string()).or_default() += 1;
        }
        Some(forms)
    }
}

impl fmt::Display for LinkForms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} wide, {} generated", self.wide_links, self.generated_links)?;
        self.link_kinds.iter().try_for_each(|(kind, count)| write!(f, ", {count} {kind}"))
    }
}
