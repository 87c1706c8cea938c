//! The optimal lengths that Moving AI publishes. The `grids` benchmark checks all of them.

use waymark_grid::{Compact2D, Gradient};

#[test]
#[ignore = "needs RECAST_DATA"]
fn paths_have_the_published_lengths() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::var("RECAST_DATA")?;
    for name in ["Paris_1_512.map", "maze512-32-0.map"] {
        let read = |suffix| std::fs::read_to_string(format!("{folder}/grids/{name}{suffix}"));
        let (grid, scenarios) = (Compact2D::from_moving_ai(&read("")?)?, read(".scen")?);
        let mut field = Gradient::from_mesh(&grid);
        assert!(scenarios.lines().count() > 1000);
        for row in scenarios.lines().skip(1).step_by(100) {
            let words: Vec<_> = row.split_whitespace().collect();
            let start = grid.xy_to_index(words[4].parse()?, words[5].parse()?)?;
            let target = grid.xy_to_index(words[6].parse()?, words[7].parse()?)?;
            let path = field.find(&grid, start, target, false).ok_or(row)?;
            for length in [field.get_distance(start), path.iter().map(|gate| gate.distance).sum()] {
                assert!((length / words[8].parse::<f32>()? - 1.0).abs() < 1e-3, "{row}: {length}");
            }
        }
    }
    Ok(())
}
