//! What is refused in spirv-opt's place, and which options allow it.

use lapidary_compat::SpirvOpt;
use lapidary_ir::text;

/// Why a module is refused under these options, or nothing.
fn refusal(options: &str, declarations: &str) -> String {
    let source = format!("capability Shader, Linkage\n{declarations}");
    let words = lapidary_spirv::write(&text::parse(&source).unwrap()).unwrap();
    let mut request = SpirvOpt::default();
    options.split_whitespace().for_each(|option| request.add(option).unwrap());
    let swapped: Vec<_> = words.iter().map(|word| word.swap_bytes()).collect();
    let [verdict, other] = [words, swapped].map(|words| request.run(&words, drop).err());
    assert_eq!(verdict, other, "the byte order made a difference");
    verdict.unwrap_or_default()
}

#[test]
fn a_missing_capability_is_refused_unless_validation_is_skipped() {
    let wide = "fn @f(%x: f64) {}";
    assert!(refusal("-O", wide).contains("needs the capability Float64"));
    assert_eq!(refusal("-O --skip-validation", wide), "");
}

/// Each row is a block's members, a part of the complaint, and the strictest rules that allow them.
#[rustfmt::skip]
const BLOCKS: &[(&str, &str, usize)] = &[
    ("f32 [Offset(0)], f32x4 [Offset(16)]", "", 0),
    ("f32 [Offset(16)], f32x3 [Offset(0)], f32 [Offset(12)]", "", 0),
    ("f32 [Offset(0)], $Empty [Offset(6)]", "", 0),
    ("array<f32x4, @n, stride 16> [Offset(0)], f32 [Offset(0)]", "", 0),
    ("f32 [Offset(0)], b: f32x3 [Offset(4)]", "member `b` of `B` is at offset 4, which is no multiple of 16", 1),
    ("array<f32, 2, stride 4> [Offset(0)]", "a stride of 4, which is no multiple of 16", 2),
    ("f32x2x2 [Offset(0), ColMajor, MatrixStride(8)]", "a stride of 8, which is no multiple of 16", 2),
    ("$Point [Offset(0)], f32 [Offset(12)]", "the member before takes up to 16", 2),
    ("f32 [Offset(0)], f32x4 [Offset(4)]", "offset 4", 3),
    ("array<f32x3, 2, stride 12> [Offset(0)]", "a stride of 12", 3),
    ("f32x2x3 [Offset(0), RowMajor, MatrixStride(12)]", "a stride of 12", 3),
    ("array<$Point, 2, stride 24> [Offset(0)]", "a stride of 24", 3),
    ("f32 [Offset(2)]", "offset 2", 4),
    ("f32x2 [Offset(0)], f32 [Offset(4)]", "the member before takes up to 8", 4),
    ("array<f64x4, 2, stride 0> [Offset(0)]", "for elements of 32 bytes", 4),
    ("array<f32x4, stride 16> [Offset(0)], f32 [Offset(64)]", "after a run-time array", 4),
    ("f32", "has no Offset", 4),
    ("array<f32, 2> [Offset(0)]", "no ArrayStride", 4),
    ("f32x4x4 [Offset(0), ColMajor]", "no MatrixStride", 4),
];

#[test]
fn each_option_allows_its_layouts_and_no_more() {
    // The rules, from the strictest, and the ways to ask for each.
    let rules: [&[(&str, &str)]; 5] = [
        &[("Uniform", "vulkan1.0")],
        &[("Uniform", "vulkan1.0 --relax-block-layout"), ("Uniform", "vulkan1.3")],
        &[("PushConstant", "vulkan1.1"), ("Workgroup", "vulkan1.2 --scalar-block-layout")],
        &[
            ("Uniform", "vulkan1.0 --scalar-block-layout"),
            ("Workgroup", "vulkan1.2 --workgroup-scalar-block-layout"),
        ],
        &[
            ("Uniform", "vulkan1.0 --skip-block-layout"),
            ("Uniform", "vulkan1.0 --skip-validation"),
            ("Uniform", "opengl4.5"),
        ],
    ];
    for &(members, cause, least) in BLOCKS {
        for (laxity, ways) in rules.iter().enumerate() {
            for (class, options) in *ways {
                let module = format!(
                    "capability Float64, WorkgroupMemoryExplicitLayoutKHR
                    extension \"SPV_KHR_workgroup_memory_explicit_layout\"
                    @n: u32 = spec 2\nstruct $Empty {{}}\nstruct $Point {{ f32x3 [Offset(0)] }}
                    struct $B [Block] {{ {members} }}\nvar @b: {class} $B"
                );
                let refusal = refusal(&format!("--target-env={options}"), &module);
                assert_eq!(refusal.is_empty(), laxity >= least, "{members}, {options}: {refusal}");
                assert!(laxity > 0 || refusal.contains(cause), "{refusal}");
            }
        }
    }
}

#[test]
fn physical_memory_is_checked_where_a_pointer_leads_to_it() {
    let module = |pointer| {
        format!(
            "spirv 1.5\naddressing PhysicalStorageBuffer64\ncapability PhysicalStorageBufferAddresses
            struct $S {{ f32 [Offset(0)], v: f32x4 [Offset(4)] }}
            struct $B [Block] {{ ptr<PhysicalStorageBuffer, $S> [Offset(0)] }}
            var @b: PushConstant $B
            fn @f() {{ %0 = access @b, 0\n {pointer} }}"
        )
    };
    assert_eq!(refusal("--target-env=vulkan1.2", &module("")), "");
    let refusal = refusal("--target-env=vulkan1.2", &module("%1 = load %0"));
    assert!(refusal.contains("member `v` of `S` straddles"), "{refusal}");
    assert!(refusal.ends_with("--scalar-block-layout allows this"), "{refusal}");
}
