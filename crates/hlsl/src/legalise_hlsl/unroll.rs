//! Unrolls the loops that something illegal depends on, whatever their hints and their size.
//!
//! Those are the loops in its backward slice. Their trips are counted by running them on constants,
//! so a loop may have any shape, so long as constants bound it. One whose bounds come from a loop
//! around it is counted in a later round.

use lapidary_ir::{Builder, Control, Effect, MAX_NESTING, Module, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::leftovers::{self, Fault};
use lapidary_analysis::addresses::root;
use lapidary_analysis::loops::{self, Loop};
use lapidary_opt::propagate_constants::Walk;
use lapidary_opt::unroll_loops;
use lapidary_pass::Context;
use lapidary_pass::Result;

/// SPIR-V's limit on ids, which a function of more instructions would pass.
const MAX_INSTRUCTIONS: usize = 4_194_303;

/// How many instructions a count runs at first. Counting a loop that has no bound uses all that it
/// may, so the limit is tried only when nothing else helps.
const USUAL_INSTRUCTIONS: usize = 1 << 15;

/// Gives whether anything changed.
pub fn run(module: &mut Module, cx: &Context) -> Result<bool> {
    let faults = leftovers::find(module);
    for is_thorough in [false, true] {
        let mut changed = false;
        for faults in faults.chunk_by(|a, b| a.func == b.func) {
            let mut body = std::mem::take(&mut module.functions[faults[0].func].body);
            let mut loops = loops::find(module, &body);
            let trips = choose(module, cx, &body, &loops, faults, is_thorough);
            if trips.iter().any(Option::is_some) {
                check_limits(module, &body, &loops, &trips)?;
                let mut chosen =
                    loops.iter().zip(&trips).filter(|it| it.1.is_some()).map(|it| it.0);
                body = if chosen.any(|it| it.continues_from_switch) {
                    confine_continues(module, body, &loops, &trips)
                } else {
                    // These counts are of whole iterations.
                    loops.iter_mut().for_each(|it| it.test = None);
                    unroll_loops::rewrite(module, &body, &loops, &trips)
                };
                changed = true;
            }
            module.functions[faults[0].func].body = body;
        }
        if changed {
            return Ok(true);
        }
    }
    Ok(false)
}

/// How often each loop in the slice of the faults repeats, where that can be counted.
fn choose(
    module: &mut Module,
    cx: &Context,
    body: &[Value],
    loops: &[Loop],
    faults: &[Fault],
    is_thorough: bool,
) -> Vec<Option<u32>> {
    let inputs = inputs(module, body);
    let mut loop_of = FxHashMap::default();
    for (at, found) in loops.iter().enumerate() {
        let Some(Control::Loop { end, head, .. }) = module.control(body[found.start]) else {
            continue;
        };
        loop_of.extend([(end, at), (head, at)]);
    }
    let (mut trips, mut is_counted) = (vec![None; loops.len()], vec![false; loops.len()]);
    let (mut seen, mut work) =
        (FxHashSet::default(), Vec::from_iter(faults.iter().map(|it| it.value)));
    let mut spare = if is_thorough { MAX_INSTRUCTIONS } else { 0 };
    while let Some(value) = work.pop() {
        if !seen.insert(value) {
            continue;
        } else if let Some(&at) = loop_of.get(&value) {
            if !std::mem::replace(&mut is_counted[at], true) {
                let mut budget = spare + USUAL_INSTRUCTIONS;
                trips[at] = count(module, cx, body, &loops[at], &mut budget);
                spare = spare.min(budget);
            }
            // What bounds a loop matters only if it is not known yet.
            work.extend(trips[at].is_none().then(|| module.operands(body[loops[at].start])[0]));
            if trips[at].is_some() {
                continue;
            }
        }
        let op = module[value].op;
        let is_computed = matches!(op.effect(), Effect::Pure | Effect::Partial) && !op.is_texture();
        if is_computed
            || (op == Op::Load && module[root(module, module.operands(value)[0])].op == Op::Local)
        {
            work.extend(module.operands(value));
        }
        work.extend(inputs.get(&value).into_iter().flatten());
    }
    trips
}

/// What decides a value apart from its operands: for a parameter its label and arguments, for a
/// label the conditions on the way there, and for a local its indices and what is stored in it.
fn inputs(module: &Module, body: &[Value]) -> FxHashMap<Value, Vec<Value>> {
    let (mut inputs, mut open) = (FxHashMap::<Value, Vec<Value>>::default(), Vec::new());
    for &inst in body {
        let (op, operands) = (module[inst].op, module.operands(inst));
        let mut add = |value, more: &[Value]| inputs.entry(value).or_default().extend(more);
        if matches!(op, Op::Access | Op::Store) && module[root(module, operands[0])].op == Op::Local
        {
            add(root(module, operands[0]), &operands[1..]);
        }
        if let Some((label, args)) = module.edge(inst) {
            module
                .params(label)
                .iter()
                .zip(args)
                .for_each(|(&param, &arg)| add(param, &[label, arg]));
        }
        match module.control(inst) {
            Some(Control::If { end, condition } | Control::Switch { end, selector: condition }) => {
                add(end, &[condition]);
                open.push((end, op));
            }
            Some(Control::Block { end } | Control::Loop { end, .. }) => open.push((end, op)),
            Some(Control::End { .. }) => _ = open.pop(),
            Some(Control::Exit { label } | Control::ExitIf { label, .. }) => {
                add(label, &operands[..usize::from(op != Op::Exit)]);
                // Whether the exit is reached depends on the constructs that it leaves.
                let left =
                    open.iter().rev().take_while(|&&(end, op)| end != label && op != Op::Loop);
                left.for_each(|&(end, _)| add(label, &[end]));
            }
            _ => {}
        }
    }
    inputs
}

/// How often a loop takes its back edge at most, if that shows within so many instructions.
fn count(
    module: &mut Module,
    cx: &Context,
    body: &[Value],
    found: &Loop,
    budget: &mut usize,
) -> Option<u32> {
    found.first_continue?;
    let (code, back_edge) = (&body[found.start..found.end - 1], body[found.end - 1]);
    let params = module.params(module.edge(back_edge)?.0).to_vec();
    let known = |module: &Module, walk: &Walk, edge| -> Vec<_> {
        let pairs = params.iter().zip(module.args(edge));
        pairs.filter_map(|(&param, &arg)| Some((param, walk.constant(module, arg)?))).collect()
    };
    let mut constants = known(module, &Walk::default(), code[0]);
    for trips in 0.. {
        *budget = budget.checked_sub(code.len())?;
        let mut walk = Walk::assuming(constants.iter().copied());
        for &inst in code {
            walk.step(module, cx, inst);
            let constant = move_members(module, &walk, inst);
            walk.constants.extend(constant.map(|constant| (inst, constant)));
        }
        if !walk.is_reached {
            return Some(trips);
        }
        let next = known(module, &walk, back_edge);
        if std::mem::replace(&mut constants, next) == constants {
            break;
        }
    }
    None
}

/// The constant that an instruction takes out of a constant or puts together, for a counter that is a vector.
fn move_members(module: &mut Module, walk: &Walk, inst: Value) -> Option<Value> {
    let (op, ty) = (module[inst].op, module[inst].ty);
    if !matches!(op, Op::Extract | Op::Insert | Op::Construct) {
        return None;
    }
    let known = |&it: &Value| module.word(it).map_or(walk.constant(module, it), |_| Some(it));
    let operands: Vec<_> = module.operands(inst).iter().map(known).collect::<Option<_>>()?;
    match (op, &operands[..]) {
        (Op::Extract, [whole, path @ ..]) => path
            .iter()
            .try_fold(*whole, |whole, &at| module.constant_member(whole, module.word(at)?)),
        (Op::Insert, &[member, whole, at]) => {
            let mut members = module.operands(whole).to_vec();
            *members.get_mut(module.word(at)? as usize)? = member;
            Some(module.composite(ty, &members))
        }
        (Op::Construct, members) if module.member_count(ty) == Some(members.len() as u32) => {
            Some(module.composite(ty, members))
        }
        _ => None,
    }
}

fn check_limits(module: &Module, body: &[Value], loops: &[Loop], trips: &[Option<u32>]) -> Result {
    // How many instructions each loop gains, and last the function.
    let mut growth = vec![0usize; loops.len() + 1];
    for (at, found) in loops.iter().enumerate().rev() {
        let copy = growth[at].saturating_add(found.end - found.start);
        let gain = copy.saturating_mul(trips[at].unwrap_or(0) as usize).saturating_add(growth[at]);
        let outer = &mut growth[found.outer.unwrap_or(loops.len())];
        *outer = outer.saturating_add(gain);
    }
    if growth[loops.len()].saturating_add(body.len()) > MAX_INSTRUCTIONS {
        return Err(format!(
            "the loops that must be unrolled would take more than {MAX_INSTRUCTIONS} ids"
        ));
    }
    // A copy of a loop's body may lie in one construct more than the body did.
    let (mut depth, mut open) = (0, Vec::new());
    for &inst in body {
        match module[inst].op {
            op if op.opens() => {
                open.push(depth);
                depth += if op == Op::Loop { 2 } else { 1 };
            }
            Op::End => depth = open.pop().expect("the body verifies"),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(format!(
                "the loops that must be unrolled would nest more than {MAX_NESTING} deep"
            ));
        }
    }
    Ok(())
}

/// Leaves each chosen loop that continues from a `switch` one `continue`, at its top level.
///
/// A copy of an iteration is a block, which no exit from a `switch` can leave. So the code from the
/// first `continue` on goes into a loop that runs once, and says at its end whether to break.
fn confine_continues(
    module: &mut Module,
    body: Vec<Value>,
    loops: &[Loop],
    trips: &[Option<u32>],
) -> Vec<Value> {
    let (mut out, mut done) = (Vec::new(), 0);
    for (found, _) in
        loops.iter().zip(trips).filter(|it| it.0.continues_from_switch && it.1.is_some())
    {
        // One that lies in another waits for the next round.
        let Some(first) = found.first_continue.filter(|&first| first >= done) else { continue };
        let Some(Control::Loop { end, continuing, .. }) = module.control(body[found.start]) else {
            continue;
        };
        let types = |label| Vec::from_iter(module.params(label).iter().map(|&it| module[it].ty));
        let (results, carried) = (types(end), types(continuing));
        let inner = module.add_label(&[&[Type::BOOL], &results[..], &carried[..]].concat());
        let [head, never] = [(); 2].map(|()| module.add_label(&[]));

        out.extend(&body[done..first]);
        let mut builder = Builder::new(module, &mut out);
        builder.control(Control::Loop { end: inner, continuing: never, head }, &[]);
        for &inst in &body[first..found.continuing] {
            let module = &mut *builder.module;
            if let Some((label, args)) =
                module.edge(inst).filter(|it| it.0 == end || it.0 == continuing)
            {
                let (args, breaks) = (args.to_vec(), label == end);
                let unused = if breaks { &carried } else { &results };
                let unused: Vec<_> = unused.iter().map(|&ty| module.undef(ty)).collect();
                let (to_end, to_continuing) = if breaks { (args, unused) } else { (unused, args) };
                let position = module[inst].op.label_position().expect("it is an edge");
                let more = [vec![inner, module.boolean(breaks)], to_end, to_continuing].concat();
                module.retain_operands(inst, |at| at < position);
                module.extend_operands(inst, more);
            }
            builder.body.push(inst);
        }
        builder.control(Control::Continuing { label: never }, &[]);
        builder.exit(head, &[]);
        builder.control(Control::End { label: inner }, &[]);
        let params = builder.module.params(inner).to_vec();
        let (to_end, to_continuing) = params[1..].split_at(results.len());
        builder.control(Control::ExitIf { label: end, condition: params[0], when: true }, to_end);
        builder.exit(continuing, to_continuing);
        done = found.continuing;
    }
    out.extend(&body[done..]);
    out
}
