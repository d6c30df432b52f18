//! Builds `program.c` and `compile.c` against the C libraries, with `cc` and `pkg-config`.
//!
//! With `LAPIDARY_VALGRIND` set, as it is in CI, they run under valgrind.

use std::path::Path;
use std::{env, fs};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// `cargo xtask bless` rewrites the header.
#[test]
fn the_header_is_what_cbindgen_makes() {
    let mut config = cbindgen::Config::default();
    (config.language, config.cpp_compat) = (cbindgen::Language::C, true);
    config.usize_is_size_t = true;
    config.documentation_style = cbindgen::DocumentationStyle::C99;
    config.include_guard = Some("LAPIDARY_H".into());
    config.header =
        Some("/* The lapidary shader compiler. Generated from src/: do not edit. */".into());
    let (source, path) =
        (Path::new(CRATE).join("src/lib.rs"), Path::new(CRATE).join("include/lapidary.h"));
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(source)
        .generate()
        .unwrap()
        .write(&mut header);
    if env::var_os("LAPIDARY_BLESS").is_some() {
        fs::write(&path, &header).unwrap();
    }
    let found = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(found.as_bytes() == header, "the header is out of date: run `cargo xtask bless`");
}

/// Where cargo has put the libraries.
#[cfg(target_os = "linux")]
fn built() -> std::path::PathBuf {
    env::current_exe().unwrap().parent().unwrap().into()
}

#[test]
#[cfg(target_os = "linux")]
fn each_library_defines_only_its_own_names() {
    let defined = |file: String, table| {
        let mut nm = std::process::Command::new("nm");
        nm.args([table, "--defined-only", "--format=just-symbols"]).arg(built().join(file));
        String::from_utf8(nm.output().unwrap().stdout).unwrap()
    };
    for (name, own, other) in [("capi", "lapidary_", "spv"), ("spirv_tools", "spv", "lapidary_")] {
        let shared = defined(format!("liblapidary_{name}.so"), "--dynamic");
        assert!(!shared.is_empty() && shared.lines().all(|it| it.starts_with(own)), "{shared}");
        let archive = defined(format!("liblapidary_{name}.a"), "--extern-only");
        assert!(archive.lines().any(|it| it.starts_with(own)));
        assert_eq!(archive.lines().find(|it| it.starts_with(other) && !it.ends_with(':')), None);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_c_program_links_both_libraries_either_way_and_runs() {
    const UNUSED: &str = "
        spirv 1.3
        capability Shader
        @unused: u32 = spec 1 [SpecId(0)]
        var @sampler: UniformConstant sampler [DescriptorSet(0), Binding(0)]
        var @in: Input f32 [Location(0)]
        var @out: Output f32 [Location(0)]
        entry Vertex @main uses @in, @out
        fn @main() {
          %0 = fadd 1.0, 2.0
          store @out, %0
        }";
    const OPEN: &str = "
        capability Shader
        @scale: f32 = spec 1.0 [SpecId(1)]
        struct $Params [Block] { gain: f32 [Offset(0)] }
        var @params: PushConstant $Params
        var @out: Output f32 [Location(0)]
        entry Vertex @main uses @out
        fn @main() {
          %0 = access @params, 0
          %1 = load %0
          %2 = fmul %1, @scale
          %3 = fadd %2, 2.0
          store @out, %3
        }";
    const CALLS: &str = "
        capability Shader
        var @in: Input f32 [Location(0)]
        var @out: Output f32 [Location(0)]
        entry Vertex @main uses @in, @out
        fn @scale() {
          %0 = load @in
          %1 = fmul %0, 3.0
          %2 = fmul %1, 5.0
          store @out, %2
        }
        fn @main() { call @scale() }";
    const SCRIPT: &str = r#"
        set -e
        mkdir -p lib/pkgconfig
        ln -s "$CRATE/include" include
        ln -s "$BUILT"/liblapidary_capi.so "$BUILT"/liblapidary_spirv_tools.so lib
        ln -s "$BUILT"/liblapidary_capi.a "$BUILT"/liblapidary_spirv_tools.a lib
        cp "$CRATE/lapidary.pc" "$CRATE/../spirv-tools/lapidary-spirv-tools.pc" lib/pkgconfig
        export PKG_CONFIG_PATH=lib/pkgconfig
        both="lapidary lapidary-spirv-tools"
        build() { cc -std=c99 -Wall -Werror -pthread "$CRATE/tests/program.c" $(pkg-config --cflags $both) "$@"; }
        run() { ${LAPIDARY_VALGRIND:+valgrind -q --error-exitcode=1 --leak-check=full} "$1" unused.spv open.spv calls.spv; echo; }
        build -o shared $(pkg-config --libs $both)
        LD_LIBRARY_PATH=lib run ./shared
        rm lib/*.so
        build -o static $(pkg-config --static --libs $both)
        run ./static
        pkg-config --modversion $both"#;

    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("unused.spv", UNUSED), ("open.spv", OPEN), ("calls.spv", CALLS)] {
        let words = lapidary_spirv::write(&lapidary_ir::text::parse(text).unwrap()).unwrap();
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_ne_bytes).collect();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", SCRIPT]).current_dir(folder.path()).env("CRATE", CRATE);
    let output = shell.env("BUILT", built()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.stdout, concat!(env!("CARGO_PKG_VERSION"), "\n").repeat(4).as_bytes());
}

#[test]
#[cfg(target_os = "linux")]
fn a_c_program_compiles_links_and_specialises_source() {
    const SCRIPT: &str = r#"
        set -e
        mkdir headers
        echo 'void main() { o = 11; }' > headers/main.glsl
        echo 'void main() { o = 22; }' > main.glsl
        cc -std=c99 -D_POSIX_C_SOURCE=200809L -Wall -Werror -pthread -I"$CRATE/include" \
            "$CRATE/tests/compile.c" "$BUILT/liblapidary_capi.so"
        ${LAPIDARY_VALGRIND:+valgrind -q --error-exitcode=1 --leak-check=full} ./a.out"#;
    let folder = tempfile::tempdir().unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", SCRIPT]).current_dir(folder.path()).env("CRATE", CRATE);
    let output = shell.env("BUILT", built()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
