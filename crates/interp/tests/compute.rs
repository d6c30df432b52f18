//! What compute shaders write, against values worked out by hand.

use lapidary_interp::{Binding, Inputs, Kind, Outputs, Place, Scalar, Shader, Stop};

const WORD: Scalar = Scalar { kind: Kind::Unsigned, bits: 32 };

/// Runs `body` in workgroups of four. It has its index in `%id`, and its word of the buffer at `%out`.
fn run(body: &str, workgroups: u32) -> Result<(Inputs, Outputs), Stop> {
    let text = format!(
        "struct $Data [Block] {{ array<u32, stride 4> [Offset(0)] }}
         var @data: StorageBuffer $Data [DescriptorSet(0), Binding(0)]
         var @shared: Workgroup array<u32, 4>
         var @id: Input u32x3 [BuiltIn(GlobalInvocationId)]
         entry GLCompute @main uses @id [LocalSize(4, 1, 1)]
         fn @halve(%x: u32) -> u32 {{
           %odd = iand %x, 1
           %is_odd = ine %odd, 0
           if %is_odd {{ return 99 }}
           %half = ushr %x, 1
           return %half
         }}
         fn @main() {{
           %ids = load @id
           %id = extract %ids, 0
           %out = access @data, 0, %id
           {body}
         }}"
    );
    let module = lapidary_ir::text::parse(&text).unwrap();
    let bytes: Vec<u8> = (10..18u32).flat_map(u32::to_le_bytes).collect();
    let mut inputs = Inputs { size: [workgroups, 1, 1], ..Inputs::default() };
    inputs.buffers.insert(Binding::default(), bytes.into());
    let outputs = Shader::new(&module, &module.entry_points[0]).run(&inputs, 10_000)?;
    Ok((inputs, outputs))
}

/// The first four words of the buffer, which starts as 10, 11, 12, 13, with `?` for undefined.
fn words(body: &str) -> String {
    let (inputs, outputs) = run(body, 1).unwrap();
    assert_eq!(outputs.faults, []);
    let word =
        |index: u64| outputs.read(&inputs, Place::Buffer(Binding::default()), 4 * index, WORD);
    [0, 1, 2, 3].map(|index| word(index).map_or("?".into(), |bits| bits.to_string())).join(" ")
}

fn faults(body: &str) -> Vec<(u32, &'static str)> {
    run(body, 1).unwrap().1.faults.iter().map(|fault| (fault.invocation, fault.cause)).collect()
}

#[test]
fn invocations_leave_a_loop_at_different_times() {
    let body = "%total: u32 = loop (%i = 0, %a = 0, %b = 1) {
                  %more = ule %i, %id
                  break %b unless %more
                } continuing {
                  %next = iadd %i, 1
                  %sum = iadd %a, %b
                  repeat %next, %b, %sum
                }
                store %out, %total";
    assert_eq!(words(body), "1 2 3 5");
}

#[test]
fn a_case_falls_through() {
    let body = "%r: u32 = switch %id {
                  case 1 { fallthrough 7 }
                  default (%from = 0) {
                    %x = iadd %from, 1
                    leave %x
                  }
                  case 3 { leave 30 }
                }
                store %out, %r";
    assert_eq!(words(body), "1 8 1 30");
}

#[test]
fn a_call_returns_early() {
    assert_eq!(words("%x = load %out\n %r = call @halve(%x)\n store %out, %r"), "5 99 6 99");
}

const EXCHANGE: [&str; 2] = [
    "%own = access @shared, %id\n store %own, %id\n",
    "%next = ixor %id, 1\n %other = access @shared, %next\n %x = load %other\n store %out, %x\n",
];

#[test]
fn shared_memory_passes_values_across_a_barrier_only() {
    let barrier = "control_barrier Workgroup, Workgroup, AcquireRelease|WorkgroupMemory\n";
    assert_eq!(words(&EXCHANGE.join(barrier)), "1 0 3 2");
    assert_eq!(words(&EXCHANGE.concat()), "? ? ? ?");
}

#[test]
fn a_read_races_with_a_later_write() {
    let body = "%next = ixor %id, 1\n %p = access @data, 0, %next\n %x = load %p\n store %out, %x";
    assert_eq!(words(body), "? ? ? ?");
}

#[test]
fn unlike_writes_to_one_place_leave_it_undefined() {
    assert_eq!(words("%p = access @data, 0, 0\n store %p, %id"), "? 11 12 13");
    assert_eq!(words("%p = access @data, 0, 0\n store %p, 5"), "5 11 12 13");
}

#[test]
fn atomics_add_up_across_workgroups() {
    let (inputs, outputs) =
        run("%p = access @data, 0, 0\n %old = atomic_iadd %p, Device, 0, %id", 2).unwrap();
    assert_eq!(outputs.read(&inputs, Place::Buffer(Binding::default()), 0, WORD), Some(10 + 28));
}

#[test]
fn subgroup_operations_see_the_active_invocations() {
    let guarded =
        |op: &str| words(&format!("%c = ine %id, 1\n if %c {{\n {op}\n store %out, %r\n }}"));
    assert_eq!(guarded("%r = subgroup_iadd Subgroup, Reduce, %id"), "5 11 5 5");
    assert_eq!(guarded("%r = subgroup_iadd Subgroup, ExclusiveScan, 1u32"), "0 11 1 2");
    assert_eq!(guarded("%r = subgroup_umax Subgroup, ClusteredReduce, %id, 2u32"), "0 11 3 3");
    assert_eq!(guarded("%r = subgroup_shuffle_xor Subgroup, %id, 1"), "? 11 3 2");
    assert_eq!(guarded("%b = subgroup_ballot Subgroup, true\n %r = extract %b, 0"), "13 11 13 13");
}

#[test]
fn an_undefined_value_spreads_only_where_it_matters() {
    let shifted = "%n = imul %id, 16\n %x = shl 1, %n\n";
    assert_eq!(words(&format!("{shifted} store %out, %x")), "1 65536 ? ?");
    assert_eq!(words(&format!("{shifted} %y = iand %x, 0\n store %out, %y")), "0 0 0 0");
    let select = "%c = ult %id, 3\n %y = select %c, 7, %x\n store %out, %y";
    assert_eq!(words(&format!("{shifted} {select}")), "7 7 7 ?");
    assert_eq!(words("var %v: u32\n %x = load %v\n store %out, %x"), "? ? ? ?");
}

#[test]
fn undefined_behaviour_stops_the_invocation_that_has_it() {
    assert_eq!(faults("%x = udiv 1, %id"), [(0, "division by zero")]);
    let beyond = "var %v: array<u32, 3>\n %p = access %v, %id";
    assert_eq!(faults(beyond), [(3, "an index out of range")]);
    let branch = "%n = imul %id, 11\n %x = shl 1, %n\n %c = ieq %x, 0\n if %c { }";
    assert_eq!(faults(branch), [(3, "a branch on an undefined value")]);
    let far = "%i = imul %id, 3\n %p = access @data, 0, %i\n store %p, 0";
    assert_eq!(faults(far), [(3, "an access beyond the end of a buffer")]);
}

#[test]
fn a_parameter_reaches_only_the_descriptors_that_are_bound() {
    let faults = |index: u32| {
        let module = lapidary_ir::text::parse(&format!(
            "var @all: UniformConstant array<sampler, 4096> [DescriptorSet(0), Binding(0)]
             entry GLCompute @main [LocalSize(1, 1, 1)]
             fn @pick(%all: ptr<UniformConstant, array<sampler, 4096>>) {{
               %p = access %all, {index}
               %s = load %p
             }}
             fn @main() {{
               call @pick(@all)
             }}"
        ))
        .unwrap();
        let outputs = Shader::new(&module, &module.entry_points[0]).run(&Inputs::default(), 100);
        Vec::from_iter(outputs.unwrap().faults.iter().map(|fault| fault.cause))
    };
    assert!(faults(63).is_empty());
    assert_eq!(faults(64), ["an index out of range"]);
    assert_eq!(faults(4000), ["an index out of range"]);
}

#[test]
fn a_packed_dot_product_reads_signs() {
    assert_eq!(
        words("%r: u32 = opaque_pure SDot(0x02ff0000u32, 0x05030000u32, #0)\n store %out, %r"),
        "7 7 7 7"
    );
}

#[test]
fn a_dot_product_saturates_by_the_sign_of_its_first_factor() {
    let dot = |code: &str| words(&format!("%r = {code}\n store %out, %r"));
    assert_eq!(dot("udot_acc_sat <2, 3>, <4, 5>, %id"), "23 24 25 26");
    assert_eq!(dot("sudot 0xff, 0xff"), ["4294967041"; 4].join(" "));
    assert_eq!(dot("udot_acc_sat <2, 3>, <4, 5>, -1"), ["4294967295"; 4].join(" "));
    assert_eq!(dot("sdot_acc_sat <2, 3>, <4, 5>, 0x7fffffff"), ["2147483647"; 4].join(" "));
}

#[test]
fn an_endless_loop_meets_the_step_limit() {
    assert_eq!(run("loop { }", 1).err(), Some(Stop::StepLimit));
}

#[test]
fn what_is_not_modelled_is_named() {
    let stop = run("%t: u64 = opaque ReadClockKHR(3u32)", 1).err();
    assert_eq!(stop, Some(Stop::Unmodelled("OpReadClockKHR".into())));
}
