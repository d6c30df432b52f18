//! The tables of extensions and built-ins, as the build script made them from `tables/*.txt`.

/// One meaning of a name.
#[derive(Debug)]
pub struct Row {
    pub name: &'static str,
    /// Where it exists: see [`Features::allows`](super::features::Features::allows).
    pub condition: &'static str,
    /// What it means. It is parsed only if a shader uses the name.
    pub text: &'static str,
}

pub static EXTENSIONS: &[Row] = &include!(concat!(env!("OUT_DIR"), "/extensions.rs"));
pub static FUNCTIONS: &[Row] = &include!(concat!(env!("OUT_DIR"), "/functions.rs"));
pub static MACROS: &[Row] = &include!(concat!(env!("OUT_DIR"), "/macros.rs"));
pub static VARIABLES: &[Row] = &include!(concat!(env!("OUT_DIR"), "/variables.rs"));

/// The rows for a name, in the order of their file.
pub fn find(table: &'static [Row], name: &str) -> &'static [Row] {
    let rest = &table[table.partition_point(|row| row.name < name)..];
    &rest[..rest.iter().take_while(|row| row.name == name).count()]
}
