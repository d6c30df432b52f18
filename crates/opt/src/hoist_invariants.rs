//! Moves what every iteration computes alike to before its loop.
//!
//! ```text
//! loop {                            %s = sqrt %x
//!   %s = sqrt %x              =>    loop {
//!   call @f(%s)                       call @f(%s)
//! }                                 }
//! ```
//!
//! A hoisted value takes registers for the whole loop, so each loop takes only a few lanes more than
//! it gives up. What could be undefined behaviour moves only if the first iteration is sure to run
//! it. What stands in an `if` or a `switch` stays, since it may seldom run.

use lapidary_ir::{Control, Effect, Flags, Holds, Module, Op, Table, Value};

use crate::sweep::simplify_branches::speculation_cost;
use lapidary_analysis::body::BodyInfo;
use lapidary_analysis::loops::{self, Loop};
use lapidary_analysis::outline::Contents;
use lapidary_pass::Context;
use lapidary_pass::{Body, Pass, Result};

pub static PASS: Pass = Pass {
    name: "hoist-invariants",
    summary: "Move work that does not change out of loops",
    body: Body::Function(run),
    ..Pass::OPTIMISATION
};

/// How many more lanes may be live across a loop.
const SPARE_LANES: i32 = 6;
/// How many loops one instruction may leave.
const MAX_LEVELS: usize = 3;

struct OpenLoop {
    start: usize,
    end: usize,
    spare_lanes: i32,
    /// Whether its first iteration must get to the point at hand.
    is_sure: bool,
    /// The exit that its first iteration is known not to take.
    passed_test: Option<usize>,
}

struct Hoister {
    info: BodyInfo,
    /// In how many loops each value is computed.
    levels: Table<u16>,
    loops: Vec<OpenLoop>,
    /// For each open construct, how many loops nothing in it may leave.
    floors: Vec<usize>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result {
    let mut hoister = None;
    for func in cx.functions(module) {
        if !cx.outlines.of(module, func).has(Contents::LOOP) {
            continue;
        }
        let loops = loops::find(module, &module.functions[func].body);
        let body = std::mem::take(&mut module.functions[func].body);
        let hoister = hoister.get_or_insert_with(|| Hoister {
            info: BodyInfo::new(module),
            levels: module.table(),
            loops: Vec::new(),
            floors: Vec::new(),
        });
        hoister.info.add(module, &body);
        let outermost = loops.iter().filter(|it| it.outer.is_none());
        let (mut loops, mut moves) = (loops.iter(), Vec::new());
        for position in outermost.flat_map(|it| it.start..it.end + 1) {
            let inst = body[position];
            if let Some(control) = module.control(inst) {
                if let Some(found) = (module[inst].op == Op::Loop).then(|| loops.next()).flatten() {
                    hoister.enter(module, cx, &body, found);
                }
                hoister.control(module, position, control);
            } else {
                moves.extend(hoister.place(module, cx, inst).map(|before| (before, position)));
            }
        }
        module.functions[func].body = if moves.is_empty() { body } else { reorder(&body, moves) };
    }
    Ok(())
}

/// Each move is the position of a loop, and that of an instruction to put before it.
fn reorder(body: &[Value], mut moves: Vec<(usize, usize)>) -> Vec<Value> {
    let mut rest: Vec<_> = body.iter().copied().map(Some).collect();
    moves.sort_unstable();
    let (mut out, mut moves) = (Vec::with_capacity(body.len()), moves.into_iter().peekable());
    for position in 0..body.len() {
        while let Some((_, from)) = moves.next_if(|it| it.0 == position) {
            out.extend(rest[from].take());
        }
        out.extend(rest[position]);
    }
    out
}

impl Hoister {
    fn enter(&mut self, module: &mut Module, cx: &Context, body: &[Value], found: &Loop) {
        let counters = found.counters(module, body);
        let passed_test =
            found.test.filter(|&at| counters.takes(module, &cx.folder(), body[at]) == Some(false));
        self.loops.push(OpenLoop {
            start: found.start,
            end: found.end,
            spare_lanes: SPARE_LANES,
            is_sure: true,
            passed_test,
        });
    }

    fn control(&mut self, module: &Module, position: usize, control: Control) {
        let floor = self.floors.last().copied().unwrap_or(0);
        let label = match control {
            Control::If { .. } | Control::Switch { .. } => {
                return self.floors.push(self.loops.len());
            }
            Control::Block { .. } => return self.floors.push(floor),
            Control::Loop { head, .. } => {
                self.floors.push(floor);
                head
            }
            Control::Case { label, .. } | Control::Continuing { label } => label,
            Control::End { label } => {
                self.floors.pop();
                self.loops.pop_if(|it| it.end == position);
                label
            }
            Control::Else => return,
            _ if self.loops.last().is_some_and(|it| it.passed_test == Some(position)) => return,
            _ => return self.doubt(),
        };
        module.params(label).iter().for_each(|&param| self.levels[param] = self.loops.len() as u16);
    }

    /// What follows may not be reached.
    fn doubt(&mut self) {
        self.loops.iter_mut().for_each(|it| it.is_sure = false);
    }

    /// The position of the loop that an instruction is to stand before, if it is to move.
    fn place(&mut self, module: &mut Module, cx: &mut Context, inst: Value) -> Option<usize> {
        let (op, ty, depth) = (module[inst].op, module[inst].ty, self.loops.len());
        self.levels[inst] = depth as u16;
        if op == Op::Call || op.clobbers() {
            self.doubt();
        }
        let floor = self.floors[self.floors.len() - 1].max(depth.saturating_sub(MAX_LEVELS));
        let operands = module.operands(inst);
        let level = operands.iter().map(|&it| self.levels[it].into()).fold(floor, usize::max);
        let may_move = level < depth
            && match op {
                Op::Access => true,
                _ if module.types.holds(ty).intersects(Holds::HANDLE | Holds::OPAQUE) => false,
                Op::Load => cx.memory.accessed(module, inst).is_constant(),
                _ => {
                    op.effect() == Effect::Pure
                        || (op.effect() == Effect::Partial && op.is_arithmetic())
                }
            };
        if !may_move {
            return None;
        }
        let freed =
            operands.iter().filter(|&&it| self.info.uses(it) == 1 && !module[it].op.is_constant());
        let cost = lanes(module, inst) - freed.map(|&it| lanes(module, it)).sum::<i32>();
        let is_safe = speculation_cost(module, inst).is_some();
        let has_room = |it: &&OpenLoop| cost <= it.spare_lanes && (is_safe || it.is_sure);
        let left = self.loops[level..].iter().rev().take_while(has_room).count();
        if left == 0 || !cx.spend(&PASS, "hoist", module, inst) {
            return None;
        }
        let left = &mut self.loops[depth - left..];
        left.iter_mut().for_each(|it| it.spare_lanes -= cost);
        if !left.iter().all(|it| it.is_sure) {
            module[inst].flags -= Flags::NO_WRAP;
        }
        self.levels[inst] = (depth - left.len()) as u16;
        Some(left[0].start)
    }
}

/// About how many registers a value takes. A logical pointer takes none.
fn lanes(module: &Module, value: Value) -> i32 {
    let ty = module[value].ty;
    match (module.types.shape(ty).lanes, module.member_count(ty)) {
        (0, Some(members)) => members.min(64) as i32 * 4,
        (lanes, _) => lanes.into(),
    }
}
