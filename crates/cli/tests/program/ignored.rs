//! A flag that a command would ignore is a mistake in its usage.

use crate::{Folder, module};

fn folder() -> Folder {
    let (folder, mut newer) = (Folder::new(), module(1));
    newer[4..8].copy_from_slice(&0x1_0500u32.to_ne_bytes());
    folder.put("in/a.spv", module(1)).put("in/newer.spv", newer).put("a.bin", module(1));
    folder.put("in/b.wgsl", "@compute @workgroup_size(1) fn main() {}");
    folder.put("in/c.comp", "#version 450\nvoid main() {}").put("my.rules", "");
    folder
}

#[test]
fn a_flag_that_nothing_would_heed_is_refused() {
    let folder = folder();
    for (command, flag) in [
        ("opt in/a.spv -o out", "-D X"),
        ("opt in/a.spv in/b.wgsl --out-dir out", "-I in"),
        ("opt in/b.wgsl -o out", "--auto-bindings"),
        ("opt in/c.comp --strip -o out", "-g"),
        ("opt in/a.spv -o out", "--entry main"),
        ("opt a.bin -o out", "--stage comp"),
        ("opt a.bin -o out", "--lang glsl"),
        ("opt in/newer.spv -o out", "--target-env vulkan1.1"),
        ("opt in/a.spv -O0 -o out", "--inline all"),
        ("opt in/a.spv --passes strip -o out", "--rules my.rules"),
        ("print in/a.spv", "--fast-math"),
        ("print in/a.spv", "--fuel 3"),
        ("print in/a.spv", "--lines"),
        ("print in/c.comp --strip", "--lines"),
        ("opt in/c.comp --strip -o out", "--lines"),
        ("link in/c.comp in/b.wgsl --strip --out-dir out", "--lines"),
        ("reflect in/c.comp", "--lines"),
        ("reflect in/a.spv", "--disable inline"),
        ("explain in/c.comp", "--strip"),
        ("stats in/b.wgsl", "-D X"),
        ("report in/a.spv in/a.spv", "--lines"),
        ("run in/a.spv", "-D X"),
        ("check in/a.spv in/a.spv", "-O"),
        ("link in/a.spv in/newer.spv --out-dir out", "-I in"),
        ("dxbc in/a.spv -o out", "--lower scalarize"),
        ("dxbc in/a.spv -o out", "--inline none"),
        ("dxbc in/a.spv -o out", "--preserve-bindings"),
        ("dxbc in/a.spv --asm", "--depfile out"),
        ("dxil in/a.spv -o out", "--lower scalarize"),
    ] {
        let message = format!("{} has no effect", flag.split(' ').next().unwrap());
        folder.run(&format!("{command} {flag}")).exits(2, &[&message]);
        assert!(!folder.path("out").exists());
    }
    folder.pipe("opt - --stage comp -o -", &module(1)).exits(2, &["--stage has no effect"]);
}

#[test]
fn a_flag_that_some_input_heeds_or_that_holds_anyway_is_not() {
    let folder = folder();
    for command in [
        "opt in -D X -I in --entry main --lines --target-env vulkan1.1 --out-dir out",
        "opt in/newer.spv --target-env vulkan1.2 -o -",
        "opt in/a.spv -O0 --exact --preserve-bindings --inline none -o -",
        "print in/a.spv --passes optimise --rules my.rules --inline all",
        "print in/a.spv --passes unroll-loops -Os",
        "dxbc in/c.comp --strip --asm",
        "run in/a.spv --entry main",
        "dxbc in/a.spv --entry main --inline all --lower tex-offsets --asm",
    ] {
        folder.run(command).succeeds();
    }
}
