//! Writes out each iteration of a loop whose trips can be counted.
//!
//! ```text
//! loop (%i = 0) {
//!   break unless %i < 2             call @f(0)
//!   call @f(%i)               =>    call @f(1)
//! } continuing { repeat %i + 1 }
//! ```
//!
//! That happens where it makes the code no larger. At `-O` it also happens, within a budget, where
//! the source asks for it, or where it leaves a local array with only constant indices, so that the
//! array can become values. So it does where a counter picks lanes, if `dynamic-indexing` would make
//! selects of that. `DontUnroll` is obeyed, and the report says why an `Unroll` was not.

use lapidary_ir::control::HINT_POSITION;
use lapidary_ir::grammar::{LoopControl, StorageClass};
use lapidary_ir::{Builder, Control, MAX_NESTING, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::relay::relay_breaks;
use lapidary_analysis::addresses::root;
use lapidary_analysis::loops::{self, Loop};
use lapidary_analysis::outline::Contents;
use lapidary_analysis::size::words;
use lapidary_options::Level;
use lapidary_pass::Context;
use lapidary_pass::{Body, KeptLoop, Pass, Result, Rolled};

pub static PASS: Pass = Pass {
    name: "unroll-loops",
    summary: "Unroll the loops that ask for it, shrink by it, or index a local array",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

const MAX_TRIPS: u32 = 64;
/// How many words one loop may grow to.
const MAX_WORDS: u64 = 2000;
/// How many words all loops together may add, for each value that the module came with,
const WORDS_PER_VALUE: u64 = 1;
/// and whatever its size.
const SPARE_WORDS: u64 = 100;

/// The trips of a loop that is to be unrolled, or why it is not.
type Choice = Result<u32, Rolled>;

/// What is known of a loop before any is unrolled.
#[derive(Clone, Default)]
struct Weight {
    /// The words of its own instructions, and of those that would not fold in a copy.
    words: u64,
    kept: u64,
    /// Those of the latter that come before its test, and so run once more than the rest.
    early: u64,
    /// The local arrays that its counters index, each with the words of an access that folds only if
    /// the array becomes values.
    arrays: SmallVec<[(Value, u64); 2]>,
    /// Whether they pick a lane of a vector.
    picks_lanes: bool,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let mut budget = match cx.mode.level {
        Level::Size => 0,
        _ => cx.original_size as u64 * WORDS_PER_VALUE + SPARE_WORDS,
    };
    for func in cx.functions(module) {
        if !cx.outlines.of(module, func).has(Contents::LOOP) {
            continue;
        }
        let loops = loops::find(module, &module.functions[func].body);
        if loops.iter().all(|it| it.test.is_none()) && !cx.is_recording {
            continue;
        }
        let mut body = std::mem::take(&mut module.functions[func].body);
        let (weights, mut stuck) = weigh(module, &body, &loops);
        let (stuck_before, budget_before) = (stuck.len(), budget);
        let mut choices = choose(module, cx, &body, &loops, &weights, &mut stuck, &mut budget);
        // An array that one loop leaves in memory is no reason to unroll another.
        if stuck.len() > stuck_before {
            budget = budget_before;
            choices = choose(module, cx, &body, &loops, &weights, &mut stuck, &mut budget);
        }
        let settle = |(choice, found): (Choice, &Loop)| {
            let opener = body[found.start];
            if let Err(reason) = choice
                && cx.is_recording
                && has_hint(module, opener, LoopControl::Unroll)
            {
                cx.report.kept_loops.push(KeptLoop { opener, reason });
            }
            choice.ok().filter(|_| cx.spend(&PASS, "unroll", module, opener))
        };
        let trips: Vec<_> = choices.into_iter().zip(&loops).map(settle).collect();
        if trips.iter().any(Option::is_some) {
            body = rewrite(module, &body, &loops, &trips);
            cx.revisit(module, func);
        }
        module.functions[func].body = body;
    }
    Ok(())
}

/// Also gives the local arrays that no unrolling can free.
fn weigh(module: &Module, body: &[Value], loops: &[Loop]) -> (Vec<Weight>, FxHashSet<Value>) {
    let (mut weights, mut stuck) = (vec![Weight::default(); loops.len()], FxHashSet::default());
    // The values that follow from counters, each with the loops of those.
    let mut counted = FxHashMap::<Value, SmallVec<[usize; 2]>>::default();
    // A table of constants is as good in memory.
    let stores = body.iter().filter(|&&inst| module[inst].op == Op::Store);
    let written: FxHashSet<_> =
        stores.map(|&store| root(module, module.operands(store)[0])).collect();
    let (mut started, mut innermost) = (0, None);
    for (position, &inst) in body.iter().enumerate() {
        if let Some(found) = loops.get(started).filter(|it| it.start == position) {
            for counter in found.counters(module, body).0.iter().filter(|_| found.test.is_some()) {
                counted.insert(counter.param, [started][..].into());
            }
            (innermost, started) = (Some(started), started + 1);
        }
        let (op, operands) = (module[inst].op, module.operands(inst));
        let is_array = op == Op::Access
            && module[root(module, inst)].op == Op::Local
            && written.contains(&root(module, inst));
        for &at in lane_index(module, inst).and_then(|it| counted.get(&it)).into_iter().flatten() {
            weights[at].picks_lanes = true;
        }
        let mut sources = None::<SmallVec<[usize; 2]>>;
        if is_array || (op.is_arithmetic() && innermost.is_some()) {
            let variable =
                operands[is_array.into()..].iter().filter(|&&it| !module[it].op.is_constant());
            sources =
                variable.map(|it| counted.get(it)).try_fold(SmallVec::new(), |mut all, more| {
                    all.extend(
                        more?.iter().copied().filter(|it| !all.contains(it)).collect::<Vec<_>>(),
                    );
                    Some(all)
                });
        }
        match &sources {
            Some(sources) if is_array => {
                let is_own = |at| sources[..] == [at] && innermost == Some(at);
                for &at in sources {
                    let words = if is_own(at) { words(module, inst) } else { 0 };
                    weights[at].arrays.push((root(module, inst), words));
                }
            }
            None if is_array => _ = stuck.insert(root(module, inst)),
            _ => {}
        }
        let Some(at) = innermost else { continue };
        let found = &loops[at];
        let is_frame =
            [found.start, found.continuing - 1, found.continuing, found.end - 1, found.end]
                .contains(&position);
        let folds = is_frame
            || found.test == Some(position)
            || sources.as_ref().is_some_and(|it| it[..] == [at]);
        weights[at].words += words(module, inst);
        let kept = if folds { 0 } else { words(module, inst) };
        weights[at].kept += kept;
        weights[at].early += if Some(position) < found.test { kept } else { 0 };
        counted.extend(sources.filter(|_| !is_array).map(|sources| (inst, sources)));
        if position == found.end {
            innermost = found.outer;
        }
    }
    (weights, stuck)
}

/// The index with which an instruction picks a lane of a vector that may lie in a register.
fn lane_index(module: &Module, inst: Value) -> Option<Value> {
    use StorageClass as S;
    let (&last, before) = module.operands(inst).split_last()?;
    let is_lane = match (module[inst].op, before) {
        (Op::ExtractDynamic | Op::InsertDynamic, _) => true,
        (Op::Access, &[base, ref path @ ..]) => {
            let member = |ty, &index: &Value| {
                module.types.member(ty, module.bits(index).unwrap_or(0) as u32)
            };
            let class = module.types.storage_class(module[base].ty)?;
            let whole = path.iter().try_fold(module.pointee(base)?, member)?;
            matches!(
                class,
                S::Function | S::Private | S::Input | S::Output | S::PushConstant | S::Uniform
            ) && module.types.shape(whole).lanes > 1
        }
        _ => false,
    };
    is_lane.then_some(last)
}

fn has_hint(module: &Module, opener: Value, hint: LoopControl) -> bool {
    let hints = module.operands(module.operands(opener)[HINT_POSITION]);
    module.word(hints[0]).is_some_and(|hints| hints & hint.0 != 0)
}

/// Decides on each loop, the inner ones first.
fn choose(
    module: &mut Module,
    cx: &Context,
    body: &[Value],
    loops: &[Loop],
    weights: &[Weight],
    stuck: &mut FxHashSet<Value>,
    budget: &mut u64,
) -> Vec<Choice> {
    let mut chosen = vec![Err(Rolled::Uncounted); loops.len()];
    let mut weights = weights.to_vec();
    for (at, found) in loops.iter().enumerate().rev() {
        let Weight { mut words, mut kept, early, ref arrays, picks_lanes } = weights[at];
        kept += arrays.iter().filter(|it| stuck.contains(&it.0)).map(|it| it.1).sum::<u64>();
        let is_wanted = has_hint(module, body[found.start], LoopControl::Unroll)
            || arrays.iter().any(|it| !stuck.contains(&it.0))
            || picks_lanes && cx.options().lower.dynamic_indexing.is_some();
        let room = if is_wanted { (words + *budget).min(MAX_WORDS) } else { words };
        let unrolled = |trips: u32| u64::from(trips) * kept + early;
        let fitting = room.checked_sub(early).map(|room| room / kept.max(1));
        let no_room = match fitting.unwrap_or(0) {
            copies if copies < MAX_TRIPS.into() => Rolled::TooLarge { words: kept, copies },
            _ => Rolled::TooManyTrips { limit: MAX_TRIPS },
        };
        chosen[at] = test_of(module, cx, body, found).and_then(|test| {
            let limit = fitting.ok_or(no_room)?.min(MAX_TRIPS.into()) as u32;
            found.counters(module, body).trips(module, &cx.folder(), test, limit).ok_or(no_room)
        });
        match chosen[at] {
            Ok(trips) => {
                *budget -= unrolled(trips).saturating_sub(words);
                words = unrolled(trips);
            }
            Err(_) => stuck.extend(arrays.iter().map(|it| it.0)),
        }
        if let Some(outer) = found.outer {
            weights[outer].words += words;
            weights[outer].kept += words;
            weights[outer].early += if Some(found.start) < loops[outer].test { words } else { 0 };
        }
    }
    chosen
}

/// The exit that counts a loop's trips, if the loop has a shape that can be unrolled.
fn test_of(module: &Module, cx: &Context, body: &[Value], found: &Loop) -> Result<Value, Rolled> {
    let (opener, test) = (body[found.start], found.test.ok_or(Rolled::Uncounted)?);
    // Copies of a break carry different values, so a phi must be able to choose them.
    let may_choose =
        |&param: &Value| found.breaks == 1 || cx.is_selectable(module, module[param].ty);
    // Each `continue` needs a block to leave.
    let may_unroll = !has_hint(module, opener, LoopControl::DontUnroll)
        && module.params(module.operands(opener)[0]).iter().all(may_choose)
        && found.first_continue.is_some()
        && !found.continues_from_switch
        && found.depth + found.end - found.start < MAX_NESTING;
    may_unroll.then_some(body[test]).ok_or(Rolled::Exits)
}

/// Unrolls each loop that has a number of trips: those that get past its test, or else its back edge.
pub fn rewrite(
    module: &mut Module,
    body: &[Value],
    loops: &[Loop],
    trips: &[Option<u32>],
) -> Vec<Value> {
    let chosen = loops
        .iter()
        .zip(trips)
        .filter_map(|(found, &trips)| Some((body[found.start], (found, trips?))));
    let chosen: FxHashMap<_, _> = chosen.collect();
    let (mut out, mut open) = (Vec::with_capacity(body.len() * 2), Vec::new());
    for &inst in body {
        module.resolve(inst);
        if module[inst].op.opens() {
            open.push(out.len());
        }
        out.push(inst);
        if module[inst].op == Op::End
            && let Some(start) = open.pop()
            && let Some(&(found, trips)) = chosen.get(&out[start])
        {
            let code = out.split_off(start);
            let test = found.test.map(|at| body[at]);
            let first_continue = body[found.first_continue.expect("it was chosen")];
            Unroller { builder: Builder::new(module, &mut out), copies: FxHashMap::default() }
                .unroll(&code, test, first_continue, trips, test.is_none() || found.breaks > 1);
        }
    }
    out
}

struct Unroller<'a> {
    builder: Builder<'a>,
    /// What stands for each value of the loop in the iteration at hand.
    copies: FxHashMap<Value, Value>,
}

impl Unroller<'_> {
    /// Other breaks need a loop to leave, which then runs once.
    fn unroll(
        &mut self,
        code: &[Value],
        test: Option<Value>,
        first_continue: Value,
        trips: u32,
        has_breaks: bool,
    ) {
        let module = &mut *self.builder.module;
        let Some(Control::Loop { end, continuing, head }) = module.control(code[0]) else { return };
        let [once, never] = [(); 2].map(|()| module.add_label(&[]));
        let mut args = module.args(code[0]).to_vec();
        if has_breaks {
            self.builder.control(Control::Loop { end, continuing: never, head: once }, &[]);
        }
        for trip in 0..=trips {
            self.copies.clear();
            self.copies.insert(end, end);
            self.bind(head, &args);
            let mut block = None;
            for &inst in &code[1..code.len() - 1] {
                let module = &*self.builder.module;
                match module.control(inst) {
                    _ if Some(inst) == test && trip < trips => {}
                    _ if Some(inst) == test => {
                        args = self.args(inst);
                        break;
                    }
                    Some(Control::Exit { label }) if label == head => args = self.args(inst),
                    Some(Control::Exit { .. }) if inst == first_continue => {
                        self.bind(continuing, &self.args(inst));
                    }
                    Some(Control::Continuing { label }) if label == continuing => {
                        if let Some((start, label)) = block {
                            self.builder.control(Control::End { label }, &[]);
                            relay_breaks(&mut self.builder, start, end);
                        }
                    }
                    _ => {
                        if inst == first_continue {
                            let end = self.operand(continuing);
                            block = Some((self.builder.body.len(), end));
                            self.builder.control(Control::Block { end }, &[]);
                        }
                        self.copy(inst);
                    }
                }
            }
        }
        if test.is_none() {
            // The last copy always breaks, so this exit is never taken.
            let module = &mut *self.builder.module;
            args = module.params(end).to_vec();
            args.iter_mut().for_each(|arg| *arg = module.undef(module[*arg].ty));
        }
        if has_breaks {
            self.builder.exit(end, &args);
            self.builder.control(Control::Continuing { label: never }, &[]);
            self.builder.exit(once, &[]);
            self.builder.control(Control::End { label: end }, &[]);
        } else {
            let module = &mut *self.builder.module;
            for (param, arg) in module.params(end).to_vec().into_iter().zip(args) {
                module.replace(param, arg);
            }
        }
    }

    fn bind(&mut self, label: Value, args: &[Value]) {
        for (position, &arg) in args.iter().enumerate() {
            let param = self.builder.module.params(label)[position];
            self.builder.module.stand_for(param, arg);
            self.copies.insert(param, arg);
        }
    }

    fn args(&self, edge: Value) -> Vec<Value> {
        self.builder
            .module
            .args(edge)
            .iter()
            .map(|arg| *self.copies.get(arg).unwrap_or(arg))
            .collect()
    }

    fn copy(&mut self, inst: Value) {
        let copy = self.duplicate(inst);
        self.builder.body.push(copy);
    }

    fn duplicate(&mut self, original: Value) -> Value {
        let copy = self.builder.module.duplicate(original);
        let is_label = self.builder.module[original].op == Op::Label;
        for position in 0..self.builder.module.operands(copy).len() {
            let operand = self.builder.module.operands(copy)[position];
            let operand = if is_label { self.duplicate(operand) } else { self.operand(operand) };
            self.builder.module.operands_mut(copy)[position] = operand;
        }
        self.copies.insert(original, copy);
        copy
    }

    /// No exit leaves a loop but to its end, so any other label is copied when it is first met.
    fn operand(&mut self, operand: Value) -> Value {
        match self.copies.get(&operand) {
            Some(&copy) => copy,
            None if self.builder.module[operand].op == Op::Label => self.duplicate(operand),
            None => operand,
        }
    }
}
