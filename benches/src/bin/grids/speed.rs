//! Times a whole field, from `reset` to the end of `spread`, on a gradient that is reused.

use std::error::Error;

use recast_rs_benches::timing::{race, time};
use shortestpath::{mesh_2d, mesh_3d, mesh_25d};
use waymark_grid::*;

const ROUNDS: usize = 15;

pub fn run() -> Result<(), Box<dyn Error>> {
    println!("{:<28}{:>9}{:>14}{:>8}", "ms a field", "ours", "shortestpath", "ratio");
    let layer = format!("{}\n", ".".repeat(160)).repeat(90);
    let layers = [&*layer; 3].join("---\n");
    compare("full 2D", &Full2D::new(160, 90)?, &mesh_2d::Full2D::new(160, 90));
    compare("full layered", &Full25D::new(160, 90, 3)?, &mesh_25d::Full25D::new(160, 90, 3));
    compare("full 3D", &Full3D::new(160, 90, 3)?, &mesh_3d::Full3D::new(160, 90, 3));
    let theirs = mesh_2d::Compact2D::new_full(160, 90);
    compare("compact 2D", &Compact2D::from_text(&layer)?, &theirs);
    let theirs = mesh_25d::Compact25D::new_full(160, 90, 3);
    compare("compact layered", &Compact25D::from_text(&layers)?, &theirs);
    let theirs = mesh_3d::Compact3D::new_full(160, 90, 3);
    compare("compact 3D", &Compact3D::from_text(&layers)?, &theirs);
    growth()
}

/// The peer sweeps the grid until nothing changes, so its time depends on where the target is.
fn compare(name: &str, ours: &impl Mesh, theirs: &impl shortestpath::Mesh) {
    let mut our_field = Gradient::from_mesh(ours);
    let mut their_field = shortestpath::Gradient::from_mesh(theirs);
    for (place, target) in [("corner", 0), ("centre", ours.len() / 2 + 80)] {
        let mut our_side = || time(|| spread(&mut our_field, ours, target));
        let mut their_side = || {
            time(|| {
                their_field.reset();
                their_field.set_distance(target, 0.0);
                their_field.spread(theirs);
            })
        };
        let [our_ms, their_ms] = race(ROUNDS, [&mut our_side, &mut their_side]);
        let label = format!("{name}, {place}");
        println!("{label:<28}{our_ms:>9.3}{their_ms:>14.3}{:>8.1}", their_ms / our_ms);
        let differs =
            |&i: &usize| (our_field.get_distance(i) - their_field.get_distance(i)).abs() > 1e-2;
        assert_eq!((0..ours.len()).find(differs), None, "the two fields differ");
    }
}

fn spread(field: &mut Gradient, mesh: &impl Mesh, target: usize) {
    field.reset();
    field.set_distance(target, 0.0);
    field.spread(mesh);
}

/// A fifth of the cells are walls, at random.
fn growth() -> Result<(), Box<dyn Error>> {
    println!("\n{:<28}{:>9}{:>14}", "ms, with walls", "spread", "mean repair");
    for side in [128, 512, 2048] {
        let mut random = recast_test_levels::Random::new(1);
        let cell = |x, y| if x + y > 8 && random.chance(0.2) { Cell::Wall } else { Cell::Floor };
        let mut grid = Compact2D::from_fn(side, side, cell)?;
        let mut field = Gradient::from_mesh(&grid);
        let [spread_ms] = race(3, [&mut || time(|| spread(&mut field, &grid, 0))]);
        let mut repair_ms = 0.0;
        for _ in 0..200 {
            let (x, y) = (random.below(side), random.below(side));
            let cell = if grid.xy_to_index(x, y).is_ok() { Cell::Wall } else { Cell::Floor };
            let changed = grid.set_cell(x, y, cell)?;
            repair_ms += time(|| field.repair(&grid, [changed])).as_secs_f64() * 1e3 / 200.0;
        }
        println!("{:<28}{spread_ms:>9.3}{repair_ms:>14.3}", format!("{side} x {side}"));
    }
    Ok(())
}
