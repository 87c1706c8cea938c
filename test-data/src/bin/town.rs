//! Writes a town as OBJ: `cargo run --release -p recast-test-levels --bin town -- 1000 1 town.obj`.

use recast_test_levels::{to_obj, town};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [size, seed, output] = arguments.as_slice() else {
        return Err("usage: town SIZE_IN_METRES SEED OUTPUT.obj".into());
    };
    let size: f32 = size.parse()?;
    if !(1.0..=20_000.0).contains(&size) {
        return Err(format!("the size is {size}; it must be from 1 to 20000 metres").into());
    }
    let mesh = town(size, seed.parse()?);
    std::fs::write(output, to_obj(&mesh))?;
    println!("{output}: {} triangles", mesh.tri_count);
    Ok(())
}
