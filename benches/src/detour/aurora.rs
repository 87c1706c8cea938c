//! A mesh of Cui and Harabor's Polyanya benchmarks and its scenario, in both libraries.

use polyanya::{Coords, PolyanyaFile};
use waymark::{NavMesh, NavMeshCreateParamsBuilder, NavMeshQuery, QueryFilter, ShortestPath, Vec3};

pub struct Scenario {
    pub ours: NavMesh,
    pub peer: polyanya::Mesh,
    pub pairs: Vec<[Vec3; 2]>,
}

impl Scenario {
    /// `aurora` or `arena`, from `$RECAST_DATA/grids`.
    pub fn load(name: &str) -> Self {
        let folder = crate::levels::data_dir().expect("set RECAST_DATA").join("grids");
        let read = |file: String| std::fs::read_to_string(folder.join(file)).expect("it is there");
        let (mesh, scenario) = (read(format!("{name}-merged.mesh")), read(format!("{name}.scen")));
        let pair = |line: &str| {
            let fields: Vec<f32> = line.split_whitespace().skip(4).flat_map(str::parse).collect();
            [0, 2].map(|at| Vec3::new(fields[at], 0.0, fields[at + 1]))
        };
        Self {
            ours: parse(&mesh),
            peer: PolyanyaFile::from_bytes(mesh.as_bytes()).try_into().expect("the peer loads it"),
            pairs: scenario.lines().skip(1).map(pair).collect(),
        }
    }

    /// Locates the ends, searches, and returns the length.
    pub fn our_length(
        query: &mut NavMeshQuery<'_>,
        [start, end]: [Vec3; 2],
        path: &mut ShortestPath,
    ) -> f32 {
        let filter = QueryFilter::default();
        let [(from, start), (to, end)] =
            [start, end].map(|point| query.snap(point, &filter).expect("it is on the mesh"));
        query.find_shortest_path_into(from, to, start, end, &filter, path).expect("it is valid");
        path.straight().length()
    }

    pub fn peer_length(&self, [start, end]: [Vec3; 2]) -> f32 {
        let [start, end] = [start, end].map(|point| Coords::on_mesh([point.x, point.z].into()));
        self.peer.path(start, end).expect("the peer finds it").length
    }
}

/// Version 2 of the format: vertices with their polygons, then polygons with their neighbours.
fn parse(text: &str) -> NavMesh {
    let mut numbers =
        text.split_whitespace().skip(2).map(|token| token.parse::<f32>().expect("a number"));
    let mut take = |count: f32| numbers.by_ref().take(count as usize).collect::<Vec<_>>();
    let counts = take(2.0);
    let vertex = |_| {
        let head = take(3.0);
        take(head[2]);
        Vec3::new(head[0], 0.0, head[1])
    };
    let vertices: Vec<_> = (0..counts[0] as usize).map(vertex).collect();
    let face = |_| {
        let len = take(1.0)[0];
        take(2.0 * len)[..len as usize].iter().map(|&vertex| vertex as u32).collect::<Vec<_>>()
    };
    let faces: Vec<_> = (0..counts[1] as usize).map(face).collect();
    NavMesh::from_tile(
        NavMeshCreateParamsBuilder::from_polygons(vertices, faces).build().expect("it is valid"),
    )
    .expect("it fits")
}
