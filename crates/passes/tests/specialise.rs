//! The values that specialisation refuses. The file tests have those that it takes.

use lapidary_ir::text::parse;
use lapidary_options::Options;

const MODULE: &str = "@n: i32 = spec 2 [SpecId(0)]
@on = spec true [SpecId(1)]
@u = spec 0 [SpecId(2)]
@f = spec 0.0 [SpecId(3)]
fn @second(%a: array<f32, @n>) -> f32 {
  %x = extract %a, 1
  return %x
}";

fn outcome(key: &str, value: &str) -> String {
    let mut options = Options::default();
    options.spec.push((key.into(), value.into()));
    match lapidary_passes::run(&mut parse(MODULE).unwrap(), &options) {
        Ok(report) => format!("unknown {:?}", report.unknown_spec),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_value_must_suit_its_constant() {
    for (key, value, expected) in [
        ("n", "3", "unknown []"),
        ("nn", "3", "no constant `nn`; the module has n (id 0, int), on (id 1, bool)"),
        ("n", "2.5", "an integer from -2147483648 to 2147483647"),
        ("u", "-1", "an integer from 0 to 4294967295"),
        ("u", "0x100000000", "an integer from 0"),
        ("1", "0x1", "unknown []"),
        ("1", "0x2", "true or false"),
        ("1", "yes", "true or false"),
        ("f", "", "a number"),
        ("f", "1e40", "a number that its type can hold"),
        ("f", "-inf", "unknown []"),
        ("n", "0", "would not fit"),
        ("n", "-4", "would not be positive"),
        ("n", "1", "would not fit"),
    ] {
        let outcome = outcome(key, value);
        assert!(outcome.contains(expected), "{key}={value}: {outcome}");
    }
}

#[test]
fn a_workgroup_needs_invocations() {
    let run = |width: &str| {
        let text = "@x = spec 1 [SpecId(0)]\n@size = construct @x, 1, 1 [BuiltIn(WorkgroupSize)]";
        let mut options = lapidary_options::Options::default();
        options.spec.push(("x".into(), width.into()));
        lapidary_passes::run(&mut lapidary_ir::text::parse(text).unwrap(), &options).map(drop)
    };
    assert!(run("2").is_ok());
    assert!(run("0").unwrap_err().to_string().contains("no invocations"));
}
