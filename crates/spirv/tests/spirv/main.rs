//! The reader and the writer, on modules in a small assembly language and in the IR's text form.

mod assembly;
mod declare;
mod ids;
mod illegal;
mod layout;
mod mutations;
mod needs;
mod refusals;
mod round_trip;
mod shapes;
mod signs;

use lapidary_ir::{Module, text, verify};

/// What makes a module with no entry point whole.
const LINKAGE: &str = "capability Shader, Linkage\n";

fn write(source: &str) -> Vec<u32> {
    let module = text::parse(source).unwrap_or_else(|error| panic!("{error}\n{source}"));
    lapidary_spirv::write(&module).unwrap()
}

fn read(words: &[u32]) -> Module {
    let module = lapidary_spirv::read(words).unwrap_or_else(|error| panic!("{error}")).module;
    verify::module(&module).unwrap();
    module
}

/// Compares texts, whatever their indentation.
#[track_caller]
fn assert_same_lines(found: &str, expected: &str) {
    let lines = |text: &str| -> Vec<String> {
        text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect()
    };
    assert!(lines(found) == lines(expected), "found:\n{found}\nexpected:\n{expected}");
}

/// Checks the blocks that the functions of `source` become, and that the reader takes them.
#[track_caller]
fn assert_writes(source: &str, expected: &str) {
    let words = write(&format!("{LINKAGE}{source}"));
    read(&words);
    assert_same_lines(&assembly::blocks(&words), expected);
}
