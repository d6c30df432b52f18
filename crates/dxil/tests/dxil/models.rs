//! The shader model that a shader gets, and what a cap does.

use lapidary_backend::Error;
use lapidary_dxil::{Dxil, Output, ShaderModel};
use lapidary_ir::text;

use crate::{compile, compile_module, compute};

const HALVES: &str = "%f: f16 = utof %x\n%g = fmul %f, %f\n%y: u32 = ftou %g";
const DOT: &str = "%y: u32 = udot %x, %x";

fn capped(source: &str, cap: &str) -> Result<Output, Error> {
    let mut back_end = Dxil::default();
    back_end.shader_model = Some(cap.parse().unwrap());
    compile_module(back_end, text::parse(source).unwrap(), "")
}

fn wide_atomic() -> String {
    let code = "%w: u64 = uconvert %x\n%old = atomic_iadd @total, Workgroup, 0, %w at @file:7:1\n%y: u32 = uconvert %old";
    compute("capability Int64\n@file = string \"a.comp\"\nvar @total: Workgroup u64", code)
}

#[test]
fn a_shader_gets_the_lowest_model_that_it_needs() {
    let view = "var @view: Input u32 [BuiltIn(ViewIndex), Flat]\nvar @out: Output u32 [Location(0)]
        entry Fragment @main uses @view, @out [OriginUpperLeft]\nfn @main() {\n%v = load @view\nstore @out, %v\n}";
    let cases = [
        (compute("", "%y = subgroup_iadd Subgroup, 0, %x"), "6.0"),
        (view.into(), "6.1"),
        (compute("capability Float16", HALVES), "6.2"),
        (compute("", DOT), "6.4"),
        (wide_atomic(), "6.6"),
    ];
    for (source, model) in cases {
        assert_eq!(compile(&source).unwrap().shader_model.to_string(), model, "{source}");
    }
}

#[test]
fn a_lane_that_nothing_reads_asks_for_no_model() {
    let code = "%f: f16 = utof %x\n%g: f32 = fconvert %f\n%h: f32 = utof %x
        %v = construct %g, %h\n%s = sin %v\n%t = extract %s, 1\n%y: u32 = ftou %t";
    assert_eq!(
        compile(&compute("capability Float16", code)).unwrap().shader_model,
        ShaderModel::LOWEST
    );
}

#[test]
fn under_a_cap_halves_and_packed_dots_are_written_out() {
    for source in [compute("capability Float16", HALVES), compute("", DOT)] {
        assert_eq!(capped(&source, "6.0").unwrap().shader_model, ShaderModel::LOWEST);
    }
}

#[test]
fn what_a_cap_rules_out_is_refused_with_its_line() {
    let Err(Error::Lacks { target, feature, place, .. }) = capped(&wide_atomic(), "6.5") else {
        panic!("it is refused");
    };
    assert_eq!((&*target, &*feature), ("shader model 6.5", "64-bit atomics, which 6.6 has"));
    assert_eq!(place.as_deref(), Some("a.comp:7"));
}

#[test]
fn what_no_model_has_is_refused_by_name() {
    let physical = "%w: u64 = uconvert %x\n%q: ptr<PhysicalStorageBuffer, u32> = int_to_pointer %w\n%y = load %q, Aligned, 4";
    let tile = "%q = access @tile, %x\nstore %q, %x\ncontrol_barrier Workgroup, Workgroup, 0x108\n%r = access @tile, 1\n%y = load %r";
    let cases = [
        (
            compute("capability Int64\naddressing PhysicalStorageBuffer64", physical),
            "physical pointers",
        ),
        (
            compute("var @tile: Workgroup array<u32, 8193>", tile),
            "more than 32 KiB of shared memory",
        ),
        (
            compute("", "%f: f64 = utof %x\n%g = sqrt %f\n%y: u32 = ftou %g"),
            "roots, rounding and exponents of doubles",
        ),
        (
            compute("", "%f: f32 = utof %x\n%g = ddx %f\n%y: u32 = ftou %g"),
            "derivatives in this stage",
        ),
        ("entry MeshEXT @main\nfn @main() {\n}".into(), "the MeshEXT stage"),
    ];
    for (source, feature) in cases {
        assert_eq!(
            compile(&source).unwrap_err().to_string(),
            format!("shader model 6.6 lacks {feature}")
        );
    }
    compile(&compute("var @tile: Workgroup array<u32, 8192>", tile)).unwrap();
}

#[test]
fn only_a_clamp_other_than_zero_asks_for_tiled_resources() {
    let image = "var @t: UniformConstant sampled<image<f32, 2D>> [DescriptorSet(0), Binding(1)]";
    let flags = ["0.0", "-0.0", "1.0"].map(|clamp| {
        let code = format!(
            "%image = load @t\n%f: f32 = utof %x\n%at = construct %f, %f
            %texel = sample_lod %image, %at, grad_x: %at, grad_y: %at, min_lod: {clamp}
            %red = extract %texel, 0\n%y: u32 = ftou %red"
        );
        // The flags of raw buffers and of tiled resources.
        compile(&compute(image, &code)).unwrap().listing().contains(&format!("i64 {}", 0x1010))
    });
    assert_eq!(flags, [false, false, true]);
}

#[test]
fn a_mode_asks_for_halves_to_nearest_as_a_decoration_does() {
    let code = "%f: f32 = bitcast %x\n%h: f16 = fconvert %f\n%y: u32 = ftou %h";
    let rounds = [16, 32].map(|bits| {
        let modes = format!("[RoundingModeRTE({bits}), LocalSize");
        let source = compute("capability Float16", code).replace("[LocalSize", &modes);
        compile(&source).unwrap().listing().contains("@dx.op.unary.f32(i32 26,")
    });
    assert_eq!(rounds, [true, false]);
}

#[test]
fn copies_of_a_large_array_are_refused_before_they_fill_memory() {
    let steps = (0..300).map(|it| format!("%a{} = insert %x, %a{it}, {it}\n", it + 1));
    let code = format!(
        "%a0 = load @all\n{}store @all, %a300\n%q = access @all, %x\n%y = load %q",
        String::from_iter(steps)
    );
    let error = compile(&compute("var @all: Private array<u32, 65536>", &code)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "shader model 6.6 lacks code that makes more than 16777216 scalars"
    );
}

#[test]
fn models_parse_as_people_write_them() {
    let parsed = ["6.0", "6_2", " 6.6 ", "6.7", "5.0", "6", "6.-1", ""].map(|it| it.parse().ok());
    let known = [0, 2, 6].map(ShaderModel::new);
    assert_eq!((&parsed[..3], &parsed[3..]), (&known[..], &[None; 5][..]));
}
