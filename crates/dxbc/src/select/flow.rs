//! Control flow. The machine has the IR's constructs but for `block`, and fewer ways to leave them.
//!
//! | The IR | The machine |
//! | --- | --- |
//! | An exit that is taken at the end of its region anyway | Nothing, or around the rest an `if` or a loop that runs once |
//! | `block` | A loop that runs once |
//! | An exit through a `switch` or such a loop | A flag, which is tested after that |
//! | `continue` | A copy of the continuing part, or a loop that runs once around the first region |
//! | A `switch` that falls through | A row of `if`s in a loop that runs once |
//!
//! A label's parameter has a variable, which each edge writes and the label copies. No edge reads
//! one, so their order does not matter, and it does no harm to write one for an exit that is then
//! not taken. The allocator removes the copies that it can.

use std::ops::Range;

use lapidary_ir::{Control, Effect, Op, Value};

use super::vector::{Vector, Word, Words, int, words_of};
use super::{Selector, Step};
use crate::Error;
use crate::allocate::Temp;
use crate::machine::{File, Opcode, Operand, Register, control, limits};

/// The most instructions of a continuing part that are repeated at each `continue`.
const MAX_REPEATED: usize = 8;

/// How many `if`s may stand around the rest of a region. Each takes a level of nesting.
const MAX_GUARDS: usize = 3;

/// A word, and whether it counts as true if it is nonzero or if it is zero.
pub type Test = (Word, bool);

/// A construct of the machine that `break` leaves.
pub struct Frame {
    kind: Kind,
    /// Where `break` leads.
    end: Value,
    /// A lane for each label in `passing`, set on the way there.
    flags: Register,
    /// The labels outside that exits lead to from within: at most a loop's two and a `break`.
    passing: Vec<Value>,
}

#[derive(Clone, PartialEq, Eq)]
enum Kind {
    Switch,
    Once,
    Loop { head: Value, continuing: Value, part: Range<usize> },
}

impl Selector<'_> {
    /// Selects the region that starts at `position`, and gives the position after it. Control goes
    /// on to the `natural` label without a jump.
    pub fn region(&mut self, mut position: usize, natural: Option<Value>) -> Step<usize> {
        let (module, depth) = (self.module, self.depth);
        let mut guards = 0;
        while let Some(&inst) = self.body.get(position).filter(|&&it| !ends_region(module[it].op)) {
            position += 1;
            self.origin = inst;
            match module.control(inst) {
                None => self.for_each_descriptor(inst)?,
                Some(Control::Exit { label }) => {
                    self.pass_args(inst)?;
                    if Some(label) != natural {
                        self.jump(label, None)?;
                    }
                }
                Some(Control::ExitIf { label, .. })
                    if Some(label) == natural && guards == MAX_GUARDS =>
                {
                    let rest = |s: &mut Self| s.region(position - 1, natural);
                    position = self.framed(Kind::Once, label, None, rest)?;
                }
                Some(Control::ExitIf { label, condition, when }) => {
                    let (word, sense) = self.test(condition)?;
                    self.pass_args(inst)?;
                    if Some(label) == natural && self.innermost_end() != Some(label) {
                        self.open(Opcode::If, Some((word, sense != when)))?;
                        guards += 1;
                    } else {
                        self.jump(label, Some((word, sense == when)))?;
                    }
                }
                Some(Control::Leave) => self.leave(inst, position),
                Some(opening) => position = self.construct(opening, position - 1)?,
            }
        }
        (0..guards).for_each(|_| _ = self.emit(Opcode::EndIf, &[]));
        self.depth = depth;
        Ok(position)
    }

    fn innermost_end(&self) -> Option<Value> {
        self.frames.last().map(|frame| frame.end)
    }

    /// Gives the position after the construct's end.
    fn construct(&mut self, opening: Control, start: usize) -> Step<usize> {
        let depth = self.depth;
        let last = self.scoped(|s| match opening {
            Control::If { end, condition } => s.branch(start, end, condition),
            Control::Block { end } => {
                s.framed(Kind::Once, end, None, |s| s.region(start + 1, Some(end)))
            }
            Control::Loop { end, continuing, head } => s.repeat(start, end, continuing, head),
            Control::Switch { end, selector } => s.switch(start, end, selector),
            _ => unreachable!("a region ends at any other marker"),
        })?;
        self.depth = depth;
        self.arrive(self.module.operands(self.body[last])[0])?;
        Ok(last + 1)
    }

    fn branch(&mut self, start: usize, end: Value, condition: Value) -> Step<usize> {
        let test = self.test(condition)?;
        self.open(Opcode::If, Some(test))?;
        let middle = self.scoped(|s| s.region(start + 1, Some(end)))?;
        self.emit(Opcode::Else, &[]);
        let last = self.region(middle + 1, Some(end))?;
        self.emit(Opcode::EndIf, &[]);
        Ok(last)
    }

    fn repeat(&mut self, start: usize, end: Value, continuing: Value, head: Value) -> Step<usize> {
        let (module, middle) = (self.module, self.next_marker(start));
        let part = middle + 1..self.next_marker(middle);
        let is_simple = |&inst: &Value| {
            matches!(module[inst].op.effect(), Effect::Pure | Effect::Partial)
                || module[inst].op == Op::Exit
        };
        let may_repeat =
            part.len() <= MAX_REPEATED && self.body[part.clone()].iter().all(is_simple);
        let continues = |inst| module.edge(inst).is_some_and(|edge| edge.0 == continuing);
        let is_wrapped = !may_repeat && self.nested(start + 1..middle).any(continues);

        self.pass_args(self.body[start])?;
        self.framed(Kind::Loop { head, continuing, part: part.clone() }, end, None, |s| {
            s.arrive(head)?;
            let first = |s: &mut Self| s.scoped(|s| s.region(start + 1, Some(continuing)));
            if is_wrapped {
                s.framed(Kind::Once, continuing, None, first)?
            } else {
                first(s)?
            };
            s.arrive(continuing)?;
            s.region(part.start, Some(head))
        })
    }

    fn switch(&mut self, start: usize, end: Value, selector: Value) -> Step<usize> {
        let (module, selector) = (self.module, self.words(selector)?[0]);
        // Each case's position, label and selectors.
        let (mut cases, mut last) = (Vec::new(), start + 1);
        while let Some(Control::Case { label, selectors }) = module.control(self.body[last]) {
            let bits = |&it: &Value| module.bits(it).unwrap_or_default() as u32;
            cases.push((
                last,
                label,
                selectors.map(|it| module.operands(it).iter().map(bits).collect::<Vec<_>>()),
            ));
            self.pass_args(self.body[last])?;
            last = self.next_marker(last);
        }
        let falls = |pair: &[(usize, Value, _)]| {
            self.body[pair[0].0..pair[1].0]
                .iter()
                .any(|&it| module.edge(it).is_some_and(|edge| edge.0 == pair[1].1))
        };
        if !cases.windows(2).any(falls) {
            return self.framed(Kind::Switch, end, Some((selector, false)), |s| {
                for (position, label, selectors) in &cases {
                    match selectors {
                        Some(all) => all
                            .iter()
                            .for_each(|&it| _ = s.emit(Opcode::Case, &[Operand::word(it)])),
                        None => _ = s.emit(Opcode::Default, &[]),
                    }
                    s.arrive(*label)?;
                    s.scoped(|s| s.region(position + 1, None))?;
                    s.emit(Opcode::Break, &[]);
                }
                Ok(last)
            });
        }
        // Control gets past a case that it entered only by falling through.
        self.framed(Kind::Once, end, None, |s| {
            let mut entered = None;
            for (index, (position, label, selectors)) in cases.iter().enumerate() {
                let own = match selectors {
                    Some(own) => s.is_among(selector, own.iter()),
                    None => {
                        let any =
                            s.is_among(selector, cases.iter().flat_map(|it| it.2.iter().flatten()));
                        s.op(Opcode::Not, &[&any])
                    }
                };
                let now =
                    entered.take().map_or(own.clone(), |before| s.op(Opcode::Or, &[&before, &own]));
                s.open(Opcode::If, Some((entered.insert(now).words[0], true)))?;
                s.arrive(*label)?;
                s.scoped(|s| {
                    s.region(position + 1, Some(cases.get(index + 1).map_or(end, |next| next.1)))
                })?;
                s.emit(Opcode::EndIf, &[]);
                s.depth -= 1;
            }
            Ok(last)
        })
    }

    fn is_among<'n>(&mut self, word: Word, numbers: impl Iterator<Item = &'n u32>) -> Vector {
        let tests: Vec<_> =
            numbers.map(|&it| self.op(Opcode::IEq, &[&word.into(), &int(it)])).collect();
        tests.into_iter().reduce(|a, b| self.op(Opcode::Or, &[&a, &b])).unwrap_or(int(0))
    }

    /// Selects `inside` in a loop or a switch, and then goes on with the exits that passed through.
    fn framed(
        &mut self,
        kind: Kind,
        end: Value,
        selector: Option<Test>,
        inside: impl FnOnce(&mut Self) -> Step<usize>,
    ) -> Step<usize> {
        let flags = self.temp(Temp::Variable);
        self.copy(flags, 0, &[Word::Constant(0); 3]);
        let is_switch = kind == Kind::Switch;
        self.open(if is_switch { Opcode::Switch } else { Opcode::Loop }, selector)?;
        self.frames.push(Frame { kind, end, flags, passing: Vec::new() });
        let position = self.scoped(inside)?;
        let frame = self.frames.pop().expect("it was pushed");
        if frame.kind == Kind::Once {
            self.emit(Opcode::Break, &[]);
        }
        self.emit(if is_switch { Opcode::EndSwitch } else { Opcode::EndLoop }, &[]);
        self.depth -= 1;
        for (lane, label) in (0..).zip(frame.passing) {
            self.jump(label, Some((Word::In(flags, lane), true)))?;
        }
        Ok(position)
    }

    fn open(&mut self, opcode: Opcode, test: Option<Test>) -> Step {
        self.emit_test(opcode, test);
        self.depth += 1;
        match self.depth > limits::NESTING {
            true => {
                Err(Error::lacks(format!("control flow nested more than {} deep", limits::NESTING)))
            }
            false => Ok(()),
        }
    }

    pub fn emit_test(&mut self, opcode: Opcode, test: Option<Test>) {
        let instruction = self.emit(opcode, test.map(|it| Operand::from(it.0)).as_slice());
        instruction.control = if test.is_some_and(|it| it.1) { control::NONZERO } else { 0 };
    }

    /// Goes to a label whose arguments have been passed, if the test holds.
    fn jump(&mut self, label: Value, test: Option<Test>) -> Step {
        let frame = self.frames.last().expect("only the end of an `if` lies outside every frame");
        let (end, flags) = (frame.end, frame.flags);
        // A `continue` passes through a switch by itself.
        let reached =
            self.frames.iter().rfind(|it| it.kind != Kind::Switch).map(|it| it.kind.clone());
        if test.is_some() {
            self.open(Opcode::If, test)?;
        }
        match reached {
            _ if end == label => _ = self.emit(Opcode::Break, &[]),
            Some(Kind::Loop { head, continuing, part }) if continuing == label => {
                self.arrive(continuing)?;
                self.scoped(|s| s.region(part.start, Some(head)))?;
                self.emit(Opcode::Continue, &[]);
            }
            _ => {
                let passing = &mut self.frames.last_mut().expect("there is one").passing;
                let lane = passing.iter().position(|&it| it == label).unwrap_or(passing.len());
                passing.extend((lane == passing.len()).then_some(label));
                self.copy(flags, lane as u8, &[Word::Constant(!0)]);
                self.emit(Opcode::Break, &[]);
            }
        }
        if test.is_some() {
            self.depth -= 1;
            self.emit(Opcode::EndIf, &[]);
        }
        Ok(())
    }

    /// A terminator that leads to no label. `rest` is the position after it.
    fn leave(&mut self, inst: Value, rest: usize) {
        match self.module[inst].op {
            Op::Return => _ = self.emit(Opcode::Ret, &[]),
            Op::Unreachable => {}
            // A discarded pixel runs on with no effect, and so might never get out of a loop.
            _ => {
                _ = self.discard(
                    !self.frames.is_empty() || self.last_loop.is_some_and(|last| last >= rest),
                )
            }
        }
    }

    /// Gives the words of its result, which are none.
    pub fn discard(&mut self, returns: bool) -> Words {
        self.emit_test(Opcode::Discard, Some((Word::Constant(!0), true)));
        if returns {
            self.emit(Opcode::Ret, &[]);
        }
        Words::new()
    }

    /// Selects an instruction once for each descriptor that an index may pick, in a switch on that.
    fn for_each_descriptor(&mut self, inst: Value) -> Step {
        let Some((index, count)) = self.open_index(inst)? else { return self.instruction(inst) };
        let selector = self.words(index)?[0];
        self.open(Opcode::Switch, Some((selector, false)))?;
        for element in 0..count {
            match element + 1 < count {
                true => self.emit(Opcode::Case, &[Operand::word(element)]),
                false => self.emit(Opcode::Default, &[]),
            };
            self.assumed.push((index, element));
            self.scoped(|s| s.for_each_descriptor(inst))?;
            self.assumed.pop();
            self.assign(inst, inst)?;
            self.emit(Opcode::Break, &[]);
        }
        self.emit(Opcode::EndSwitch, &[]);
        self.depth -= 1;
        self.take_up(inst)
    }

    /// The variables of a parameter, one for each four of its words.
    fn variables(&mut self, param: Value) -> Step<Words> {
        let count = self.word_count(self.module[param].ty)?;
        let first = *self.params.entry(param).or_insert_with(|| {
            self.shader.temps.resize(self.shader.temps.len() + count.div_ceil(4), Temp::Variable);
            (self.shader.temps.len() - count.div_ceil(4)) as u32
        });
        let registers = (first..).map(|number| File::Temp.at(number));
        Ok(registers.flat_map(|register| words_of(register, 4)).take(count).collect())
    }

    fn assign(&mut self, param: Value, value: Value) -> Step {
        let (variables, words) = (self.variables(param)?, self.words(value)?);
        for (variable, words) in variables.chunks(4).zip(words.chunks(4)) {
            self.copy(variable[0].register().expect("it is a variable"), 0, words);
        }
        Ok(())
    }

    /// Gives a parameter what its variables hold.
    fn take_up(&mut self, param: Value) -> Step {
        let words: Words =
            self.variables(param)?.chunks(4).flat_map(|it| self.snapshot(it)).collect();
        self.define(param, &words);
        Ok(())
    }

    fn pass_args(&mut self, edge: Value) -> Step {
        let (label, args) = self.module.edge(edge).expect("it is an edge");
        self.module
            .params(label)
            .iter()
            .zip(args)
            .try_for_each(|(&param, &arg)| self.assign(param, arg))
    }

    fn arrive(&mut self, label: Value) -> Step {
        self.module.params(label).iter().try_for_each(|&param| self.take_up(param))
    }

    /// A condition. What only negates, or compares with zero, is left to the test.
    fn test(&mut self, condition: Value) -> Step<Test> {
        let (vector, sense) = self.truth(condition)?;
        Ok((vector.words[0], sense))
    }

    /// The position of the marker that ends the region after `marker`.
    fn next_marker(&self, marker: usize) -> usize {
        let mut depth = 0;
        let is_next = |&inst: &Value| {
            let (op, is_outermost) = (self.module[inst].op, depth == 0);
            depth += i32::from(op.opens()) - i32::from(op == Op::End);
            is_outermost && ends_region(op)
        };
        marker + 1 + self.body[marker + 1..].iter().position(is_next).expect("the body verifies")
    }

    /// The instructions of a region that lie in its constructs.
    fn nested(&self, region: Range<usize>) -> impl Iterator<Item = Value> {
        let mut depth = 0;
        self.body[region].iter().copied().filter(move |&inst| {
            depth += i32::from(self.module[inst].op.opens())
                - i32::from(self.module[inst].op == Op::End);
            depth > 0
        })
    }
}

fn ends_region(op: Op) -> bool {
    op.divides() || op == Op::End
}
