//! Where outputs go, and what a failure leaves behind.

use crate::{Folder, module, optimised};

#[test]
fn a_folder_keeps_its_tree_and_a_file_its_name() {
    let folder = Folder::new();
    folder.put("in/a.spv", module(1)).put("in/sub dir/é.spv", module(2)).put("in/notes.txt", "x");
    folder.put("other/c.spv", module(3));
    folder.run("opt in other/c.spv --out-dir out").exits(0, &["3 shaders written"]);
    assert_eq!(folder.list("out"), ["a.spv", "c.spv", "sub dir/é.spv"]);
    assert_eq!(folder.get("out/sub dir/é.spv"), optimised(2));
}

#[test]
fn a_second_run_does_not_take_the_first_ones_outputs() {
    let folder = Folder::new();
    folder.put("a.spv", module(1));
    for _ in 0..2 {
        folder.run("opt . --out-dir out").exits(0, &["1 shader written"]);
    }
    assert_eq!(folder.list(""), ["a.spv", "out/a.spv"]);
}

#[test]
fn inputs_that_would_collide_are_refused_before_any_is_written() {
    let folder = Folder::new();
    folder.put("x/a.spv", module(1)).put("x/b.spv", module(2)).put("y/b.spv", module(3));
    folder.run("opt x y/b.spv --out-dir out").exits(1, &["y/b.spv", "collide"]);
    folder.run("opt x/a.spv x/b.spv -o out").exits(1, &["--out-dir"]);
    folder.run("opt x -o out").exits(1, &["--out-dir"]);
    assert!(!folder.path("out").exists());
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.put("in/a.spv", "").put("in/b.spv", &module(1)[..22]).put("in/c.spv", "text");
    folder.put("in/d.spv", module(4)).put("bare/notes.txt", "");
    let messages = [
        "a.spv: word 0: the file is empty",
        "b.spv: word 5: the file ends",
        "c.spv: word 0: this is not SPIR-V",
        "cannot read gone.spv",
        "bare holds no shaders",
        "1 shader written, 5 failed",
    ];
    folder.run("opt gone.spv bare in --out-dir out").exits(1, &messages);
    assert_eq!(folder.list("out"), ["d.spv"]);
}

#[test]
fn an_output_is_replaced_whole_or_not_at_all() {
    let folder = Folder::new();
    folder.put("a.spv", module(1)).put("bad.spv", "text");
    folder.run("opt a.spv -o a.spv").succeeds();
    folder.run("opt bad.spv -o a.spv").exits(1, &[]);
    folder.run("opt bad.spv -o bad.spv").exits(1, &[]);
    folder.run("opt a.spv -o bad.spv/a.spv").exits(1, &["cannot write bad.spv/a.spv"]);
    assert_eq!([folder.get("a.spv"), folder.get("bad.spv")], [optimised(1), b"text".into()]);
    assert_eq!(folder.list(""), ["a.spv", "bad.spv"]);
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    folder.put("a.spv", module(1)).put("real.spv", "old");
    fs::set_permissions(folder.path("real.spv"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.spv", folder.path("link.spv")).unwrap();
    folder.run("opt a.spv -o link.spv").succeeds();
    folder.run("opt a.spv -o new.spv").succeeds();
    assert_eq!(folder.get("real.spv"), optimised(1));
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("real.spv"), mode("new.spv")], [0o640, mode("a.spv")]);

    symlink("unmade.spv", folder.path("dangling.spv")).unwrap();
    folder.run("opt a.spv -o dangling.spv").succeeds();
    assert_eq!(folder.get("unmade.spv"), optimised(1));
    symlink("circle.spv", folder.path("circle.spv")).unwrap();
    folder.run("opt a.spv -o circle.spv").exits(1, &["cannot write circle.spv"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_stops_the_batch() {
    let folder = Folder::new();
    folder.put("in/a.spv", module(1)).put("in/b.spv", module(2)).put("in/c.spv", module(3));
    std::fs::create_dir(folder.path("out")).unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path("out/b.spv")).unwrap();
    let ran = folder.run("opt in --out-dir out -j 1");
    ran.exits(1, &["b.spv: No space left", "1 failed, 1 not tried"]);
    assert_eq!(folder.list("out"), ["a.spv"]);
}

#[test]
fn a_folder_that_takes_no_file_is_reported_once() {
    let folder = Folder::new();
    folder.put("in/a.spv", module(1)).put("in/b.spv", module(2)).put("out", "a file");
    let ran = folder.run("opt in --out-dir out");
    ran.exits(1, &["cannot write into out"]);
    assert_eq!(ran.stderr.lines().count(), 1);

    folder.put("in/sub/c.spv", module(3)).put("some/sub", "a file");
    folder.run("opt in --out-dir some").exits(1, &["2 shaders written, 1 failed"]);
    assert_eq!(folder.list("some"), ["a.spv", "b.spv", "sub"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_the_size_of_files_leaves_no_part_of_one() {
    let folder = Folder::new();
    folder.put("a.spv", module(1));
    folder.run_limited("-f 0", "opt a.spv -o b.spv").exits(1, &["b.spv: File too large"]);
    assert_eq!(folder.list(""), ["a.spv"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupt_leaves_only_whole_files() {
    use std::process::Command;

    for (start, signal) in [("--default-signal=HUP", "INT"), ("--ignore-signal=HUP", "TERM")] {
        let folder = Folder::new();
        (0..300).for_each(|number| _ = folder.put(&format!("in/{number}.spv"), module(1)));
        // Nothing writes to this, so the batch cannot end before the signal comes.
        assert!(Command::new("mkfifo").arg(folder.path("last.spv")).status().unwrap().success());
        let mut command = Command::new("env");
        command.args(["--default-signal", start, env!("CARGO_BIN_EXE_lapidary")]);
        command.args(["opt", "in", "last.spv", "--out-dir", "out"]).current_dir(folder.path(""));
        let child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
        while folder.list("out").is_empty() {
            std::thread::yield_now();
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
        let ignores_hang_up = u64::from_str_radix(ignored.trim(), 16).unwrap() & 1 == 1;
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(ignores_hang_up, start.contains("ignore"));
        assert_eq!(output.status.code(), Some(130));
        assert!(String::from_utf8(output.stderr).unwrap().contains("interrupted"));
        let whole = optimised(1);
        for name in folder.list("out") {
            let is_whole = folder.get(&format!("out/{name}")) == whole;
            assert!(name.ends_with(".spv") && is_whole, "{name}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_huge_file_is_refused_within_a_gigabyte() {
    let folder = Folder::new();
    folder.put("huge.spv", module(1));
    let file = std::fs::File::options().write(true).open(folder.path("huge.spv")).unwrap();
    for (bytes, cause) in [(8 << 30, "limit of 256 MiB"), (256 << 20, "a word count of 0")] {
        file.set_len(bytes).unwrap();
        folder.run_limited("-v 1000000", "opt huge.spv -o out.spv").exits(1, &[cause]);
    }
}

#[test]
fn no_second_output_replaces_an_input_or_the_first() {
    let folder = Folder::new();
    folder.put("a.spv", module(1));
    for command in [
        "opt a.spv -o b.spv --depfile ./a.spv",
        "opt a.spv -o b.spv --depfile b.spv",
        "dxbc a.spv -o b.spv --map b.spv",
        "explain a.spv --html a.spv",
        "report a.spv a.spv --html a.spv",
    ] {
        folder.run(command).exits(1, &["would replace"]);
        assert_eq!((folder.list(""), folder.get("a.spv")), (vec!["a.spv".into()], module(1)));
    }
}

#[test]
fn no_output_replaces_a_file_that_the_command_reads() {
    let folder = Folder::new();
    folder.put("in/a.spv", module(1)).put("in/in/a.spv", module(2));
    folder.put("args", "in/a.spv").put("my.rules", "twice: isub(iadd(x, y), y) => x");
    folder.put("flags", "-O");
    let contents = || folder.list("").iter().map(|name| folder.get(name)).collect::<Vec<_>>();
    let before = contents();
    for command in [
        "opt @args -o args",
        "opt in/a.spv --rules my.rules -o my.rules",
        "opt in/a.spv --rules my.rules -o missing/../my.rules",
        "opt in --out-dir .",
        "dxbc in/a.spv -o in/a.spv",
        "dxbc in/a.spv --map my.rules --rules my.rules",
        "dxbc in/a.spv --out-dir out --maps --depfile out/a.dxbc.json",
        "explain in/a.spv --rules my.rules --html my.rules",
        "report in in --html in/in/a.spv",
        "spirv-opt @args -o args",
        "spirv-opt in/a.spv -Oconfig=flags -o flags",
    ] {
        folder.run(command).exits(1, &["would replace"]);
        assert!(contents() == before, "{command}");
    }
    folder.run("opt in/a.spv -o - --depfile -").exits(1, &["standard output"]);
}

#[test]
fn a_read_only_output_is_an_error() {
    let folder = Folder::new();
    let path = folder.put("a.spv", module(1)).put("b.spv", "kept").path("b.spv");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    for command in ["opt a.spv -o", "spirv-opt a.spv -o", "explain a.spv --html"] {
        folder.run(&format!("{command} b.spv")).exits(1, &["b.spv: it is read-only"]);
    }
    assert_eq!((folder.get("b.spv"), folder.list("").len()), (b"kept".into(), 2));
}

#[test]
#[cfg(target_os = "linux")]
fn a_link_to_standard_output_writes_where_that_is_redirected() {
    use std::io::{Read, Seek, Write};

    let folder = Folder::new();
    folder.put("a.spv", module(1));
    std::os::unix::fs::symlink("/dev/stdout", folder.path("link")).unwrap();
    for output in ["link", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "/dev/stderr"] {
        let mut file = tempfile::tempfile_in(folder.path("")).unwrap();
        file.write_all(b"head").unwrap();
        let mut command = folder.command(&format!("opt a.spv -o {output}"));
        command.stdout(file.try_clone().unwrap()).stderr(file.try_clone().unwrap());
        assert!(command.status().unwrap().success());
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        assert_eq!(bytes, [b"head", &optimised(1)[..]].concat(), "{output}");
        assert_eq!(folder.list(""), ["a.spv"]);
    }
}

#[test]
fn a_folder_may_be_its_own_output_again_and_again() {
    let folder = Folder::new();
    let source = "capability Shader\nentry GLCompute @main [LocalSize(1, 1, 1)]\nfn @main() {}";
    folder.put("in/a.lir", source).put("in/sub/b.lir", source).put("in/c.spirv", module(3));
    folder.run("opt in --out-dir in").exits(0, &["3 shaders written in"]);
    folder.run("opt in --out-dir ./in/").exits(0, &["3 shaders written, 2 skipped"]);
    assert_eq!(folder.list("in"), ["a.lir", "a.lir.spv", "c.spirv", "sub/b.lir", "sub/b.lir.spv"]);
    assert_eq!(folder.get("in/c.spirv"), optimised(3));
    folder.run("opt in/a.lir in/a.lir.spv --out-dir in").exits(0, &["1 skipped"]);
}

#[test]
fn a_search_skips_a_module_that_lies_beside_its_source() {
    let folder = Folder::new();
    folder.put("in/a.wgsl", "@compute @workgroup_size(1) fn main() {}");
    folder.put("in/a.wgsl.spv", module(1)).put("in/alone.wgsl.spv", module(2));
    folder.run("opt in --out-dir out").exits(0, &["2 shaders written, 1 skipped"]);
    folder.run("dxbc in --out-dir in").exits(0, &["2 shaders written, 1 skipped"]);
    let stats = folder.text("stats in --json");
    assert!(stats.contains("alone.wgsl.spv") && !stats.contains("a.wgsl.spv"), "{stats}");
}

#[test]
#[cfg(unix)]
fn what_editors_and_archives_leave_does_not_fail_a_folder() {
    let folder = Folder::new();
    folder
        .put("in/a.spv", module(1))
        .put("in/._a.frag", b"\0\x05\x16\x07")
        .put("in/.#a.frag", "me");
    for (link, target) in [("gone.frag", "nowhere"), ("self.spv", "self.spv"), ("up", ".")] {
        std::os::unix::fs::symlink(target, folder.path(&format!("in/{link}"))).unwrap();
    }
    folder.run("opt in --out-dir out").exits(0, &["1 shader written, 5 skipped"]);
    folder.run("stats in").succeeds();
    folder.run("opt in/gone.frag --out-dir out").exits(1, &["cannot read in/gone.frag"]);
}
