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
fn models_parse_as_people_write_them() {
    let parsed = ["6.0", "6_2", " 6.6 ", "6.7", "5.0", "6", "6.-1", ""].map(|it| it.parse().ok());
    let known = [0, 2, 6].map(ShaderModel::new);
    assert_eq!((&parsed[..3], &parsed[3..]), (&known[..], &[None; 5][..]));
}
