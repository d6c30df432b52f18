//! What the machine lacks is refused by its name.

use lapidary_backend::{BackEnd, Error, emit, legalise};
use lapidary_dxbc::Dxbc;
use lapidary_ir::text;

fn compute(declarations: &str, body: &str) -> Result<lapidary_dxbc::Output, Error> {
    crate::compile(&format!(
        "capability Shader, Int64, Float16, Float64
        @file = string \"a.comp\"
        struct $Data [BufferBlock] {{ word: u32 [Offset(0)] }}
        var @data: Uniform $Data [DescriptorSet(0), Binding(0)]
        {declarations}
        entry GLCompute @main [LocalSize(1, 1, 1)]
        fn @main() {{
          %p = access @data, 0
          %x = load %p
          {body}
          store %p, %y
        }}"
    ))
}

#[test]
fn a_refusal_names_the_feature() {
    let squared = |ty| {
        format!("%w: {ty} = uconvert %x\n%s = imul %w, %w\n%h = udiv %s, %w\n%y: u32 = uconvert %h")
    };
    let indexed = |variable| {
        format!("%q = access {variable}, %x\nstore %q, 1\n%r = access {variable}, 7\n%y = load %r")
    };
    for (declarations, body, feature) in [
        ("", "%y = subgroup_broadcast_first Subgroup, %x".into(), "subgroup operations"),
        ("", squared("u64"), "64-bit integers"),
        (
            "",
            "%f: f32 = utof %x\n%h: f16 = fconvert %f [FPRoundingMode(RTP)]\n%y: u32 = ftou %h"
                .into(),
            "8- and 16-bit numbers in an instruction `fconvert`: its halves are flushed or not rounded",
        ),
        ("", "%d: f64 = utof %x\n%r = sqrt %d\n%y: u32 = ftou %r".into(), "of doubles"),
        ("var @a: Workgroup array<u32, 8193>", indexed("@a"), "32 KiB of shared memory"),
        ("var @a: Private array<u32, 4096>", indexed("@a"), "4096 temporaries"),
        (
            "var @all: Uniform array<$Data> [DescriptorSet(0), Binding(1)]",
            "%q = access @all, %x, 0\n%y = load %q".into(),
            "unbounded arrays of descriptors",
        ),
        (
            "struct $Push [Block] { u32 [Offset(0)] }\nvar @push: PushConstant $Push",
            "%q = access @push, 0\nstore %q, %x\n%y = iadd %x, 1".into(),
            "any use but loading",
        ),
    ] {
        let message = compute(declarations, &body).unwrap_err().to_string();
        assert!(
            message.starts_with("shader model 5 lacks") && message.contains(feature),
            "{message}"
        );
    }
    compute("var @a: Workgroup array<u32, 8192>", &indexed("@a")).unwrap();
}

#[test]
fn a_refusal_gives_the_line() {
    let error =
        compute("", "%y = subgroup_broadcast_first Subgroup, %x at @file:12:0").unwrap_err();
    assert!(matches!(error, Error::Lacks { place: Some(place), .. } if place == "a.comp:12"));
}

#[test]
fn points_have_one_size() {
    let vertex = |size| {
        crate::compile(&format!(
            "var @size: Output f32 [BuiltIn(PointSize)]\nentry Vertex @main uses @size\nfn @main() {{ store @size, {size} }}"
        ))
    };
    assert!(vertex("1.0").unwrap().container.outputs.is_empty());
    assert!(vertex("2.0").unwrap_err().to_string().contains("points of any size but 1"));
}

#[test]
fn the_entry_point_must_be_clear_and_of_a_known_stage() {
    let error = |entries| {
        crate::compile(&format!("{entries}\nfn @f() {{}}\nfn @g() {{}}")).unwrap_err().to_string()
    };
    assert!(
        error("entry Vertex @f\nentry Fragment @g").contains("one of the entry points `f`, `g`")
    );
    assert!(error("entry MeshEXT @f").contains("the MeshEXT stage"));
    assert!(error("").contains("no entry point"));
}

#[test]
fn cull_distances_do_not_move_for_clip_distances() {
    let vertex = |clips: u32| {
        crate::compile(&format!(
            "var @clip: Output array<f32, {clips}> [BuiltIn(ClipDistance)]
            var @cull: Output array<f32, 1> [BuiltIn(CullDistance)]
            entry Vertex @main uses @clip, @cull
            fn @main() {{
              %p = access @clip, 0 \n store %p, 1.0
              %q = access @cull, 0 \n store %q, 2.0
            }}"
        ))
    };
    assert!(vertex(2).unwrap().container.program.to_string().contains("mov o31.x, l(2.0)"));
    assert!(vertex(5).unwrap_err().to_string().contains("room for cull distances"));
}

#[test]
fn a_location_in_the_register_of_a_built_in_is_named() {
    let vertex = |location: u32| {
        crate::compile(&format!(
            "var @viewport: Output u32 [BuiltIn(ViewportIndex)]
            var @v: Output f32 [Location({location})]
            entry Vertex @main uses @viewport, @v
            fn @main() {{ store @viewport, 1 \n store @v, 2.0 }}"
        ))
    };
    vertex(26).unwrap();
    let message = vertex(27).unwrap_err().to_string();
    assert!(message.contains("TEXCOORD27") && message.contains("SV_Viewport"), "{message}");
}

#[test]
fn what_belongs_to_another_stage_is_refused() {
    let output = |decoration| format!("var @v: Output f32 [{decoration}]");
    for (entry, declaration, body, feature) in [
        ("Vertex @main", String::new(), "discard", "discard outside pixel shaders"),
        ("Vertex @main [EarlyFragmentTests]", String::new(), "", "EarlyFragmentTests"),
        (
            "Fragment @main",
            String::new(),
            "control_barrier Workgroup, Workgroup, Relaxed",
            "barriers",
        ),
        (
            "Vertex @main uses @v",
            output("BuiltIn(FragDepth)"),
            "store @v, 1.0",
            "FragDepth in this",
        ),
        (
            "GLCompute @main uses @v [LocalSize(1, 1, 1)]",
            output("Location(0)"),
            "store @v, 1.0",
            "locations",
        ),
    ] {
        let text = format!("{declaration}\nentry {entry}\nfn @main() {{\n{body}\n}}");
        let message = crate::compile(&text).unwrap_err().to_string();
        assert!(message.contains(feature), "{message}");
    }
}

#[test]
fn a_sample_takes_any_offset_if_textures_have_one_level() {
    let compile = |offset: &str, assume_one_level| {
        let source = format!(
            "capability Shader
            var @image: UniformConstant sampled<image<f32, 2D>> [DescriptorSet(0), Binding(0)]
            var @colour: Output f32x4 [Location(0)]
            entry Fragment @main uses @colour [OriginUpperLeft]
            fn @main() {{
              %t = load @image
              %c = sample %t, <0.5, 0.5>, offset: {offset}
              store @colour, %c
            }}"
        );
        let (back_end, mut options) = (Dxbc::default(), crate::verified());
        options.lower.tex_offsets.get_or_insert_default().assume_one_level = assume_one_level;
        let shader = legalise(&back_end, text::parse(&source).unwrap(), &options, None)?;
        emit(&back_end, &shader, &[])?;
        Ok(Vec::from_iter(
            shader.kept.iter().filter(|it| !back_end.handles(it)).map(|it| it.lowering),
        ))
    };
    assert_eq!(compile("<20, 0>", true), Ok(vec![]));
    assert!(matches!(compile("<20, 0>", false), Err(Error::Lacks { .. })));
    assert_eq!(compile("<1, 0>", false), Ok(vec!["tex-offsets"]));
}

#[test]
fn a_lowering_that_would_be_ignored_is_refused() {
    let mut options = crate::verified();
    options.lower.enable("scalarize").unwrap();
    let error = Dxbc::default().pipeline(&options).unwrap_err();
    assert!(error.to_string().contains("not `scalarize`"), "{error}");
}

#[test]
fn only_a_pixel_shader_reads_an_input_attachment() {
    let compile = |stage, modes| {
        crate::compile(&format!(
            "var @in: UniformConstant image<f32, SubpassData, storage> [DescriptorSet(0), Binding(0)]
            var @out: UniformConstant image<f32, 2D, storage, Rgba8> [DescriptorSet(0), Binding(1)]
            entry {stage} @main {modes}
            fn @main() {{
              %in = load @in \n %out = load @out
              %texel: f32x4 = image_read %in, <0, 0>
              image_write %out, <0, 0>, texel: %texel
            }}"
        ))
    };
    compile("Fragment", "[OriginUpperLeft]").unwrap();
    for (stage, modes) in [("Vertex", ""), ("GLCompute", "[LocalSize(1, 1, 1)]")] {
        let message = compile(stage, modes).unwrap_err().to_string();
        assert!(message.contains("input attachments outside pixel shaders"), "{message}");
    }
}
