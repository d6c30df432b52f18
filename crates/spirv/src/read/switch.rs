//! Puts the cases of a switch in an order in which each falls through to the next.
//!
//! SPIR-V lists the cases in that order, but not the default. It is read when a case falls into it,
//! or else last, and moved afterwards if it turns out to fall into a case.

use std::collections::VecDeque;

use lapidary_ir::{Class, Control, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::BlockId;
use super::flow::{Arrival, Frame, Next, Part};
use super::ids::Operands;
use super::scopes::JoinId;
use super::words::{Raw, Words};
use super::{Parsed, Reader};

struct Case {
    marker: Value,
    target: BlockId,
    /// Nothing if the target is the merge block, or another exit.
    join: Option<JoinId>,
    /// Where it starts in the body, once it does.
    start: usize,
    fallen_into: bool,
}

pub struct Switch {
    header: BlockId,
    /// The default is last.
    waiting: VecDeque<Case>,
    read: Vec<Case>,
    /// The case that the one at hand falls into.
    falls_to: Option<JoinId>,
}

/// Moves the default, which runs from `start` to `end`, back to `to`.
pub struct Move {
    to: usize,
    start: usize,
    end: usize,
}

impl Move {
    pub fn apply(self, body: &mut [Value]) {
        body[self.to..self.end].rotate_right(self.end - self.start);
    }
}

impl Switch {
    pub fn is_done(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether the case at hand may fall into `join`.
    pub fn fall_to(&mut self, join: JoinId) -> bool {
        if let Some(earlier) = self.falls_to {
            return earlier == join;
        }
        let is_target = |case: &Case| case.join == Some(join);
        let Some((current, earlier)) = self.read.split_last() else { return false };
        let may_move = self.waiting.is_empty() && !current.fallen_into;
        self.falls_to = Some(join);
        self.waiting.iter().any(is_target)
            || (may_move && earlier.iter().any(|case| is_target(case) && !case.fallen_into))
    }
}

impl Reader<'_> {
    pub(super) fn open_switch(&mut self, header: BlockId, merge: Raw, mut words: Words) -> Next {
        let id = words.next()?;
        let (selector, default) = (self.value(id)?, self.block(words.next()?)?);
        let ty = self.module[selector].ty;
        let shape = self.module.types.shape(ty);
        if shape.class != Class::Int || shape.lanes != 1 {
            return self.ids.mistaken(id, "an integer");
        }
        let mut groups: Vec<(BlockId, Operands)> = Vec::new();
        let (mut group_of, mut constants) = (FxHashMap::default(), FxHashSet::default());
        while !words.0.is_empty() {
            let constant = self.module.scalar(ty, words.number(shape.bits)?);
            let target = self.block(words.next()?)?;
            if !constants.insert(constant) {
                invalid!("OpSwitch: it has the same constant twice");
            }
            if target != default {
                let group = *group_of.entry(target).or_insert_with(|| {
                    groups.push((target, Operands::new()));
                    groups.len() - 1
                });
                groups[group].1.push(constant);
            }
        }
        groups.push((default, Operands::new()));

        let (merge, end, hint) = self.selection(merge)?;
        let cases = groups.iter().map(|(target, constants)| self.case(header, *target, constants));
        let switch = Switch {
            header,
            waiting: cases.collect::<Parsed<_>>()?,
            read: Vec::new(),
            falls_to: None,
        };
        self.open(Op::Switch, &[end, selector, hint], merge, Part::Switch(Box::new(switch)))?;
        Ok(None)
    }

    fn case(&mut self, header: BlockId, target: BlockId, constants: &[Value]) -> Parsed<Case> {
        let (join, label, args) = if self.blocks.all[target].join.is_some() {
            (None, self.module.add_label(&[]), Operands::new())
        } else {
            let join = self.claim(target, None)?;
            (Some(join), self.scopes.label(join), self.phi_arguments(header, target)?)
        };
        let selectors = (!constants.is_empty()).then(|| self.module.list(constants));
        let marker = self.module.add_control(Control::Case { label, selectors }, &args);
        Ok(Case { marker, target, join, start: 0, fallen_into: false })
    }

    pub(super) fn next_case(&mut self) -> Next {
        let Some(Frame { part: Part::Switch(switch), .. }) = self.flow.frames.last_mut() else {
            unreachable!("a switch is open");
        };
        let falls_to = switch.falls_to.take();
        let fallen_into =
            falls_to.and_then(|_| switch.waiting.iter().position(|case| case.join == falls_to));
        let case = switch.waiting.remove(fallen_into.unwrap_or(0)).expect("a case is waiting");
        let (header, Case { marker, target, join, .. }) = (switch.header, case);
        switch.read.push(Case {
            marker,
            target,
            join,
            start: self.body.len(),
            fallen_into: fallen_into.is_some(),
        });

        self.divide(marker);
        self.offset = self.blocks.all[header].terminator.offset;
        let Some(join) = join else { return self.follow(header, target) };
        let values = self.scopes.place_join(&self.module, join);
        Ok(Some(Arrival { block: target, values, own: true }))
    }

    pub(super) fn close_switch(&mut self, switch: &Switch) {
        for case in switch.read.iter().filter(|case| case.join.is_some()) {
            self.blocks.all[case.target].join = None;
            if case.join == switch.falls_to
                && let Some(last) = switch.read.last()
            {
                self.flow.moves.push(Move {
                    to: case.start,
                    start: last.start,
                    end: self.body.len(),
                });
            }
        }
    }
}
