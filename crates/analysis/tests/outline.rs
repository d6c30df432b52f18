//! Outlines, and the call graph that is made from them.

use lapidary_analysis::calls::CallGraph;
use lapidary_analysis::outline::{Contents, Outlines};
use lapidary_ir::{Func, Op, text};

const MODULE: &str = "fn @main(%i: u32) {
      var %bound: array<u32, 4>
      var %free: array<u32, 4>
      %p = access %bound, %i
      %q = access %free, 1
      call @leaf()
    }
    fn @leaf() {}";

const MAIN: Func = Func::at(0);
const LEAF: Func = Func::at(1);

#[test]
fn a_variable_index_binds_its_array() {
    let (module, mut outlines) = (text::parse(MODULE).unwrap(), Outlines::default());
    let outline = outlines.of(&module, MAIN);
    let is_free = |local| outline.has_free_local(&module, |it| it == local);
    assert!(outline.locals.iter().copied().map(is_free).eq([false, true]));
}

#[test]
fn an_outline_follows_its_body_unasked() {
    let (mut module, mut outlines) = (text::parse(MODULE).unwrap(), Outlines::default());
    assert_eq!(CallGraph::new(&module, &mut outlines).callees_first(&module), [LEAF, MAIN]);

    // A body of the same length, with a return in place of the call.
    let position = module.functions[MAIN].body.iter().position(|&it| module[it].op == Op::Call);
    module.functions[MAIN].body[position.unwrap()] = module.functions[LEAF].body[0];
    assert!(!outlines.of(&module, MAIN).has(Contents::CALL));
    assert_eq!(CallGraph::new(&module, &mut outlines).callees_first(&module), [MAIN, LEAF]);
}
