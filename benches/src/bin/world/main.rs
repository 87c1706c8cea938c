//! What edits cost a `World`, each beside the same world with fewer or none.
//!
//! `world [NAME..]` runs those of `size`, `busy`, `keys` and `million` that are named, or all.

mod busy;
mod keys;
mod million;
mod size;
mod town;

fn main() {
    let names: Vec<String> = std::env::args().skip(1).collect();
    let all: [(&str, fn()); 4] = [
        ("size", size::print),
        ("busy", busy::print),
        ("keys", keys::print),
        ("million", million::print),
    ];
    for (_, print) in
        all.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name))
    {
        print();
        println!();
    }
}
