//! Prints the table of query speeds. Arguments choose levels: `dungeon`, `320`, `1000`, `aurora`.

fn main() {
    recast_rs_benches::detour::speed::print_table(&std::env::args().skip(1).collect::<Vec<_>>());
}
