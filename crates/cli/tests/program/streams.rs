//! Flags, standard streams and exit codes.

use crate::{Folder, module, optimised};

#[test]
fn a_level_does_not_take_the_next_argument() {
    let folder = Folder::new();
    folder.put("s", module(1)).put("-O", module(2));
    for level in ["-O", "-Os", "-O0", "-O0 -O"] {
        assert_eq!(folder.run(&format!("opt {level} s -o -")).succeeds(), optimised(1));
    }
    assert_eq!(folder.run("opt -o - -- -O").succeeds(), optimised(2));
}

#[test]
fn a_wrong_flag_is_a_usage_error() {
    for (flags, message) in [
        ("-O3 -o b", "-O, -Os and -O0"),
        ("--passes nope -o b", "lapidary passes"),
        ("--disable nope -o b", "lapidary passes"),
        ("--exact --fast-math -o b", "cannot be used with"),
        ("--stage pixel -o b", "vert, tesc"),
        ("-j 0 -o b", "--jobs"),
        ("-o b --out-dir c", "cannot be used with"),
        ("-Os", "--out-dir"),
    ] {
        Folder::new().run(&format!("opt a.spv {flags}")).exits(2, &[message]);
    }
}

#[test]
fn passes_lists_the_librarys_passes() {
    let text = String::from_utf8(Folder::new().run("passes").succeeds()).unwrap();
    let names = text.lines().map(|line| line.split(' ').next().unwrap());
    assert!(names.eq(lapidary::passes().map(|pass| pass.name)));
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let folder = Folder::new();
    folder.put("a.spv", module(1));
    for (args, code) in [("passes", 0), ("opt a.spv -o -", 1), ("opt a.spv --out-dir out", 0)] {
        let closed = || std::io::pipe().unwrap().1;
        let status = folder.command(args).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(code), "{args}");
    }
}
