//! What a back end does, on the public library alone.

#[path = "../../../examples/scalar_machine.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod example;

use example::ScalarMachine;
use lapidary::backend::{BackEnd, BindingMap, Error, Form, Shader};
use lapidary::ir::text;
use lapidary::{Optimizer, Options, Rules, source};

/// The shader of `docs/back-ends.md`.
const SHADER: &str = "capability Shader
    struct $Params [Block] { gain: f32 [Offset(0)] }
    var @params: Uniform $Params [DescriptorSet(0), Binding(1)]
    var @level: Input f32 [Location(0)]
    var @result: Output f32 [Location(0)]
    entry Fragment @main uses @level, @result [OriginUpperLeft]
    fn @main() {
      %level = load @level
      %p = access @params, 0
      %gain = load %p
      %scaled = fmul %level, %gain
      %size = fabs %level
      %less = fsub %scaled, %size
      %result = fclamp %less, 0.0, 1.0
      store @result, %result
    }";

/// The output, or the message.
fn compile(back_end: &impl BackEnd<Output = String>, options: Options, bind: &str) -> String {
    let words = source::compile(SHADER, "a.lir", &Default::default()).unwrap().words;
    let emitted =
        Optimizer::new(options).compile_with(back_end, &words, None, &[bind.parse().unwrap()]);
    emitted.map_or_else(|error| error.to_string(), |it| it.output)
}

#[test]
fn the_example_prints_what_the_guide_shows() {
    let listing = compile(&ScalarMachine, Options::default(), "0.1=b4");
    let guide = include_str!("../../../docs/back-ends.md").replace("\r\n", "\n");
    assert!(guide.contains(&format!("0.1=b4\n{listing}\n```")), "{listing}");
}

#[test]
fn a_register_that_the_target_lacks_is_refused() {
    for (bind, cause) in [("0.1=u0", "the scalar machine has no `u`"), ("0.1=b32", "b0 to b31")] {
        let message = compile(&ScalarMachine, Options::default(), bind);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_required_form_holds_whatever_the_options() {
    let (mut starved, mut disabled) = (Options::default(), Options::default());
    (starved.fuel, disabled.disabled) = (Some(0), vec!["explicit-offsets".into()]);
    let listing = compile(&ScalarMachine, starved, "0.1=b4");
    assert!(listing.contains("offset ") && !listing.contains("access "), "{listing}");
    assert!(compile(&ScalarMachine, disabled, "0.1=b4").contains("cannot be disabled"));
}

#[test]
fn a_pipeline_must_establish_what_its_back_end_requires() {
    struct Forgetful;
    impl BackEnd for Forgetful {
        type Output = String;

        fn target(&self) -> &str {
            "it"
        }

        fn pipeline(&self, asked: &Options) -> Result<Options, Error> {
            Ok(asked.clone())
        }

        fn requires(&self, _: &Options) -> Form {
            Form::BYTE_ADDRESSES
        }

        fn emit(&self, _: &Shader, _: &BindingMap) -> Result<String, Error> {
            Ok(String::new())
        }
    }
    let message = compile(&Forgetful, Options::default(), "0.1=b4");
    assert!(
        message.contains("does not establish") && message.contains("byte addresses"),
        "{message}"
    );
}

#[test]
fn its_own_late_rules_apply() {
    let module = text::parse(
        "capability Shader
         var @in: Input u32 [Location(0)]
         var @out: Output u32 [Location(0)]
         entry Vertex @main uses @in, @out
         fn @main() {
           %x = load @in
           %y = imul %x, 3
           store @out, %y
         }",
    );
    let mut options = Options::default();
    let rules = Rules::parse("thrice: imul(x, 3) => iadd(shl(x, 1), x)").unwrap();
    rules.add_to(options.lower.late_rules.get_or_insert_default());
    let code = Optimizer::new(options).lower_module(module.unwrap()).unwrap().code.print();
    assert!(code.contains("shl") && !code.contains("imul"), "{code}");
}
