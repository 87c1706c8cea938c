//! The bakes that `test-data/reference/recast.tsv` records, and the layout of its rows.
//!
//! The C++ oracle in `benches/` includes this file to write that one.

#![allow(unreachable_pub, reason = "`benches/` exports these items")]

use landmark::{Partition, RecastConfig};
use landmark_common::TriMesh;
use recast_test_levels::{mesh_path, town};

use crate::stages::{Marks, Stage, hash};

pub const HEADER: &str = "# recast-rs reference, version 1: the output of C++ Recast 1.6.0 on our own levels.\n\
    # Written by `cargo run --release --bin reference` in benches/.\n\
    # case\tpolygons\tvertices\tdetail vertices\tdetail triangles\tthe hash of each stage\n";

/// A bake in one tile, with every stage; or in tiles, with the last two stages of each.
pub struct Case {
    pub name: String,
    pub level: TriMesh,
    pub config: RecastConfig,
    pub marks: Option<Marks>,
}

pub fn cases() -> Vec<Case> {
    let read = |name: &str| {
        TriMesh::from_obj_str(&std::fs::read_to_string(mesh_path(&format!("{name}.obj"))).unwrap())
            .unwrap()
    };
    let files =
        ["stairs", "bridge", "two_storeys", "hill", "village"].map(|name| (name, read(name)));
    let mut cases = Vec::new();
    for (name, level) in files.into_iter().chain([("town", town(70.0, 1))]) {
        let (min, max) = level.calculate_bounds();
        for partition in [Partition::Watershed, Partition::Monotone, Partition::Layers] {
            for (way, tile_size, marked) in
                [("whole", 0, false), ("marked", 0, true), ("tiled", 32, false)]
            {
                let config =
                    RecastConfig { partition, tile_size, compat: true, ..RecastConfig::default() };
                cases.push(Case {
                    name: format!("{name} {partition:?} {way}"),
                    level: level.clone(),
                    config: config.with_bounds(min, max),
                    marks: marked.then(|| Marks::within((min, max))),
                });
            }
        }
    }
    cases
}

/// The fields of a case's row. A stage that ran for several tiles gets one hash.
pub fn row(case: &Case, stages: &[Stage]) -> Vec<String> {
    let of = |name: &'static str| {
        stages.iter().filter(move |stage| stage.0 == name).map(|stage| &stage.1)
    };
    let counts = [("polygons", 6), ("polygons", 7), ("detail", 0), ("detail", 1)];
    let mut fields = vec![case.name.clone()];
    fields.extend(
        counts.map(|(name, word)| of(name).map(|words| words[word]).sum::<u32>().to_string()),
    );
    for (index, &(name, _)) in stages.iter().enumerate() {
        if stages.iter().position(|stage| stage.0 == name) == Some(index) {
            fields.push(format!(
                "{name}={:016x}",
                hash(&of(name).flatten().copied().collect::<Vec<_>>())
            ));
        }
    }
    fields
}
