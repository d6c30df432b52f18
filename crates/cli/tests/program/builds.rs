//! What build systems rely on: spirv-opt's command line, response files and depfiles.

use std::process::Command;

use crate::{Folder, module, optimised};

#[test]
fn spirv_opt_takes_its_arguments_in_any_order_and_on_streams() {
    let folder = Folder::new();
    folder.put("a.spv", module(3));
    assert_eq!(folder.run("spirv-opt -o - a.spv -O").succeeds(), optimised(3));
    assert_eq!(folder.pipe("spirv-opt -O -o -", &module(4)).succeeds(), optimised(4));
    assert_eq!(folder.run("spirv-opt a.spv -o -").succeeds(), module(3));
    folder.run("spirv-opt -Os a.spv -o a.spv").succeeds();
    assert_eq!(folder.get("a.spv"), optimised(3));
}

#[test]
fn a_copy_named_spirv_opt_is_one() {
    let folder = Folder::new();
    let link = folder.path(&format!("spirv-opt{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_lapidary"), &link).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(env!("CARGO_BIN_EXE_lapidary"), &link).unwrap();
    let input = folder.put("a.spv", module(3)).path("a.spv");
    let output = Command::new(link).arg(input).args(["-O", "-o", "-"]).output().unwrap();
    assert_eq!(output.stdout, optimised(3));
}

#[test]
fn spirv_opt_refuses_a_layout_that_vulkan_does_not_allow() {
    let folder = Folder::new();
    folder.put("a.frag", include_str!("../../../../cases/meaning/bad_layout.frag"));
    folder.run("opt -O0 --target-env vulkan1.1 a.frag -o a.spv").succeeds();
    let run =
        |more| folder.run(&format!("spirv-opt -O --target-env=vulkan1.1 a.spv -o b.spv{more}"));
    run("").exits(1, &["member `b` of `U`", "--scalar-block-layout"]);
    run(" --scalar-block-layout").succeeds();
    run(" --skip-validation").succeeds();
}

#[test]
fn spirv_opt_fails_as_the_original_does() {
    let (folder, whole) = (Folder::new(), module(3));
    folder.put("a.spv", &whole).put("cut.spv", &whole[..whole.len() - 4]);
    folder.run("spirv-opt --amd-ext-to-khr a.spv -o b.spv").exits(1, &["error: --amd-ext-to-khr"]);
    folder.run("spirv-opt -O2 a.spv -o b.spv").exits(1, &["error:", "-O2"]);
    folder.run("spirv-opt -O missing.spv -o b.spv").exits(1, &["error:", "missing.spv"]);
    folder.run("spirv-opt -O a.spv").exits(1, &["-o is required"]);
    assert_eq!(folder.list(""), ["a.spv", "cut.spv"]);
    folder.run("spirv-opt -O cut.spv -o b.spv").exits(1, &["error: cut.spv"]);
    assert_eq!(folder.get("b.spv"), folder.get("cut.spv"));
    folder.run("spirv-opt --version").exits(0, &["lapidary"]);
    assert!(folder.run("spirv-opt -h").succeeds().starts_with(b"Optimises"));
}

#[test]
fn files_of_arguments_may_be_saved_in_any_way() {
    let folder = Folder::new();
    folder.put("a.spv", module(3)).put("a b.spv", module(4));
    for (start, end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", " \r")] {
        folder.put("config", format!("{start}# --bad{end}-O a.spv{end}-o -"));
        assert_eq!(folder.run("spirv-opt -Oconfig=config").succeeds(), optimised(3));
        folder.put("args", format!("{start}'a b.spv'{end}-o{end}-{end}"));
        assert_eq!(folder.run("opt @args").succeeds(), optimised(4));
    }
    folder.put("config", "-Oconfig=config").put("args", "'open");
    folder.run("spirv-opt -Oconfig=config").exits(1, &["inside"]);
    folder.run("opt @args").exits(1, &["args", "quote"]);
}

#[test]
fn a_depfile_has_a_rule_for_each_output() {
    let folder = Folder::new();
    folder.put("in/a $.spv", module(1)).put("in/b.spv", module(2));
    folder.run("opt in --out-dir out --depfile deps.d").succeeds();
    let rules =
        String::from_utf8(folder.get("deps.d")).unwrap().replace("\\a", "/a").replace("\\b", "/b");
    assert_eq!(rules, "out/a\\ $$.spv: in/a\\ $$.spv\nout/b.spv: in/b.spv\n");
}

#[test]
#[cfg(feature = "glsl")]
fn a_depfile_names_nested_includes() {
    let folder = Folder::new();
    folder.put("a.comp", "#version 450\n#include \"b.h\"\n").put("b.h", "#include <c.h>\n");
    folder.put("lib/c.h", "void main() {}\n").put("lib/unused.h", "");
    folder.run("opt a.comp -I lib -o a.spv --depfile a.d").succeeds();
    assert_eq!(
        String::from_utf8(folder.get("a.d")).unwrap().replace('\\', "/"),
        "a.spv: a.comp b.h lib/c.h\n"
    );
}

#[test]
fn a_command_describes_itself_as_the_list_of_commands_does() {
    let (folder, mut count) = (Folder::new(), 0);
    let list = folder.text("--help");
    for line in list.lines().skip_while(|it| *it != "Commands:").skip(1) {
        let Some((name, about)) = line.trim().split_once(' ') else { break };
        let help = folder.text(&format!("help {name}"));
        assert!(name == "help" || help.starts_with(about.trim()), "{help}");
        count += 1;
    }
    assert!(count > 10);
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    for (command, flag) in [("completions bash", "--depfile"), ("manual", "\\-\\-depfile")] {
        assert!(String::from_utf8(Folder::new().run(command).succeeds()).unwrap().contains(flag));
    }
}
