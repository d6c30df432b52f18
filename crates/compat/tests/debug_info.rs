//! What a debugger is told after `-O`, from words to words.

use lapidary_compat::SpirvOpt;
use lapidary_ir::debug::{
    DebugInfo, Event, FORWARD_REFERENCES, Mark, Operand, Record, RecordId, Site, Span, kind,
};
use lapidary_ir::{Module, Op, Type, Value, text};

const PRELUDE: &str = "
    capability Shader
    extension \"SPV_KHR_non_semantic_info\"
    struct $Pair { u32, u32 }
    var @in: Input u32
    var @out: Output u32
    entry Vertex @main uses @in, @out
";

/// Makes each function a scope, each local a variable, and each instruction a line: 100 and up in
/// the first function, 200 in the second.
fn with_debug_info(mut module: Module) -> Module {
    const SOURCE: u32 = 35;
    const FUNCTION: u32 = 20;
    let ops = |body: &[Value]| body.iter().map(|&it| (it, module[it].op)).collect::<Vec<_>>();
    let functions: Vec<_> = module.functions.values().map(|it| (it.value, ops(&it.body))).collect();
    let mut debug = DebugInfo::default();
    debug.set = "NonSemantic.Shader.DebugInfo.100".into();
    let mut record = |debug: &mut DebugInfo, kind, named: Option<Value>| {
        let name = named.and_then(|it| module.bytes(module.names[it]?)).map(<[u8]>::to_vec);
        let operands = name.map(|name| Operand::Value(module.string(&name))).into_iter().collect();
        debug.records.push(Record { kind, operands, is_derived: false })
    };
    let [source, expression] =
        [SOURCE, kind::EXPRESSION].map(|kind| record(&mut debug, kind, None));
    for (hundreds, (function, body)) in (1..).zip(functions) {
        let scope = Some(record(&mut debug, FUNCTION, Some(function)));
        for (line, (inst, op)) in (100 * hundreds..).zip(body) {
            let span = Some(debug.spans.push(Span { source, bounds: [line, line, 0, 0] }));
            let site = Site { scope, inlined_at: None, span };
            debug.sites[inst] = site;
            if op == Op::Local {
                let variable = record(&mut debug, kind::LOCAL_VARIABLE, Some(inst));
                let (event, path, home) = (Event::Declared, Default::default(), Some(inst));
                let mark = Mark {
                    event,
                    variable,
                    expression,
                    path,
                    home,
                    value: None,
                    ty: Type::VOID,
                    site,
                };
                debug.marks[inst].push(mark);
            }
        }
    }
    module.debug = Some(Box::new(debug));
    module
}

fn optimised(module: &Module) -> Module {
    let mut request = SpirvOpt::default();
    request.options.verify = true;
    request.add("--inline-entry-points-exhaustive").and(request.add("-O")).unwrap();
    let words = lapidary_spirv::write(module).unwrap();
    let words = request.run(&words, |note| panic!("{note:?}")).unwrap();
    lapidary_spirv::read(&words).unwrap().module
}

/// The instructions that have effects or arithmetic with their sites, and what is said of variables.
fn story(source: &str) -> Vec<String> {
    let plain = text::parse(&[PRELUDE, source].concat()).unwrap();
    let module = optimised(&with_debug_info(plain.clone()));
    assert_eq!(text::print(&module), text::print(&optimised(&plain)));

    let debug = module.debug.as_ref().unwrap();
    let name = |record: RecordId| match debug.records[record].operands[0] {
        Operand::Value(name) => String::from_utf8_lossy(module.bytes(name).unwrap()),
        other => panic!("{other:?}"),
    };
    let mut story = Vec::new();
    let function = module.functions.values().next().unwrap();
    for &inst in [function.value].iter().chain(&function.body) {
        if let (Op::Store | Op::IAdd | Op::IMul, site) = (module[inst].op, debug.sites[inst]) {
            let line = debug.spans[site.span.unwrap()].bounds[0];
            let mut step =
                format!("{} at {}:{line}", module[inst].op.name(), name(site.scope.unwrap()));
            let mut next = site.inlined_at;
            while let Some(link) = next.take() {
                let operands = &debug.records[link].operands;
                let [Operand::Number(line), Operand::Record(caller)] = operands[..2] else {
                    panic!()
                };
                step += &format!(" < {}:{line}", name(caller));
                if let Some(&Operand::Record(outer)) = operands.get(2) {
                    next = Some(outer);
                }
            }
            story.push(step);
        }
        for mark in &debug.marks[inst] {
            let value = mark
                .value
                .map(|it| module.bits(it).map_or(module[it].op.name().into(), |it| it.to_string()));
            match (mark.event, mark.home, value) {
                (Event::Declared, ..) => {
                    story.push(format!("{} is in memory", name(mark.variable)))
                }
                (_, None, Some(value)) => {
                    story.push(format!("{}{:?} = {value}", name(mark.variable), mark.path))
                }
                _ => {}
            }
        }
    }
    story
}

#[test]
fn a_variable_has_its_values_through_a_loop() {
    let story = story(
        "fn @main() {
          var %sum: u32
          store %sum, 3
          loop {
            %0 = load %sum
            %1 = load @in
            %2 = ult %0, %1
            break unless %2
            %3 = imul %0, %0
            store %sum, %3
          }
          %4 = load %sum
          store @out, %4
        }",
    );
    assert_eq!(
        story,
        [
            "sum[] = 3",
            "sum[] = param",
            "imul at main:107",
            "sum[] = imul",
            "sum[] = param",
            "store at main:114"
        ]
    );
}

#[test]
fn each_inlined_copy_has_its_own_chain_and_values() {
    let story = story(
        "fn @main() {
          %0 = load @in
          %1 = call @outer(%0)
          %2 = call @outer(%1)
          store @out, %2
        }
        fn @outer(%x: u32) -> u32 {
          %0 = call @inner(%x)
          return %0
        }
        fn @inner(%x: u32) -> u32 {
          var %t: u32
          %0 = imul %x, %x
          store %t, %0
          %1 = load %t
          return %1
        }",
    );
    let [first, second] =
        [101, 102].map(|line| format!("imul at inner:301 < outer:200 < main:{line}"));
    assert_eq!(story, [&first, "t[] = imul", &second, "t[] = imul", "store at main:103"]);
}

#[test]
fn members_get_values_and_what_stays_in_memory_is_declared() {
    let story = story(
        "fn @main() {
          var %pair: $Pair
          %0 = access %pair, 1
          store %0, 5
          var %table: array<u32, 4>
          %i = load @in
          %1 = access %table, %i
          store %1, 6
          %2 = access %table, 0
          %3 = load %2
          store @out, %3
        }",
    );
    assert_eq!(
        story,
        ["pair[1] = 5", "table is in memory", "store at main:106", "store at main:109"]
    );
}

#[test]
fn a_store_that_never_runs_gives_no_value() {
    let story = story(
        "fn @main() {
          var %t: u32
          store %t, 1
          if false {
            store %t, 2
          }
          store @out, 3
        }",
    );
    assert!(story[0] == "t[] = 1" && !story.contains(&"t[] = 2".into()), "{story:?}");
}

#[test]
fn a_record_that_names_a_later_one_brings_its_extension() {
    let mut module = with_debug_info(text::parse(&[PRELUDE, "fn @main() {}"].concat()).unwrap());
    let is_declared = |module: &Module| {
        let written = lapidary_spirv::read(&lapidary_spirv::write(module).unwrap()).unwrap();
        written.module.header.extensions.iter().any(|name| name == FORWARD_REFERENCES)
    };
    assert!(!is_declared(&module));
    let later = Operand::Record(RecordId::at(1));
    module.debug.as_mut().unwrap().records[RecordId::at(0)].operands.push(later);
    assert!(is_declared(&module));
}

#[test]
fn compaction_keeps_all_that_a_debugger_is_told() {
    let source = "
        fn @twice(%x: u32) -> u32 {
          var %y: u32
          %sum = iadd %x, %x
          store %y, %sum
          %result = load %y
          return %result
        }
        fn @main() {
          %x = load @in
          %y = call @twice(%x)
          store @out, %y
        }";
    let mut module = with_debug_info(text::parse(&[PRELUDE, source].concat()).unwrap());
    lapidary_passes::run(&mut module, &Default::default()).unwrap();
    let (count, words) = (module.value_count(), lapidary_spirv::write(&module).unwrap());
    module.compact();
    assert!(module.value_count() < count && lapidary_spirv::write(&module).unwrap() == words);
}
