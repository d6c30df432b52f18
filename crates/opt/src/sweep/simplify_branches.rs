//! Gives an `if` that must stay its smallest form.
//!
//! ```text
//! %r: f32 = if %c {
//!   %a = fneg %x              %a = fneg %x
//!   yield %a            =>    %r = select %c, %a, %x
//! } else {
//!   yield %x
//! }
//! ```
//!
//! - What both arms start with is done once, before them.
//! - Small arms that are safe to run anyway become selects.
//! - An arm that is only an exit becomes a conditional exit.
//! - If one arm never reaches the end, the other's code moves behind it.
//! - A block with one early exit becomes an `if`.
//!
//! No instruction that depends on which invocations run it ever gets other company.

use lapidary_ir::control::HINT_POSITION;
use lapidary_ir::grammar::{Decoration, SelectionControl, StorageClass};
use lapidary_ir::{Class, Control, Effect, Flags, Module, Op, Type, Value};
use smallvec::SmallVec;

use super::Sweep;
use super::flow::{Ending, Frame};
use super::number_values::are_alike;
use super::part::{Part, Parts, alone};
use lapidary_analysis::addresses::fixed_member;
use lapidary_analysis::places::descriptor_levels;
use lapidary_pass::Pass;

pub static PASS: Pass = Pass {
    name: "simplify-branches",
    summary: "Turn small ifs into selects and conditional exits, and merge equal arms",
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::SIMPLIFY_BRANCHES);

/// How much work both arms together may do and still be run always, in cheap instructions.
const MAX_SPECULATED: u32 = 8;

impl Sweep<'_, '_> {
    /// Simplifies a construct that has just ended. `end` is its marker, which is not written yet.
    pub fn simplify_construct(&mut self, frame: &mut Frame, end: Value) -> Ending {
        let was_block = self.module[self.out[frame.start]].op == Op::Block;
        if was_block {
            self.block_to_if(frame);
        }
        if self.module[self.out[frame.start]].op != Op::If {
            return Ending::Kept;
        }
        let terminators = [self.out[frame.divider - 1], self.out[self.out.len() - 1]];
        match frame.exits[..] {
            [a, b] if [a, b] == terminators => {
                self.hoist_common_start(frame);
                let ending = self.flatten(frame);
                // The rules that counted uses before these two steps may now apply.
                if was_block && ending == Ending::Dissolved {
                    self.revisit();
                }
                ending
            }
            [only] if terminators.contains(&only) => self.move_survivor_out(frame, only, end),
            _ => Ending::Kept,
        }
    }

    /// The position of the first instruction at or after `position` that is not a gap.
    fn live_from(&self, position: usize) -> usize {
        position
            + self.out[position..]
                .iter()
                .take_while(|&&it| self.module[it].op == Op::Removed)
                .count()
    }

    fn hoist_common_start(&mut self, frame: &mut Frame) {
        let mut in_else = frame.divider;
        loop {
            let in_then = self.live_from(frame.start + 1);
            in_else = self.live_from(in_else + 1);
            let (a, b) = (self.out[in_then], self.out[in_else]);
            [a, b].into_iter().for_each(|inst| self.module.resolve(inst));
            let may_move = match self.module[a].op {
                Op::Load | Op::Store => !self.cx.memory.accessed(self.module, a).is_observable(),
                Op::Access if needs_uniform_index(self.module, a) => false,
                op => matches!(op.effect(), Effect::Pure | Effect::Partial),
            };
            let is_plain = !self.module[a].flags.contains(Flags::DECORATED)
                && !self.module.types.holds(self.module[a].ty).intersects(self.cx.storage_only);
            if !may_move
                || !is_plain
                || !are_alike(self.module, a, b)
                || !self.spend(&PASS, "equal-arms", b)
            {
                return;
            }
            self.module.merge(b, a);
            self.replace(b, a);
            self.has_gaps = true;
            self.defined_in[a] = self.scopes.outside();
            self.out.swap(frame.start, in_then);
            frame.start = in_then;
        }
    }

    fn flatten(&mut self, frame: &Frame) -> Ending {
        let (module, opener) = (&*self.module, self.out[frame.start]);
        let hint = module.word(module.operands(opener)[HINT_POSITION]).unwrap_or(0);
        let arms = self.out[frame.start + 1..frame.divider - 1]
            .iter()
            .chain(&self.out[frame.divider + 1..self.out.len() - 1]);
        let mut costs = arms.map(|&inst| speculation_cost(module, inst));
        let cost =
            costs.try_fold(0, |sum, cost| Some(sum + cost?).filter(|&sum| sum <= MAX_SPECULATED));
        let params = SmallVec::<[Value; 8]>::from(module.params(frame.end));
        let may_select = |&param: &Value| {
            self.is_selectable(param) && module.types.shape(module[param].ty).class != Class::Other
        };
        if cost.is_none()
            || hint & SelectionControl::DontFlatten.0 != 0
            || !params.iter().all(may_select)
            || !self.spend(&PASS, "select", opener)
        {
            return Ending::Kept;
        }
        let condition = self.module.resolved(self.module.operands(opener)[1]);
        let [yes, no] =
            [0, 1].map(|arm| SmallVec::<[Value; 8]>::from(self.module.args(frame.exits[arm])));
        for marker in [opener, frame.exits[0], self.out[frame.divider], frame.exits[1]] {
            self.withdraw(marker);
        }
        // Both arms are simplified again, where they now stand.
        let tail = self.out.split_off(frame.start);
        self.scopes.pass(Control::End { label: frame.end });
        for inst in tail {
            if self.module[inst].op != Op::Removed {
                self.module[inst].flags -= Flags::NO_WRAP;
                self.module.resolve(inst);
                self.emit(inst);
            }
        }
        for (position, &param) in params.iter().enumerate() {
            let [yes, no] = [yes[position], no[position]].map(|arg| self.module.resolved(arg));
            let value = self.select(condition, yes, no, param);
            self.info.add_uses(yes, -1);
            self.info.add_uses(no, -1);
            self.replace(param, value);
        }
        Ending::Dissolved
    }

    fn select(&mut self, mut condition: Value, yes: Value, no: Value, origin: Value) -> Value {
        let ty = self.module[yes].ty;
        let lanes = self.module.types.shape(ty).lanes;
        if yes == no || self.module[no].op == Op::Undef {
            return yes;
        } else if self.module[yes].op == Op::Undef {
            return no;
        } else if lanes > 1 && self.module.header.version < (1, 4) {
            let mask = self.module.types.vector(Type::BOOL, lanes);
            condition = self.build(Op::Construct, mask, &vec![condition; lanes.into()], origin);
        }
        self.build(Op::Select, ty, &[condition, yes, no], origin)
    }

    /// One arm ends with `exit`, the only way to the end, so its code may as well stand behind that.
    fn move_survivor_out(&mut self, frame: &Frame, exit: Value, end: Value) -> Ending {
        let (opener, marker) = (self.out[frame.start], self.out[frame.divider]);
        let is_then = exit == self.out[frame.divider - 1];
        let (then, otherwise) = (frame.start + 1..frame.divider, frame.divider + 1..self.out.len());
        let (survivor, other) = if is_then { (then, otherwise) } else { (otherwise, then) };
        let leaving = self.out[self.live_from(other.start)];
        let is_bare_exit = self.module[leaving].op == Op::Exit;
        let is_empty =
            self.out[self.live_from(survivor.start)] == exit && self.module.args(exit).is_empty();
        if (is_empty && !is_bare_exit)
            || !self.spend(&PASS, if is_bare_exit { "exit-if" } else { "early-exit" }, opener)
        {
            return Ending::Kept;
        }
        self.forward_args(exit);
        if is_bare_exit {
            let mut operands = self.module.operands(leaving).to_vec();
            operands.insert(0, self.module.operands(opener)[1]);
            self.module[leaving].op = if is_then { Op::ExitUnless } else { Op::ExitIf };
            self.module.set_operands(leaving, &operands);
            self.module.copy_line(opener, leaving);
            let at = self.live_from(other.start);
            self.out.swap(frame.start, at);
            [opener, marker, exit].into_iter().for_each(|inst| self.withdraw(inst));
        } else {
            self.module.retain_args(exit, |_| false);
            self.out.push(end);
            self.out[survivor.start..].rotate_left(survivor.len() - 1);
        }
        // The first arm's values went out of scope at the `else`, and stay so for this sweep.
        if is_then {
            self.scopes.pass(Control::Else);
        }
        self.scopes.dissolve();
        Ending::Dissolved
    }

    /// A block is left once from the top of an arm of its own `if`, or by a conditional exit, and
    /// once at its end. What follows the first can be the other arm.
    fn block_to_if(&mut self, frame: &mut Frame) {
        let (&[early, last], opener) = (&frame.exits[..], self.out[frame.start]) else { return };
        let Some((start, divider, end)) = self.branch_of(frame, early) else { return };
        let arms = [self.out[divider - 1], self.out[end - 1]];
        let is_if = start != end;
        let is_tail = is_if && arms == [early, last];
        let other = if arms[0] == early { divider + 1 } else { start + 1 };
        let passes_by = |sweep: &Self| {
            let first = sweep.out[sweep.live_from(other)];
            sweep.module[first].op == Op::Exit
                && *sweep.module.operands(first) == sweep.module.operands(sweep.out[start])[..1]
                && sweep.module.params(sweep.module.operands(first)[0]).is_empty()
        };
        let fits = match is_tail {
            true => self.module[self.out[self.live_from(end + 1)]].op == Op::Unreachable,
            false => {
                last == self.out[self.out.len() - 1]
                    && (!is_if || (arms.contains(&early) && passes_by(self)))
            }
        };
        let has_own_exits =
            is_if && self.info.has_conditional_exit(self.module.operands(self.out[start])[0]);
        if !fits || has_own_exits || !self.spend(&PASS, "block-to-if", opener) {
            return;
        }
        self.withdraw(opener);
        self.scopes.start_construct_after(self.defined_in[self.out[start]]);
        (frame.start, frame.divider) = (start, divider);
        if is_tail {
            self.out.truncate(end);
        } else if is_if {
            self.withdraw(self.out[self.live_from(other)]);
            self.withdraw(self.out[end]);
            if arms[1] == early {
                let rest = self.out.len() - end;
                self.out[divider..].rotate_right(rest);
                (frame.divider, frame.exits) = (divider + rest, [last, early][..].into());
            }
        } else {
            self.split_conditional_exit(frame, early);
        }
        self.module.operands_mut(self.out[frame.start])[0] = frame.end;
        self.scopes.pass(Control::Else);
    }

    /// The positions of the markers of the `if` at a block's top level that holds `exit` directly.
    /// If the exit is itself at that level, all three are its own.
    fn branch_of(&self, frame: &Frame, exit: Value) -> Option<(usize, usize, usize)> {
        let (mut depth, mut start, mut divider, mut is_inside) = (0, 0, 0, false);
        for (position, &inst) in self.out.iter().enumerate().skip(frame.start + 1) {
            match self.module[inst].op {
                _ if inst == exit && depth == 0 => return Some((position, position, position)),
                _ if inst == exit && depth > 1 => return None,
                _ if inst == exit => is_inside = true,
                op if op.opens() => {
                    start = if depth == 0 { position } else { start };
                    depth += 1;
                }
                Op::Else if depth == 1 => divider = position,
                Op::End if depth == 1 && is_inside => return Some((start, divider, position)),
                Op::End => depth -= 1,
                _ => {}
            }
        }
        None
    }

    /// Makes the conditional exit at the frame's start into an `if`, with all that follows as an arm.
    fn split_conditional_exit(&mut self, frame: &mut Frame, exit: Value) {
        let Some(Control::ExitIf { condition, when, .. }) = self.module.control(exit) else {
            return;
        };
        let opener = self.module.add_control(Control::If { end: frame.end, condition }, &[]);
        let marker = self.module.add_control(Control::Else, &[]);
        self.module.copy_line(exit, opener);
        self.make_unconditional(exit);
        self.out[frame.start] = opener;
        if when {
            self.out.splice(frame.start + 1..frame.start + 1, [exit, marker]);
            frame.divider = frame.start + 2;
        } else {
            frame.divider = self.out.len();
            self.out.extend([marker, exit]);
            frame.exits.reverse();
        }
    }
}

/// Whether an access has an index that must be uniform, which it may be in each arm and not in both.
pub fn needs_uniform_index(module: &Module, access: Value) -> bool {
    let (&base, indices) = module.operands(access).split_first().expect("it has a base");
    let is_pushed = module.types.storage_class(module[base].ty) == Some(StorageClass::PushConstant);
    let count = if is_pushed { indices.len() } else { descriptor_levels(module, base).into() };
    indices.iter().take(count).any(|&index| !module[index].op.is_constant())
}

/// What it costs to run an instruction where it did not, if that is safe.
pub fn speculation_cost(module: &Module, inst: Value) -> Option<u32> {
    let (op, operands) = (module[inst].op, module.operands(inst));
    match op {
        Op::Removed | Op::Extract | Op::Construct | Op::Shuffle | Op::Insert | Op::Bitcast => {
            Some(0)
        }
        Op::Access => is_always_valid(module, inst).then_some(0),
        Op::Load => (operands.len() == 1 && is_always_valid(module, operands[0])).then_some(1),
        Op::UDiv | Op::UMod => module.bits(operands[1]).filter(|&divisor| divisor != 0).map(|_| 2),
        Op::Combine | Op::ImageOf => None,
        _ if op.effect() != Effect::Pure => None,
        _ if op.is_costly() => Some(3),
        _ => Some(1),
    }
}

/// Whether a pointer has constant indices in range, into a variable that needs no descriptor and
/// that nothing else can change.
fn is_always_valid(module: &Module, pointer: Value) -> bool {
    use StorageClass as S;
    let (base, indices) = match (module[pointer].op, module.operands(pointer)) {
        (Op::Access, [base, indices @ ..]) => (*base, indices),
        _ => (pointer, &[][..]),
    };
    let class = module.types.storage_class(module[base].ty);
    let step = |ty, &index: &Value| fixed_member(module, ty, index).map(|member| member.1);
    matches!(class, Some(S::Function | S::Private | S::PushConstant | S::Input))
        && matches!(module[base].op, Op::Local | Op::Global)
        && !module.has_decoration(base, Decoration::Volatile)
        && module.pointee(base).and_then(|ty| indices.iter().try_fold(ty, step)).is_some()
}
