//! Loops that count, in every way that a trip count can be got wrong.

use lapidary_ir::{Class, Control, Flags, Op, Type, Value};

use super::{Generator, Item};

/// The most times that the body of a loop, or of a nest of them, runs.
pub const MOST_TRIPS: u32 = 9;

/// How a loop counts. It goes on while `counter test limit` holds, or `limit test counter`.
#[derive(Clone, Copy)]
struct Count {
    bits: u8,
    start: i64,
    step: i64,
    test: Op,
    mirrored: bool,
    /// How far the limit is from a whole number of steps.
    slack: i64,
    /// Whether the test comes after the step, and so not before the first trip.
    at_foot: bool,
}

impl Count {
    fn limit(self, steps: u32) -> i64 {
        self.start.wrapping_add(self.step * i64::from(steps) + self.slack)
    }

    /// The counter in each trip, unless there are more than `most`.
    fn trips(self, steps: u32, most: u32) -> Option<Vec<u64>> {
        let spare = 64 - self.bits;
        let goes_on = |&(trip, counter): &(i64, i64)| {
            let (a, b) = (counter << spare, self.limit(steps) << spare);
            let (a, b) = if self.mirrored { (b, a) } else { (a, b) };
            let holds = match self.test {
                Op::ULt => (a as u64) < b as u64,
                Op::ULe => a as u64 <= b as u64,
                Op::SLt => a < b,
                Op::SLe => a <= b,
                _ => a != b,
            };
            holds || (self.at_foot && trip == 0)
        };
        let counters =
            (0..=most.into()).map(|trip| (trip, self.start.wrapping_add(self.step * trip)));
        let trips: Vec<_> =
            counters.take_while(goes_on).map(|(_, it)| (it << spare) as u64 >> spare).collect();
        (trips.len() <= most as usize).then_some(trips)
    }
}

impl Generator<'_> {
    /// A way to count that ends in time for each number of steps, with the trips that it makes.
    fn count(&mut self, ty: Type, steps: &[u32], most: u32) -> (Count, Vec<Vec<u64>>) {
        let bits = self.module.types.shape(ty).bits;
        loop {
            let (step, near) = (
                self.dice.pick(&[1, 1, 1, 1, -1, -1, 2, 3, -2]),
                i64::from(self.dice.below(7)) - 3,
            );
            let count = Count {
                bits,
                start: self.dice.weighted(&[
                    (5, 0),
                    (3, near),
                    (1, near.wrapping_add(1 << (bits - 1))),
                ]),
                step,
                test: self.dice.pick(&[Op::ULt, Op::SLt, Op::ULe, Op::SLe, Op::INe]),
                mirrored: (step < 0) != self.dice.percent(5),
                slack: self.dice.pick(&[0, 0, 0, 1, -1]),
                at_foot: self.dice.percent(25),
            };
            if let Some(trips) = steps.iter().map(|&steps| count.trips(steps, most)).collect() {
                return (count, trips);
            }
        }
    }

    /// A loop whose counter is a parameter or a variable, and whose limit may be a constant.
    pub(super) fn repeat(&mut self) {
        let (uniform, outer_trips) = (self.chooses_uniform(), self.function.trips);
        let [end, continuing, head] = [2, 1, 3].map(|most| self.label(most));
        let carried = self.module.params(head).to_vec();
        let ty =
            if uniform || self.dice.percent(80) { Type::I32 } else { self.lanes_of(Class::Int, 1) };
        let most = (MOST_TRIPS / outer_trips).min(6);
        let fixed = self.dice.percent(55).then(|| self.dice.below(most + 1));
        let (count, trips) =
            self.apart(|this| this.count(ty, &fixed.map_or(vec![0, 1, 2, 3], |it| vec![it]), most));
        let steps = fixed.is_none().then(|| {
            let any = if uniform { self.uniform_value() } else { self.value(ty) };
            self.with(Op::IAnd, any, 3)
        });
        let limit = match steps {
            Some(steps) => {
                let distance = self.with(Op::IMul, steps, count.step as u64);
                self.with(Op::IAdd, distance, count.limit(0) as u64)
            }
            None => self.module.scalar(ty, count.limit(fixed.unwrap_or(0)) as u64),
        };
        let test = |this: &mut Self, counter| {
            let operands = if count.mirrored { [limit, counter] } else { [counter, limit] };
            this.inst(count.test, Type::BOOL, &operands)
        };

        let (mut args, start) = (self.args(head), self.module.scalar(ty, count.start as u64));
        let variable = self.dice.percent(35).then(|| self.builder().local(ty, None));
        let param = self.module.add_param(ty);
        if let Some(variable) = variable {
            self.builder().store(variable, start);
        } else {
            self.module.extend_operands(head, [param]);
            args.push(start);
        }
        let guard = self.dice.percent(12).then(|| self.add_guard(head, &mut args));
        let read = |this: &mut Self| variable.map_or(param, |it| this.builder().load(it));

        self.open(Control::Loop { end, continuing, head }, &args, uniform);
        self.function.trips *= trips.iter().map(Vec::len).fold(1, usize::max) as u32;
        self.offer_params(head);
        let guard = guard.map(|left| self.count_down(left, end));
        let counter = read(self);
        self.offer(if uniform { Item::Uniform(counter) } else { Item::Value(counter) });
        if !count.at_foot {
            self.perhaps(15, Self::observe_something);
            let more = test(self, counter);
            self.leave_unless(more, end);
        }
        if let Some(&last @ ..8) = trips.iter().flatten().max() {
            self.offer(Item::Index { value: counter, bound: last as u32 + 1 });
        }
        // It does not vary, yet it must not move before a loop that may not run.
        if let Some(steps) = steps.filter(|_| trips[0].is_empty()) {
            self.perhaps(25, |this| {
                let operands = [this.value(ty), steps];
                let quotient = this.same(Op::UDiv, &operands);
                this.perhaps_observe([quotient]);
            });
        }
        self.statements(1);
        self.region(continuing);

        self.start_continuing(continuing);
        self.perhaps(35, |this| this.statements(2));
        let mut args = self.carry(&carried);
        let counter = read(self);
        let next = match count.step < 0 && self.dice.percent(50) {
            true => self.with(Op::ISub, counter, -count.step as u64),
            false => self.with(Op::IAdd, counter, count.step as u64),
        };
        let cannot_wrap = self.style.minor >= 4 && count.start == 0 && self.dice.percent(30);
        self.module[next].flags.set(Flags::NO_SIGNED_WRAP, cannot_wrap);
        match variable {
            Some(variable) => _ = self.builder().store(variable, next),
            None => args.push(next),
        }
        if count.at_foot {
            let more = test(self, next);
            self.exit(end, Some((more, false)));
        }
        args.extend(guard);
        self.builder().exit(head, &args);
        self.function.trips = outer_trips;
        self.close();
    }

    /// Gives a loop a count of the trips that it has left, as naga does. One that starts low may fire.
    fn add_guard(&mut self, head: Value, args: &mut Vec<Value>) -> Value {
        let pair = self.module.types.vector(Type::I32, 2);
        let start =
            self.dice.weighted(&[(4, [u32::MAX; 2]), (1, [0, 2])]).map(|it| self.module.int(it));
        let left = self.module.add_param(pair);
        self.module.extend_operands(head, [left]);
        args.push(self.module.composite(pair, &start));
        left
    }

    /// Leaves a loop that has no trips left, and gives the count for the next.
    fn count_down(&mut self, left: Value, end: Value) -> Value {
        let (pair, truths) = (self.module[left].ty, self.module.types.vector(Type::BOOL, 2));
        let (zeros, [zero, one]) =
            (self.module.splat(pair, 0), [0, 1].map(|it| self.module.int(it)));
        let are_zero = self.inst(Op::IEq, truths, &[zeros, left]);
        let is_spent = self.inst(Op::AllTrue, Type::BOOL, &[are_zero]);
        self.exit(end, Some((is_spent, true)));
        let low = self.builder().extract(left, &[1]);
        let borrows = self.compare(Op::IEq, low, 0);
        let borrow = self.inst(Op::Select, Type::I32, &[borrows, one, zero]);
        let step = self.inst(Op::Construct, pair, &[borrow, one]);
        self.same(Op::ISub, &[left, step])
    }

    /// A loop's test, in one of the forms that producers give it.
    fn leave_unless(&mut self, more: Value, end: Value) {
        let form = self.dice.below(4);
        let condition = if form < 2 { self.same(Op::Not, &[more]) } else { more };
        match form {
            0 => self.when(condition, |this| this.exit(end, None)),
            _ => self.exit(end, Some((condition, form == 1))),
        }
    }

    /// A value that goes round unchanged, or changes places, is the hard case for propagation.
    fn carry(&mut self, carried: &[Value]) -> Vec<Value> {
        self.for_params(carried, |this, param| {
            let ty = this.module[param].ty;
            let alike = carried.iter().filter(|&&other| this.module[other].ty == ty);
            let other = this.dice.choose(alike.map(|other| (this.keys[other], *other)));
            match (this.dice.below(10), other) {
                (0..3, Some(other)) => other,
                (3..6, _) if this.module.types.shape(ty).class == Class::Int => {
                    let operands = [param, this.value(ty)];
                    this.same(Op::IAdd, &operands)
                }
                _ => this.value(ty),
            }
        })
    }
}
