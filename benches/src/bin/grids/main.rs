//! Flow fields beside the `shortestpath` crate: `grids` for speed, and `grids scenarios [NAME]` for
//! every optimal length of the Moving AI maps in `RECAST_DATA`.

mod scenarios;
mod speed;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [] => speed::run(),
        ["scenarios"] => scenarios::run(""),
        ["scenarios", filter] => scenarios::run(filter),
        _ => Err("usage: grids [scenarios [NAME]]".into()),
    }
}
