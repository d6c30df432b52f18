//! What builds on Windows rely on, as far as it can be tried on any system.

use crate::{Folder, module, optimised};

#[test]
#[cfg(all(unix, feature = "glsl"))]
fn the_programs_name_may_have_an_extension_and_either_case() {
    let folder = Folder::new();
    for (name, usage) in [
        ("glslc.exe", "Usage: glslc"),
        ("GLSLANGVALIDATOR.EXE", "Usage: glslang"),
        ("spirv-opt.exe", "Usage: spirv-opt"),
        ("glslc2.exe", "Usage: glslc2.exe <COMMAND>"),
    ] {
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_lapidary"), folder.path(name)).unwrap();
        let help = std::process::Command::new(folder.path(name)).arg("--help").output().unwrap();
        assert!(String::from_utf8(help.stdout).unwrap().contains(usage), "{name}");
    }
}

#[test]
fn the_standard_streams_are_binary() {
    // The bytes of a line feed, of both line ends, and of the end of a text file.
    for width in [0x0a, 0x0a0d, 0x1a] {
        assert_eq!(Folder::new().pipe("spirv-opt -o -", &module(width)).succeeds(), module(width));
    }
}

#[test]
fn a_file_of_arguments_may_be_utf_16() {
    let (folder, text) = (Folder::new(), "\u{feff}\"é b.spv\"\r\n-o -\r\n");
    let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    folder.put("é b.spv", module(3)).put("args", &bytes).put("unmarked", &bytes[2..]);
    assert_eq!(folder.run("opt @args").succeeds(), optimised(3));
    folder.run("opt @unmarked").exits(1, &["byte-order mark"]);
}

#[test]
fn an_output_that_is_open_is_replaced() {
    let folder = Folder::new();
    folder.put("a.spv", module(3)).put("b.spv", module(4));
    let _reader = std::fs::File::open(folder.path("b.spv")).unwrap();
    folder.run("opt a.spv -o b.spv").succeeds();
    assert_eq!(folder.get("b.spv"), optimised(3));
}

#[test]
#[cfg(feature = "glsl")]
fn a_backslash_in_a_path_is_no_escape() {
    let folder = Folder::new();
    folder.put("a.comp", "#version 450\r\n#include \"new\\table.h\"\r\n");
    folder.put(r"new\table.h", "void main() { missing; }\r\n");
    folder.run("glslc a.comp").exits(1, &[r"new\table.h:1: error"]);
    assert_eq!(folder.text("glslc -M a.comp"), "a.comp.spv: a.comp new\\table.h\n");
    folder.put("b.comp", folder.text("glslc -E a.comp"));
    folder.run("glslc b.comp").exits(1, &[r"new\table.h:1: error"]);
}
