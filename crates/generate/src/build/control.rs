//! Statements, constructs and exits.
//!
//! A construct or function is *uniform* if all invocations go through it together. Only uniform
//! ones enclose it, and only uniform control flow may leave it early.

use lapidary_ir::control::HINT_POSITION;
use lapidary_ir::verify::{Construct, may_exit_to};
use lapidary_ir::{Class, Control, Op, Type, Value};

use super::loops::MOST_TRIPS;
use super::{Generator, Item};

type Statement<G> = fn(&mut G);

pub struct Frame {
    construct: Construct,
    uniform: bool,
    /// How much was in scope outside it.
    outer: usize,
    /// How much a loop's continuing part sees, once there is an exit to it.
    at_first_continue: Option<usize>,
}

impl Generator<'_> {
    pub(super) fn is_uniform(&self) -> bool {
        self.function.open.last().map_or(self.function.uniform, |frame| frame.uniform)
    }

    pub(super) fn statements(&mut self, most: u32) {
        let outer = self.scope.len();
        self.parts(most, |this| {
            let (style, function) = (&this.style, &this.function);
            // Each level of nesting makes the next less likely.
            let nest = 12_u32.saturating_sub(3 * function.open.len() as u32);
            let only = |allowed: bool, weight: u32| if allowed { weight } else { 0 };
            let statements: [(u32, Statement<Self>); _] = [
                (14, Self::observe_something),
                (style.memory, Self::store),
                (style.memory / 2, |this| {
                    let ty = this.any_type();
                    this.local(ty);
                }),
                (style.memory / 10, Self::keep_pointer),
                (style.memory / 10, Self::copy_memory),
                (style.memory / 3, Self::accesses),
                (style.memory / 3, Self::image_accesses),
                (only(!style.fragment, 1), Self::memory_barrier),
                (8, Self::call_something),
                (2, Self::atomic),
                (2, Self::narrow_access),
                (only(this.is_uniform(), 12), Self::cooperate),
                (only(style.minor >= 3 && !style.fragment, 1), Self::subgroup_sum),
                (only(style.fragment, 1), Self::demote),
                (only(!function.open.is_empty(), 8), Self::conditional_exit),
                (nest * 3 / 2, Self::branch),
                (nest / 2, Self::switch),
                (only(function.trips <= MOST_TRIPS / 3, nest), Self::repeat),
                (nest / 3, Self::block),
                (nest / 6, Self::conditional_local),
                (nest / 4, Self::guarded_use),
                (nest / 12, Self::never),
            ];
            this.dice.weighted(&statements)(this);
        });
        self.observe_places(outer, 40);
    }

    fn condition(&mut self, uniform: bool) -> Value {
        if !uniform {
            // One that was tested before may be known here.
            let tested = self.choose(|_, item| match item {
                Item::Tested(condition) => Some(condition),
                _ => None,
            });
            let condition = tested.filter(|_| self.dice.percent(20));
            let condition = self.apart(|this| condition.unwrap_or_else(|| this.value(Type::BOOL)));
            self.offer(Item::Tested(condition));
            return condition;
        }
        let (value, bound) = (self.uniform_value(), self.dice.below(4));
        self.compare(Op::ULt, value, bound.into())
    }

    pub(super) fn chooses_uniform(&mut self) -> bool {
        self.dice.percent(50) && self.is_uniform()
    }

    /// A label with a few parameters, and the keys that tie each to its arguments.
    pub(super) fn label(&mut self, most: u32) -> Value {
        let (keys, types): (Vec<_>, Vec<_>) =
            self.parts(most, |this| (this.dice.next(), this.any_type())).into_iter().unzip();
        let label = self.module.add_label(&types);
        self.keys.extend(self.module.params(label).iter().copied().zip(keys));
        label
    }

    /// Does something for each parameter, with dice that do not depend on which others there are.
    pub(super) fn for_params<T>(
        &mut self,
        params: &[Value],
        mut each: impl FnMut(&mut Self, Value) -> T,
    ) -> Vec<T> {
        let salt = self.dice.next();
        let one =
            |param: &Value| self.with_dice(salt ^ self.keys[param], |this| each(this, *param));
        params.iter().map(one).collect()
    }

    pub(super) fn args(&mut self, label: Value) -> Vec<Value> {
        let params = self.module.params(label).to_vec();
        self.for_params(&params, |this, param| this.value(this.module[param].ty))
    }

    pub(super) fn offer_params(&mut self, label: Value) {
        let params = self.module.params(label).iter();
        self.scope
            .extend(params.filter_map(|param| Some((*self.keys.get(param)?, Item::Value(*param)))));
    }

    pub(super) fn open(&mut self, control: Control, args: &[Value], uniform: bool) {
        let opener = self.builder().control(control, args);
        let (op, end) = (self.module[opener].op, self.module.operands(opener)[0]);
        let continuing = (op == Op::Loop).then(|| self.module.operands(opener)[1]);
        let construct = Construct { op, end, continuing, in_continuing: false };
        let outer = self.scope.len();
        self.function.open.push(Frame { construct, uniform, outer, at_first_continue: None });
        if op != Op::Block && self.dice.percent(10) {
            let word = self.module.literal(self.dice.pick(&[1, 2]));
            let hint = if op == Op::Loop { self.module.list(&[word]) } else { word };
            self.module.operands_mut(opener)[HINT_POSITION] = hint;
        }
    }

    fn innermost(&mut self) -> &mut Frame {
        self.function.open.last_mut().expect("a construct is open")
    }

    /// Ends one region and starts the next.
    fn divide(&mut self, control: Control, args: &[Value]) {
        let outer = self.innermost().outer;
        self.scope.truncate(outer);
        self.builder().control(control, args);
    }

    pub(super) fn close(&mut self) {
        let label = self.innermost().construct.end;
        self.divide(Control::End { label }, &[]);
        self.function.open.pop();
        let params = self.module.params(label).to_vec();
        self.for_params(&params, |this, param| this.perhaps_observe([param]));
    }

    /// An exit with fresh arguments.
    pub(super) fn exit(&mut self, label: Value, condition: Option<(Value, bool)>) {
        let args = self.args(label);
        let mut top_level = self.scope.len();
        for frame in self.function.open.iter_mut().rev() {
            if frame.construct.continuing == Some(label) {
                frame.at_first_continue.get_or_insert(top_level);
            }
            top_level = frame.outer;
        }
        let control = match condition {
            Some((condition, when)) => Control::ExitIf { label, condition, when },
            None => Control::Exit { label },
        };
        self.builder().control(control, &args);
    }

    /// A label that an exit may lead to from here, and whether its construct is uniform.
    fn target(&mut self) -> Option<(Value, bool)> {
        let (open, uniform) = (&self.function.open, self.is_uniform());
        let labels = open.iter().flat_map(|frame| {
            let labels = [Some(frame.construct.end), frame.construct.continuing];
            labels.into_iter().flatten().map(|label| (label, frame.uniform))
        });
        let allowed = (0..).zip(labels).filter(|&(_, (label, needs_uniform))| {
            (uniform || !needs_uniform)
                && may_exit_to(open.iter().rev().map(|frame| frame.construct), label)
        });
        self.dice.choose(allowed)
    }

    fn conditional_exit(&mut self) {
        let Some((label, uniform)) = self.target() else { return };
        let condition = (self.condition(uniform), self.dice.percent(50));
        self.exit(label, Some(condition));
    }

    pub(super) fn leave_function(&mut self) {
        let result = self.function.result.map(|ty| self.value(ty));
        self.inst(Op::Return, Type::VOID, result.as_slice());
    }

    /// Statements, and then an exit to `label` or an earlier way out.
    pub(super) fn region(&mut self, label: Value) {
        self.perhaps(85, |this| this.statements(3));
        if self.perhaps(22, Self::leave_early).flatten().is_none() {
            self.exit(label, None);
        }
    }

    fn in_continuing(&self) -> bool {
        self.function.open.iter().any(|frame| frame.construct.in_continuing)
    }

    fn leave_early(&mut self) -> Option<()> {
        let may_return = !self.in_continuing() && (self.is_uniform() || !self.function.uniform);
        match self.dice.below(10) {
            0 | 1 if may_return && self.style.fragment && !self.style.uniform => {
                let op = if self.style.minor == 6 { Op::Terminate } else { Op::Discard };
                self.inst(op, Type::VOID, &[]);
            }
            0..4 if may_return => self.leave_function(),
            _ => {
                let (label, _) = self.target()?;
                self.exit(label, None);
            }
        }
        Some(())
    }

    /// An `if` with one arm, which runs to its end unless its statements leave it.
    pub(super) fn when(&mut self, condition: Value, arm: impl FnOnce(&mut Self)) {
        let end = self.module.add_label(&[]);
        self.open(Control::If { end, condition }, &[], false);
        arm(self);
        if !self.function.body.last().is_some_and(|&last| self.module[last].op.is_terminator()) {
            self.exit(end, None);
        }
        self.divide(Control::Else, &[]);
        self.exit(end, None);
        self.close();
    }

    fn never(&mut self) {
        let any = self.value(Type::I32);
        let odd = self.with(Op::IOr, any, 1);
        let condition = self.compare(Op::IEq, odd, 0);
        if !self.in_continuing() {
            self.when(condition, |this| _ = this.inst(Op::Unreachable, Type::VOID, &[]));
        }
    }

    fn branch(&mut self) {
        let (uniform, end) = (self.chooses_uniform(), self.label(2));
        let condition = self.condition(uniform);
        self.open(Control::If { end, condition }, &[], uniform);
        let seed = self.dice.next();
        self.with_dice(seed, |this| this.region(end));
        self.divide(Control::Else, &[]);
        let otherwise = |this: &mut Self| match this.dice.percent(15) {
            true => this.nearly_again(seed, |this| this.region(end)),
            false => this.region(end),
        };
        if self.perhaps(60, otherwise).is_none() {
            self.exit(end, None);
        }
        self.close();
    }

    fn block(&mut self) {
        let (uniform, end) = (self.chooses_uniform(), self.label(2));
        self.open(Control::Block { end }, &[], uniform);
        self.statements(2);
        self.region(end);
        self.close();
    }

    fn switch(&mut self) {
        let (uniform, end) = (self.chooses_uniform(), self.label(2));
        let selector = if uniform {
            self.uniform_value()
        } else {
            let ty = self.lanes_of(Class::Int, 1);
            let any = self.value(ty);
            self.with(Op::SRem, any, 4)
        };
        // The arguments on entry are made before the switch, since nothing may stand between cases.
        let (ty, mut cases) = (self.module[selector].ty, Vec::new());
        let (default, mut constants) = (self.dice.below(4), vec![0, 1, 2, 3, 4, -1, -2, -3]);
        for position in 0..4 {
            let take = |_| constants.swap_remove(self.dice.below(constants.len() as u32) as usize);
            let mut bits = [(); 2].map(take).to_vec();
            bits.truncate(1 + usize::from(self.dice.percent(25)));
            let selectors: Vec<_> =
                bits.iter().map(|&bits: &i64| self.module.scalar(ty, bits as u64)).collect();
            let selectors = (position != default).then(|| self.module.list(&selectors));
            let case = |this: &mut Self| {
                let label = this.label(1);
                (label, selectors, this.args(label), this.dice.next())
            };
            cases.extend(if position == default {
                Some(self.apart(case))
            } else {
                self.perhaps(55, case)
            });
        }
        self.open(Control::Switch { end, selector }, &[], uniform);
        for (position, &(label, selectors, ref args, seed)) in cases.iter().enumerate() {
            self.divide(Control::Case { label, selectors }, args);
            self.offer_params(label);
            self.with_dice(seed, |this| {
                let falls = this.dice.percent(35);
                let next = cases.get(position + 1).filter(|_| falls).map(|next| next.0);
                this.perhaps(15, |this| {
                    let condition = this.condition(uniform);
                    this.exit(next.unwrap_or(end), Some((condition, true)));
                });
                this.region(next.unwrap_or(end));
            });
        }
        self.close();
    }

    pub(super) fn start_continuing(&mut self, label: Value) {
        let frame = self.innermost();
        frame.construct.in_continuing = true;
        let visible = frame.at_first_continue;
        self.scope.truncate(visible.unwrap_or(usize::MAX));
        self.builder().control(Control::Continuing { label }, &[]);
        self.offer_params(label);
    }
}
