//! Geometry, hull and domain shaders: their modes, how they link, and what is refused of them.

use lapidary_backend::Error;
use lapidary_direct3d::patches::Patches;
use lapidary_direct3d::tessellation::Tessellation;
use lapidary_dxbc::container::{Container, Element};
use lapidary_dxbc::machine::Opcode::{self, *};
use lapidary_dxbc::machine::{File, Instruction, Lanes, Stage, control};
use lapidary_dxbc::{Dxbc, validate};
use lapidary_ir::text;

/// Declares as GLSL does, with arrays of the greatest size.
fn control(modes: &str) -> String {
    format!(
        "var @id: Input u32 [BuiltIn(InvocationId)]
        var @in: Input array<f32x2, 32> [Location(0)]
        var @out: Output array<f32x2, 4> [Location(0)]
        var @unread: Output array<i32x3, 4> [Location(2)]
        var @clip: Output array<array<f32, 2>, 4> [BuiltIn(ClipDistance)]
        var @tint: Output f32x2 [Location(1), Patch]
        entry TessellationControl @main uses @id, @in, @out, @unread, @clip, @tint [{modes}]
        fn @main() {{
          %id = load @id
          %in = access @in, %id
          %x = load %in
          %out = access @out, %id
          store %out, %x
          %clip = access @clip, %id, 1
          store %clip, 1.0
          control_barrier Workgroup, Invocation, None
          %last = access @out, 3
          %y = load %last
          store @tint, %y
        }}"
    )
}

fn evaluation(modes: &str) -> String {
    format!(
        "var @in: Input array<f32x2, 32> [Location(0)]
        var @tint: Input f32x2 [Location(1), Patch]
        var @out: Output f32x2 [Location(0)]
        entry TessellationEvaluation @main uses @in, @tint, @out [{modes}]
        fn @main() {{
          %in = access @in, 3
          %x = load %in
          %tint = load @tint
          %y = fmul %x, %tint
          store @out, %y
        }}"
    )
}

fn geometry(modes: &str, body: &str) -> String {
    format!(
        "var @in: Input array<f32x4, 1> [Location(0)]
        var @out: Output f32x4 [Location(0)]
        var @primitive: Output u32 [BuiltIn(PrimitiveId)]
        var @size: Output f32 [BuiltIn(PointSize)]
        entry Geometry @main uses @in, @out, @primitive, @size [InputPoints, {modes}]
        fn @main() {{
          %in = access @in, 0
          %x = load %in
          store @out, %x
          {body}
          emit_vertex
        }}"
    )
}

const ALL_MODES: &str = "Quads, SpacingEqual, VertexOrderCw";

fn compile(source: &str, other: Option<&str>, modes: &str) -> Result<Container, Error> {
    let (module, other) = (text::parse(source).unwrap(), other.map(|it| text::parse(it).unwrap()));
    let modes = if modes.is_empty() { Tessellation::default() } else { modes.parse().unwrap() };
    let (mut back_end, options) = (Dxbc::default(), crate::verified());
    back_end.patches = Patches::of(&module, None, other.as_ref(), modes, &options)?;
    let shader = lapidary_backend::legalise(&back_end, module, &options, None)?;
    Ok(lapidary_backend::emit(&back_end, &shader, &[])?.container)
}

fn hull() -> Container {
    compile(&control("OutputVertices(4)"), Some(&evaluation(ALL_MODES)), "input_vertices=5")
        .unwrap()
}

/// What the runtime compares of two signatures.
fn layout(signature: &[Element]) -> Vec<Element> {
    signature.iter().map(|it| Element { usage: 0, ..it.clone() }).collect()
}

#[track_caller]
fn assert_refused(outcome: Result<Container, Error>, cause: &str) {
    let message = outcome.map(drop).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn modes_come_from_either_stage_or_from_the_user() {
    let own =
        compile(&control(&format!("OutputVertices(4), {ALL_MODES}")), None, "input_vertices=5");
    let given = compile(&control("Quads"), None, "vertices=4, equal_spacing, cw, input_vertices=5");
    assert_eq!([own.unwrap(), given.unwrap()], [hull(), hull()]);
}

#[test]
fn the_output_primitive_follows_domain_winding_and_origin() {
    for (modes, primitive) in [
        ("triangles,cw", "output_triangle_cw"),
        ("quads,ccw", "output_triangle_ccw"),
        ("quads,ccw,lower_left", "output_triangle_cw"),
        ("triangles,cw,lower_left", "output_triangle_ccw"),
        ("isolines", "output_line"),
        ("isolines,cw,point_mode", "output_point"),
        ("quads,point_mode", "output_point"),
    ] {
        let modes = format!("{modes},fractional_odd_spacing,input_vertices=1");
        let listing =
            compile(&control("OutputVertices(4)"), None, &modes).unwrap().program.to_string();
        assert!(
            listing.contains(primitive) && listing.contains("fractional_odd"),
            "{modes}: {listing}"
        );
    }
}

#[test]
fn what_is_missing_or_in_conflict_is_named() {
    let (control, lone) = (control("OutputVertices(4)"), evaluation(ALL_MODES));
    assert_refused(
        compile(&control, None, "quads,input_vertices=3"),
        "`equal_spacing,ccw`, or the evaluation shader",
    );
    assert_refused(compile(&control, Some(&lone), ""), "such as `input_vertices=3`");
    assert_refused(compile(&lone, None, ""), "`vertices=3`, or the control shader");
    assert_refused(compile(&lone, Some(&control), "isolines"), "`isolines` and `quads` conflict");
    assert_refused(
        compile(&lone, Some(&control), "vertices=3"),
        "`vertices=3` and `vertices=4` conflict",
    );
    assert_refused(compile(&lone, Some(&lone), ""), "exactly one tessellation control shader");
    assert_refused(
        compile(&lone.replace("Location(1)", "Location(3)"), Some(&control), ""),
        "reads `tint`",
    );
    assert_refused(compile(&evaluation("Quads, OutputVertices(33)"), None, ""), "more than 32");
    for modes in ["", "quad", "vertices=0", "input_vertices=33", "cw,ccw", "cw=1"] {
        assert!(modes.parse::<Tessellation>().is_err(), "{modes}");
    }
}

#[test]
fn an_array_that_is_shorter_than_any_of_glsl_gives_the_size_of_the_patch() {
    let source = evaluation("Quads").replace("32>", "6>");
    for (modes, count) in [("", 6), ("vertices=9", 9)] {
        let listing = compile(&source, None, modes).unwrap().program.to_string();
        assert!(listing.contains(&format!("control_point_count {count}")), "{listing}");
    }
}

#[test]
fn a_domain_shader_takes_the_signatures_of_its_hull_shader() {
    let source = evaluation(ALL_MODES);
    let (hull, domain) =
        (hull(), compile(&source, Some(&control("OutputVertices(4)")), "").unwrap());
    assert_eq!(layout(&hull.outputs), layout(&domain.inputs));
    assert_eq!(layout(&hull.patch_constants), layout(&domain.patch_constants));
    // Alone, it has only what it declares, in the same registers.
    let alone = compile(&source, None, "vertices=4").unwrap();
    assert_eq!((alone.inputs.len(), domain.inputs.len()), (2, 4));
    assert_eq!(alone.program, domain.program);
    // A built-in that the control shader lacks is undefined, and no mistake.
    let culls =
        source.replace("f32x2, 32> [Location(0)]", "array<f32, 2>, 32> [BuiltIn(CullDistance)]");
    let culls = culls
        .replace("@in, 3", "@in, 3, 0")
        .replace("fmul %x, %tint", "vector_times_scalar %tint, %x");
    let domain = compile(&culls, Some(&control("OutputVertices(4)")), "").unwrap();
    assert_eq!(layout(&hull.outputs), layout(&domain.inputs));
}

#[test]
fn a_pixel_shader_finds_the_primitive_that_a_geometry_shader_names() {
    let source = geometry("OutputPoints, OutputVertices(1)", "store @primitive, 7");
    let pixel = "var @primitive: Input u32 [BuiltIn(PrimitiveId), Flat]
        var @out: Output u32 [Location(0)]
        entry Fragment @main uses @primitive, @out [OriginUpperLeft]
        fn @main() {\n %id = load @primitive \n store @out, %id \n}";
    let [outputs, inputs] =
        [compile(&source, None, "").unwrap().outputs, compile(pixel, None, "").unwrap().inputs];
    assert_eq!(layout(&outputs[1..]), layout(&inputs));
}

#[test]
fn a_geometry_shader_is_held_to_the_limits() {
    let second = "opaque EmitStreamVertex(1u32)";
    for (modes, body, cause) in [
        ("OutputPoints, OutputVertices(256)", "", None),
        ("OutputPoints, OutputVertices(257)", "", Some("257 vertices of 4 words")),
        ("OutputPoints, OutputVertices(1), Invocations(32)", "", None),
        ("OutputPoints, OutputVertices(1), Invocations(33)", "", Some("more than 32 invocations")),
        ("OutputPoints, OutputVertices(32), Invocations(32)", "", None),
        ("OutputPoints, OutputVertices(33), Invocations(32)", "", Some("in each of 32")),
        ("OutputPoints, OutputVertices(2)", second, None),
        ("OutputLineStrip, OutputVertices(2)", second, Some("several streams of lines")),
        (
            "OutputPoints, OutputVertices(2)",
            "opaque EmitStreamVertex(4u32)",
            Some("more than 4 streams"),
        ),
        ("OutputLineStrip, OutputVertices(2)", "store @size, 2.0", None),
        ("OutputPoints, OutputVertices(2)", "store @size, 2.0", Some("points of any size")),
        ("OutputPoints", "", Some("must declare its primitives")),
    ] {
        match (compile(&geometry(modes, body), None, ""), cause) {
            (outcome, Some(cause)) => assert_refused(outcome, cause),
            (outcome, None) => _ = outcome.unwrap(),
        }
    }
}

#[test]
fn the_map_declares_the_stream_output() {
    let source = "struct $Vertex [Block] {
          position: f32x4 [BuiltIn(Position), Offset(16)], clip: array<f32, 1> [BuiltIn(ClipDistance), Offset(0)]
        }
        var @vertex: Output $Vertex [XfbBuffer(0), XfbStride(48)]
        var @tail: Output f32x2 [Location(3), Component(1), XfbBuffer(0), XfbStride(48), Offset(36)]
        var @free: Output f32 [Location(0)]
        var @ids: Output array<u32, 2> [Location(1), Stream(1), XfbBuffer(2), XfbStride(8), Offset(0)]
        entry Geometry @main uses @vertex, @tail, @free, @ids [InputPoints, OutputPoints, OutputVertices(2), Xfb]
        fn @main() {
          %position = access @vertex, 0
          store %position, <1.0, 2.0, 3.0, 4.0>
          emit_vertex
          opaque EmitStreamVertex(1u32)
        }";
    let declared = |source: &str| crate::compile(source).map(|it| it.map.stream_output);
    let all = declared(source).unwrap().unwrap();
    let entries = all.entries.iter().map(|it| {
        let semantic = it.semantic.as_ref().map_or("gap".into(), |it| format!("{}{}", it.0, it.1));
        format!("m{} {semantic} {}+{} to {}", it.stream, it.start, it.components, it.buffer)
    });
    let expected = [
        "m0 gap 0+4 to 0",
        "m0 SV_Position0 0+4 to 0",
        "m0 gap 0+1 to 0",
        "m0 TEXCOORD3 1+2 to 0",
        "m1 TEXCOORD1 0+1 to 2",
        "m1 TEXCOORD2 0+1 to 2",
    ];
    assert_eq!(
        (entries.collect::<Vec<_>>(), all.strides),
        (expected.map(String::from).into(), vec![48, 0, 8])
    );
    assert_eq!(declared(&source.replace(", Xfb]", "]")), Ok(None));
    assert!(declared(&source.replace("XfbBuffer(2)", "XfbBuffer(4)")).is_err());
}

#[test]
fn no_input_or_output_of_these_stages_gives_an_internal_error() {
    let stages = [
        "Geometry @main uses @v [Triangles, OutputPoints, OutputVertices(3)]",
        "TessellationControl @main uses @v [OutputVertices(3), Isolines, SpacingEqual]",
        "TessellationEvaluation @main uses @v [OutputVertices(3), Triangles]",
    ];
    let built_ins = "Position PointSize ClipDistance PrimitiveId Layer InvocationId PatchVertices TessCoord TessLevelOuter TessLevelInner";
    let slots = built_ins
        .split(' ')
        .map(|it| format!("BuiltIn({it})"))
        .chain(["Location(0)".into(), "Location(0), Patch".into()]);
    let types = [
        "u32",
        "f32",
        "f32x3",
        "array<f32, 2>",
        "array<f32x4, 3>",
        "array<f64x4, 3>",
        "array<array<f32, 2>, 3>",
    ];
    let uses = [
        ("Input", "%r = load @v \n store @memory, %r"),
        ("Output", "%r = load @memory \n store @v, %r"),
    ];
    for slot in slots {
        let mut compiled = 0;
        for (ty, stage, (class, code)) in
            types.iter().flat_map(|ty| stages.map(|it| uses.map(|usage| (ty, it, usage)))).flatten()
        {
            let source = format!(
                "var @memory: Private {ty} [Volatile] \n var @v: {class} {ty} [{slot}] \n entry {stage} \n fn @main() {{\n {code} \n}}"
            );
            match std::panic::catch_unwind(|| compile(&source, None, "input_vertices=3")) {
                Ok(Ok(_)) => compiled += 1,
                Ok(Err(Error::Lacks { .. })) => {}
                outcome => panic!("{outcome:?} for:\n{source}"),
            }
        }
        assert!(compiled > 0, "{slot}");
    }
}

fn first(container: &mut Container, opcode: Opcode) -> &mut Instruction {
    container.program.code.iter_mut().find(|it| it.opcode == opcode).unwrap()
}

fn remove(container: &mut Container, opcode: Opcode) {
    let code = &mut container.program.code;
    code.remove(code.iter().position(|it| it.opcode == opcode).unwrap());
}

fn set(container: &mut Container, opcode: Opcode, field: u32) {
    first(container, opcode).control = field << control::SHIFT;
}

type Plant = fn(&mut Container);

#[track_caller]
fn assert_found(good: &Container, faults: &[(&str, Plant)]) {
    assert_eq!(validate(&good.to_bytes()).unwrap().to_bytes(), good.to_bytes());
    for (rule, plant) in faults {
        let mut container = good.clone();
        plant(&mut container);
        let fault = validate(&container.to_bytes()).expect_err(rule);
        assert!(fault.rule.contains(rule), "{fault}, and not {rule}");
    }
}

#[test]
fn faults_planted_in_a_hull_shader_are_found() {
    assert_found(
        &hull(),
        &[
            ("not all declared", |it| remove(it, DclPartitioning)),
            ("state is out of range", |it| set(it, DclInputPoints, 33)),
            ("state is out of range", |it| set(it, DclDomain, 4)),
            ("declared twice", |it| first(it, DclTessellated).opcode = DclDomain),
            ("belongs to another stage", |it| it.program.stage = Stage::Domain),
            ("does not start with", |it| it.program.code.swap(0, 1)),
            ("cannot be divided", |it| set(it, DclTessellated, 2)),
            ("not those of the domain", |it| set(it, DclDomain, 2)),
            ("do not lie in a row", |it| it.patch_constants[1].mask = 2),
            ("no phase gives", |it| remove(it, DclOutputSiv)),
            ("wrong number of vertices", |it| set(it, DclInputPoints, 4)),
            ("wrong number of vertices", |it| set(it, DclOutputPoints, 5)),
            ("signature lacks it", |it| _ = it.patch_constants.pop()),
            ("does not end with", |it| remove(it, Ret)),
            ("patch of another size", |it| remove(it, HsControlPointPhase)),
            ("no such input", |it| {
                first(it, DclInput).operands[0].register.file = File::InputPoints
            }),
            ("temporary is not declared", |it| {
                let last = it.program.code.iter_mut().rfind(|it| it.opcode == Mov).unwrap();
                last.operands[1] = File::Temp.at(0).with(Lanes::XYZW);
            }),
        ],
    );
}

#[test]
fn faults_planted_in_a_geometry_shader_are_found() {
    let source = geometry(
        "OutputPoints, OutputVertices(2), Invocations(2)",
        "opaque EmitStreamVertex(1u32)",
    );
    assert_found(
        &compile(&source, None, "").unwrap(),
        &[
            ("not all declared", |it| remove(it, DclMaxOut)),
            ("too many words", |it| first(it, DclMaxOut).words[0] = 257),
            ("state is out of range", |it| first(it, DclInstances).words[0] = 33),
            ("too many vertices", |it| {
                first(it, DclMaxOut).words[0] = 33;
                first(it, DclInstances).words[0] = 32;
            }),
            ("needs one topology", |it| remove(it, DclTopology)),
            ("all be of points", |it| set(it, DclTopology, 3)),
            ("no such stream", |it| first(it, DclStream).operands[0].register.number = 4),
            ("register is not declared", |it| {
                first(it, EmitStream).operands[0].register.number = 2
            }),
            ("signature lacks it", |it| it.outputs[0].stream = 1),
            ("wrong number of vertices", |it| set(it, DclPrimitive, 2)),
            ("index is out of range", |it| first(it, Mov).operands[1].register.index = 1),
        ],
    );
}

#[test]
fn a_location_belongs_to_one_stream() {
    let shader = |location: u32| {
        format!(
            "var @a: Output f32 [Location(0)]
            var @b: Output f32 [Location({location}), Component(1), Stream(1)]
            entry Geometry @main uses @a, @b [InputPoints, OutputPoints, OutputVertices(2)]
            fn @main() {{
              store @a, 1.0 \n emit_vertex \n store @b, 2.0 \n opaque EmitStreamVertex(1u32)
            }}"
        )
    };
    assert_eq!(compile(&shader(1), None, "").unwrap().outputs[1].stream, 1);
    assert_refused(compile(&shader(0), None, ""), "several streams in one location");
}
