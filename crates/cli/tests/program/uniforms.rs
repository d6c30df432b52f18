//! `--uniform` on arrays that are indexed at run time.

use crate::Folder;

/// Copies a grid of pairs three times over: by rows, by pairs, and only the second number of each.
fn grid(version: &str) -> String {
    format!(
        "spirv {version}
        capability Shader
        struct $Pair {{ a: u32 [Offset(0)], b: u32 [Offset(4)] }}
        struct $U [Block] {{ grid: array<array<$Pair, 5, stride 16>, 2, stride 80> [Offset(0)]
          spare: u32 [Offset(160)] }}
        struct $Out [Block] {{ rows: array<array<$Pair, 5, stride 16>, 2, stride 80> [Offset(0)]
          pairs: array<array<$Pair, 5, stride 16>, 2, stride 80> [Offset(160)]
          seconds: array<array<u32, 5, stride 4>, 2, stride 20> [Offset(320)]
          spare: u32 [Offset(360)] }}
        var @u: Uniform $U [DescriptorSet(0), Binding(0)]
        var @out: StorageBuffer $Out [DescriptorSet(0), Binding(1)]
        var @id: Input u32x3 [BuiltIn(WorkgroupId)]
        entry GLCompute @main uses @id [LocalSize(1, 1, 1)]
        fn @main() {{
          %id = load @id
          %x = extract %id, 0
          %y = extract %id, 1
          %spare = access @u, 1
          %kept = load %spare
          %copy = access @out, 3
          store %copy, %kept
          %first = ieq %x, 0
          if %first {{
            %0 = access @u, 0, %y
            %row = load %0
            %1 = access @out, 0, %y
            store %1, %row
          }}
          %2 = access @u, 0, %y, %x
          %pair = load %2
          %3 = access @out, 1, %y, %x
          store %3, %pair
          %4 = access @u, 0, %y, %x, 1
          %second = load %4
          %5 = access @out, 2, %y, %x
          store %5, %second
        }}"
    )
}

#[test]
fn fixing_any_parts_is_the_same_as_putting_them_in_the_buffer() {
    let counting =
        |from: u32, count| Vec::from_iter((from..from + count).map(|it| it.to_string())).join(",");
    let each = |places: &[(u32, u32)], member| {
        Vec::from_iter(places.iter().map(|(y, x)| format!("u.grid[{y}][{x}]{member}={y}{x}7")))
    };
    let all = Vec::from_iter((0..10).map(|it| (it / 5, it % 5)));
    let choices = [
        vec![format!("u.grid={}", counting(100, 20))],
        vec![format!("u.grid={}", counting(100, 20)), "u.grid[1][2].b=5".into()],
        vec![format!("u.grid[1]={}", counting(100, 10)), "u.grid[0][3].b=5".into()],
        each(&all, ".b"),
        each(&all[3..7], ".b"),
        each(&[(0, 1), (0, 4), (1, 0), (1, 2), (1, 3)], ".b"),
        each(&[(1, 4)], ".a"),
    ];
    let (folder, buffer) = (Folder::new(), counting(1, 21));
    for (version, choice) in choices.iter().flat_map(|it| [("1.3", it), ("1.4", it)]) {
        let flags = |flag| choice.iter().map(|it| format!(" {flag} {it}")).collect::<String>();
        let run =
            |file, more| folder.text(&format!("run {file} --groups 5,2 --set u={buffer}{more}"));
        folder.put("a.lir", grid(version));
        folder.text(&format!("opt a.lir --verify --strict -o a.spv{}", flags("--uniform")));
        assert_eq!(run("a.spv", String::new()), run("a.lir", flags("--set")), "{choice:?}");
    }
}

#[test]
#[cfg(feature = "glsl")]
fn a_fixed_kernel_is_a_table_and_its_code_no_larger() {
    let folder = Folder::new();
    folder.case("quality/fixed_kernel.frag").case("quality/fixed_kernel.args");
    let instructions = |flags| {
        folder.text(&format!("opt fixed_kernel.frag {flags} -o a.spv"));
        let stats: serde_json::Value =
            serde_json::from_str(&folder.text("stats a.spv --json")).unwrap();
        stats["shaders"][0]["instructions"].as_u64().unwrap()
    };
    assert!(instructions("-O") >= instructions("@fixed_kernel.args"));
    let ir = folder.text("print a.spv");
    assert!(ir.contains("array<f32x4, 64>{") && !ir.contains("Uniform $"), "{ir}");
}

#[test]
fn the_code_does_not_grow_with_the_flags() {
    let folder = Folder::new();
    let flags = (0..5000).step_by(2).map(|it| format!("--uniform u.grid[1][{it}].b={it}\n"));
    folder.put("args", flags.collect::<String>());
    let text = grid("1.4")
        .replace(", 5, stride 16>", ", 5000, stride 16>")
        .replace("if %first", "if false");
    let ir = folder.put("a.lir", text).text("print -O a.lir @args");
    assert!(ir.split("fn @main").nth(1).unwrap().lines().count() < 200, "{ir}");
}

#[test]
fn empty_structs_take_no_numbers_and_no_time() {
    let text = "capability Shader
        struct $Empty {}
        struct $U [Block] { none: array<array<$Empty, 2000000000, stride 16>, 2000000000, stride 16> [Offset(16)]
          x: f32 [Offset(0)] }
        var @u: Uniform $U [DescriptorSet(0), Binding(0)]
        var @out: Output f32 [Location(0)]
        entry Vertex @main uses @out
        fn @main() {
          %0 = access @u, 1
          %x = load %0
          store @out, %x
        }";
    assert!(
        Folder::new()
            .put("a.lir", text)
            .text("print a.lir --uniform u=2.5")
            .contains("store @out, 2.5")
    );
}
