//! The `lapidary` program.

fn main() {}
