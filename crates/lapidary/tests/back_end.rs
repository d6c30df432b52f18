//! What a back end does, on the public library alone.

use lapidary::ir::text;
use lapidary::{Optimizer, Options, Rules};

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
