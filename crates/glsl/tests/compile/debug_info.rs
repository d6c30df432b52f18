//! Lines, the source's text, and source-level debug info.

use lapidary_glsl::DebugInfo;
use lapidary_ir::debug::{Event, Operand, kind};
use lapidary_ir::{Module, Op};

use crate::{Source, valid};

const SHADER: &str = "layout(binding = 0) buffer B { int n; };
int twice(int x) {
    int y = x + x;
    return y;
}
void main() {
#line 70 \"other\"
    { int z = twice(n); n = z * z; }
}";

fn module(debug_info: DebugInfo, text: &str) -> Module {
    let text = crate::with("GOOGLE_cpp_style_line_directive", text);
    valid(Source { debug_info, ..text.into() })
}

fn first(module: &Module, op: Op) -> lapidary_ir::Value {
    module
        .functions
        .values()
        .flat_map(|it| &it.body)
        .copied()
        .find(|&it| module[it].op == op)
        .unwrap()
}

/// The text that `OpSource` and its continuations hold.
fn text(module: &Module) -> String {
    let sources = module.sources.iter().filter(|it| it.kind.0 <= 3);
    let last = sources.filter_map(|it| it.operands.last().filter(|&&it| module[it].op == Op::Text));
    last.map(|&it| module.readable(Some(it)).unwrap()).collect()
}

#[test]
fn instructions_have_their_lines() {
    let lined = module(DebugInfo::Lines, SHADER);
    let place = |op| {
        lined.lines[first(&lined, op)].map(|it| (lined.readable(Some(it.file)).unwrap(), it.line))
    };
    assert_eq!(
        [Op::IAdd, Op::IMul].map(place),
        [Some(("shader".into(), 5)), Some(("other".into(), 70))]
    );
    assert_eq!(text(&lined), "");
    let plain = module(DebugInfo::None, SHADER);
    assert_eq!(plain.lines[first(&plain, Op::IAdd)], None);
}

#[test]
fn a_long_text_is_kept_whole() {
    let source = format!("{SHADER} // {}", "é".repeat(300_000));
    assert!(text(&module(DebugInfo::Text, &source)).ends_with(&source));
}

#[test]
fn a_debugger_gets_scopes_and_variables() {
    let module = module(DebugInfo::Source, SHADER);
    let debug = module.debug.as_ref().unwrap();
    let name = |record| match debug.records[record].operands[0] {
        Operand::Value(name) => module.readable(Some(name)).unwrap(),
        other => panic!("{other:?}"),
    };
    let marked = |event| {
        let marks = debug.marks.values().flatten().filter(|it| it.event == event);
        let mut names = Vec::from_iter(marks.map(|it| name(it.variable)));
        names.sort();
        names
    };
    assert_eq!(marked(Event::Declared), ["x", "y", "z"]);
    assert_eq!(marked(Event::Assigned), ["x", "y", "z"]);
    assert_eq!(debug.records.values().filter(|it| it.kind == kind::GLOBAL_VARIABLE).count(), 1);
    let site = debug.sites[first(&module, Op::IAdd)];
    assert_eq!(
        (name(site.scope.unwrap()), debug.spans[site.span.unwrap()].bounds[0]),
        ("twice".into(), 5)
    );
    let inner = debug.sites[first(&module, Op::IMul)].scope.unwrap();
    assert!(!debug.definitions.values().any(|&it| it == inner));
}

#[test]
fn a_debugger_gets_the_lines_of_the_text_that_it_shows() {
    let line = |source: &str| {
        let module = module(DebugInfo::Source, source);
        let debug = module.debug.as_ref().unwrap();
        debug.spans[debug.sites[first(&module, Op::IMul)].span.unwrap()].bounds[0]
    };
    assert_eq!([line(&SHADER.replace(" \"other\"", "")), line(SHADER)], [10, 70]);
}
