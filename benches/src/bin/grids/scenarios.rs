//! Runs every scenario of the Moving AI maps, and compares with the published optimal length.

use std::error::Error;
use std::fs::read_to_string;

use waymark_grid::{Compact2D, Gradient};

pub fn run(filter: &str) -> Result<(), Box<dyn Error>> {
    let folder = std::env::var("RECAST_DATA").map_err(|_| "set RECAST_DATA to the data folder")?;
    for name in ["Paris_1_512", "maze512-32-0"].into_iter().filter(|name| name.contains(filter)) {
        let grid = Compact2D::from_text_file(format!("{folder}/grids/{name}.map"))?;
        let scenarios = read_to_string(format!("{folder}/grids/{name}.map.scen"))?;
        let (mut field, mut count, mut worst) = (Gradient::from_mesh(&grid), 0, 0f64);
        for row in scenarios.lines().skip(1) {
            let words: Vec<_> = row.split_whitespace().collect();
            let [.., x, y, to_x, to_y, optimal] = words[..] else { continue };
            let start = grid.xy_to_index(x.parse()?, y.parse()?)?;
            let target = grid.xy_to_index(to_x.parse()?, to_y.parse()?)?;
            let path = field.find(&grid, start, target, false).ok_or(row)?;
            let (optimal, walked) =
                (optimal.parse::<f64>()?, path.iter().map(|g| f64::from(g.distance)));
            for length in [f64::from(field.get_distance(start)), walked.sum()] {
                worst = worst.max((length - optimal).abs() / optimal.max(1.0));
            }
            count += 1;
        }
        println!("{name}: {count} scenarios, worst relative error {worst:.1e}");
        if count == 0 || worst > 1e-3 {
            return Err("the lengths are not the published ones".into());
        }
    }
    Ok(())
}
