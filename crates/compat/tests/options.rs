//! The table of options, its parser, and its copy in the docs.

use lapidary_compat::{Command, FLAGS, Meaning, Note, SpirvOpt, Value};
use lapidary_ir::grammar::{Glsl, Opcode, instructions};
use lapidary_ir::text;

const SHADER: &str = r#"
    spirv 1.3
    capability Shader
    var @out: Output u32 [Location(0)]
    entry Vertex @main uses @out
    fn @twice(%x: u32) -> u32 {
      %0 = iadd %x, %x
      return %0
    }
    fn @main() {
      %0 = call @twice(1)
      %1 = call @twice(%0)
      store @out, %1
    }"#;

fn module() -> Vec<u32> {
    lapidary_spirv::write(&text::parse(SHADER).unwrap()).unwrap()
}

fn request(line: &str) -> Result<SpirvOpt, String> {
    match Command::parse(line.split(' ').chain(["-o", "-"]).map(Into::into))? {
        Command::Run { request, .. } => Ok(*request),
        other => panic!("{other:?}"),
    }
}

fn run(line: &str) -> Result<String, String> {
    let words = request(line)?.run(&module(), |note| panic!("{note:?}"))?;
    Ok(text::print(&lapidary_spirv::read(&words).unwrap().module))
}

#[test]
fn every_option_runs_or_is_refused_by_name() {
    assert_eq!(FLAGS.len(), 93 + 8);
    for flag in FLAGS {
        let value = match flag.value {
            Value::None => "",
            Value::Joined("ENV") => "=vulkan1.1",
            Value::Joined("add|remove") => "=add",
            _ if flag.usage().ends_with(['N', ']']) => "=4194303",
            _ => "=0:1",
        };
        let result = match flag.meaning {
            Meaning::Command(_) => continue,
            _ => run(&format!("{}{value}", flag.name)),
        };
        match flag.meaning {
            Meaning::Refused => assert!(result.unwrap_err().starts_with(flag.name)),
            _ => assert!(result.unwrap().contains("store"), "{}", flag.name),
        }
    }
}

#[test]
fn one_pass_does_not_run_the_others() {
    let inlined = run("--inline-entry-points-exhaustive").unwrap();
    assert!(!inlined.contains("call") && inlined.contains("iadd 1, 1"), "{inlined}");
    assert!(run("--ccp").unwrap().contains("call"));
    assert!(run("--inline-entry-points-exhaustive --ccp").unwrap().contains("store @out, 4"));
}

/// Three outputs share one long decoration through a group, and the writer gives each a copy.
#[test]
fn a_level_keeps_its_limit_on_growth() {
    let mut words = vec![0x0723_0203, 0x1_0400, 0, 12, 0];
    let mut add = |opcode: u32, operands: &[u32]| {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    };
    add(17, &[1]); // OpCapability Shader
    add(14, &[0, 1]); // OpMemoryModel Logical GLSL450
    add(15, &[0, 1, u32::from(b'm'), 9, 10, 11]); // OpEntryPoint Vertex %1 "m" %9 %10 %11
    add(5632, &[&[5, 5635][..], &[0x6161_6161; 200], &[0]].concat()); // %5 is UserSemantic "aa..."
    add(73, &[5]); // %5 = OpDecorationGroup
    add(74, &[5, 9, 10, 11]); // OpGroupDecorate %5 %9 %10 %11
    add(19, &[2]); // %2 = OpTypeVoid
    add(33, &[3, 2]); // %3 = OpTypeFunction %2
    add(22, &[6, 32]); // %6 = OpTypeFloat 32
    add(32, &[7, 3, 6]); // %7 = OpTypePointer Output %6
    add(43, &[6, 8, 0]); // %8 = OpConstant %6 0
    (9..12).for_each(|id| add(59, &[7, id, 3])); // OpVariable %7 Output
    add(54, &[2, 1, 0, 3]); // %1 = OpFunction %2 None %3
    add(248, &[4]); // %4 = OpLabel
    (9..12).for_each(|id| add(62, &[id, 8])); // OpStore
    add(253, &[]); // OpReturn
    add(56, &[]); // OpFunctionEnd

    let run = |line| request(line).unwrap().run(&words, |note| panic!("{note:?}")).unwrap();
    assert!(run("-O --flatten-decorations").len() > 2 * words.len());
    for line in ["-O", "-Os", "-O --skip-validation"] {
        assert_eq!(run(line), words, "{line}");
    }
}

#[test]
fn what_is_illegal_and_not_legalised_is_no_internal_error() {
    let shader = "capability Shader, InterpolationFunction
        var @in: Input f32 [Location(0)]
        var @out: Output f32 [Location(0)]
        entry Fragment @main uses @in, @out
        fn @main() { %x = load @in \n %y = sqrt %x \n store @out, %y }";
    let mut words = lapidary_spirv::write(&text::parse(shader).unwrap()).unwrap();
    let is_sqrt = |it: &(_, Opcode, _)| it.1 == Opcode::ExtInst;
    let (at, ..) = instructions(&words).find(is_sqrt).unwrap();
    words[at + 4] = Glsl::InterpolateAtCentroid.0;

    for (line, is_legal) in [("--before-hlsl-legalization", false), ("--legalize-hlsl", true)] {
        let mut request = request(line).unwrap();
        (request.options.verify, request.options.strict) = (true, true);
        let output = request.run(&words, |note| panic!("{note:?}")).unwrap();
        assert_eq!(lapidary_spirv::read(&output).is_ok(), is_legal, "{line}");
    }
}

/// What DXC gives with `-fcgl`: so many texels, at offsets that a loop counts.
fn unfinished(texels: u32) -> Vec<u32> {
    let shader = format!(
        "generator 0xe0000
        capability Shader, FragmentShaderSampleInterlockEXT, FragmentShaderPixelInterlockEXT,
          FragmentShaderShadingRateInterlockEXT
        extension \"SPV_EXT_fragment_shader_interlock\"
        var @t: UniformConstant image<f32, 2D> [DescriptorSet(0), Binding(0)]
        var @out: Output f32x4 [Location(0)]
        entry Vertex @main uses @out
        fn @main() {{
          %image = load @t
          %all: f32x4 = loop (%i = 0, %sum = <0.0, 0.0, 0.0, 0.0>) {{
            %more = ult %i, {texels}
            break %sum unless %more
            %offset = construct %i, 0
            %texel: f32x4 = fetch %image, <0, 0>, lod: 0, offset: %offset
            %next_sum = fadd %sum, %texel
          }} continuing {{
            %next = iadd %i, 1
            repeat %next, %next_sum
          }}
          store @out, %all
        }}"
    );
    lapidary_spirv::write(&text::parse(&shader).unwrap()).unwrap()
}

#[test]
fn unfinished_hlsl_is_legalised_however_much_it_grows() {
    let (input, mut unoptimised) = (unfinished(200), lapidary::Options::default());
    unoptimised.level = lapidary::Level::None;
    let outputs = [
        lapidary::Optimizer::new(unoptimised).run(&input).unwrap().words,
        lapidary::Optimizer::new(Default::default()).run(&input).unwrap().words,
        request("--skip-validation -Os").unwrap().run(&input, drop).unwrap(),
    ];
    for output in outputs {
        let count = |opcode| instructions(&output).filter(|it| it.1 == opcode).count();
        let counts = [Opcode::ImageFetch, Opcode::LoopMerge, Opcode::Capability, Opcode::Extension]
            .map(count);
        assert_eq!(counts, [200, 0, 1, 0]);
    }
}

#[test]
fn unfinished_hlsl_never_comes_back_unchanged() {
    let mut input = unfinished(2);
    // A version of SPIR-V that is still to come.
    input[1] = 0x0001_0900;
    let run = |input: &[u32]| lapidary::Optimizer::new(Default::default()).run(input);
    assert!(run(&input).is_err());
    input[2] = 0;
    assert_eq!(run(&input).unwrap().words, input);
}

#[test]
fn bad_values_are_refused_before_any_module_is_read() {
    for line in [
        "-O2",
        "--",
        "--ccp=1",
        "--target-env",
        "--target-env=",
        "--target-env=vulkan9",
        "--loop-fission x",
        "--scalar-replacement=-1",
        "--max-id-bound=100",
        "--switch-descriptorset=1",
        "--set-spec-const-default-value=1:",
        "a b",
        "-o a",
    ] {
        assert!(request(line).is_err(), "{line}");
    }
    assert!(request("--loop-unroll-partial 2 a --set-spec-const-default-value 1:2").is_ok());
}

#[test]
fn the_environment_limits_the_version() {
    assert!(run("--target-env=vulkan1.0 -O").unwrap_err().contains("SPIR-V 1.3"));
    assert!(run("--target-env=vulkan1.0 --skip-validation -O").is_ok());
    assert!(run("--target-env=vulkan1.3 -O").unwrap().starts_with("spirv 1.3"));
}

#[test]
fn reports_come_for_each_option() {
    let (request, mut reports) =
        (request("--print-all --ccp -O --time-report").unwrap(), Vec::new());
    request.run(&module(), |note| reports.push(note)).unwrap();
    let starts = ["; IR before --ccp", "--ccp ", "; IR before -O", "-O ", "; IR at the end"];
    assert_eq!(reports.len(), starts.len());
    for (report, start) in reports.iter().zip(starts) {
        assert!(matches!(report, Note::Report(text) if text.starts_with(start)), "{report:?}");
    }
}

/// `cargo xtask bless` rewrites the table, which ends the page.
#[test]
fn the_docs_have_the_table() {
    const HEAD: &str = "| Option | Here |\n| --- | --- |\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/spirv-opt.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (prose, found) = page.split_once(HEAD).unwrap();
    let rows = FLAGS
        .iter()
        .map(|it| format!("| `{}` | {} |\n", it.usage().replace('|', "\\|"), it.description()));
    let table: String = rows.collect();
    if std::env::var_os("LAPIDARY_BLESS").is_some() {
        std::fs::write(path, [prose, HEAD, &table].concat()).unwrap();
    } else {
        assert!(found == table, "the table is out of date: run `cargo xtask bless`");
    }
}
